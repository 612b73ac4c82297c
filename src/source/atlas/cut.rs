//! Takes an atlas's frames out of its pages, undoing turns and trims.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use image::{RgbaImage, imageops};

use super::entry::{Atlas, Entry, PACK_AGAIN};
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, Rect, ring};
use crate::limits;
use crate::mask::{Bitmap, Mask, Region, Solid};
use crate::source::decoded::Decoded;
use crate::source::lints::ArtLints;
use crate::source::{
    Frame, ReadOptions, Source, SourceKind, Stored, Turn, color_key, decode, slices,
};

impl Atlas {
    /// Reads the pages, one at a time, and makes a frame of each entry. `path` is the atlas's own
    /// file.
    pub(crate) fn cut(mut self, path: &Path, options: &ReadOptions) -> Result<Source> {
        self.check_sizes(options.max_pixels)?;
        let kind = if self.is_tileset {
            SourceKind::Tileset
        } else {
            SourceKind::Atlas
        };
        let mut cutter = Cutter {
            source: Source::new(path, kind),
            file: path.into(),
            options,
            lints: ArtLints::default(),
            cropped: Vec::new(),
        };
        let page_of = |&index: &usize| self.entries[index].page;
        let mut by_page: Vec<usize> = (0..self.entries.len()).collect();
        by_page.sort_by_key(page_of);
        for indices in by_page.chunk_by(|a, b| page_of(a) == page_of(b)) {
            cutter.cut_page(&self, indices)?;
        }

        let Cutter {
            mut source,
            lints,
            cropped,
            ..
        } = cutter;
        source.frames.sort_by_key(|frame| frame.index);
        source.animations = self.animations;
        source.layout = self.layout;
        source.pages = self.pages.into_iter().map(|page| page.image).collect();
        source.warnings.append(&mut self.warnings);
        if !cropped.is_empty() {
            let names = list_names(cropped.iter().map(String::as_str));
            let message =
                format!("frames that reach past their canvas were cropped to it: {names}");
            source
                .warnings
                .push(Warning::new(WarningKind::Input, path, message));
        }
        lints.report(&mut source, &options.solid);
        slices::apply(self.slices, &mut source, options);
        give_tiles_hitboxes(self.tile_hitboxes, &mut source.frames, options);
        Ok(source)
    }

    fn check_sizes(&self, max_pixels: u64) -> Result<()> {
        if self.entries.is_empty() && !self.is_tileset {
            return Err(Error::invalid("the atlas lists no frames").with_fix("pack it again"));
        }
        let mut pixels = 0u64;
        for entry in &self.entries {
            let size = entry.upright_size();
            let canvas = entry.canvas.unwrap_or_default();
            let [width, height] =
                [size.x.max(canvas.x), size.y.max(canvas.y)].map(|side| side as u64);
            limits::check_pixels("its canvas", width, height, max_pixels)
                .map_err(|error| error.at_frame(&entry.name))?;
            pixels = pixels.saturating_add(width * height);
        }
        limits::check_frames(self.entries.len() as u64, pixels, max_pixels)
    }
}

fn give_tiles_hitboxes(
    mut by_id: HashMap<u32, Stored>,
    frames: &mut [Frame],
    options: &ReadOptions,
) {
    let names = by_id
        .values()
        .flat_map(|stored| stored.further.keys().cloned());
    let known_names = Arc::new(names.collect());
    // Once the tileset names a hitbox, a tile without any shapes must be able to go without it.
    let has_names = by_id.values().any(|stored| !stored.further.is_empty());
    for frame in frames {
        let own = frame.tile_id.and_then(|id| by_id.remove(&id));
        let Some(mut stored) = own.or_else(|| has_names.then(Stored::default)) else {
            continue;
        };
        stored.known_names = Arc::clone(&known_names);
        stored.picked = options.hitbox.clone().filter(|_| has_names);
        frame.stored = Some(Arc::new(stored));
    }
}
/// Collects an atlas's frames, page by page.
struct Cutter<'a> {
    source: Source,
    file: Arc<Path>,
    options: &'a ReadOptions,
    lints: ArtLints,
    /// The names of frames that reach past their canvas.
    cropped: Vec<String>,
}

impl Cutter<'_> {
    /// Cuts the entries at `indices`, which are all on one page.
    fn cut_page(&mut self, atlas: &Atlas, indices: &[usize]) -> Result<()> {
        let first = &atlas.entries[indices[0]];
        let page = &atlas.pages[first.page];
        let decoded = decode::page(&page.image, self.options.max_pixels)
            .map_err(|error| error.at_frame(&first.name))?;
        let mut solid = self.options.solid;
        solid.color_key = page.color_key.or(solid.color_key);
        // A tileset states its own colour key, so one that states none has none.
        if !atlas.is_tileset
            && let Some(key) = color_key::suspect(&decoded.image, decoded.has_alpha, &solid)
        {
            self.source
                .warnings
                .push(color_key::warning(&page.image, key));
        }
        let image: Arc<Path> = page.image.as_path().into();
        for &index in indices {
            let entry = &atlas.entries[index];
            let mut frame = self
                .cut_entry(entry, &decoded, &solid)
                .map_err(|error| error.at_frame(&entry.name))?;
            frame.index = index;
            frame.image = Some(image.clone());
            self.source.frames.push(frame);
        }
        Ok(())
    }

    fn cut_entry(&mut self, entry: &Entry, page: &Decoded, solid: &Solid) -> Result<Frame> {
        let placement = Placement::new(entry, &page.image)?;
        let redrawn = placement.redrawn(entry, &page.image);
        let (pixels, region) = match &redrawn {
            Some(own_image) => (own_image, placement.kept),
            None => (&page.image, placement.stored),
        };
        let content = placement.content;
        let mask = Mask::from_region(pixels, region, solid).on_canvas(
            placement.canvas,
            content.x,
            content.y,
        );
        let needs_clipping = !entry.triangles.is_empty() || placement.is_cropped;
        let mut frame = Frame {
            pivot: entry.pivot,
            duration: entry.duration,
            turn: entry.turn,
            content,
            colored: content,
            stored_plainly: page.common_format && !solid.has_color_key() && !needs_clipping,
            tile_id: entry.tile_id,
            ..Frame::new(&self.file, entry.name.clone(), mask, placement.stored)
        };
        frame.keep_colors(pixels, region, solid, self.options.colors);
        let alpha = |x: u32, y: u32| {
            pixels.get_pixel(region.x + x - content.x, region.y + y - content.y)[3]
        };
        frame.note_soft_edges(alpha);
        self.lints.inspect(&frame, alpha, solid);
        if placement.is_cropped {
            self.cropped.push(entry.name.clone());
        }
        Ok(frame)
    }
}

