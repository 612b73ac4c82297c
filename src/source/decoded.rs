//! What every image decoder gives: a picture, or the reason that there is none.

use image::RgbaImage;

use crate::error::{Error, Result};
use crate::memory::Reservation;

/// A decoded picture, which holds its share of the memory until it is dropped.
pub(crate) struct Decoded<P = RgbaImage> {
    pub(crate) image: P,
    /// Whether the file can say that a pixel is clear.
    pub(crate) has_alpha: bool,
    /// Whether game engines load the format.
    pub(crate) common_format: bool,
    /// Whether its Exif data asks for it to be shown turned or mirrored.
    pub(crate) is_reoriented: bool,
    pub(crate) _memory: Reservation,
}

impl Decoded {
    /// A picture that was put together here, and that no engine would get from the file.
    pub(crate) fn drawn(image: RgbaImage) -> Result<Self> {
        Ok(Self {
            _memory: Reservation::checked(image.len() as u64)?,
            image,
            has_alpha: true,
            common_format: false,
            is_reoriented: false,
        })
    }
}

/// `cause` is a decoder's error, or a few words of our own.
pub(crate) fn damaged(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Error {
    let cause = cause.into();
    let text = cause.to_string();
    let reason = text.trim().trim_end_matches('.');
    Error::invalid(format!("the image is damaged or cut short ({reason})"))
        .with_fix("save it again")
}
