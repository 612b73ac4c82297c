//! Solid pixels as horizontal runs, and the distances that runs make quick.

use super::{Bitmap, Mask};
use crate::geometry::Point;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub(crate) start: i32,
    pub(crate) end: i32,
    /// Solid pixels to the left of this run in its row.
    pub(crate) before: i32,
}

#[derive(Debug)]
pub(crate) struct Runs {
    top: i32,
    row_starts: Vec<usize>,
    runs: Vec<Run>,
}

impl Runs {
    /// In the coordinates of the mask's canvas.
    pub(crate) fn of(mask: &Mask) -> Self {
        Self::placed(mask.bits(), mask.bounds().x as i32, mask.bounds().y as i32)
    }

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

    pub(crate) fn iter(&self) -> impl Iterator<Item = (i32, Run)> + '_ {
        self.rows()
            .flat_map(|y| self.row(y).iter().map(move |&run| (y, run)))
    }

    /// The point of a solid square that is nearest to `point`.
    pub(crate) fn nearest_to(&self, point: Point) -> Point {
        let rows = self.rows();
        let nearest_row = (point.y.floor() as i32).min(rows.end - 1).max(rows.start);
        let mut best = (f64::INFINITY, point);
        let mut improves = |y: i32| {
            let (row, level) = (self.row(y), point.y.clamp(y.into(), f64::from(y + 1)));
            let after = row.partition_point(|run| f64::from(run.end) < point.x);
            for run in &row[after.saturating_sub(1)..row.len().min(after + 1)] {
                let foot = Point::new(point.x.clamp(run.start.into(), run.end.into()), level);
                let squared = (foot - point).dot(foot - point);
                best = if squared < best.0 {
                    (squared, foot)
                } else {
                    best
                };
            }
            (level - point.y).powi(2) < best.0
        };
        for step in 0..rows.len() as i32 {
            if !(improves(nearest_row - step) | improves(nearest_row + step + 1)) {
                break;
            }
        }
        best.1
    }

    /// The nearest points of `self` and of `other` moved by `offset`, or `None` if either is empty.
    pub(crate) fn nearest(&self, other: &Self, offset: Point) -> Option<[Point; 2]> {
        let (ours, theirs) = (self.rows(), other.rows());
        let shifts = ours.start - theirs.end + 1..ours.end - theirs.start;
        // Their row y lies beside our row y + shift. Shifts are tried from the most level outwards.
        let level = (offset.y.round() as i32)
            .min(shifts.end - 1)
            .max(shifts.start);
        let mut best = (f64::INFINITY, None);
        let mut improves = |shift: i32| {
            let dy = ((offset.y - f64::from(shift)).abs() - 1.0).max(0.0);
            if dy * dy >= best.0 || !shifts.contains(&shift) {
                return false;
            }
            for y in ours.start.max(theirs.start + shift)..ours.end.min(theirs.end + shift) {
                let (mut a, mut b) = (self.row(y), other.row(y - shift));
                while let ([p, ..], [q, ..]) = (a, b) {
                    let (ahead, behind) = (
                        f64::from(q.start - p.end) + offset.x,
                        f64::from(p.start - q.end) - offset.x,
                    );
                    let dx = ahead.max(behind).max(0.0);
                    if dx * dx + dy * dy < best.0 {
                        best = (dx * dx + dy * dy, Some((y, *p, y - shift, *q)));
                    }
                    if f64::from(p.end - q.end) < offset.x {
                        a = &a[1..]
                    } else {
                        b = &b[1..]
                    }
                }
            }
            true
        };
        for step in 0.. {
            if !(improves(level - step) | improves(level + step + 1)) {
                break;
            }
        }
        let (y, p, other_y, q) = best.1?;
        let (ax, bx) = closest([p.start, p.end], [q.start, q.end], offset.x);
        let (ay, by) = closest([y, y + 1], [other_y, other_y + 1], offset.y);
        Some([Point::new(ax, ay), Point::new(bx, by)])
    }
}

/// The closest values of the interval `a` and of the interval `b` moved by `shift`.
fn closest(a: [i32; 2], b: [i32; 2], shift: f64) -> (f64, f64) {
    let (a, b) = (a.map(f64::from), b.map(|end| f64::from(end) + shift));
    let middle = (a[0].max(b[0]) + a[1].min(b[1])) / 2.0;
    (middle.clamp(a[0], a[1]), middle.clamp(b[0], b[1]))
}
