//! The nodes' properties while one frame shows.

use std::f64::consts::{FRAC_PI_2, PI};
use std::path::Path;

use super::syntax::{Document, Property, Version, call, float, vector};
use super::textures::{TextureRegion, resource_path};
use crate::geometry::{Capsule, Point, Primitive, Shape};
use crate::hitboxes::FrameEntry;
use crate::source::Turn;

/// The properties of the sprite, and then of each shape node.
#[derive(Clone, Default)]
pub(super) struct Pose {
    pub(super) nodes: Vec<Vec<Property>>,
}

impl Pose {
    /// Adds the resources that it needs to `document`, which is to be saved at `scene`.
    pub(super) fn new(
        entry: &FrameEntry,
        texture: &TextureRegion,
        document: &mut Document,
        scene: &Path,
    ) -> Self {
        let mut nodes = vec![sprite_node(texture, entry.origin, document, scene)];
        for shape in &entry.hitbox.shapes {
            for collider in colliders(shape, entry.origin, document.version) {
                nodes.push(vec![
                    Property::new("position", vector(collider.center - entry.origin)),
                    Property::new("rotation", float(collider.rotation)),
                    Property::new(
                        "shape",
                        document.resource(collider.class, &collider.dimensions),
                    ),
                    Property::new("disabled", "false"),
                ]);
            }
        }
        Self { nodes }
    }

    /// Gives it as many shape nodes as `fullest`. A spare one is off, and keeps a shape so that
    /// Godot does not warn.
    pub(super) fn pad_to(&mut self, fullest: &Self) {
        for node in &fullest.nodes[self.nodes.len()..] {
            let mut spare = node.clone();
            spare.pop();
            spare.push(Property::new("disabled", "true"));
            self.nodes.push(spare);
        }
    }
}

/// The class of the node at `index` in a pose.
pub(super) fn node_class(index: usize, version: Version) -> &'static str {
    if index == 0 {
        version.either("Sprite2D", "Sprite")
    } else {
        "CollisionShape2D"
    }
}

/// Nodes are named as Godot's editor would: by class, and with a number from the second on.
pub(super) fn node_name(index: usize, version: Version) -> String {
    let class = node_class(index, version);
    if index < 2 {
        class.into()
    } else {
        format!("{class}{index}")
    }
}

/// The sprite is centred on its stored pixels, so a turn needs no further shift.
fn sprite_node(
    texture: &TextureRegion,
    origin: Point,
    document: &mut Document,
    scene: &Path,
) -> Vec<Property> {
    let rotation = match texture.turn {
        Turn::Upright => 0.0,
        Turn::Clockwise => -FRAC_PI_2,
        Turn::Half => PI,
        Turn::Anticlockwise => FRAC_PI_2,
    };
    let region = texture.region;
    vec![
        Property::new("position", vector(texture.content.center() - origin)),
        Property::new("rotation", float(rotation)),
        Property::new(
            "texture",
            document.texture(resource_path(&texture.image, scene)),
        ),
        Property::new("region_enabled", "true"),
        Property::new(
            "region_rect",
            call(
                "Rect2",
                [region.x, region.y, region.w, region.h].map(f64::from),
            ),
        ),
    ]
}

/// One of Godot's shapes, placed on the canvas.
struct Collider {
    center: Point,
    /// In radians.
    rotation: f64,
    /// The class of its resource, and that resource's properties.
    class: &'static str,
    dimensions: Vec<Property>,
}

fn colliders(shape: &Shape, origin: Point, version: Version) -> Vec<Collider> {
    match shape {
        Shape::Rect(rect) => vec![rectangle(&rect.corners(), version)],
        Shape::Obb(obb) => vec![rectangle(&obb.points, version)],
        Shape::Capsule(shape) => vec![capsule(shape, version)],
        Shape::Circle(_) | Shape::Hull(_) | Shape::Polygon(_) => {
            let parts = shape.primitives().into_iter();
            parts.map(|part| primitive(part, origin, version)).collect()
        }
    }
}

fn rectangle(corners: &[Point], version: Version) -> Collider {
    let top_edge = corners[1] - corners[0];
    let size = Point::new(top_edge.length(), (corners[2] - corners[1]).length());
    let dimension = version.either(
        Property::new("size", vector(size)),
        Property::new("extents", vector(size * 0.5)),
    );
    Collider {
        center: corners[0].midpoint(corners[2]),
        rotation: top_edge.angle(),
        class: "RectangleShape2D",
        dimensions: vec![dimension],
    }
}

/// Godot's capsule stands upright. Its height takes in the caps in Godot 4, and not in Godot 3.
fn capsule(&Capsule { a, b, r }: &Capsule, version: Version) -> Collider {
    let height = (b - a).length() + version.either(2.0 * r, 0.0);
    Collider {
        center: a.midpoint(b),
        rotation: (b - a).angle() - FRAC_PI_2,
        class: "CapsuleShape2D",
        dimensions: vec![
            Property::new("radius", float(r)),
            Property::new("height", float(height)),
        ],
    }
}

fn primitive(part: Primitive, origin: Point, version: Version) -> Collider {
    match part {
        Primitive::Circle(circle) => Collider {
            center: circle.center(),
            rotation: 0.0,
            class: "CircleShape2D",
            dimensions: vec![Property::new("radius", float(circle.r))],
        },
        Primitive::Convex(points) => {
            let numbers = points
                .into_iter()
                .flat_map(|point| <[f64; 2]>::from(point - origin));
            let array = version.either("PackedVector2Array", "PoolVector2Array");
            Collider {
                center: origin,
                rotation: 0.0,
                class: "ConvexPolygonShape2D",
                dimensions: vec![Property::new("points", call(array, numbers))],
            }
        }
    }
}
