//! Where a convex ring meets the lines of a lattice. It errs on the wide side.

use std::ops::Range;

use crate::geometry::Point;

/// In px. A ring is taken to reach this much farther, which is far more than rounding.
const SLACK: f64 = 0.05;

/// A stretch of one line of the lattice.
#[derive(Clone, Copy)]
pub(super) struct Span {
    low: f64,
    high: f64,
}

impl Span {
    pub(super) const EMPTY: Self = Self {
        low: f64::INFINITY,
        high: f64::NEG_INFINITY,
    };

    pub(super) fn between(a: f64, b: f64) -> Self {
        Self {
            low: a.min(b),
            high: a.max(b),
        }
    }

    /// The part of the line at about `y` that lies in the convex ring with these edges.
    pub(super) fn on_line(edges: impl Iterator<Item = (Point, Point)>, y: u32) -> Self {
        let mut span = Self::EMPTY;
        let top = f64::from(y) - SLACK;
        let bottom = f64::from(y) + SLACK;
        for (start, end) in edges {
            if (start.y >= top || end.y >= top) && (start.y <= bottom || end.y <= bottom) {
                span.take_in(start, end, y);
            }
        }
        span
    }

    /// Grows to hold the part of an edge that is at about `y`.
    #[inline]
    pub(super) fn take_in(&mut self, start: Point, end: Point, y: u32) {
        let slope = (end.x - start.x) / (end.y - start.y);
        for corner in [start, end] {
            let to_line = corner.y.clamp(f64::from(y) - SLACK, f64::from(y) + SLACK) - corner.y;
            // A level edge has no slope, and needs none.
            let x = if to_line == 0.0 {
                corner.x
            } else {
                corner.x + to_line * slope
            };
            self.low = self.low.min(x);
            self.high = self.high.max(x);
        }
    }

    /// Those in it or very near, that are at least 0 and under `count`.
    #[inline]
    pub(super) fn whole_numbers(self, count: u32) -> Range<u32> {
        // A cast rounds down, and takes a negative number to 0.
        let start = (self.low - SLACK + 1.0) as u32;
        let end = (self.high + SLACK + 1.0) as u32;
        start..end.min(count)
    }
}
