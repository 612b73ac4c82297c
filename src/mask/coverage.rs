//! The exact solid area inside a shape.
//!
//! By Green's theorem it is the sum, along the boundary, of the solid area to the left of each edge
//! or arc. An edge costs one step a row, and moving a vertex changes only two terms, which is what
//! makes fitting quick.

use std::f64::consts::{FRAC_PI_2, PI};

use super::Runs;
use super::runs::Run;
use crate::geometry::rounded::{Corner, half_chord};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, Shape, ring};

/// A row with more runs than this is searched by bisection.
const MAX_SCANNED_RUNS: usize = 8;

/// The part of an edge that lies in one row of pixels.
#[derive(Clone, Copy)]
struct Crossing<'a> {
    /// The row's runs.
    runs: &'a [Run],
    left: f64,
    right: f64,
    /// 1, except in the rows where the edge ends.
    height: f64,
}

impl Runs {
    /// The solid area inside `shape`.
    pub(crate) fn area_inside(&self, shape: &Shape) -> f64 {
        // The pieces of a hand-made polygon may overlap, and its rings never do.
        if let Shape::Polygon(polygon) = shape {
            return polygon
                .rings()
                .map(|points| self.area_inside_ring(points))
                .sum();
        }
        let mut total = 0.0;
        for part in shape.parts() {
            for (a, b) in ring::edges(&part.core) {
                let shift = (b - a).unit().outward() * part.radius;
                total += self.area_left_of(a + shift, b + shift);
            }
            if part.radius > 0.0 {
                let arcs = part
                    .corners()
                    .map(|corner| self.area_left_of_arc(corner, part.radius));
                total += arcs.sum::<f64>();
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
        self.walk(a, b, |crossing| {
            total +=
                mean_solid_before(crossing.runs, crossing.left, crossing.right) * crossing.height;
            true
        });
        if b.y < a.y { -total } else { total }
    }

    /// Whether the edge passes through the inside of a solid square. Running along its side is no
    /// cut.
    pub(crate) fn is_cut_by(&self, a: Point, b: Point) -> bool {
        if (a.y - b.y).abs() <= ROUNDING {
            let is_within_row = (a.y - a.y.round()).abs() > ROUNDING;
            let row = self.row(a.y.floor() as i32);
            return is_within_row && !is_clear(row, a.x.min(b.x), a.x.max(b.x));
        }
        let is_all_clear = self.walk(a, b, |crossing| {
            crossing.height <= ROUNDING / 2.0
                || is_clear(crossing.runs, crossing.left, crossing.right)
        });
        !is_all_clear
    }

    /// Visits the edge's part in each row, from the top. Stops and returns false if `visit` does.
    #[inline]
    fn walk(&self, a: Point, b: Point, mut visit: impl FnMut(Crossing) -> bool) -> bool {
        let (upper, lower) = if a.y < b.y { (a, b) } else { (b, a) };
        let rows = self.rows();
        let mut y = upper.y.max(rows.start.into());
        let end = lower.y.min(rows.end.into());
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
            let (left, right) = if slope < 0.0 {
                (next_x, x)
            } else {
                (x, next_x)
            };
            let crossing = Crossing {
                runs: self.row(row),
                left,
                right,
                height: next_y - y,
            };
            if !visit(crossing) {
                return false;
            }
            x = next_x;
            y = next_y;
            row += 1;
        }
        true
    }

    /// As [`Runs::area_left_of`], for an arc. It is cut into parts that run only down or only up.
    fn area_left_of_arc(&self, arc: Corner, radius: f64) -> f64 {
        let mut total = 0.0;
        // Even half turns run from the top down the right side, and odd ones back up the left.
        let first = ((arc.start + FRAC_PI_2) / PI).floor() as i32;
        for half_turn in first..first + 3 {
            let start = f64::from(half_turn) * PI - FRAC_PI_2;
            let from = arc.start.max(start);
            let to = (arc.start + arc.sweep).min(start + PI);
            if from < to {
                let from_y = radius * libm::sin(from);
                let to_y = radius * libm::sin(to);
                let side = if half_turn % 2 == 0 { 1.0 } else { -1.0 };
                total += side
                    * self.area_left_of_side(
                        arc.center,
                        radius,
                        side,
                        from_y.min(to_y),
                        from_y.max(to_y),
                    );
            }
        }
        total
    }

    /// For the right (`side` 1) or left (-1) of a circle, between two heights measured from its
    /// centre.
    fn area_left_of_side(
        &self,
        center: Point,
        radius: f64,
        side: f64,
        top: f64,
        bottom: f64,
    ) -> f64 {
        // The integral of the half chord, from the centre to the height `y`.
        let integral = |y: f64| {
            let half_width = half_chord(radius, y);
            (y * half_width + radius * radius * libm::atan2(y, half_width)) / 2.0
        };
        // The area right of the line at `x` and left of the circle's right side, between two heights.
        let beyond = |x: f64, top: f64, bottom: f64| {
            let limit = half_chord(radius, x.max(0.0));
            let top = top.max(-limit);
            let bottom = bottom.min(limit);
            if top < bottom {
                integral(bottom) - integral(top) - x * (bottom - top)
            } else {
                0.0
            }
        };
        let mut total = 0.0;
        for (y, run) in self.iter() {
            let from_y = top.max(f64::from(y) - center.y);
            let to_y = bottom.min(f64::from(y + 1) - center.y);
            if from_y >= to_y {
                continue;
            }
            // The left side is the right one in a mirror.
            let ends = [run.start, run.end].map(|x| side * (f64::from(x) - center.x));
            let (near, far) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            let whole = (far - near) * (to_y - from_y);
            // Most runs lie wholly on one side of the arc, and need no integral.
            let within = if far <= half_chord(radius, to_y.max(-from_y)) {
                whole
            } else {
                beyond(near, from_y, to_y) - beyond(far, from_y, to_y)
            };
            total += if side > 0.0 { within } else { whole - within };
        }
        total
    }
}

/// Whether no run reaches into the stretch from `left` to `right`.
fn is_clear(row: &[Run], left: f64, right: f64) -> bool {
    let first = row.partition_point(|run| f64::from(run.end) <= left + ROUNDING);
    row.get(first)
        .is_none_or(|run| f64::from(run.start) >= right - ROUNDING)
}

/// The mean, for x from `low` to `high`, of the solid length left of x.
#[inline]
fn mean_solid_before(row: &[Run], low: f64, high: f64) -> f64 {
    let skipped = if row.len() > MAX_SCANNED_RUNS {
        row.partition_point(|run| f64::from(run.end) <= low)
            .saturating_sub(1)
    } else {
        0
    };
    let mut mean = row.get(skipped).map_or(0.0, |run| run.before.into());
    for run in &row[skipped..] {
        let start = f64::from(run.start);
        let end = f64::from(run.end);
        if start >= high {
            break;
        }
        mean += if end <= low {
            end - start
        } else if start <= low && high <= end {
            (low + high) * 0.5 - start
        } else {
            // The run's share grows while x is within it, and is its whole length from there on.
            let from = if low > start { low } else { start };
            let to = if high < end { high } else { end };
            let while_within = ((from + to) * 0.5 - start) * (to - from);
            let once_past = (end - start) * (high - to);
            (while_within + once_past) / (high - low)
        };
    }
    mean
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Circle;
    use crate::mask::Mask;

    #[test]
    fn a_circle_on_a_corner_holds_a_quarter_of_its_area() {
        let runs = Runs::of(&Mask::from_fn(8, 8, |_, _| true));
        let circle = Shape::Circle(Circle::at(Point::new(8.0, 0.0), 2.0));
        assert!((runs.area_inside(&circle) - PI).abs() < ROUNDING);
    }

    #[test]
    fn an_edge_along_a_side_or_through_a_corner_cuts_nothing() {
        let runs = Runs::of(&Mask::from_fn(1, 1, |_, _| true));
        let cuts = |a: [f64; 2], b: [f64; 2]| runs.is_cut_by(a.into(), b.into());
        assert!(!cuts([1.0, -1.0], [1.0, 2.0]));
        assert!(!cuts([0.0, 2.0], [2.0, 0.0]));
        assert!(cuts([0.0, 1.9], [1.9, 0.0]));
    }
}
