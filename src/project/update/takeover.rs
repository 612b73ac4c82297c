//! Tells the fitted hitboxes from the hand-made ones in a file that `export` wrote.
//!
//! Such a file has one checksum, which says only whether anything was edited. If something was, the
//! export is repeated, and whatever does not come out the same is hand-made.

use std::collections::HashMap;
use std::path::Path;

use super::document::Item;
use super::record::{PROVENANCE, Record};
use super::{animations, canonical};
use crate::export::ExportOptions;
use crate::export::project::fit_entries;
use crate::files::paths;
use crate::hitboxes::{AnimationEntry, HitboxFile, Sprite};
use crate::input::Batch;
use crate::source::ReadOptions;

/// Gives the entries of `stored`, whose text is at `path`, the provenance that they lack.
pub(super) fn mark_fitted(
    stored: &HitboxFile,
    text: &str,
    path: &Path,
    frames: &mut [Item],
    listed: &mut [Item],
) {
    if stored.is_all_fitted(text) {
        for item in frames {
            item.fields = Record::fitted(std::mem::take(&mut item.fields)).fields;
        }
        return listed.iter_mut().for_each(animations::mark_fitted);
    }
    let folder = paths::folder_of(path);
    let identity = |written: &str| paths::identity(&paths::resolve(folder, written));
    let sprites = repeat_export(stored, folder);

    let entries = sprites.iter().flat_map(|sprite| &sprite.frames);
    let by_frame: HashMap<_, _> = entries
        .map(|entry| ((identity(&entry.file), entry.name.as_str()), entry))
        .collect();
    for item in frames {
        let Some(&entry) = by_frame.get(&(identity(item.text("file")), item.text("name"))) else {
            continue;
        };
        let mut again = entry.clone();
        again.file = item.text("file").into();
        let marks = Record::fitted(canonical::fields_of(&again))
            .fields
            .remove(PROVENANCE);
        item.fields
            .extend(marks.map(|marks| (PROVENANCE.into(), marks)));
    }

    let entries = sprites.iter().flat_map(|sprite| &sprite.animations);
    let by_name: HashMap<_, _> = entries
        .map(|entry| ((identity(&entry.file), &entry.name), entry))
        .collect();
    for (item, old) in listed.iter_mut().zip(&stored.animations) {
        // Release 0.1.0 wrote no steps.
        let is_same = |again: &&AnimationEntry| {
            let plays_alike = old.steps == again.steps && old.repeat == again.repeat;
            old.frames == again.frames && (old.steps.is_empty() || plays_alike)
        };
        if by_name
            .get(&(identity(&old.file), &old.name))
            .copied()
            .filter(is_same)
            .is_some()
        {
            animations::mark_fitted(item);
        }
    }
}

/// Art that fails is left out.
fn repeat_export(stored: &HitboxFile, folder: &Path) -> Vec<Sprite> {
    let choice = &stored.options.choice;
    let mut options = ExportOptions::default().choosing(choice);
    // Release 0.1.0 wrote no keys, and always chose a kind by its error.
    options.by_max_error |= stored.frames.iter().all(|entry| entry.key.is_empty());
    options.read = ReadOptions {
        roles: choice.by_role.clone().unwrap_or_default(),
        rules: stored.rules(folder, ReadOptions::clone),
        ..stored.options.read.clone()
    };
    let inputs: Vec<_> = stored
        .inputs
        .iter()
        .map(|input| paths::resolve(folder, input))
        .collect();
    let spell = |art: &Path| paths::relative(art, folder);
    let results =
        Batch::find(&inputs, &options.read).read(|source| fit_entries(source, &options, &spell));
    results
        .into_iter()
        .flatten()
        .flatten()
        .map(|(sprite, _)| sprite)
        .collect()
}
