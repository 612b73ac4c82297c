//! The `AnimationPlayer` that steps a sprite and its shapes together.

use itertools::{Itertools, izip};

use super::parts;
use super::pose::Pose;
use super::text::{NodePath, SceneText};
use crate::engines::godot::format::syntax::{
    Property, Version, call, dictionary, float, legal_name, metadata, string,
};
use crate::engines::writer::mark::MARK;
use crate::hitboxes::AnimationEntry;
use crate::source::names::make_unique;

/// Godot has no count of repeats, so the passes are spelt out, up to this many keys to a track. An
/// animation that is longer is as good as endless.
const MAX_SPELT_OUT_KEYS: usize = 10_000;
pub(crate) const PLAYER: &str = "AnimationPlayer";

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

/// Adds a resource for each animation, and returns their names and references.
/// `poses` has those of each one's steps. A shape that is off in the pose `afterwards`
/// is switched off when an animation ends, so that a blow does not last for ever.
pub(crate) fn add_clips(
    document: &mut SceneText,
    animations: &[AnimationEntry],
    poses: &[Vec<Pose>],
    tracks: &[Track],
    afterwards: Option<&Pose>,
) -> Vec<(String, String)> {
    let name_of = |animation: &AnimationEntry| legal_name(&animation.name);
    let mut names = animations.iter().map(name_of).collect_vec();
    make_unique(&mut names, "_");
    let version = document.version;
    let mut clips = Vec::new();
    for (animation, poses, name) in izip!(animations, poses, names) {
        let properties = clip_properties(&name, animation, tracks, poses, afterwards, version);
        clips.push((name, document.resource("Animation", &properties)));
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
            let values = poses.iter().flatten().map(|pose| track.in_pose(pose));
            if values.dedup().count() > 1 {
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
        let (name, value) = version.either(("loop_mode", "1"), ("loop", "true"));
        properties.push(Property::new(name, value));
    }
    for (number, track) in tracks.iter().enumerate() {
        let shown = poses.iter().cycle().take(keys);
        let keyed = shown.map(|pose| track.in_pose(pose)).collect_vec();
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
pub(crate) fn add_player(document: &mut SceneText, clips: &[(String, String)]) {
    let Some((first, _)) = clips.first() else {
        return;
    };
    let mut properties = Vec::new();
    if document.version == Version::Godot3 {
        for (name, resource) in clips {
            properties.push(Property::new(string(&format!("anims/{name}")), resource));
        }
    } else {
        let data = Property::new("_data", dictionary(clips.iter().cloned()));
        let library = document.resource("AnimationLibrary", &[data]);
        properties.push(Property::new("libraries", dictionary([("", library)])));
    }
    properties.push(Property::new("autoplay", string(first)));
    properties.push(metadata(MARK, parts::PLAYER, document.version));
    document.node(&NodePath::new(PLAYER), PLAYER, properties);
}
