//! A finished picture.

use std::path::{Path, PathBuf};

use super::Background;
use super::canvas::Canvas;
use super::encode::{Showing, encode_apng, encode_gif};
use crate::error::{Error, Result, Warning};
use crate::files::own_images::{Purpose, encode_signed_png, is_our_gif, is_unedited_png, png_note};
use crate::files::{Outputs, check_is_ours, paths};
use crate::geometry::Rect;
use crate::setters::setters;

/// What kind of file a picture is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PictureFormat {
    /// Still pages.
    #[default]
    Png,
    /// An animated GIF.
    Gif,
    /// An animated PNG, which keeps every colour and every millisecond.
    Apng,
}

impl PictureFormat {
    /// The one that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = paths::extension(path);
        [Self::Png, Self::Gif, Self::Apng]
            .into_iter()
            .find(|format| format.extension() == extension)
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Apng => "apng",
        }
    }

    pub(crate) fn check_name(self, path: &Path) -> Result<()> {
        if Self::of(path) == Some(self) {
            return Ok(());
        }
        let extension = self.extension();
        let fix = format!("give -o a name that ends in .{extension}");
        let cause = format!("this picture is written as {}", extension.to_uppercase());
        Err(Error::invalid(cause).with_fix(fix).in_file(path))
    }
}

/// How a picture is drawn.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PictureOptions {
    /// Picture pixels to one pixel of the art, in place of the scale that would be chosen.
    pub zoom: Option<u32>,
    /// The part of a scene to show.
    pub crop: Option<Rect>,
    /// What the art is drawn on.
    pub background: Background,
    /// Only [`Picture::of_frames`] can be other than still.
    pub format: PictureFormat,
}

setters!(PictureOptions {
    with_zoom: zoom from Option<u32>,
    with_crop: crop from Option<Rect>,
    with_background: background as Background,
    with_format: format as PictureFormat,
});

/// An annotated picture, as one or more PNG pages of at most 8192 px a side, or as one animation.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    pages: Vec<Vec<u8>>,
    format: PictureFormat,
    /// Its file is filled in by whoever saves the picture.
    notice: Option<Warning>,
}

impl Picture {
    pub(super) fn set_notice(&mut self, cause: impl Into<String>, fix: Option<&str>) {
        let notice = Warning::output("", cause);
        self.notice = Some(match fix {
            Some(fix) => notice.with_fix(fix),
            None => notice,
        });
    }

    pub(super) fn add_page(&mut self, page: Canvas, options: &PictureOptions) {
        self.pages.push(encode_signed_png(
            &page.into_image(options.background),
            Purpose::Picture,
        ));
    }

    /// A picture that plays `steps`, which are all of one size, for ever.
    pub(super) fn playing(steps: &[Showing], format: PictureFormat) -> Self {
        let file = if format == PictureFormat::Gif {
            encode_gif(steps)
        } else {
            encode_apng(steps)
        };
        Self {
            pages: vec![file],
            format,
            notice: None,
        }
    }

    /// Each page as a file's bytes.
    pub fn pages(&self) -> &[Vec<u8>] {
        &self.pages
    }

    /// The notice, as a warning about the picture at `path`.
    pub fn warning(&self, path: &Path) -> Option<Warning> {
        let mut warning = self.notice.clone()?;
        warning.file = path.into();
        Some(warning)
    }

    /// Writes the first page to `path`, and any others beside it as `NAME-2.png` and so on. Returns
    /// their paths.
    ///
    /// No file is replaced until all are whole, and none of `inputs` ever is. Only an empty file or an
    /// earlier picture is replaced at all.
    pub fn save(&self, path: &Path, inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
        self.write(path, inputs, false)
    }

    /// With `force`, the first page replaces any file but an input. The caller did not name the others.
    pub(crate) fn write(
        &self,
        path: &Path,
        inputs: &[PathBuf],
        force: bool,
    ) -> Result<Vec<PathBuf>> {
        self.format.check_name(path)?;
        let mut outputs = Outputs::sparing(inputs);
        let mut written = Vec::new();
        for (page, number) in self.pages.iter().zip(1..) {
            let file = page_path(path, number);
            outputs.check(&file)?;
            if number > 1 {
                let fix = "move it, or give -o another name";
                let cause = format!(
                    "page {number} would replace it, and it is no page of an earlier picture"
                );
                check_is_ours(&file, is_earlier_picture)
                    .map_err(|_| Error::invalid(cause).with_fix(fix).in_file(&file))?;
            } else if !force {
                check_is_ours(&file, is_earlier_picture)?;
            }
            outputs.stage(&file, page)?;
            written.push(file);
        }
        outputs.commit()?;
        Ok(written)
    }
}

/// Pages are numbered from 1.
fn page_path(first: &Path, number: usize) -> PathBuf {
    if number == 1 {
        return first.into();
    }
    let mut name = first.file_stem().unwrap_or_default().to_os_string();
    name.push(format!("-{number}.png"));
    first.with_file_name(name)
}

/// An animation has no checksum, but no editor keeps our mark in its place.
fn is_earlier_picture(content: &[u8]) -> bool {
    let is_unsigned = png_note(content).is_some_and(|note| !note.starts_with(b" "));
    is_unedited_png(content, Purpose::Picture) || is_unsigned || is_our_gif(content)
}
