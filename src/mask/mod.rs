//! Solid pixels as packed bits.

mod bitmap;
pub(crate) mod coverage;
pub(crate) mod islands;
pub(crate) mod outline;
mod runs;
mod scan;
mod strips;
mod transform;

use std::sync::Arc;

use serde::Serialize;

pub(crate) use bitmap::Bitmap;
pub(crate) use runs::Runs;
pub use scan::Solid;
pub(crate) use strips::Strips;
pub use transform::Transform;
pub(crate) use transform::{Lattice, SUBPIXELS, to_subpixels};

use crate::geometry::{Point, Rect, convex};

/// A block of whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Region {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// How many columns.
    pub w: u32,
    /// How many rows.
    pub h: u32,
}

impl Region {
    pub(crate) fn whole((w, h): (u32, u32)) -> Self {
        Self { x: 0, y: 0, w, h }
    }

    pub(crate) fn right(&self) -> u32 {
        self.x + self.w
    }

    pub(crate) fn bottom(&self) -> u32 {
        self.y + self.h
    }

    pub(crate) fn corner(&self) -> Point {
        Point::new(self.x.into(), self.y.into())
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self {
            x,
            y,
            w: self.right().max(other.right()) - x,
            h: self.bottom().max(other.bottom()) - y,
        }
    }
}

impl From<Region> for Rect {
    fn from(region: Region) -> Self {
        Self {
            x: region.x.into(),
            y: region.y.into(),
            w: region.w.into(),
            h: region.h.into(),
        }
    }
}

/// The outermost solid pixels, each as `[x, y]`. A tie goes to the lowest other coordinate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Extremes {
    /// In the highest row.
    pub top: [u32; 2],
    /// In the lowest row.
    pub bottom: [u32; 2],
    /// In the leftmost column.
    pub left: [u32; 2],
    /// In the rightmost column.
    pub right: [u32; 2],
}

/// Which pixels of a canvas are solid. Only the part within the rect is stored, and clones share it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    size: (u32, u32),
    /// Of size 0 when nothing is solid.
    bounds: Region,
    bits: Arc<Bitmap>,
}

impl Mask {
    /// A mask that is solid wherever `solid(x, y)` says so.
    pub fn from_fn(width: u32, height: u32, mut solid: impl FnMut(u32, u32) -> bool) -> Self {
        Self::from_bitmap(Bitmap::from_fn(width as usize, height as usize, |x, y| {
            solid(x as u32, y as u32)
        }))
    }

    pub(crate) fn from_bitmap(bits: Bitmap) -> Self {
        let size = (bits.width() as u32, bits.height() as u32);
        let Some((columns, rows)) = bits.bounds() else {
            return Self {
                size,
                bounds: Region::default(),
                bits: Arc::default(),
            };
        };
        let bounds = Region {
            x: columns.start as u32,
            y: rows.start as u32,
            w: columns.len() as u32,
            h: rows.len() as u32,
        };
        let bits = if (bounds.w, bounds.h) == size {
            bits
        } else {
            bits.cropped(columns, rows)
        };
        Self {
            size,
            bounds,
            bits: Arc::new(bits),
        }
    }

    /// The same pixels, moved by `x`, `y` onto a canvas of `size` that has room for them.
    pub(crate) fn on_canvas(mut self, size: (u32, u32), x: u32, y: u32) -> Self {
        if !self.is_empty() {
            self.bounds = Region {
                x: self.bounds.x + x,
                y: self.bounds.y + y,
                ..self.bounds
            };
        }
        Self { size, ..self }
    }

