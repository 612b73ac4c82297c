//! Sets of whole-pixel offsets of an opponent against a frame.
//!
//! The offsets at which two figures overlap are their Minkowski difference. For shapes it is made
//! from their convex parts. For pixels it is made from pairs of runs, or by Fourier transform if
//! there are too many of those.

use super::{run_pairs, spectrum};
use crate::geometry::Rect;
use crate::geometry::rounded::Rounded;
use crate::mask::{Bitmap, Mask};

/// The offsets from `left`, `top` onwards whose bit is set.
#[derive(Clone, Debug)]
pub(crate) struct OffsetSet {
    pub(crate) left: i32,
    pub(crate) top: i32,
    pub(crate) bits: Bitmap,
}

impl OffsetSet {
    /// Where the pixels of two masks, neither empty, share area.
    pub(super) fn of_pixels(frame: &Mask, opponent: &Mask) -> Self {
        let ours = frame.bounds();
        let theirs = opponent.bounds();
        let bits = run_pairs::hits(frame.bits(), opponent.bits())
            .unwrap_or_else(|| spectrum::hits(frame.bits(), opponent.bits()));
        // At the first offset, the opponent's last pixel lies on the frame's first.
        Self {
            left: ours.x as i32 + 1 - theirs.right() as i32,
            top: ours.y as i32 + 1 - theirs.bottom() as i32,
            bits,
        }
    }

    /// Where some part of `ours` overlaps some part of `theirs`, within `window`.
    pub(super) fn of_parts(ours: &[Rounded], theirs: &[Rounded], window: Rect) -> Self {
        let left = window.x as i32;
        let top = window.y as i32;
        let mut bits = Bitmap::new(window.w as usize, window.h as usize);
        let rows = top..top + window.h as i32;
        for our_part in ours {
            for their_part in theirs {
                our_part
                    .offsets_meeting(their_part)
                    .lattice_rows(|y, first, last| {
                        if rows.contains(&y) {
                            let start = (first - left).max(0);
                            let end = (last + 1 - left).clamp(0, window.w as i32);
                            bits.fill((y - top) as usize, start as usize..end as usize);
                        }
                    });
            }
        }
        Self { left, top, bits }
    }

    /// The same set in a `window` that holds all of it, with each offset grown by `spread` on every
    /// side.
    pub(super) fn within(&self, window: Rect, spread: usize) -> Self {
        let left = window.x as i32;
        let top = window.y as i32;
        let dx = (self.left - left) as usize;
        let dy = (self.top - top) as usize;
        let mut bits = Bitmap::new(window.w as usize, window.h as usize);
        for y in 0..self.bits.height() {
            for run in self.bits.runs(y) {
                for y in y + dy - spread..=y + dy + spread {
                    bits.fill(y, run.start + dx - spread..run.end + dx + spread);
                }
            }
        }
        Self { left, top, bits }
    }

    /// `other` must have the same window.
    pub(super) fn without(self, other: &Self) -> Self {
        Self {
            bits: self.bits.without(&other.bits),
            ..self
        }
    }

    /// The block of offsets that has bits, each offset standing for the unit square right of and
    /// below it.
    pub(crate) fn window(&self) -> Rect {
        Rect {
            x: self.left.into(),
            y: self.top.into(),
            w: self.bits.width() as f64,
            h: self.bits.height() as f64,
        }
    }

    pub(crate) fn contains(&self, x: i32, y: i32) -> bool {
        self.bits.get(
            x.wrapping_sub(self.left) as usize,
            y.wrapping_sub(self.top) as usize,
        )
    }
}
