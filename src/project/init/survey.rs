//! What lies in a game's folder.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::earlier::EarlierExport;
use super::godot::GodotProject;
use super::{scenery, text};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::input::Batch;
use crate::source::ReadOptions;
use crate::source::folder::{self, Admission, Slicer};

/// Its paths start at the folder, and have forward slashes.
pub(super) struct Survey {
    pub(super) folder: PathBuf,
    pub(super) art: Vec<String>,
    /// Those of `art` that hold an engine's slices, and count only because they are named.
    pub(super) engine_slices: Vec<String>,
    /// Globs for the folders that were not searched, each with the reason.
    pub(super) skipped: BTreeMap<String, String>,
    /// The paths of bitmap fonts, without their extensions.
    pub(super) fonts: HashSet<PathBuf>,
    pub(super) godot: Option<GodotProject>,
    pub(super) earlier: Option<EarlierExport>,
}

impl Survey {
    pub(super) fn of(folder: &Path) -> Result<Self> {
        let folder = paths::or_current(folder);
        if !folder.is_dir() {
            return Err(Error::invalid("there is no such folder")
                .with_fix("check the path")
                .in_file(folder));
        }
        let within = |path: &Path| paths::with_slashes(path.strip_prefix(folder).unwrap_or(path));
        let all_files = RefCell::new(Vec::new());
        let skipped = RefCell::new(BTreeMap::new());
        let skip = |path: &Path, reason: &str| {
            skipped
                .borrow_mut()
                .insert(text::glob_of(&within(path)), reason.to_string());
        };
        let admit = |path: &Path, is_folder: bool| {
            if !is_folder {
                all_files.borrow_mut().push(path.to_path_buf());
            } else if let Some(reason) = scenery::why_not_searched(path) {
                skip(path, reason);
                return Admission::Exclude;
            }
            Admission::Take
        };
        let options = ReadOptions::default();
        let (mut found, slicers) = folder::search(folder, &options, &admit);
        let mut all_files = all_files.take();
        all_files.sort_by_key(|file| (file.iter().count(), file.clone()));
        let earlier = EarlierExport::find(folder, &all_files);
        // A scene or a map may use an image in passing, while these files exist to cut it up. Art
        // that was exported before must keep the frames that the game knows.
        let is_taken = |(image, slicer): &(PathBuf, Slicer)| {
            let is_resource = matches!(paths::extension(&slicer.file).as_str(), "meta" | "tres");
            slicer.is_readable
                && is_resource
                && !earlier.as_ref().is_some_and(|earlier| earlier.has(image))
        };
        let named: BTreeSet<PathBuf> = slicers
            .0
            .into_iter()
            .filter(is_taken)
            .map(|(_, slicer)| slicer.file)
            .collect();
        if !named.is_empty() {
            let admit = |path: &Path, is_folder: bool| {
                if named.contains(path) {
                    Admission::Named
                } else {
                    admit(path, is_folder)
                }
            };
            found = folder::search(folder, &options, &admit).0;
        }
        for error in found.iter().filter_map(|file| file.as_ref().err()) {
            skip(error.file().unwrap_or(folder), "cannot be searched");
        }
        found.retain(Result::is_ok);
        // The batch knows which are pictures that this crate drew.
        let art = Batch::of_found(found, &options).files();

        let fonts = all_files
            .iter()
            .filter(|file| paths::extension(file) == "fnt");
        Ok(Self {
            folder: folder.into(),
            art: art.iter().map(|file| within(file)).collect(),
            skipped: skipped.into_inner(),
            fonts: fonts
                .map(|file| Path::new(&within(file)).with_extension(""))
                .collect(),
            godot: GodotProject::find(folder, &all_files),
            earlier,
            engine_slices: named.iter().map(|file| within(file)).collect(),
        })
    }
}
