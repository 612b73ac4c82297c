//! Writing files so that nothing is lost.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::paths;
use crate::error::{Error, Result};

/// Files to be written together. Each goes to a temporary file first, and none takes its place until all are whole.
#[derive(Debug, Default)]
pub(crate) struct Outputs {
    inputs: HashSet<PathBuf>,
    staged: Vec<(TempPath, PathBuf)>,
}

impl Outputs {
    /// Outputs that may not replace any of `inputs`, under whatever name.
    pub(crate) fn sparing<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Self {
        Self {
            inputs: inputs
                .into_iter()
                .map(|input| paths::identity(input.as_ref()))
                .collect(),
            staged: Vec::new(),
        }
    }

    /// Fails if `path` is an input, or is something other than a file.
    pub(crate) fn check(&self, path: &Path) -> Result<()> {
        let problem = if self.inputs.contains(&paths::identity(path)) {
            "this is one of the inputs, which are never replaced; give -o another name"
        } else if path.exists() && !path.is_file() {
            "this is a folder or a device; give -o the name of a file"
        } else if path
            .metadata()
            .is_ok_and(|old| old.permissions().readonly())
        {
            "this file is read-only; make it writable, or give -o another name"
        } else {
            return Ok(());
        };
        Err(Error::invalid(problem).in_file(path))
    }

    /// Writes `content` beside `path`. Nothing is replaced before [`Outputs::commit`].
    pub(crate) fn stage(&mut self, path: &Path, content: &[u8]) -> Result<()> {
        self.check(path)?;
        // A link stays a link: the file behind it is the one replaced.
        let target = paths::identity(path);
        let old = fs::metadata(&target).ok();
        let write = || -> io::Result<TempPath> {
            let create = |name: &Path| fs::File::create_new(name);
            let mut file = tempfile::Builder::new()
                .prefix(".spritebounds-")
                .make_in(paths::folder_of(&target), create)?;
            file.as_file_mut().write_all(content)?;
            if let Some(old) = old {
                file.as_file().set_permissions(old.permissions())?;
            }
            file.as_file().sync_data()?;
            Ok(file.into_temp_path())
        };
        let staged = write().map_err(|cause| Error::writing(path, &cause))?;
        self.staged.push((staged, target));
        Ok(())
    }

    /// Puts every staged file in its place.
    pub(crate) fn commit(self) -> Result<()> {
        self.staged.into_iter().try_for_each(|(staged, target)| {
            staged
                .persist(&target)
                .map_err(|failed| Error::writing(&target, &failed.error))
        })
    }
}
