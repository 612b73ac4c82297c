//! Upright rectangles.

use serde::{Deserialize, Serialize};

use super::{Point, convex};

/// An upright rectangle, in px.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The width.
    pub w: f64,
    /// The height.
    pub h: f64,
}

impl Rect {
    pub(crate) fn new(x: f64, y: f64, w: f64, h: f64) -> Self {
        Self { x, y, w, h }
    }

    /// A rect of no size.
    pub(crate) fn at_point(point: Point) -> Self {
        Self::new(point.x, point.y, 0.0, 0.0)
    }

    pub(crate) fn from_edges(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self::new(left, top, right - left, bottom - top)
    }

    /// The right edge.
    pub fn right(&self) -> f64 {
        self.x + self.w
    }

    /// The bottom edge.
    pub fn bottom(&self) -> f64 {
        self.y + self.h
    }

    /// The middle.
    pub fn center(&self) -> Point {
        Point::new(self.x + self.w / 2.0, self.y + self.h / 2.0)
    }

    pub(crate) fn longer_side(&self) -> f64 {
        self.w.max(self.h)
    }

    pub(crate) fn size(&self) -> Point {
        Point::new(self.w, self.h)
    }

    /// Clockwise from the top-left.
    pub(crate) fn corners(&self) -> [Point; 4] {
        [
            Point::new(self.x, self.y),
            Point::new(self.right(), self.y),
            Point::new(self.right(), self.bottom()),
            Point::new(self.x, self.bottom()),
        ]
    }

    /// The smallest rect that holds `points`.
    pub(crate) fn around(points: &[Point]) -> Self {
        let (left, right) = convex::extent(points, Point::X_AXIS);
        let (top, bottom) = convex::extent(points, Point::Y_AXIS);
        Self::from_edges(left, top, right, bottom)
    }

    /// With every edge moved outwards.
    pub(crate) fn grown(self, by: f64) -> Self {
        Self {
            x: self.x - by,
            y: self.y - by,
            w: self.w + 2.0 * by,
            h: self.h + 2.0 * by,
        }
    }

    pub(crate) fn moved(self, by: Point) -> Self {
        Self {
            x: self.x + by.x,
            y: self.y + by.y,
            ..self
        }
    }

    /// The smallest rect that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        Self::from_edges(
            self.x.min(other.x),
            self.y.min(other.y),
            self.right().max(other.right()),
            self.bottom().max(other.bottom()),
        )
    }

    /// Whether they share area. Touching is not enough.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// The area that the two share.
    pub(crate) fn shared_area(&self, other: &Self) -> f64 {
        let width = self.right().min(other.right()) - self.x.max(other.x);
        let height = self.bottom().min(other.bottom()) - self.y.max(other.y);
        width.max(0.0) * height.max(0.0)
    }

    /// The area that they share over the area that they cover.
    pub(crate) fn iou(&self, other: &Self) -> f64 {
        let shared = self.shared_area(other);
        shared / (self.w * self.h + other.w * other.h - shared)
    }

    /// Its point that is nearest to `point`.
    pub(crate) fn nearest_to(&self, point: Point) -> Point {
        Point::new(
            point.x.clamp(self.x, self.right()),
            point.y.clamp(self.y, self.bottom()),
        )
    }
}

impl Rect {
    /// The part of it that lies in `other`. If they are apart, that is the point of `other` nearest
    /// to it.
    pub(crate) fn within(self, other: Self) -> Self {
        let [top_left, _, bottom_right, _] = self.corners();
        Self::around(&[top_left, bottom_right].map(|corner| other.nearest_to(corner)))
    }
}
