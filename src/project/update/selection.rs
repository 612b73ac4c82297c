//! The art that `accept` and `refit` name.

use std::path::{Path, PathBuf};

use super::pairing::Identity;
use super::sprites::Speller;
use crate::error::{Error, Result};
use crate::files::paths::{self, Anchor};

/// Paths of files and folders, and frames as `FILE#FRAME`. None need exist, since art may be gone.
pub(super) struct Selection<'a> {
    paths: Vec<(&'a Path, Anchor)>,
    speller: &'a Speller,
}

impl<'a> Selection<'a> {
    /// Fails for a path that takes in none of `known`.
    pub(super) fn new(
        paths: &'a [PathBuf],
        known: &[&Identity],
        speller: &'a Speller,
    ) -> Result<Self> {
        let paths = paths.iter().map(|path| (path.as_path(), Anchor::new(path)));
        let selection = Self {
            paths: paths.collect(),
            speller,
        };
        for (path, anchor) in &selection.paths {
            if !known.iter().any(|frame| selection.is_within(frame, anchor)) {
                let error = Error::invalid("the project has no such art");
                return Err(error
                    .with_fix("name a file, a folder or FILE#FRAME of it")
                    .in_file(path));
            }
        }
        Ok(selection)
    }

    pub(super) fn has(&self, frame: &Identity) -> bool {
        self.paths
            .iter()
            .any(|(_, anchor)| self.is_within(frame, anchor))
    }

    fn is_within(&self, frame: &Identity, anchor: &Anchor) -> bool {
        let file = self.speller.path_of(&frame.file);
        let is_named_as = |name: &str| {
            let argument = format!("{}#{name}", paths::with_slashes(&file));
            anchor.path_to(argument.as_ref()).as_os_str().is_empty()
        };

        !anchor.path_to(&file).starts_with("..")
            || is_named_as(&frame.name)
            || is_named_as(&frame.index.to_string())
    }
}
