//! Groups of solid pixels. Pixels that meet at a corner are one group.
//!
//! This is connected-component labelling on runs: each run is joined with those that it touches in
//! the row above. It takes time in step with the number of runs.

use super::runs::Run;
use super::{Bitmap, Mask, Region, Runs};
use crate::union_find::UnionFind;

#[derive(Clone, Copy)]
pub(crate) struct Island {
    pub(crate) bounds: Region,
    pub(crate) pixels: u64,
}

/// A mask's islands, numbered in the order of their first pixels, row by row.
pub(crate) struct Islands {
    runs: Runs,
    /// The island of each run, in the order of [`Runs::iter`].
    labels: Vec<u32>,
    pub(crate) list: Vec<Island>,
}

impl Islands {
    /// Islands are also joined when no more than `gap` clear pixels part them along each axis.
    pub(crate) fn find(mask: &Mask, gap: u32) -> Self {
        let runs = Runs::of(mask);
        let gap = gap.min(mask.bounds().w.max(mask.bounds().h)) as usize;
        let mut labels = if gap == 0 {
            label(&runs)
        } else {
            label_within(mask, &runs, gap)
        };
        // Labels are renumbered without gaps as their islands are first met.
        const UNMET: u32 = u32::MAX;
        let label_count = labels
            .iter()
            .max()
            .map_or(0, |&highest| highest as usize + 1);
        let mut numbers = vec![UNMET; label_count];
        let mut list: Vec<Island> = Vec::new();
        for ((y, run), label) in runs.iter().zip(&mut labels) {
            let bounds = Region::new(run.start as u32, y as u32, run.len() as u32, 1);
            let number = &mut numbers[*label as usize];
            if *number == UNMET {
                *number = list.len() as u32;
                list.push(Island { bounds, pixels: 0 });
            }
            *label = *number;
            let island = &mut list[*label as usize];
            island.bounds = island.bounds.union(bounds);
            island.pixels += u64::from(bounds.w);
        }
        Self { runs, labels, list }
    }

    /// Every run, with its row and the number of its island.
    pub(crate) fn labelled_runs(&self) -> impl Iterator<Item = (i32, Run, usize)> + '_ {
        let pairs = self.runs.iter().zip(&self.labels);
        pairs.map(|((y, run), &label)| (y, run, label as usize))
    }

    /// How many pixels the largest has.
    pub(crate) fn most_pixels(&self) -> u64 {
        let sizes = self.list.iter().map(|island| island.pixels);
        sizes.max().unwrap_or(0)
    }

    /// `mask`, whose islands these are, with only those that `keeps`.
    pub(crate) fn kept(&self, mask: &Mask, keeps: impl Fn(&Island) -> bool) -> Mask {
        let bounds = mask.bounds();
        let mut bits = Bitmap::new(bounds.w as usize, bounds.h as usize);
        for (y, run, island) in self.labelled_runs() {
            if keeps(&self.list[island]) {
                paint_run(&mut bits, bounds, y, run);
            }
        }
        mask.with_bits(bits)
    }

    /// Each island by itself, on a canvas the size of its bounds.
    pub(crate) fn masks(&self) -> Vec<Mask> {
        let mut bitmaps: Vec<Bitmap> = self
            .list
            .iter()
            .map(|island| Bitmap::new(island.bounds.w as usize, island.bounds.h as usize))
            .collect();
        for (y, run, island) in self.labelled_runs() {
            paint_run(&mut bitmaps[island], self.list[island].bounds, y, run);
        }
        bitmaps.into_iter().map(Mask::from_bitmap).collect()
    }
}

/// Sets a run, given on the canvas, in a bitmap that covers `bounds`.
fn paint_run(bits: &mut Bitmap, bounds: Region, y: i32, run: Run) {
    let left = bounds.x as usize;
    let span = run.start as usize - left..run.end as usize - left;
    bits.fill(y as usize - bounds.y as usize, span);
}

/// For each run, the index of the first run of its island.
fn label(runs: &Runs) -> Vec<u32> {
    let mut sets = UnionFind::new(runs.count());
    let mut row_start = 0;
    for y in runs.rows() {
        let above = runs.row(y - 1);
        let row = runs.row(y);
        let above_start = row_start - above.len();
        // Both rows are sorted, so they are walked together as in a merge.
        let mut i = 0;
        let mut j = 0;
        while let (Some(upper), Some(lower)) = (above.get(i), row.get(j)) {
            if upper.start <= lower.end && lower.start <= upper.end {
                sets.join(above_start + i, row_start + j);
            }
            if upper.end < lower.end {
                i += 1
            } else {
                j += 1
            }
        }
        row_start += row.len();
    }
    (0..runs.count()).map(|run| sets.find(run) as u32).collect()
}

/// Labels each run by its island in the dilated mask, where islands within `gap` px have merged.
fn label_within(mask: &Mask, runs: &Runs, gap: usize) -> Vec<u32> {
    let bounds = mask.bounds();
    let dilated = Runs::placed(&dilate(mask.bits(), gap), bounds.x as i32, bounds.y as i32);
    let dilated_labels = label(&dilated);
    let mut labels = Vec::new();
    let mut row_start = 0;
    for y in runs.rows() {
        let row = dilated.row(y);
        for run in runs.row(y) {
            let holder = row.partition_point(|wide| wide.end <= run.start);
            labels.push(dilated_labels[row_start + holder]);
        }
        row_start += row.len();
    }
    labels
}

/// Spreads each set bit `gap` px to the right and down.
fn dilate(bits: &Bitmap, gap: usize) -> Bitmap {
    let mut dilated = Bitmap::new(bits.width(), bits.height());
    for y in 0..bits.height() {
        let mut filled_to = 0;
        for run in bits.runs(y) {
            let end = bits.width().min(run.end + gap);
            dilated.fill(y, run.start.max(filled_to)..end);
            filled_to = end;
        }
    }
    // Each pass doubles the spread downwards.
    let mut spread = 0;
    while spread < gap {
        let step = (spread + 1).min(gap - spread);
        for y in (step..bits.height()).rev() {
            dilated.merge_row_down(y - step, y);
        }
        spread += step;
    }
    dilated
}

/// The mask without its islands of fewer than `min_pixels`.
pub(crate) fn without_small(mask: &Mask, min_pixels: u64) -> Mask {
    Islands::find(mask, 0).kept(mask, |island| island.pixels >= min_pixels)
}
