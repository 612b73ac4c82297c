//! What lies in a game's folder.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::earlier::EarlierExport;
use super::godot::GodotProject;
use super::{scenery, text};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::input::Batch;
use crate::source::ReadOptions;
use crate::source::folder::{self, Admission};

/// Its paths start at the folder, and have forward slashes.
pub(super) struct Survey {
    pub(super) folder: PathBuf,
    pub(super) art: Vec<String>,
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
        let mut found = folder::search(folder, &admit);
        for error in found.iter().filter_map(|file| file.as_ref().err()) {
            skip(error.file().unwrap_or(folder), "cannot be searched");
        }
        found.retain(Result::is_ok);
        // The batch knows which are pictures that this crate drew.
        let art = Batch::of_found(found, &ReadOptions::default()).files();

        let mut all_files = all_files.into_inner();
        all_files.sort_by_key(|file| (file.iter().count(), file.clone()));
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
            earlier: EarlierExport::find(folder, &all_files),
        })
    }
}
