//! What an Aseprite file holds. Its pixels stay packed until a frame is drawn.
//!
//! A file is a header and then frames, each a header and then chunks. Chunks that have no bearing on
//! the picture, the tags or the slices are skipped.

use std::collections::HashMap;

use super::bytes::Bytes;
use super::palette::PaletteChange;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::limits::check_parts;
use crate::source::Animation;
use crate::source::animation::Direction;
use crate::source::decoded::damaged;
use crate::source::slices::{Slice, SliceKey};

const HEADER_BYTES: usize = 128;

// The types of chunk.
const OLD_PALETTE: u16 = 0x0004;
const OLDEST_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;

pub(crate) struct Header {
    pub(crate) frames: usize,
    pub(crate) size: (u32, u32),
    /// 4 for RGBA, 2 for grey with alpha, and 1 for an index into the palette.
    pub(crate) bytes_per_pixel: usize,
    has_layer_opacity: bool,
    /// Whether a group is drawn by itself first, and then with its own opacity and blend mode.
    pub(crate) composes_groups: bool,
    /// In ms, for frames that give none.
    usual_duration: u16,
    pub(crate) clear_index: u8,
    pub(crate) colors: usize,
}

pub(crate) struct Layer {
    pub(crate) name: String,
    pub(crate) is_visible: bool,
    pub(crate) is_background: bool,
    pub(crate) is_group: bool,
    /// How many groups it is in. A group's layers follow it in the file.
    pub(crate) depth: usize,
    pub(crate) blend_mode: u16,
    pub(crate) opacity: u8,
    /// For a tilemap.
    pub(crate) tileset: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Frame<'a> {
    pub(crate) duration: u32,
    /// By the index of their layer.
    pub(crate) cels: HashMap<usize, Cel<'a>>,
    /// These hold from this frame on.
    pub(crate) palette_changes: Vec<PaletteChange>,
}

/// One layer's picture on one frame.
#[derive(Clone, Copy)]
pub(crate) struct Cel<'a> {
    pub(crate) corner: [i64; 2],
    pub(crate) opacity: u8,
    /// By how many layers it is drawn later than its own.
    pub(crate) z_index: i16,
    pub(crate) block: Block<'a>,
    /// If its block is of tiles: the bits for a tile's index, and for its x, y and diagonal flips.
    pub(crate) tile_masks: Option<[u32; 4]>,
}

/// Pixels, or tiles, row by row.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub(crate) size: (u32, u32),
    pub(crate) bytes: &'a [u8],
    pub(crate) is_packed: bool,
}

pub(crate) struct Tileset<'a> {
    pub(crate) tile_size: (u32, u32),
    /// The tiles one below another. `None` if they are in another file.
    pub(crate) strip: Option<Block<'a>>,
}

pub(crate) struct AsepriteFile<'a> {
    pub(crate) header: Header,
    pub(crate) layers: Vec<Layer>,
    pub(crate) frames: Vec<Frame<'a>>,
    pub(crate) tilesets: HashMap<u32, Tileset<'a>>,
    /// Each has those of its frames that exist.
    pub(crate) tags: Vec<Animation>,
    pub(crate) slices: Vec<Slice>,
    /// Files have the old palette chunks too, for old programs.
    has_new_palette: bool,
}

impl Header {
    pub(crate) fn read(bytes: &[u8]) -> Result<Self> {
        let mut bytes = Bytes(bytes);
        bytes.skip(6)?;
        let frames = bytes.word()?.into();
        let size = bytes.size()?;
        let depth = bytes.word()?;
        let flags = bytes.double_word()?;
        let usual_duration = bytes.word()?;
        bytes.skip(8)?;
        let [clear_index, ..] = bytes.array::<4>()?;
        let colors = bytes.word()?;
        if ![8, 16, 32].contains(&depth) || frames == 0 || size.0 == 0 || size.1 == 0 {
            return Err(damaged("its header makes no sense"));
        }
        Ok(Self {
            frames,
            size,
            bytes_per_pixel: usize::from(depth) / 8,
            has_layer_opacity: flags & 1 != 0,
            composes_groups: flags & 2 != 0,
            usual_duration,
            clear_index,
            colors: if colors == 0 { 256 } else { colors.into() },
        })
    }
}

