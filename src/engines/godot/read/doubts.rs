//! One rule: a shape is not judged if its scene uses something that is not followed here, and that
//! could move the shape or its art.

use std::collections::HashSet;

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
    let mut concerned: HashSet<NodeId> = sprites
        .iter()
        .flat_map(|&sprite| rest.apart(shape, sprite))
        .flatten()
        .collect();
    let mut in_order = Vec::from_iter(concerned.iter().copied());
    in_order.sort_unstable();
    for &node in &in_order {
        let (name, class) = (&tree.nodes[node].name, tree.nodes[node].class.as_str());
        if SELF_PLACING.contains(&class) || !tree.nodes[node].is_2d() {
            return Some(format!("{name} is a {class}, whose place is not followed"));
        }
        if all.remotely_placed.contains(&node) {
            return Some(format!("a RemoteTransform2D or a skeleton places {name}"));
        }
    }
    concerned.extend(sprites.iter().chain([&shape]));
    if sprites.iter().any(|&sprite| {
        rest.texture_repeat(sprite)
            .is_some_and(|mode| &*mode.text == MIRROR)
    }) {
        return Some("its sprite's mirrored repeat is not followed".into());
    }
    if let Some((_, reason)) = all
        .unfollowed
        .iter()
        .find(|&&(root, _)| tree.ancestry(shape).any(|above| above == root))
    {
        return Some(reason.to_string());
    }
    // Each instance of a scene resizes its own.
    let is_another = |other: NodeId| tree.nodes[other].source != tree.nodes[shape].source;
    if rest.get(shape, "shape").is_some_and(|own| {
        all.resized.iter().any(|(other, resource)| {
            is_another(*other) && (&resource.text, &resource.file) == (&own.text, &own.file)
        })
    }) {
        return Some("an animation resizes another node that shares its shape".into());
    }

    if let Ok(Some(Collider::Capsule { radius, height })) = rest.collider(shape)
        && let Some(clip) = clips
            .iter()
            .find(|clip| pushes_capsule(clip, shape, radius, height))
    {
        return Some(format!(
            "the animation \"{}\" changes its capsule in a way that lasts",
            clip.name
        ));
    }

    let touching = all.touching(&concerned);
    let of_clip = |clip: &Clip| {
        let mut unknown = clip
            .unfollowed
            .iter()
            .filter(|(node, _)| concerned.contains(node));
        let drives = clip
            .drives
            .iter()
            .any(|&player| touching.iter().any(|other| other.player == player));
        let own = unknown.next().map(|(node, what)| {
            format!(
                "{what} of {}, which is not followed",
                tree.nodes[*node].name
            )
        });
        own.or(drives.then(|| "drives another player, which is not followed".into()))
    };
    let named = |clip: &Clip, reason: String| format!("the animation \"{}\" {reason}", clip.name);
    let unfollowed = touching
        .iter()
        .find_map(|clip| Some(named(clip, of_clip(clip)?)));
    unfollowed.or_else(|| {
        clips
            .iter()
            .find_map(|clip| Some(named(clip, clip.doubt(&concerned)?)))
    })
}

/// A radius that outgrows the height takes that along, and does not bring it back. So does a height
/// that shrinks. This says whether the clip does that with only one of them, and then changes it again.
fn pushes_capsule(clip: &Clip, shape: NodeId, radius: f64, height: f64) -> bool {
    let values_of = |property: &str| {
        let tracks = clip
            .tracks
            .iter()
            .filter(|track| track.node == shape && track.property == property);
        Vec::from_iter(tracks.flat_map(Track::values).filter_map(Value::number))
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
