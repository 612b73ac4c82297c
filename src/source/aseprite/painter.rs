//! Draws an Aseprite file's frames.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;

use image::RgbaImage;

use super::blend;
use super::document::{AsepriteFile, Block, Cel, Frame, Layer};
use super::layers::members_of;
use super::palette::Palette;
use crate::error::{Error, Result};
use crate::limits::MAX_NESTING;
use crate::sorting::Sorting;
use crate::source::decoded::damaged;
use crate::{limits, memory};

const BYTES_PER_TILE: usize = 4;

pub(crate) struct Painter<'a> {
    document: &'a AsepriteFile<'a>,
    max_pixels: u64,
    palette: Palette,
    /// The unpacked tiles of each tileset that has been needed.
    strips: HashMap<u32, Cow<'a, [u8]>>,
    /// How many pixels have been unpacked or drawn. Links let a small file ask for many.
    work: u64,
}

/// What is drawn for one layer.
enum Sheet<'a> {
    Cel(&'a Cel<'a>),
    /// A group's members, which are drawn together first.
    Group(Range<usize>),
}

impl<'a> Painter<'a> {
    pub(crate) fn new(document: &'a AsepriteFile, max_pixels: u64) -> Self {
        Self {
            document,
            max_pixels,
            palette: Palette::black(document.header.colors),
            strips: HashMap::new(),
            work: 0,
        }
    }

    /// Must be given each frame in turn, whether or not it is drawn.
    pub(crate) fn advance_to(&mut self, frame: &Frame) {
        for change in &frame.palette_changes {
            self.palette.apply(change);
        }
    }

    /// `is_visible` has each layer's own switch.
    pub(crate) fn draw(&mut self, frame: &'a Frame, is_visible: &[bool]) -> Result<RgbaImage> {
        self.draw_layers(frame, 0..is_visible.len(), is_visible, 0)
    }

    fn draw_layers(
        &mut self,
        frame: &'a Frame,
        range: Range<usize>,
        is_visible: &[bool],
        depth: usize,
    ) -> Result<RgbaImage> {
        let AsepriteFile { header, layers, .. } = self.document;
        if depth > MAX_NESTING {
            return Err(Error::limit(format!(
                "its groups are nested past the limit of {MAX_NESTING} levels"
            ))
            .with_fix("flatten them"));
        }
        let mut sheets = Vec::new();
        let mut index = range.start;
        while index < range.end {
            let is_closed =
                !is_visible[index] || (layers[index].is_group && header.composes_groups);
            let members = if is_closed {
                members_of(layers, index)
            } else {
                index + 1..index + 1
            };
            match frame.cels.get(&index) {
                _ if !is_visible[index] => {}
                _ if is_closed => sheets.push((index, 0, Sheet::Group(members.clone()))),
                Some(cel) => sheets.push((index, cel.z_index, Sheet::Cel(cel))),
                None => {}
            }
            index = members.end;
        }
        sheets.order_by_key(|&(index, z_index, _)| (index as i64 + i64::from(z_index), z_index));

        let mut canvas = RgbaImage::new(header.size.0, header.size.1);
        for (index, _, sheet) in sheets {
            let layer = &layers[index];
            match sheet {
                Sheet::Cel(cel) => self.draw_cel(&mut canvas, cel, layer)?,
                Sheet::Group(members) => {
                    self.spend(header.size, 4)?;
                    let group = self.draw_layers(frame, members, is_visible, depth + 1)?;
                    for (under, above) in canvas.pixels_mut().zip(group.pixels()) {
                        under.0 = blend::over(under.0, above.0, layer.opacity, layer.blend_mode);
                    }
                }
            }
        }
        Ok(canvas)
    }

    fn draw_cel(&mut self, canvas: &mut RgbaImage, cel: &Cel<'a>, layer: &Layer) -> Result<()> {
        let (width, height) = cel.block.size;
        let Some([index_mask, flips_x, flips_y, swaps_axes]) = cel.tile_masks else {
            let pixels = self.unpack(cel.block, self.document.header.bytes_per_pixel)?;
            let color = |x: u32, y: u32| {
                self.color(&pixels, y as usize * width as usize + x as usize, layer)
            };
            paint(canvas, cel, layer, (width, height), color);
            return Ok(());
        };

        let (id, (tile_width, tile_height)) = self.unpack_tileset(layer)?;
        let tiles = self.unpack(cel.block, BYTES_PER_TILE)?;
        self.spend(canvas.dimensions(), 0)?;
        let (tiles, _) = tiles.as_chunks::<BYTES_PER_TILE>();
        let strip = &self.strips[&id];
        let color = |x: u32, y: u32| {
            let tile = u32::from_le_bytes(
                tiles[(y / tile_height) as usize * width as usize + (x / tile_width) as usize],
            );
            let within = |at: u32, side: u32, flip: u32| {
                if tile & flip == 0 {
                    at % side
                } else {
                    side - 1 - at % side
                }
            };
            let mut x = within(x, tile_width, flips_x);
            let mut y = within(y, tile_height, flips_y);
            if tile & swaps_axes != 0 {
                std::mem::swap(&mut x, &mut y);
            }
            let row = (tile & index_mask) as usize * tile_height as usize + y as usize;
            let is_in_tile = x < tile_width && y < tile_height;
            if is_in_tile {
                self.color(strip, row * tile_width as usize + x as usize, layer)
            } else {
                [0; 4]
            }
        };
        paint(
            canvas,
            cel,
            layer,
            (width * tile_width, height * tile_height),
            color,
        );
        Ok(())
    }

