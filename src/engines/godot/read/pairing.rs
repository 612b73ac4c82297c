//! Finds the sprite that each collision shape stands for.
//!
//! The tree says where to look: in the shape's own body first, and then in the object that holds
//! that body. Where it leaves a choice, the sprite whose art lies most like the shape is taken. A
//! body that only shares a level with some sprites is paired only if their places plainly agree.

use std::collections::HashMap;

use super::pose::Pose;
use super::tree::NodeId;
use crate::engines::survey::{Cutter, PlaceFields, Placed, Purpose, contains_any};
use crate::error::{Error, Result};
use crate::geometry::{Affine, Rect};

/// Sprites with these in their names only dress an object up.
const DRESSING: [&str; 19] = [
    "bubble",
    "speech",
    "emote",
    "prompt",
    "hint",
    "shadow",
    "glow",
    "light",
    "effect",
    "fx",
    "outline",
    "halo",
    "aura",
    "particle",
    "indicator",
    "health",
    "cursor",
    "crosshair",
    "flash",
];
/// An area with one of these in its name marks a place, whatever sprite is there.
const ZONES: [&str; 12] = [
    "door",
    "enter",
    "entrance",
    "portal",
    "zone",
    "exit",
    "dialog",
    "talk",
    "trigger",
    "interact",
    "detect",
    "transition",
];
/// A scene with more sprites than this beside its bodies is a level, and no single object.
const MAX_PROP_SPRITES: usize = 3;
/// Such a sprite counts this much, and a hidden one that much, beside any other.
const DRESSING_WEIGHT: f64 = 0.01;
const HIDDEN_WEIGHT: f64 = 0.2;
/// A shape is of a sprite's size if its box has between these shares of the area of the art's.
const LIKE_SIZES: std::ops::Range<f64> = 0.08..4.0;
/// In a level, this share of a shape must lie on a sprite for them to be paired.
const MIN_SHARE_ON_ART: f64 = 0.5;

/// A sprite that has some art at rest.
#[derive(Clone, Copy)]
struct Art {
    /// The box round its solid pixels, in its own coordinates.
    bounds: Rect,
    weight: f64,
}

/// How a sprite's art lies beside one shape. Both boxes are in the sprite's coordinates.
#[derive(Clone, Copy)]
struct Match {
    sprite: NodeId,
    art: Art,
    shape: Rect,
}

impl Match {
    fn share_on_art(&self) -> f64 {
        self.shape.shared_area(&self.art.bounds) / area(self.shape)
    }

    fn is_of_like_size(&self) -> bool {
        LIKE_SIZES.contains(&(area(self.shape) / area(self.art.bounds)))
    }

    /// Whether no more than the art's own length lies between the two.
    fn is_near(&self) -> bool {
        let art = self.art.bounds;
        self.shape.overlaps(&art.grown(art.longer_side()))
    }

    /// The boxes' intersection over their union. Of sprites that it misses, the nearest wins.
    fn score(&self) -> f64 {
        const NEARNESS_WEIGHT: f64 = 0.05;

        let both = area(self.shape) + area(self.art.bounds);
        let nearness = both / area(self.shape.union(self.art.bounds));
        self.art.weight * (self.shape.iou(&self.art.bounds) + NEARNESS_WEIGHT * nearness.min(1.0))
    }
}

fn area(rect: Rect) -> f64 {
    rect.w * rect.h
}

/// Of equals, the first.
fn best(matches: impl Iterator<Item = Match>) -> Option<Match> {
    matches.min_by(|a, b| b.score().total_cmp(&a.score()))
}

#[derive(Clone)]
pub(crate) struct Pair {
    pub(crate) sprite: NodeId,
    pub(crate) purpose: Purpose,
    /// The object's other sprites that the shape lies on.
    pub(crate) companions: Vec<(NodeId, Rect)>,
}

pub(crate) struct Pairer<'a, 'c> {
    rest: Pose<'a>,
    cutter: &'a mut Cutter<'c>,
    /// By the sprite.
    arts: HashMap<NodeId, Result<Option<Art>>>,
    /// The sprites that belong to a node.
    sprites_of: HashMap<NodeId, Vec<NodeId>>,
    /// The same, each with the box round its art in the scene. `None` if it cannot be read.
    places: HashMap<NodeId, Vec<(NodeId, Option<Rect>)>>,
    /// For sprites that were wanted and could not be read.
    pub(crate) errors: Vec<Error>,
}

impl<'a, 'c> Pairer<'a, 'c> {
    pub(crate) fn new(rest: Pose<'a>, cutter: &'a mut Cutter<'c>) -> Self {
        Self {
            rest,
            cutter,
            arts: HashMap::new(),
            sprites_of: HashMap::new(),
            places: HashMap::new(),
            errors: Vec::new(),
        }
    }

