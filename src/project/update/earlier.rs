//! The hitbox file as an update finds it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use super::document::{Document, Item, List};
use super::pairing::{Identity, Seeker};
use super::record::Record;
use super::sprites::{Art, Speller};
use super::takeover;
use crate::error::{Error, Result};
use crate::files::text;
use crate::hitboxes::{HitboxFile, Recipe, fingerprint};
use crate::project::Project;
use crate::source::{Colors, ReadOptions, Source};

/// A frame's entry, or an orphan.
pub(super) struct Entry {
    pub(super) record: Record,
    /// Its file is spelt as an update would spell it.
    pub(super) identity: Identity,
    pub(super) list: List,
    pub(super) place: Option<usize>,
    /// Whether somebody has edited it since the last update.
    pub(super) is_edited: bool,
}

impl Entry {
    fn new(item: Item, list: List) -> Self {
        let (record, is_edited) = Record::found(item.fields);
        let identity = Identity {
            file: record.text("file").into(),
            name: record.text("name").into(),
            index: record.index(),
            fingerprint: record.text("fingerprint").into(),
        };
        Self {
            record,
            identity,
            list,
            place: item.place,
            is_edited,
        }
    }

    pub(super) fn seeker(&self) -> Seeker {
        Seeker {
            identity: self.identity.clone(),
            is_precious: self.record.is_precious(),
            is_orphan: self.list == List::Orphans,
        }
    }

    /// `record` as an item of `list`, in this entry's place if that is where it was.
    pub(super) fn item(&self, record: Record, list: List) -> Item {
        Item {
            fields: record.fields,
            place: self.place.filter(|_| self.list == list),
        }
    }
}

pub(super) struct Earlier {
    pub(super) document: Document,
    pub(super) stored: HitboxFile,
    pub(super) entries: Vec<Entry>,
    pub(super) animations: Vec<Item>,
    /// By their file.
    pub(super) rules: HashMap<String, Item>,
}

/// A file with nothing in it has nothing to lose.
pub(super) fn without_blank(text: String) -> String {
    if text.trim().is_empty() {
        String::new()
    } else {
        text
    }
}

impl Earlier {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let is_missing = matches!(path.try_exists(), Ok(false));
        let text = if is_missing {
            String::new()
        } else {
            without_blank(text::read(path)?)
        };
        let (document, stored) = if text.is_empty() {
            (
                Document::default(),
                HitboxFile::new(Vec::new(), Recipe::default()),
            )
        } else {
            parse(text).map_err(|error| error.in_file(path))?
        };
        let mut frames = document.items(List::Frames);
        let mut animations = document.items(List::Animations);
        if !stored.inputs.is_empty() {
            takeover::mark_fitted(&stored, &document.text, path, &mut frames, &mut animations);
        }
        let orphans = document.items(List::Orphans).into_par_iter();
        let frames = frames
            .into_par_iter()
            .map(|item| Entry::new(item, List::Frames));
        let entries = frames.chain(orphans.map(|item| Entry::new(item, List::Orphans)));
        let by_file = |item: Item| (item.text("file").to_string(), item);
        Ok(Self {
            entries: entries.collect(),
            animations,
            rules: document
                .items(List::Rules)
                .into_iter()
                .map(by_file)
                .collect(),
            document,
            stored,
        })
    }

    /// Makes its entries comparable with `art`, and adds to that the files that are there but gave
    /// no frames.
    pub(super) fn meet(
        &mut self,
        art: &mut Art,
        project: &Project,
        read: &ReadOptions,
        speller: &Speller,
    ) {
        let files = art.sprites.iter().flat_map(|sprite| &sprite.files);
        let present: HashSet<&String> = files.map(|entry| &entry.file).collect();
        // People and their tools write `./`, backslashes, another case or the whole path.
        let mut absent: HashMap<String, String> = HashMap::new();
        for entry in self
            .entries
            .iter_mut()
            .filter(|entry| !present.contains(&entry.identity.file))
        {
            let written = entry.identity.file.clone();
            let respelt = absent
                .entry(written)
                .or_insert_with_key(|written| speller.spell(&speller.path_of(written)));
            entry.identity.file.clone_from(respelt);
        }
        let mut absent: Vec<String> = absent
            .into_values()
            .filter(|file| !present.contains(file))
            .collect();
        absent.sort_unstable();
        for file in absent {
            let path = speller.path_of(&file);
            let is_wanted =
                !project.book.reaching(&path).is_empty() && !project.book.excludes(&path, false);
            // One that reads well has become an atlas's image.
            if is_wanted
                && !matches!(path.try_exists(), Ok(false))
                && let Err(error) = Source::read_art(&path, read)
            {
                art.errors
                    .extend((!art.errors.contains(&error)).then_some(error));
                art.unread.insert(file);
            }
        }
        self.translate_fingerprints(art, read);
    }

    /// Another rule for solid pixels gives the same art another fingerprint, which must not pass
    /// for a change under a hand-made hitbox. So that art is read once more, by the old rule.
    fn translate_fingerprints(&mut self, art: &Art, read: &ReadOptions) {
        let mut precious: HashMap<String, Vec<&mut Entry>> = HashMap::new();
        for entry in self
            .entries
            .iter_mut()
            .filter(|entry| entry.record.is_hand_made())
        {
            precious
                .entry(entry.identity.file.clone())
                .or_default()
                .push(entry);
        }
        let sources = art.sprites.iter().flat_map(|sprite| {
            let frames = sprite
                .parts
                .sources
                .iter()
                .flat_map(|source| source.frames.chunk_by(|a, b| a.file == b.file));
            frames.zip(&sprite.files)
        });
        for (frames, now) in sources {
            let Some(entries) = precious.get_mut(&now.file) else {
                continue;
            };
            let Ok(new) = read.for_file(&frames[0].file) else {
                continue;
            };
            let recorded = self
                .stored
                .art_rules
                .iter()
                .find(|art| art.file == now.file);
            let old = recorded.map_or(self.stored.options.read.clone(), |art| {
                art.settings().read_options()
            });
            let by_old_rule = ReadOptions {
                solid: old.solid,
                layers: old.layers,
                skipped_layers: old.skipped_layers,
                ..new.clone().into_owned()
            };
            if by_old_rule == *new {
                continue;
            }
            let Ok(as_before) =
                Source::read_art(&frames[0].file, &by_old_rule.with_colors(Colors::Drop))
            else {
                continue;
            };
            for entry in entries {
                let [before, now] = [&as_before.frames[..], frames].map(|frames| {
                    let frame = frames
                        .iter()
                        .find(|frame| frame.name == entry.identity.name)?;
                    Some(fingerprint(&frame.mask))
                });
                if let Some((before, now)) = before.zip(now) {
                    entry.record.translate_fingerprint(&before, &now);
                    entry.identity.fingerprint = entry.record.text("fingerprint").into();
                }
            }
        }
    }
}

fn parse(text: String) -> Result<(Document, HitboxFile)> {
    if !HitboxFile::is_meant_by(&text) {
        let error = Error::invalid("this is no hitbox file, so it was left alone");
        return Err(error.with_fix("give \"hitboxes\" in the project file another name"));
    }
    let (stored, document) = rayon::join(
        || HitboxFile::parse(&text),
        || Document::parse(text.clone()),
    );
    let stored = stored?;
    Ok((document?, stored))
}
