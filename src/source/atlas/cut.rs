//! Takes an atlas's frames out of its pages, undoing turns and trims.

use std::path::Path;
use std::sync::Arc;

use image::{RgbaImage, imageops};

use super::{Atlas, Entry, frame_place};
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::geometry::{Point, Rect, ring};
use crate::limits;
use crate::mask::{Bitmap, Mask, Region, Solid};
use crate::source::advice::Advice;
use crate::source::{Frame, ReadOptions, Source, SourceKind, Turn, color_key, decode};

impl Atlas {
    pub(crate) fn cut(self, path: &Path, options: &ReadOptions) -> Result<Source> {
        self.check_sizes(options.max_pixels)?;
        let mut source = Source::new(
            path,
            if self.is_tileset {
                SourceKind::Tileset
            } else {
                SourceKind::Atlas
            },
        );
        let (file, mut advice, mut cropped): (Arc<Path>, _, _) =
            (path.into(), Advice::default(), Vec::new());
        let mut by_page: Vec<(usize, &Entry)> = self.entries.iter().enumerate().collect();
        by_page.sort_by_key(|(_, entry)| entry.page);
        for entries in by_page.chunk_by(|a, b| a.1.page == b.1.page) {
            let page = &self.pages[entries[0].1.page];
            let decoded = decode::page(&page.image, options.max_pixels)
                .map_err(|error| error.at(frame_place(&entries[0].1.name)))?;
            let solid = Solid {
                color_key: page.color_key.or(options.solid.color_key),
                ..options.solid
            };
            if solid.color_key.is_none() && !self.is_tileset {
                source.warnings.extend(
                    color_key::suspect(&decoded.image, decoded.has_alpha)
                        .map(|key| color_key::warning(&page.image, key)),
                );
            }
            let image: Arc<Path> = page.image.as_path().into();
            for &(index, entry) in entries {
                let cutting = Cutting::new(entry, &decoded.image)
                    .map_err(|error| error.at(frame_place(&entry.name)))?;
                let redrawn = cutting.redrawn(entry, &decoded.image);
                let (pixels, region) = redrawn
                    .as_ref()
                    .map_or((&decoded.image, cutting.stored), |own| (own, cutting.kept));
                let Region {
                    x: left, y: top, ..
                } = cutting.content;
                let mask =
                    Mask::from_region(pixels, region, &solid).on_canvas(cutting.canvas, left, top);
                let mut frame = Frame {
                    index,
                    image: Some(image.clone()),
                    pivot: entry.pivot,
                    duration: entry.duration,
                    turn: entry.turn,
                    content: cutting.content,
                    stored_plainly: decoded.common_format
                        && solid.color_key.is_none()
                        && entry.triangles.is_empty()
                        && !cutting.cropped,
                    tile_id: entry.tile_id,
                    ..Frame::new(&file, entry.name.clone(), mask, cutting.stored)
                };
                frame.keep_colors(pixels, region, &solid, options.colors);
                advice.inspect(
                    &frame,
                    |x, y| pixels.get_pixel(region.x + x - left, region.y + y - top)[3],
                    &solid,
                );
                cropped.extend(cutting.cropped.then_some(entry.name.as_str()));
                source.frames.push(frame);
            }
        }
        source.frames.sort_by_key(|frame| frame.index);
        let cropped = (!cropped.is_empty()).then(|| {
            format!(
                "frames that reach past their canvas were cropped to it: {}",
                list_names(cropped.into_iter())
            )
        });
        source.warnings.extend(
            self.warnings
                .into_iter()
                .chain(cropped)
                .map(|message| Warning::new(WarningKind::Input, path, message)),
        );
        (source.animations, source.layout) = (self.animations, self.layout);
        advice.report(&mut source, &options.solid);
        Ok(source)
    }

    fn check_sizes(&self, max_pixels: u64) -> Result<()> {
        if self.entries.is_empty() && !self.is_tileset {
            return Err(Error::invalid("the atlas lists no frames; pack it again"));
        }
        let mut pixels = 0u64;
        for entry in &self.entries {
            let (size, canvas) = (entry.upright_size(), entry.canvas.unwrap_or_default());
            let [width, height] =
                [size.x.max(canvas.x), size.y.max(canvas.y)].map(|side| side as u64);
            limits::check_pixels("its canvas", width, height, max_pixels)
                .map_err(|error| error.at(frame_place(&entry.name)))?;
            pixels = pixels.saturating_add(width * height);
        }
        limits::check_frames(self.entries.len() as u64, pixels, max_pixels)
    }
}

