//! A hitbox as JSON has it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Compound;
use crate::files::json::or_default;
use crate::geometry::{Capsule, Circle, Convex, Outline, Point, Polygon, Rect, Shape, ShapeKind};

/// There is a field for each kind, and `shape` to name the one that is there.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ShapeFields {
    #[serde(deserialize_with = "or_default")]
    shape: Option<ShapeKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rect: Option<Rect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    circle: Option<Circle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capsule: Option<Capsule>,
    #[serde(skip_serializing_if = "Option::is_none")]
    obb: Option<RingFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hull: Option<RingFields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    polygon: Option<PolygonFields>,
}

/// One shape's fields, with nothing to name its kind.
#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "the fields of a rect, a circle, a capsule, a ring or a polygon"
)]
pub(in crate::geometry) enum BareShape {
    Rect(Rect),
    Circle(Circle),
    Capsule(Capsule),
    Ring(RingFields),
    /// Its fields are optional, so it comes last.
    Polygon(PolygonFields),
}

impl From<BareShape> for Shape {
    fn from(bare: BareShape) -> Self {
        match bare {
            BareShape::Rect(rect) => Self::Rect(rect),
            BareShape::Circle(circle) => Self::Circle(circle),
            BareShape::Capsule(capsule) => Self::Capsule(capsule),
            BareShape::Ring(ring) => ring.into_shape(Self::Obb),
            BareShape::Polygon(polygon) => polygon.into_shape(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(in crate::geometry) struct RingFields {
    points: Vec<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holes: Option<Vec<Vec<Point>>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::geometry) struct PolygonFields {
    outlines: Vec<RingFields>,
    pieces: Vec<Vec<Point>>,
}

impl PolygonFields {
    fn into_shape(self) -> Shape {
        let outlines = self.outlines.into_iter().map(RingFields::into_outline);
        Shape::Polygon(Polygon {
            outlines: outlines.collect(),
            pieces: self.pieces,
        })
    }
}

impl RingFields {
    fn of_convex(convex: Convex) -> Self {
        Self {
            points: convex.points,
            holes: None,
        }
    }

    fn of_outline(outline: Outline) -> Self {
        Self {
            points: outline.points,
            holes: Some(outline.holes),
        }
    }

    fn into_outline(self) -> Outline {
        Outline {
            points: self.points,
            holes: self.holes.unwrap_or_default(),
        }
    }

    /// A box or a hull that somebody has given holes is a polygon.
    fn into_shape(self, kind: fn(Convex) -> Shape) -> Shape {
        let outline = self.into_outline();
        if outline.holes.is_empty() {
            return kind(Convex {
                points: outline.points,
            });
        }
        Shape::Polygon(Polygon {
            outlines: vec![outline],
            pieces: Vec::new(),
        })
    }
}

impl From<ShapeFields> for Compound {
    fn from(fields: ShapeFields) -> Self {
        let shapes = [
            fields.rect.map(Shape::Rect),
            fields.circle.map(Shape::Circle),
            fields.capsule.map(Shape::Capsule),
            fields.obb.map(|ring| ring.into_shape(Shape::Obb)),
            fields.hull.map(|ring| ring.into_shape(Shape::Hull)),
            fields.polygon.map(PolygonFields::into_shape),
        ];
        Self {
            kind: fields.shape,
            ..Self::as_written(shapes.into_iter().flatten())
        }
    }
}

impl From<Compound> for ShapeFields {
    fn from(mut compound: Compound) -> Self {
        // Each kind has one field, and only a polygon's can hold several shapes.
        let mut kinds = HashSet::new();
        let needs_taken_field =
            |shape: &Shape| !kinds.insert(shape.kind()) && shape.kind() != ShapeKind::Polygon;
        if compound.shapes.iter().any(needs_taken_field) {
            compound = Compound::of(compound.merged());
        }
        let mut fields = Self {
            shape: compound.kind,
            ..Self::default()
        };
        for shape in compound.shapes {
            match shape {
                Shape::Rect(rect) => fields.rect = Some(rect),
                Shape::Circle(circle) => fields.circle = Some(circle),
                Shape::Capsule(capsule) => fields.capsule = Some(capsule),
                Shape::Obb(obb) => fields.obb = Some(RingFields::of_convex(obb)),
                Shape::Hull(hull) => fields.hull = Some(RingFields::of_convex(hull)),
                Shape::Polygon(Polygon { outlines, pieces }) => {
                    let all = fields.polygon.get_or_insert_default();
                    all.outlines
                        .extend(outlines.into_iter().map(RingFields::of_outline));
                    all.pieces.extend(pieces);
                }
            }
        }
        fields
    }
}
