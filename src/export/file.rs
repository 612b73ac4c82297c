//! Files to be written, stamped so that a later export can tell whether it may replace them.

use std::path::PathBuf;

use image::RgbaImage;

use crate::error::{Error, Result, Setting, phrase};
use crate::files::{Outputs, encode_png, paths, png_note, stamp};

pub(super) struct File {
    pub(super) path: PathBuf,
    pub(super) content: Vec<u8>,
    /// Whether it is a new version of the input at the same path.
    pub(super) in_place: bool,
}

impl File {
    /// `text` holds [`stamp::BLANK`].
    pub(super) fn text(path: PathBuf, text: String) -> Self {
        Self {
            path,
            content: stamp::seal(text).into_bytes(),
            in_place: false,
        }
    }

    pub(super) fn image(path: PathBuf, image: &RgbaImage) -> Self {
        Self {
            path,
            content: encode_png(image, &image_stamp(image)),
            in_place: false,
        }
    }

    /// Fails if writing it would lose something that the user made.
    fn check_replaceable(&self) -> Result<()> {
        if self.in_place {
            let fix = phrase!["add ", Setting::Force, " to update its shapes in place"];
            return Err(Error::invalid("this tileset is the input")
                .with_fix(fix)
                .in_file(&self.path));
        }
        match std::fs::read(&self.path) {
            Ok(old) if !old.is_empty() && !is_as_written(&old) => {
                let fix = phrase![
                    "add ",
                    Setting::Force,
                    " to replace it, or give ",
                    Setting::Output,
                    " another name"
                ];
                Err(
                    Error::invalid("it was not written by spritebounds, or was edited since")
                        .with_fix(fix)
                        .in_file(&self.path),
                )
            }
            Err(cause) if self.path.is_file() => Err(Error::reading(&self.path, cause)),
            _ => Ok(()),
        }
    }
}

/// Writes all of `files`, or none if any may not be written.
pub(super) fn save_all(files: &[File], inputs: &[PathBuf], force: bool) -> Result<()> {
    let updated = files.iter().filter(|file| file.in_place);
    let updated: Vec<PathBuf> = updated.map(|file| paths::identity(&file.path)).collect();
    let mut outputs = Outputs::sparing(
        inputs
            .iter()
            .filter(|input| !updated.contains(&paths::identity(input))),
    );
    for file in files {
        outputs.check(&file.path)?;
        if !force {
            file.check_replaceable()?;
        }
    }
    for file in files {
        let folder = paths::or_current(paths::folder_of(&file.path));
        std::fs::create_dir_all(folder).map_err(|cause| Error::writing(&file.path, cause))?;
        outputs.stage(&file.path, &file.content)?;
    }
    outputs.commit()
}

/// A hash of the pixels, not of the file, since the file holds the stamp.
fn image_stamp(image: &RgbaImage) -> String {
    format!(" {}", stamp::hash(image.iter().copied()))
}

/// Whether a file is one of ours that nobody has edited.
fn is_as_written(content: &[u8]) -> bool {
    match png_note(content) {
        Some(note) => image::load_from_memory(content)
            .is_ok_and(|image| note.starts_with(image_stamp(&image.into_rgba8()).as_bytes())),
        None => std::str::from_utf8(content).is_ok_and(stamp::is_intact),
    }
}
