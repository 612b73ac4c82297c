//! The `AnimationPlayer` that steps a sprite and its shapes together.

use super::parts;
use super::pose::Pose;
use super::syntax::{
    NodePath, Property, SceneText, Version, call, dictionary, float, legal_name, metadata, string,
};
use crate::engines::writer::mark::MARK;
use crate::hitboxes::AnimationEntry;
use crate::source::names::make_unique;

/// Godot has no count of repeats, so the passes are spelt out, up to this many keys to a track. An
/// animation that is longer is as good as endless.
const MAX_SPELT_OUT_KEYS: usize = 10_000;
pub(crate) const PLAYER: &str = "AnimationPlayer";

/// An animation's name, and the reference to its resource.
pub(crate) struct Clip {
    name: String,
    resource: String,
}

/// One property of one node, as indices into a [`Pose`].
#[derive(Clone, Copy)]
pub(crate) struct Track<'a> {
    path: &'a NodePath,
    pub(crate) node: usize,
    property: usize,
}

impl Track<'_> {
    pub(crate) fn in_pose(self, pose: &Pose) -> &Property {
        &pose.nodes[self.node][self.property]
    }
}

/// Adds a resource for each animation. `poses` has those of each one's steps. A shape that is off in the pose `afterwards`
/// is switched off when an animation ends, so that a blow does not last for ever.
pub(crate) fn add_clips(
    document: &mut SceneText,
    animations: &[AnimationEntry],
    poses: &[Vec<Pose>],
    tracks: &[Track],
    afterwards: Option<&Pose>,
) -> Vec<Clip> {
    let mut names: Vec<String> = animations
        .iter()
        .map(|animation| legal_name(&animation.name))
        .collect();
    make_unique(names.iter_mut().collect(), "_");

    let mut clips = Vec::new();
    for ((animation, poses), name) in animations.iter().zip(poses).zip(names) {
        let properties = clip_properties(
            &name,
            animation,
            tracks,
            poses,
            afterwards,
            document.version,
        );
        let resource = document.resource("Animation", &properties);
        clips.push(Clip { name, resource });
    }
    clips
}

/// Whatever differs between any two poses has a track in every clip, so that no clip inherits a
/// value from the one that played before.
pub(crate) fn changing_properties<'a>(
    poses: &[Vec<Pose>],
    paths: &'a [NodePath],
) -> Vec<Track<'a>> {
    let mut tracks = Vec::new();
    let Some(first) = poses.iter().flatten().next() else {
        return tracks;
    };
    for (node, properties) in first.nodes.iter().enumerate() {
        for property in 0..properties.len() {
            let track = Track {
                path: &paths[node],
                node,
                property,
            };
            if poses
                .iter()
                .flatten()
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
    poses: &[Pose],
    afterwards: Option<&Pose>,
    version: Version,
) -> Vec<Property> {
    let steps = animation.steps.len();
    let total_keys = animation
        .repeat
        .map(|passes| steps.saturating_mul(passes.get() as usize));
    let total_keys = total_keys.filter(|&keys| keys <= MAX_SPELT_OUT_KEYS.max(steps));
    let keys = total_keys.unwrap_or(steps);

    let mut start_times = Vec::new();
    let mut seconds = 0.0;
    for step in animation.steps.iter().cycle().take(keys) {
        start_times.push(seconds);
        seconds += step.duration / 1000.0;
    }

    let mut properties = vec![
        Property::new("resource_name", string(name)),
        Property::new("length", float(seconds)),
    ];
    if total_keys.is_none() {
        properties.push(version.either(
            Property::new("loop_mode", "1"),
            Property::new("loop", "true"),
        ));
    }
    for (number, track) in tracks.iter().enumerate() {
        let keyed: Vec<&Property> = poses
            .iter()
            .cycle()
            .take(keys)
            .map(|pose| track.in_pose(pose))
            .collect();
        let mut values = Vec::from_iter(keyed.iter().map(|property| property.value.as_str()));
        let mut times = start_times.clone();
        let at_end = afterwards
            .filter(|_| total_keys.is_some())
            .map(|pose| track.in_pose(pose));
        if at_end == Some(&Property::new("disabled", "true")) && values.last() == Some(&"false") {
            // Rounded down, since a key after the end would never be reached.
            times.push(((seconds * 1e4).ceil() - 1.0) / 1e4);
            values.push("true");
        }
        let path = format!("{}:{}", track.path, keyed[0].name);
        for (name, value) in value_track(&path, &times, &values, version) {
            properties.push(Property::new(format!("tracks/{number}/{name}"), value));
        }
    }
    properties
}

/// The fields of a track that jumps to each of `values` at its time.
pub(super) fn value_track(
    path: &str,
    times: &[f64],
    values: &[&str],
    version: Version,
) -> Vec<(String, String)> {
    const NEAREST_INTERPOLATION: &str = "0";
    const DISCRETE_UPDATES: &str = "1";

    let float_array = version.either("PackedFloat32Array", "PoolRealArray");
    let keys = dictionary([
        ("times", call(float_array, times.iter().copied()).as_str()),
        ("transitions", &call(float_array, vec![1.0; times.len()])),
        ("update", DISCRETE_UPDATES),
        ("values", &format!("[{}]", values.join(", "))),
    ]);
    vec![
        ("type".into(), string("value")),
        ("path".into(), format!("NodePath({})", string(path))),
        ("interp".into(), NEAREST_INTERPOLATION.into()),
        ("keys".into(), keys),
    ]
}

/// Adds the player, which starts with the first clip. Without clips there is none.
pub(crate) fn add_player(document: &mut SceneText, clips: &[Clip]) {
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
    properties.push(metadata(MARK, parts::PLAYER, document.version));
    document.node(&NodePath::new(PLAYER), PLAYER, &properties);
}
