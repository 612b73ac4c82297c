//! Finds each frame's entry in a hitbox file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::FrameEntry;
use crate::files::paths;

/// An index of a file's entries, by the art that they are for.
#[derive(Debug, Default)]
pub(crate) struct Entries {
    /// Each file of art, in the order in which the entries first name them.
    files: Vec<ArtFile>,
    /// Indices into `files`, by [`paths::identity`].
    by_identity: HashMap<PathBuf, usize>,
}

/// One file of art, and its entries.
#[derive(Debug)]
pub(crate) struct ArtFile {
    pub(crate) path: PathBuf,
    /// Indices into the hitbox file's frames.
    pub(crate) entries: Vec<usize>,
    /// The same by name. A frame that was exported twice has two.
    by_name: HashMap<String, Vec<usize>>,
}

impl ArtFile {
    pub(crate) fn entries_named(&self, frame: &str) -> &[usize] {
        self.by_name.get(frame).map_or(&[], Vec::as_slice)
    }
}

impl Entries {
    /// `folder` holds the hitbox file.
    pub(crate) fn new(all: &[FrameEntry], folder: &Path) -> Self {
        let mut entries = Self::default();
        // People and their tools write `./`, backslashes, another case or the whole path. Working
        // each spelling out takes system calls, so it is done once.
        let mut by_spelling: HashMap<&str, usize> = HashMap::new();
        for (index, entry) in all.iter().enumerate() {
            let place = *by_spelling
                .entry(&entry.file)
                .or_insert_with(|| entries.add_file(paths::resolve(folder, &entry.file)));
            let file = &mut entries.files[place];
            file.entries.push(index);
            file.by_name
                .entry(entry.name.clone())
                .or_default()
                .push(index);
        }
        entries
    }

    /// Returns its place in `files`, where it may be already.
    fn add_file(&mut self, path: PathBuf) -> usize {
        *self
            .by_identity
            .entry(paths::identity(&path))
            .or_insert_with(|| {
                self.files.push(ArtFile {
                    path,
                    entries: Vec::new(),
                    by_name: HashMap::new(),
                });
                self.files.len() - 1
            })
    }

    pub(crate) fn files(&self) -> &[ArtFile] {
        &self.files
    }

    /// This takes system calls, so it is asked once for each file and not for each frame.
    pub(crate) fn of_file(&self, art: &Path) -> Option<&ArtFile> {
        Some(&self.files[*self.by_identity.get(&paths::identity(art))?])
    }
}
