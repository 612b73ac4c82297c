//! Puts a shape into a collision node's own space, and writes it there.

use std::f64::consts::{FRAC_PI_2, PI};

use super::scene::{Scene, pair, polygon, px};
use crate::engines::godot::write::syntax::{Property, Version, call, float, vector};
use crate::engines::survey::{Collider, Placed};
use crate::format::number;
use crate::geometry::{Affine, CURVE_STEPS, Capsule, Point, Shape};

/// In radians or px. Less than this is an editor's rounding.
const SLACK: f64 = 1e-4;
/// What a resource keeps when it is copied.
const SETTINGS: [&str; 2] = ["resource_local_to_scene", "custom_solver_bias"];

/// What a collision node holds.
#[derive(Clone)]
pub(super) struct NodeShape {
    collider: Collider,
    to_parent: Affine,
}

impl NodeShape {
    pub(super) fn of(placed: &Placed) -> Self {
        Self {
            collider: placed.collider.clone(),
            to_parent: placed.to_parent,
        }
    }

    /// `shape` is in one piece, in the parent's coordinates. The node keeps as much of its transform
    /// `to_parent` as it can.
    pub(super) fn new(shape: &Shape, to_parent: Affine, is_polygon_node: bool) -> Self {
        let own = to_parent
            .inverse()
            .unwrap_or(Affine::IDENTITY)
            .apply_to_shape(shape);
        let is_even = to_parent.keeps_circles();
        let (collider, center, turn) = match &own {
            _ if is_polygon_node || matches!(shape, Shape::Hull(_)) => {
                return Self {
                    collider: Collider::Polygon(own.rings(CURVE_STEPS).concat()),
                    to_parent,
                };
            }
            Shape::Rect(rect) => (
                Collider::Rectangle {
                    size: Point::new(rect.w, rect.h),
                },
                rect.center(),
                0.0,
            ),
            Shape::Circle(circle) => (Collider::Circle { radius: circle.r }, circle.center(), 0.0),
            Shape::Obb(obb) if is_even => {
                let [first, second] = [0, 1].map(|side| obb.points[side + 1] - obb.points[side]);
                let is_level = first.x.abs() >= first.y.abs();
                let [across, down] = if is_level {
                    [first, second]
                } else {
                    [second, first]
                };
                (
                    Collider::Rectangle {
                        size: Point::new(across.length(), down.length()),
                    },
                    obb.points[0].midpoint(obb.points[2]),
                    least_turn(across.angle()),
                )
            }
            &Shape::Capsule(Capsule { a, b, r }) => {
                let turn = if (b - a).length() < SLACK {
                    0.0
                } else {
                    least_turn((b - a).angle() - FRAC_PI_2)
                };
                (
                    Collider::Capsule {
                        radius: r,
                        height: (b - a).length() + 2.0 * r,
                    },
                    a.midpoint(b),
                    turn,
                )
            }
            // An uneven scale would bend it, so the node goes without.
            _ => return Self::new(shape, Affine::shift(to_parent.origin), false),
        };
        let heading = Point::heading(turn);
        Self {
            collider,
            to_parent: to_parent
                * Affine {
                    x_axis: heading,
                    y_axis: Point::new(-heading.y, heading.x),
                    origin: center,
                },
        }
    }

    pub(super) fn described(&self) -> String {
        let shape = match &self.collider {
            Collider::Rectangle { size } => format!("rect {} x {}", px(size.x), px(size.y)),
            Collider::Circle { radius } => format!("circle of radius {}", px(*radius)),
            Collider::Capsule { radius, height } => {
                format!("capsule {} x {}", px(2.0 * radius), px(*height))
            }
            Collider::Polygon(points) => polygon(points),
        };
        let (rotation, scale) = self.rotation_and_scale();
        let turned = (rotation.abs() > SLACK)
            .then(|| format!(" turned {}", number(rotation.to_degrees(), 2)));
        let scaled = ((scale - Point::new(1.0, 1.0)).length() > SLACK)
            .then(|| format!(" scaled {}", pair(scale)));
        format!(
            "{shape} at {}{}{}",
            pair(self.to_parent.origin),
            turned.unwrap_or_default(),
            scaled.unwrap_or_default()
        )
    }

    fn rotation_and_scale(&self) -> (f64, Point) {
        let Affine { x_axis, y_axis, .. } = self.to_parent;
        (
            x_axis.angle(),
            Point::new(
                x_axis.length(),
                y_axis.length() * x_axis.cross(y_axis).signum(),
            ),
        )
    }

