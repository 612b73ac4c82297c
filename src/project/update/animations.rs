//! Renews the hitbox file's animations. One that was edited is kept whole.

use std::collections::HashMap;

use serde_json::json;

use super::canonical;
use super::document::Item;
use super::earlier::Entry;
use super::record::PROVENANCE;
use super::sprites::{Art, Speller};
use crate::hitboxes::AnimationEntry;

const PLAYBACK_FIELDS: [&str; 3] = ["frames", "steps", "repeat"];

fn hash_of(item: &Item) -> String {
    let playback = PLAYBACK_FIELDS.map(|field| item.fields.get(field));
    canonical::hash(&json!([item.text("name"), playback]))
}

pub(super) fn mark_fitted(item: &mut Item) {
    item.fields.insert(PROVENANCE.into(), hash_of(item).into());
}

fn is_hand_made(item: &Item) -> bool {
    item.text(PROVENANCE) != hash_of(item)
}

/// Whether it holds anything that could not be made again.
pub(super) fn is_precious(item: &Item) -> bool {
    let is_known = |field: &str| {
        PLAYBACK_FIELDS.contains(&field) || ["file", "name", PROVENANCE].contains(&field)
    };
    is_hand_made(item) || !item.fields.keys().all(|field| is_known(field))
}

/// The `fresh` animations of a sprite, with what is precious in its `old` ones.
pub(super) fn renewed(
    fresh: &[AnimationEntry],
    mut old: Vec<Item>,
    gives_up_edits: bool,
) -> Vec<Item> {
    let mut items = Vec::new();
    for entry in fresh {
        let is_namesake =
            |item: &Item| item.text("file") == entry.file && item.text("name") == entry.name;
        let mut item = match old.iter().position(is_namesake) {
            Some(place) => old.remove(place),
            None => Item {
                fields: canonical::fields_of(entry),
                place: None,
            },
        };
        if item.place.is_none() || gives_up_edits || !is_hand_made(&item) {
            item.fields.extend(canonical::fields_of(entry));
            mark_fitted(&mut item);
        }
        items.push(item);
    }
    items.extend(
        old.into_iter()
            .filter(|item| is_precious(item) && !gives_up_edits),
    );
    items
}

/// The `old` animations of each sprite, and last those of none. They follow their file if its
/// `entries` have moved.
pub(super) fn by_sprite(
    old: &[Item],
    art: &Art,
    entries: &[Vec<Option<&Entry>>],
    speller: &Speller,
) -> Vec<Vec<Item>> {
    // Runs of numbered files in one folder all have that folder as their file, so they go by name.
    let mut owners: HashMap<(String, Option<&str>), (usize, String)> = HashMap::new();
    for (index, sprite) in art.sprites.iter().enumerate().filter(|_| !old.is_empty()) {
        for source in &sprite.parts.sources {
            let file = speller.spell(&source.file);
            let is_run = source
                .frames
                .first()
                .is_some_and(|frame| *frame.file != source.file);
            let name = source
                .animations
                .first()
                .filter(|_| is_run)
                .map(|run| run.name.as_str());
            owners.insert((file.clone(), name), (index, file.clone()));
            owners.entry((file.clone(), None)).or_insert((index, file));
        }
    }
    for (index, (sprite, entries)) in art.sprites.iter().zip(entries).enumerate() {
        for (frame, entry) in sprite.frames.iter().zip(entries) {
            if let Some(entry) = entry.filter(|entry| entry.identity.file != frame.file) {
                owners
                    .entry((entry.identity.file.clone(), None))
                    .or_insert((index, frame.file.clone()));
            }
        }
    }
    let mut by_sprite = vec![Vec::new(); art.sprites.len() + 1];
    for item in old {
        let key = |name| (item.text("file").to_string(), name);
        let owner = owners
            .get(&key(Some(item.text("name"))))
            .or(owners.get(&key(None)));
        let mut item = item.clone();
        match owner.cloned() {
            Some((index, file)) => {
                item.fields.insert("file".into(), file.into());
                by_sprite[index].push(item);
            }
            None => by_sprite[art.sprites.len()].push(item),
        }
    }
    by_sprite
}
