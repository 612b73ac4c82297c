//! The second player of a character's scene, whose animations "normal" and "flipped" turn it round.
//!
//! A body cannot keep a negative scale, since physics takes its transform apart and puts it together
//! in another way. So each of its children is mirrored by itself. The keys are made from the scene
//! as it stands, so they follow a shape that the user has moved.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_PI_2;

use super::animation::value_track;
use super::parts::{
    AREA, HITBOX, SPRITE, animations_in, marks_of, nodes_with_role, role_of, set_marks,
    value_or_default,
};
use super::tracks::{Track, add_animation, animations_of};
use crate::engines::godot::format::document::{Block, Document};
use crate::engines::godot::format::parser;
use crate::engines::godot::format::syntax::{float, string};
use crate::engines::writer::mark::{Intent, MARK, Part, State};

/// The player's role, and what its mark is called.
pub(crate) const FACING: &str = "facing";
const ANIMATIONS: [&str; 2] = ["normal", "flipped"];
const PROPERTIES: [&str; 4] = ["position:x", "rotation", "scale:x", "scale"];
/// In px or radians. Less than this is an editor's rounding.
const SLACK: f64 = 1e-4;

/// A node's path, a property, and its value in each animation.
type Key = (String, &'static str, [String; 2]);

/// Adds the player or brings its keys up to date, unless the user has changed or deleted them.
pub(super) fn renew(
    scene: &mut Document,
    marks: &mut BTreeMap<String, String>,
    intent: Intent,
) -> State {
    let keys = keys_for(scene);
    let fresh = [0, 1].map(|side| {
        let track = |(node, property, values): &Key| {
            let path = format!("{node}:{property}");
            let fields = value_track(&path, &[0.0], &[&values[side]], scene.version);
            Track {
                node: node.clone(),
                property: property.to_string(),
                fields,
            }
        };
        Vec::from_iter(keys.iter().map(track))
    });
    let mut nodes = Vec::from_iter(mirrored_nodes(scene).map(|(path, _)| path));
    nodes.push(".".into());
    // A track of the user's is for a node of theirs, and that is still there.
    let is_ours = |track: &Track, scene: &Document| {
        let is_our_node = nodes.contains(&track.node) || scene.node(&track.node).is_none();
        is_our_node && PROPERTIES.contains(&track.property.as_str())
    };
    let found = ANIMATIONS.map(|name| {
        let mut tracks = tracks_of(scene, name);
        tracks.retain(|track| is_ours(track, scene));
        tracks
    });
    let part = Part {
        found: &summary(&found),
        mark: marks.get(FACING).map(String::as_str),
        fresh: &summary(&fresh),
        art: "",
    };
    let (state, mark) = part.judge(intent);
    marks.insert(FACING.into(), mark);
    if !state.is_written() {
        return state;
    }
    for (name, mut tracks) in ANIMATIONS.into_iter().zip(fresh) {
        let old = tracks_of(scene, name).into_iter();
        tracks.extend(old.filter(|track| !is_ours(track, scene)));
        if let Some(place) = place_of(scene, name).or_else(|| add(scene, name)) {
            Track::write_all(&tracks, &mut scene[place]);
        }
    }
    state
}

/// For a scene whose shapes were changed in place.
pub(crate) fn follow_shapes(scene: &mut Document) {
    let root = scene
        .node(".")
        .filter(|_| place_of(scene, ANIMATIONS[0]).is_some());
    if let Some(mut marks) = root.map(|root| marks_of(&scene[root])) {
        renew(scene, &mut marks, Intent::Keep);
        if let Some(root) = scene.node(".") {
            set_marks(scene, root, &marks);
        }
    }
}

/// The sprite, the areas and the body's own shapes, with their paths.
fn mirrored_nodes(scene: &Document) -> impl Iterator<Item = (String, &Block)> {
    scene.blocks.iter().filter_map(|block| {
        let role = role_of(block)?;
        let is_mirrored = role == SPRITE || role == HITBOX || role.starts_with(AREA);
        Some((block.node_path().filter(|_| is_mirrored)?, block))
    })
}

fn keys_for(scene: &Document) -> Vec<Key> {
    let animations = animations_in(scene).into_iter();
    let played = Vec::from_iter(animations.flat_map(|(_, place)| Track::all_in(&scene[place])));
    let mut keys = Vec::new();
    for (path, node) in mirrored_nodes(scene) {
        let mut own_tracks = played.iter().filter(|track| track.node == path);
        if own_tracks.any(goes_sideways) {
            // The first player would undo our keys, so the whole body is mirrored. With its rotation
            // set too, that holds however physics has left it.
            let scales = ["Vector2(1, 1)", "Vector2(-1, 1)"].map(String::from);
            return vec![
                (".".into(), "rotation", [0.0, 0.0].map(float)),
                (".".into(), "scale", scales),
            ];
        }
        let shape = node.get("shape").and_then(|shape| scene.resource(shape));
        let is_symmetric = shape.is_some_and(|shape| !scene[shape].class().contains("Polygon"));
        let [x, rotation, scale] = ["position", "rotation", "scale"]
            .map(|name| first_number(value_or_default(node, name)));
        let quarters = rotation / FRAC_PI_2;
        let stays_upright = is_symmetric && (quarters - quarters.round()).abs() < SLACK;
        let is_turned = rotation.abs() > SLACK && !stays_upright;
        for (property, value, is_needed) in [
            ("position:x", x, x.abs() > SLACK),
            ("rotation", rotation, is_turned),
            ("scale:x", scale, !is_symmetric),
        ] {
            keys.extend(is_needed.then(|| (path.clone(), property, [value, -value].map(float))));
        }
    }
    keys
}

/// Whether a track ever moves its node off the middle, or turns it.
fn goes_sideways(track: &Track) -> bool {
    let values = parser::member(track.keys(), "values").and_then(parser::items);
    let is_off = |value: &&str| first_number(value).abs() > SLACK;
    ["position", "rotation"].contains(&track.property.as_str())
        && values.iter().flatten().any(is_off)
}

fn first_number(value: &str) -> f64 {
    let numbers = parser::numbers(value).unwrap_or_default();
    numbers.first().copied().unwrap_or_default()
}

fn summary(tracks: &[Vec<Track>; 2]) -> String {
    let line = |track: &Track| {
        let values = parser::member(track.keys(), "values").unwrap_or_default();
        format!("{} {values} ", track.property)
    };
    tracks.iter().flatten().map(line).collect()
}

fn place_of(scene: &Document, animation: &str) -> Option<usize> {
    let (_, player) = nodes_with_role(scene, FACING).pop()?;
    let mut animations = animations_of(scene, player).into_iter();
    Some(animations.find(|(name, _)| name == animation)?.1)
}

fn tracks_of(scene: &Document, animation: &str) -> Vec<Track> {
    let place = place_of(scene, animation);
    place.map_or(Vec::new(), |place| Track::all_in(&scene[place]))
}

/// Adds an animation without tracks, and the player if there is none. Returns its place.
fn add(scene: &mut Document, animation: &str) -> Option<usize> {
    if nodes_with_role(scene, FACING).is_empty() {
        let mut names = ["Facing", "Facing_2"].into_iter();
        let name = names.find(|name| scene.node(name).is_none())?;
        let place = scene.add_node(".", name, Some("AnimationPlayer"));
        scene.set_metadata(place, MARK, Some(&string(FACING)));
    }
    let (player, _) = nodes_with_role(scene, FACING).pop()?;
    let place = add_animation(scene, &player, animation)?;
    scene[place].set("resource_name", &string(animation));
    // The shortest that Godot allows. It is over at once, so playing it again always sets its keys.
    scene[place].set("length", "0.001");
    Some(place)
}
