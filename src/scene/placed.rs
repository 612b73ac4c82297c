//! A finished scene.

use std::collections::HashMap;
use std::path::PathBuf;

use super::pending::Sprite;
use crate::collide::{Query, World};
use crate::error::Warning;
use crate::source::Frame;

/// Sprites read from arguments and scene files, placed in a [`World`] under the same indices.
#[derive(Debug)]
pub struct Scene {
    pub(super) world: World,
    pub(super) frames: Vec<Frame>,
    /// For each body, its index in `frames`.
    pub(super) frame_of_body: Vec<u32>,
    pub(super) sprites: Vec<Sprite>,
    /// The sprites' own names, end to end.
    pub(super) names: String,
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
        Some(&self.frames[self.frame_of_body[body as usize] as usize])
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
        let mut repeated = HashMap::new();
        for sprite in 0..self.sprites.len() {
            repeated
                .entry(self.name(sprite))
                .and_modify(|repeated| *repeated = true)
                .or_insert(false);
        }
        move |sprite| match self.name(sprite) {
            name if repeated.get(name) == Some(&true) => format!("{name} [{sprite}]"),
            name => name.into(),
        }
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
