//! Renews the entries of each sprite, and settles those that are left without art.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::document::{Item, List};
use super::earlier::{Earlier, Entry};
use super::pairing::{self, Identity};
use super::record::Record;
use super::selection::Selection;
use super::sprites::{Art, Speller, SpriteArt};
use super::{Change, ChangeKind, UpdateOptions, animations, canonical};
use crate::error::{Error, Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::export::ExportOptions;
use crate::export::project::fit_entries;
use crate::files::paths;
use crate::hitboxes::Sprite;
use crate::source::ReadOptions;

/// The new lists of the hitbox file, or one sprite's share of them, and what to say of them.
#[derive(Default)]
pub(super) struct Outcome {
    /// In the order of [`List`].
    pub(super) lists: [Vec<Item>; 4],
    pub(super) changes: Vec<Change>,
    pub(super) warnings: Vec<Warning>,
    pub(super) reminders: Vec<Warning>,
    pub(super) errors: Vec<Error>,
    pub(super) earlier_orphans: Vec<(PathBuf, String)>,
}

impl Outcome {
    fn add(&mut self, list: List, items: impl IntoIterator<Item = Item>) {
        self.lists[list as usize].extend(items);
    }

    fn append(&mut self, other: Self) {
        for (list, items) in self.lists.iter_mut().zip(other.lists) {
            list.extend(items);
        }
        self.changes.extend(other.changes);
        self.warnings.extend(other.warnings);
        self.reminders.extend(other.reminders);
        self.errors.extend(other.errors);
    }
}

pub(super) struct Renewal<'a> {
    earlier: &'a Earlier,
    art: &'a Art,
    /// For each frame of each sprite.
    entries: Vec<Vec<Option<&'a Entry>>>,
    /// The entries that no frame has, those of unread art among them.
    unpaired: Vec<&'a Entry>,
    /// For each sprite, and last those of no sprite.
    animations: Vec<Vec<Item>>,
    accept: Selection<'a>,
    refit: Selection<'a>,
    speller: &'a Speller,
}

impl<'a> Renewal<'a> {
    /// Fails if the options name art that is not known.
    pub(super) fn new(
        earlier: &'a Earlier,
        art: &'a Art,
        options: &'a UpdateOptions,
        speller: &'a Speller,
    ) -> Result<Self> {
        let is_unread = |entry: &&Entry| art.unread.contains(&entry.identity.file);
        let (mut unpaired, seeking): (Vec<&Entry>, Vec<&Entry>) =
            earlier.entries.iter().partition(is_unread);
        let frames: Vec<Identity> = art
            .sprites
            .iter()
            .flat_map(|sprite| sprite.frames.clone())
            .collect();
        let seekers: Vec<_> = seeking.iter().map(|entry| entry.seeker()).collect();

        let mut free: Vec<Option<&Entry>> = seeking.into_iter().map(Some).collect();
        let mut paired = pairing::pair(&seekers, &frames)
            .into_iter()
            .map(|seeker| free[seeker?].take());
        let of_sprite = |sprite: &SpriteArt| paired.by_ref().take(sprite.frames.len()).collect();
        let entries: Vec<Vec<Option<&Entry>>> = art.sprites.iter().map(of_sprite).collect();
        unpaired.extend(free.into_iter().flatten());

        let known = earlier.entries.iter().map(|entry| &entry.identity);
        let known: Vec<&Identity> = known.chain(&frames).collect();
        Ok(Self {
            accept: Selection::new(&options.accept, &known, speller)?,
            refit: Selection::new(&options.refit, &known, speller)?,
            animations: animations::by_sprite(&earlier.animations, art, &entries, speller),
            earlier,
            art,
            entries,
            unpaired,
            speller,
        })
    }

