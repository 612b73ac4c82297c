//! Works out all that an update will write, and writes it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::change::ChangeKind::{Moved, Orphaned, Removed};
use super::change::{Change, FrameName};
use super::merge::Merge;
use super::previous::{identities, read_previous};
use super::sprites::{Art, RelativePaths};
use crate::engines::games::is_sprite_file;
use crate::engines::writer::{File, Force, History, Job, Output, Subject, save_all};
use crate::error::{Error, Result, Warning, keep_errors, list_names};
use crate::files::unread::Unread;
use crate::files::{Outputs, checksum, paths, text};
use crate::hitboxes::{EntryEdit, HitboxFile, Need, StoredHitboxes, assign};
use crate::load::Batch;
use crate::options::{Colors, Options, Rules};
use crate::parallel::{self, Progress};
use crate::project::file::{ExportRule, Project};
use crate::setters::setters;
use crate::source::{Source, SourceKind};

/// What an update may do with things that people made.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UpdateOptions {
    /// The art whose hand-made hitboxes are right as they are, though it has changed: files,
    /// folders, or frames as `FILE#FRAME`.
    pub accept: Vec<PathBuf>,
    /// The art whose hand-made hitboxes are given up for fitted ones, named in the same way.
    pub refit: Vec<PathBuf>,
    /// Whether to drop the edits in all exports, and to replace those that this crate did not write. It
    /// does nothing to the hitbox file.
    pub force: bool,
    /// The files and folders of exports for which that is done in any case.
    pub force_paths: Vec<PathBuf>,
    /// The colours that the art is to keep, for a picture.
    pub colors: Colors,
    /// What was changed in the page.
    pub(crate) edits: Vec<EntryEdit>,
}

setters!(UpdateOptions {
    with_accept: accept from Vec<PathBuf>,
    with_refit: refit from Vec<PathBuf>,
    with_force: force as bool,
with_force_paths: force_paths from Vec<PathBuf>,
    with_colors: colors as Colors,
});

/// What an update will change.
#[derive(Debug)]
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
    /// The art. It has its hitboxes if there is an export or a picture to make.
    pub(crate) sources: Vec<Source>,
    pub(crate) batch: Batch,
    /// The hitbox file as it was found.
    pub(crate) previous: HitboxFile,
    /// The files of the art that cannot be read.
    pub(crate) unread: Vec<PathBuf>,
    /// The entries that were without art before, and still are.
    pub(crate) earlier_orphans: Vec<FrameName>,
    pub(crate) exports: Vec<File>,
    hitbox_file: PathBuf,
    new_text: Option<String>,
    force: Force,
}

