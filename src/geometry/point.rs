//! Points and vectors in the plane.

use std::ops::{Add, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

/// A position or a displacement in px, with y running down. In JSON it is `[x, y]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Point {
    /// Rightwards.
    pub x: f64,
    /// Downwards.
    pub y: f64,
}

impl Point {
    pub(crate) const ONE: Self = Self::new(1.0, 1.0);
    pub(crate) const X_AXIS: Self = Self::new(1.0, 0.0);
    pub(crate) const Y_AXIS: Self = Self::new(0.0, 1.0);
    /// The point at `x`, `y`.
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// A width and a height as a vector.
    pub(crate) fn of_size((width, height): (u32, u32)) -> Self {
        Self::new(width.into(), height.into())
    }

    /// The unit vector `radians` clockwise from the x axis.
    pub(crate) fn heading(radians: f64) -> Self {
        let (sin, cos) = libm::sincos(radians);
        Self::new(cos, sin)
    }

    /// In radians, clockwise from the x axis.
    pub(crate) fn angle(self) -> f64 {
        libm::atan2(self.y, self.x)
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` points clockwise of `self`.
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction at length 1. No direction at all gives the x axis.
    pub(crate) fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 {
            Self::new(self.x / length, self.y / length)
        } else {
            Self::X_AXIS
        }
    }

    /// A quarter turn anticlockwise: out of a clockwise ring, for one of its edges.
    pub(crate) fn outward(self) -> Self {
        Self::new(self.y, -self.x)
    }

    /// Turned clockwise by the angle of the unit vector `turn`.
    pub(crate) fn turned(self, turn: Self) -> Self {
        Self::new(
            self.x * turn.x - self.y * turn.y,
            self.x * turn.y + self.y * turn.x,
        )
    }

    /// The opposite of [`Point::turned`].
    pub(crate) fn turned_back(self, turn: Self) -> Self {
        self.turned(Self::new(turn.x, -turn.y))
    }

    /// Each coordinate multiplied by its own factor.
    pub(crate) fn scaled(self, factors: Self) -> Self {
        Self::new(self.x * factors.x, self.y * factors.y)
    }

    /// The opposite of [`Point::scaled`].
    pub(crate) fn unscaled(self, factors: Self) -> Self {
        Self::new(self.x / factors.x, self.y / factors.y)
    }

    pub(crate) fn midpoint(self, other: Self) -> Self {
        (self + other) * 0.5
    }

    pub(crate) fn distance_to_segment(self, a: Self, b: Self) -> f64 {
        (self.nearest_on(a, b) - self).length()
    }

    /// The nearest point of the segment from `a` to `b`.
    pub(crate) fn nearest_on(self, a: Self, b: Self) -> Self {
        let edge = b - a;
        let share = if a == b {
            0.0
        } else {
            ((self - a).dot(edge) / edge.dot(edge)).clamp(0.0, 1.0)
        };
        a + edge * share
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
