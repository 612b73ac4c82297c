//! Writes a hitbox into the collision nodes that stand for a sprite.

use super::below_root;
use super::node::NodeShape;
use super::scene::Scene;
use crate::engines::godot::read::parser;
use crate::engines::godot::write::syntax::string;
use crate::engines::survey::in_place::Target;
use crate::engines::writer::mark::{MARK, are_alike};
use crate::geometry::{Affine, Compound, Convex, Point, Shape};

/// Starts the mark of a node that was added for a further piece. The first node's name follows.
const PIECE_OF: &str = "piece of ";

/// The path itself, unless its node was added as a further piece of another.
pub(super) fn first_piece(scene: &Scene, path: &str) -> String {
    let mark = scene
        .document
        .node(below_root(path))
        .and_then(|place| scene.document.blocks[place].metadata(MARK))
        .map(parser::string);
    let first = mark
        .as_deref()
        .and_then(|mark| mark.strip_prefix(PIECE_OF))
        .zip(path.rsplit_once('/'));
    first.map_or(path.into(), |(name, (parent, _))| {
        format!("{parent}/{name}")
    })
}

/// Fails with the reason if the nodes cannot take it.
pub(super) fn write(
    scene: &mut Scene,
    target: &Target,
    hitbox: &Compound,
    to_parent: Affine,
) -> Result<(), String> {
    let nodes = target.nodes();
    let class_of = |path: &str| scene.tree.nodes[scene.node(path)].class.clone();
    let (first_path, first) = nodes[0];
    let class = class_of(first_path);
    let is_polygon_node = class == "CollisionPolygon2D";
    let pieces = pieces(hitbox, is_polygon_node);
    let is_users = |path: &&String| first_piece(scene, path) == **path;
    let users: Vec<&String> = nodes
        .iter()
        .map(|&(path, _)| path)
        .filter(is_users)
        .collect();
    if users.len() > pieces.len() || users.iter().any(|path| class_of(path) != class) {
        return Err(Target::too_many(users.len()));
    }
    let mut new = Vec::new();
    for (index, piece) in pieces.iter().enumerate() {
        let old = nodes
            .get(index)
            .map(|&(path, placed)| (path, NodeShape::of(placed)));
        let transform = nodes
            .get(index)
            .map_or(first.to_parent, |(_, placed)| placed.to_parent);
        let shape = NodeShape::new(&to_parent.apply_to_shape(piece), transform, is_polygon_node);
        if let Some(reason) = old
            .as_ref()
            .and_then(|(path, old)| scene.obstacle(path, shape.lies_elsewhere(old)))
        {
            return Err(reason);
        }
        new.push((old, shape));
    }
    for (old, shape) in new {
        let before = old
            .as_ref()
            .map(|(_, old)| old.described())
            .unwrap_or_default();
        if are_alike(&before, &shape.described()) {
            continue;
        }
        let path = old.as_ref().map_or_else(
            || add_piece(scene, first_path, &class),
            |(path, _)| path.to_string(),
        );
        shape.write(scene, &path, old.as_ref().map(|(_, old)| old));
        scene.note_change(&path, before, shape.described());
    }
    for &(path, placed) in nodes.iter().skip(pieces.len()) {
        if let Some(place) = scene
            .document
            .node(below_root(path))
            .filter(|_| scene.obstacle(path, true).is_none())
        {
            scene.document.blocks.remove(place);
            scene.note_change(path, NodeShape::of(placed).described(), String::new());
        }
    }
    Ok(())
}

/// What one node can hold: any outline if it is a polygon node, and otherwise something convex.
fn pieces(hitbox: &Compound, is_polygon_node: bool) -> Vec<Shape> {
    let ring = |points: Vec<Point>| Shape::Hull(Convex { points });
    if is_polygon_node {
        return hitbox.outlines().into_iter().map(ring).collect();
    }
    let of_shape = |shape: &Shape| match shape {
        Shape::Polygon(polygon) => polygon.pieces.iter().cloned().map(ring).collect(),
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
    let version = scene.document.version;
    for setting in [
        "disabled",
        "one_way_collision",
        "one_way_collision_margin",
        "debug_color",
    ] {
        if let Some(value) = scene.tree.nodes[scene.node(first)].properties.get(setting) {
            scene.document.blocks[place].set(setting, &value.text);
        }
    }
    scene.document.blocks[place].set_metadata(
        MARK,
        Some(&string(&format!("{PIECE_OF}{name}"))),
        version,
    );
    path
}