    /// Returns the id of the layer's tileset, and the size of its tiles.
    fn unpack_tileset(&mut self, layer: &Layer) -> Result<(u32, (u32, u32))> {
        let found = layer
            .tileset
            .and_then(|id| Some((id, self.document.tilesets.get(&id)?)));
        let (id, tileset) = found.ok_or_else(|| damaged("a tilemap has no tileset"))?;
        if !self.strips.contains_key(&id) {
            let elsewhere = || {
                let cause = format!(
                    "the tiles of the layer \"{}\" are in another file, which is not read",
                    layer.name
                );
                Error::invalid(cause).with_fix("convert the layer to a plain one in Aseprite")
            };
            let strip = self.unpack(
                tileset.strip.ok_or_else(elsewhere)?,
                self.document.header.bytes_per_pixel,
            )?;
            self.strips.insert(id, strip);
        }
        Ok((id, tileset.tile_size))
    }

    /// Pixel number `index` of `pixels`, which is clear if there are fewer.
    fn color(&self, pixels: &[u8], index: usize, layer: &Layer) -> [u8; 4] {
        let header = &self.document.header;
        let start = index.saturating_mul(header.bytes_per_pixel);
        match pixels
            .get(start..)
            .and_then(|rest| rest.get(..header.bytes_per_pixel))
        {
            Some(&[red, green, blue, alpha]) => [red, green, blue, alpha],
            Some(&[grey, alpha]) => [grey, grey, grey, alpha],
            Some(&[index]) if index != header.clear_index || layer.is_background => {
                self.palette.color(index)
            }
            _ => [0; 4],
        }
    }

    /// Fails if a block of this size, or the work so far, is past the limits.
    fn spend(&mut self, (width, height): (u32, u32), bytes_per_item: usize) -> Result<()> {
        /// Asking how much memory is free takes longer than drawing a smaller block.
        const LARGE_BYTES: u64 = 1 << 24;

        limits::check_pixels("a layer", width.into(), height.into(), self.max_pixels)?;
        let items = u64::from(width) * u64::from(height);
        self.work += items;
        limits::check_frames(0, self.work, self.max_pixels)?;
        let bytes = items * bytes_per_item as u64;
        if bytes >= LARGE_BYTES {
            memory::check_available(bytes)
        } else {
            Ok(())
        }
    }

    fn unpack(&mut self, block: Block<'a>, bytes_per_item: usize) -> Result<Cow<'a, [u8]>> {
        self.spend(block.size, bytes_per_item)?;
        let expected = block.size.0 as usize * block.size.1 as usize * bytes_per_item;
        let mut bytes = Cow::Borrowed(block.bytes);
        if block.is_packed && expected > 0 {
            let mut unpacked = Vec::new();
            let mut reader = flate2::read::ZlibDecoder::new(block.bytes).take(expected as u64 + 1);
            reader.read_to_end(&mut unpacked).map_err(damaged)?;
            bytes = unpacked.into();
        }
        if bytes.len() < expected || (block.is_packed && expected > 0 && bytes.len() > expected) {
            return Err(damaged("a layer's pixels do not match its size"));
        }
        Ok(bytes)
    }
}

/// Draws the part of a cel of this `size` that is on the canvas. `color` takes its own coordinates.
fn paint(
    canvas: &mut RgbaImage,
    cel: &Cel,
    layer: &Layer,
    size: (u32, u32),
    color: impl Fn(u32, u32) -> [u8; 4],
) {
    let opacity = blend::times(cel.opacity, layer.opacity);
    let [left, top] = cel.corner;
    let on_canvas = |start: i64, length: u32, side: u32| {
        start.max(0)..(start + i64::from(length)).min(side.into())
    };
    for y in on_canvas(top, size.1, canvas.height()) {
        for x in on_canvas(left, size.0, canvas.width()) {
            let pixel = canvas.get_pixel_mut(x as u32, y as u32);
            pixel.0 = blend::over(
                pixel.0,
                color((x - left) as u32, (y - top) as u32),
                opacity,
                layer.blend_mode,
            );
        }
    }
}
