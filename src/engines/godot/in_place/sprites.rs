//! Writes a hitbox into the collision nodes that stand for a sprite.

use itertools::Itertools;

use super::below_root;
use super::node::NodeShape;
use super::scene::Scene;
use crate::engines::godot::format::parser;
use crate::engines::godot::format::syntax::string;
use crate::engines::survey::in_place::Target;
use crate::engines::writer::mark::{MARK, are_alike};
use crate::geometry::{Affine, Compound, Shape};

/// Starts the mark of a node that was added for a further piece. The first node's name follows.
const PIECE_OF: &str = "piece of ";

/// What a further piece takes from the first.
const SETTINGS: [&str; 4] = [
    "disabled",
    "one_way_collision",
    "one_way_collision_margin",
    "debug_color",
];

/// The path itself, unless its node was added as a further piece of another.
pub(super) fn first_piece(scene: &Scene, path: &str) -> String {
    let marked = || {
        let place = scene.document.node(below_root(path))?;
        let mark = parser::string(scene.document[place].metadata(MARK)?);
        let (parent, _) = path.rsplit_once('/')?;
        Some(format!("{parent}/{}", mark.strip_prefix(PIECE_OF)?))
    };
    marked().unwrap_or(path.into())
}

/// Fails with the reason if the nodes cannot take it.
pub(super) fn write(
    scene: &mut Scene,
    target: &Target,
    hitbox: &Compound,
    to_parent: Affine,
) -> Result<(), String> {
    let nodes = target.nodes();
    let class_of = |path: &str| scene.at(path).class.clone();
    let (first_path, first) = nodes[0];
    let class = class_of(first_path);
    let is_polygon_node = class == "CollisionPolygon2D";
    let pieces = pieces(hitbox, is_polygon_node);
    let mut users = nodes.iter().map(|&(path, _)| path).collect_vec();
    users.retain(|path| first_piece(scene, path) == **path);
    if users.len() > pieces.len() || users.iter().any(|path| class_of(path) != class) {
        return Err(Target::too_many(users.len()));
    }
    let mut new = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let old = nodes.get(index);
        let transform = old.map_or(first, |(_, placed)| placed).to_parent;
        let old = old.map(|&(path, placed)| (path, NodeShape::of(placed)));
        let shape = NodeShape::new(&to_parent.apply_to_shape(piece), transform, is_polygon_node);
        if let Some((path, old)) = &old
            && let Some(reason) = scene.obstacle(path, shape.lies_elsewhere(old))
        {
            return Err(reason);
        }
        new.push((old, shape));
    }
    for (old, shape) in new {
        let (path, old) = old.unzip();
        let before = old.as_ref().map_or(String::new(), NodeShape::described);
        if are_alike(&before, &shape.described()) {
            continue;
        }
        let path = path
            .cloned()
            .unwrap_or_else(|| add_piece(scene, first_path, &class));
        shape.write(scene, &path, old.as_ref());
        scene.draft.note_change(&path, before, shape.described());
    }
    for &(path, placed) in nodes.iter().skip(pieces.len()) {
        if scene.obstacle(path, true).is_none()
            && let Some(place) = scene.document.node(below_root(path))
        {
            scene.document.blocks.remove(place);
            scene
                .draft
                .note_change(path, NodeShape::of(placed).described(), String::new());
        }
    }
    Ok(())
}

/// What one node can hold: any outline if it is a polygon node, and otherwise something convex.
fn pieces(hitbox: &Compound, is_polygon_node: bool) -> Vec<Shape> {
    if is_polygon_node {
        return hitbox.outlines().into_iter().map(Shape::ring).collect();
    }
    let of_shape = |shape: &Shape| match shape {
        Shape::Polygon(polygon) => polygon.pieces.iter().cloned().map(Shape::ring).collect(),
        _ => vec![shape.clone()],
    };
    hitbox.shapes().iter().flat_map(of_shape).collect()
}

/// Adds a node beside the one at `first`, with its settings, and returns its path.
fn add_piece(scene: &mut Scene, first: &str, class: &str) -> String {
    let (parent, name) = first.rsplit_once('/').unwrap_or_default();
    let is_free = |path: &String| {
        scene.document.node(below_root(path)).is_none()
            && scene.tree.find(0, below_root(path)).is_none()
    };
    let path = (2..)
        .map(|number| format!("{first}_{number}"))
        .find(is_free)
        .unwrap_or_default();
    let place = scene
        .document
        .add_node(below_root(parent), &path[parent.len() + 1..], Some(class));
    for setting in SETTINGS {
        if let Some(value) = scene.tree[scene.node(first)].get(setting) {
            scene.document[place].set(setting, &value.text);
        }
    }
    let mark = string(&format!("{PIECE_OF}{name}"));
    scene.document.set_metadata(place, MARK, Some(&mark));
    path
}
