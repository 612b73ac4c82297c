//! Solid pixels as horizontal runs.

use std::collections::HashMap;

use super::{Bitmap, Mask};
use crate::geometry::Rect;

/// A stretch of solid pixels in one row, from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) start: i32,
    pub(crate) end: i32,
    /// Solid pixels to the left of this run in its row.
    pub(crate) before: i32,
}

impl Run {
    pub(crate) fn len(&self) -> i32 {
        self.end - self.start
    }
}

/// All of a mask's runs, row by row and from left to right.
#[derive(Debug)]
pub(crate) struct Runs {
    /// The y of the first row.
    top: i32,
    /// Where each row starts in `runs`, and where the last one ends.
    row_starts: Vec<usize>,
    runs: Vec<Run>,
}

impl Runs {
    /// In the coordinates of the mask's canvas.
    pub(crate) fn of(mask: &Mask) -> Self {
        Self::placed(mask.bits(), mask.bounds().x as i32, mask.bounds().y as i32)
    }

    /// With the bitmap's top-left corner at `left`, `top`.
    pub(crate) fn placed(bits: &Bitmap, left: i32, top: i32) -> Self {
        let mut row_starts = Vec::with_capacity(bits.height() + 1);
        let mut runs = Vec::with_capacity(bits.height() * 2);
        for y in 0..bits.height() {
            row_starts.push(runs.len());
            let mut before = 0;
            for run in bits.runs(y) {
                runs.push(Run {
                    start: left + run.start as i32,
                    end: left + run.end as i32,
                    before,
                });
                before += run.len() as i32;
            }
        }
        row_starts.push(runs.len());
        Self {
            top,
            row_starts,
            runs,
        }
    }

    /// How many runs there are.
    pub(crate) fn count(&self) -> usize {
        self.runs.len()
    }

    pub(crate) fn rows(&self) -> std::ops::Range<i32> {
        self.top..self.top + self.row_starts.len() as i32 - 1
    }

    /// Empty for a row outside [`Runs::rows`].
    #[inline]
    pub(crate) fn row(&self, y: i32) -> &[Run] {
        match self.row_starts.get(y.wrapping_sub(self.top) as usize..) {
            Some([start, end, ..]) => &self.runs[*start..*end],
            _ => &[],
        }
    }

    /// The places in [`Runs::iter`] of the runs in the rows from one height down to another.
    #[inline]
    pub(crate) fn between_heights(&self, top: f64, bottom: f64) -> std::ops::Range<usize> {
        let row_count = self.row_starts.len() - 1;
        // Truncation is quicker than `floor`, and the same for a row at or below the top.
        let row_at = |y: f64| ((y - f64::from(self.top)) as i32).max(0) as usize;
        let first = row_at(top).min(row_count);
        let end = (row_at(bottom) + 1).min(row_count);
        self.row_starts[first]..self.row_starts[end]
    }

    /// Every run, with its y.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (i32, Run)> + '_ {
        self.rows()
            .flat_map(|y| self.row(y).iter().map(move |&run| (y, run)))
    }
}

impl Mask {
    /// The solid pixels as rectangles: runs, joined with equal runs below them.
    pub(crate) fn blocks(&self) -> Vec<Rect> {
        let mut rects: Vec<Rect> = Vec::new();
        // For each start and end, the last rect that has them.
        let mut latest: HashMap<(i32, i32), usize> = HashMap::new();
        for (y, run) in Runs::of(self).iter() {
            match latest
                .get(&(run.start, run.end))
                .map(|&index| &mut rects[index])
            {
                Some(rect) if rect.bottom() == f64::from(y) => rect.h += 1.0,
                _ => {
                    latest.insert((run.start, run.end), rects.len());
                    rects.push(Rect::new(run.start.into(), y.into(), run.len().into(), 1.0));
                }
            }
        }
        rects
    }
}
