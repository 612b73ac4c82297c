//! Plays one sprite's animations, and places its shapes on each step.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::clip::Clip;
use super::clips::Clips;
use super::pairing::{Pair, is_dressing};
use super::pictures::FrameList;
use super::pose::Pose;
use super::track::Track;
use super::tree::NodeId;
use super::value::Value;
use crate::engines::survey::{
    Body, Cutter, Keyframe, PlaceFields, Placed, SceneAnimation, SpriteNode, contains_any,
};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::Rect;
use crate::sorting::Sorting;

/// An area with one of these in its name, or in its scene's, harms whoever touches it.
const HAZARDS: [&str; 6] = ["spike", "hazard", "lava", "saw", "trap", "thorn"];

/// One sprite and its shapes.
pub(super) struct Stage<'a> {
    pub(super) rest: Pose<'a>,
    pub(super) sprite: NodeId,
    /// That one, and then those that an animation shows in its place.
    pub(super) sprites: Vec<NodeId>,
    pub(super) shapes: Vec<NodeId>,
}

impl<'a> Stage<'a> {
    /// Without shapes.
    pub(super) fn alone(rest: Pose<'a>, sprite: NodeId) -> Self {
        Self {
            rest,
            sprite,
            sprites: vec![sprite],
            shapes: Vec::new(),
        }
    }

    pub(super) fn new(rest: Pose<'a>, sprite: NodeId, clips: &Clips, shapes: Vec<NodeId>) -> Self {
        let mut others: BTreeSet<NodeId> = BTreeSet::new();
        let mut clips = clips.touching(&[sprite].into());
        clips.retain(|clip| clip.tracks_of(sprite, "visible").count() > 0);
        for clip in clips {
            for (time, _) in clip.keyframes() {
                let keyed = clip.keyed_at(time);
                let pose = rest.with(&keyed);
                let takes_over = |&&other: &&NodeId| {
                    let node = &rest.tree[other];
                    let is_shown = pose.is_keyed(other, "visible") && pose.is_visible(other);
                    is_shown && node.is_sprite() && !is_dressing(&node.name)
                };
                if pose.is_keyed(sprite, "visible") && !pose.is_visible(sprite) {
                    others.extend(keyed.keys().filter(takes_over));
                }
            }
        }
        let mut stage = Self::alone(rest, sprite);
        stage.sprites.extend(others);
        stage.shapes = shapes;
        stage
    }

    pub(super) fn sprite_node(
        &self,
        scene: &Arc<Path>,
        pairs: &[(NodeId, Pair)],
        clips: &Clips,
        cutter: &mut Cutter,
    ) -> Result<SpriteNode> {
        let Self { rest, sprite, .. } = *self;
        let tree = rest.tree;
        let lists = rest.frame_lists(sprite)?;
        let clips = self.clips(clips, &lists);
        // A shape that no animation switches on is switched on by a script.
        let switches_on = |shape: NodeId, clip: &Clip| {
            let is_on = |(time, _)| !rest.with(&clip.keyed_at(time)).is_set(shape, "disabled");
            clip.keyframes().into_iter().any(is_on)
        };
        let is_scripted: Vec<bool> = self
            .shapes
            .iter()
            .map(|&shape| !clips.iter().any(|clip| switches_on(shape, clip)))
            .collect();
        let mut animations = Vec::new();
        for clip in &clips {
            animations.extend(self.play(clip, &lists, &is_scripted, cutter)?);
        }
        if animations.is_empty() {
            return Err(Error::invalid("it never shows a picture").with_fix("give it one in Godot"));
        }

        let to_pixels = rest
            .showing(sprite, &lists)?
            .map(|showing| showing.to_pixels);
        let in_pixels = |&(other, bounds): &(NodeId, Rect)| {
            Some((to_pixels? * rest.between(other, sprite)?).bounds_of(bounds))
        };
        let companions = pairs
            .iter()
            .flat_map(|(_, pair)| &pair.companions)
            .filter_map(in_pixels);
        let region = rest.get(sprite, "region_rect").and_then(Value::rect);
        let shapes = || self.shapes.iter().copied();
        let shown = rest.get(sprite, "animation").map(Value::string);
        let region = region.filter(|_| !rest.is_set(sprite, "region_enabled"));
        Ok(SpriteNode {
            scene: scene.clone(),
            sprite: tree.path_of(sprite),
            shapes: shapes().map(|shape| tree.path_of(shape)).collect(),
            bodies: self.bodies(scene, pairs, &is_scripted),
            rest: resting_animation(&animations, shown),
            animations,
            companions: companions.reduce(Rect::union),
            is_automatic: false,
            is_instanced: shapes().all(|shape| tree.is_instanced(shape)),
            unused_region: region.filter(|region| region.w * region.h > 0.0),
            sources: shapes().map(|shape| tree[shape].source.clone()).collect(),
        })
    }

    /// The object's own body comes first. A shape that only a script switches on stands alone.
    fn bodies(&self, scene: &Path, pairs: &[(NodeId, Pair)], is_scripted: &[bool]) -> Vec<Body> {
        let nodes = &self.rest.tree.nodes;
        let mut bodies: BTreeMap<NodeId, Body> = BTreeMap::new();
        for (index, (shape, pair)) in pairs.iter().enumerate() {
            let owner = nodes[*shape]
                .parent
                .filter(|_| !is_scripted[index])
                .unwrap_or(*shape);
            let body = bodies.entry(owner).or_insert(Body {
                name: nodes[owner].name.clone(),
                shapes: Vec::new(),
                purpose: pair.purpose,
                is_felt: nodes[owner].class.ends_with("Body2D")
                    || contains_any(&nodes[owner].name, &HAZARDS)
                    || (owner == 0 && contains_any(&paths::stem(scene), &HAZARDS)),
            });
            body.shapes.push(index);
            body.purpose = body.purpose.min(pair.purpose);
        }
        let mut bodies: Vec<Body> = bodies.into_values().collect();
        bodies.order_by_key(|body| body.purpose);
        bodies
    }

