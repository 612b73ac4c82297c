//! Solid pixels as packed bits.

mod bitmap;
mod clearance;
mod combine;
mod coverage;
mod distance;
mod hull;
pub(crate) mod islands;
pub(crate) mod outline;
mod region;
mod runs;
mod sampler;
mod scan;
mod solid;
mod span;
mod strips;
mod transform;
mod transform_shape;
mod turned;

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

pub(crate) use bitmap::Bitmap;
pub use region::Region;
pub(crate) use runs::Runs;
pub(crate) use scan::scan_row;
use serde::Serialize;
pub use solid::{Solid, Threshold};
pub(crate) use strips::Strips;
pub use transform::Transform;
pub(crate) use transform::{Lattice, SUBPIXELS, to_subpixels};
use turned::Survey;
pub(crate) use turned::TurnedMask;

use crate::geometry::{Point, Rect};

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

/// Which pixels of a canvas are solid. Only the part within the rect is stored, and clones share
/// it.
///
/// ```
/// use spritebounds::{Mask, Region};
///
/// let bar = Mask::from_fn(16, 16, |x, y| x >= 4 && y == 9);
/// assert_eq!(bar.count(), 12);
/// assert_eq!(bar.rect(), Some(Region { x: 4, y: 9, w: 12, h: 1 }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mask {
    size: (u32, u32),
    /// Of size 0 when nothing is solid.
    bounds: Region,
    bits: SharedBits,
}

/// Bits that no longer change.
#[derive(Clone, Debug, Default)]
struct SharedBits(Arc<BitsAndCaches>);

/// Each cache is filled on first use.
#[derive(Debug, Default)]
struct BitsAndCaches {
    bits: Bitmap,
    strips: OnceLock<Strips>,
    survey: OnceLock<Box<Survey>>,
}

impl From<Bitmap> for SharedBits {
    fn from(bits: Bitmap) -> Self {
        Self(Arc::new(BitsAndCaches {
            bits,
            ..Default::default()
        }))
    }
}

impl Deref for SharedBits {
    type Target = Bitmap;

    fn deref(&self) -> &Bitmap {
        &self.0.bits
    }
}

impl PartialEq for SharedBits {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for SharedBits {}

impl Hash for SharedBits {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl Mask {
    /// A mask that is solid wherever `solid(x, y)` says so.
    pub fn from_fn(width: u32, height: u32, mut solid: impl FnMut(u32, u32) -> bool) -> Self {
        Self::from_bitmap(Bitmap::from_fn(width as usize, height as usize, |x, y| {
            solid(x as u32, y as u32)
        }))
    }

    /// On a canvas of no size.
    pub(crate) fn nothing() -> Self {
        Self::from_bitmap(Bitmap::default())
    }

    pub(crate) fn from_bitmap(bits: Bitmap) -> Self {
        let size = (bits.width() as u32, bits.height() as u32);
        let Some((columns, rows)) = bits.bounds() else {
            return Self {
                size,
                bounds: Region::default(),
                bits: SharedBits::default(),
            };
        };
        let [x, y, w, h] =
            [columns.start, rows.start, columns.len(), rows.len()].map(|px| px as u32);
        let bounds = Region { x, y, w, h };
        let bits = if (bounds.w, bounds.h) == size {
            bits
        } else {
            bits.cropped(columns, rows)
        };
        Self {
            size,
            bounds,
            bits: bits.into(),
        }
    }

    /// The same pixels, moved by `x`, `y` onto a canvas of `size` that has room for them.
    pub(crate) fn on_canvas(mut self, size: (u32, u32), x: u32, y: u32) -> Self {
        if !self.is_empty() {
            self.bounds.x += x;
            self.bounds.y += y;
        }
        Self { size, ..self }
    }