impl Project {
    /// Reads all the art and fits what has changed, calling `progress(sprite count)` as each sprite
    /// is done. It writes nothing.
    ///
    /// Fails if the rules or the hitbox file cannot be used.
    pub fn plan(&self, options: &UpdateOptions, progress: Progress) -> Result<Update> {
        if self.rules.art.is_empty() {
            let fix = "add an [[art]] entry, or to audit a Godot game give check its project.godot";
            return Err(Error::invalid("it names no art")
                .with_fix(fix)
                .in_file(&self.rules.file));
        }
        let path = &self.rules.hitbox_file;
        let relative = RelativePaths::new(path);
        let mut loader = self.loader(Options::default());
        loader.need = Need::Export;
        loader.base.colors = options.colors;
        let mut formats = self.exports.iter().map(|export| export.target.format());
        if formats.any(|format| format.needs_images.is_some()) {
            loader.base.colors = Colors::Full;
        }

        let (found, mut warnings) = match self.find_art(&loader) {
            Ok(found) => found,
            Err(error) => {
                let (project, file, warnings) = self.with_renames_followed(&loader).ok_or(error)?;
                let mut update = project.plan(options, progress)?;
                update.exports.push(file);
                update.warnings.extend(warnings);
                return Ok(update);
            }
        };
        let mut batch = Batch::of_found(found, loader);
        let known = batch.loader.take_project_file();
        let mut art = Art::read(&batch, &relative)?;
        art.check_room(self.exports.len())?;
        let mut previous = read_previous(path, known)?;
        let identities = identities(&mut previous, &mut art, &batch.loader, &relative);
        let named = [&*options.accept, &options.refit];
        let merge = Merge::new(&previous, &identities, &art, named, &relative)?;
        let shares = parallel::map(0..art.sprites.len(), |index| {
            let share = merge.merge_sprite(index);
            progress(art.sprites.len());
            share
        });
        let history = if self.exports.is_empty() {
            History::new()
        } else {
            merge.history(&previous)
        };
        let merged = merge.finish(shares);
        drop(identities);
        warnings.extend(previous.warnings(path));
        warnings.extend(merged.warnings);

        let mut file = previous.emptied_for_project();
        file.frames = merged.frames;
        file.orphans = merged.orphans;
        file.animations = merged.animations;
        file.art_rules = merged.art_rules;
        if !options.edits.is_empty() {
            let mut stored = StoredHitboxes::new(path, file);
            for edit in &options.edits {
                stored.entry_mut(&edit.file, &edit.name)?.edit(edit);
            }
            file = stored.file;
        }
        let has_content = !file.frames.is_empty() || !previous.text.is_empty();
        let mut update = Update {
            new_text: Some(file.to_text())
                .filter(|text| has_content && text != previous.text.as_str())
                .map(String::from),
            changes: merged.changes,
            warnings,
            reminders: merged.reminders,
            errors: [art.errors, merged.errors].concat(),
            refusals: Vec::new(),
            sources: art.sprites.into_iter().map(|own| own.source).collect(),
            batch,
            previous: HitboxFile::default(),
            unread: art.unread.iter().map(|own| relative.path_of(own)).collect(),
            earlier_orphans: merged.earlier_orphans,
            exports: Vec::new(),
            hitbox_file: path.clone(),
            force: Force {
                is_for_all: options.force,
                paths: options.force_paths.clone(),
            },
        };
        if !self.exports.is_empty() || options.colors != Colors::Drop {
            let failed = update.give_hitboxes(&StoredHitboxes::new(path, file));
            for export in &self.exports {
                self.plan_export(export, &failed, &history, &mut update);
            }
        }
        update.previous = previous;
        Ok(update)
    }

    /// The hitbox file that an update would write, if that differs from the one on disk.
    pub(crate) fn updated_hitboxes(rules: Arc<Rules>) -> Result<Option<StoredHitboxes>> {
        let project = Self {
            rules,
            exports: Vec::new(),
        };
        let update = project.plan(&UpdateOptions::default(), &|_| {})?;
        let file = update.new_text.map(HitboxFile::parse).transpose()?;
        Ok(file.map(|file| StoredHitboxes::new(&update.hitbox_file, file)))
    }

    /// Adds the files of `export` that are missing or different. It keeps its earlier entries for the
    /// art in `failed`.
    fn plan_export(
        &self,
        export: &ExportRule,
        failed: &[PathBuf],
        history: &History,
        update: &mut Update,
    ) {
        let is_wanted = |source: &&Source| {
            let art = self.rules.root.path_to(&source.frames[0].file);
            let mut globs = export.patterns.iter().map(|pattern| &pattern.glob);
            let matches = export.patterns.is_empty() || globs.any(|glob| glob.matches(&art));
            // A game's scenes have their shapes already.
            let is_only_watched = source.kind == SourceKind::Scene
                && !is_sprite_file(&source.file)
                && !self.rules.names(&source.file);
            matches && !is_only_watched && source.frames[0].hitboxes.is_some()
        };
        let format = export.target.format();
        let subjects = parallel::map(update.sources.iter().filter(is_wanted), |source| {
            // What is odd in the art was said when it was fitted.
            let mut art = source.clone();
            art.warnings.clear();
            Subject::new(art, format, &export.options)
        });
        if subjects.is_empty() {
            return;
        }
        let mut job = Job::new(format, &export.options, &subjects, &export.output);
        job.unread = Unread::of_files(failed);
        job.root = Some(self.root());
        job.history = Some(history);
        job.force = update.force.clone();
        let mut made = Output::default();
        if let Err(error) = (format.write)(&job, &mut made) {
            return update.errors.push(error);
        }

        update.reminders.append(&mut made.reminders);
        let is_whole = failed.is_empty() && made.errors.is_empty();
        update.errors.append(&mut made.errors);

        let has_left = |change: &Change| matches!(change.kind, Moved | Orphaned | Removed);
        if is_whole && update.changes.iter().any(has_left) {
            update
                .warnings
                .extend(leftover_warning(export, &made.files));
        }
        let stale = parallel::map(made.files, |file| (!file.is_saved()).then_some(file));
        if stale.iter().any(Option::is_some) {
            let of_art = subjects.into_iter().flat_map(|own| own.art.warnings);
            update.warnings.extend(of_art.chain(made.warnings));
        }
        for file in stale.into_iter().flatten() {
            match file.check_replaceable(update.force.covers(&file.path)) {
                Ok(()) => {
                    update.warnings.extend(file.dropped_warning());
                    update.exports.push(file);
                }
                Err(error) => update.refusals.push(error),
            }
        }
    }
}

