//! The distance between two sprites at every offset.
//!
//! Squares touch one step beyond where they overlap, so the gap at an offset is its distance to the
//! set of hit offsets grown by one. That is an exact Euclidean distance transform, done a row at a
//! time by Felzenszwalb and Huttenlocher's method: along a row, the squared distance to each
//! column's nearest point is a parabola, and the answer is their lower envelope. The time is
//! linear.

use super::OffsetSet;
use crate::geometry::Rect;
use crate::mask::Bitmap;

/// Stands for "no such row". It is far more than any window is high.
const FAR: i32 = 1 << 20;

/// The squared distance from points of the current row to the nearest point in one column.
#[derive(Clone, Copy)]
struct Parabola {
    column: i64,
    /// Its value at its own column.
    minimum: i64,
    /// The first x where it is the lowest of all.
    lowest_from: i64,
}

/// Gives the gaps of a window of offsets, row by row from the top.
pub(crate) struct Gaps {
    touching: Bitmap,
    row: usize,
    /// For each column, the nearest touching row above the current one, and at or below it.
    above: Vec<i32>,
    below: Vec<i32>,
    /// From left to right. It is kept from row to row for its memory.
    envelope: Vec<Parabola>,
}

impl Gaps {
    /// `window` must hold `hits` with one offset to spare all round.
    pub(crate) fn new(hits: &OffsetSet, window: Rect) -> Self {
        Self::from_set(hits.within(window, 1).bits)
    }

    /// Gives each offset's distance to the nearest one of `touching`.
    pub(crate) fn from_set(touching: Bitmap) -> Self {
        let unknown = vec![-FAR; touching.width()];
        Self {
            touching,
            row: 0,
            above: unknown.clone(),
            below: unknown,
            envelope: Vec::new(),
        }
    }

    /// Writes the squared gaps of the window's next row.
    pub(crate) fn next_row(&mut self, squared: &mut [u64]) {
        self.envelope.clear();
        for x in 0..self.touching.width() {
            let dy = i64::from(self.distance_in_column(x));
            if dy < i64::from(FAR / 2) {
                self.add_parabola(x as i64, dy * dy);
            }
        }
        let mut end = squared.len();
        for parabola in self.envelope.iter().rev() {
            let start = (parabola.lowest_from as usize).min(end);
            for (gap, x) in squared[start..end].iter_mut().zip(start as i64..) {
                *gap = ((x - parabola.column).pow(2) + parabola.minimum) as u64;
            }
            end = start;
        }
        self.row += 1;
    }

    /// How many rows from the current one the nearest touching offset in column `x` is.
    fn distance_in_column(&mut self, x: usize) -> i32 {
        let y = self.row as i32;
        if self.below[x] < y {
            let next = (self.row..self.touching.height()).find(|&row| self.touching.get(x, row));
            self.above[x] = self.below[x];
            self.below[x] = next.map_or(FAR, |row| row as i32);
        }
        (y - self.above[x]).min(self.below[x] - y)
    }

    /// Adds a parabola right of all others, and drops those that it hides.
    fn add_parabola(&mut self, column: i64, minimum: i64) {
        let mut lowest_from = 0;
        while let Some(&last) = self.envelope.last() {
            // The two cross at x = numerator / denominator, and the new one is lower from there on.
            let numerator = column * column + minimum - last.column * last.column - last.minimum;
            let denominator = 2 * (column - last.column);
            if numerator > last.lowest_from * denominator {
                // Neighbouring columns are the usual case, and halving is far quicker than
                // dividing.
                lowest_from = if denominator == 2 {
                    (numerator + 1) / 2
                } else {
                    (numerator + denominator - 1) / denominator
                };
                break;
            }
            self.envelope.pop();
        }
        self.envelope.push(Parabola {
            column,
            minimum,
            lowest_from,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_measured_from_one_step_beyond_a_hit() {
        let hits = OffsetSet {
            left: 1,
            top: 1,
            bits: Bitmap::from_fn(1, 1, |_, _| true),
        };
        let mut gaps = Gaps::new(&hits, Rect::new(0.0, 0.0, 5.0, 5.0));
        let mut row = [0; 5];
        for _ in 0..5 {
            gaps.next_row(&mut row);
        }
        assert_eq!(row, [4, 4, 4, 5, 8]);
    }
}
