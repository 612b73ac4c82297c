//! The shape nodes of a scene, and what each holds at each step.
//!
//! Godot reports a body as entering anew whenever the shape that it touches is swapped, or
//! switched off as another comes on. So a node keeps one shape for good, and only that shape's
//! dimensions change. A node that a frame has no use for repeats one of the frame's other pieces.
//!
//! A body can still find itself in one piece of a polygon at one step, and in another at the next.
//! So further nodes hold the core, which is the area that all of an animation's frames share. It
//! adds nothing to any frame's hitbox, and it never moves.

use itertools::Itertools;

use super::collider::PlacedCollider;
use crate::engines::godot::format::syntax::{Property, Version, float, vector};
use crate::geometry::common::common_pieces;
use crate::geometry::{Compound, Point, Shape};
use crate::hitboxes::FrameEntry;
use crate::sorting::Sorting;

/// What comes before the name of a property of a node's shape.
pub(crate) const OF_SHAPE: &str = "shape:";

/// What a node is for. It only ever holds colliders of one role.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Role {
    class: &'static str,
    is_core: bool,
}

/// A frame's colliders in one animation, placed about the origin.
pub(crate) struct Colliders(Vec<(Role, PlacedCollider)>);

impl Colliders {
    /// For each of the `frames` of one animation, those of the hitbox with this name, or with `None`
    /// of the first.
    pub(crate) fn of_animation(frames: &[&FrameEntry], name: Option<&str>) -> Vec<Self> {
        let hitboxes = frames
            .iter()
            .map(|entry| entry.shapes_of(name))
            .collect_vec();
        let core = core_of(frames, &hitboxes);
        let of_frame = |(entry, shapes): (&&FrameEntry, &[Shape])| {
            let own = shapes.iter().map(|shape| (shape, entry.origin, false));
            let core = core.iter().filter(|_| !shapes.is_empty());
            let mut all = Vec::new();
            for (shape, origin, is_core) in
                own.chain(core.map(|piece| (piece, Point::default(), true)))
            {
                for placed in PlacedCollider::all_for(shape, origin) {
                    let class = placed.collider.godot_class();
                    all.push((Role { class, is_core }, placed));
                }
            }
            Self(all)
        };
        frames.iter().zip(hitboxes).map(of_frame).collect()
    }

    fn in_role(&self, role: Role) -> impl Iterator<Item = &PlacedCollider> {
        let found = self.0.iter().filter(move |(own, _)| *own == role);
        found.map(|(_, collider)| collider)
    }
}

/// About the origin. It is empty if no body could pass between pieces.
fn core_of(frames: &[&FrameEntry], hitboxes: &[&[Shape]]) -> Vec<Shape> {
    let mut shapes: Vec<Shape> = Vec::new();
    for (entry, hitbox) in frames.iter().zip(hitboxes) {
        // The core must lie within every frame's hitbox, whatever its kind.
        let merged = Compound::of(hitbox.iter().cloned()).merged();
        shapes.extend(merged.map(|shape| shape.moved(-entry.origin)));
    }
    shapes.dedup();
    let has_seams = shapes.iter().any(|shape| {
        matches!(shape, Shape::Hull(_) | Shape::Polygon(_)) && shape.primitives().len() > 1
    });
    if shapes.len() < 2 || !has_seams {
        return Vec::new();
    }
    let pieces = common_pieces(&Vec::from_iter(&shapes));
    pieces.into_iter().map(Shape::ring).collect()
}

/// One shape node.
pub(crate) struct Slot {
    role: Role,
    /// Its place among the nodes of its role.
    place: usize,
    /// What it holds while it is off, since Godot warns of a node without a shape.
    idle: PlacedCollider,
}

impl Slot {
    /// Enough nodes for any of `steps`.
    pub(crate) fn for_all<'a>(steps: impl Iterator<Item = &'a Colliders>) -> Vec<Self> {
        let mut slots: Vec<Self> = Vec::new();
        for step in steps {
            for role in step.0.iter().map(|&(role, _)| role).dedup() {
                let present = slots.iter().filter(|slot| slot.role == role).count();
                for (place, idle) in step.in_role(role).cloned().enumerate().skip(present) {
                    slots.push(Self { role, place, idle });
                }
            }
        }
        slots.order_by_key(|slot| slot.role.is_core);
        slots
    }

    pub(crate) fn shape_class(&self) -> &'static str {
        self.role.class
    }

    /// The node's properties at one step, its shape's included.
    pub(crate) fn properties(&self, step: &Colliders, version: Version) -> Vec<Property> {
        let own = step.in_role(self.role).nth(self.place);
        let held = own.or_else(|| step.in_role(self.role).next());
        let collider = held.unwrap_or(&self.idle);
        let mut properties = vec![
            Property::new("position", vector(collider.center)),
            Property::new("rotation", float(collider.rotation)),
        ];
        for Property { name, value } in collider.collider.godot_properties(version) {
            properties.push(Property::new(format!("{OF_SHAPE}{name}"), value));
        }
        properties.push(Property::new("disabled", held.is_none().to_string()));
        properties
    }
}
