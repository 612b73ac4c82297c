//! One scene: a body, its sprite, its shape nodes, an area for each further hitbox, and the player
//! that steps them together.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use super::animation::{PLAYER, Track, add_clips, add_player, changing_properties};
use super::parts;
use super::pose::{Pose, place_by_offset, sprite_properties};
use super::slots::{Colliders, OF_SHAPE, Slot};
use super::text::{NodePath, SceneText};
use super::textures::TextureRegion;
use crate::engines::godot::format::syntax::{Property, Version, legal_name, metadata, string};
use crate::engines::writer::mark::MARK;
use crate::engines::writer::{GodotBody, Subject};
use crate::hitboxes::{AnimationEntry, FrameEntry};
use crate::options::Role;
use crate::source::Frame;
use crate::source::names::make_unique;

/// In Godot 3 the filter is a setting of the imported image, which is the user's. This samples each
/// texel at its middle, whatever that setting is.
const UNFILTERED_SHADER: &str = "shader_type canvas_item; void fragment() { \
    COLOR = texture(TEXTURE, (floor(UV / TEXTURE_PIXEL_SIZE) + 0.5) * TEXTURE_PIXEL_SIZE); }";

/// What one scene holds.
#[derive(Clone)]
pub(crate) struct ScenePlan<'a> {
    pub(crate) name: String,
    pub(crate) subject: &'a Subject,
    /// The frame that it shows in the editor.
    pub(crate) resting_frame: usize,
    /// Whether it holds the sprite's animations, or only that one frame.
    pub(crate) is_animated: bool,
    /// Whether it can turn round, and its blows end with their animations.
    pub(crate) is_character: bool,
}

impl<'a> ScenePlan<'a> {
    /// The frames that it shows.
    pub(crate) fn frames(&self) -> impl Iterator<Item = &'a Frame> {
        let played = self.animations().iter().flat_map(|each| &each.frames);
        let indices: BTreeSet<usize> = played.copied().chain([self.resting_frame]).collect();
        let all = &self.subject.art.frames;
        indices.into_iter().map(|index| &all[index])
    }

    fn animations(&self) -> &'a [AnimationEntry] {
        if self.is_animated {
            &self.subject.sprite.animations
        } else {
            &[]
        }
    }

    pub(crate) fn resting(&self) -> &'a Frame {
        &self.subject.art.frames[self.resting_frame]
    }

    /// Whether it stands for all of its art's file.
    pub(crate) fn is_whole_file(&self) -> bool {
        self.is_animated || self.resting().is_whole_file
    }
}

const SHAPE_CLASS: &str = "CollisionShape2D";

/// The shape nodes of one hitbox.
struct HitboxNodes<'a> {
    /// `None` for the first hitbox, whose nodes are the root's own.
    name: Option<&'a str>,
    slots: Vec<Slot>,
    /// Its colliders at each step of each sequence.
    colliders: Vec<Vec<Colliders>>,
}

impl<'a> HitboxNodes<'a> {
    /// For the first hitbox, and then for each further one that some step has.
    fn for_all(sequences: &[Vec<usize>], entries: &'a [FrameEntry]) -> Vec<Self> {
        let shown = sequences.iter().flatten().map(|&frame| &entries[frame]);
        let further: BTreeSet<&String> = shown.flat_map(|entry| entry.boxes.keys()).collect();
        let names = [None]
            .into_iter()
            .chain(further.into_iter().map(|name| Some(name.as_str())));
        let nodes_of = |name: Option<&'a str>| {
            let colliders_of = |sequence: &Vec<usize>| {
                let frames: Vec<&FrameEntry> =
                    sequence.iter().map(|&frame| &entries[frame]).collect();
                Colliders::of_animation(&frames, name)
            };
            let colliders: Vec<Vec<Colliders>> = sequences.iter().map(colliders_of).collect();
            Self {
                name,
                slots: Slot::for_all(colliders.iter().flatten()),
                colliders,
            }
        };
        names.map(nodes_of).collect()
    }
}

/// The path of each node of a pose. Nodes are named as Godot's editor would: by class, and with a
/// number from the second on. An area is named after its hitbox.
fn node_paths(hitboxes: &[HitboxNodes], sprite_class: &str) -> Vec<NodePath> {
    let shape_name = |place: usize| match place {
        0 => SHAPE_CLASS.into(),
        _ => format!("{SHAPE_CLASS}{}", place + 1),
    };
    let mut taken = vec![sprite_class.to_string(), PLAYER.into()];
    taken.extend((0..hitboxes[0].slots.len()).map(shape_name));
    let area_name = |hitbox: &HitboxNodes| hitbox.name.map(legal_name);
    let mut areas = hitboxes.iter().map(area_name).collect_vec();
    make_unique(taken.iter_mut().chain(areas.iter_mut().flatten()), "_");

    let mut paths = vec![NodePath::new(sprite_class)];
    for (hitbox, area) in hitboxes.iter().zip(areas) {
        let path = |place: usize| NodePath {
            parent: area.clone(),
            name: shape_name(place),
        };
        paths.extend((0..hitbox.slots.len()).map(path));
    }
    paths
}

