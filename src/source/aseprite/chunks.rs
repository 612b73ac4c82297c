//! Makes a file safe for the Aseprite reader.
//!
//! The reader trusts every size in the file, and refuses a few things that cannot matter to a mask.
//! So the chunks are walked first: sizes are checked, and those things are patched out. A file is a
//! header and then frames, each a header and then chunks. Numbers are little-endian.

use std::io::{self, Read};
use std::ops::Range;

use super::layers::Layer;
use crate::error::Result;
use crate::limits;
use crate::source::Direction;
use crate::source::decoded::damaged;

const FILE_HEADER_BYTES: usize = 128;
const FRAME_HEADER_BYTES: usize = 16;
/// In the file's header: a pixel's width and height. The reader accepts only square ones.
const PIXEL_RATIO: Range<usize> = 34..36;

/// Where a chunk's type is. Its length comes before, and its data after.
const CHUNK_TYPE: usize = 4;
const CHUNK_DATA: usize = 6;

// The types of chunk.
const LAYER: usize = 0x2004;
const CEL: usize = 0x2005;
const COLOR_PROFILE: usize = 0x2007;
const UNUSED: u16 = 0x2017;
const TAGS: usize = 0x2018;
const TILESET: usize = 0x2023;

pub(super) struct Header {
    pub(super) frames: usize,
    pub(super) size: (u32, u32),
}

impl Header {
    pub(super) fn read(bytes: &[u8]) -> Result<Self> {
        Ok(Self {
            frames: word(bytes, 6)?,
            size: (word(bytes, 8)? as u32, word(bytes, 10)? as u32),
        })
    }
}

/// A block of pixels, or of tile numbers, in a chunk.
struct Block {
    width: usize,
    height: usize,
    bytes_per_item: u64,
    /// Where its zlib stream starts in the chunk, if it has one.
    stream_start: Option<usize>,
}

/// How a tag plays, which the reader does not tell in full.
pub(super) struct Playback {
    pub(super) direction: Direction,
    /// 0 is for ever.
    pub(super) plays: u32,
}

/// What the walk finds out on its way.
#[derive(Default)]
pub(super) struct Contents {
    /// One for each tag.
    pub(super) playbacks: Vec<Playback>,
    pub(super) layers: Vec<Layer>,
}
pub(super) fn prepare(bytes: &mut [u8], header: &Header, max_pixels: u64) -> Result<Contents> {
    let mut contents = Contents::default();
    let bytes_per_pixel = word(bytes, 12)? as u64 / 8;
    let mut offset = FILE_HEADER_BYTES;
    let mut pixels = 0;
    for frame in 0..header.frames {
        // Newer files count their chunks in a wider field.
        let old_count = word(bytes, offset + 6)?;
        let new_count = double_word(bytes, offset + 12)?;
        let chunk_count = if new_count > 0 { new_count } else { old_count };
        offset += FRAME_HEADER_BYTES;
        for _ in 0..chunk_count {
            let length = double_word(bytes, offset)?;
            let chunk = bytes
                .get_mut(offset..offset.saturating_add(length))
                .ok_or_else(cut_short)?;
            patch(chunk)?;
            // The reader takes the tags from the first frame.
            if frame == 0 && word(chunk, CHUNK_TYPE)? == TAGS {
                contents.playbacks = take_playbacks(chunk)?;
            }
            if word(chunk, CHUNK_TYPE)? == LAYER {
                contents.layers.push(layer_in(chunk, offset)?);
            }
            if let Some(block) = block_in(chunk, bytes_per_pixel)? {
                pixels += check_block(chunk, &block, max_pixels)?;
            }
            limits::check_frames(header.frames as u64, pixels, max_pixels)?;
            offset += length;
        }
    }
    bytes.get_mut(PIXEL_RATIO).ok_or_else(cut_short)?.fill(1);
    Ok(contents)
}

/// `offset` is where the chunk starts in the file.
fn layer_in(chunk: &[u8], offset: usize) -> Result<Layer> {
    const DEPTH: usize = 10;
    const NAME_LENGTH: usize = 22;

    let name = NAME_LENGTH + 2..NAME_LENGTH + 2 + word(chunk, NAME_LENGTH)?;
    Ok(Layer {
        name: String::from_utf8_lossy(chunk.get(name).ok_or_else(cut_short)?).into(),
        depth: word(chunk, DEPTH)?,
        flags_at: offset + CHUNK_DATA,
    })
}

