//! Shapes that a caller makes or reads. Each is checked, so that it is sound from then on.

use super::compound::validated;
use super::{Capsule, Circle, Outline, Point, Polygon, Rect, Shape, convex};
use crate::error::Result;

/// Each of these fails for a shape with no area, a negative size, a ring that crosses itself, or a
/// number that is not within ±8,000,000.
///
/// ```
/// use spritebounds::{Point, Shape};
///
/// let ramp = Shape::polygon([[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]])?;
/// assert!(ramp.contains(Point::new(12.0, 12.0)));
/// assert!(!ramp.contains(Point::new(4.0, 4.0)));
/// assert!(Shape::circle(0.0, 0.0, -1.0).is_err());
/// # Ok::<(), spritebounds::Error>(())
/// ```
impl Shape {
    /// An upright rectangle, by its top-left corner and its size.
    pub fn rect(x: f64, y: f64, w: f64, h: f64) -> Result<Self> {
        validated(&Self::Rect(Rect { x, y, w, h }))
    }

    /// A circle, by its centre and its radius.
    pub fn circle(x: f64, y: f64, r: f64) -> Result<Self> {
        validated(&Self::Circle(Circle { x, y, r }))
    }

    /// Everything within `r` of the segment from `a` to `b`.
    pub fn capsule(a: impl Into<Point>, b: impl Into<Point>, r: f64) -> Result<Self> {
        validated(&Self::Capsule(Capsule {
            a: a.into(),
            b: b.into(),
            r,
        }))
    }

    /// A box that is turned clockwise about its centre by `degrees`.
    pub fn obb(center: impl Into<Point>, w: f64, h: f64, degrees: f64) -> Result<Self> {
        let upright = Rect::new(-w / 2.0, -h / 2.0, w, h);
        validated(&Self::Rect(upright))?;
        let center = center.into();
        let turn = Point::heading(degrees.to_radians());
        let corners = upright.corners().map(|corner| center + corner.turned(turn));
        validated(&Self::turned_box(corners))
    }

    /// The convex hull of some points, in any order.
    pub fn hull(points: impl IntoIterator<Item: Into<Point>>) -> Result<Self> {
        let points: Vec<Point> = points.into_iter().map(Into::into).collect();
        super::compound::check_reach(&points)?;
        validated(&Self::ring(convex::hull(points)))
    }

    /// A polygon, which may be concave, by its corners in order. They may run either way.
    pub fn polygon(points: impl IntoIterator<Item: Into<Point>>) -> Result<Self> {
        let points = points.into_iter().map(Into::into).collect();
        validated(&Self::Polygon(Polygon {
            outlines: vec![Outline {
                points,
                holes: Vec::new(),
            }],
            pieces: Vec::new(),
        }))
    }

    /// The polygon of these outlines and holes. `None` if they are tangled, or have pinched shut.
    pub(crate) fn if_sound(mut rings: Vec<Vec<Point>>) -> Option<Self> {
        rings.retain(|points| points.len() >= 3);
        validated(&Self::Polygon(Polygon::with_pieces(rings, Vec::new()))).ok()
    }
}
