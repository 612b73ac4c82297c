//! The outlines from which a polygon is sought: the art's own, and the art with its islands bridged.

use std::collections::VecDeque;

use super::Fit;
use crate::geometry::Point;
use crate::mask::islands::{Islands, Sets};
use crate::mask::{Bitmap, Mask, outline};

/// Simplifying takes time in the square of the corners, so finer art is traced in blocks.
const MOST_CORNERS: usize = 1600;
const MOST_CELLS: usize = 640 * 640;

/// The mask within its rect, in square blocks of `block` pixels.
pub(super) struct Seed {
    cells: Mask,
    block: usize,
    corner: Point,
}

impl Seed {
    pub(super) fn new(mask: &Mask, fit: Fit) -> Self {
        let bits = mask.bits();
        let mut block = 1;
        loop {
            let area = bits.width().div_ceil(block) * bits.height().div_ceil(block);
            if area <= MOST_CELLS {
                let cells = if block == 1 {
                    bits.clone()
                } else {
                    coarsen(bits, block, fit)
                };
                if count_corners(&cells) <= MOST_CORNERS {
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

    pub(super) fn rings(&self) -> Vec<Vec<Point>> {
        self.place(outline::trace(self.cells.bits()))
    }

    fn place(&self, mut rings: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
        for point in rings.iter_mut().flatten() {
            *point = self.corner + (self.cells.bounds().corner() + *point) * self.block as f64;
        }
        rings
    }

    /// The rings with the nearest islands bridged, for a few island counts from 1 to `most`.
    pub(super) fn bridged(&self, most: usize) -> Vec<Vec<Vec<Point>>> {
        let islands = Islands::find(&self.cells, 0);
        if islands.list.len() < 2 {
            return Vec::new();
        }
        let mut bits = self.cells.bits().clone();
        let mut left = islands.list.len();
        let mut seeds = Vec::new();
        for [from, to] in self.bridges(&islands) {
            paint_bridge(&mut bits, from, to);
            left -= 1;
            if left <= most && (left <= 3 || left == most || left == most / 2) {
                seeds.push(self.place(outline::trace(&bits)));
            }
        }
        seeds
    }

    /// The shortest bridges that join all islands, shortest first: the islands grow until they meet.
    fn bridges(&self, islands: &Islands) -> Vec<[(usize, usize); 2]> {
        let (bounds, width, height) = (
            self.cells.bounds(),
            self.cells.bits().width(),
            self.cells.bits().height(),
        );
        let mut nearest: Vec<Option<(u32, (usize, usize))>> = vec![None; width * height];
        let mut front = VecDeque::new();
        for ((y, run), &label) in islands.runs.iter().zip(&islands.labels) {
            for x in run.start..run.end {
                let cell = (
                    x as usize - bounds.x as usize,
                    y as usize - bounds.y as usize,
                );
                nearest[cell.1 * width + cell.0] = Some((label, cell));
                front.push_back((cell, (label, cell)));
            }
        }
        let mut meetings = Vec::new();
        while let Some(((x, y), (label, source))) = front.pop_front() {
            let around = [
                (x + 1, y),
                (x, y + 1),
                (x.wrapping_sub(1), y),
                (x, y.wrapping_sub(1)),
            ];
            for (x, y) in around.into_iter().filter(|&(x, y)| x < width && y < height) {
                match nearest[y * width + x] {
                    None => {
                        nearest[y * width + x] = Some((label, source));
                        front.push_back(((x, y), (label, source)));
                    }
                    Some((other, far)) if other != label => {
                        let length =
                            source.0.abs_diff(far.0).pow(2) + source.1.abs_diff(far.1).pow(2);
                        meetings.push((length, label, other, [source, far]));
                    }
                    Some(_) => {}
                }
            }
        }
        meetings.sort_unstable();
        let mut joined = Sets::new(islands.list.len());
        meetings
            .into_iter()
            .filter(|&(_, a, b, _)| joined.join(a as usize, b as usize))
            .map(|meeting| meeting.3)
            .collect()
    }
}

/// Two cells wide, so that it makes no sliver.
fn paint_bridge(bits: &mut Bitmap, from: (usize, usize), to: (usize, usize)) {
    let steps = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
    for step in 0..=steps {
        let [x, y] = [(from.0, to.0), (from.1, to.1)]
            .map(|(from, to)| (from * (steps - step) + to * step + steps / 2) / steps);
        for y in y..bits.height().min(y + 2) {
            bits.fill(y, x..bits.width().min(x + 2));
        }
    }
}

/// A block is solid if any of its pixels is, to enclose, or else if it is at least half as full as the fullest.
fn coarsen(bits: &Bitmap, block: usize, fit: Fit) -> Bitmap {
    let (width, height) = (bits.width().div_ceil(block), bits.height().div_ceil(block));
    let mut counts = vec![0; width * height];
    for y in 0..bits.height() {
        for run in bits.runs(y) {
            for cell in run.start / block..run.end.div_ceil(block) {
                counts[y / block * width + cell] +=
                    run.end.min((cell + 1) * block) - run.start.max(cell * block);
            }
        }
    }
    let least = if fit == Fit::Enclose {
        1
    } else {
        counts.iter().max().map_or(1, |fullest| fullest.div_ceil(2))
    };
    Bitmap::from_fn(width, height, |x, y| counts[y * width + x] >= least)
}

/// Near enough: every end of a run that the row above does not share makes two corners.
fn count_corners(bits: &Bitmap) -> usize {
    let is_end = |x: usize, y: usize| bits.get(x, y) != bits.get(x.wrapping_sub(1), y);
    let new_ends = |y: usize| {
        bits.runs(y)
            .flat_map(|run| [run.start, run.end])
            .filter(|&x| !is_end(x, y.wrapping_sub(1)))
            .count()
    };
    2 * (0..bits.height()).map(new_ends).sum::<usize>()
}
