//! The distance between two sprites at every offset.
//!
//! Squares touch one step beyond where they overlap, so the gap at an offset is its distance to the set of hit offsets
//! grown by one: an exact Euclidean distance transform, done here a row at a time.

use super::OffsetSet;
use crate::geometry::Rect;
use crate::mask::Bitmap;

const FAR: i32 = 1 << 20;

pub(crate) struct Gaps {
    touching: Bitmap,
    row: usize,
    /// For each column, the nearest touching row above the current one, and at or below it.
    above: Vec<i32>,
    below: Vec<i32>,
    /// The lower envelope: each column that is nearest somewhere, its squared height, and the first x where it is.
    envelope: Vec<(i64, i64, i64)>,
}

impl Gaps {
    /// `window` must hold `hits` with one offset to spare all round.
    pub(crate) fn new(hits: &OffsetSet, window: Rect) -> Self {
        let touching = hits.within(window, 1).bits;
        let far = vec![-FAR; touching.width()];
        Self {
            touching,
            row: 0,
            above: far.clone(),
            below: far,
            envelope: Vec::new(),
        }
    }

    /// Writes the squared gaps of the window's next row.
    pub(crate) fn next_row(&mut self, squared: &mut [u64]) {
        let (y, height) = (self.row as i32, self.touching.height());
        self.envelope.clear();
        for x in 0..self.touching.width() {
            if self.below[x] < y {
                self.above[x] = self.below[x];
                self.below[x] = (self.row..height)
                    .find(|&row| self.touching.get(x, row))
                    .map_or(FAR, |row| row as i32);
            }
            let rise = i64::from((y - self.above[x]).min(self.below[x] - y));
            if rise < i64::from(FAR / 2) {
                self.add_parabola(x as i64, rise * rise);
            }
        }
        let mut end = squared.len();
        for &(column, lift, from) in self.envelope.iter().rev() {
            let from = (from as usize).min(end);
            (from..end).for_each(|x| squared[x] = ((x as i64 - column).pow(2) + lift) as u64);
            end = from;
        }
        self.row += 1;
    }

    fn add_parabola(&mut self, x: i64, lift: i64) {
        while let Some(&(column, other_lift, from)) = self.envelope.last() {
            // The new one is lower from `lead / rate` onwards.
            let (lead, rate) = (
                x * x + lift - column * column - other_lift,
                2 * (x - column),
            );
            if lead > from * rate {
                let takes_over = if rate == 2 {
                    (lead + 1) / 2
                } else {
                    (lead + rate - 1) / rate
                };
                return self.envelope.push((x, lift, takes_over));
            }
            self.envelope.pop();
        }
        self.envelope.push((x, lift, 0));
    }
}
