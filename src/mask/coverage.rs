//! The exact solid area inside a shape.
//!
//! By Green's theorem it is the sum, along the boundary, of the solid area to the left of each edge or arc. An edge
//! costs one step a row, and moving a vertex changes only two terms, which is what makes fitting quick.

use std::f64::consts::{FRAC_PI_2, PI};

use super::Runs;
use super::runs::Run;
use crate::geometry::{Point, Shape, ring};

/// An edge closer than this many px to a solid square's side runs along it and does not cut it.
const GRAZE: f64 = 1e-9;

impl Runs {
    /// The solid area inside `shape`.
    pub(crate) fn area_inside(&self, shape: &Shape) -> f64 {
        let mut total = 0.0;
        for part in shape.parts() {
            for (a, b) in ring::edges(&part.core) {
                let shift = (b - a).unit().outward() * part.radius;
                total += self.area_left_of(a + shift, b + shift);
            }
            if part.radius > 0.0 {
                total += part
                    .arcs()
                    .map(|(center, from, sweep)| {
                        self.area_left_of_arc(center, part.radius, from, sweep)
                    })
                    .sum::<f64>();
            }
        }
        total
    }

    /// The solid area inside a clockwise ring; negative for an anticlockwise one.
    pub(crate) fn area_inside_ring(&self, points: &[Point]) -> f64 {
        ring::edges(points)
            .map(|(a, b)| self.area_left_of(a, b))
            .sum()
    }

    /// The solid area to the left of the edge; negative if the edge runs up.
    pub(crate) fn area_left_of(&self, a: Point, b: Point) -> f64 {
        let mut total = 0.0;
        self.walk(a, b, |row, low, high, height| {
            total += mean_solid_before(row, low, high) * height;
            true
        });
        if b.y < a.y { -total } else { total }
    }

    /// Whether the edge passes through the inside of a solid square.
    pub(crate) fn is_cut_by(&self, a: Point, b: Point) -> bool {
        let clear = |row: &[Run], low: f64, high: f64| {
            let first = row.partition_point(|run| f64::from(run.end) <= low + GRAZE);
            row.get(first)
                .is_none_or(|run| f64::from(run.start) >= high - GRAZE)
        };
        if (a.y - b.y).abs() <= GRAZE {
            let inside_row = (a.y - a.y.round()).abs() > GRAZE;
            return inside_row && !clear(self.row(a.y.floor() as i32), a.x.min(b.x), a.x.max(b.x));
        }
        !self.walk(a, b, |row, low, high, height| {
            height <= GRAZE / 2.0 || clear(row, low, high)
        })
    }

    /// Calls `visit(runs, least x, greatest x, height)` for the edge's part in each row, while it returns true.
    #[inline]
    fn walk(
        &self,
        a: Point,
        b: Point,
        mut visit: impl FnMut(&[Run], f64, f64, f64) -> bool,
    ) -> bool {
        let (upper, lower) = if a.y < b.y { (a, b) } else { (b, a) };
        let rows = self.rows();
        let (mut y, end) = (upper.y.max(rows.start.into()), lower.y.min(rows.end.into()));
        let slope = (lower.x - upper.x) / (lower.y - upper.y);
        let mut x = upper.x + (y - upper.y) * slope;
        // Truncation is quicker than `floor`, and the same for a row at or below the top.
        let mut row = rows
            .start
            .saturating_add((y - f64::from(rows.start)) as i32);
        while y < end {
            let row_end = f64::from(row + 1);
            let next_y = if row_end < end { row_end } else { end };
            let next_x = upper.x + (next_y - upper.y) * slope;
            let (low, high) = if slope < 0.0 {
                (next_x, x)
            } else {
                (x, next_x)
            };
            if !visit(self.row(row), low, high, next_y - y) {
                return false;
            }
            (x, y, row) = (next_x, next_y, row + 1);
        }
        true
    }

    fn area_left_of_arc(&self, center: Point, radius: f64, from: f64, sweep: f64) -> f64 {
        let mut total = 0.0;
        // Half turn `k` runs from the top or the bottom of the circle: down its right side, or up its left.
        let first = ((from + FRAC_PI_2) / PI).floor() as i32;
        for k in first..first + 3 {
            let start = f64::from(k) * PI - FRAC_PI_2;
            let (low, high) = (from.max(start), (from + sweep).min(start + PI));
            if low < high {
                let (a, b) = (radius * low.sin(), radius * high.sin());
                let side = if k % 2 == 0 { 1.0 } else { -1.0 };
                total += side * self.area_left_of_side(center, radius, side, a.min(b), a.max(b));
            }
        }
        total
    }

    /// For the right (`side` 1) or left (-1) of a circle, between two heights measured from its centre.
    fn area_left_of_side(
        &self,
        center: Point,
        radius: f64,
        side: f64,
        top: f64,
        bottom: f64,
    ) -> f64 {
        let half_chord = |at: f64| (radius * radius - at * at).max(0.0).sqrt();
        let swept = |t: f64| (t * half_chord(t) + radius * radius * t.atan2(half_chord(t))) / 2.0;
        // The area between heights `a` and `b` by which the half chord is longer than `x`.
        let excess = |x: f64, a: f64, b: f64| {
            let limit = if x > 0.0 { half_chord(x) } else { radius };
            let (a, b) = (a.max(-limit), b.min(limit));
            if a < b {
                swept(b) - swept(a) - x * (b - a)
            } else {
                0.0
            }
        };
        let mut total = 0.0;
        for (y, run) in self.iter() {
            let (a, b) = (
                top.max(f64::from(y) - center.y),
                bottom.min(f64::from(y + 1) - center.y),
            );
            if a < b {
                let (start, end) = (
                    f64::from(run.start) - center.x,
                    f64::from(run.end) - center.x,
                );
                total += if side > 0.0 {
                    excess(start, a, b) - excess(end, a, b)
                } else {
                    (end - start) * (b - a) + excess(-start, a, b) - excess(-end, a, b)
                };
            }
        }
        total
    }
}

/// The mean, for x from `low` to `high`, of the solid length left of x.
#[inline]
fn mean_solid_before(row: &[Run], low: f64, high: f64) -> f64 {
    let skipped = if row.len() > 8 {
        row.partition_point(|run| f64::from(run.end) <= low)
            .saturating_sub(1)
    } else {
        0
    };
    let mut mean = row.get(skipped).map_or(0.0, |run| run.before.into());
    for run in &row[skipped..] {
        let (start, end) = (f64::from(run.start), f64::from(run.end));
        if start >= high {
            break;
        }
        mean += if end <= low {
            end - start
        } else if start <= low && high <= end {
            (low + high) * 0.5 - start
        } else {
            let (from, to) = (
                if low > start { low } else { start },
                if high < end { high } else { end },
            );
            (((from + to) * 0.5 - start) * (to - from) + (end - start) * (high - to)) / (high - low)
        };
    }
    mean
}
