//! A finished scene.

use std::path::PathBuf;

use itertools::Itertools;

use super::pending::Sprite;
use super::place::{Place, Places};
use crate::collide::{Pair, Query, World};
use crate::error::Warning;
use crate::geometry::{Point, Rect};
use crate::source::Frame;

/// Sprites read from arguments and scene files, placed in a [`World`] under the same indices.
#[derive(Debug)]
pub struct Scene {
    pub(super) world: World,
    /// `None` for a tile that no sprite shows.
    pub(super) frames: Vec<Option<Frame>>,
    /// For each body, its index in `frames`.
    pub(super) frame_of_body: Vec<u32>,
    pub(super) sprites: Vec<Sprite>,
    /// The sprites' own names, end to end.
    pub(super) names: String,
    pub(super) places: Places,
    pub(super) between: Option<[Vec<usize>; 2]>,
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<Warning>,
}

impl Scene {
    /// The placed sprites.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The frame that a sprite shows, or `None` if there is no such sprite.
    pub fn frame(&self, sprite: usize) -> Option<&Frame> {
        let body = self.sprites.get(sprite)?.body;
        self.frames[self.frame_of_body[body as usize] as usize].as_ref()
    }

    /// A sprite's own name, or else its frame's; empty if there is no such sprite.
    pub fn name(&self, sprite: usize) -> &str {
        let Some(frame) = self.frame(sprite) else {
            return "";
        };
        let start = sprite
            .checked_sub(1)
            .map_or(0, |before| self.sprites[before].name_end);
        let own_name = &self.names[start..self.sprites[sprite].name_end];
        if own_name.is_empty() {
            &frame.name
        } else {
            own_name
        }
    }

    /// A way to name each sprite for people: a name that several share is followed by the sprite's
    /// index.
    pub fn labels(&self) -> impl Fn(usize) -> String + '_ {
        let counts = (0..self.sprites.len()).counts_by(|sprite| self.name(sprite));
        move |sprite| match self.name(sprite) {
            name if counts.get(name) > Some(&1) => format!("{name} [{sprite}]"),
            name => name.into(),
        }
    }

    /// Whether any of it comes from a level's editor.
    pub fn is_level(&self) -> bool {
        !self.places.is_empty()
    }

    /// Where a sprite is in its level's editor, if it comes from one.
    pub fn place(&self, sprite: usize) -> Option<Place<'_>> {
        self.places.of(sprite)
    }

    /// Whether a pair is two tiles of one layer, which are meant to meet. None is, if the scene was
    /// read for the pairs between two groups.
    pub fn is_among_tiles(&self, pair: &Pair) -> bool {
        let (a, b) = pair.sprites();
        self.between.is_none() && self.places.are_tiles_of_one_layer(a, b)
    }

    pub(crate) fn is_tile(&self, sprite: usize) -> bool {
        self.places.are_tiles_of_one_layer(sprite, sprite)
    }

    /// Where a pair meets: the middle of what their rects share, or of the gap between those.
    pub fn position_of(&self, pair: &Pair) -> Point {
        self.meeting_area(pair).center()
    }

    pub(crate) fn meeting_area(&self, pair: &Pair) -> Rect {
        let (a, b) = pair.sprites();
        let [a, b] = [a, b].map(|sprite| self.bounds(sprite));
        a.within(b).union(b.within(a))
    }

    /// A sprite's rect, or that of its hitbox if it has no art.
    pub(crate) fn bounds(&self, sprite: usize) -> Rect {
        let of_hitbox = || self.world.hitbox(sprite)?.bounds();
        self.world
            .rect(sprite)
            .or_else(of_hitbox)
            .unwrap_or_default()
    }

    /// Of the two groups that the scene was read for, the one that covers less. Between coins and
    /// walls, the coins are what is asked about.
    pub(crate) fn smaller_group(&self) -> Option<&[usize]> {
        let area = |group: &[usize]| -> f64 {
            let rects = group.iter().map(|&sprite| self.bounds(sprite));
            rects.map(|rect| rect.w * rect.h).sum()
        };
        let [first, second] = self.between.as_ref()?;
        Some(if area(first) <= area(second) {
            first
        } else {
            second
        })
    }

    /// `query`, narrowed to the two groups of
    /// [`SceneOptions::between`](super::SceneOptions::between) if it has any.
    pub fn between(&self, query: Query) -> Query {
        match self.between.clone() {
            Some([first, second]) => query.between(first, second),
            None => query,
        }
    }

    /// Every file that was read for it.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// What looks wrong in it.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
