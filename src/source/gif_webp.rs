//! Animated GIF and WebP.
//!
//! Neither states its number of frames, so their blocks are walked first. A file of too many is
//! then refused before any is decoded.

use std::io::{self, Read, Seek};
use std::path::Path;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageFormat, Rgba};

use super::animated::{FrameCollector, WORKING_BYTES_PER_PIXEL};
use super::decoded::damaged;
use super::sniff::Reader;
use super::{ReadOptions, Source};
use crate::error::Result;
use crate::limits::MAX_FRAMES;

/// `count` comes from [`frame_count`].
pub(super) fn read(
    path: &Path,
    format: ImageFormat,
    reader: Reader,
    count: u64,
    options: &ReadOptions,
) -> Result<Source> {
    let (size, frames) = if format == ImageFormat::Gif {
        let mut decoder = GifDecoder::new(reader).map_err(damaged)?;
        // A frame may claim more pixels than the canvas has.
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(options.max_pixels.saturating_mul(WORKING_BYTES_PER_PIXEL));
        decoder.set_limits(limits).map_err(damaged)?;
        (decoder.dimensions(), decoder.into_frames())
    } else {
        let mut decoder = WebPDecoder::new(reader).map_err(damaged)?;
        // Viewers ignore the background colour that the file suggests.
        decoder
            .set_background_color(Rgba([0; 4]))
            .map_err(damaged)?;
        (decoder.dimensions(), decoder.into_frames())
    };
    let mut collector = FrameCollector::new(path, size, count, options)?;
    for frame in frames.take(count as usize) {
        let frame = frame.map_err(damaged)?;
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        collector.push(frame.buffer(), numerator / denominator.max(1));
    }
    Ok(collector.finish(Vec::new()))
}

/// Counts frames from their headers, up to one past the limit, and rewinds. Damage is left for the
/// decoder to report.
pub(super) fn frame_count(format: ImageFormat, reader: &mut Reader) -> u64 {
    let mut count = 0;
    let _ = match format {
        ImageFormat::Gif => count_gif(reader, &mut count),
        ImageFormat::WebP => count_webp(reader, &mut count),
        _ => return 1,
    };
    let _ = reader.rewind();
    count
}

fn read_bytes<const N: usize>(reader: &mut Reader) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn count_gif(reader: &mut Reader, count: &mut u64) -> io::Result<()> {
    const IMAGE: u8 = b',';
    const EXTENSION: u8 = b'!';

    let [.., flags, _background, _aspect_ratio] = read_bytes::<13>(reader)?;
    reader.seek_relative(gif_palette_bytes(flags))?;
    while *count <= MAX_FRAMES {
        match read_bytes(reader)? {
            [IMAGE] => {
                *count += 1;
                let [.., flags] = read_bytes::<9>(reader)?;
                reader.seek_relative(gif_palette_bytes(flags))?;
            }
            [EXTENSION] => {}
            _ => break,
        }
        // Both kinds go on with one byte, and then with blocks that each start with their length.
        reader.seek_relative(1)?;
        while let [length @ 1..=255] = read_bytes(reader)? {
            reader.seek_relative(length.into())?;
        }
    }
    Ok(())
}

/// The top bit of `flags` says whether a palette follows, and the low three give its size.
fn gif_palette_bytes(flags: u8) -> i64 {
    let colors = if flags & 0x80 == 0 {
        0
    } else {
        2 << (flags & 7)
    };
    3 * colors
}

fn count_webp(reader: &mut Reader, count: &mut u64) -> io::Result<()> {
    const RIFF_HEADER_BYTES: i64 = 12;

    reader.seek_relative(RIFF_HEADER_BYTES)?;
    while *count <= MAX_FRAMES {
        if &read_bytes(reader)? == b"ANMF" {
            *count += 1;
        }
        // A chunk is padded to an even length.
        let length = i64::from(u32::from_le_bytes(read_bytes(reader)?));
        reader.seek_relative(length + length % 2)?;
    }
    Ok(())
}
