//! Writes edits into the files that their hitboxes are kept in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::list::Edit;
use super::merge::{Conflicts, EditedFrame, merge};
use super::parts::FIRST;
use super::workspace::{Home, Workspace};
use crate::engines::games::game_of;
use crate::engines::json::{FORMAT as JSON, hitbox_file};
use crate::engines::survey::in_place::{BodyEdit, edit_bodies};
use crate::engines::writer::{
    Earlier, File, FileRole, Force, Job, Refit, Subject, WriteOptions, save_all,
};
use crate::engines::{tiled, unity};
use crate::error::{Error, Result, Warning};
use crate::files::{json, paths};
use crate::hitboxes::{EntryEdit, HitboxFile, StoredHitboxes, fingerprint};
use crate::project::{Project, UpdateOptions};
use crate::source::{Frame, Source, SourceKind};

/// What became of a list of edits.
#[derive(Default)]
pub(crate) struct Saved {
    /// Why each edit that was not taken was not, by its index in the list.
    pub(crate) conflicts: Conflicts,
    /// Those that were written, or would be.
    pub(crate) files: Vec<PathBuf>,
    /// From the project's update.
    pub(crate) warnings: Vec<Warning>,
    pub(crate) errors: Vec<Error>,
}

impl Workspace {
    /// Merges `edits` into the files as they are now. `is_forced` says whether a frame's edits are to
    /// be taken though they conflict.
    ///
    /// Fails if a file cannot be written. It is safe to save the same edits again then.
    pub(crate) fn save(
        &self,
        edits: &[Edit],
        is_forced: &dyn Fn(&Frame) -> bool,
        is_dry_run: bool,
    ) -> Result<Saved> {
        let (frames, conflicts) = merge(self, edits, is_forced);
        let mut saved = Saved {
            conflicts,
            ..Saved::default()
        };
        let mut by_file: BTreeMap<PathBuf, Vec<&EditedFrame>> = BTreeMap::new();
        for edited in frames.iter().filter(|edited| !edited.edits.is_empty()) {
            let of_file = by_file.entry(paths::identity(edited.path)).or_default();
            of_file.push(edited);
        }

        let mut refit = Refit::default();
        let mut files = Vec::new();
        let mut options = UpdateOptions::default();
        for frames in by_file.values() {
            match (frames[0].home, frames[0].source.kind) {
                (Home::Game, SourceKind::Scene) => {
                    saved.conflicts.extend(into_scene(frames, &mut refit)?);
                }
                (Home::Game, _) => into_tiles(frames, &mut refit)?,
                (Home::File | Home::Draft, _) => files.push(self.edited_hitbox_file(frames)?),
                (Home::Project, _) => options.edits = frames.iter().map(entry_edit).collect(),
            }
        }
        files.extend(refit.files);
        saved.warnings = refit.warnings;
        saved.files = files.iter().map(|file| file.path.clone()).collect();
        if !is_dry_run {
            save_all(&files, &[], &Force::default())?;
        }

        // A project also follows the game's own shapes, so it comes last.
        let is_projects = |edited: &EditedFrame| self.project_entry(edited.frame).is_some();
        let rules = self.batch.loader.project.as_ref();
        if let Some(rules) = rules.filter(|_| frames.iter().any(is_projects)) {
            let update = Project::open(&rules.file)?.plan(&options, &|_| {})?;
            if !is_dry_run {
                update.write()?;
            }
            saved.files.extend(update.files());
            saved.warnings.extend(update.reminders);
            saved.errors = [update.errors, update.refusals].concat();
        }
        Ok(saved)
    }

