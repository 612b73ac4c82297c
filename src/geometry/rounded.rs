//! The one form of every convex shape: a convex core grown by a radius.
//!
//! A circle is a point grown, a capsule a segment grown, and a box or a hull has radius 0. The
//! Minkowski difference of two such shapes is another, so one routine finds the offsets at which
//! any kind overlaps any other.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use super::tolerance::TOUCH;
use super::{Point, Rect, convex, ring};

/// Half the width of a circle, at `offset` from its centre. It is 0 beyond the circle.
pub(crate) fn half_chord(radius: f64, offset: f64) -> f64 {
    (radius * radius - offset * offset).max(0.0).sqrt()
}

/// How many chords to a full turn keep within 1/256 px of a curve of this radius, which is as finely
/// as sprites are placed. A radius over 50 px gets no more than that one.
pub(crate) fn steps_for(radius: f64) -> usize {
    const MAX_STRAY: f64 = 1.0 / 256.0;

    // A chord strays from its arc by about the radius times an eighth of its angle squared.
    let steps = TAU * (radius / (8.0 * MAX_STRAY)).sqrt();
    // A multiple of four puts a corner at each end of both axes.
    (steps.clamp(16.0, 256.0) as usize).next_multiple_of(4)
}
/// A point, a segment or a clockwise convex ring, grown by `radius`.
#[derive(Clone, Debug)]
pub(crate) struct Rounded {
    pub(crate) core: Vec<Point>,
    pub(crate) radius: f64,
}

/// The arc of an outline round one point of its core.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) center: Point,
    /// The angle at which it starts, in radians.
    pub(crate) start: f64,
    /// How far it turns clockwise, in radians.
    pub(crate) sweep: f64,
}

/// Where a row enters and leaves a shape.
#[derive(Clone, Copy)]
struct RowSpan {
    left: f64,
    right: f64,
}

impl Rounded {
    /// A convex ring as it is, with no radius.
    pub(crate) fn sharp(core: &[Point]) -> Self {
        Self {
            core: core.to_vec(),
            radius: 0.0,
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(&self.core).grown(self.radius)
    }

    /// Its edge counts as inside.
    pub(crate) fn contains(&self, point: Point) -> bool {
        let edges = || ring::edges(&self.core);
        let is_in_core =
            self.core.len() > 2 && edges().all(|(a, b)| (b - a).cross(point - a) >= 0.0);
        is_in_core || edges().any(|(a, b)| point.distance_to_segment(a, b) <= self.radius + TOUCH)
    }

    /// The shape made of the offsets by which `other` can be moved to meet `self`.
    pub(crate) fn offsets_meeting(&self, other: &Self) -> Self {
        Self {
            core: convex::difference(&self.core, &other.core),
            radius: self.radius + other.radius,
        }
    }

    /// Calls `visit(y, first x, last x)` for each row of whole-number points that lie inside by
    /// more than [`TOUCH`].
    pub(crate) fn lattice_rows(&self, mut visit: impl FnMut(i32, i32, i32)) {
        let bounds = self.bounds();
        let top = (bounds.y + TOUCH).floor() as i32 + 1;
        let bottom = (bounds.bottom() - TOUCH).ceil() as i32 - 1;
        if top > bottom {
            return;
        }
        for (y, span) in (top..).zip(self.row_spans(top..=bottom)) {
            // Points on the outline itself only touch.
            if span.left < span.right && span.left.floor() + 1.0 < span.right {
                visit(
                    y,
                    span.left.floor() as i32 + 1,
                    span.right.ceil() as i32 - 1,
                );
            }
        }
    }

    /// The span of each of `rows` within the shape shrunk by [`TOUCH`]. Each edge and each corner
    /// of the outline widens the rows that it passes.
    fn row_spans(&self, rows: RangeInclusive<i32>) -> Vec<RowSpan> {
        let (top, bottom) = rows.into_inner();
        let rows_between =
            |low: f64, high: f64| (low.ceil() as i32).max(top)..=(high.floor() as i32).min(bottom);
        let empty = RowSpan {
            left: f64::INFINITY,
            right: f64::NEG_INFINITY,
        };
        let mut spans = vec![empty; (bottom - top + 1) as usize];
        let radius = self.radius - TOUCH;
        for (a, b) in ring::edges(&self.core) {
            if a.y != b.y {
                let shift = (b - a).unit().outward() * radius;
                // Without a radius the edge moves inwards. It keeps its rows, or some would have no
                // end.
                let lift = if radius > 0.0 { shift.y } else { 0.0 };
                let slope = (b.x - a.x) / (b.y - a.y);
                for y in rows_between(a.y.min(b.y) + lift, a.y.max(b.y) + lift) {
                    let x = a.x + shift.x + (f64::from(y) - a.y - shift.y) * slope;
                    let span = &mut spans[(y - top) as usize];
                    // A clockwise ring runs down its right side.
                    if b.y > a.y {
                        span.right = span.right.max(x);
                    } else {
                        span.left = span.left.min(x);
                    }
                }
            }
            if radius > 0.0 {
                for y in rows_between(a.y - radius, a.y + radius) {
                    let half_width = half_chord(radius, f64::from(y) - a.y);
                    let span = &mut spans[(y - top) as usize];
                    span.left = span.left.min(a.x - half_width);
                    span.right = span.right.max(a.x + half_width);
                }
            }
        }
        spans
    }

    /// The outline as a clockwise ring, with `steps` chords to a full turn.
    pub(crate) fn flattened(&self, steps: usize) -> Vec<Point> {
        if self.radius <= 0.0 {
            return self.core.clone();
        }
        let mut outline = Vec::with_capacity(steps + 2 * self.core.len());
        for corner in self.corners() {
            let chords = ((corner.sweep / TAU * steps as f64).round() as usize).max(1);
            // A full circle ends where it began.
            let points = if self.core.len() == 1 {
                chords
            } else {
                chords + 1
            };
            for step in 0..points {
                let angle = corner.start + corner.sweep * step as f64 / chords as f64;
                outline.push(corner.center + Point::heading(angle) * self.radius);
            }
        }
        outline
    }

    /// The arc round each point of the core.
    pub(crate) fn corners(&self) -> impl Iterator<Item = Corner> + '_ {
        (0..self.core.len()).map(|index| {
            let [before, center, after] = ring::around(&self.core, index);
            if self.core.len() == 1 {
                return Corner {
                    center,
                    start: 0.0,
                    sweep: TAU,
                };
            }
            let start = (center - before).outward().angle();
            let end = (after - center).outward().angle();
            Corner {
                center,
                start,
                sweep: (end - start).rem_euclid(TAU),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_on_the_outline_are_not_inside() {
        let circle = Rounded {
            core: vec![Point::default()],
            radius: 2.0,
        };
        let mut rows = Vec::new();
        circle.lattice_rows(|y, first, last| rows.push([y, first, last]));
        assert_eq!(rows, [[-1, -1, 1], [0, -1, 1], [1, -1, 1]]);
    }
}
