//! Takes an atlas's frames out of its pages, undoing turns and trims.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::entry::{Atlas, Entry, PACK_AGAIN, Page};
use super::placement::Placement;
use crate::error::{Error, Result, Warning, list_names};
use crate::geometry::Point;
use crate::limits;
use crate::mask::{Mask, Region, Solid};
use crate::memory::check_available;
use crate::options::ReadOptions;
use crate::sorting::Sorting;
use crate::source::contents::SourceKind;
use crate::source::lints::ArtLints;
use crate::source::{Frame, Source, color_key, decode, slices};

impl Atlas {
    /// Reads the pages, one at a time, and makes a frame of each entry. `path` is the atlas's own
    /// file. A bad entry becomes one of the source's faults, unless every entry is bad.
    pub(crate) fn cut(self, path: &Path, options: &ReadOptions) -> Result<Source> {
        self.check_sizes(options.pixel_limit())?;
        let kind = if self.is_tileset {
            SourceKind::Tileset
        } else {
            SourceKind::Atlas
        };
        let mut cutter = Cutter::new(path, kind, options);
        let page_of = |&index: &usize| self.entries[index].page;
        let mut by_page: Vec<usize> = (0..self.entries.len()).collect();
        by_page.order_by_key(page_of);
        for indices in by_page.chunk_by(|a, b| page_of(a) == page_of(b)) {
            cutter.cut_page(&self, indices)?;
        }

        let mut source = cutter.finish()?;
        source.animations = self.animations;
        source.layout = self.layout;
        source.pages = self.pages.into_iter().map(|page| page.image).collect();
        source.warnings.splice(0..0, self.warnings);
        slices::apply(self.slices, &mut source, options)?;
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

/// An image whose parts are cut out one at a time, as a level comes to need them.
pub(crate) struct Sheet {
    file: Arc<Path>,
    image: RgbaImage,
}

impl Sheet {
    pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        Ok(Self::new(
            path,
            decode::first_picture(path, options.pixel_limit())?,
        ))
    }

    pub(crate) fn new(path: &Path, image: RgbaImage) -> Self {
        Self {
            file: path.into(),
            image,
        }
    }

    pub(crate) fn image(&self) -> &RgbaImage {
        &self.image
    }

    /// A frame that an engine draws from a part of the image.
    pub(crate) fn cut_entry(&self, entry: &Entry, options: &ReadOptions) -> Result<Frame> {
        let canvas = entry.canvas.unwrap_or_default();
        let width = canvas.x.max(entry.stored.w) as u64;
        let height = canvas.y.max(entry.stored.h) as u64;
        limits::check_pixels("a sprite", width, height, options.pixel_limit())?;
        let mut cutter = Cutter::new(&self.file, SourceKind::Atlas, options);
        let frame = cutter.cut_entry(entry, &self.image, &options.solid)?;
        frame.note_memory()?;
        Ok(Frame {
            image: Some(self.file.clone()),
            stored_plainly: false,
            ..frame
        })
    }
}

/// Collects an atlas's frames, page by page.
struct Cutter<'a> {
    source: Source,
    file: Arc<Path>,
    options: &'a ReadOptions,
    lints: ArtLints,
    /// The names of frames that reach past their canvas, and of those that reach past their page.
    cropped: Vec<String>,
    overhanging: Vec<String>,
    /// Whether some page has another size than the atlas says.
    has_resized_page: bool,
}

impl<'a> Cutter<'a> {
    fn new(path: &Path, kind: SourceKind, options: &'a ReadOptions) -> Self {
        Self {
            source: Source::new(path, kind),
            file: path.into(),
            options,
            lints: ArtLints::default(),
            cropped: Vec::new(),
            overhanging: Vec::new(),
            has_resized_page: false,
        }
    }

