//! A hitbox as Godot's shapes.

use std::f64::consts::FRAC_PI_2;

use crate::engines::godot::format::syntax::{Property, Version, float, point_array, vector};
use crate::engines::survey::Collider;
use crate::geometry::{Capsule, Point, Primitive, Shape};

/// One of Godot's shapes, placed about the sprite's origin.
#[derive(Clone)]
pub(crate) struct PlacedCollider {
    pub(crate) collider: Collider,
    pub(crate) center: Point,
    /// In radians.
    pub(crate) rotation: f64,
}

impl PlacedCollider {
    pub(crate) fn all_for(shape: &Shape, origin: Point) -> Vec<Self> {
        let placed = |collider: Collider, center: Point, rotation: f64| Self {
            collider,
            center: center - origin,
            rotation,
        };
        let rectangle = |corners: &[Point]| {
            let top_edge = corners[1] - corners[0];
            let size = Point::new(top_edge.length(), (corners[2] - corners[1]).length());
            let center = corners[0].midpoint(corners[2]);
            placed(Collider::Rectangle { size }, center, top_edge.angle())
        };
        let primitive = |part: Primitive| match part {
            Primitive::Circle(circle) => {
                placed(Collider::Circle { radius: circle.r }, circle.center(), 0.0)
            }
            Primitive::Convex(points) => {
                let points = points.iter().map(|&point| point - origin);
                placed(Collider::Polygon(points.collect()), origin, 0.0)
            }
        };
        match shape {
            Shape::Rect(rect) => vec![rectangle(&rect.corners())],
            Shape::Obb(obb) => vec![rectangle(&obb.points)],
            &Shape::Capsule(Capsule { a, b, r: radius }) => {
                let height = (b - a).length() + 2.0 * radius;
                let turn = (b - a).angle() - FRAC_PI_2;
                vec![placed(
                    Collider::Capsule { radius, height },
                    a.midpoint(b),
                    turn,
                )]
            }
            _ => shape.primitives().into_iter().map(primitive).collect(),
        }
    }
}

impl Collider {
    /// The class of its resource.
    pub(crate) fn godot_class(&self) -> &'static str {
        match self {
            Self::Rectangle { .. } => "RectangleShape2D",
            Self::Circle { .. } => "CircleShape2D",
            Self::Capsule { .. } => "CapsuleShape2D",
            Self::Polygon(_) => "ConvexPolygonShape2D",
        }
    }

    /// That resource's properties. In Godot 3 a capsule's height leaves out its caps.
    pub(crate) fn godot_properties(&self, version: Version) -> Vec<Property> {
        match *self {
            Self::Rectangle { size } => {
                let (name, size) = version.either(("size", size), ("extents", size * 0.5));
                vec![Property::new(name, vector(size))]
            }
            Self::Circle { radius } => vec![Property::new("radius", float(radius))],
            Self::Capsule { radius, height } => vec![
                Property::new("radius", float(radius)),
                Property::new("height", float(height - version.either(0.0, 2.0 * radius))),
            ],
            Self::Polygon(ref points) => {
                vec![Property::new("points", point_array(points, version))]
            }
        }
    }
}
