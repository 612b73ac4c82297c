//! Brings the hitbox file and the exports up to date, without losing an edit.
//!
//! `sprites` reads the art, and `document` and `earlier` the hitbox file. `pairing` finds each
//! entry's frame. `frames` and `animations` renew the entries of the sprites that have changed, and
//! `exports` writes from the result. Nothing reaches the disk before [`Update::write`].

mod animations;
mod canonical;
mod change;
mod document;
mod earlier;
mod exports;
mod frames;
mod pairing;
mod record;
mod selection;
mod sprites;
mod takeover;

use std::collections::HashSet;
use std::path::PathBuf;

use rayon::prelude::*;

pub use change::{Change, ChangeKind};

use super::Project;
use crate::error::{Error, Result, Warning};
use crate::export::project::{File, save_all};
use crate::files::{Outputs, paths, text};
use crate::hitboxes::HitboxFile;
use crate::input::Batch;
use crate::setters::setters;
use crate::source::{Colors, Settings, Source};
use document::{Item, List};
use earlier::Earlier;
use frames::Renewal;
use sprites::{Speller, SpriteArt};

/// What an update may do with things that people made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UpdateOptions {
    /// The art whose hand-made hitboxes are right as they are, though it has changed: files,
    /// folders, or frames as `FILE#FRAME`.
    pub accept: Vec<PathBuf>,
    /// The art whose hand-made hitboxes are given up for fitted ones, named in the same way.
    pub refit: Vec<PathBuf>,
    /// Whether to replace exports that were edited, or that this crate did not write. It does
    /// nothing to hand-made hitboxes.
    pub force: bool,
    /// Whether to fill in [`Update::sources`].
    pub keeps_art: bool,
}

setters!(UpdateOptions {
    with_accept: accept from Vec<PathBuf>,
    with_refit: refit from Vec<PathBuf>,
    with_force: force as bool,
    with_keeps_art: keeps_art as bool,
});

/// What an update will change.
#[derive(Debug)]
#[non_exhaustive]
pub struct Update {
    /// What happens to the hitbox file's entries, in the order of the art.
    pub changes: Vec<Change>,
    /// What looks wrong in the rules, and in the art that was fitted anew.
    pub warnings: Vec<Warning>,
    /// Hand-made hitboxes that need a decision, since their art has changed or is gone.
    pub reminders: Vec<Warning>,
    /// Art that cannot be read, whose entries stay as they are, and exports that cannot be made.
    pub errors: Vec<Error>,
    /// The files of exports that are out of date, and that may not be replaced.
    pub refusals: Vec<Error>,
    /// For drawing: the sprites that change, or all if none does, with their hitboxes.
    pub sources: Vec<Source>,
    /// The files of the art that cannot be read.
    pub(super) unread: Vec<PathBuf>,
    /// The file and the name of each entry that was without art before, and still is.
    pub(super) earlier_orphans: Vec<(PathBuf, String)>,
    hitbox_file: PathBuf,
    old_text: String,
    new_text: Option<String>,
    exports: Vec<File>,

    batch: Batch,
    force: bool,
}

