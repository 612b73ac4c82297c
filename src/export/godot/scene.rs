//! One scene: a body, its sprite, its shape nodes, and the player that steps them together.

use std::collections::BTreeMap;
use std::path::Path;

use super::animation::{add_clips, add_player};
use super::pose::{Pose, node_class, node_name};
use super::syntax::{Document, Property, Version, dictionary, string};
use super::textures::TextureRegion;
use crate::export::GodotBody;
use crate::export::format::Subject;

/// What one scene holds.
pub(super) struct ScenePlan<'a> {
    pub(super) name: String,
    pub(super) subject: &'a Subject<'a>,
    /// The frame that it shows in the editor.
    pub(super) resting_frame: usize,
    /// Whether it holds the sprite's animations, or only that one frame.
    pub(super) is_animated: bool,
}

/// The text of the scene that is to be saved at `path`.
pub(super) fn write(
    plan: &ScenePlan,
    textures: &[TextureRegion],
    path: &Path,
    version: Version,
    body: GodotBody,
) -> String {
    let sprite = &plan.subject.sprite;
    let animations = if plan.is_animated {
        &sprite.animations[..]
    } else {
        &[]
    };
    let mut document = Document::new(version);

    let mut poses: BTreeMap<usize, Pose> = BTreeMap::new();
    let animated_frames = animations.iter().flat_map(|animation| &animation.frames);
    for &frame in animated_frames.chain([&plan.resting_frame]) {
        poses.entry(frame).or_insert_with(|| {
            Pose::new(&sprite.frames[frame], &textures[frame], &mut document, path)
        });
    }
    let fullest = poses
        .values()
        .max_by_key(|pose| pose.nodes.len())
        .cloned()
        .unwrap_or_default();
    for pose in poses.values_mut() {
        pose.pad_to(&fullest);
    }
    let clips = add_clips(&mut document, animations, &poses);

    document.node(
        &plan.name,
        root_class(body, version),
        &[name_metadata(&plan.name, version)],
    );
    for (index, properties) in poses[&plan.resting_frame].nodes.iter().enumerate() {
        let mut properties = properties.clone();
        properties.retain(|property| !is_default(property));
        document.node(
            &node_name(index, version),
            node_class(index, version),
            &properties,
        );
    }
    add_player(&mut document, &clips);
    document.finish()
}

fn root_class(body: GodotBody, version: Version) -> &'static str {
    match body {
        GodotBody::Area => "Area2D",
        GodotBody::Static => "StaticBody2D",
        GodotBody::Rigid => "RigidBody2D",
        GodotBody::Character => version.either("CharacterBody2D", "KinematicBody2D"),
    }
}

/// A node's name loses the characters that Godot forbids, so the true one is kept beside it.
fn name_metadata(name: &str, version: Version) -> Property {
    let name = string(name);
    version.either(
        Property::new("metadata/sprite_name", &name),
        Property::new("__meta__", dictionary([("sprite_name", name.as_str())])),
    )
}

/// Godot's editor leaves these out, and so does an export.
fn is_default(Property { name, value }: &Property) -> bool {
    matches!(
        (name.as_str(), value.as_str()),
        ("rotation", "0.0") | ("disabled", "false") | ("position", "Vector2(0, 0)")
    )
}