/// Names the files that the export once wrote, and that are no part of it now. They are not deleted,
/// since the game may still use them.
fn leftover_warning(export: &ExportRule, files: &[File]) -> Option<Warning> {
    let current: HashSet<PathBuf> = files.iter().map(|file| paths::tidy(&file.path)).collect();
    let mut left = paths::all_with_extension(&export.output, export.target.format().extension);
    left.retain(|path| !current.contains(&paths::tidy(path)));
    left.retain(|path| text::read(path).is_ok_and(|text| checksum::is_export(&text)));
    let names = left
        .iter()
        .filter_map(|path| path.strip_prefix(&export.output).ok());
    let names = list_names(names.map(Path::display));
    let warning = Warning::output(&export.output, format!("no art gives {names} any more"));
    (!left.is_empty()).then(|| warning.with_fix("delete what the game no longer uses"))
}

impl Update {
    /// Gives the art the hitboxes of the updated file. Returns the files that go without.
    fn give_hitboxes(&mut self, stored: &StoredHitboxes) -> Vec<PathBuf> {
        let results = parallel::map(&mut self.sources, |source| {
            // Art that could not be fitted has had its error.
            if stored.entries_of(source).contains(&None) {
                return Ok(());
            }
            stored.attach(source)?;
            assign(source, Need::IfAsked)
        });
        keep_errors(results, &mut self.errors);
        let without = self
            .sources
            .iter()
            .filter(|source| source.frames[0].hitboxes.is_none());
        without
            .flat_map(Source::files)
            .chain(self.unread.clone())
            .collect()
    }

    /// The files that [`Update::write`] writes: those that are missing or out of date.
    pub fn files(&self) -> Vec<PathBuf> {
        let hitbox_file = self.new_text.iter().map(|_| &self.hitbox_file);
        hitbox_file
            .chain(self.exports.iter().map(|file| &file.path))
            .cloned()
            .collect()
    }

    /// Writes the exports, and then the hitbox file. Each file is replaced in one step, so a run that
    /// is killed loses nothing, and the next one finishes its work.
    ///
    /// Fails if a file has been saved since the plan was made.
    pub fn write(&self) -> Result<()> {
        let path = &self.hitbox_file;
        let mut protected = self.batch.protected_files();
        let mut outputs = Outputs::sparing(protected.iter().filter(|&file| file != path));
        if let Some(text) = &self.new_text {
            let folder = paths::identity(paths::folder_of(path));
            std::fs::create_dir_all(folder).map_err(|cause| Error::writing(path, cause))?;
            outputs.stage(path, text.as_bytes())?;
            if path.exists() && text::read(path)?.trim() != self.previous.text.trim() {
                let error =
                    Error::invalid("it was changed during the update, so it was left alone");
                return Err(error.with_fix("run the update again").in_file(path));
            }
        }
        protected.push(path.clone());
        // The old hitbox file is what tells an export where art has moved from, so it goes last.
        save_all(&self.exports, &protected, &self.force)?;
        outputs.commit()
    }
}
