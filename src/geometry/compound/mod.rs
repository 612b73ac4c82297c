//! A hitbox that is made of any number of shapes.

mod fields;
mod validate;

pub(crate) use fields::ShapeFields;
use serde::Serialize;

use super::overlay::union;
use super::rounded::{Rounded, steps_for};
use super::{CURVE_STEPS, Point, Polygon, Primitive, Rect, Shape};
use crate::error::Result;
pub(crate) use validate::check_coordinates;
pub(super) use validate::{check_reach, validated};

/// The area of one hitbox: the union of some shapes.
///
/// A fitted hitbox has one shape, a hand-made one may have several, and a frame without the hitbox
/// has none. It serialises as in the hitbox file: `shape` names the kind, and a field of that name
/// holds it.
///
/// ```
/// use spritebounds::{Circle, Compound, Shape};
///
/// let ball = Compound::new([Shape::Circle(Circle { x: 8.0, y: 8.0, r: 6.0 })])?;
/// assert_eq!(ball.bounds().unwrap().w, 12.0);
/// assert!(Compound::new([Shape::Circle(Circle { x: 8.0, y: 8.0, r: -6.0 })]).is_err());
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(into = "ShapeFields")]
pub struct Compound {
    shapes: Vec<Shape>,
}

impl Compound {
    /// Fails for a shape with no area, a negative size, a ring that crosses itself, or a number
    /// past ±8,000,000.
    pub fn new(shapes: impl IntoIterator<Item = Shape>) -> Result<Self> {
        let shapes = shapes.into_iter().map(|shape| validated(&shape));
        Ok(Self {
            shapes: shapes.collect::<Result<_>>()?,
        })
    }

    /// For shapes that are sound, as fitted ones are.
    pub(crate) fn of(shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self {
            shapes: shapes.into_iter().collect(),
        }
    }

    /// Its shapes, which may overlap.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Whether it has no shape, and so hits nothing.
    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// The smallest upright rectangle around it, or `None` if it is empty.
    pub fn bounds(&self) -> Option<Rect> {
        self.shapes.iter().map(Shape::bounds).reduce(Rect::union)
    }

    /// Whether `point` lies in one of its shapes, or on an edge.
    pub fn contains(&self, point: Point) -> bool {
        self.shapes.iter().any(|shape| shape.contains(point))
    }

    /// The same hitbox, moved.
    pub fn moved(mut self, by: Point) -> Self {
        self.shapes = self
            .shapes
            .into_iter()
            .map(|shape| shape.moved(by))
            .collect();
        self
    }

    /// Whether each of its corners is within `slack` px of one of `other`'s, and the other way round.
    pub(crate) fn is_near(&self, other: &Self, slack: f64) -> bool {
        let [ours, theirs] = [self, other].map(|hitbox| {
            let rings = hitbox.shapes.iter().flat_map(|shape| shape.rings(8));
            Vec::from_iter(rings.flatten())
        });
        let are_among = |some: &[Point], others: &[Point]| {
            let has_match = |&corner: &Point| {
                others
                    .iter()
                    .any(|&other| (other - corner).length() <= slack)
            };
            some.iter().all(has_match)
        };
        are_among(&ours, &theirs) && are_among(&theirs, &ours)
    }

    /// A hitbox as polygons that may be concave. One with a hole becomes its convex pieces.
    pub(crate) fn outlines(&self) -> Vec<Vec<Point>> {
        let of_shape = |shape: &Shape| match shape {
            Shape::Polygon(polygon)
                if polygon
                    .outlines
                    .iter()
                    .any(|outline| !outline.holes.is_empty()) =>
            {
                polygon.pieces.clone()
            }
            _ => shape.rings(CURVE_STEPS),
        };
        self.shapes.iter().flat_map(of_shape).collect()
    }

    /// Convex parts that cover it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Rounded> {
        self.shapes.iter().flat_map(Shape::parts)
    }

    pub(crate) fn primitives(&self) -> impl Iterator<Item = Primitive> {
        self.shapes().iter().flat_map(Shape::primitives)
    }

    /// The same area as one shape, for measuring and drawing. Several shapes become a polygon whose
    /// pieces may overlap, with their curves as chords.
    pub(crate) fn merged(&self) -> Option<Shape> {
        if self.shapes.len() < 2 {
            return self.shapes.first().cloned();
        }
        let flatten = |part: Rounded| part.flattened(steps_for(part.radius));
        let pieces: Vec<Vec<Point>> = self.parts().map(flatten).collect();
        let each_alone: Vec<_> = pieces.iter().map(|piece| vec![piece.clone()]).collect();
        Some(Shape::Polygon(Polygon::with_pieces(
            union(&each_alone),
            pieces,
        )))
    }
}
