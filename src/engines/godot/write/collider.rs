//! A hitbox as Godot's shapes.

use std::f64::consts::FRAC_PI_2;

use super::syntax::{Property, Version, call, float, vector};
use crate::geometry::{Capsule, Point, Primitive, Shape};

/// One of Godot's shapes, placed on the canvas.
#[derive(Clone)]
pub(crate) struct Collider {
    pub(crate) center: Point,
    /// In radians.
    pub(crate) rotation: f64,
    /// The class of its resource, and that resource's properties.
    pub(crate) class: &'static str,
    pub(crate) dimensions: Vec<Property>,
}

pub(crate) fn colliders(shape: &Shape, origin: Point, version: Version) -> Vec<Collider> {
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

pub(crate) fn primitive(part: Primitive, origin: Point, version: Version) -> Collider {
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
