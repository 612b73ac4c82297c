//! How far each place in a mask is from the edge of its art.
//!
//! This is a distance field under the chessboard metric, made in two passes. With it, a search of a
//! turned mask can pass over whole areas that are all clear or all solid.

use super::Bitmap;

/// A large mask's field has wider cells, so that it has at most this many to a side.
const MAX_CELLS: usize = 256;

#[derive(Debug)]
pub(super) struct Clearance {
    /// A cell is 2 to the power of this px wide.
    shift: u32,
    columns: usize,
    /// For each cell, how many rings of cells round it are all like it. The outermost cells lie
    /// outside the mask.
    rings: Vec<u8>,
}

impl Clearance {
    pub(super) fn of(bits: &Bitmap) -> Self {
        let longer_side = bits.width().max(bits.height());
        let cell = longer_side.div_ceil(MAX_CELLS).next_power_of_two();
        let columns = bits.width().div_ceil(cell) + 2;
        let mut rings = edge_cells(&solid_counts(bits, cell, columns), cell, columns);
        spread(&mut rings, columns);
        // The same pass over the reversed cells runs up and to the left.
        rings.reverse();
        spread(&mut rings, columns);
        rings.reverse();
        Self {
            shift: cell.ilog2(),
            columns,
            rings,
        }
    }

    /// Every pixel within this many px of `x`, `y`, along both axes, is like that one. `size` is the
    /// mask's, and the place may be outside it.
    #[inline]
    pub(super) fn at(&self, [x, y]: [i64; 2], size: [i64; 2]) -> i64 {
        let near_x = x.max(-1).min(size[0]);
        let near_y = y.max(-1).min(size[1]);
        let outside = (x - near_x).abs().max((y - near_y).abs());
        let [column, row] = [near_x, near_y].map(|px| ((px >> self.shift) + 1) as usize);
        let rings = i64::from(self.rings[row * self.columns + column]);
        outside.max(rings << self.shift)
    }
}

/// How many solid pixels each cell has.
fn solid_counts(bits: &Bitmap, cell: usize, columns: usize) -> Vec<usize> {
    let shift = cell.ilog2();
    let mut counts = vec![0; columns * (bits.height().div_ceil(cell) + 2)];
    for y in 0..bits.height() {
        let row = &mut counts[((y >> shift) + 1) * columns + 1..];
        for run in bits.runs(y) {
            let first = run.start >> shift;
            let last = (run.end - 1) >> shift;
            for count in &mut row[first..=last] {
                *count += cell;
            }
            row[first] -= run.start - first * cell;
            row[last] -= (last + 1) * cell - run.end;
        }
    }
    counts
}

/// 0 for a cell that is partly solid or unlike a neighbour, and otherwise the greatest value.
fn edge_cells(counts: &[usize], cell: usize, columns: usize) -> Vec<u8> {
    let is_even = |&count: &usize| count == 0 || count == cell * cell;
    let mut rings: Vec<u8> = counts
        .iter()
        .map(|count| u8::MAX * u8::from(is_even(count)))
        .collect();
    // Some of these steps wrap round to the far side, where they can only make the field warier.
    for step in [1, columns - 1, columns, columns + 1] {
        for index in step..counts.len() {
            if counts[index] != counts[index - step] {
                rings[index] = 0;
                rings[index - step] = 0;
            }
        }
    }
    rings
}

/// Leaves no cell over one more than a neighbour to its left or above it.
fn spread(rings: &mut [u8], columns: usize) {
    let mut above = vec![u8::MAX; columns + 2];
    for row in rings.chunks_exact_mut(columns) {
        let mut left = u8::MAX;
        for (ring, three_above) in row.iter_mut().zip(above.windows(3)) {
            let nearest = three_above
                .iter()
                .fold(left, |least, &other| least.min(other));
            *ring = nearest.saturating_add(1).min(*ring);
            left = *ring;
        }
        above[1..=columns].copy_from_slice(row);
    }
}
