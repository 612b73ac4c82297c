//! Aseprite's own files.

use std::io::{self, Read};
use std::path::Path;

use ah_asefile::{AnimationDirection, AsepriteFile};

use super::animated::Steps;
use super::decode::damaged;
use super::sniff::Reader;
use super::{Animation, ReadOptions, Source};
use crate::error::Result;
use crate::geometry::Point;
use crate::limits;

pub(super) fn read(path: &Path, mut reader: Reader, options: &ReadOptions) -> Result<Source> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(damaged)?;
    let (count, size) = (
        word(&bytes, 6)?,
        (word(&bytes, 8)? as u32, word(&bytes, 10)? as u32),
    );
    let mut steps = Steps::new(path, size, count as u64, options)?;
    prepare(&mut bytes, count, options.max_pixels)?;
    let file = AsepriteFile::read(&bytes[..]).map_err(damaged)?;
    for frame in (0..file.num_frames()).map(|index| file.frame(index)) {
        steps.push(&frame.image(), frame.duration());
    }
    let pivots = file
        .slices()
        .iter()
        .find(|slice| slice.keys.iter().any(|key| key.pivot.is_some()));
    for key in pivots.iter().flat_map(|slice| &slice.keys) {
        let share = |corner: i32, pivot: i32, side: u32| {
            (f64::from(corner) + f64::from(pivot)) / f64::from(side)
        };
        let pivot = key.pivot.map(|(x, y)| {
            Point::new(
                share(key.origin.0, x, size.0),
                share(key.origin.1, y, size.1),
            )
        });
        steps
            .source
            .frames
            .iter_mut()
            .skip(key.from_frame as usize)
            .for_each(|frame| frame.pivot = pivot.filter(|_| key.size.0 > 0));
    }
    let tags = (0..file.num_tags())
        .map(|index| file.tag(index))
        .filter(|tag| (tag.from_frame() as usize) < count)
        .map(|tag| {
            let direction = tag.animation_direction();
            let there_and_back = !matches!(
                direction,
                AnimationDirection::Forward | AnimationDirection::Reverse
            );
            let frames = tag.from_frame() as usize..count.min(tag.to_frame() as usize + 1);
            Animation {
                backwards: direction == AnimationDirection::Reverse,
                there_and_back,
                ..Animation::new(tag.name(), frames)
            }
        });
    Ok(steps.finish(tags.collect()))
}

fn word(bytes: &[u8], at: usize) -> Result<usize> {
    let pair = bytes
        .get(at..)
        .and_then(<[u8]>::first_chunk)
        .ok_or_else(|| damaged("it ends too soon"))?;
    Ok(u16::from_le_bytes(*pair).into())
}

fn double_word(bytes: &[u8], at: usize) -> Result<usize> {
    Ok(word(bytes, at)? | word(bytes, at + 2)? << 16)
}

/// The reader trusts every size in the file and refuses a few things that cannot matter to a mask, so the chunks are
/// checked and those things are taken out first.
fn prepare(bytes: &mut [u8], frames: usize, max_pixels: u64) -> Result<()> {
    const PIXEL_RATIO: std::ops::Range<usize> = 34..36;
    const HEADER: usize = 128;
    let bytes_per_pixel = word(bytes, 12)? as u64 / 8;
    let (mut frame_start, mut pixels) = (HEADER, 0u64);
    for _ in 0..frames {
        let chunks = Some(double_word(bytes, frame_start + 12)?)
            .filter(|&new| new > 0)
            .unwrap_or(word(bytes, frame_start + 6)?);
        frame_start += 16;
        for _ in 0..chunks {
            let length = double_word(bytes, frame_start)?;
            let chunk = bytes
                .get_mut(frame_start..frame_start.saturating_add(length))
                .ok_or_else(|| damaged("it ends too soon"))?;
            pixels += prepare_chunk(chunk, bytes_per_pixel, max_pixels)?;
            limits::check_frames(frames as u64, pixels, max_pixels)?;
            frame_start += length;
        }
    }
    bytes
        .get_mut(PIXEL_RATIO)
        .ok_or_else(|| damaged("it ends too soon"))?
        .fill(1);
    Ok(())
}

/// Returns how many pixels the chunk holds.
fn prepare_chunk(chunk: &mut [u8], bytes_per_pixel: u64, max_pixels: u64) -> Result<u64> {
    const LAYER: usize = 0x2004;
    const CEL: usize = 0x2005;
    const COLOR_PROFILE: usize = 0x2007;
    const TAGS: usize = 0x2018;
    const TILESET: usize = 0x2023;
    const IGNORED: u16 = 0x2017;
    const REFERENCE_LAYER: usize = 64;
    let (width, height, unit, packed_from) = match word(chunk, 4)? {
        COLOR_PROFILE => {
            chunk[4..6].copy_from_slice(&IGNORED.to_le_bytes());
            return Ok(0);
        }
        LAYER if word(chunk, 6)? & REFERENCE_LAYER != 0 => {
            // Aseprite leaves these out of its exports, so they are hidden.
            chunk[6] &= !1;
            return Ok(0);
        }
        TAGS => {
            // The reader does not know the reversed ping-pong, so it becomes the plain one.
            let mut tag = 16;
            for _ in 0..word(chunk, 6)? {
                let name_length = word(chunk, tag + 17)?;
                chunk[tag + 4] = chunk[tag + 4].min(2);
                tag += 19 + name_length;
            }
            return Ok(0);
        }
        CEL => match word(chunk, 13)? {
            0 => (word(chunk, 22)?, word(chunk, 24)?, bytes_per_pixel, None),
            2 => (
                word(chunk, 22)?,
                word(chunk, 24)?,
                bytes_per_pixel,
                Some(26),
            ),
            3 => (word(chunk, 22)?, word(chunk, 24)?, 4, Some(54)),
            _ => return Ok(0),
        },
        TILESET => {
            let flags = double_word(chunk, 10)?;
            let packed_from = (flags & 2 != 0).then_some(44 + word(chunk, 38)? + 8 * (flags & 1));
            (
                word(chunk, 18)?,
                word(chunk, 20)?.saturating_mul(double_word(chunk, 14)?),
                bytes_per_pixel,
                packed_from,
            )
        }
        _ => return Ok(0),
    };
    limits::check_pixels("a layer", width as u64, height as u64, max_pixels)?;
    let expected = width as u64 * height as u64 * unit;
    let found = match packed_from {
        Some(from) => {
            let mut unpacked =
                flate2::read::ZlibDecoder::new(chunk.get(from..).unwrap_or_default())
                    .take(expected + 1);
            io::copy(&mut unpacked, &mut io::sink()).map_err(damaged)?
        }
        None => expected,
    };
    if found == expected {
        Ok(width as u64 * height as u64)
    } else {
        Err(damaged("a layer's pixels do not match its size"))
    }
}
