//! Merges a sprite's animations. One that was edited is kept, and follows its frames.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::Merge;
use crate::hitboxes::AnimationEntry;
use crate::project::update::sprites::SpriteArt;

impl Merge<'_> {
    /// An animation follows its file if that file's entries have moved.
    pub(super) fn animations_by_sprite(&self, old: &[AnimationEntry]) -> Vec<Vec<AnimationEntry>> {
        // Runs of numbered files in one folder all have that folder as their file, so names count too.
        let mut owners: HashMap<(String, Option<&String>), (usize, String)> = HashMap::new();
        let sprites = self.art.sprites.iter().filter(|_| !old.is_empty());
        for (index, SpriteArt { source, .. }) in sprites.enumerate() {
            let animations = source.animations.iter();
            let named = animations.map(|each| (source.part_of(each.frames[0]).0, Some(&each.name)));
            let parts = source.parts.iter().map(|(file, _)| file);
            let parts = parts.chain([&source.file]);
            for (file, name) in named.chain(parts.map(|file| (file.as_path(), None))) {
                let file = self.relative.spell(file);
                owners.entry((file.clone(), name)).or_insert((index, file));
            }
        }
        for (index, (sprite, entries)) in self.art.sprites.iter().zip(&self.entries).enumerate() {
            for (frame, old) in sprite.frames.iter().zip(entries) {
                if let Some(old) = old.filter(|old| old.entry.file != frame.file) {
                    owners
                        .entry((old.entry.file.clone(), None))
                        .or_insert((index, frame.file.clone()));
                }
            }
        }
        let mut by_sprite = vec![Vec::new(); self.art.sprites.len() + 1];
        for mut entry in old.iter().cloned() {
            let owner = |name| owners.get(&(entry.file.clone(), name)).cloned();
            let (index, file) = owner(Some(&entry.name))
                .or(owner(None))
                .unwrap_or((self.art.sprites.len(), entry.file.clone()));
            if file != entry.file {
                entry.file = file;
                entry.span = None;
            }
            by_sprite[index].push(entry);
        }
        by_sprite
    }

    pub(super) fn renew_animations(
        &self,
        index: usize,
        mut fresh: Vec<AnimationEntry>,
        animations: &mut Vec<AnimationEntry>,
    ) {
        let gives_up_edits = self
            .pairs(index)
            .all(|(frame, _)| self.is_among(frame, &self.refit));
        self.follow_frames(index, animations);
        let files = self.entries[index]
            .iter()
            .flatten()
            .map(|old| &old.entry.file);
        let rules = files.unique().filter_map(|file| self.rules.get(file));
        let known: HashSet<&String> = rules.flat_map(|rules| &rules.animations).collect();
        let was_deleted =
            |name: &String| known.contains(name) && animations.iter().all(|old| old.name != *name);
        fresh.retain(|animation| gives_up_edits || !was_deleted(&animation.name));
        *animations = merge_animations(fresh, std::mem::take(animations), gives_up_edits);
    }

    /// Hand-made animations go on playing the same frames, wherever those are now.
    fn follow_frames(&self, index: usize, animations: &mut [AnimationEntry]) {
        let source = &self.art.sprites[index].source;
        for animation in animations.iter_mut().filter(|each| each.is_hand_made) {
            let mut new_indices = HashMap::new();
            for (place, old) in self.entries[index].iter().enumerate() {
                let (part, first) = source.part_of(place);
                if let Some(old) =
                    old.filter(|old| !old.is_orphan && self.relative.spell(part) == animation.file)
                {
                    new_indices.insert(old.entry.index, place - first);
                }
            }
            animation.follow(&|frame| new_indices.get(&frame).copied());
        }
    }
}

/// The `fresh` animations of a sprite. One that was edited is kept whole.
fn merge_animations(
    fresh: Vec<AnimationEntry>,
    mut old: Vec<AnimationEntry>,
    gives_up_edits: bool,
) -> Vec<AnimationEntry> {
    let mut merged = Vec::new();
    for mut entry in fresh {
        if let Some(place) = old
            .iter()
            .position(|old| old.file == entry.file && old.name == entry.name)
        {
            let old = old.remove(place);
            let is_unchanged =
                !old.is_hand_made && !old.has_default_steps && old.plays_like(&entry);
            if is_unchanged || (old.is_hand_made && !gives_up_edits) {
                entry = old;
            } else {
                entry.own_fields = old.own_fields;
            }
        }
        merged.push(entry);
    }
    merged.extend(
        old.into_iter()
            .filter(|old| old.has_user_edits() && !gives_up_edits),
    );
    merged
}
