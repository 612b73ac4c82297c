//! Merges freshly fitted entries with the previous ones, and settles those that are left without art.

mod animations;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::zip;
use std::path::PathBuf;

use itertools::{Itertools, iproduct, izip};

use super::change::{Change, ChangeKind, FrameName, orphan_reminder, review_reminder};
use super::pairing::{Candidate, Identity, pair};
use super::sprites::{Art, RelativePaths, fit_entries};
use crate::engines::writer::mark::Intent;
use crate::engines::writer::{History, Past};
use crate::error::{Error, Result, Warning};
use crate::files::paths::{self, Anchor};
use crate::hitboxes::{
    AnimationEntry, ArtEntry, FrameEntry, HitboxFile, Listed, Sprite, content_hash,
};

/// The new lists of the hitbox file, or one sprite's share of them, and what to say of them.
#[derive(Default)]
pub(super) struct Merged {
    pub(super) frames: Vec<FrameEntry>,
    pub(super) orphans: Vec<FrameEntry>,
    pub(super) animations: Vec<AnimationEntry>,
    pub(super) art_rules: Vec<ArtEntry>,
    pub(super) changes: Vec<Change>,
    pub(super) warnings: Vec<Warning>,
    pub(super) reminders: Vec<Warning>,
    pub(super) errors: Vec<Error>,
    /// The entries that were without art before, and still are.
    pub(super) earlier_orphans: Vec<FrameName>,
}

/// An entry of the previous file.
#[derive(Clone, Copy)]
struct Previous<'a> {
    entry: &'a FrameEntry,
    identity: &'a Identity,
    is_orphan: bool,
    /// Among the file's frames, and then its orphans.
    place: usize,
}

pub(super) struct Merge<'a> {
    art: &'a Art,
    /// For each frame of each sprite.
    entries: Vec<Vec<Option<Previous<'a>>>>,
    /// The entries that no frame has, those of unread art among them.
    unpaired: Vec<Previous<'a>>,
    /// For each sprite, and last those of no sprite.
    animations: Vec<Vec<AnimationEntry>>,
    rules: HashMap<&'a String, &'a ArtEntry>,
    /// Files, folders, and frames as `FILE#FRAME`. None need exist, since art may be gone.
    accept: Vec<Anchor>,
    refit: Vec<Anchor>,
    /// Those of `refit` that name an orphan. They do nothing to a frame that has taken its name.
    dropped: Vec<Anchor>,
    relative: &'a RelativePaths,
}

impl<'a> Merge<'a> {
    /// `identities` are those of the file's frames and orphans. Fails if `accept` or `refit` names
    /// art that is not known.
    pub(super) fn new(
        file: &'a HitboxFile,
        identities: &'a [Identity],
        art: &'a Art,
        [accept, refit]: [&[PathBuf]; 2],
        relative: &'a RelativePaths,
    ) -> Result<Self> {
        let listed = file.frames.iter().map(|entry| (entry, false));
        let listed = listed.chain(file.orphans.iter().map(|entry| (entry, true)));
        let previous =
            listed
                .zip(identities)
                .zip(0..)
                .map(|(((entry, is_orphan), identity), place)| Previous {
                    entry,
                    identity,
                    is_orphan,
                    place,
                });
        let (mut unpaired, seeking): (Vec<Previous>, Vec<Previous>) =
            previous.partition(|old| art.unread.contains(&old.identity.file));

        let edited = file.animations.iter().filter(|each| each.is_hand_made);
        let played = edited.flat_map(|each| iproduct!([&each.file], &each.frames));
        let played: HashSet<(&String, &usize)> = played.collect();
        let candidate = |old: &Previous| Candidate {
            identity: old.identity.clone(),
            has_user_edits: old.entry.has_user_edits()
                || played.contains(&(&old.entry.file, &old.entry.index)),
            is_orphan: old.is_orphan,
            is_games: old.entry.game_shapes_for.is_some(),
        };
        let sprites = || art.sprites.iter().map(|sprite| &sprite.frames);
        let frames: Vec<Identity> = sprites().flatten().cloned().collect();
        let pairs = pair(&Vec::from_iter(seeking.iter().map(candidate)), &frames);
        let mut free: Vec<Option<Previous>> = seeking.into_iter().map(Some).collect();
        let mut paired = pairs.into_iter().map(|candidate| free[candidate?].take());
        let share = |own: &Vec<Identity>| paired.by_ref().take(own.len()).collect();
        let entries = sprites().map(share).collect();
        unpaired.extend(free.into_iter().flatten());

        let anchors = |paths: &[PathBuf]| paths.iter().map(|path| Anchor::new(path)).collect();
        let rules = HashMap::from_iter(file.art_rules.iter().map(|own| (&own.file, own)));
        let mut merge = Self {
            art,
            entries,
            unpaired,
            animations: Vec::new(),
            rules,
            accept: anchors(accept),
            refit: Vec::new(),
            dropped: Vec::new(),
            relative,
        };
        merge.animations = merge.animations_by_sprite(&file.animations);
        for path in refit {
            let anchor = [Anchor::new(path)];
            let is_orphan = |old: &Previous| {
                old.entry.has_user_edits() && merge.is_among(old.identity, &anchor)
            };
            let names_an_orphan =
                paths::split_frame(path).1.is_some() && merge.unpaired.iter().any(is_orphan);
            if names_an_orphan {
                merge.dropped.extend(anchor)
            } else {
                merge.refit.extend(anchor)
            }
        }
        for path in accept.iter().chain(refit) {
            let anchor = [Anchor::new(path)];
            let mut known = identities.iter().chain(&frames);
            if !known.any(|frame| merge.is_among(frame, &anchor)) {
                let error = Error::invalid("the project has no such art");
                return Err(error
                    .with_fix("name a file, a folder or FILE#FRAME of it")
                    .in_file(path));
            }
        }
        Ok(merge)
    }