    /// The hitbox file of `frames`, with their edits and with any art that it lacks.
    fn edited_hitbox_file(&self, frames: &[&EditedFrame]) -> Result<File> {
        let path = frames[0].path;
        let earlier = path.exists().then(|| Earlier::read(path)).transpose()?;
        let old = earlier.as_ref().map(|_| HitboxFile::read(path));
        let mut file = old.transpose()?;
        if frames.iter().any(|edited| edited.home == Home::Draft) {
            file = Some(self.with_drafts(file, path));
        }
        let mut stored = StoredHitboxes::new(path, file.unwrap_or_default());
        for edited in frames {
            let entry = stored.entry_mut(&edited.frame.file, &edited.frame.name)?;
            // The user has just seen this art under the hitboxes.
            let seen = fingerprint(&edited.frame.mask);
            entry.fingerprint = entry.fingerprint.as_ref().and(Some(seen));
            entry.edit(&entry_edit(edited));
        }
        // The checksum is left blank, so that the file counts as edited.
        let text = stored.file.to_text().into_owned();
        Ok(match earlier {
            Some(earlier) => earlier.changed_to(json::patched(&earlier.text, &json::parse(&text)?)),
            None => File {
                path: path.into(),
                content: text.into_bytes(),
                role: FileRole::Main,
            },
        })
    }

    /// `old`, or a new file, with the fitted hitboxes of all frames that are in no file.
    fn with_drafts(&self, old: Option<HitboxFile>, path: &Path) -> HitboxFile {
        let options = WriteOptions::default();
        let mut subjects = Vec::new();
        for source in &self.sources {
            let is_draft = |frame: &&Frame| {
                let home = self.home_of(source, frame);
                home.is_ok_and(|(home, _)| home == Home::Draft)
            };
            if source.frames.iter().any(|frame| is_draft(&frame)) {
                let mut subject = Subject::new(source.clone(), &JSON, &options);
                subject.measure();
                subjects.push(subject);
            }
        }
        let stored = self.batch.hitbox_files();
        let mut art = self.inputs.clone();
        art.retain(|input| {
            let (file, _) = paths::split_frame(input);
            stored.iter().all(|stored| *stored.path != file)
        });
        let mut job = Job::new(&JSON, &options, &subjects, path).of_batch(&self.batch, &art);
        if let Some(old) = &old {
            job.flags = old.options.clone();
        }
        let new = hitbox_file(&job, paths::folder_of(path));
        let mut file = match old {
            Some(old) => old.extended_by(new),
            None => new,
        };
        file.make_keys_unique();
        file
    }
}

fn entry_edit(edited: &&EditedFrame) -> EntryEdit {
    let EditedFrame { before, after, .. } = edited;
    EntryEdit {
        file: edited.frame.file.to_path_buf(),
        name: edited.frame.name.clone(),
        before: before.boxes.clone(),
        after: after.boxes.clone(),
        origin: (before.origin != after.origin).then(|| after.origin.unwrap_or_default()),
    }
}

/// Returns the edits that the scene cannot take.
fn into_scene(frames: &[&EditedFrame], refit: &mut Refit) -> Result<Conflicts> {
    let mut edits = Vec::new();
    for edited in frames {
        for (_, Edit { part, .. }) in &edited.edits {
            let first_name = edited.after.boxes.first_name.as_ref();
            edits.push(BodyEdit {
                frame: edited.frame.index,
                body: first_name.filter(|_| part == FIRST).unwrap_or(part).clone(),
                hitbox: edited.after.hitbox(part),
            });
        }
    }
    let source = frames[0].source;
    let game = game_of(&source.file)
        .ok_or_else(|| Error::invalid("this is no scene").in_file(&source.file))?;
    let outcomes = edit_bodies(source, &*game, &edits, refit)?;
    let listed = frames.iter().flat_map(|edited| &edited.edits);
    let refused =
        |(&(index, _), outcome): (&(usize, _), Result<(), String>)| Some((index, outcome.err()?));
    Ok(listed.zip(outcomes).filter_map(refused).collect())
}

fn into_tiles(frames: &[&EditedFrame], refit: &mut Refit) -> Result<()> {
    let tile = |edited: &&EditedFrame| Frame {
        hitboxes: Some(Arc::new(edited.after.boxes.clone())),
        ..edited.frame.clone()
    };
    let mut tiles = Source::new(frames[0].path, SourceKind::Tileset);
    tiles.frames = frames.iter().map(tile).collect();
    if frames[0].source.kind == SourceKind::Atlas {
        return unity::write::physics_shapes(&tiles.file, &tiles.frames, refit);
    }
    tiled::write::update::in_place(tiles, refit)
}