/// An entry in whole pixels, checked against its page.
struct Placement {
    stored: Region,
    canvas: (u32, u32),
    /// The part of the upright content that is on the canvas.
    kept: Region,
    /// Where on the canvas that part is.
    content: Region,
    is_cropped: bool,
}

impl Placement {
    fn new(entry: &Entry, page: &RgbaImage) -> Result<Self> {
        let stored = stored_region(entry, page)?;
        let size = entry.upright_size();
        let placed = Rect::new(
            whole(entry.offset.x),
            whole(entry.offset.y),
            whole(size.x),
            whole(size.y),
        );
        let canvas = entry.canvas.unwrap_or(size);
        let canvas = Rect::new(0.0, 0.0, whole(canvas.x), whole(canvas.y));
        // Packers store a frame that is all clear as a region of no size, with any offset.
        let is_blank = stored.area() == 0;
        let is_sound = canvas.w >= 0.0 && canvas.h >= 0.0 && (is_blank || placed.overlaps(&canvas));
        if !is_sound {
            let cause = format!(
                "its trim offset {},{} puts it outside its {}x{} canvas",
                placed.x, placed.y, canvas.w, canvas.h
            );
            return Err(Error::invalid(cause).with_fix(PACK_AGAIN));
        }

        let mut placement = Self {
            stored,
            canvas: (canvas.w as u32, canvas.h as u32),
            kept: Region::default(),
            content: Region::default(),
            is_cropped: false,
        };
        if !is_blank {
            let left = placed.x.max(0.0);
            let top = placed.y.max(0.0);
            let w = (placed.right().min(canvas.w) - left) as u32;
            let h = (placed.bottom().min(canvas.h) - top) as u32;
            placement.kept = Region::new((left - placed.x) as u32, (top - placed.y) as u32, w, h);
            placement.content = Region::new(left as u32, top as u32, w, h);
            placement.is_cropped = f64::from(w) != placed.w || f64::from(h) != placed.h;
        }
        Ok(placement)
    }

    /// The upright content as an image of its own, unless it can be read straight from the page.
    fn redrawn(&self, entry: &Entry, page: &RgbaImage) -> Option<RgbaImage> {
        if entry.turn == Turn::Upright && entry.triangles.is_empty() && !self.is_cropped {
            return None;
        }
        let Region { x, y, w, h } = self.stored;
        let mut own_image = imageops::crop_imm(page, x, y, w, h).to_image();
        if !entry.triangles.is_empty() {
            let inside = covered(&entry.triangles, self.stored);
            for (x, y, pixel) in own_image.enumerate_pixels_mut() {
                if !inside.get(x as usize, y as usize) {
                    pixel.0 = [0; 4];
                }
            }
        }
        Some(entry.turn.undo(own_image))
    }
}

/// The nearest whole number. Halves round up, so that negative offsets move as positive ones do.
fn whole(value: f64) -> f64 {
    (value + 0.5).floor()
}

fn stored_region(entry: &Entry, page: &RgbaImage) -> Result<Region> {
    let Rect { x, y, w, h } = entry.stored;
    let [x, y, w, h] = [x, y, w, h].map(whole);
    let (width, height) = page.dimensions();
    let is_inside = [x, y, w, h].iter().all(|&value| value >= 0.0)
        && x + w <= width.into()
        && y + h <= height.into();
    if !is_inside {
        let cause = format!("its region {w}x{h} at {x},{y} is outside the {width}x{height} image");
        return Err(Error::invalid(cause).with_fix(PACK_AGAIN));
    }
    Ok(Region::new(x as u32, y as u32, w as u32, h as u32))
}

/// The pixels of `region` whose centres lie in or on a triangle.
fn covered(triangles: &[[Point; 3]], region: Region) -> Bitmap {
    let mut bits = Bitmap::new(region.w as usize, region.h as usize);
    for triangle in triangles {
        let triangle = triangle.map(|point| point - region.corner());
        let bounds = Rect::around(&triangle);
        for y in bounds.y as usize..bits.height().min(bounds.bottom().ceil() as usize) {
            let crossings = || ring::crossings(&triangle, y as f64 + 0.5);
            let left = crossings().fold(f64::INFINITY, f64::min);
            let right = crossings().fold(f64::NEG_INFINITY, f64::max);
            let start = (left - 0.5 - ROUNDING).ceil() as usize;
            let end = (right + 0.5 + ROUNDING) as usize;
            bits.fill(y, start..end.min(bits.width()));
        }
    }
    bits
}