impl Project {
    /// Reads all the art and fits what has changed, calling `progress(sprite count)` as each sprite
    /// is done. It writes nothing.
    ///
    /// Fails if the rules or the hitbox file cannot be used.
    pub fn plan(&self, options: &UpdateOptions, progress: impl Fn(usize) + Sync) -> Result<Update> {
        if self.book.rules.is_empty() {
            let fix = "add an [[art]] entry, or to audit a Godot game give check its project.godot";
            return Err(Error::invalid("it names no art")
                .with_fix(fix)
                .in_file(self.file()));
        }
        let speller = Speller::new(&self.hitbox_file);
        let needs_colors = self
            .exports
            .iter()
            .any(|export| export.options.target.colors() == Colors::Full);
        let colors = match (needs_colors, options.keeps_art) {
            (true, _) => Colors::Full,
            (false, true) => Colors::Preview,
            (false, false) => Colors::Drop,
        };
        let read = self
            .options_with(&Settings::default(), None)
            .with_colors(colors);
        let read_art = || {
            let found = self.find_art()?;
            let batch = Batch::of_found(found.files, &read);
            let art = sprites::read(&batch, &speller)?;
            Ok::<_, Error>((batch, art, found.warnings))
        };
        let (art, earlier) = rayon::join(read_art, || Earlier::read(&self.hitbox_file));
        let (batch, mut art, mut warnings) = art?;
        let mut earlier = earlier?;
        earlier.meet(&mut art, self, &read, &speller);

        let renewal = Renewal::new(&earlier, &art, options, &speller)?;
        let renew = |(index, sprite): (usize, &SpriteArt)| {
            let renewed = renewal.renew(index, sprite, &read);
            progress(art.sprites.len());
            renewed
        };
        let renewed = art.sprites.par_iter().enumerate().map(renew).collect();
        let outcome = renewal.finish(renewed);
        warnings.extend(outcome.warnings);
        art.errors.extend(outcome.errors);

        let lists: [Vec<Item>; 4] = outcome.lists;
        let has_art = !lists[List::Frames as usize].is_empty() || !earlier.document.text.is_empty();
        let new_text = earlier
            .document
            .with_lists(lists, &earlier.stored)
            .filter(|_| has_art);
        let mut update = Update {
            changes: outcome.changes,
            warnings,
            reminders: outcome.reminders,
            errors: art.errors,
            unread: art
                .unread
                .iter()
                .map(|file| speller.path_of(file))
                .collect(),
            earlier_orphans: outcome.earlier_orphans,
            hitbox_file: self.hitbox_file.clone(),
            old_text: std::mem::take(&mut earlier.document.text),
            new_text,
            exports: Vec::new(),
            refusals: Vec::new(),
            sources: Vec::new(),
            batch,
            force: options.force,
        };
        if !self.exports.is_empty() || options.keeps_art {
            let stored = match &update.new_text {
                Some(text) => {
                    HitboxFile::parse(text).map_err(|error| error.in_file(&self.hitbox_file))?
                }
                None => earlier.stored,
            };
            let sources = self.plan_exports(stored, art.sprites, &mut update);
            if options.keeps_art {
                update.sources = changed_among(sources, &update.changes);
            } else {
                free_in_background(sources);
            }
        } else {
            free_in_background((earlier.stored, art.sprites));
        }
        free_in_background((earlier.entries, earlier.rules, earlier.document));
        Ok(update)
    }
}

/// Freeing thousands of parsed records takes a tenth of an update that changes nothing.
fn free_in_background(spent: impl Send + 'static) {
    rayon::spawn(move || drop(spent));
}

/// All of `sources`, if none has changed.
fn changed_among(mut sources: Vec<Source>, changes: &[Change]) -> Vec<Source> {
    let files: HashSet<&PathBuf> = changes.iter().map(|change| &change.file).collect();
    let has_changed = |source: &Source| {
        source
            .frames
            .iter()
            .any(|frame| files.contains(&paths::tidy(&frame.file)))
    };
    if sources.iter().any(has_changed) {
        sources.retain(has_changed);
    }
    sources
}

impl Update {
    /// The art, and every file that it names. No output may replace these.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.batch.inputs()
    }
    /// The files that [`Update::write`] writes: those that are missing or out of date.
    pub fn files(&self) -> Vec<PathBuf> {
        let hitbox_file = self.new_text.iter().map(|_| &self.hitbox_file);
        let exports = self.exports.iter().map(|file| &file.path);
        hitbox_file.chain(exports).cloned().collect()
    }

    pub(super) fn stale_exports(&self) -> Vec<PathBuf> {
        let exports = self.exports.iter().map(|file| file.path.as_path());
        exports
            .chain(self.refusals.iter().filter_map(Error::file))
            .map(PathBuf::from)
            .collect()
    }

    pub(super) fn has_earlier_file(&self) -> bool {
        !self.old_text.is_empty()
    }

    /// Writes the hitbox file, and then the exports. Each file is replaced in one step, so a run
    /// that is killed loses nothing, and the next one finishes its work.
    ///
    /// Fails if the hitbox file has been saved since the plan was made.
    pub fn write(&self) -> Result<()> {
        if self.new_text.is_none() && self.exports.is_empty() {
            return Ok(());
        }
        let inputs = self.inputs();
        if let Some(text) = &self.new_text {
            let path = &self.hitbox_file;
            let folder = paths::identity(paths::folder_of(path));
            std::fs::create_dir_all(folder).map_err(|cause| Error::writing(path, cause))?;
            let mut outputs = Outputs::sparing(&inputs);
            outputs.stage(path, text.as_bytes())?;
            if path.exists() && earlier::without_blank(text::read(path)?) != self.old_text {
                let error =
                    Error::invalid("it was changed during the update, so it was left alone");
                return Err(error.with_fix("run the update again").in_file(path));
            }
            outputs.commit()?;
        }
        let inputs = [inputs, vec![self.hitbox_file.clone()]].concat();
        save_all(&self.exports, &inputs, self.force)
    }
}