    /// Every pixel that is solid in any of `masks`, with their canvases' top-left corners together.
    pub fn union<'a>(masks: impl IntoIterator<Item = &'a Mask>) -> Self {
        let masks: Vec<&Self> = masks.into_iter().collect();
        let width = masks.iter().map(|mask| mask.size.0).max().unwrap_or(0);
        let height = masks.iter().map(|mask| mask.size.1).max().unwrap_or(0);
        let size = (width, height);
        let bounds = masks
            .iter()
            .filter_map(|mask| mask.rect())
            .reduce(Region::union)
            .unwrap_or_default();
        let mut bits = Bitmap::new(bounds.w as usize, bounds.h as usize);
        for mask in masks.iter().filter(|mask| !mask.is_empty()) {
            let dx = (mask.bounds.x - bounds.x) as usize;
            let dy = (mask.bounds.y - bounds.y) as usize;
            for y in 0..mask.bits.height() {
                for run in mask.bits.runs(y) {
                    bits.fill(y + dy, run.start + dx..run.end + dx);
                }
            }
        }
        Self {
            size,
            bounds,
            bits: bits.into(),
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

    /// Whether `point` lies in a solid pixel.
    pub(crate) fn covers(&self, point: Point) -> bool {
        point.x >= 0.0 && point.y >= 0.0 && self.get(point.x as u32, point.y as u32)
    }

    /// In reading order.
    pub(crate) fn solid_pixels(&self) -> impl Iterator<Item = (u32, u32)> {
        let Region {
            x: left, y: top, ..
        } = self.bounds;
        (0..self.bits.height()).flat_map(move |y| {
            let columns = self.bits.runs(y).flatten();
            columns.map(move |x| (left + x as u32, top + y as u32))
        })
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

    /// Whether it shares any solid area with `other`, whose canvas lies at `x`, `y` on this one's.
    /// Positions are held to 1/256 px, and pixels that only touch do not overlap.
    ///
    /// For many sprites, or ones that turn, use a [`World`](crate::World).
    ///
    /// ```
    /// use spritebounds::Mask;
    ///
    /// let block = Mask::from_fn(4, 4, |_, _| true);
    /// assert!(block.overlaps(&block, 3.0, 0.0));
    /// assert!(!block.overlaps(&block, 4.0, 0.0));
    /// assert_eq!(block.shared_area(&block, 3.5, 0.0), 2.0);
    /// ```
    #[doc(alias = "collides", alias = "intersects")]
    pub fn overlaps(&self, other: &Self, x: f64, y: f64) -> bool {
        let offset = self.offset_of_rect(other, x, y);
        offset.is_some_and(|[dx, dy]| self.strips().hits(other.strips(), dx, dy))
    }

    /// The area in px² that is solid in both, with `other` placed as for [`Mask::overlaps`].
    #[doc(alias = "overlap_area")]
    pub fn shared_area(&self, other: &Self, x: f64, y: f64) -> f64 {
        let offset = self.offset_of_rect(other, x, y);
        offset.map_or(0.0, |[dx, dy]| {
            self.strips().shared_area(other.strips(), dx, dy)
        })
    }

    /// From this rect's corner to the other's, in subpixels, or `None` if the two do not overlap.
    fn offset_of_rect(&self, other: &Self, x: f64, y: f64) -> Option<[i64; 2]> {
        let ours = Rect::from(self.rect()?);
        let theirs = Rect::from(other.rect()?).moved(Point::new(x, y));
        let offset = [theirs.x - ours.x, theirs.y - ours.y];
        ours.overlaps(&theirs).then(|| offset.map(to_subpixels))
    }

    fn strips(&self) -> &Strips {
        self.bits.0.strips.get_or_init(|| Strips::new(&self.bits))
    }

    fn survey(&self) -> &Survey {
        self.bits
            .0
            .survey
            .get_or_init(|| Box::new(Survey::of(&self.bits)))
    }

    /// The bits within the rect.
    pub(crate) fn bits(&self) -> &Bitmap {
        &self.bits
    }

    /// The rect, or a region of size 0.
    pub(crate) fn bounds(&self) -> Region {
        self.bounds
    }
}
