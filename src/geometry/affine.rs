//! A transform that may move, turn, scale and shear.

use std::ops::Mul;

use super::{Capsule, Circle, Convex, Point, Rect, Shape};

/// Chords to a full turn for a curve that does not stay round: within 0.01 px at a radius of 100.
const CURVE_STEPS: usize = 256;
/// Engines store 32-bit numbers, so axes that are meant alike differ by up to this share.
const SLACK: f64 = 1e-5;

/// Where the two axes point, and where the origin goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Affine {
    pub(crate) x_axis: Point,
    pub(crate) y_axis: Point,
    pub(crate) origin: Point,
}

impl Affine {
    pub(crate) const IDENTITY: Self = Self::scaling(Point::ONE, Point::new(0.0, 0.0));

    pub(crate) const fn scaling(factors: Point, origin: Point) -> Self {
        Self {
            x_axis: Point::new(factors.x, 0.0),
            y_axis: Point::new(0.0, factors.y),
            origin,
        }
    }

    pub(crate) fn shift(origin: Point) -> Self {
        Self {
            origin,
            ..Self::IDENTITY
        }
    }

    pub(crate) fn apply(&self, point: Point) -> Point {
        self.origin + self.x_axis * point.x + self.y_axis * point.y
    }

    /// `None` if it flattens the plane.
    pub(crate) fn inverse(&self) -> Option<Self> {
        let factor = 1.0 / self.x_axis.cross(self.y_axis);
        let unmoved = Self {
            x_axis: Point::new(self.y_axis.y, -self.x_axis.y) * factor,
            y_axis: Point::new(-self.y_axis.x, self.x_axis.x) * factor,
            origin: Point::default(),
        };
        factor.is_normal().then(|| Self {
            origin: -unmoved.apply(self.origin),
            ..unmoved
        })
    }

    /// The inverse, for a transform that is known to have one.
    pub(crate) fn undone(&self) -> Self {
        self.inverse().unwrap_or(Self::IDENTITY)
    }

    /// By how much it stretches each axis.
    pub(crate) fn scale(&self) -> Point {
        Point::new(self.x_axis.length(), self.y_axis.length())
    }

    pub(crate) fn apply_to_rings(&self, mut rings: Vec<Vec<Point>>) -> Vec<Vec<Point>> {
        for point in rings.iter_mut().flatten() {
            *point = self.apply(*point);
        }
        rings
    }

    /// The upright box round `rect`, once that is transformed.
    pub(crate) fn bounds_of(&self, rect: Rect) -> Rect {
        Rect::around(&rect.corners().map(|corner| self.apply(corner)))
    }

    fn is_square(&self) -> bool {
        self.x_axis.dot(self.y_axis).abs() <= SLACK * self.x_axis.length() * self.y_axis.length()
    }

    pub(crate) fn keeps_circles(&self) -> bool {
        self.is_square()
            && (self.y_axis.length() - self.x_axis.length()).abs() <= SLACK * self.x_axis.length()
    }

    /// `shape` must be in one piece and have no holes. It keeps its kind if it can.
    pub(crate) fn apply_to_shape(&self, shape: &Shape) -> Shape {
        let scale = self.x_axis.length();
        let is_square = self.is_square();
        let stays_round = self.keeps_circles();
        let is_upright = is_square && self.x_axis.x.abs().min(self.x_axis.y.abs()) <= SLACK * scale;
        let ring = || {
            let points = shape.rings(CURVE_STEPS).concat().into_iter();
            Convex {
                points: points.map(|point| self.apply(point)).collect(),
            }
        };
        match *shape {
            Shape::Rect(rect) if is_upright => Shape::Rect(self.bounds_of(rect)),
            Shape::Rect(_) if is_square => Shape::Obb(ring()),
            Shape::Obb(_) if stays_round => Shape::Obb(ring()),
            Shape::Circle(circle) if stays_round => {
                Shape::Circle(Circle::at(self.apply(circle.center()), circle.r * scale))
            }
            Shape::Capsule(Capsule { a, b, r }) if stays_round => Shape::Capsule(Capsule {
                a: self.apply(a),
                b: self.apply(b),
                r: r * scale,
            }),
            _ => Shape::Hull(ring()),
        }
    }
}

/// `outer * inner` applies `inner` first.
impl Mul for Affine {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self {
            x_axis: self.x_axis * inner.x_axis.x + self.y_axis * inner.x_axis.y,
            y_axis: self.x_axis * inner.y_axis.x + self.y_axis * inner.y_axis.y,
            origin: self.apply(inner.origin),
        }
    }
}
