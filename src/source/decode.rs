//! Picks the decoder for an image file, and keeps it within the limits.

use std::io::Cursor;
use std::path::Path;

use image::buffer::ConvertBuffer;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::decoded::{Decoded, damaged};
use super::png::Png;
use super::sniff::{self, Content, Opened, Reader};
use super::still::{self, Pixels};
use super::streamed::Streamed;
use super::{Source, aseprite, gif_webp};
use crate::error::{Context, Result, Warning};
use crate::limits;
use crate::memory::Reservation;
use crate::options::ReadOptions;

/// Reads an image as an animation if it has several frames, and otherwise slices it.
pub(crate) fn read(
    path: &Path,
    format: ImageFormat,
    mut reader: Reader,
    options: &ReadOptions,
) -> Result<Source> {
    let check_size = |size: (u32, u32)| still::check_size(size, options);
    let decoded = if format == ImageFormat::Png {
        let png = Png::open(reader, options.pixel_limit())?;
        if png.frame_count() > 1 {
            return png.animation(path, options);
        }
        check_size(png.size())?;
        if png.can_be_streamed() && Streamed::suits(png.size(), options) {
            return sliced(path, &png.streamed(&options.solid)?, options);
        }
        if png.has_fallback() {
            png.first_frame()?
        } else {
            png.still()?
        }
    } else {
        let survey = gif_webp::survey(format, &mut reader)?;
        if survey.frames > 1 {
            return gif_webp::read(path, format, reader, survey, options);
        }
        other_still(format, reader, options.pixel_limit(), check_size)?
    };
    sliced(path, &decoded, options)
}

fn sliced(path: &Path, decoded: &Decoded<impl Pixels>, options: &ReadOptions) -> Result<Source> {
    let mut source = still::slice(path, decoded, options)?;
    if decoded.is_reoriented {
        let cause = "it is read as it is stored, though its Exif data turns it: browsers obey that, and Godot does not";
        let fix = "save it again upright, without the Exif data";
        source
            .warnings
            .push(Warning::input(path, cause).with_fix(fix));
    }
    Ok(source)
}

/// The first picture of an image file.
pub(crate) fn page(path: &Path, max_pixels: u64) -> Result<Decoded> {
    let Opened { content, reader } = sniff::open(path)?;
    let decoded = match content {
        Content::Image(ImageFormat::Png) => Png::open(reader, max_pixels).and_then(Png::still),
        Content::Image(format) => other_still(format, reader, max_pixels, |_| Ok(())),
        Content::Aseprite => aseprite::first_picture(reader, max_pixels),
        _ => Err(sniff::no_art(path)),
    };
    decoded.in_file(path)
}

/// As [`page`], for a caller that keeps the picture only briefly.
pub(crate) fn first_picture(path: &Path, max_pixels: u64) -> Result<RgbaImage> {
    page(path, max_pixels).map(|decoded| decoded.image)
}

/// An image's width and height, without decoding it.
pub(crate) fn dimensions(path: &Path) -> Result<(u32, u32)> {
    let Opened { content, reader } = sniff::open(path)?;
    let size = match content {
        Content::Image(ImageFormat::Png) => Png::open(reader, u64::MAX).map(|png| png.size()),
        Content::Image(format) => sniff::read_all(reader)
            .and_then(|bytes| decoder_of(bytes, format))
            .map(|decoder| decoder.dimensions()),
        Content::Aseprite => aseprite::dimensions(&reader),
        _ => Err(sniff::no_art(path)),
    };
    size.in_file(path)
}

/// Any format but PNG. `check_size` may refuse the image before its pixels are decoded.
fn other_still(
    format: ImageFormat,
    reader: Reader,
    max_pixels: u64,
    check_size: impl Fn((u32, u32)) -> Result<()>,
) -> Result<Decoded> {
    let mut bytes = sniff::read_all(reader)?;
    match format {
        ImageFormat::Gif => gif_webp::widen_screen(&mut bytes),
        ImageFormat::Bmp => declare_bmp_alpha(&mut bytes),
        _ => {}
    }
    let is_cut_short = format == ImageFormat::Jpeg && is_jpeg_cut_short(&bytes);
    let mut decoder = decoder_of(bytes, format)?;
    let (width, height) = decoder.dimensions();
    limits::check_pixels("the image", width.into(), height.into(), max_pixels)?;
    check_size((width, height))?;
    if is_cut_short {
        return Err(damaged("the JPEG has no end marker"));
    }

    let rgba_bytes = 4 * u64::from(width) * u64::from(height);
    let _memory = Reservation::checked(decoder.total_bytes() + rgba_bytes)?;
    let has_alpha = decoder.color_type().has_alpha();
    let is_reoriented = decoder
        .orientation()
        .is_ok_and(|asked| asked != Orientation::NoTransforms);
    let image = match DynamicImage::from_decoder(decoder).map_err(damaged)? {
        // The common case is generic, and so is optimised as part of this crate.
        DynamicImage::ImageRgb8(opaque) => opaque.convert(),
        other => other.into_rgba8(),
    };
    Ok(Decoded {
        image,
        has_alpha,
        is_reoriented,
        common_format: matches!(format, ImageFormat::Jpeg | ImageFormat::WebP),
        _memory,
    })
}

/// Every decoder is compiled for each type that it reads from, so all read from a `Cursor<Vec<u8>>`.
fn decoder_of(bytes: Vec<u8>, format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut file = ImageReader::with_format(Cursor::new(bytes), format);
    // Our own limits stand in for the crate's.
    file.no_limits();
    file.into_decoder().map_err(damaged)
}

/// A plain 32-bit bitmap has alpha if its header is new enough to have a mask for that, and some
/// pixel uses it. The decoder heeds masks only in a file that says it has them all, so this says so.
fn declare_bmp_alpha(bytes: &mut [u8]) {
    const PIXELS_START: usize = 10;
    const HEADER_LENGTH: usize = 14;
    const PLANES_AND_DEPTH: usize = 26;
    const COMPRESSION: usize = 30;
    const COLOR_MASKS: usize = 54;
    const ALPHA_MASK: usize = 66;
    const VERSION_4_LENGTH: u32 = 108;
    const BIT_FIELDS: u8 = 3;

    let field = |at: usize| {
        bytes
            .get(at..)
            .and_then(<[u8]>::first_chunk)
            .map_or(0, |&four| u32::from_le_bytes(four))
    };
    let has_alpha_mask =
        field(HEADER_LENGTH) >= VERSION_4_LENGTH && field(ALPHA_MASK) == 0xff00_0000;
    let is_plain = field(PLANES_AND_DEPTH) >> 16 == 32 && field(COMPRESSION) == 0;
    let pixels = bytes
        .get(field(PIXELS_START) as usize..)
        .unwrap_or_default();
    if has_alpha_mask && is_plain && pixels.chunks_exact(4).any(|pixel| pixel[3] > 0) {
        bytes[COMPRESSION] = BIT_FIELDS;
        let masks = [0xff_0000u32, 0xff00, 0xff].map(u32::to_le_bytes);
        bytes[COLOR_MASKS..ALPHA_MASK].copy_from_slice(masks.as_flattened());
    }
}

/// The decoder fills in whatever is missing, so this looks for the end marker after the last scan.
fn is_jpeg_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

    let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
    last(END_OF_IMAGE) < last(START_OF_SCAN)
}
