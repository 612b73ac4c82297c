//! A hitbox that is made of any number of shapes.

mod fields;
mod validate;

use serde::{Deserialize, Serialize};

use super::overlay::union;
use super::rounded::{Rounded, steps_for};
use super::{Point, Polygon, Rect, Shape, ShapeKind};
pub(super) use fields::BareShape;
use fields::ShapeFields;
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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "ShapeFields", into = "ShapeFields")]
#[doc(alias = "CompoundShape", alias = "Collider")]
pub struct Compound {
    /// The kind that it says it is.
    pub(crate) kind: Option<ShapeKind>,
    /// Until it is validated, these are as somebody typed them: rings may cross or run either way.
    pub(crate) shapes: Vec<Shape>,
    /// Whether the shapes are known to be sound.
    is_validated: bool,
}

impl From<Shape> for Compound {
    /// It is checked when a [`Body`](crate::Body) takes it.
    fn from(shape: Shape) -> Self {
        Self::as_written([shape])
    }
}

impl PartialEq for Compound {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.shapes == other.shapes
    }
}
impl Compound {
    /// Fails for a shape with no area, a negative size, a ring that crosses itself, or a number
    /// past ±8,000,000.
    pub fn new(shapes: impl IntoIterator<Item = Shape>) -> crate::Result<Self> {
        Self::as_written(shapes).validated()
    }

    /// For shapes that are sound, as fitted ones are.
    pub(crate) fn of(shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self {
            is_validated: true,
            ..Self::as_written(shapes)
        }
    }

    /// For shapes that are still to be validated.
    pub(crate) fn as_written(shapes: impl IntoIterator<Item = Shape>) -> Self {
        let shapes: Vec<Shape> = shapes.into_iter().collect();
        Self {
            kind: shapes.first().map(Shape::kind),
            shapes,
            is_validated: false,
        }
    }

    /// For one whose fields could not be read. It fails when it is validated, if it names a kind.
    pub(crate) fn malformed(kind: Option<ShapeKind>) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    pub(crate) fn is_validated(&self) -> bool {
        self.is_validated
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

    /// Convex parts that cover it.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Rounded> {
        self.shapes.iter().flat_map(Shape::parts)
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
