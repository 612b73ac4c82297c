use std::f64::consts::PI;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::rounded::Rounded;
use super::{Point, convex, pieces, ring};
use crate::error::Error;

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

    pub(crate) fn corners(&self) -> [Point; 4] {
        let (right, bottom) = (self.right(), self.bottom());
        [
            [self.x, self.y],
            [right, self.y],
            [right, bottom],
            [self.x, bottom],
        ]
        .map(Point::from)
    }

    pub(crate) fn around(points: &[Point]) -> Self {
        let (x, right) = convex::extent(points, Point::new(1.0, 0.0));
        let (y, bottom) = convex::extent(points, Point::new(0.0, 1.0));
        Self {
            x,
            y,
            w: right - x,
            h: bottom - y,
        }
    }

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

    pub(crate) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self {
            x,
            y,
            w: self.right().max(other.right()) - x,
            h: self.bottom().max(other.bottom()) - y,
        }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }
}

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
    /// The box between the caps, or `None` when the caps as good as coincide.
    pub(crate) fn shaft(&self) -> Option<[Point; 4]> {
        let side = (self.b - self.a).unit().outward() * self.r;
        ((self.b - self.a).length() > 0.25).then_some([
            self.a + side,
            self.b + side,
            self.b - side,
            self.a - side,
        ])
    }
}

/// A convex polygon.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Convex {
    /// Its corners, clockwise on screen.
    pub points: Vec<Point>,
}

impl Convex {
    /// The same area as pieces of at most 8 corners.
    pub(crate) fn pieces(&self) -> Vec<Vec<Point>> {
        if self.points.len() <= pieces::MAX_CORNERS {
            vec![self.points.clone()]
        } else {
            pieces::split(std::slice::from_ref(&self.points))
        }
    }
}

/// One island of a [`Polygon`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Outline {
    /// The outer ring, clockwise on screen.
    pub points: Vec<Point>,
    /// The holes, anticlockwise on screen.
    pub holes: Vec<Vec<Point>>,
}

/// A polygon that may be concave and have holes and islands. Its rings are simple and never meet.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Polygon {
    /// The islands.
    pub outlines: Vec<Outline>,
    /// Convex pieces of at most 8 corners that cover the polygon exactly, clockwise on screen.
    pub pieces: Vec<Vec<Point>>,
}

impl Polygon {
    /// From rings that are simple and apart, outlines clockwise and holes anticlockwise.
    pub(crate) fn from_rings(rings: Vec<Vec<Point>>) -> Self {
        let pieces = pieces::split(&rings);
        let (mut outer, holes): (Vec<_>, Vec<_>) = rings
            .into_iter()
            .partition(|points| ring::area(points) > 0.0);
        outer.sort_by(|a, b| ring::area(b).total_cmp(&ring::area(a)));
        let mut outlines: Vec<Outline> = outer
            .into_iter()
            .map(|points| Outline {
                points,
                holes: Vec::new(),
            })
            .collect();
        for hole in holes {
            if let Some(smallest) = outlines
                .iter_mut()
                .rfind(|outline| ring::contains(&outline.points, hole[0]))
            {
                smallest.holes.push(hole);
            }
        }
        Self { outlines, pieces }
    }

    pub(crate) fn rings(&self) -> impl Iterator<Item = &Vec<Point>> {
        self.outlines
            .iter()
            .flat_map(|outline| std::iter::once(&outline.points).chain(&outline.holes))
    }

    /// How many pieces are under 1 px thick. Physics engines may weld such a piece away.
    pub fn slivers(&self) -> usize {
        self.pieces
            .iter()
            .filter(|piece| pieces::is_sliver(piece))
            .count()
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
        ["rect", "circle", "capsule", "obb", "hull", "polygon"][self as usize]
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
        Self::ALL.iter().copied().find(|kind| kind.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            Error::invalid(format!("\"{text}\" is no shape; choose from rect, circle, capsule, obb, hull and polygon"))
        })
    }
}

/// A hitbox. It serialises as its fields alone; [`Shape::kind`] names it.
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

pub(crate) enum Primitive {
    Circle(Circle),
    Convex(Vec<Point>),
}

impl Shape {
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

    /// Convex parts that cover the shape without overlapping.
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

    /// The shape as circles and convex polygons of at most 8 corners, which every engine has. They may overlap.
    pub(crate) fn primitives(&self) -> Vec<Primitive> {
        match self {
            Self::Rect(rect) => vec![Primitive::Convex(rect.corners().into())],
            Self::Circle(circle) => vec![Primitive::Circle(*circle)],
            Self::Capsule(capsule) => {
                let cap = |center: Point| Primitive::Circle(Circle::at(center, capsule.r));
                capsule.shaft().map_or(vec![cap(capsule.a)], |shaft| {
                    vec![
                        Primitive::Convex(shaft.into()),
                        cap(capsule.a),
                        cap(capsule.b),
                    ]
                })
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
