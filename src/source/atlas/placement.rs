//! Where an entry's pixels are in its page, and where they go on its canvas.

use image::{RgbaImage, imageops};

use super::entry::{Entry, PACK_AGAIN};
use crate::error::{Error, Result};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, Rect, ring};
use crate::mask::{Bitmap, Region};
use crate::source::frame::Turn;

/// An entry in whole pixels, checked against its page.
pub(crate) struct Placement {
    /// The part of its region that is in the page.
    pub(crate) stored: Region,
    pub(crate) canvas: (u32, u32),
    /// The part of the upright content that is on the canvas.
    pub(crate) kept: Region,
    /// Where on the canvas that part is.
    pub(crate) content: Region,
    pub(crate) is_cropped: bool,
    /// Whether its region reaches past the page, where it counts as clear.
    pub(crate) overhangs: bool,
}

impl Placement {
    pub(crate) fn new(entry: &Entry, page: &RgbaImage) -> Result<Self> {
        let stored = stored_region(entry, page)?;
        let declared = in_whole_pixels(entry.stored);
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
            overhangs: !is_blank && Rect::from(stored) != declared,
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
    pub(crate) fn redrawn(&self, entry: &Entry, page: &RgbaImage) -> Option<RgbaImage> {
        if entry.turn == Turn::Upright && self.is_plain(entry) {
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
        let declared = in_whole_pixels(entry.stored);
        if self.overhangs && entry.repeats {
            let wrapped = |start: f64, step: u32, side: u32| {
                let at = start + f64::from(step);
                if entry.clamps {
                    (at as u32).min(side - 1)
                } else {
                    at.rem_euclid(side.into()) as u32
                }
            };
            own_image = RgbaImage::from_fn(declared.w as u32, declared.h as u32, |x, y| {
                *page.get_pixel(
                    wrapped(declared.x, x, page.width()),
                    wrapped(declared.y, y, page.height()),
                )
            });
        } else if self.overhangs {
            let mut padded = RgbaImage::new(declared.w as u32, declared.h as u32);
            imageops::replace(
                &mut padded,
                &own_image,
                i64::from(x) - declared.x as i64,
                i64::from(y) - declared.y as i64,
            );
            own_image = padded;
        }
        let mut upright = entry.turn.undo(own_image);
        if entry.is_mirrored[0] {
            imageops::flip_horizontal_in_place(&mut upright);
        }
        if entry.is_mirrored[1] {
            imageops::flip_vertical_in_place(&mut upright);
        }
        Some(upright)
    }

    /// Whether the stored region, perhaps turned, is the whole of the content and nothing else.
    pub(crate) fn is_plain(&self, entry: &Entry) -> bool {
        entry.triangles.is_empty()
            && entry.is_mirrored == [false; 2]
            && !self.is_cropped
            && !self.overhangs
    }
}

/// The nearest whole number. Halves round up, so that negative offsets move as positive ones do.
fn whole(value: f64) -> f64 {
    (value + 0.5).floor()
}

fn in_whole_pixels(Rect { x, y, w, h }: Rect) -> Rect {
    Rect::new(whole(x), whole(y), whole(w), whole(h))
}

fn stored_region(entry: &Entry, page: &RgbaImage) -> Result<Region> {
    let declared @ Rect { x, y, w, h } = in_whole_pixels(entry.stored);
    let (width, height) = page.dimensions();
    let [left, right] = [x, x + w].map(|edge| edge.clamp(0.0, width.into()) as u32);
    let [top, bottom] = [y, y + h].map(|edge| edge.clamp(0.0, height.into()) as u32);
    let inside = Region::new(
        left,
        top,
        right.saturating_sub(left),
        bottom.saturating_sub(top),
    );
    let is_forgiven = entry.may_overhang && (inside.area() > 0 || w == 0.0 || h == 0.0);
    if Rect::from(inside) != declared && !is_forgiven {
        let cause = format!("its region {w}x{h} at {x},{y} is outside the {width}x{height} image");
        return Err(Error::invalid(cause).with_fix(PACK_AGAIN));
    }
    Ok(inside)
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
