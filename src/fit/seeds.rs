//! The outlines from which a polygon is sought: the art's own, and the art with its islands
//! bridged.
//!
//! The bridges are a minimum spanning tree. All islands grow at once by a breadth-first search, the
//! places where two meet are the candidates, and Kruskal's method picks among those.

use std::collections::VecDeque;

use super::{DEFAULT_POLYGON_CORNERS, Fit};
use crate::geometry::Point;
use crate::mask::islands::Islands;
use crate::mask::{Bitmap, Mask, outline};
use crate::union_find::UnionFind;

/// Simplifying takes time in the square of the corners, so finer art is traced in blocks.
const MAX_CORNERS: usize = 1600;
/// On real art, a finer start than this gains under 0.001 in IoU, and takes twice the time.
const CORNERS_PER_KEPT_CORNER: usize = 5;
/// Bridging visits every cell, so larger art is traced in blocks too.
const MAX_CELLS: usize = 640 * 640;

/// A column and a row of the seed.
type Cell = (usize, usize);

/// The solid cell that a growing island spread from.
#[derive(Clone, Copy)]
struct Shore {
    island: usize,
    cell: Cell,
}

/// Bridges order by length, and then by the other fields so that every run agrees.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Bridge {
    squared_length: usize,
    islands: [usize; 2],
    ends: [Cell; 2],
}

impl Bridge {
    fn between(a: Shore, b: Shore) -> Self {
        let dx = a.cell.0.abs_diff(b.cell.0);
        let dy = a.cell.1.abs_diff(b.cell.1);
        Self {
            squared_length: dx * dx + dy * dy,
            islands: [a.island, b.island],
            ends: [a.cell, b.cell],
        }
    }

    /// Two cells wide, so that it makes no sliver.
    fn paint(&self, bits: &mut Bitmap) {
        let [(from_x, from_y), (to_x, to_y)] = self.ends;
        let steps = from_x.abs_diff(to_x).max(from_y.abs_diff(to_y));
        for step in 0..=steps {
            let between =
                |from: usize, to: usize| (from * (steps - step) + to * step + steps / 2) / steps;
            let left = between(from_x, to_x);
            let top = between(from_y, to_y);
            for y in top..bits.height().min(top + 2) {
                bits.fill(y, left..bits.width().min(left + 2));
            }
        }
    }
}

/// The mask within its rect, in square blocks of `block` pixels.
pub(super) struct Seed {
    cells: Mask,
    block: usize,
    /// Where the first block lies on the canvas.
    corner: Point,
}

impl Seed {
    /// With the smallest blocks that keep within the limits.
    pub(super) fn new(mask: &Mask, fit: Fit, budget: usize) -> Self {
        // Blocks round an enclosing outline outwards, which nudging wins back only in part.
        let max_corners = match fit {
            Fit::Enclose => MAX_CORNERS,
            _ => (CORNERS_PER_KEPT_CORNER * budget.max(DEFAULT_POLYGON_CORNERS as usize))
                .min(MAX_CORNERS),
        };
        let bits = mask.bits();
        let mut block = 1;
        loop {
            let area = bits.width().div_ceil(block) * bits.height().div_ceil(block);
            if area <= MAX_CELLS {
                let cells = if block == 1 {
                    bits.clone()
                } else {
                    coarsen(bits, block, fit)
                };
                if count_corners(&cells) <= max_corners {
                    return Self {
                        cells: Mask::from_bitmap(cells),
                        block,
                        corner: mask.bounds().corner(),
                    };
                }
            }
            block += block.div_ceil(2);
        }
    }

    /// The traced outline, on the canvas.
    pub(super) fn rings(&self) -> Vec<Vec<Point>> {
        self.place(outline::trace(self.cells.bits()))
    }

    /// Moves rings from cells to the canvas.
    fn place(&self, mut rings: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
        for point in rings.iter_mut().flatten() {
            *point = self.corner + (self.cells.bounds().corner() + *point) * self.block as f64;
        }
        rings
    }

