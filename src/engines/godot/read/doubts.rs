//! One rule: a shape is not judged if its scene uses something that is not followed here, and that
//! could move the shape or its art.

use itertools::Itertools;

use super::clip::Clip;
use super::clips::Clips;
use super::pose::Pose;
use super::track::Track;
use super::tree::NodeId;
use super::value::Value;
use crate::engines::survey::Collider;

/// Nodes of these classes are placed as the game runs.
const SELF_PLACING: [&str; 5] = [
    "PathFollow2D",
    "Parallax2D",
    "ParallaxLayer",
    "PhysicalBone2D",
    "Camera2D",
];
/// The `texture_repeat` that mirrors every other copy.
const MIRROR: &str = "3";

/// Why not, if `shape` cannot be judged on `sprites`, which take turns. `clips` are those that are played for it.
pub(super) fn doubt(
    rest: Pose,
    shape: NodeId,
    sprites: &[NodeId],
    all: &Clips,
    clips: &[Clip],
) -> Option<String> {
    let tree = rest.tree;
    let mut concerned = rest.moving_apart(&[shape], sprites);
    for &node in concerned.iter().sorted() {
        let (name, class) = (&tree[node].name, tree[node].class.as_str());
        if SELF_PLACING.contains(&class) || !tree[node].is_2d() {
            return Some(format!("{name} is a {class}, whose place is not followed"));
        }
        if all.remotely_placed.contains(&node) {
            return Some(format!("a RemoteTransform2D or a skeleton places {name}"));
        }
    }
    concerned.extend(sprites.iter().chain([&shape]));
    let mut repeats = sprites
        .iter()
        .filter_map(|&sprite| rest.texture_repeat(sprite));
    if repeats.any(|mode| &*mode.text == MIRROR) {
        return Some("its sprite's mirrored repeat is not followed".into());
    }
    for &(root, reason) in &all.unfollowed {
        if tree.is_within(shape, root) {
            return Some(reason.into());
        }
    }
    // Each instance of a scene resizes its own.
    let is_another = |other: NodeId| tree[other].source != tree[shape].source;
    if rest.get(shape, "shape").is_some_and(|own| {
        all.resized.iter().any(|(other, resource)| {
            is_another(*other) && (&resource.text, &resource.file) == (&own.text, &own.file)
        })
    }) {
        return Some("an animation resizes another node that shares its shape".into());
    }

    let named = |clip: &Clip, reason: &str| format!("the animation \"{}\" {reason}", clip.name);
    if let Ok(Some(Collider::Capsule { radius, height })) = rest.collider(shape) {
        let pushes = |clip: &&Clip| pushes_capsule(clip, shape, radius, height);
        if let Some(clip) = clips.iter().find(pushes) {
            return Some(named(clip, "changes its capsule in a way that lasts"));
        }
    }
    let touching = all.touching(&concerned);
    for clip in &touching {
        let mut unknown = clip.unfollowed.iter();
        if let Some((node, what)) = unknown.find(|(node, _)| concerned.contains(node)) {
            let reason = format!("{what} of {}, which is not followed", tree[*node].name);
            return Some(named(clip, &reason));
        }
        if touching
            .iter()
            .any(|other| clip.drives.contains(&other.player))
        {
            return Some(named(clip, "drives another player, which is not followed"));
        }
    }
    let doubt_of = |clip: &Clip| Some(named(clip, &clip.doubt(&concerned)?));
    clips.iter().find_map(doubt_of)
}

/// A radius that outgrows the height takes that along, and does not bring it back. So does a height
/// that shrinks. This says whether the clip does that with only one of them, and then changes it again.
fn pushes_capsule(clip: &Clip, shape: NodeId, radius: f64, height: f64) -> bool {
    let values_of = |property: &str| {
        let values = clip.tracks_of(shape, property).flat_map(Track::values);
        values.filter_map(Value::number).collect_vec()
    };
    let varies = |values: &[f64]| values.iter().any(|value| *value != values[0]);
    match (
        &values_of("shape:radius")[..],
        &values_of("shape:height")[..],
    ) {
        (radii, []) => varies(radii) && radii.iter().any(|&own| 2.0 * own > height),
        ([], heights) => varies(heights) && heights.iter().any(|&own| own < 2.0 * radius),
        _ => false,
    }
}
