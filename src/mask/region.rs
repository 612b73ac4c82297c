//! Blocks of whole pixels.

use itertools::iproduct;
use serde::Serialize;

use crate::geometry::{Point, Rect};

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
    pub(crate) fn new(x: u32, y: u32, w: u32, h: u32) -> Self {
        Self { x, y, w, h }
    }

    /// All of an image of this width and height.
    pub(crate) fn whole((w, h): (u32, u32)) -> Self {
        Self::new(0, 0, w, h)
    }

    /// Cut across its longer side.
    #[inline]
    pub(super) fn halves(self) -> [Self; 2] {
        let Self { x, y, w, h } = self;
        if w >= h {
            [
                Self::new(x, y, w / 2, h),
                Self::new(x + w / 2, y, w - w / 2, h),
            ]
        } else {
            [
                Self::new(x, y, w, h / 2),
                Self::new(x, y + h / 2, w, h - h / 2),
            ]
        }
    }

    pub(crate) fn area(&self) -> u64 {
        u64::from(self.w) * u64::from(self.h)
    }

    pub(crate) fn right(&self) -> u32 {
        self.x + self.w
    }

    pub(crate) fn bottom(&self) -> u32 {
        self.y + self.h
    }

    /// The top-left corner.
    pub(crate) fn corner(&self) -> Point {
        Point::new(self.x.into(), self.y.into())
    }

    /// Every x and y in it, in reading order.
    pub(crate) fn pixels(self) -> impl Iterator<Item = (u32, u32)> + Clone {
        iproduct!(self.y..self.bottom(), self.x..self.right()).map(|(y, x)| (x, y))
    }

    /// The smallest region that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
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
        let Region { x, y, w, h } = region;
        Self::new(x.into(), y.into(), w.into(), h.into())
    }
}
