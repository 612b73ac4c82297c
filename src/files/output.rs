//! Writing files so that nothing is lost.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::paths;
use crate::error::{Error, Result};

/// Files to be written together. Each goes to a temporary file first, and none takes its place
/// until all are whole.
#[derive(Debug, Default)]
pub(crate) struct Outputs {
    /// By [`paths::identity`].
    inputs: HashSet<PathBuf>,
    /// Each temporary file, the place that it will take, and the user's name for that place.
    staged: Vec<(TempPath, PathBuf, PathBuf)>,
}

impl Outputs {
    /// Outputs that may not replace any of `inputs`, under whatever name.
    pub(crate) fn sparing<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Self {
        let identities = inputs
            .into_iter()
            .map(|input| paths::identity(input.as_ref()));
        Self {
            inputs: identities.collect(),
            ..Self::default()
        }
    }

    /// For an input that is meant to be changed.
    pub(crate) fn allow(&mut self, input: &Path) {
        self.inputs.remove(&paths::identity(input));
    }

    /// Fails if `path` is an input, or is something other than a file.
    pub(crate) fn check(&self, path: &Path) -> Result<()> {
        let target = paths::identity(path);
        let is_read_only = || {
            path.metadata()
                .is_ok_and(|old| old.permissions().readonly())
        };
        let rename = "give -o another name";
        let error = if self.inputs.contains(&target) {
            Error::invalid("this is one of the inputs, which are never replaced").with_fix(rename)
        } else if target.is_symlink() {
            Error::invalid("this link leads round in a loop").with_fix(rename)
        } else if path.exists() && !path.is_file() {
            let fix = "give -o the name of a file";
            Error::invalid("this is a folder or a device").with_fix(fix)
        } else if is_read_only() {
            Error::invalid("this file is read-only")
                .with_fix(format!("make it writable, or {rename}"))
        } else {
            return Ok(());
        };
        Err(error.in_file(path))
    }

    /// Writes `content` beside `path`. Nothing is replaced before [`Outputs::commit`].
    pub(crate) fn stage(&mut self, path: &Path, content: &[u8]) -> Result<()> {
        self.check(path)?;
        // A link stays a link: the file behind it is the one replaced.
        let target = paths::identity(path);
        let staged = write_beside(&target, content).map_err(|cause| Error::writing(path, cause))?;
        self.staged.push((staged, target, path.into()));
        Ok(())
    }

    /// Puts every staged file in its place.
    pub(crate) fn commit(self) -> Result<()> {
        for (staged, target, path) in self.staged {
            staged
                .persist(&target)
                .map_err(|failed| Error::writing(&path, failed.error))?;
        }
        Ok(())
    }
}

/// A temporary file in the folder of `target`, so that a rename can put it in place in one step.
fn write_beside(target: &Path, content: &[u8]) -> std::io::Result<TempPath> {
    // Opened by hand for the usual permissions: a temporary file's are its owner's alone.
    let mut file = tempfile::Builder::new()
        .prefix(".spritebounds-")
        .make_in(paths::folder_of(target), |name| {
            std::fs::File::create_new(name)
        })?;
    std::io::Write::write_all(file.as_file_mut(), content)?;
    if let Ok(old) = target.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file().sync_data()?;
    Ok(file.into_temp_path())
}

/// Fails if there is a file at `path` that is neither empty nor passes for our own output.
pub(crate) fn check_is_ours(path: &Path, is_ours: fn(&[u8]) -> bool) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let content = std::fs::read(path).map_err(|cause| Error::reading(path, cause))?;
    if content.is_empty() || is_ours(&content) {
        return Ok(());
    }
    let error = Error::invalid("it was not written by spritebounds, or was edited since");
    Err(error
        .with_fix("add --force to replace it, or give the output another name")
        .in_file(path))
}