    /// Every pixel that is solid in any of `masks`, with their canvases' top-left corners together.
    pub fn union<'a>(masks: impl IntoIterator<Item = &'a Mask>) -> Self {
        let masks: Vec<&Self> = masks.into_iter().collect();
        let size = masks.iter().fold((0, 0), |(w, h), mask| {
            (mask.size.0.max(w), mask.size.1.max(h))
        });
        let bounds = masks
            .iter()
            .filter_map(|mask| mask.rect())
            .reduce(Region::union)
            .unwrap_or_default();
        let mut bits = Bitmap::new(bounds.w as usize, bounds.h as usize);
        for mask in masks.iter().filter(|mask| !mask.is_empty()) {
            let (dx, dy) = (
                (mask.bounds.x - bounds.x) as usize,
                (mask.bounds.y - bounds.y) as usize,
            );
            for y in 0..mask.bits.height() {
                mask.bits
                    .runs(y)
                    .for_each(|run| bits.fill(y + dy, run.start + dx..run.end + dx));
            }
        }
        Self {
            size,
            bounds,
            bits: Arc::new(bits),
        }
    }

    /// The canvas's width and height.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Whether no pixel is solid.
    pub fn is_empty(&self) -> bool {
        self.bounds.w == 0
    }

    /// Whether the pixel at `x`, `y` is solid. Everything off the canvas is clear.
    pub fn get(&self, x: u32, y: u32) -> bool {
        self.bits.get(
            x.wrapping_sub(self.bounds.x) as usize,
            y.wrapping_sub(self.bounds.y) as usize,
        )
    }

    /// How many pixels are solid.
    pub fn count(&self) -> u64 {
        self.bits.count()
    }

    /// The rect through the outermost solid pixels.
    pub fn rect(&self) -> Option<Region> {
        (!self.is_empty()).then_some(self.bounds)
    }

    /// The four solid pixels that set the rect.
    pub fn extremes(&self) -> Option<Extremes> {
        let Region { x, y, w, h } = self.rect()?;
        let in_row = |row: u32| [x + self.bits.seek(row as usize, 0, true) as u32, y + row];
        let in_column = |column: u32| {
            (y..y + h)
                .find(|&row| self.get(column, row))
                .map(|row| [column, row])
        };
        Some(Extremes {
            top: in_row(0),
            bottom: in_row(h - 1),
            left: in_column(x)?,
            right: in_column(x + w - 1)?,
        })
    }

    /// The bits within the rect.
    pub(crate) fn bits(&self) -> &Bitmap {
        &self.bits
    }

    /// The rect, or a region of size 0.
    pub(crate) fn bounds(&self) -> Region {
        self.bounds
    }

    /// The clockwise convex hull of the solid squares.
    pub(crate) fn hull(&self) -> Vec<Point> {
        let height = self.bits.height();
        let (mut right, mut left) = (
            Vec::with_capacity(height + 2),
            Vec::with_capacity(height + 2),
        );
        let corner = |x: usize, y: usize| {
            self.bounds.corner() + Point::new(x as i32 as f64, y as i32 as f64)
        };
        // A row can be on the hull only if it reaches farther than all rows above it, or than all rows below.
        let rows: Vec<_> = (0..height)
            .filter_map(|y| Some((y, self.bits.row_extent(y)?)))
            .collect();
        let (mut least, mut most) = (usize::MAX, 0);
        for (y, row) in &rows {
            if row.end > most {
                most = row.end;
                right.push(corner(most, *y));
            }
            if row.start < least {
                least = row.start;
                left.push(corner(least, *y));
            }
        }
        let (upper_right, upper_left) = (right.len(), left.len());
        (least, most) = (usize::MAX, 0);
        for (y, row) in rows.iter().rev() {
            if row.end > most {
                most = row.end;
                right.push(corner(most, y + 1));
            }
            if row.start < least {
                least = row.start;
                left.push(corner(least, y + 1));
            }
        }
        right[upper_right..].reverse();
        left[upper_left..].reverse();
        let mut hull = Vec::with_capacity(right.len() + left.len());
        convex::add_chain(&mut hull, left.first().into_iter().chain(&right).copied());
        convex::add_chain(
            &mut hull,
            right.last().into_iter().chain(left.iter().rev()).copied(),
        );
        hull
    }
}
