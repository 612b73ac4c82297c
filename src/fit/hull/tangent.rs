//! Lines that touch a hull from outside. A few of them in turn make a polygon around it.

use crate::geometry::{Point, ring};

/// A line that touches the hull at `point`, with the hull on its right.
#[derive(Clone, Copy)]
pub(super) struct Tangent {
    pub(super) point: Point,
    /// A unit vector.
    pub(super) direction: Point,
}

impl Tangent {
    /// The one that runs in `direction`.
    pub(super) fn to(hull: &[Point], direction: Point) -> Self {
        let mut point = hull[0];
        for &other in hull {
            if (other - point).dot(direction.outward()) > 0.0 {
                point = other;
            }
        }
        Self { point, direction }
    }

    /// Where it meets `next`. `None` unless `next` turns clockwise by less than half a turn.
    pub(super) fn corner(&self, next: &Self) -> Option<Point> {
        let meeting = ring::lines_meet(self.point, self.direction, next.point, next.direction);
        meeting.filter(|_| self.direction.cross(next.direction) > 0.0)
    }

    /// What the path from here round the corner to `next` adds to the polygon's area. It is
    /// infinite if there is no such corner.
    pub(super) fn area_to(&self, next: &Self) -> f64 {
        match self.corner(next) {
            Some(corner) => {
                ring::area_left_of(self.point, corner) + ring::area_left_of(corner, next.point)
            }
            None => f64::INFINITY,
        }
    }
}
