//! Works out a project's exports from its hitbox file, and from the art that is in memory.

use std::path::PathBuf;

use rayon::prelude::*;

use super::sprites::SpriteArt;
use super::{ChangeKind, Update};
use crate::error::{Error, Warning, WarningKind, list_names};
use crate::export::project::Rendering;
use crate::hitboxes::HitboxFile;
use crate::input::HitboxInput;
use crate::project::{ExportRule, Project};
use crate::source::{ReadOptions, Source};

impl Project {
    /// Adds the stale files of each export to `update`. `stored` is the hitbox file once updated.
    /// Returns the sprites with their hitboxes.
    pub(super) fn plan_exports(
        &self,
        stored: HitboxFile,
        sprites: Vec<SpriteArt>,
        update: &mut Update,
    ) -> Vec<Source> {
        let hitboxes = HitboxInput::new(&self.hitbox_file, stored, &ReadOptions::default());
        let with_hitboxes = |SpriteArt { mut parts, .. }| -> Result<Source, (Error, Vec<PathBuf>)> {
            let files: Vec<PathBuf> = parts.sources.iter().flat_map(Source::files).collect();
            let attached = parts
                .sources
                .iter_mut()
                .try_for_each(|source| hitboxes.attach(source));
            let has_frames = parts.sources.iter().all(|source| !source.frames.is_empty());
            let source = attached.and_then(|()| {
                let whole = parts.assemble(&hitboxes.read).pop().filter(|_| has_frames);
                whole.unwrap_or_else(|| {
                    Err(Error::invalid("it has no hitboxes to export").in_file(&files[0]))
                })
            });
            source.map_err(|error| (error, files))
        };
        let mut sources = Vec::new();
        let mut unread = update.unread.clone();
        for result in sprites
            .into_par_iter()
            .map(with_hitboxes)
            .collect::<Vec<_>>()
        {
            match result {
                Ok(source) => sources.push(source),
                Err((error, files)) => {
                    update.errors.push(error);
                    unread.extend(files);
                }
            }
        }
        let render = |export: &ExportRule| {
            let is_wanted = |source: &&Source| {
                let art = self.book.root.path_to(&source.frames[0].file);
                export.patterns.is_empty() || !export.globs.matching(&art).is_empty()
            };
            let wanted = sources.par_iter().filter(is_wanted).cloned().collect();
            Rendering::new(
                wanted,
                unread.clone(),
                &export.options,
                &export.output,
                self.root(),
            )
        };
        let renderings: Vec<Rendering> = self.exports.par_iter().map(render).collect();
        for (export, rendering) in self.exports.iter().zip(renderings) {
            update.add_export(export, rendering);
        }
        sources
    }
}

impl Update {
    fn add_export(&mut self, export: &ExportRule, rendering: Rendering) {
        use ChangeKind::{Moved, Orphaned, Removed};

        if self
            .changes
            .iter()
            .any(|change| matches!(change.kind, Moved | Orphaned | Removed))
            && self.unread.is_empty()
        {
            self.warnings.extend(leftover_warning(export, &rendering));
        }
        self.warnings.extend(rendering.warnings);
        for error in rendering.errors {
            self.errors
                .extend((!self.errors.contains(&error)).then_some(error));
        }
        for file in rendering.stale {
            match file.check_replaceable(self.force) {
                Ok(()) => self.exports.push(file),
                Err(error) => {
                    self.refusals.push(error);
                }
            }
        }
    }
}

/// They are not deleted, since the game may still use them.
fn leftover_warning(export: &ExportRule, rendering: &Rendering) -> Option<Warning> {
    let files = rendering.leftovers(&export.output, export.options.target.extension());
    let name = |file: &PathBuf| {
        file.strip_prefix(&export.output)
            .unwrap_or(file)
            .display()
            .to_string()
    };
    let names: Vec<String> = files.iter().map(name).collect();
    let cause = format!(
        "no art gives {} any more",
        list_names(names.iter().map(String::as_str))
    );
    let warning = Warning::new(WarningKind::Output, &export.output, cause);
    (!names.is_empty()).then(|| warning.with_fix("delete what the game no longer uses"))
}
