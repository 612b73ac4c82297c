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
    /// The one that runs in `direction`, and the corner that it touches. The search climbs from the
    /// corner `near`.
    pub(super) fn to(hull: &[Point], direction: Point, near: usize) -> (Self, usize) {
        let reach = |corner: usize| hull[corner].dot(direction.outward());
        let next = |corner: usize| {
            if corner + 1 == hull.len() {
                0
            } else {
                corner + 1
            }
        };
        let previous = |corner: usize| corner.checked_sub(1).unwrap_or(hull.len() - 1);
        let mut corner = near;
        while reach(next(corner)) > reach(corner) {
            corner = next(corner);
        }
        while reach(previous(corner)) > reach(corner) {
            corner = previous(corner);
        }
        let point = hull[corner];
        (Self { point, direction }, corner)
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
