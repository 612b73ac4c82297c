//! Tells art that could not be read from art that is gone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::files::paths;

/// What came of reading some inputs. All its paths are [`paths::identity`]s.
#[derive(Debug, Default)]
pub(crate) struct Unread {
    inputs: HashSet<PathBuf>,
    read: HashSet<PathBuf>,
    /// Files and folders.
    failed: HashSet<PathBuf>,
}

impl Unread {
    /// `read` is the files of the sources that were read.
    pub(crate) fn new<'a>(
        inputs: impl Iterator<Item = &'a PathBuf>,
        read: &HashSet<PathBuf>,
        errors: &[Error],
    ) -> Self {
        let identity = |input: &Path| paths::identity(&paths::split_frame(input).0);
        Self {
            inputs: inputs.map(|input| identity(input)).collect(),
            read: read.iter().map(|file| paths::identity(file)).collect(),
            failed: errors
                .iter()
                .filter_map(Error::file)
                .map(identity)
                .collect(),
        }
    }

    /// For files that are known to have failed.
    pub(crate) fn of_files(files: &[PathBuf]) -> Self {
        Self {
            failed: files.iter().map(|file| paths::identity(file)).collect(),
            ..Self::default()
        }
    }

    pub(crate) fn has_errors(&self) -> bool {
        !self.failed.is_empty()
    }

    /// Whether `file` should have given frames and gave none. It may have no error of its own: its
    /// image may be what failed, or it may be too damaged to be known as art.
    pub(crate) fn contains(&self, file: &Path) -> bool {
        let identity = paths::identity(file);
        let is_within =
            |places: &HashSet<PathBuf>| identity.ancestors().any(|place| places.contains(place));
        let is_gone = matches!(file.try_exists(), Ok(false));
        !self.read.contains(&identity)
            && ((is_within(&self.inputs) && !is_gone) || is_within(&self.failed))
    }
}
