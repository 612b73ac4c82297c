//! One scene: a body, its sprite, its shape nodes, an area for each further hitbox, and the player
//! that steps them together.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::animation::{PLAYER, Track, add_clips, add_player, changing_properties};
use super::parts;
use super::pose::{Pose, place_by_offset, sprite_properties};
use super::slots::{Colliders, OF_SHAPE, Slot};
use super::syntax::{NodePath, Property, SceneText, Version, legal_name, metadata, string};
use super::textures::TextureRegion;
use crate::engines::writer::mark::MARK;
use crate::engines::writer::{GodotBody, Subject};
use crate::hitboxes::FrameEntry;
use crate::options::Role;
use crate::source::Frame;
use crate::source::names::make_unique;

/// In Godot 3 the filter is a setting of the imported image, which is the user's. This samples each
/// texel at its middle, whatever that setting is.
const UNFILTERED_SHADER: &str = "shader_type canvas_item; void fragment() { \
    COLOR = texture(TEXTURE, (floor(UV / TEXTURE_PIXEL_SIZE) + 0.5) * TEXTURE_PIXEL_SIZE); }";

/// What one scene holds.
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
        let animations = self
            .subject
            .sprite
            .animations
            .iter()
            .filter(|_| self.is_animated);
        let indices: BTreeSet<usize> = animations
            .flat_map(|animation| animation.frames.clone())
            .chain([self.resting_frame])
            .collect();
        indices
            .into_iter()
            .map(|index| &self.subject.art.frames[index])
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
    fn for_all(sequences: &[Vec<usize>], entries: &'a [FrameEntry], version: Version) -> Vec<Self> {
        let shown = sequences.iter().flatten().map(|&frame| &entries[frame]);
        let further: BTreeSet<&String> = shown.flat_map(|entry| entry.boxes.keys()).collect();
        let names = [None]
            .into_iter()
            .chain(further.into_iter().map(|name| Some(name.as_str())));
        let nodes_of = |name: Option<&'a str>| {
            let colliders_of = |sequence: &Vec<usize>| {
                let frames: Vec<&FrameEntry> =
                    sequence.iter().map(|&frame| &entries[frame]).collect();
                Colliders::of_animation(&frames, name, version)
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
    let mut areas: Vec<Option<String>> = hitboxes
        .iter()
        .map(|hitbox| hitbox.name.map(legal_name))
        .collect();
    make_unique(
        taken.iter_mut().chain(areas.iter_mut().flatten()).collect(),
        "_",
    );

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

    let mut document = SceneText::new(version);
    let sprite_class = version.either("Sprite2D", "Sprite");
    let hitboxes = HitboxNodes::for_all(&sequences, &sprite.frames, version);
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

    let mut nodes = vec![resting.nodes[0].clone()];
    nodes[0].extend(drawing_properties(plan.subject.is_pixel_art, &mut document));
    for (slot, node) in hitboxes.iter().flat_map(|hitbox| &hitbox.slots).zip(1..) {
        nodes.push(shape_node(
            slot,
            node,
            &paths[node],
            resting,
            &tracks,
            &mut document,
        ));
    }
    let clips = add_clips(
        &mut document,
        animations,
        &poses,
        &tracks,
        plan.is_character.then_some(resting),
    );

    document.node(
        &NodePath::new(&plan.name),
        root_class(body, &sprite.frames[plan.resting_frame], version),
        // A node's name loses the characters that Godot forbids, so the true one is kept beside it.
        &[metadata("sprite_name", &plan.name, version)],
    );
    let hitbox_names = hitboxes
        .iter()
        .flat_map(|hitbox| vec![hitbox.name; hitbox.slots.len()]);
    let hitbox_names: Vec<Option<&str>> = [None].into_iter().chain(hitbox_names).collect();
    for (index, (mut properties, path)) in nodes.into_iter().zip(&paths).enumerate() {
        let role = |role: &str| match hitbox_names[index] {
            Some(name) => metadata(MARK, &format!("{role} {name}"), version),
            None => metadata(MARK, role, version),
        };
        if let Some(area) = &path.parent
            && path.parent != paths[index - 1].parent
        {
            document.node(&NodePath::new(area), "Area2D", &[role(parts::AREA)]);
        }
        properties.retain(|property| !is_default(property));
        properties.push(role(if index == 0 {
            parts::SPRITE
        } else {
            parts::HITBOX
        }));
        document.node(
            path,
            if index == 0 {
                sprite_class
            } else {
                SHAPE_CLASS
            },
            &properties,
        );
    }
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
    let mut references: HashMap<&Path, String> = HashMap::new();
    let mut poses = Vec::new();
    for (sequence, frames) in sequences.iter().enumerate() {
        let mut own_poses = Vec::new();
        for (step, &frame) in frames.iter().enumerate() {
            let texture = &textures[frame];
            let reference = references
                .entry(&texture.image)
                .or_insert_with(|| document.texture(resource_path(&texture.image)));
            let mut nodes = vec![sprite_properties(texture, entries[frame].origin, reference)];
            for hitbox in hitboxes {
                let colliders = &hitbox.colliders[sequence][step];
                nodes.extend(hitbox.slots.iter().map(|slot| slot.properties(colliders)));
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
    properties.push(Property::new(
        "shape",
        document.resource(slot.shape_class(), &of_shape),
    ));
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

/// Godot's editor leaves these out, and so does an export.
fn is_default(Property { name, value }: &Property) -> bool {
    matches!(
        (name.as_str(), value.as_str()),
        ("rotation", "0.0") | ("disabled", "false") | ("position" | "offset", "Vector2(0, 0)")
    )
}
