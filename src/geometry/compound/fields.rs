//! A hitbox as JSON has it.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::Compound;
use crate::geometry::{Capsule, Circle, Convex, Outline, Point, Polygon, Rect, Shape, ShapeKind};

/// There is a field for each kind, and `shape` to name the one that is there.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShapeFields {
    pub(crate) shape: Option<ShapeKind>,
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

#[derive(Serialize, Deserialize)]
struct RingFields {
    points: Vec<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    holes: Option<Vec<Vec<Point>>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct PolygonFields {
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

impl ShapeFields {
    /// As somebody typed them: rings may cross or run either way.
    pub(crate) fn into_shapes(self) -> Vec<Shape> {
        let shapes = [
            self.rect.map(Shape::Rect),
            self.circle.map(Shape::Circle),
            self.capsule.map(Shape::Capsule),
            self.obb.map(|ring| ring.into_shape(Shape::Obb)),
            self.hull.map(|ring| ring.into_shape(Shape::Hull)),
            self.polygon.map(PolygonFields::into_shape),
        ];
        shapes.into_iter().flatten().collect()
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
            shape: compound.shapes.first().map(Shape::kind),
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