/// The text of the scene that is to be saved at `path`.
pub(crate) fn write(
    plan: &ScenePlan,
    textures: &[TextureRegion],
    resource_path: &dyn Fn(&Path) -> String,
    version: Version,
    body: Option<GodotBody>,
) -> String {
    let sprite = &plan.subject.sprite;
    let animations = plan.animations();
    // The frame of each step of each animation. A still scene is like one animation of one step.
    let mut sequences: Vec<Vec<usize>> = animations
        .iter()
        .map(|animation| animation.steps.iter().map(|step| step.frame).collect())
        .collect();
    if sequences.is_empty() {
        sequences.push(vec![plan.resting_frame]);
    }

    let mut document = SceneText::new(version);
    let sprite_class = version.either("Sprite2D", "Sprite");
    let hitboxes = HitboxNodes::for_all(&sequences, &sprite.frames);
    let paths = node_paths(&hitboxes, sprite_class);
    let mut poses = poses(
        &sequences,
        &sprite.frames,
        &hitboxes,
        textures,
        &mut document,
        resource_path,
    );
    if plan.is_character {
        place_by_offset(&mut poses);
    }
    let tracks = changing_properties(&poses, &paths);
    let resting = &poses[0][0];

    let mut drawn = resting.nodes[0].clone();
    drawn.extend(drawing_properties(plan.subject.is_pixel_art, &mut document));
    // A node's name loses the characters that Godot forbids, so the true one is kept beside it.
    let true_name = metadata("sprite_name", &plan.name, version);
    let class = root_class(body, &sprite.frames[plan.resting_frame], version);
    document.node(&NodePath::new(&plan.name), class, vec![true_name]);
    drawn.push(metadata(MARK, parts::SPRITE, version));
    document.node(&paths[0], sprite_class, drawn);

    let mut nodes = 1..;
    for hitbox in &hitboxes {
        let role = |role: &str| {
            metadata(
                MARK,
                &[role].into_iter().chain(hitbox.name).join(" "),
                version,
            )
        };
        for (slot, node) in hitbox.slots.iter().zip(&mut nodes) {
            let path = &paths[node];
            if let Some(area) = &path.parent
                && path.parent != paths[node - 1].parent
            {
                document.node(&NodePath::new(area), "Area2D", vec![role(parts::AREA)]);
            }
            let mut properties = shape_node(slot, node, path, resting, &tracks, &mut document);
            properties.push(role(parts::HITBOX));
            document.node(path, SHAPE_CLASS, properties);
        }
    }
    let afterwards = plan.is_character.then_some(resting);
    let clips = add_clips(&mut document, animations, &poses, &tracks, afterwards);
    add_player(&mut document, &clips);
    document.finish()
}

/// A pose for each step of each sequence.
fn poses(
    sequences: &[Vec<usize>],
    entries: &[FrameEntry],
    hitboxes: &[HitboxNodes],
    textures: &[TextureRegion],
    document: &mut SceneText,
    resource_path: &dyn Fn(&Path) -> String,
) -> Vec<Vec<Pose>> {
    let mut poses = Vec::new();
    for (sequence, frames) in sequences.iter().enumerate() {
        let mut own_poses = Vec::new();
        for (step, &frame) in frames.iter().enumerate() {
            let texture = &textures[frame];
            let reference = &document.texture(&texture.image, resource_path);
            let mut nodes = vec![sprite_properties(texture, entries[frame].origin, reference)];
            for hitbox in hitboxes {
                let colliders = &hitbox.colliders[sequence][step];
                nodes.extend(
                    hitbox
                        .slots
                        .iter()
                        .map(|slot| slot.properties(colliders, document.version)),
                );
            }
            own_poses.push(Pose { nodes });
        }
        poses.push(own_poses);
    }
    poses
}

/// Keeps the sprite from bleeding in from the next cell, and pixel art from blurring.
fn drawing_properties(is_pixel_art: bool, document: &mut SceneText) -> Vec<Property> {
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
    path: &NodePath,
    resting: &Pose,
    tracks: &[Track],
    document: &mut SceneText,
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
        let name = string(&path.to_string());
        of_shape.insert(0, Property::new("resource_local_to_scene", "true"));
        of_shape.insert(1, Property::new("resource_name", name));
    }
    let shape = document.resource(slot.shape_class(), &of_shape);
    properties.push(Property::new("shape", shape));
    properties
}

fn root_class(body: Option<GodotBody>, entry: &FrameEntry, version: Version) -> &'static str {
    let has_role = |role: Role| entry.hitbox_name.as_deref() == Some(role.name());
    let by_role = if has_role(Role::Body) {
        GodotBody::Character
    } else if has_role(Role::Tile) {
        GodotBody::Static
    } else {
        GodotBody::Area
    };
    match body.unwrap_or(by_role) {
        GodotBody::Area => "Area2D",
        GodotBody::Static => "StaticBody2D",
        GodotBody::Rigid => "RigidBody2D",
        GodotBody::Character => version.either("CharacterBody2D", "KinematicBody2D"),
    }
}
