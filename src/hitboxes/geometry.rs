//! The area of one hitbox.

use serde::{Deserialize, Serialize};

use crate::files::json::or_default;
use crate::geometry::{Capsule, Circle, Convex, Outline, Point, Polygon, Rect, Shape, ShapeKind};

/// Chords to a full turn when a curve is audited: within 0.002 px at a radius of 100.
pub(crate) const CURVE_STEPS: usize = 512;

/// An outline and its holes.
pub(crate) type Part = Vec<Vec<Point>>;

/// The union of some shapes. A fitted hitbox has one, and an empty frame's has none.
///
/// Shapes from a file are as somebody typed them, so their rings may cross or run either way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "ShapeFields", into = "ShapeFields")]
pub(crate) struct Geometry {
    /// The kind that it says it is.
    pub(crate) kind: Option<ShapeKind>,
    pub(crate) shapes: Vec<Shape>,
}

impl Geometry {
    pub(crate) fn of(shape: Option<Shape>) -> Self {
        Self {
            kind: shape.as_ref().map(Shape::kind),
            shapes: shape.into_iter().collect(),
        }
    }

    /// The shape of a fitted hitbox.
    pub(crate) fn shape(&self) -> Option<&Shape> {
        self.shapes.first()
    }

    /// The area as parts to unite. A polygon is stored twice, as outlines and as pieces, and either
    /// copy may have been edited. So it has two readings.
    pub(crate) fn readings(&self) -> Vec<Vec<Part>> {
        let mut by_outlines = Vec::new();
        let mut by_pieces = Vec::new();
        for shape in &self.shapes {
            let (outlines, pieces): (Vec<Part>, Vec<Part>) = match shape {
                Shape::Polygon(polygon) => (
                    polygon
                        .outlines
                        .iter()
                        .map(|outline| outline.rings().cloned().collect())
                        .collect(),
                    polygon
                        .pieces
                        .iter()
                        .map(|piece| vec![piece.clone()])
                        .collect(),
                ),
                _ => (vec![shape.rings(CURVE_STEPS)], Vec::new()),
            };
            by_outlines.extend_from_slice(if outlines.is_empty() {
                &pieces
            } else {
                &outlines
            });
            by_pieces.extend_from_slice(if pieces.is_empty() {
                &outlines
            } else {
                &pieces
            });
        }
        let mut readings = vec![by_outlines, by_pieces];
        readings.dedup();
        readings
    }
}

/// [`Geometry`] as JSON has it: a field for each kind, and `shape` to name the one that is there.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct ShapeFields {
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

impl From<ShapeFields> for Geometry {
    fn from(fields: ShapeFields) -> Self {
        let polygon = |PolygonFields { outlines, pieces }| {
            let outlines = outlines.into_iter().map(RingFields::into_outline).collect();
            Shape::Polygon(Polygon { outlines, pieces })
        };
        let shapes = [
            fields.rect.map(Shape::Rect),
            fields.circle.map(Shape::Circle),
            fields.capsule.map(Shape::Capsule),
            fields.obb.map(|ring| ring.into_shape(Shape::Obb)),
            fields.hull.map(|ring| ring.into_shape(Shape::Hull)),
            fields.polygon.map(polygon),
        ];
        Self {
            kind: fields.shape,
            shapes: shapes.into_iter().flatten().collect(),
        }
    }
}

impl From<Geometry> for ShapeFields {
    fn from(geometry: Geometry) -> Self {
        let mut fields = Self {
            shape: geometry.kind,
            ..Self::default()
        };
        for shape in geometry.shapes {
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