    fn is_among(&self, frame: &Identity, places: &[Anchor]) -> bool {
        places.iter().any(|place| {
            let file = self.relative.path_of(&frame.file);
            let is_named_as = |name: &str| {
                let argument = format!("{}#{name}", paths::with_slashes(&file));
                place.path_to(argument.as_ref()).as_os_str().is_empty()
            };
            place.holds(&file)
                || frame
                    .image
                    .as_deref()
                    .is_some_and(|image| place.holds(image))
                || is_named_as(&frame.name)
                || is_named_as(&frame.index.to_string())
        })
    }

    /// What the exports need to know of each frame.
    pub(super) fn history<'f>(&self, file: &'f HitboxFile) -> History<'f> {
        let entries = file.entries().collect_vec();
        let mut history = History::new();
        for (sprite, olds) in self.art.sprites.iter().zip(&self.entries) {
            for (frame, identity, old) in izip!(&sprite.source.frames, &sprite.frames, olds) {
                let mut past = Past::default();
                if self.is_among(identity, &self.refit) {
                    past.intent = Intent::Refit;
                } else if self.is_among(identity, &self.accept) {
                    past.intent = Intent::Accept;
                }
                past.entry = old.map(|old| entries[old.place]);
                if let Some(old) = old.filter(|old| old.identity.address() != identity.address()) {
                    let FrameName { file, name } = self.name_of(old.identity);
                    past.former = Some((paths::tidy(&file), name));
                }
                history.insert((paths::tidy(&frame.file), frame.name.clone()), past);
            }
        }
        history
    }

    /// The sprite at `index` is fitted only if it has changed.
    pub(super) fn merge_sprite(&self, index: usize) -> Merged {
        let sprite = &self.art.sprites[index];
        let mut merged = Merged::default();
        let mut fresh = None;
        if !self.is_current(index) {
            match fit_entries(sprite.source.clone(), &|art| self.relative.spell(art)) {
                Ok((fitted, warnings)) => (fresh, merged.warnings) = (Some(fitted), warnings),
                Err(error) => merged.errors.push(error),
            }
        }

        self.merge_frames(index, fresh.as_ref(), &mut merged);
        merged.animations = self.animations[index].clone();
        if let Some(fresh) = fresh {
            self.renew_animations(index, fresh.animations, &mut merged.animations);
            let has_same_rules = sprite.files.iter().all(|file| self.has_same_rules(file));
            if merged.changes.is_empty() && !has_same_rules {
                merged.changes = vec![self.change(ChangeKind::Noted, &sprite.frames[0])];
            }
        }
        for file in &sprite.files {
            merged.art_rules.extend(self.rules_for(file, &merged));
        }
        merged
    }

    fn merge_frames(&self, index: usize, fresh: Option<&Sprite>, merged: &mut Merged) {
        let sprite = &self.art.sprites[index];
        let is_redrawn = self.is_redrawn(index);
        let mut to_review: BTreeMap<(&str, bool), Vec<&str>> = BTreeMap::new();
        for (place, (frame, old)) in self.pairs(index).enumerate() {
            let is_full = sprite.source.frames[place].is_full();
            let colors = frame.colors.clone().filter(|_| frame.has_twin || is_full);
            let fitted = fresh.map(|fresh| {
                let mut entry = fresh.frames[place].clone();
                entry.colors.clone_from(&colors);
                entry
            });
            // Its colours are all that tells a tile from its twins.
            let is_in_doubt = |old: &Previous| {
                frame.has_twin
                    && old.identity.fingerprint == frame.fingerprint
                    && match old.identity.colors {
                        Some(_) => old.identity.has_other_colors(frame) && (is_full || is_redrawn),
                        None => is_redrawn && self.had_twin(old, index),
                    }
            };
            let mut entry = match (old, fitted) {
                (Some(old), fitted) => {
                    self.merge_entry(old, frame, fitted, is_in_doubt(old), &mut merged.changes)
                }
                (None, Some(fitted)) => {
                    merged.changes.push(self.change(ChangeKind::Added, frame));
                    fitted
                }
                (None, None) => continue,
            };
            if entry.colors != colors && (entry.colors.is_some() || entry.has_user_edits()) {
                entry.colors = colors;
                entry.span = None;
            }
            if entry.awaits_review() {
                let key = (&*frame.file, entry.game_awaits_review());
                to_review.entry(key).or_default().push(&frame.name);
            }
            merged.frames.push(entry);
        }
        for ((file, is_games), names) in to_review {
            let file = self.relative.path_of(file);
            merged
                .reminders
                .push(review_reminder(file, is_games, &names));
        }
    }

    /// Each frame of the sprite at `index`, with its previous entry.
    fn pairs(&self, index: usize) -> impl Iterator<Item = (&Identity, &Option<Previous<'a>>)> {
        zip(&self.art.sprites[index].frames, &self.entries[index])
    }

    /// What the hitbox file is to say of one file of a sprite.
    fn rules_for(&self, file: &ArtEntry, merged: &Merged) -> Option<ArtEntry> {
        let mut old = self.rules.get(&file.file).copied().cloned();
        if !self.has_same_rules(file) && merged.errors.is_empty() {
            let mut new = file.clone();
            new.own_fields = old.map(|old| old.own_fields).unwrap_or_default();
            return Some(new);
        }
        let is_deleted = |name: &String| merged.animations.iter().all(|own| own.name != *name);
        if let Some(old) = old.as_mut().filter(|old| old.animations.is_empty())
            && self.has_same_rules(file)
            && file.animations.iter().any(is_deleted)
        {
            old.animations.clone_from(&file.animations);
            old.span = None;
        }
        old
    }

    fn had_twin(&self, old: &Previous, index: usize) -> bool {
        let is_alike = |other: &&Previous| {
            other.identity.file == old.identity.file
                && other.identity.fingerprint == old.identity.fingerprint
        };
        let all = self.entries[index].iter().flatten();
        old.entry.is_hand_made() && all.filter(is_alike).count() > 1
    }

    /// Whether some frame of the sprite at `index` is new, has other solid pixels, or is at another index.
    fn is_redrawn(&self, index: usize) -> bool {
        let is_as_it_was = |(frame, old): (&Identity, &Option<Previous>)| {
            old.is_some_and(|old| {
                old.identity.fingerprint == frame.fingerprint
                    && (old.identity.name == frame.name || old.entry.index == frame.index)
            })
        };
        !self.pairs(index).all(is_as_it_was)
    }

    fn has_same_rules(&self, file: &ArtEntry) -> bool {
        self.rules.get(&file.file).is_some_and(|old| {
            let digests = old.digest.as_deref().zip(file.digest.as_deref());
            digests.is_some_and(|(old, new)| new == old || new.split('-').next() == Some(old))
                && old.rules.difference(&file.rules).is_none()
        })
    }

    fn is_current(&self, index: usize) -> bool {
        let sprite = &self.art.sprites[index];
        let is_in_place = |(frame, old): (&Identity, &Option<Previous>)| {
            let Some(Previous { entry, .. }) = old.filter(|old| !old.is_orphan) else {
                return false;
            };
            let has_same_art = entry
                .fingerprint
                .iter()
                .all(|own| *own == frame.fingerprint);
            entry.file == frame.file
                && entry.name == frame.name
                && has_same_art
                && !self.is_among(frame, &self.refit)
        };
        sprite.files.iter().all(|file| self.has_same_rules(file))
            && self.pairs(index).all(is_in_place)
    }

    /// `fitted` is the frame's fresh entry, if its sprite was fitted.
    fn merge_entry(
        &self,
        old: &Previous,
        frame: &Identity,
        fitted: Option<FrameEntry>,
        is_in_doubt: bool,
        changes: &mut Vec<Change>,
    ) -> FrameEntry {
        let mut entry = old.entry.clone();
        let mut kinds = Vec::new();
        let mut has_new_text = false;
        if let Some(fitted) = fitted {
            if self.is_among(frame, &self.refit) || self.is_among(old.identity, &self.refit) {
                entry.give_up_edits();
            }
            entry = entry.merged_into(fitted);
            if old.is_orphan || old.identity.address() != frame.address() {
                let mut change = self.change(ChangeKind::Moved, frame);
                change.from = Some(self.name_of(old.identity));
                changes.push(change);
            }
            if (old.entry.is_hand_made() && !entry.is_hand_made())
                || !entry.has_same_parts(old.entry)
            {
                let is_games_edit =
                    old.entry.game_shapes_for.is_some() && entry.game_shapes_for.is_some();
                if !is_games_edit {
                    kinds.push(ChangeKind::Refitted);
                } else if !entry.has_shapes_of(old.entry) {
                    kinds.push(ChangeKind::Edited);
                    kinds.extend(old.entry.awaits_review().then_some(ChangeKind::Accepted));
                }
            }
            let [before, now] = [old.entry, &entry].map(|entry| {
                // New colours alone are no change that `check` need fail for.
                let mut fields = entry.fields(true);
                fields.remove("color_hash");
                content_hash(fields.into())
            });
            has_new_text = before != now;
        }
        if (old.entry.is_edited || old.entry.needs_mending) && entry.is_hand_made() {
            kinds.push(ChangeKind::Edited);
        }
        if is_in_doubt {
            entry.doubt();
        }
        if entry.awaits_review() && self.is_among(frame, &self.accept) {
            entry.accept();
            kinds.push(ChangeKind::Accepted);
        } else if entry.awaits_review()
            && (is_in_doubt || old.identity.fingerprint != frame.fingerprint)
        {
            kinds.push(ChangeKind::Kept);
        }
        let has_moved = changes
            .last()
            .is_some_and(|change| change.frame == self.name_of(frame));
        if kinds.is_empty() && has_new_text && !has_moved {
            kinds.push(ChangeKind::Noted);
        }
        let is_as_written = kinds.is_empty() && !has_new_text && entry.colors == old.entry.colors;
        entry.span = old.entry.span.clone().filter(|_| is_as_written);
        changes.extend(kinds.into_iter().map(|kind| self.change(kind, frame)));
        entry
    }

    /// Joins the sprites' shares, and adds the entries that have no frame.
    pub(super) fn finish(mut self, shares: Vec<Merged>) -> Merged {
        let mut all = Merged::default();
        for share in shares {
            all.frames.extend(share.frames);
            all.animations.extend(share.animations);
            all.art_rules.extend(share.art_rules);
            all.changes.extend(share.changes);
            all.warnings.extend(share.warnings);
            all.reminders.extend(share.reminders);
            all.errors.extend(share.errors);
        }
        let unread = &self.art.unread;
        let mut orphans: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for old in &self.unpaired {
            let (entry, identity, is_orphan) = (old.entry, old.identity, old.is_orphan);
            let is_unread = unread.contains(&identity.file);
            if is_unread && is_orphan {
                all.orphans.push(entry.clone());
            } else if is_unread {
                all.frames.push(entry.clone());
            } else if !entry.has_user_edits()
                || self.is_among(identity, &self.refit)
                || self.is_among(identity, &self.dropped)
            {
                all.changes.push(self.change(ChangeKind::Removed, identity));
            } else {
                if is_orphan {
                    all.earlier_orphans.push(self.name_of(identity));
                } else {
                    all.changes
                        .push(self.change(ChangeKind::Orphaned, identity));
                }
                orphans
                    .entry(&identity.file)
                    .or_default()
                    .push(&identity.name);
                let mut entry = entry.clone();
                entry.span.take_if(|_| entry.is_edited);
                all.orphans.push(entry);
            }
        }
        for (file, names) in orphans {
            all.reminders
                .push(orphan_reminder(self.relative.path_of(file), &names));
        }
        // The file of a run of numbered files' animation is their folder.
        let is_or_holds = |file: &str, art: &str| {
            art == file || paths::or_current(paths::folder_of(art.as_ref())) == file
        };
        for entry in self.animations.pop().unwrap_or_default() {
            if entry.has_user_edits() || unread.iter().any(|art| is_or_holds(&entry.file, art)) {
                all.animations.push(entry);
            }
        }
        let of_unread = unread.iter().filter_map(|file| self.rules.get(file));
        all.art_rules.extend(of_unread.copied().cloned());
        all
    }

    fn name_of(&self, frame: &Identity) -> FrameName {
        FrameName {
            file: self.relative.path_of(&frame.file),
            name: frame.name.clone(),
        }
    }

    fn change(&self, kind: ChangeKind, frame: &Identity) -> Change {
        Change {
            frame: self.name_of(frame),
            kind,
            from: None,
        }
    }
}