impl<'a> AsepriteFile<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut document = Self {
            header: Header::read(bytes)?,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: HashMap::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            has_new_palette: false,
        };
        let mut bytes = Bytes(bytes);
        bytes.skip(HEADER_BYTES)?;
        for _ in 0..document.header.frames {
            let frame = document.read_frame(bytes.block()?)?;
            document.frames.push(frame);
        }
        Ok(document)
    }

    fn read_frame(&mut self, mut bytes: Bytes<'a>) -> Result<Frame<'a>> {
        const FRAME_MAGIC: u16 = 0xf1fa;

        if bytes.word()? != FRAME_MAGIC {
            return Err(damaged("a frame is not where it should be"));
        }
        let old_count = bytes.word()?;
        let duration = match bytes.word()? {
            0 => self.header.usual_duration,
            own => own,
        };
        bytes.skip(2)?;
        // Newer files count their chunks in a wider field.
        let count = match bytes.double_word()? {
            0 => old_count.into(),
            count => count,
        };
        let mut frame = Frame {
            duration: duration.into(),
            ..Frame::default()
        };
        for _ in 0..count {
            let mut chunk = bytes.block()?;
            match chunk.word()? {
                LAYER => self.layers.push(self.read_layer(chunk)?),
                CEL => frame.cels.extend(self.read_cel(chunk)?),
                TAGS => self.read_tags(chunk)?,
                SLICE => self.slices.push(read_slice(chunk)?),
                TILESET => self.tilesets.extend([read_tileset(chunk)?]),
                PALETTE => {
                    self.has_new_palette = true;
                    frame.palette_changes.push(PaletteChange::read(chunk)?);
                }
                kind @ (OLD_PALETTE | OLDEST_PALETTE) if !self.has_new_palette => {
                    frame
                        .palette_changes
                        .push(PaletteChange::read_old(chunk, kind == OLDEST_PALETTE)?);
                }
                _ => {}
            }
        }
        Ok(frame)
    }

    fn read_layer(&self, mut bytes: Bytes) -> Result<Layer> {
        const VISIBLE: u16 = 1;
        const BACKGROUND: u16 = 8;
        const REFERENCE: u16 = 64;
        const GROUP: u16 = 1;
        const TILEMAP: u16 = 2;

        let flags = bytes.word()?;
        let kind = bytes.word()?;
        let depth = bytes.word()?.into();
        bytes.skip(4)?;
        let blend_mode = bytes.word()?;
        let [opacity, ..] = bytes.array::<4>()?;
        let is_background = flags & BACKGROUND != 0;
        Ok(Layer {
            name: bytes.string()?,
            // Aseprite leaves reference layers out of its exports.
            is_visible: flags & VISIBLE != 0 && flags & REFERENCE == 0,
            is_background,
            is_group: kind == GROUP,
            depth,
            blend_mode,
            opacity: if self.header.has_layer_opacity && !is_background {
                opacity
            } else {
                u8::MAX
            },
            tileset: (kind == TILEMAP).then(|| bytes.double_word()).transpose()?,
        })
    }

    /// With the index of its layer. `None` for one that shows nothing.
    fn read_cel(&self, mut bytes: Bytes<'a>) -> Result<Option<(usize, Cel<'a>)>> {
        const RAW_IMAGE: u16 = 0;
        const LINK: u16 = 1;
        const PACKED_IMAGE: u16 = 2;
        const TILEMAP: u16 = 3;

        let layer = bytes.word()?.into();
        let corner = [bytes.short()?.into(), bytes.short()?.into()];
        let opacity = bytes.byte()?;
        let kind = bytes.word()?;
        let z_index = bytes.short()?;
        bytes.skip(5)?;
        let (block, tile_masks) = match kind {
            LINK => {
                let frame = self.frames.get(usize::from(bytes.word()?));
                let Some(linked) = frame.and_then(|frame| frame.cels.get(&layer)) else {
                    return Ok(None);
                };
                (linked.block, linked.tile_masks)
            }
            RAW_IMAGE | PACKED_IMAGE => (
                Block {
                    size: bytes.size()?,
                    bytes: bytes.0,
                    is_packed: kind == PACKED_IMAGE,
                },
                None,
            ),
            TILEMAP => {
                let size = bytes.size()?;
                let _bits_per_tile = bytes.word()?;
                let masks = [
                    bytes.double_word()?,
                    bytes.double_word()?,
                    bytes.double_word()?,
                    bytes.double_word()?,
                ];
                bytes.skip(10)?;
                (
                    Block {
                        size,
                        bytes: bytes.0,
                        is_packed: true,
                    },
                    Some(masks),
                )
            }
            _ => return Err(damaged("a cel is of no known kind")),
        };
        Ok(Some((
            layer,
            Cel {
                corner,
                opacity,
                z_index,
                block,
                tile_masks,
            },
        )))
    }

    fn read_tags(&mut self, mut bytes: Bytes) -> Result<()> {
        let count = bytes.word()?;
        bytes.skip(8)?;
        let mut steps: usize = self.tags.iter().map(|tag| tag.frames.len()).sum();
        for _ in 0..count {
            let from = usize::from(bytes.word()?);
            let end = self.header.frames.min(usize::from(bytes.word()?) + 1);
            steps += end.saturating_sub(from);
            check_parts(steps as u64)?;
            let direction = match bytes.byte()? {
                1 => Direction::Reverse,
                2 => Direction::PingPong,
                3 => Direction::PingPongReverse,
                _ => Direction::Forward,
            };
            let plays = bytes.word()?.into();
            bytes.skip(10)?;
            self.tags
                .push(Animation::new(bytes.string()?, from..end).playing(direction, plays));
        }
        self.tags.retain(|tag| !tag.frames.is_empty());
        Ok(())
    }
}