    /// Cuts the entries at `indices`, which are all on one page.
    fn cut_page(&mut self, atlas: &Atlas, indices: &[usize]) -> Result<()> {
        let first = &atlas.entries[indices[0]];
        let page = atlas.pages.get(first.page);
        let no_image = || Error::invalid("it has no image").with_fix(PACK_AGAIN);
        let decoded = page
            .ok_or_else(no_image)
            .and_then(|page| decode::page(&page.image, self.options.pixel_limit()));
        let decoded = decoded.map_err(|error| error.at_frame(&first.name));
        let mut solid = self.options.solid.clone();
        if let (Some(page), Ok(decoded)) = (page, &decoded) {
            // How a tileset is drawn is for its own file to say.
            if atlas.is_tileset {
                solid.skipped_colors.append(&mut solid.color_keys);
            }
            solid.color_keys.extend(page.color_key);
            // A tileset states its own colour key, so one that states none has none.
            let key = color_key::suspect(&decoded.image, decoded.has_alpha, &solid)
                .filter(|_| !atlas.is_tileset);
            self.source
                .warnings
                .extend(key.map(|key| color_key::warning(&page.image, key)));
            self.check_page_size(page, &decoded.image);
        }
        let image: Option<Arc<Path>> = page.map(|page| page.image.as_path().into());
        for &index in indices {
            let entry = &atlas.entries[index];
            let frame = match (&entry.fault, &decoded) {
                (Some(fault), _) | (None, Err(fault)) => Err(fault.clone()),
                (None, Ok(decoded)) => self
                    .cut_entry(entry, &decoded.image, &solid)
                    .map_err(|error| error.at_frame(&entry.name)),
            };
            let mut frame = frame.unwrap_or_else(|fault| self.stand_in(entry, index, fault));
            frame.index = index;
            frame.stored.clone_from(&entry.hitboxes);
            frame.image.clone_from(&image);
            frame.stored_plainly &= decoded.as_ref().is_ok_and(|decoded| decoded.common_format);
            frame.note_memory()?;
            self.source.frames.push(frame);
        }
        Ok(())
    }

    fn check_page_size(&mut self, page: &Page, image: &RgbaImage) {
        let (width, height) = image.dimensions();
        let is_stale =
            |size: &Point| size.x * size.y > 0.0 && *size != Point::of_size((width, height));
        if let Some(Point { x, y }) = page.declared_size.filter(is_stale) {
            let name = page.image.file_name().unwrap_or_default().display();
            let cause = format!(
                "the page is {x}x{y} and its image \"{name}\" {width}x{height}, so frames may be cut from the wrong places"
            );
            let fix = "pack the atlas again, or restore the image's size";
            self.source
                .warnings
                .push(Warning::input(&*self.file, cause).with_fix(fix));
            self.has_resized_page = true;
        }
    }

    /// A blank frame that holds a bad entry's place, so that the others keep their indices.
    fn stand_in(&mut self, entry: &Entry, index: usize, fault: Error) -> Frame {
        self.source.faults.insert(index, fault.in_file(&self.file));
        let blank = Mask::nothing();
        Frame {
            tile_id: entry.tile_id,
            ..Frame::new(&self.file, entry.name.clone(), blank, Region::default())
        }
    }

    fn finish(self) -> Result<Source> {
        let mut source = self.source;
        if source.faults.len() == source.frames.len()
            && let Some((_, fault)) = source.faults.pop_first()
        {
            return Err(fault);
        }
        source.frames.order_by_key(|frame| frame.index);
        for (names, what) in [
            (self.cropped, "their canvas"),
            (self.overhanging, "the image"),
        ] {
            if !names.is_empty() {
                let names = list_names(names.iter().map(String::as_str));
                let message = format!("frames that reach past {what} were cropped to it: {names}");
                source.warnings.push(Warning::input(&*self.file, message));
            }
        }
        // Frames from the wrong places look odd for that reason alone.
        if !self.has_resized_page {
            self.lints.report(&mut source, &self.options.solid);
        }
        Ok(source)
    }

    fn cut_entry(&mut self, entry: &Entry, page: &RgbaImage, solid: &Solid) -> Result<Frame> {
        let placement = Placement::new(entry, page)?;
        if placement.overhangs {
            // It is drawn anew at the size that the file says, and then cropped to a copy.
            check_available((8.0 * entry.stored.w * entry.stored.h) as u64)?;
        }
        let redrawn = placement.redrawn(entry, page);
        let (pixels, region) = match &redrawn {
            Some(own_image) => (own_image, placement.kept),
            None => (page, placement.stored),
        };
        let content = placement.content;
        let mask = Mask::from_region(pixels, region, solid).on_canvas(
            placement.canvas,
            content.x,
            content.y,
        );

        let mut frame = Frame {
            pivot: entry.pivot,
            duration: entry.duration,
            turn: entry.turn,
            content,
            colored: content,
            stored_plainly: !solid.has_color_key() && placement.is_plain(entry),
            tile_id: entry.tile_id,
            ..Frame::new(&self.file, entry.name.clone(), mask, placement.stored)
        };
        frame.keep_colors(pixels, region, solid, self.options.kept_colors());
        if self.options.has_hitboxes {
            frame.hash_colors(pixels, region);
        }
        let alpha = |x: u32, y: u32| {
            pixels.get_pixel(region.x + x - content.x, region.y + y - content.y)[3]
        };
        frame.note_soft_edges(alpha, self.options);
        self.lints.inspect(&frame, alpha, solid);
        if placement.is_cropped {
            self.cropped.push(entry.name.clone());
        }
        if placement.overhangs {
            self.overhanging.push(entry.name.clone());
        }
        Ok(frame)
    }
}