    /// `shapes` are the shape nodes of `body`. For each, its pair or the reason that it has none.
    /// Fails with the reason if none of them can have one.
    pub(crate) fn pair(
        &mut self,
        body: NodeId,
        shapes: &[NodeId],
    ) -> Result<Vec<Result<Pair, String>>, &'static str> {
        let tree = self.rest.tree;
        if !tree[body].is_collision_object() {
            return Err("its parent is no body or area, so Godot ignores it");
        }
        let mut ancestry = tree.ancestry(body);
        let holder = ancestry.find(|&holder| !self.sprites_of(holder).is_empty());
        let holder = holder.ok_or("it has no sprite")?;
        let sprite_count = self.sprites_of(holder).len();
        let sprites = self.candidates(holder, shapes);
        if sprites.is_empty() {
            return Err("it has no sprite of its own");
        }
        let matches: Vec<Result<Vec<Match>, String>> = shapes
            .iter()
            .map(|&shape| self.matches(shape, &sprites))
            .collect();

        let is_body = |node: NodeId| tree[node].is_collision_object();
        let is_in_object =
            holder == body || tree[holder].is_sprite() || tree.ancestry(holder).any(is_body);
        let is_lone_prop = || {
            let bodies = || {
                tree.below(holder, |_| true)
                    .into_iter()
                    .filter(|&node| is_body(node))
            };
            sprite_count <= MAX_PROP_SPRITES && bodies().count() <= 2
        };
        // A body's shapes stay together on the sprite that suits one of them best.
        let main = best(matches.iter().flatten().flatten().copied()).map(|main| main.sprite);
        let choose = |matches: &[Match]| {
            let all = || matches.iter().copied();
            let of_main = all().find(|each| Some(each.sprite) == main);
            let chosen = of_main
                .filter(|main| shapes.len() == 1 || main.share_on_art() > 0.0)
                .or_else(|| best(all().filter(|each| each.share_on_art() > 0.0)));
            // A character may have parts in the air. A level's walls round its picture are no parts of that.
            let is_moving = !tree[body].class.starts_with("Static");
            let chosen = chosen.or(of_main.filter(|main| is_moving && main.is_of_like_size()));
            let agrees = |each: &Match| match each.share_on_art() {
                share if !each.is_of_like_size() => {
                    share > 0.0 && holder == 0 && is_lone_prop() && tree[body].class == "Area2D"
                }
                // A room's sensor has nothing to do with its only torch.
                _ if tree[body].class == "Area2D" && !each.is_near() => false,
                share => share >= MIN_SHARE_ON_ART || is_lone_prop(),
            };
            chosen.filter(|each| is_in_object || agrees(each))
        };
        // With a ray for legs, the rest of a body is not meant to cover the art.
        let is_whole = matches.iter().all(Result::is_ok);
        let least_purpose = if is_whole {
            Purpose::Own
        } else {
            Purpose::Reach
        };
        let pair = |(matches, &shape): (Result<Vec<Match>, String>, &NodeId)| {
            let matches = matches?;
            let chosen = choose(&matches).ok_or("it has no sprite of its own")?;
            let is_companion = |other: &&Match| {
                other.sprite != chosen.sprite
                    && other.art.weight == 1.0
                    && other.share_on_art() > 0.0
            };
            // An area that only shares a level with a sprite, or has only a speech bubble, is not held to it.
            let is_area = tree[body].class == "Area2D";
            let is_in_level =
                !is_in_object && (holder != 0 || !is_lone_prop() || chosen.share_on_art() == 0.0);
            let is_zone = is_area
                && (is_in_level
                    || chosen.art.weight <= DRESSING_WEIGHT
                    || [body, holder]
                        .iter()
                        .any(|&node| contains_any(&tree[node].name, &ZONES)));
            Ok(Pair {
                sprite: chosen.sprite,
                purpose: if is_zone {
                    Purpose::Reach
                } else {
                    self.purpose(shape, body, holder).max(least_purpose)
                },
                companions: matches
                    .iter()
                    .filter(is_companion)
                    .map(|other| (other.sprite, other.art.bounds))
                    .collect(),
            })
        };
        Ok(matches.into_iter().zip(shapes).map(pair).collect())
    }

    /// The sprites of `holder`. Where it has many, only those that `shapes` lie on.
    fn candidates(&mut self, holder: NodeId, shapes: &[NodeId]) -> Vec<NodeId> {
        const MANY: usize = 32;
        let rest = self.rest;
        if self.sprites_of(holder).len() <= MANY {
            return self.sprites_of(holder).to_vec();
        }
        if !self.places.contains_key(&holder) {
            let mut places = Vec::new();
            for sprite in self.sprites_of(holder).to_vec() {
                if let Some(art) = self.art_of(sprite).transpose() {
                    let place = |art: Art| rest.to_scene(sprite).bounds_of(art.bounds);
                    places.push((sprite, art.ok().map(place)));
                }
            }
            self.places.insert(holder, places);
        }
        let in_scene = |&shape: &NodeId| {
            let bounds = rest.collider(shape).ok()??.to_shape()?.bounds();
            Some(rest.to_scene(shape).bounds_of(bounds))
        };
        let bounds = shapes
            .iter()
            .filter_map(in_scene)
            .reduce(Rect::union)
            .unwrap_or_default();
        let near = self.places[&holder]
            .iter()
            .filter(|(_, art)| art.is_none_or(|art| art.overlaps(&bounds)));
        near.map(|&(sprite, _)| sprite).collect()
    }

    /// The node itself if it is a sprite, and those below it that are in no other body.
    fn sprites_of(&mut self, holder: NodeId) -> &[NodeId] {
        let tree = self.rest.tree;
        self.sprites_of.entry(holder).or_insert_with(|| {
            let below = tree.below(holder, |node| {
                !node.is_collision_object() && node.class != "CanvasLayer"
            });
            std::iter::once(holder)
                .chain(below)
                .filter(|&node| tree[node].is_sprite())
                .collect()
        })
    }

    fn matches(&mut self, node: NodeId, sprites: &[NodeId]) -> Result<Vec<Match>, String> {
        let collider = self
            .rest
            .collider(node)
            .map_err(|error| self.note(error.at("its shape cannot be read")))?;
        let unmoved = [Affine::IDENTITY; 2];
        let shape = collider.and_then(|own| Placed::new(own, unmoved, PlaceFields::Position));
        let bounds = shape
            .ok_or("its shape has no area, or is set by a script")?
            .shape
            .bounds();
        let mut matches = Vec::new();
        let mut reason = "its sprite has no picture, unless a script gives it one".to_string();
        let mut is_main_unread = false;
        for &sprite in sprites {
            match (self.art_of(sprite), self.rest.between(node, sprite)) {
                (Ok(Some(art)), Some(to_sprite)) => matches.push(Match {
                    sprite,
                    art,
                    shape: to_sprite.bounds_of(bounds),
                }),
                // A gradient or the like is an effect, and not worth a warning.
                (Err(error), _) if error.file().is_none() => reason = error.message().into(),
                (Err(error), _) => reason = self.note(error.at("its sprite cannot be read")),
                _ => {}
            }
            is_main_unread |= matches.last().is_none_or(|last| last.sprite != sprite)
                && self.weight_of(sprite) == 1.0;
        }
        // A shadow is no stand-in for the sprite that casts it.
        matches.retain(|each| !is_main_unread || each.art.weight > DRESSING_WEIGHT);
        if matches.is_empty() {
            Err(reason)
        } else {
            Ok(matches)
        }
    }

    /// Keeps the error, and returns it as a reason.
    fn note(&mut self, error: Error) -> String {
        let reason = error.message().to_string();
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
        reason
    }

    fn art_of(&mut self, sprite: NodeId) -> Result<Option<Art>> {
        if let Some(art) = self.arts.get(&sprite) {
            return art.clone();
        }
        let art = self.read_art(sprite);
        self.arts.entry(sprite).or_insert(art).clone()
    }

    fn read_art(&mut self, sprite: NodeId) -> Result<Option<Art>> {
        let Some(showing) = self.rest.showing(sprite, &self.rest.frame_lists(sprite)?)? else {
            return Ok(None);
        };
        let frame = self.cutter.frame_of(&showing.texture)?;
        // An animation may start on an empty frame.
        let pixels = frame.mask.rect().unwrap_or(frame.canvas());
        let bounds = showing
            .to_pixels
            .inverse()
            .map(|to_own| to_own.bounds_of(pixels.into()));
        Ok(bounds.map(|bounds| Art {
            bounds,
            weight: self.weight_of(sprite),
        }))
    }

    fn weight_of(&self, sprite: NodeId) -> f64 {
        if is_dressing(&self.rest.tree[sprite].name) {
            DRESSING_WEIGHT
        } else if self.rest.is_visible(sprite) {
            1.0
        } else {
            HIDDEN_WEIGHT
        }
    }

    /// `holder` is the node that the sprites belong to.
    fn purpose(&self, shape: NodeId, body: NodeId, holder: NodeId) -> Purpose {
        let tree = self.rest.tree;
        let mut on_the_way = tree.ancestry(shape).take_while(|&node| node != holder);
        let is_reaching = on_the_way.any(|node| Purpose::is_named_to_reach(&tree[node].name));
        let is_within_body = tree
            .ancestry(body)
            .skip(1)
            .any(|node| tree[node].is_collision_object());
        // Beside a hurtbox, a hitbox is what deals the damage.
        let is_named = |node: NodeId, word: &str| contains_any(&tree[node].name, &[word]);
        let mut siblings = tree[body]
            .parent
            .iter()
            .flat_map(|&parent| &tree[parent].children);
        let is_attack = holder != body
            && is_named(body, "hit")
            && siblings.any(|&other| other != body && is_named(other, "hurt"));
        if is_reaching || is_attack || self.rest.is_set(shape, "disabled") {
            Purpose::Reach
        } else if holder != body
            && (is_within_body || contains_any(&tree[body].name, &["hurt", "hit"]))
        {
            Purpose::Further
        } else {
            Purpose::Own
        }
    }
}

pub(super) fn is_dressing(name: &str) -> bool {
    contains_any(name, &DRESSING)
}
