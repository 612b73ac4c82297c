//! Bits laid out for the pixel test.
//!
//! Two masks hit if any word of one, shifted, shares a bit with a word of the other. A sprite at a
//! fractional position covers parts of up to four whole-pixel positions, so each of those is
//! tested, and weighs in the shared area by the part that it stands for.

use super::{Bitmap, SUBPIXELS};

/// Rows tested at a time. Each strip ends in as many clear rows, so a block may run past the last
/// row.
const BLOCK: usize = 8;

/// Strips 64 pixels wide, each a word a row, so that the rows of an overlap lie together in memory.
#[derive(Debug)]
pub(crate) struct Strips {
    width: i32,
    height: i32,
    words: Box<[u64]>,
}

/// A strip of each of two masks, both from the first row that they share.
struct StripPair<'a> {
    left: &'a [u64],
    right: &'a [u64],
    /// How many px the right strip starts after the left one.
    shift: u32,
    /// How many rows they share.
    rows: usize,
}

impl StripPair<'_> {
    #[inline]
    fn hits(&self) -> bool {
        let (left, _) = self.left.as_chunks::<BLOCK>();
        let (right, _) = self.right.as_chunks::<BLOCK>();
        let mut blocks = left.iter().zip(right).take(self.rows.div_ceil(BLOCK));
        // A whole block is merged before it is tested, so that it becomes a few vector
        // instructions.
        blocks.any(|(a, b)| (0..BLOCK).fold(0, |any, i| any | ((a[i] >> self.shift) & b[i])) != 0)
    }

    fn shared_pixels(&self) -> i64 {
        let rows = self.left[..self.rows].iter().zip(self.right);
        rows.map(|(a, b)| i64::from(((a >> self.shift) & b).count_ones()))
            .sum()
    }
}

/// An offset in whole px.
pub(super) struct WholeOffset {
    pub(super) x: i32,
    pub(super) y: i32,
    /// The part of a pixel that it stands for, in square subpixels.
    weight: i64,
}

impl Strips {
    pub(crate) fn new(bits: &Bitmap) -> Self {
        let stride = bits.height() + BLOCK;
        let mut words = vec![0; bits.width().div_ceil(64) * stride];
        for y in 0..bits.height() {
            for (strip, &word) in bits.row(y).iter().enumerate() {
                words[strip * stride + y] = word;
            }
        }
        Self {
            width: bits.width() as i32,
            height: bits.height() as i32,
            words: words.into(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    /// Whether any area is shared with `other`, whose corner is `dx`, `dy` subpixels from ours.
    #[inline]
    pub(crate) fn hits(&self, other: &Self, dx: i64, dy: i64) -> bool {
        whole_offsets(dx, dy)
            .any(|offset| self.any_strip_pair(other, offset.x, offset.y, |pair| pair.hits()))
    }

    /// The area in px² shared with `other`, whose corner is `dx`, `dy` subpixels from ours.
    pub(crate) fn shared_area(&self, other: &Self, dx: i64, dy: i64) -> f64 {
        let mut total = 0;
        for offset in whole_offsets(dx, dy) {
            self.any_strip_pair(other, offset.x, offset.y, |pair| {
                total += offset.weight * pair.shared_pixels();
                false
            });
        }
        total as f64 / (SUBPIXELS * SUBPIXELS) as f64
    }

    /// Calls `test` on each pair of strips that overlap, until it returns true.
    #[inline]
    fn any_strip_pair(
        &self,
        other: &Self,
        dx: i32,
        dy: i32,
        mut test: impl FnMut(StripPair) -> bool,
    ) -> bool {
        let (left, right, dx, dy) = if dx >= 0 {
            (self, other, dx, dy)
        } else {
            (other, self, -dx, -dy)
        };
        let left_top = dy.max(0);
        let right_top = (-dy).max(0);
        let rows = (left.height - left_top).min(right.height - right_top);
        if rows <= 0 {
            return false;
        }
        let shift = dx as u32 % 64;
        let rows = rows as usize;
        for x in (0..right.width.min(left.width - dx)).step_by(64) {
            // Each strip of the right mask starts within one of the left mask's, and may reach the
            // next.
            let strip = right.strip(x / 64, right_top);
            let first = (x + dx) / 64;
            if test(StripPair {
                left: left.strip(first, left_top),
                right: strip,
                shift,
                rows,
            }) {
                return true;
            }
            let reaches_next = shift > 0 && (first + 1) * 64 < left.width.min(right.width + dx);
            if reaches_next
                && test(StripPair {
                    left: strip,
                    right: left.strip(first + 1, left_top),
                    shift: 64 - shift,
                    rows,
                })
            {
                return true;
            }
        }
        false
    }

    /// One strip, from the row `top` on.
    #[inline]
    fn strip(&self, index: i32, top: i32) -> &[u64] {
        &self.words[index as usize * (self.height as usize + BLOCK) + top as usize..]
    }
}

/// The up to four whole-pixel offsets around one that is given in subpixels.
#[inline]
pub(super) fn whole_offsets(dx: i64, dy: i64) -> impl Iterator<Item = WholeOffset> {
    let on_either_side = |offset: i64| {
        let whole = offset.div_euclid(SUBPIXELS) as i32;
        let fraction = offset.rem_euclid(SUBPIXELS);
        [(whole, SUBPIXELS - fraction), (whole + 1, fraction)]
    };
    let columns = on_either_side(dx);
    let rows = on_either_side(dy);
    let offsets = (0..4).map(move |corner| {
        let (x, width) = columns[corner % 2];
        let (y, height) = rows[corner / 2];
        WholeOffset {
            x,
            y,
            weight: width * height,
        }
    });
    offsets.filter(|offset| offset.weight > 0)
}
