//! The kinds of hitbox, and what every kind can do.

use std::f64::consts::PI;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::rounded::Rounded;
use super::{Convex, Point, Polygon, Rect, ring};
use crate::error::Error;

/// A circle, in px.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Circle {
    /// The centre's x.
    pub x: f64,
    /// The centre's y.
    pub y: f64,
    /// The radius.
    pub r: f64,
}

impl Circle {
    /// The centre.
    pub fn center(&self) -> Point {
        Point::new(self.x, self.y)
    }

    pub(crate) fn at(center: Point, r: f64) -> Self {
        Self {
            x: center.x,
            y: center.y,
            r,
        }
    }
}

/// Everything within `r` of the segment from `a` to `b`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capsule {
    /// The centre of one cap.
    pub a: Point,
    /// The centre of the other cap.
    pub b: Point,
    /// The radius.
    pub r: f64,
}

impl Capsule {
    /// In px. A shorter shaft adds nothing that can be seen, and engines would weld its corners.
    const MIN_SHAFT: f64 = 0.25;

    /// The capsule that is just `circle`.
    pub(crate) fn round(circle: Circle) -> Self {
        Self {
            a: circle.center(),
            b: circle.center(),
            r: circle.r,
        }
    }

    /// The box between the caps, or `None` when the caps as good as coincide.
    pub(crate) fn shaft(&self) -> Option<[Point; 4]> {
        let axis = self.b - self.a;
        let side = axis.unit().outward() * self.r;
        let corners = [self.a + side, self.b + side, self.b - side, self.a - side];
        (axis.length() > Self::MIN_SHAFT).then_some(corners)
    }
}

/// The kinds of hitbox, cheapest to test first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ShapeKind {
    /// An upright rectangle.
    Rect,
    /// A circle.
    Circle,
    /// A capsule at any angle.
    Capsule,
    /// A rotated box.
    Obb,
    /// A convex polygon.
    Hull,
    /// A concave polygon with holes and islands.
    Polygon,
}

impl ShapeKind {
    /// Every kind, cheapest first.
    pub const ALL: &[Self] = &[
        Self::Rect,
        Self::Circle,
        Self::Capsule,
        Self::Obb,
        Self::Hull,
        Self::Polygon,
    ];

    /// The name used in flags and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rect => "rect",
            Self::Circle => "circle",
            Self::Capsule => "capsule",
            Self::Obb => "obb",
            Self::Hull => "hull",
            Self::Polygon => "polygon",
        }
    }
}

impl fmt::Display for ShapeKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for ShapeKind {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut kinds = Self::ALL.iter().copied();
        let named = kinds.find(|kind| kind.name().eq_ignore_ascii_case(text.trim()));
        named.ok_or_else(|| {
            Error::invalid(format!("\"{text}\" is no shape"))
                .with_fix("choose from rect, circle, capsule, obb, hull and polygon")
        })
    }
}

/// A hitbox of one kind. It serialises as its fields alone; [`Shape::kind`] names it.
///
/// Get one from [`Mask::fit`](crate::Mask::fit), or from a constructor such as [`Shape::rect`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Shape {
    /// An upright rectangle.
    Rect(Rect),
    /// A circle.
    Circle(Circle),
    /// A capsule at any angle.
    Capsule(Capsule),
    /// A rotated box, as its four corners.
    Obb(Convex),
    /// A convex polygon.
    Hull(Convex),
    /// A concave polygon with holes and islands.
    Polygon(Polygon),
}

/// A part that every physics engine has.
pub(crate) enum Primitive {
    Circle(Circle),
    Convex(Vec<Point>),
}

impl Shape {
    /// Any outline. If it is concave, it becomes a polygon when it is validated.
    pub(crate) fn ring(points: Vec<Point>) -> Self {
        Self::Hull(Convex { points })
    }

    pub(crate) fn turned_box(corners: impl Into<Vec<Point>>) -> Self {
        let points = corners.into();
        Self::Obb(Convex { points })
    }

    /// Which kind this is.
    pub fn kind(&self) -> ShapeKind {
        match self {
            Self::Rect(_) => ShapeKind::Rect,
            Self::Circle(_) => ShapeKind::Circle,
            Self::Capsule(_) => ShapeKind::Capsule,
            Self::Obb(_) => ShapeKind::Obb,
            Self::Hull(_) => ShapeKind::Hull,
            Self::Polygon(_) => ShapeKind::Polygon,
        }
    }