fn patch(chunk: &mut [u8]) -> Result<()> {
    const VISIBLE_LAYER: u8 = 1;
    const REFERENCE_LAYER: usize = 64;

    match word(chunk, CHUNK_TYPE)? {
        // Colour profiles leave alpha alone, so the chunk gets a type that readers skip.
        COLOR_PROFILE => chunk[CHUNK_TYPE..CHUNK_DATA].copy_from_slice(&UNUSED.to_le_bytes()),
        // Aseprite leaves reference layers out of its exports, so they are hidden.
        LAYER if word(chunk, CHUNK_DATA)? & REFERENCE_LAYER != 0 => {
            chunk[CHUNK_DATA] &= !VISIBLE_LAYER
        }

        _ => {}
    }
    Ok(())
}

/// The reader refuses a reversed ping-pong, so every tag is left as playing forward.
fn take_playbacks(chunk: &mut [u8]) -> Result<Vec<Playback>> {
    const FIRST_TAG: usize = 16;
    const DIRECTION: usize = 4;
    const REPEAT: usize = 5;
    const NAME_LENGTH: usize = 17;

    let mut playbacks = Vec::new();
    let mut tag = FIRST_TAG;
    for _ in 0..word(chunk, CHUNK_DATA)? {
        let name_length = word(chunk, tag + NAME_LENGTH)?;
        let direction = match std::mem::take(&mut chunk[tag + DIRECTION]) {
            0 => Direction::Forward,
            1 => Direction::Reverse,
            3 => Direction::PingPongReverse,
            _ => Direction::PingPong,
        };
        let plays = word(chunk, tag + REPEAT)? as u32;
        playbacks.push(Playback { direction, plays });
        tag += NAME_LENGTH + 2 + name_length;
    }
    Ok(playbacks)
}

fn block_in(chunk: &[u8], bytes_per_pixel: u64) -> Result<Option<Block>> {
    match word(chunk, CHUNK_TYPE)? {
        CEL => cel_block(chunk, bytes_per_pixel),
        TILESET => tileset_block(chunk, bytes_per_pixel).map(Some),
        _ => Ok(None),
    }
}

/// `None` for a cel that only links to another.
fn cel_block(chunk: &[u8], bytes_per_pixel: u64) -> Result<Option<Block>> {
    const RAW_IMAGE: usize = 0;
    const COMPRESSED_IMAGE: usize = 2;
    const COMPRESSED_TILEMAP: usize = 3;

    let cel_type = word(chunk, 13)?;
    let (bytes_per_item, stream_start) = match cel_type {
        RAW_IMAGE => (bytes_per_pixel, None),
        COMPRESSED_IMAGE => (bytes_per_pixel, Some(26)),
        COMPRESSED_TILEMAP => (4, Some(54)),
        _ => return Ok(None),
    };
    Ok(Some(Block {
        width: word(chunk, 22)?,
        height: word(chunk, 24)?,
        bytes_per_item,
        stream_start,
    }))
}

/// The tiles are stored one below another.
fn tileset_block(chunk: &[u8], bytes_per_pixel: u64) -> Result<Block> {
    const LINKS_TO_FILE: usize = 1;
    const HOLDS_TILES: usize = 2;

    let flags = double_word(chunk, 10)?;
    let tile_count = double_word(chunk, 14)?;
    let name_length = word(chunk, 38)?;
    let link_length = if flags & LINKS_TO_FILE == 0 { 0 } else { 8 };
    Ok(Block {
        width: word(chunk, 18)?,
        height: word(chunk, 20)?.saturating_mul(tile_count),
        bytes_per_item: bytes_per_pixel,
        stream_start: (flags & HOLDS_TILES != 0).then_some(44 + name_length + link_length),
    })
}

/// Fails if the block is too large, or does not unpack to its stated size. Returns its pixel count.
fn check_block(chunk: &[u8], block: &Block, max_pixels: u64) -> Result<u64> {
    limits::check_pixels(
        "a layer",
        block.width as u64,
        block.height as u64,
        max_pixels,
    )?;
    let pixels = block.width as u64 * block.height as u64;
    if let Some(start) = block.stream_start {
        let expected = pixels * block.bytes_per_item;
        let stream = chunk.get(start..).unwrap_or_default();
        let mut unpacked = flate2::read::ZlibDecoder::new(stream).take(expected + 1);
        let found = io::copy(&mut unpacked, &mut io::sink()).map_err(damaged)?;
        if found != expected {
            return Err(damaged("a layer's pixels do not match its size"));
        }
    }
    Ok(pixels)
}

fn cut_short() -> crate::Error {
    damaged("it ends too soon")
}

fn word(bytes: &[u8], at: usize) -> Result<usize> {
    let pair = bytes
        .get(at..)
        .and_then(<[u8]>::first_chunk)
        .ok_or_else(cut_short)?;
    Ok(u16::from_le_bytes(*pair).into())
}

fn double_word(bytes: &[u8], at: usize) -> Result<usize> {
    Ok(word(bytes, at)? | (word(bytes, at + 2)? << 16))
}
