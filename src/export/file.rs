//! A file to be written, stamped so that a later export can tell whether it may be replaced.

use std::path::PathBuf;

use image::RgbaImage;

use crate::error::{Error, Result};
use crate::files::{encode_png, png_note, stamp};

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

    pub(super) fn check_replaceable(&self) -> Result<()> {
        let problem = match std::fs::read(&self.path) {
            _ if self.in_place => {
                "this tileset is the input; add --force to update its shapes in place"
            }
            Ok(old) if !old.is_empty() && !is_as_written(&old) => {
                "it was not written by spritebounds, or was edited since; add --force to replace it, or give -o another name"
            }
            Err(cause) if self.path.is_file() => return Err(Error::reading(&self.path, &cause)),
            _ => return Ok(()),
        };
        Err(Error::invalid(problem).in_file(&self.path))
    }
}

fn image_stamp(image: &RgbaImage) -> String {
    format!(" {}", stamp::hash(image.iter().copied()))
}

fn is_as_written(content: &[u8]) -> bool {
    match png_note(content) {
        Some(note) => image::load_from_memory(content)
            .is_ok_and(|image| note.starts_with(image_stamp(&image.into_rgba8()).as_bytes())),
        None => std::str::from_utf8(content).is_ok_and(stamp::is_intact),
    }
}