    pub(super) fn lies_elsewhere(&self, other: &Self) -> bool {
        self.has_other_axes(other)
            || (self.to_parent.origin - other.to_parent.origin).length() > SLACK
    }

    fn has_other_axes(&self, other: &Self) -> bool {
        let [own, others] = [self.to_parent, other.to_parent];
        (own.x_axis - others.x_axis).length() + (own.y_axis - others.y_axis).length() > SLACK
    }

    /// Into the node at `path`, which has held `old`.
    pub(super) fn write(&self, scene: &mut Scene, path: &str, old: Option<&Self>) {
        let version = scene.document.version;
        let block = scene.block(path);
        // An override must not lean on a value that its base scene may change.
        let is_override = block.class().is_empty();
        let is_polygon_node = block.class() == "CollisionPolygon2D";
        let plain = Self {
            to_parent: Affine::IDENTITY,
            ..self.clone()
        };
        let mut set =
            |name: &str, value: String, default: &str| match is_override || value != default {
                true => block.set_before(name, &value, &["rotation", "scale", "shape", "polygon"]),
                false => block.remove(name),
            };
        if is_override || self.lies_elsewhere(old.unwrap_or(&plain)) {
            set("position", vector(self.to_parent.origin), "Vector2(0, 0)");
        }
        if self.has_other_axes(old.unwrap_or(&plain)) {
            let (rotation, scale) = self.rotation_and_scale();
            set("rotation", float(rotation), "0.0");
            set("scale", vector(scale), "Vector2(1, 1)");
            set("skew", float(0.0), "0.0");
            block.remove("rotation_degrees");
        }
        let (class, dimensions) = self.resource(version);
        if is_polygon_node
            || (old.is_some() && scene.tree.nodes[scene.node(path)].class == "CollisionPolygon2D")
        {
            return scene.block(path).set("polygon", &dimensions[0].value);
        }
        let place = own_resource(scene, path, class, old.is_some());
        let resource = &mut scene.document.blocks[place];
        resource.remove(version.either("extents", "size"));
        for Property { name, value } in dimensions {
            resource.set(&name, &value);
        }
    }

    /// The class of its resource, and that resource's properties.
    fn resource(&self, version: Version) -> (&'static str, Vec<Property>) {
        match self.collider {
            Collider::Rectangle { size } => (
                "RectangleShape2D",
                vec![version.either(
                    Property::new("size", vector(size)),
                    Property::new("extents", vector(size * 0.5)),
                )],
            ),
            Collider::Circle { radius } => (
                "CircleShape2D",
                vec![Property::new("radius", float(radius))],
            ),
            Collider::Capsule { radius, height } => {
                let height = version.either(height, height - 2.0 * radius);
                (
                    "CapsuleShape2D",
                    vec![
                        Property::new("radius", float(radius)),
                        Property::new("height", float(height)),
                    ],
                )
            }
            Collider::Polygon(ref points) => {
                let array = call(
                    version.either("PackedVector2Array", "PoolVector2Array"),
                    points.iter().copied().flat_map(<[f64; 2]>::from),
                );
                ("ConvexPolygonShape2D", vec![Property::new("points", array)])
            }
        }
    }
}

/// The place of a resource of this class that the node alone uses. One that is shared is copied.
fn own_resource(scene: &mut Scene, path: &str, class: &str, had_one: bool) -> usize {
    let reference = scene
        .block(path)
        .get("shape")
        .unwrap_or_default()
        .to_string();
    if let Some(place) = scene
        .document
        .unshared_resource(&reference)
        .filter(|&place| scene.document.blocks[place].class() == class)
    {
        return place;
    }
    let old = scene.tree.nodes[scene.node(path)]
        .properties
        .get("shape")
        .filter(|_| had_one);
    let old = old.and_then(|value| scene.library.resource(value).ok()?);
    let (place, reference) = scene.document.add_resource(class, None);
    for name in SETTINGS {
        if let Some(value) = old.as_ref().and_then(|old| old.get(name)) {
            scene.document.blocks[place].set(name, &value.text);
        }
    }
    scene.block(path).set("shape", &reference);
    place
}

/// For a shape that is the same after half a turn. A quarter turn is always clockwise.
fn least_turn(angle: f64) -> f64 {
    let turn = angle.rem_euclid(PI);
    if turn > FRAC_PI_2 + SLACK {
        turn - PI
    } else {
        turn
    }
}
