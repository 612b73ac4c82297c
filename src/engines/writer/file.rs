//! Files to be written, and whether they may replace what is there.

use std::path::PathBuf;

use image::RgbaImage;

use super::earlier::Force;
use crate::error::{Error, Result, Warning};
use crate::files::own_images::{Purpose, encode_signed_png, is_unedited_png, png_note};
use crate::files::{Outputs, checksum, paths};

#[derive(Debug)]
pub(crate) struct File {
    pub(crate) path: PathBuf,
    pub(crate) content: Vec<u8>,
    pub(crate) role: FileRole,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum FileRole {
    /// What the user asked for.
    Main,
    /// A file whose shapes were changed, with the content that it had.
    Edit(Vec<u8>),
    /// Art that a main file needs, under a name of our choosing.
    Companion,
}

impl File {
    /// A whole new file. If `text` holds [`checksum::BLANK`], that is filled in.
    pub(crate) fn text(path: PathBuf, text: String) -> Self {
        Self {
            path,
            content: checksum::sign(text).into_bytes(),
            role: FileRole::Main,
        }
    }

    pub(crate) fn image(path: PathBuf, image: &RgbaImage) -> Self {
        Self {
            path,
            content: encode_signed_png(image, Purpose::Art),
            role: FileRole::Companion,
        }
    }

    /// Whether it is on disk already. Version control may have changed the line ends of text.
    pub(crate) fn is_saved(&self) -> bool {
        if matches!(&self.role, FileRole::Edit(before) if *before == self.content) {
            return true;
        }
        let Ok(old) = std::fs::read(&self.path) else {
            return false;
        };
        let without_returns = || old.iter().filter(|&&byte| byte != b'\r');
        old == self.content || without_returns().eq(&self.content)
    }

    /// Says so if writing it replaces a whole file of the user's.
    pub(crate) fn dropped_warning(&self) -> Option<Warning> {
        let is_users =
            !matches!(self.role, FileRole::Edit(_)) && self.check_replaceable(false).is_err();
        is_users.then(|| Warning::dropped(&self.path, "it was replaced, with any edits in it"))
    }

    /// Fails if writing it would lose something that the user made and did not mean to give up.
    pub(crate) fn check_replaceable(&self, force: bool) -> Result<()> {
        if let FileRole::Edit(before) = &self.role {
            let error = Error::invalid("it was changed during the run, so it was left alone")
                .with_fix("run the command again");
            return match std::fs::read(&self.path) {
                Ok(now) if now == *before => Ok(()),
                _ => Err(error.in_file(&self.path)),
            };
        }
        if (force && self.role == FileRole::Main) || !self.path.is_file() {
            return Ok(());
        }
        let old = std::fs::read(&self.path).map_err(|cause| Error::reading(&self.path, cause))?;
        let rename = "or give -o another name";
        let error = if old.is_empty() || is_as_written(&old) {
            return Ok(());
        } else if self.role == FileRole::Companion && !was_ours(&old) {
            // The user named only the main file, so forcing says nothing about this one.
            Error::invalid("the export needs this name for its art, and the file is not ours")
                .with_fix(format!("move it, {rename}"))
        } else if force {
            return Ok(());
        } else {
            Error::invalid("it was not written by spritebounds, or was edited since")
                .with_fix(format!("add --force to replace it, {rename}; to change only the shapes in a game's own file, export that file with --in-place"))
        };
        Err(error.in_file(&self.path))
    }
}

/// Writes all of `files`, or none if any may not be written.
pub(crate) fn save_all(files: &[File], inputs: &[PathBuf], force: &Force) -> Result<()> {
    let mut outputs = Outputs::sparing(inputs);
    for file in files {
        if matches!(file.role, FileRole::Edit(_)) {
            outputs.allow(&file.path);
        }
    }
    for file in files {
        outputs.check(&file.path)?;
        file.check_replaceable(force.covers(&file.path))?;
    }
    for file in files {
        let folder = paths::identity(paths::folder_of(&file.path));
        std::fs::create_dir_all(folder).map_err(|cause| Error::writing(&file.path, cause))?;
        outputs.stage(&file.path, &file.content)?;
    }
    outputs.commit()
}

/// Whether a file is one of ours that nobody has edited.
fn is_as_written(content: &[u8]) -> bool {
    is_unedited_png(content, Purpose::Art)
        || std::str::from_utf8(content).is_ok_and(checksum::is_intact)
}

/// Whether a file bears our mark, edited or not.
fn was_ours(content: &[u8]) -> bool {
    png_note(content).is_some() || std::str::from_utf8(content).is_ok_and(checksum::is_present)
}
