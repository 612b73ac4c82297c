//! Names for exported frames and files that do not clash.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::format::Job;
use crate::files::paths::{self, Anchor};

impl Job<'_> {
    /// Without its extension. `None` if there is no root.
    pub(crate) fn path_in_root(&self, art: &Path) -> Option<PathBuf> {
        let path = Anchor::new(self.root?).path_to(art).with_extension("");
        let is_name = |part: &Component| matches!(part, Component::Normal(_));
        Some(path.components().filter(is_name).collect())
    }

    /// Each subject's path without its extension, from the root, or else from the deepest folder that
    /// holds them all.
    pub(crate) fn subject_paths(&self) -> Vec<PathBuf> {
        let files = self.subjects.iter().map(|subject| &subject.art.file);
        if self.root.is_some() {
            return files.filter_map(|file| self.path_in_root(file)).collect();
        }
        let files = files.map(|file| paths::identity(file)).collect_vec();
        // Art that failed counts too, or the others' outputs would move while it is broken.
        let common =
            paths::folder_of_all(files.iter().chain(&self.failed_art).map(PathBuf::as_path));
        let shorten = |file: &PathBuf| file.strip_prefix(common).unwrap_or(file).with_extension("");
        files.iter().map(shorten).collect()
    }
}

/// One part of a path that any file system takes, and that cannot leave its folder.
pub(crate) fn file_name(name: &str) -> String {
    /// Well below the usual 255, to leave room for a number and an extension.
    const MAX_BYTES: usize = 120;

    let mut safe = String::new();
    for letter in name.chars() {
        if safe.len() >= MAX_BYTES {
            break;
        }
        let is_forbidden = letter.is_control() || "<>:\"/\\|?*".contains(letter);
        safe.push(if is_forbidden { '_' } else { letter });
    }
    let mut safe = safe.trim_matches(['.', ' ']).to_string();
    let stem = safe.split('.').next().unwrap_or_default().trim_end();
    if stem.is_empty() || is_device(stem) {
        safe.insert(stem.len(), '_');
    }
    safe
}

/// On Windows such a name means a device, whatever extension follows it.
fn is_device(stem: &str) -> bool {
    let stem = stem.to_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    let is_port = port
        .is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric));
    is_port || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
}

/// Hands out paths that differ by more than case, which Windows and macOS ignore.
#[derive(Default)]
pub(crate) struct FreePaths {
    /// In lower case.
    taken: HashSet<String>,
}

impl FreePaths {
    /// Keeps `path` from being handed out.
    pub(crate) fn reserve(&mut self, path: &Path) {
        self.taken.insert(path.to_string_lossy().to_lowercase());
    }

    /// `stem` with `extension` added, and with a number if that is taken.
    pub(crate) fn take(&mut self, stem: &Path, extension: &str) -> PathBuf {
        let mut suffix = format!(".{extension}");
        let mut number = 1;
        loop {
            let mut path = stem.as_os_str().to_os_string();
            path.push(&suffix);
            if self.taken.insert(path.to_string_lossy().to_lowercase()) {
                return path.into();
            }
            number += 1;
            suffix = format!("-{number}.{extension}");
        }
    }
}
