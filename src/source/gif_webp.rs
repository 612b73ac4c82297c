//! Animated GIF and WebP.
//!
//! Neither states its number of frames, so their blocks are walked first. A file of too many is
//! then refused before any is decoded, and so is one that is cut short.

use std::io;
use std::io::{BufRead, Read, Seek};
use std::path::Path;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageFormat, Rgba};

use super::animated::{FrameCollector, WORKING_BYTES_PER_PIXEL};
use super::decoded::damaged;
use super::sniff::Reader;
use super::{Source, sniff};
use crate::error::Result;
use crate::limits::MAX_FRAMES;
use crate::options::ReadOptions;

pub(crate) fn read(
    path: &Path,
    format: ImageFormat,
    reader: Reader,
    Survey {
        frames: count,
        plays,
    }: Survey,
    options: &ReadOptions,
) -> Result<Source> {
    let mut bytes = sniff::read_all(reader)?;
    let (size, frames) = if format == ImageFormat::Gif {
        widen_screen(&mut bytes);
        let mut decoder = GifDecoder::new(io::Cursor::new(bytes)).map_err(damaged)?;
        // A frame may claim more pixels than the canvas has.
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(
            options
                .pixel_limit()
                .saturating_mul(WORKING_BYTES_PER_PIXEL),
        );
        decoder.set_limits(limits).map_err(damaged)?;
        (decoder.dimensions(), decoder.into_frames())
    } else {
        let mut decoder = WebPDecoder::new(io::Cursor::new(bytes)).map_err(damaged)?;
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
        collector.push(frame.buffer(), numerator / denominator.max(1))?;
    }
    Ok(collector.finish(Vec::new(), plays))
}

/// Makes a GIF's canvas large enough for its first frame, as browsers do.
pub(crate) fn widen_screen(bytes: &mut [u8]) {
    const SCREEN_SIZE: usize = 6;

    let first_frame_end = || {
        let mut decoder = gif::DecodeOptions::new().read_info(&*bytes).ok()?;
        let screen = [decoder.width(), decoder.height()];
        let frame = decoder.next_frame_info().ok()??;
        Some([
            screen[0].max(frame.left.saturating_add(frame.width)),
            screen[1].max(frame.top.saturating_add(frame.height)),
        ])
    };
    if let Some(size) = first_frame_end() {
        bytes[SCREEN_SIZE..][..4].copy_from_slice(size.map(u16::to_le_bytes).as_flattened());
    }
}

/// What a file's blocks say, before any is decoded.
pub(crate) struct Survey {
    /// Up to one past the limit.
    pub(crate) frames: u64,
    /// 0 is for ever.
    plays: u32,
}

/// Walks the blocks, and rewinds. Damage within them is left for the decoder to report.
pub(crate) fn survey(format: ImageFormat, reader: &mut Reader) -> Result<Survey> {
    let survey = match format {
        ImageFormat::Gif => survey_gif(reader),
        ImageFormat::WebP => survey_webp(reader),
        _ => Ok(Survey {
            frames: 1,
            plays: 1,
        }),
    };
    reader.rewind().map_err(damaged)?;
    survey.map_err(|cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => damaged("it ends too soon"),
        _ => damaged(cause),
    })
}

fn read_bytes<const N: usize>(reader: &mut Reader) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn survey_gif(reader: &mut Reader) -> io::Result<Survey> {
    const IMAGE: u8 = b',';
    const EXTENSION: u8 = b'!';
    const FRAME_CONTROL: u8 = 0xf9;
    const APPLICATION: u8 = 0xff;

    let [.., flags, _background, _aspect_ratio] = read_bytes::<13>(reader)?;
    reader.seek_relative(gif_palette_bytes(flags))?;
    let mut survey = Survey {
        frames: 0,
        plays: 1,
    };
    let mut awaits_image = true;
    while survey.frames <= MAX_FRAMES {
        // Some writers leave out the byte that ends the file, and nothing is lost by that.
        if !awaits_image && reader.fill_buf()?.is_empty() {
            break;
        }
        match read_bytes(reader)? {
            [IMAGE] => {
                survey.frames += 1;
                awaits_image = false;
                let [.., flags] = read_bytes::<9>(reader)?;
                let code_size_bytes = 1;
                reader.seek_relative(gif_palette_bytes(flags) + code_size_bytes)?;
            }
            [EXTENSION] => match read_bytes(reader)? {
                [FRAME_CONTROL] => awaits_image = true,
                [APPLICATION] => survey.plays = gif_plays(reader)?.unwrap_or(survey.plays),
                _ => {}
            },
            _ => break,
        }
        // Both kinds go on with blocks that each start with their length.
        while let [length @ 1..=255] = read_bytes(reader)? {
            reader.seek_relative(length.into())?;
        }
    }
    Ok(survey)
}

/// How often the file plays, if the application block ahead says. The reader stays where it is.
fn gif_plays(reader: &mut Reader) -> io::Result<Option<u32>> {
    let mut ahead = Vec::new();
    let length = reader.by_ref().take(16).read_to_end(&mut ahead)?;
    reader.seek_relative(-(length as i64))?;
    let count = ahead
        .strip_prefix(b"\x0bNETSCAPE2.0\x03\x01")
        .or_else(|| ahead.strip_prefix(b"\x0bANIMEXTS1.0\x03\x01"));
    // The count is of repeats after the first play, and 0 is for ever.
    Ok(match count {
        Some([0, 0]) => Some(0),
        Some(&[low, high]) => Some(u32::from(u16::from_le_bytes([low, high])) + 1),
        _ => None,
    })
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

fn survey_webp(reader: &mut Reader) -> io::Result<Survey> {
    const CHUNK_HEADER_BYTES: i64 = 8;

    let _riff = read_bytes::<4>(reader)?;
    let file_length = u32::from_le_bytes(read_bytes(reader)?);
    let webp = read_bytes::<4>(reader)?;
    let mut bytes_left = i64::from(file_length) - webp.len() as i64;
    let mut survey = Survey {
        frames: 0,
        plays: 0,
    };
    while bytes_left >= CHUNK_HEADER_BYTES && survey.frames <= MAX_FRAMES {
        let name = read_bytes(reader)?;
        // A chunk is padded to an even length.
        let length = i64::from(u32::from_le_bytes(read_bytes(reader)?));
        let mut unread = length + length % 2;
        bytes_left -= CHUNK_HEADER_BYTES + unread;
        match &name {
            b"ANMF" => survey.frames += 1,
            b"ANIM" => {
                let fields @ [.., low, high] = read_bytes::<6>(reader)?;
                survey.plays = u16::from_le_bytes([low, high]).into();
                unread -= fields.len() as i64;
            }
            _ => {}
        }
        reader.seek_relative(unread.max(0))?;
    }
    Ok(survey)
}
