//! Looks at single pixels of a turned mask, and tells how far round each the others are alike.

use super::clearance::Clearance;
use super::{Bitmap, Lattice, Mask, Region};

/// A clearance is taken to be this share of itself, which leaves far more than rounding needs.
const CLEARANCE_SHARE: f64 = 0.999;

/// What one pixel of the lattice shows.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub(super) is_solid: bool,
    /// In px of the source.
    clearance: f64,
}

/// All that a look needs, gathered once.
pub(super) struct Sampler<'a> {
    lattice: &'a Lattice,
    bits: &'a Bitmap,
    clearance: &'a Clearance,
    /// The corner and the size of the source's rect.
    corner: [i64; 2],
    size: [i64; 2],
    /// How many pixels of a row lie within one px of the source.
    steps_per_px: f64,
}

impl<'a> Sampler<'a> {
    #[inline]
    pub(super) fn new(source: &'a Mask, lattice: &'a Lattice) -> Self {
        let Region { x, y, w, h } = source.bounds();
        let (across, _) = lattice.steps();
        Self {
            lattice,
            bits: source.bits(),
            clearance: &source.survey().clearance,
            corner: [x, y].map(i64::from),
            size: [w, h].map(i64::from),
            steps_per_px: CLEARANCE_SHARE / across.x.abs().max(across.y.abs()),
        }
    }

    /// From the corner of the source's rect.
    #[inline]
    fn source(&self, x: u32, y: u32) -> [i64; 2] {
        let [x, y] = self.lattice.source_anywhere(x, y);
        [x - self.corner[0], y - self.corner[1]]
    }

    #[inline]
    pub(super) fn is_solid(&self, x: u32, y: u32) -> bool {
        let [x, y] = self.source(x, y);
        self.bits.get(x as usize, y as usize)
    }

    #[inline(always)]
    pub(super) fn look(&self, x: u32, y: u32) -> Look {
        let source = self.source(x, y);
        Look {
            is_solid: self.bits.get(source[0] as usize, source[1] as usize),
            clearance: self.clearance.at(source, self.size) as f64,
        }
    }

    /// How many pixels of a row are alike, from the one that was looked at on.
    #[inline]
    pub(super) fn stride(&self, look: Look) -> u32 {
        ((look.clearance * self.steps_per_px) as u32).saturating_add(1)
    }

    /// How many of `count` pixels along a row come before the first solid one, if there is one.
    #[inline]
    pub(super) fn clear_steps(&self, count: u32, pixel: impl Fn(u32) -> (u32, u32)) -> Option<u32> {
        /// Most art lies this near its hull, where a pixel alone is quicker to get than its clearance.
        const PLAIN_STEPS: u32 = 3;

        for step in 0..PLAIN_STEPS.min(count) {
            let (x, y) = pixel(step);
            if self.is_solid(x, y) {
                return Some(step);
            }
        }
        let mut step = PLAIN_STEPS;
        while step < count {
            let (x, y) = pixel(step);
            let look = self.look(x, y);
            if look.is_solid {
                return Some(step);
            }
            step = step.saturating_add(self.stride(look));
        }
        None
    }

    /// For a look at the middle of an area of this size.
    #[inline]
    pub(super) fn is_clear_all_over(&self, look: Look, area: Region) -> bool {
        let (across, down) = self.lattice.steps();
        let half_width = f64::from(area.w / 2);
        let half_height = f64::from(area.h / 2);
        let reach_x = half_width * across.x.abs() + half_height * down.x.abs();
        let reach_y = half_width * across.y.abs() + half_height * down.y.abs();
        let clearance = look.clearance * CLEARANCE_SHARE;
        let is_one_pixel = area.w | area.h == 1;
        !look.is_solid & (is_one_pixel | ((reach_x <= clearance) & (reach_y <= clearance)))
    }
}
