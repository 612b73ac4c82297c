//! A finished picture.

use std::path::{Path, PathBuf};

use super::canvas::Canvas;
use crate::error::{Error, Result};
use crate::files::{Outputs, encode_png, paths};
use crate::geometry::Rect;

/// How a picture is drawn.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PictureOptions {
    /// Picture pixels to one pixel of the art, in place of the scale that would be chosen.
    pub zoom: Option<u32>,
    /// The part of a scene to show.
    pub crop: Option<Rect>,
}

/// An annotated picture, as one or more PNG pages of at most 8192 px a side.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pages: Vec<Vec<u8>>,
    pub(super) notice: Option<String>,
}

impl Picture {
    pub(super) fn from_page(page: &Canvas, notice: Option<String>) -> Self {
        Self {
            pages: vec![encode_png(&page.0, "")],
            notice,
        }
    }

    pub(super) fn add_page(&mut self, page: &Canvas) {
        self.pages.push(encode_png(&page.0, ""));
    }

    /// Each page as a PNG file's bytes.
    pub fn pages(&self) -> &[Vec<u8>] {
        &self.pages
    }

    /// What had to be scaled down, paged or left out.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Fails unless `path` is a fit name for a PNG file.
    pub fn check_name(path: &Path) -> Result<()> {
        match paths::extension(path).as_str() {
            "png" => Ok(()),
            _ => Err(Error::invalid(
                "pictures are written as PNG; give -o a name that ends in .png",
            )
            .in_file(path)),
        }
    }

    /// Writes the first page to `path`, and any others beside it as `NAME-2.png` and so on. Returns their paths.
    ///
    /// No file is replaced until all are whole, and none of `inputs` ever is.
    pub fn save(&self, path: &Path, inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
        Self::check_name(path)?;
        let mut outputs = Outputs::sparing(inputs);
        let mut written = Vec::new();
        for (page, number) in self.pages.iter().zip(1..) {
            let mut name = path.file_stem().unwrap_or_default().to_os_string();
            name.push(format!("-{number}.png"));
            let file = if number == 1 {
                path.into()
            } else {
                path.with_file_name(name)
            };
            outputs.stage(&file, page)?;
            written.push(file);
        }
        outputs.commit().map(|()| written)
    }
}