    /// The rings with the nearest islands bridged. Only a few island counts are tried: 1, 2, 3,
    /// `max_islands` and half of that.
    pub(super) fn bridged(&self, max_islands: usize) -> Vec<Vec<Vec<Point>>> {
        let islands = Islands::find(&self.cells, 0);
        let mut count = islands.list.len();
        if count < 2 {
            return Vec::new();
        }
        let mut bridges = self.candidate_bridges(&islands);
        bridges.sort_unstable();

        let mut joined = UnionFind::new(count);
        let mut bits = self.cells.bits().clone();
        let mut outlines = Vec::new();
        for bridge in bridges {
            if !joined.join(bridge.islands[0], bridge.islands[1]) {
                continue;
            }
            bridge.paint(&mut bits);
            count -= 1;
            if count <= max_islands
                && (count <= 3 || count == max_islands || count == max_islands / 2)
            {
                outlines.push(self.place(outline::trace(&bits)));
            }
        }
        outlines
    }

    /// Grows the islands until they meet. Each meeting is a bridge between the shores that it came
    /// from.
    fn candidate_bridges(&self, islands: &Islands) -> Vec<Bridge> {
        let bounds = self.cells.bounds();
        let width = self.cells.bits().width();
        let height = self.cells.bits().height();
        let mut nearest: Vec<Option<Shore>> = vec![None; width * height];
        let mut front = VecDeque::new();
        for (y, run, island) in islands.labelled_runs() {
            let y = y as usize - bounds.y as usize;
            for x in run.start..run.end {
                let x = x as usize - bounds.x as usize;
                let shore = Shore {
                    island,
                    cell: (x, y),
                };
                nearest[y * width + x] = Some(shore);
                front.push_back((shore.cell, shore));
            }
        }
        let mut bridges = Vec::new();
        while let Some(((x, y), shore)) = front.pop_front() {
            let neighbours = [
                (x + 1, y),
                (x, y + 1),
                (x.wrapping_sub(1), y),
                (x, y.wrapping_sub(1)),
            ];
            for (x, y) in neighbours {
                if x >= width || y >= height {
                    continue;
                }
                match nearest[y * width + x] {
                    None => {
                        nearest[y * width + x] = Some(shore);
                        front.push_back(((x, y), shore));
                    }
                    Some(other) if other.island != shore.island => {
                        bridges.push(Bridge::between(shore, other))
                    }
                    Some(_) => {}
                }
            }
        }
        bridges
    }
}

/// A block is solid if any of its pixels is, to enclose, or else if it is at least half as full as
/// the fullest.
fn coarsen(bits: &Bitmap, block: usize, fit: Fit) -> Bitmap {
    let width = bits.width().div_ceil(block);
    let height = bits.height().div_ceil(block);
    let mut counts = vec![0; width * height];
    for y in 0..bits.height() {
        for run in bits.runs(y) {
            for cell in run.start / block..run.end.div_ceil(block) {
                counts[y / block * width + cell] +=
                    run.end.min((cell + 1) * block) - run.start.max(cell * block);
            }
        }
    }
    let min_count = if fit == Fit::Enclose {
        1
    } else {
        counts.iter().max().map_or(1, |fullest| fullest.div_ceil(2))
    };
    Bitmap::from_fn(width, height, |x, y| counts[y * width + x] >= min_count)
}

/// Near enough: each start or end of a run makes two corners, unless the row above has the like.
fn count_corners(bits: &Bitmap) -> usize {
    // The two pixels on either side of `x`, which tell a start from an end.
    let across = |x: usize, y: usize| [bits.get(x.wrapping_sub(1), y), bits.get(x, y)];
    let new_ends = |y: usize| {
        bits.runs(y)
            .flat_map(|run| [run.start, run.end])
            .filter(|&x| across(x, y) != across(x, y.wrapping_sub(1)))
            .count()
    };
    2 * (0..bits.height()).map(new_ends).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkerboard_is_traced_in_blocks() {
        let dither = Mask::from_fn(100, 100, |x, y| (x + y) % 2 == 0);
        let corners = Seed::new(&dither, Fit::Enclose, 16).rings().concat().len();
        assert_eq!(corners, 4);
    }
}