    /// Those that change the sprite's picture or a shape, with only the tracks that bear on them.
    pub(super) fn clips(&self, all: &Clips, lists: &[FrameList]) -> Vec<Clip> {
        let mut concerned = self.rest.moving_apart(&self.shapes, &self.sprites);
        concerned.extend(self.sprites.iter().chain(&self.shapes));
        let mut clips: Vec<Clip> = Vec::new();
        for clip in all.touching(&concerned) {
            let mut clip = clip.clone();
            // Only a sprite that another takes over from is ever taken to be hidden.
            let is_swapped = |node: NodeId| self.sprites.len() > 1 && self.sprites.contains(&node);
            clip.tracks.retain(|track| {
                concerned.contains(&track.node)
                    && (track.property != "visible" || is_swapped(track.node))
            });
            // Two players' animations of one name are played together.
            match clips.iter_mut().find(|other| other.name == clip.name) {
                Some(other) => other.fill_from(clip),
                None => clips.push(clip),
            }
        }
        let picks_picture = |clip: &Clip| {
            let picks = |track: &Track| track.picks_picture() || track.property == "visible";
            clip.tracks
                .iter()
                .any(|track| self.sprites.contains(&track.node) && picks(track))
        };
        clips.retain(|clip| {
            picks_picture(clip)
                || clip
                    .tracks
                    .iter()
                    .any(|track| self.shapes.contains(&track.node))
        });

        // A player's animation is played together with the sprite's own that it picks, or that has its name.
        for list in lists {
            let Some((any, _)) = list.frames.first() else {
                continue;
            };
            let own = Clip::of_frames(list, self.sprite, any);
            let mut is_played = false;
            for clip in &mut clips {
                let picked = clip.lists_of(self.sprite);
                is_played |= picked.contains(&list.name);
                if picked.iter().eq([&list.name])
                    || (picked.is_empty() && clip.name.eq_ignore_ascii_case(&list.name))
                {
                    clip.fill_from(own.clone());
                    is_played = true;
                }
            }
            if !is_played {
                clips.push(own);
            }
        }
        if !clips.iter().any(picks_picture) {
            clips.insert(0, Clip::still());
        }
        clips
    }

    /// `None` if the sprite shows nothing in it.
    fn play(
        &self,
        clip: &Clip,
        lists: &[FrameList],
        is_scripted: &[bool],
        cutter: &mut Cutter,
    ) -> Result<Option<SceneAnimation>> {
        let mut keyframes = Vec::new();
        for (time, seconds) in clip.keyframes() {
            let keyed = clip.keyed_at(time);
            let pose = self.rest.with(&keyed);
            let shown = self.sprites.iter().find(|&&each| pose.is_visible(each));
            let sprite = *shown.unwrap_or(&self.sprite);
            let showing = match sprite == self.sprite {
                true => pose.showing(sprite, lists)?,
                false => pose.showing(sprite, &pose.frame_lists(sprite)?)?,
            };
            let Some(showing) = showing else {
                continue;
            };
            let to_scene = pose.to_scene(sprite);
            let from_pixels = showing.to_pixels.undone();
            let mut shapes = Vec::new();
            for (&shape, &is_scripted) in self.shapes.iter().zip(is_scripted) {
                let collider = pose
                    .collider(shape)?
                    .filter(|_| is_scripted || !pose.is_set(shape, "disabled"));
                let own = pose.own_transform(sprite);
                let fields = match pose.resource(shape, "shape") {
                    _ if pose.tree.is_within(sprite, shape) => {
                        PlaceFields::OfSprite(own * from_pixels, own.origin)
                    }
                    Ok(Some(resource)) if resource.is_godot_3 => PlaceFields::Godot3,
                    _ => PlaceFields::Position,
                };
                let place = |collider| {
                    let flaw = pose.flaw(shape, &collider);
                    let to_pixels = showing.to_pixels * pose.between(shape, sprite)?;
                    let mut placed =
                        Placed::new(collider, [to_pixels, pose.own_transform(shape)], fields)?;
                    placed.flaw = flaw;
                    placed.to_view = to_scene * from_pixels;
                    Some(placed)
                };
                shapes.push(collider.and_then(place));
            }
            keyframes.push(Keyframe {
                frame: cutter.frame_of(&showing.texture)?,
                texture: showing.texture,
                seconds,
                scale: to_scene.scale(),
                shapes,
            });
        }
        let animation = (!clip.tracks.is_empty()).then(|| clip.name.clone());
        Ok((!keyframes.is_empty()).then_some(SceneAnimation {
            name: animation,
            loops: clip.loops,
            keyframes,
        }))
    }
}

/// The one that is called so, or else the one that the editor shows, or else one that loops.
fn resting_animation(animations: &[SceneAnimation], shown: Option<String>) -> usize {
    let shown = shown.unwrap_or("default".into());
    let rank = |animation: &&SceneAnimation| match &animation.name {
        None => 0,
        Some(name) if name.to_lowercase().contains("idle") => 0,
        Some(name) if *name == shown => 1,
        Some(_) if animation.loops => 2,
        Some(_) => 3,
    };
    animations.iter().position_min_by_key(rank).unwrap_or(0)
}
