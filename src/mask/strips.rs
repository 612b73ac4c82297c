//! Bits laid out for the pixel test.

use super::{Bitmap, SUBPIXELS};

/// Rows tested at a time. Each strip ends in as many clear rows, so a block may run past the last row.
const BLOCK: usize = 8;

/// Strips 64 pixels wide, each a word a row, so that the rows of an overlap lie together in memory.
#[derive(Debug)]
pub(crate) struct Strips {
    width: i32,
    height: i32,
    words: Box<[u64]>,
}

impl Strips {
    pub(crate) fn new(bits: &Bitmap) -> Self {
        let stride = bits.height() + BLOCK;
        let mut words = vec![0; bits.width().div_ceil(64) * stride];
        for y in 0..bits.height() {
            bits.row(y)
                .iter()
                .enumerate()
                .for_each(|(strip, &word)| words[strip * stride + y] = word);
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
        whole_offsets(dx, dy).any(|(x, y, _)| {
            self.any_strip_pair(other, x, y, |left, right, shift, rows| {
                let blocks = left
                    .as_chunks::<BLOCK>()
                    .0
                    .iter()
                    .zip(right.as_chunks::<BLOCK>().0);
                blocks
                    .take(rows.div_ceil(BLOCK))
                    .any(|(a, b)| (0..BLOCK).fold(0, |any, i| any | a[i] >> shift & b[i]) != 0)
            })
        })
    }

    /// The area in px² shared with `other`, whose corner is `dx`, `dy` subpixels from ours.
    pub(crate) fn shared_area(&self, other: &Self, dx: i64, dy: i64) -> f64 {
        let mut total = 0;
        for (x, y, weight) in whole_offsets(dx, dy) {
            self.any_strip_pair(other, x, y, |left, right, shift, rows| {
                let shared = left[..rows]
                    .iter()
                    .zip(right)
                    .map(|(a, b)| i64::from((a >> shift & b).count_ones()));
                total += weight * shared.sum::<i64>();
                false
            });
        }
        total as f64 / (SUBPIXELS * SUBPIXELS) as f64
    }

    /// Calls `test(left strip, right strip, distance between them, shared rows)` until it returns true.
    #[inline]
    fn any_strip_pair(
        &self,
        other: &Self,
        dx: i32,
        dy: i32,
        mut test: impl FnMut(&[u64], &[u64], u32, usize) -> bool,
    ) -> bool {
        let (left, right, dx, dy) = if dx >= 0 {
            (self, other, dx, dy)
        } else {
            (other, self, -dx, -dy)
        };
        let (left_top, right_top) = (dy.max(0), (-dy).max(0));
        let rows = (left.height - left_top).min(right.height - right_top);
        if rows <= 0 {
            return false;
        }
        let (shift, rows) = (dx as u32 % 64, rows as usize);
        for x in (0..right.width.min(left.width - dx)).step_by(64) {
            let (ours, theirs) = ((x + dx) / 64, right.strip(x / 64, right_top));
            if test(left.strip(ours, left_top), theirs, shift, rows) {
                return true;
            }
            let reaches_next = shift > 0 && (ours + 1) * 64 < left.width.min(right.width + dx);
            if reaches_next && test(theirs, left.strip(ours + 1, left_top), 64 - shift, rows) {
                return true;
            }
        }
        false
    }

    #[inline]
    fn strip(&self, index: i32, top: i32) -> &[u64] {
        &self.words[index as usize * (self.height as usize + BLOCK) + top as usize..]
    }
}

/// The up to four whole-pixel offsets around a fractional one, each with the subpixel area that it stands for.
#[inline]
fn whole_offsets(dx: i64, dy: i64) -> impl Iterator<Item = (i32, i32, i64)> {
    let around = |offset: i64| {
        let (whole, part) = (
            offset.div_euclid(SUBPIXELS) as i32,
            offset.rem_euclid(SUBPIXELS),
        );
        [(whole, SUBPIXELS - part), (whole + 1, part)]
    };
    let (columns, rows) = (around(dx), around(dy));
    let corners = (0..4).map(move |corner| (columns[corner % 2], rows[corner / 2]));
    corners
        .map(|((x, across), (y, down))| (x, y, across * down))
        .filter(|&(_, _, weight)| weight > 0)
}