/// An entry in whole pixels, checked against its page.
struct Cutting {
    stored: Region,
    canvas: (u32, u32),
    /// The part of the upright content that is on the canvas, and where on the canvas it is.
    kept: Region,
    content: Region,
    cropped: bool,
}

impl Cutting {
    fn new(entry: &Entry, page: &RgbaImage) -> Result<Self> {
        let whole = |value: f64| (value + 0.5).floor();
        let [x, y, w, h] = [
            entry.stored.x,
            entry.stored.y,
            entry.stored.w,
            entry.stored.h,
        ]
        .map(whole);
        if !([x, y, w, h].iter().all(|&value| value >= 0.0)
            && x + w <= page.width().into()
            && y + h <= page.height().into())
        {
            let (width, height) = page.dimensions();
            return Err(Error::invalid(format!(
                "its region {w}x{h} at {x},{y} is outside the {width}x{height} image; pack the atlas again"
            )));
        }
        let size = entry.upright_size();
        let placed = Rect {
            x: whole(entry.offset.x),
            y: whole(entry.offset.y),
            w: whole(size.x),
            h: whole(size.y),
        };
        let canvas = entry.canvas.unwrap_or(size);
        let canvas = Rect {
            x: 0.0,
            y: 0.0,
            w: whole(canvas.x),
            h: whole(canvas.y),
        };
        let blank = w == 0.0 || h == 0.0;
        if !(canvas.w >= 0.0 && canvas.h >= 0.0 && (blank || placed.overlaps(&canvas))) {
            return Err(Error::invalid(format!(
                "its trim offset {},{} puts it outside its {}x{} canvas; pack the atlas again",
                placed.x, placed.y, canvas.w, canvas.h
            )));
        }
        let (left, top) = (placed.x.max(0.0), placed.y.max(0.0));
        let (kept_w, kept_h) = (
            (placed.right().min(canvas.w) - left) as u32,
            (placed.bottom().min(canvas.h) - top) as u32,
        );
        let at = |x: f64, y: f64| {
            if blank {
                Region::default()
            } else {
                Region {
                    x: x as u32,
                    y: y as u32,
                    w: kept_w,
                    h: kept_h,
                }
            }
        };
        Ok(Self {
            stored: Region {
                x: x as u32,
                y: y as u32,
                w: w as u32,
                h: h as u32,
            },
            canvas: (canvas.w as u32, canvas.h as u32),
            kept: at(left - placed.x, top - placed.y),
            content: at(left, top),
            cropped: !blank && (f64::from(kept_w), f64::from(kept_h)) != (placed.w, placed.h),
        })
    }

    /// The upright content as an image of its own, unless it can be read straight from the page.
    fn redrawn(&self, entry: &Entry, page: &RgbaImage) -> Option<RgbaImage> {
        if entry.turn == Turn::Upright && entry.triangles.is_empty() && !self.cropped {
            return None;
        }
        let Region { x, y, w, h } = self.stored;
        let mut own = imageops::crop_imm(page, x, y, w, h).to_image();
        if !entry.triangles.is_empty() {
            let inside = covered(&entry.triangles, self.stored);
            own.enumerate_pixels_mut()
                .filter(|(x, y, _)| !inside.get(*x as usize, *y as usize))
                .for_each(|(.., pixel)| pixel.0 = [0; 4]);
        }
        Some(entry.turn.undo(own))
    }
}

/// The pixels of `region` whose centres lie in or on a triangle.
fn covered(triangles: &[[Point; 3]], region: Region) -> Bitmap {
    let mut bits = Bitmap::new(region.w as usize, region.h as usize);
    for triangle in triangles
        .iter()
        .map(|triangle| triangle.map(|point| point - region.corner()))
    {
        let bounds = Rect::around(&triangle);
        for y in bounds.y as usize..bits.height().min(bounds.bottom().ceil() as usize) {
            let ends = ring::crossings(&triangle, y as f64 + 0.5);
            let (left, right) = ends
                .fold((f64::INFINITY, f64::NEG_INFINITY), |(left, right), x| {
                    (left.min(x), right.max(x))
                });
            bits.fill(
                y,
                (left - 0.5 - 1e-9).ceil() as usize
                    ..bits.width().min((right + 0.5 + 1e-9) as usize),
            );
        }
    }
    bits
}
