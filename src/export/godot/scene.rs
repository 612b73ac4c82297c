//! One scene: a body, its sprite, its shape nodes, and the player that steps them together.

use std::collections::HashMap;
use std::path::Path;

use super::animation::{Track, add_clips, add_player, changing_properties};
use super::pose::{Pose, node_class, node_name, sprite_properties};
use super::slots::{Colliders, OF_SHAPE, Slot};
use super::syntax::{Document, Property, Version, dictionary, string};
use super::textures::{TextureRegion, resource_path};
use crate::export::GodotBody;
use crate::export::format::Subject;
use crate::hitboxes::FrameEntry;

/// In Godot 3 the filter is a setting of the imported image, which is the user's. This samples each
/// texel at its middle, whatever that setting is.
const UNFILTERED_SHADER: &str = "shader_type canvas_item; void fragment() { \
    COLOR = texture(TEXTURE, (floor(UV / TEXTURE_PIXEL_SIZE) + 0.5) * TEXTURE_PIXEL_SIZE); }";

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
    // The frame of each step of each animation. A still scene is like one animation of one step.
    let mut sequences: Vec<Vec<usize>> = animations
        .iter()
        .map(|animation| animation.steps.iter().map(|step| step.frame).collect())
        .collect();
    if sequences.is_empty() {
        sequences.push(vec![plan.resting_frame]);
    }

    let mut document = Document::new(version);
    let (slots, poses) = poses(&sequences, &sprite.frames, textures, &mut document, path);
    let tracks = changing_properties(&poses);
    let resting = &poses[0][0];

    let mut nodes = vec![resting.nodes[0].clone()];
    nodes[0].extend(drawing_properties(plan.subject.is_pixel_art, &mut document));
    for (slot, node) in slots.iter().zip(1..) {
        nodes.push(shape_node(slot, node, resting, &tracks, &mut document));
    }
    let clips = add_clips(&mut document, animations, &poses, &tracks);

    document.node(
        &plan.name,
        root_class(body, version),
        &[name_metadata(&plan.name, version)],
    );
    for (index, mut properties) in nodes.into_iter().enumerate() {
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

/// The shape nodes that the scene needs, and a pose for each step of each sequence.
fn poses(
    sequences: &[Vec<usize>],
    entries: &[FrameEntry],
    textures: &[TextureRegion],
    document: &mut Document,
    scene: &Path,
) -> (Vec<Slot>, Vec<Vec<Pose>>) {
    let version = document.version;
    let colliders_of = |sequence: &Vec<usize>| {
        let frames: Vec<&FrameEntry> = sequence.iter().map(|&frame| &entries[frame]).collect();
        Colliders::of_animation(&frames, version)
    };
    let colliders: Vec<Vec<Colliders>> = sequences.iter().map(colliders_of).collect();
    let slots = Slot::for_all(colliders.iter().flatten());

    let mut references: HashMap<&Path, String> = HashMap::new();
    let mut poses = Vec::new();
    for (sequence, steps) in sequences.iter().zip(&colliders) {
        let mut own_poses = Vec::new();
        for (&frame, step) in sequence.iter().zip(steps) {
            let texture = &textures[frame];
            let reference = references
                .entry(&texture.image)
                .or_insert_with(|| document.texture(resource_path(&texture.image, scene)));
            let mut nodes = vec![sprite_properties(texture, entries[frame].origin, reference)];
            nodes.extend(slots.iter().map(|slot| slot.properties(step)));
            own_poses.push(Pose { nodes });
        }
        poses.push(own_poses);
    }
    (slots, poses)
}

/// Keeps the sprite from bleeding in from the next cell, and pixel art from blurring.
fn drawing_properties(is_pixel_art: bool, document: &mut Document) -> Vec<Property> {
    const NEAREST_FILTER: &str = "1";

    let clip = document
        .version
        .either("region_filter_clip_enabled", "region_filter_clip");
    let mut properties = vec![Property::new(clip, "true")];
    if is_pixel_art {
        properties.push(match document.version {
            Version::Godot4 => Property::new("texture_filter", NEAREST_FILTER),
            Version::Godot3 => {
                let code = Property::new("code", string(UNFILTERED_SHADER));
                let shader = Property::new("shader", document.resource("Shader", &[code]));
                Property::new("material", document.resource("ShaderMaterial", &[shader]))
            }
        });
    }
    properties
}

/// The properties of the shape node at index `node` of a pose, with its shape as a resource.
fn shape_node(
    slot: &Slot,
    node: usize,
    resting: &Pose,
    tracks: &[Track],
    document: &mut Document,
) -> Vec<Property> {
    let mut properties = Vec::new();
    let mut of_shape = Vec::new();
    for property in &resting.nodes[node] {
        match property.name.strip_prefix(OF_SHAPE) {
            Some(name) => of_shape.push(Property::new(name, &property.value)),
            None => properties.push(property.clone()),
        }
    }
    let changes_shape =
        |track: &Track| track.node == node && track.in_pose(resting).name.starts_with(OF_SHAPE);
    if tracks.iter().any(changes_shape) {
        // Each instance needs its own copy, since they play out of step. So does each node, and
        // the name keeps theirs apart.
        let name = string(&node_name(node, document.version));
        of_shape.insert(0, Property::new("resource_local_to_scene", "true"));
        of_shape.insert(1, Property::new("resource_name", name));
    }
    properties.push(Property::new(
        "shape",
        document.resource(slot.shape_class(), &of_shape),
    ));
    properties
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
