//! The `AnimationPlayer` that steps a sprite and its shapes together.

use std::collections::BTreeMap;

use super::pose::{Pose, node_name};
use super::syntax::{Document, Property, Version, call, dictionary, float, legal_name, string};
use crate::hitboxes::AnimationEntry;
use crate::source::make_unique;

/// An animation's name, and the reference to its resource.
pub(super) struct Clip {
    name: String,
    resource: String,
}

/// One property of one node, as indices into a [`Pose`].
#[derive(Clone, Copy)]
struct Track {
    node: usize,
    property: usize,
}

impl Track {
    fn in_pose(self, pose: &Pose) -> &Property {
        &pose.nodes[self.node][self.property]
    }
}

/// Adds a resource for each animation. `poses` has those of all their frames.
pub(super) fn add_clips(
    document: &mut Document,
    animations: &[AnimationEntry],
    poses: &BTreeMap<usize, Pose>,
) -> Vec<Clip> {
    let mut names: Vec<String> = animations
        .iter()
        .map(|animation| legal_name(&animation.name))
        .collect();
    make_unique(names.iter_mut().collect(), "_");
    let tracks = changing_properties(poses);
    let mut clips = Vec::new();
    for (animation, name) in animations.iter().zip(names) {
        let properties = clip_properties(&name, animation, &tracks, poses, document.version);
        let resource = document.resource("Animation", &properties);
        clips.push(Clip { name, resource });
    }
    clips
}

/// Whatever differs between any two poses has a track in every clip, so that no clip inherits a
/// value from the one that played before.
fn changing_properties(poses: &BTreeMap<usize, Pose>) -> Vec<Track> {
    let mut tracks = Vec::new();
    let Some(first) = poses.values().next() else {
        return tracks;
    };
    for (node, properties) in first.nodes.iter().enumerate() {
        for property in 0..properties.len() {
            let track = Track { node, property };
            if poses
                .values()
                .any(|pose| track.in_pose(pose) != track.in_pose(first))
            {
                tracks.push(track);
            }
        }
    }
    tracks
}

fn clip_properties(
    name: &str,
    animation: &AnimationEntry,
    tracks: &[Track],
    poses: &BTreeMap<usize, Pose>,
    version: Version,
) -> Vec<Property> {
    const NEAREST_INTERPOLATION: &str = "0";
    const DISCRETE_UPDATES: &str = "1";

    let mut start_times = Vec::new();
    let mut seconds = 0.0;
    for step in &animation.steps {
        start_times.push(seconds);
        seconds += f64::from(step.duration) / 1000.0;
    }
    let float_array = version.either("PackedFloat32Array", "PoolRealArray");
    let transitions = call(float_array, vec![1.0; start_times.len()]);
    let times = call(float_array, start_times);

    let mut properties = vec![
        Property::new("resource_name", string(name)),
        Property::new("length", float(seconds)),
        version.either(
            Property::new("loop_mode", "1"),
            Property::new("loop", "true"),
        ),
    ];
    for (number, track) in tracks.iter().enumerate() {
        let keyed: Vec<&Property> = animation
            .steps
            .iter()
            .map(|step| track.in_pose(&poses[&step.frame]))
            .collect();
        let values: Vec<&str> = keyed
            .iter()
            .map(|property| property.value.as_str())
            .collect();
        let path = format!("{}:{}", node_name(track.node, version), keyed[0].name);
        let keys = dictionary([
            ("times", times.as_str()),
            ("transitions", &transitions),
            ("update", DISCRETE_UPDATES),
            ("values", &format!("[{}]", values.join(", "))),
        ]);
        let field =
            |name: &str, value: String| Property::new(format!("tracks/{number}/{name}"), value);
        properties.extend([
            field("type", string("value")),
            field("path", format!("NodePath({})", string(&path))),
            field("interp", NEAREST_INTERPOLATION.into()),
            field("keys", keys),
        ]);
    }
    properties
}

/// Adds the player, which starts with the first clip. Without clips there is none.
pub(super) fn add_player(document: &mut Document, clips: &[Clip]) {
    let Some(first) = clips.first() else { return };
    let mut properties = match document.version {
        Version::Godot3 => {
            let as_property = |clip: &Clip| {
                Property::new(string(&format!("anims/{}", clip.name)), &clip.resource)
            };
            clips.iter().map(as_property).collect()
        }
        Version::Godot4 => {
            let entries = clips
                .iter()
                .map(|clip| (clip.name.as_str(), clip.resource.as_str()));
            let library = document.resource(
                "AnimationLibrary",
                &[Property::new("_data", dictionary(entries))],
            );
            vec![Property::new(
                "libraries",
                dictionary([("", library.as_str())]),
            )]
        }
    };
    properties.push(Property::new("autoplay", string(&first.name)));
    document.node("AnimationPlayer", "AnimationPlayer", &properties);
}
