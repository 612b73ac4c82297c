//! The hitbox files that the page lets its reader adjust and save, and each frame's entry in them.
//!
//! A file that exists is held as its text, so that saving changes nothing but what was adjusted. Art
//! that has none gets a draft.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::ReportOptions;
use crate::error::Result;
use crate::export::{ExportOptions, draft};
use crate::files::{paths, text};
use crate::geometry::ShapeKind;
use crate::hitboxes::HitboxFile;
use crate::source::Source;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HomeFile {
    path: String,
    text: String,
    is_draft: bool,
}

/// An index into the files, and the key of an entry in that one.
pub(super) type Home = (usize, String);

#[derive(Default)]
pub(super) struct Homes {
    pub(super) files: Vec<HomeFile>,
    /// For each frame of each source in turn.
    pub(super) of_frames: Vec<Option<Home>>,
}

impl Homes {
    /// `art_paths` are the inputs that are no hitbox files.
    pub(super) fn of(
        sources: &[Source],
        art_paths: &[PathBuf],
        kinds: &[ShapeKind],
        options: &ReportOptions,
    ) -> Result<Self> {
        let mut homes = Self::default();
        let is_homeless =
            |source: &&Source| source.frames.iter().all(|frame| frame.entry().is_none());
        let homeless: Vec<&Source> = sources.iter().filter(is_homeless).collect();
        let mut drafted = homes
            .add_draft(&homeless, art_paths, kinds, options)?
            .into_iter();
        let mut places: HashMap<&Path, usize> = HashMap::new();
        for source in sources {
            if is_homeless(&source) {
                homes
                    .of_frames
                    .extend(drafted.by_ref().take(source.frames.len()));
                continue;
            }
            for entry in source.frames.iter().map(|frame| frame.entry()) {
                if let Some(entry) = entry.filter(|entry| !places.contains_key(&*entry.file)) {
                    places.insert(&entry.file, homes.files.len());
                    homes.add_file(&entry.file, text::read(&entry.file)?, false);
                }
                homes
                    .of_frames
                    .push(entry.map(|entry| (places[&*entry.file], entry.key.clone())));
            }
        }
        Ok(homes)
    }

    fn add_file(&mut self, path: &Path, text: String, is_draft: bool) {
        let path = paths::with_slashes(path);
        self.files.push(HomeFile {
            path,
            text,
            is_draft,
        });
    }

    /// Returns the home of each frame of `sources`.
    fn add_draft(
        &mut self,
        sources: &[&Source],
        art_paths: &[PathBuf],
        kinds: &[ShapeKind],
        options: &ReportOptions,
    ) -> Result<Vec<Option<Home>>> {
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let export = ExportOptions {
            read: options.read.clone(),
            fit: options.fit,
            max_error: options.max_error,
            by_max_error: options.by_max_error,
            kinds: Some(kinds.into()),
            ..ExportOptions::default()
        };
        let path = unused_path(&options.new_hitbox_file);
        let (text, are_in_it) = draft::hitbox_file(sources, art_paths, &export, &path)?;

        let mut entries = HitboxFile::parse(&text)?.frames.into_iter();
        let mut homes = Vec::new();
        for (source, is_in_it) in sources.iter().zip(are_in_it) {
            for _ in &source.frames {
                let entry = is_in_it.then(|| entries.next()).flatten();
                homes.push(entry.map(|entry| (self.files.len(), entry.key)));
            }
        }
        self.add_file(&path, text, true);
        Ok(homes)
    }
}

/// The reader must not be told to save a draft over a file that holds other hitboxes.
fn unused_path(wanted: &Path) -> PathBuf {
    let numbered =
        |number: u32| wanted.with_file_name(format!("{}-{number}.json", paths::stem(wanted)));
    let mut choices = std::iter::once(wanted.into()).chain((2..).map(numbered));
    choices
        .find(|path: &PathBuf| !path.exists())
        .unwrap_or_default()
}
