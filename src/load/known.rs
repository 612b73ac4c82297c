//! Art that a project already has. It stays cut and fitted as it was, until its rules change.

use std::collections::HashMap;
use std::path::Path;

use super::read::read_file;
use crate::hitboxes::{StoredArt, StoredHitboxes, fingerprint};
use crate::mask::Region;
use crate::options::{Group, ReadOptions, Slicing};
use crate::source::decode;

/// Gives `options` what was settled for `file`. Returns whether that takes in its cut.
pub(super) fn settle(stored: &StoredHitboxes, file: &Path, options: &mut ReadOptions) -> bool {
    let Some(art) = stored
        .art_of(file)
        .or_else(|| moved_art(stored, file, options))
    else {
        return false;
    };
    if !options.has_roles() {
        options.roles.fit = options.roles.fit.or(stored.settled_fit(art));
    }
    keep_cut(stored, art, options)
}

fn keep_cut(stored: &StoredHitboxes, art: &StoredArt, options: &mut ReadOptions) -> bool {
    let [before, now] =
        [stored.options_of(art), &options.given].map(|rules| rules.only(&[Group::Cutting]));
    let is_open = matches!(options.slicing, Slicing::IfSheet | Slicing::Auto);
    let is_kept = is_open && before.difference(&now).is_none();
    if is_kept {
        stored.pin_cut(art, options);
    }
    is_kept
}

/// Art that is gone from its place, and whose frames `file` has if it is cut in the same way.
fn moved_art<'a>(
    stored: &'a StoredHitboxes,
    file: &Path,
    options: &ReadOptions,
) -> Option<&'a StoredArt> {
    let mut missing = stored.missing_art().peekable();
    missing.peek()?;
    let (width, height) = decode::dimensions(file).ok()?;
    // By the size of a frame, so that the file is read once for each.
    let mut fingerprints = HashMap::new();
    missing.find(|art| {
        let entries = || stored.entries_for(art);
        let size = stored.file.frames[art.entries[0]].size;
        let needed = art.entries.len() as u64 * Region::whole(size).area();
        let has_room = match art.entries.len() {
            1 => size == (width, height),
            _ => needed <= Region::whole((width, height)).area(),
        };
        let read = || {
            let mut options = options.clone();
            keep_cut(stored, art, &mut options);
            let frames = read_file(file, &options.into())
                .map(|source| source.frames)
                .unwrap_or_default();
            Vec::from_iter(frames.iter().map(|frame| fingerprint(&frame.mask)))
        };
        has_room && {
            let found = fingerprints.entry(size).or_insert_with(read).iter();
            let stored = entries().map(|entry| entry.fingerprint.as_ref());
            found.map(Some).eq(stored)
        }
    })
}