    /// The area in px².
    pub fn area(&self) -> f64 {
        match self {
            Self::Rect(rect) => rect.w * rect.h,
            Self::Circle(circle) => PI * circle.r * circle.r,
            Self::Capsule(Capsule { a, b, r }) => PI * r * r + 2.0 * r * (*b - *a).length(),
            Self::Obb(convex) | Self::Hull(convex) => ring::area(&convex.points),
            Self::Polygon(polygon) => polygon.rings().map(|points| ring::area(points)).sum(),
        }
    }

    /// The smallest upright rectangle around the shape.
    pub fn bounds(&self) -> Rect {
        self.parts()
            .iter()
            .map(Rounded::bounds)
            .reduce(Rect::union)
            .unwrap_or_default()
    }

    /// Whether `point` lies in the shape, or on its edge.
    pub fn contains(&self, point: Point) -> bool {
        self.parts().iter().any(|part| part.contains(point))
    }

    /// Convex parts that cover the shape.
    pub(crate) fn parts(&self) -> Vec<Rounded> {
        match self {
            Self::Rect(rect) => vec![Rounded::sharp(&rect.corners())],
            Self::Circle(circle) => vec![Rounded {
                core: vec![circle.center()],
                radius: circle.r,
            }],
            Self::Capsule(Capsule { a, b, r }) => {
                vec![Rounded {
                    core: if a == b { vec![*a] } else { vec![*a, *b] },
                    radius: *r,
                }]
            }
            Self::Obb(convex) | Self::Hull(convex) => vec![Rounded::sharp(&convex.points)],
            Self::Polygon(polygon) => polygon
                .pieces
                .iter()
                .map(|piece| Rounded::sharp(piece))
                .collect(),
        }
    }

    /// The same shape, moved. [`Transform::apply`](crate::Transform::apply) turns and scales one.
    #[doc(alias = "translated")]
    pub fn moved(mut self, by: Point) -> Self {
        match &mut self {
            Self::Rect(rect) => *rect = rect.moved(by),
            Self::Circle(circle) => *circle = Circle::at(circle.center() + by, circle.r),
            Self::Capsule(capsule) => {
                capsule.a = capsule.a + by;
                capsule.b = capsule.b + by;
            }
            Self::Obb(_) | Self::Hull(_) | Self::Polygon(_) => {}
        }
        for point in self.rings_mut().into_iter().flatten() {
            *point = *point + by;
        }
        self
    }

    /// Every list of corners that it holds, a polygon's pieces included.
    pub(crate) fn rings_mut(&mut self) -> Vec<&mut Vec<Point>> {
        match self {
            Self::Rect(_) | Self::Circle(_) | Self::Capsule(_) => Vec::new(),
            Self::Obb(convex) | Self::Hull(convex) => vec![&mut convex.points],
            Self::Polygon(polygon) => {
                let mut rings = Vec::from_iter(&mut polygon.pieces);
                for outline in &mut polygon.outlines {
                    rings.push(&mut outline.points);
                    rings.extend(&mut outline.holes);
                }
                rings
            }
        }
    }

    /// The shape as circles and convex polygons of at most 8 corners, which every engine has. They
    /// may overlap.
    pub(crate) fn primitives(&self) -> Vec<Primitive> {
        match self {
            Self::Rect(rect) => vec![Primitive::Convex(rect.corners().into())],
            Self::Circle(circle) => vec![Primitive::Circle(*circle)],
            Self::Capsule(capsule) => {
                let cap = |center: Point| Primitive::Circle(Circle::at(center, capsule.r));
                match capsule.shaft() {
                    Some(shaft) => vec![
                        Primitive::Convex(shaft.into()),
                        cap(capsule.a),
                        cap(capsule.b),
                    ],
                    None => vec![cap(capsule.a)],
                }
            }
            Self::Obb(convex) | Self::Hull(convex) => {
                convex.pieces().into_iter().map(Primitive::Convex).collect()
            }
            Self::Polygon(polygon) => polygon
                .pieces
                .iter()
                .cloned()
                .map(Primitive::Convex)
                .collect(),
        }
    }

    /// The boundary as rings, with `steps` chords to a full turn of any curve.
    pub(crate) fn rings(&self, steps: usize) -> Vec<Vec<Point>> {
        match self {
            Self::Polygon(polygon) => polygon.rings().cloned().collect(),
            _ => self
                .parts()
                .iter()
                .map(|part| part.flattened(steps))
                .collect(),
        }
    }
}
