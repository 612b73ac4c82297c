//! Picks the decoder for an image file, and keeps it within the limits.

use std::io::{Cursor, Read};
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::decoded::{Decoded, damaged};
use super::png::Png;
use super::sniff::{self, Content, Opened, Reader};
use super::{ReadOptions, Source, gif_webp, still};
use crate::error::{Error, Result};
use crate::limits;
use crate::memory::Reservation;

/// Reads an image as an animation if it has several frames, and otherwise slices it.
pub(super) fn read(
    path: &Path,
    format: ImageFormat,
    mut reader: Reader,
    options: &ReadOptions,
) -> Result<Source> {
    let check_size = |size: (u32, u32)| still::check_size(size, options);
    let decoded = if format == ImageFormat::Png {
        let png = Png::open(reader, options.max_pixels)?;
        if png.frame_count() > 1 {
            return png.animation(path, options);
        }
        check_size(png.size())?;
        png.still()?
    } else {
        let survey = gif_webp::survey(format, &mut reader)?;
        if survey.frames > 1 {
            return gif_webp::read(path, format, reader, survey, options);
        }
        other_still(format, reader, options.max_pixels, check_size)?
    };
    still::slice(path, &decoded, options)
}

/// The first picture of an image file.
pub(super) fn page(path: &Path, max_pixels: u64) -> Result<Decoded> {
    let Opened { content, reader } = sniff::open(path)?;
    let decoded = match content {
        Content::Image(ImageFormat::Png) => Png::open(reader, max_pixels).and_then(Png::still),
        Content::Image(format) => other_still(format, reader, max_pixels, |_| Ok(())),
        _ => Err(Error::invalid("it is no image that can be read").with_fix("save it as PNG")),
    };
    decoded.map_err(|error| error.in_file(path))
}

/// As [`page`], for a caller that keeps the picture only briefly.
pub(crate) fn first_picture(path: &Path, max_pixels: u64) -> Result<RgbaImage> {
    page(path, max_pixels).map(|decoded| decoded.image)
}
/// An image's width and height, from its header alone.
pub(super) fn dimensions(path: &Path) -> Result<(u32, u32)> {
    let reader = ImageReader::open(path).and_then(ImageReader::with_guessed_format);
    let mut reader = reader.map_err(|cause| Error::reading(path, cause))?;
    reader.no_limits();
    reader
        .into_dimensions()
        .map_err(|cause| damaged(cause).in_file(path))
}

/// Any format but PNG. `check_size` may refuse the image before its pixels are decoded.
fn other_still(
    format: ImageFormat,
    mut reader: Reader,
    max_pixels: u64,
    check_size: impl Fn((u32, u32)) -> Result<()>,
) -> Result<Decoded> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(damaged)?;
    let mut file = ImageReader::with_format(Cursor::new(&bytes), format);
    // Our own limits stand in for the crate's.
    file.no_limits();
    let decoder = file.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    limits::check_pixels("the image", width.into(), height.into(), max_pixels)?;
    check_size((width, height))?;
    if format == ImageFormat::Jpeg && is_jpeg_cut_short(&bytes) {
        return Err(damaged("the JPEG has no end marker"));
    }

    let rgba_bytes = 4 * u64::from(width) * u64::from(height);
    let _memory = Reservation::checked(decoder.total_bytes() + rgba_bytes)?;
    let has_alpha = decoder.color_type().has_alpha();
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    Ok(Decoded {
        image: image.into_rgba8(),
        has_alpha,
        common_format: matches!(format, ImageFormat::Jpeg | ImageFormat::WebP),
        _memory,
    })
}

/// The decoder fills in whatever is missing, so this looks for the end marker after the last scan.
fn is_jpeg_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

    let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
    last(END_OF_IMAGE) < last(START_OF_SCAN)
}
