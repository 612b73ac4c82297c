//! Decodes image files, within the limits.

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::sniff::{self, Content, Reader};
use super::{ReadOptions, Source, animated, png, still};
use crate::error::{Error, Result};
use crate::limits::{self, Reservation};

/// A decoded picture, which holds its share of the memory until it is dropped.
pub(super) struct Decoded {
    pub(super) image: RgbaImage,
    /// Whether the file can say that a pixel is clear.
    pub(super) has_alpha: bool,
    /// Whether game engines load the format.
    pub(super) common_format: bool,
    pub(super) _memory: Reservation,
}

pub(super) fn damaged(cause: impl Display) -> Error {
    let cause = cause.to_string();
    Error::invalid(format!(
        "the image is damaged or cut short ({}); save it again",
        cause.trim().trim_end_matches('.')
    ))
}

pub(super) fn read(
    path: &Path,
    format: ImageFormat,
    mut reader: Reader,
    options: &ReadOptions,
) -> Result<Source> {
    let check = |width: u32, height: u32| still::check_size(width, height, options);
    let decoded = match format {
        ImageFormat::Png => {
            let file = png::Png::open(reader, options.max_pixels)?;
            if file.frame_count() > 1 {
                return file.animation(path, options);
            }
            file.still(check)?
        }
        _ => match animated::frame_count(format, &mut reader) {
            0 | 1 => other_still(format, reader, options.max_pixels, check)?,
            count => return animated::read(path, format, reader, count, options),
        },
    };
    still::slice(path, &decoded, options)
}

/// The first picture of an image file.
pub(super) fn page(path: &Path, max_pixels: u64) -> Result<Decoded> {
    let decoded = match sniff::open(path)? {
        (Content::Image(ImageFormat::Png), reader) => {
            png::Png::open(reader, max_pixels).and_then(|file| file.still(|_, _| Ok(())))
        }
        (Content::Image(format), reader) => other_still(format, reader, max_pixels, |_, _| Ok(())),
        _ => Err(Error::invalid(
            "it is no image that can be read; save it as PNG",
        )),
    };
    decoded.map_err(|error| error.in_file(path))
}

/// From the header alone.
pub(super) fn dimensions(path: &Path) -> Result<(u32, u32)> {
    let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
    let mut reader = reader.map_err(|cause| Error::reading(path, &cause))?;
    reader.no_limits();
    reader
        .into_dimensions()
        .map_err(|cause| damaged(cause).in_file(path))
}

fn other_still(
    format: ImageFormat,
    mut reader: Reader,
    max_pixels: u64,
    check: impl Fn(u32, u32) -> Result<()>,
) -> Result<Decoded> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(damaged)?;
    let mut file = ImageReader::with_format(Cursor::new(&bytes), format);
    file.no_limits();
    let decoder = file.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    limits::check_pixels("the image", width.into(), height.into(), max_pixels)?;
    check(width, height)?;
    // The JPEG decoder fills in whatever is missing, so look for the end marker after the last scan.
    let last_marker = |code: u8| bytes.windows(2).rposition(|pair| pair == [0xff, code]);
    if format == ImageFormat::Jpeg && last_marker(0xd9) < last_marker(0xda) {
        return Err(damaged("the JPEG has no end marker"));
    }
    let _memory =
        Reservation::checked(decoder.total_bytes() + 4 * u64::from(width) * u64::from(height))?;
    let has_alpha = decoder.color_type().has_alpha();
    let image = DynamicImage::from_decoder(decoder)
        .map_err(damaged)?
        .into_rgba8();
    Ok(Decoded {
        image,
        has_alpha,
        common_format: matches!(format, ImageFormat::Jpeg | ImageFormat::WebP),
        _memory,
    })
}