    /// `sprite` is the one at `index`. It is fitted only if it has changed.
    pub(super) fn renew(&self, index: usize, sprite: &SpriteArt, read: &ReadOptions) -> Outcome {
        let mut outcome = Outcome::default();
        let mut fresh = None;
        if !self.is_current(index, sprite) {
            match self.fit(sprite, read) {
                Ok((fitted, warnings)) => {
                    fresh = Some(fitted);
                    outcome.warnings = warnings;
                }
                Err(error) => outcome.errors.push(error),
            }
        }

        let mut to_review: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (place, (frame, entry)) in sprite.frames.iter().zip(&self.entries[index]).enumerate() {
            let fitted = fresh
                .as_ref()
                .map(|fresh| canonical::fields_of(&fresh.frames[place]));
            let Some(entry) = entry else {
                if let Some(fields) = fitted {
                    outcome.changes.push(self.change(ChangeKind::Added, frame));
                    outcome.add(
                        List::Frames,
                        [Item {
                            fields: Record::fitted(fields).fields,
                            place: None,
                        }],
                    );
                }
                continue;
            };
            let record = self.renew_entry(entry, frame, fitted, &mut outcome.changes);
            if record.awaits_review() {
                to_review.entry(&frame.file).or_default().push(&frame.name);
            }
            outcome.add(List::Frames, [entry.item(record, List::Frames)]);
        }
        outcome.reminders.extend(
            to_review
                .into_iter()
                .map(|(file, names)| self.review_reminder(file, &names)),
        );

        let old_animations = self.animations[index].clone();
        let old_rules = sprite
            .files
            .iter()
            .map(|file| self.earlier.rules.get(&file.file));
        let Some(fresh) = fresh else {
            outcome.add(List::Animations, old_animations);
            outcome.add(List::Rules, old_rules.flatten().cloned());
            return outcome;
        };
        let is_refit = sprite.frames.iter().all(|frame| self.refit.has(frame));
        outcome.add(
            List::Animations,
            animations::renewed(&fresh.animations, old_animations, is_refit),
        );
        let is_noteworthy = outcome.changes.is_empty() && !self.has_same_rules(sprite);
        outcome
            .changes
            .extend(is_noteworthy.then(|| self.change(ChangeKind::Noted, &sprite.frames[0])));
        for (file, old) in sprite.files.iter().zip(old_rules) {
            let mut item = old.cloned().unwrap_or(Item {
                fields: Default::default(),
                place: None,
            });
            item.fields.extend(canonical::fields_of(file));
            outcome.add(List::Rules, [item]);
        }
        outcome
    }

    fn has_same_rules(&self, sprite: &SpriteArt) -> bool {
        sprite.files.iter().all(|file| {
            let old = self.earlier.rules.get(&file.file);
            old.is_some_and(|old| {
                let rules = old.fields.get("rules").and_then(|rules| rules.as_object());
                old.text("digest") == file.digest && rules == Some(&file.rules)
            })
        })
    }

    fn is_current(&self, index: usize, sprite: &SpriteArt) -> bool {
        let is_in_place = |(frame, entry): (&Identity, &Option<&Entry>)| {
            entry.is_some_and(|entry| {
                let [file, name, known] =
                    ["file", "name", "fingerprint"].map(|field| entry.record.text(field));
                let has_same_art = known.is_empty() || known == frame.fingerprint;
                entry.list == List::Frames
                    && file == frame.file
                    && name == frame.name
                    && has_same_art
                    && !self.refit.has(frame)
            })
        };
        self.has_same_rules(sprite)
            && sprite
                .frames
                .iter()
                .zip(&self.entries[index])
                .all(is_in_place)
    }

    fn fit(&self, sprite: &SpriteArt, read: &ReadOptions) -> Result<(Sprite, Vec<Warning>)> {
        let spell = |art: &Path| self.speller.spell(art);
        // A sprite that was read whole gives one source.
        let source = sprite.parts.clone().assemble(read).swap_remove(0)?;
        fit_entries(source, &ExportOptions::default(), &spell)
    }

