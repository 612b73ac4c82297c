//! Puts a shape into a collision node's own space, and writes it there.

use std::f64::consts::{FRAC_PI_2, PI};

use super::scene::{Scene, pair, polygon, px};
use crate::engines::godot::format::syntax::{Property, float, vector};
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
        let own = to_parent.undone().apply_to_shape(shape);
        let is_even = to_parent.keeps_circles();
        let (collider, center, turn) = match &own {
            _ if is_polygon_node || matches!(shape, Shape::Hull(_)) => {
                let collider = Collider::Polygon(own.rings(CURVE_STEPS).concat());
                return Self {
                    collider,
                    to_parent,
                };
            }
            Shape::Rect(rect) => {
                let size = rect.size();
                (Collider::Rectangle { size }, rect.center(), 0.0)
            }
            Shape::Circle(circle) => (Collider::Circle { radius: circle.r }, circle.center(), 0.0),
            Shape::Obb(obb) if is_even => {
                let [mut across, mut down] =
                    [0, 1].map(|side| obb.points[side + 1] - obb.points[side]);
                if across.x.abs() < across.y.abs() {
                    (across, down) = (down, across);
                }
                let size = Point::new(across.length(), down.length());
                let (center, turn) = (own.bounds().center(), least_turn(across.angle()));
                (Collider::Rectangle { size }, center, turn)
            }
            &Shape::Capsule(Capsule { a, b, r: radius }) => {
                let is_round = (b - a).length() < SLACK;
                let turn = least_turn((b - a).angle() - FRAC_PI_2);
                let height = (b - a).length() + 2.0 * radius;
                let collider = Collider::Capsule { radius, height };
                (collider, a.midpoint(b), if is_round { 0.0 } else { turn })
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
        let mut text = format!("{shape} at {}", pair(self.to_parent.origin));
        if rotation.abs() > SLACK {
            text += &format!(" turned {}", number(rotation.to_degrees(), 2));
        }
        if (scale - Point::ONE).length() > SLACK {
            text += &format!(" scaled {}", pair(scale));
        }
        text
    }

    fn rotation_and_scale(&self) -> (f64, Point) {
        let Affine { x_axis, y_axis, .. } = self.to_parent;
        let flip = Point::new(1.0, x_axis.cross(y_axis).signum());
        (x_axis.angle(), self.to_parent.scale().scaled(flip))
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
        let dimensions = self.collider.godot_properties(version);
        if is_polygon_node || (old.is_some() && scene.at(path).class == "CollisionPolygon2D") {
            return scene.block(path).set("polygon", &dimensions[0].value);
        }
        let place = own_resource(scene, path, self.collider.godot_class(), old.is_some());
        let resource = &mut scene.document[place];
        resource.remove(version.either("extents", "size"));
        for Property { name, value } in dimensions {
            resource.set(&name, &value);
        }
    }
}

/// The place of a resource of this class that the node alone uses. One that is shared is copied.
fn own_resource(scene: &mut Scene, path: &str, class: &str, had_one: bool) -> usize {
    let written = scene.block(path).get("shape").map(String::from);
    let (place, reference) = scene.document.own_resource(written.clone(), class);
    if written.as_ref() == Some(&reference) {
        return place;
    }
    let old = scene.at(path).get("shape").filter(|_| had_one);
    let old = old.and_then(|value| scene.library.resource(value).ok()?);
    for name in SETTINGS {
        if let Some(value) = old.as_ref().and_then(|old| old.get(name)) {
            scene.document[place].set(name, &value.text);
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