fn read_slice(mut bytes: Bytes) -> Result<Slice> {
    let count = bytes.double_word()?;
    let flags = bytes.double_word()?;
    let has_borders = flags & 1 != 0;
    let has_pivot = flags & 2 != 0;
    bytes.skip(4)?;
    let name = bytes.string()?;
    let mut keys = Vec::new();
    for _ in 0..count {
        let frame = bytes.double_word()? as usize;
        let mut pair = || Ok(Point::new(bytes.long()?.into(), bytes.long()?.into()));
        let corner: Point = pair()?;
        let size = pair()?;
        if has_borders {
            let _center = [pair()?, pair()?];
        }
        let pivot: Result<Option<Point>> = has_pivot.then(pair).transpose();
        keys.push(SliceKey {
            frame,
            bounds: Rect::new(corner.x, corner.y, size.x, size.y),
            pivot: pivot?,
        });
    }
    Ok(Slice {
        name,
        keys,
        has_borders,
    })
}

/// With its id.
fn read_tileset(mut bytes: Bytes<'_>) -> Result<(u32, Tileset<'_>)> {
    const LINKS_TO_FILE: u32 = 1;
    const HOLDS_TILES: u32 = 2;

    let id = bytes.double_word()?;
    let flags = bytes.double_word()?;
    let count = bytes.double_word()?;
    let tile_size = bytes.size()?;
    bytes.skip(16)?;
    bytes.string()?;
    if flags & LINKS_TO_FILE != 0 {
        bytes.skip(8)?;
    }
    let strip = (flags & HOLDS_TILES != 0).then(|| Block {
        size: (tile_size.0, tile_size.1.saturating_mul(count)),
        // The packed length comes first.
        bytes: bytes.0.get(4..).unwrap_or_default(),
        is_packed: true,
    });
    Ok((id, Tileset { tile_size, strip }))
}