    /// `fitted` is the frame's fresh entry, if its sprite was fitted.
    fn renew_entry(
        &self,
        entry: &Entry,
        frame: &Identity,
        fitted: Option<serde_json::Map<String, serde_json::Value>>,
        changes: &mut Vec<Change>,
    ) -> Record {
        let old = &entry.record;
        let mut record = old.clone();
        let mut kinds = Vec::new();
        if let Some(fields) = fitted {
            if self.refit.has(frame) || self.refit.has(&entry.identity) {
                record.give_up_edits();
            }
            record = record.renewed(fields);
            let has_moved = entry.list == List::Orphans
                || entry.identity.file != frame.file
                || entry.identity.name != frame.name;
            kinds.extend(has_moved.then_some(ChangeKind::Moved));
            let was_given_up = old.is_hand_made() && !record.is_hand_made();
            kinds.extend(
                (was_given_up || !record.has_same_hitboxes(old)).then_some(ChangeKind::Refitted),
            );
        }
        kinds.extend((entry.is_edited && record.is_hand_made()).then_some(ChangeKind::Edited));
        if record.awaits_review() && self.accept.has(frame) {
            record.accept();
            kinds.push(ChangeKind::Accepted);
        } else if record.awaits_review() && entry.identity.fingerprint != frame.fingerprint {
            kinds.push(ChangeKind::Kept);
        }
        if kinds.is_empty()
            && record.fields != old.fields
            && !canonical::equal(&json!(record.fields), &json!(old.fields))
        {
            kinds.push(ChangeKind::Noted);
        }
        for kind in kinds {
            let from = (kind == ChangeKind::Moved).then(|| {
                (
                    self.speller.path_of(&entry.identity.file),
                    entry.identity.name.clone(),
                )
            });
            changes.push(Change {
                from,
                ..self.change(kind, frame)
            });
        }
        record
    }

    /// Joins the sprites' outcomes, and adds the entries that have no frame.
    pub(super) fn finish(mut self, of_sprites: Vec<Outcome>) -> Outcome {
        let mut all = Outcome::default();
        for outcome in of_sprites {
            all.append(outcome);
        }
        let mut orphans: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for entry in &self.unpaired {
            let Entry {
                identity, record, ..
            } = entry;
            if self.art.unread.contains(&identity.file) {
                all.add(entry.list, [entry.item(record.clone(), entry.list)]);
            } else if !record.is_precious() || self.refit.has(identity) {
                all.changes.push(self.change(ChangeKind::Removed, identity));
            } else {
                let change = self.change(ChangeKind::Orphaned, identity);
                match entry.list {
                    List::Orphans => all.earlier_orphans.push((change.file, change.name)),
                    _ => all.changes.push(change),
                }
                orphans
                    .entry(&identity.file)
                    .or_default()
                    .push(&identity.name);
                all.add(List::Orphans, [entry.item(record.clone(), List::Orphans)]);
            }
        }
        all.reminders.extend(
            orphans
                .into_iter()
                .map(|(file, names)| self.orphan_reminder(file, &names)),
        );

        let unread = &self.art.unread;
        // The file of a run of numbered files' animation is their folder.
        let is_unread = |file: &str| {
            unread.contains(file)
                || unread
                    .iter()
                    .any(|art| paths::or_current(paths::folder_of(art.as_ref())) == Path::new(file))
        };
        let mut of_no_sprite = self.animations.pop().unwrap_or_default();
        of_no_sprite.retain(|item| is_unread(item.text("file")) || animations::is_precious(item));
        all.add(List::Animations, of_no_sprite);
        let rules: &HashMap<String, Item> = &self.earlier.rules;
        all.add(
            List::Rules,
            unread.iter().filter_map(|file| rules.get(file)).cloned(),
        );
        all
    }

    fn change(&self, kind: ChangeKind, frame: &Identity) -> Change {
        Change {
            kind,
            file: self.speller.path_of(&frame.file),
            name: frame.name.clone(),
            from: None,
        }
    }

    fn review_reminder(&self, file: &str, frames: &[&str]) -> Warning {
        let file = self.speller.path_of(file);
        let cause = format!(
            "the art has changed under the hand-made hitboxes of {}, which were kept",
            list_names(frames.iter().copied())
        );
        let fix = phrase![
            "if they still fit, run ",
            Setting::Accept.to(file.display()),
            ", and to have them fitted anew, ",
            Setting::Refit.to(file.display()),
        ];
        Warning::new(WarningKind::Input, file, cause).with_fix(fix)
    }

    fn orphan_reminder(&self, file: &str, frames: &[&str]) -> Warning {
        let file = self.speller.path_of(file);
        let names = list_names(frames.iter().copied());
        let cause = format!(
            "the art of {names} is gone, and its edits are kept under \"orphans\" in the hitbox file"
        );
        let is_whole_file = !file.exists();
        let argument = if is_whole_file {
            file.display().to_string()
        } else {
            format!("{}#{}", file.display(), frames[0])
        };
        let fix = phrase![
            "bring the art back, or drop them with ",
            Setting::Refit.to(argument)
        ];
        Warning::new(WarningKind::Input, file, cause).with_fix(fix)
    }
}
