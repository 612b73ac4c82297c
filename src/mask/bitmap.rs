//! A plain grid of bits.

use std::ops::Range;

use super::Region;

/// Rows of 64-bit words, the leftmost pixel in the lowest bit. Bits past the width are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Bitmap {
    width: usize,
    height: usize,
    /// How many words a row takes.
    stride: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        let stride = width.div_ceil(64);
        Self {
            width,
            height,
            stride,
            words: vec![0; stride * height],
        }
    }

    pub(crate) fn full(width: usize, height: usize) -> Self {
        let mut bitmap = Self::new(width, height);
        for y in 0..height {
            bitmap.fill(y, 0..width);
        }
        bitmap
    }

    pub(crate) fn from_fn(
        width: usize,
        height: usize,
        mut solid: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let mut bitmap = Self::new(width, height);
        for y in 0..height {
            for (word, left) in bitmap.row_mut(y).iter_mut().zip((0..width).step_by(64)) {
                for x in left..width.min(left + 64) {
                    *word |= u64::from(solid(x, y)) << (x - left);
                }
            }
        }
        bitmap
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn height(&self) -> usize {
        self.height
    }

    pub(crate) fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride..][..self.stride]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[y * self.stride..][..self.stride]
    }

    pub(crate) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.words.chunks_exact_mut(self.stride.max(1))
    }

    /// Clear outside the grid, so a negative coordinate may be cast straight to `usize`.
    pub(crate) fn get(&self, x: usize, y: usize) -> bool {
        x < self.width
            && y < self.height
            && (self.words[y * self.stride + x / 64] >> (x % 64)) & 1 == 1
    }

    pub(crate) fn set(&mut self, x: usize, y: usize) {
        self.words[y * self.stride + x / 64] |= 1 << (x % 64);
    }

    pub(crate) fn fill(&mut self, y: usize, span: Range<usize>) {
        self.change_span(y, span, |word, bits| *word |= bits);
    }

    pub(crate) fn clear(&mut self, y: usize, span: Range<usize>) {
        self.change_span(y, span, |word, bits| *word &= !bits);
    }

    /// Calls `change` with each word that the span reaches, and the span's bits in that word.
    fn change_span(&mut self, y: usize, span: Range<usize>, change: impl Fn(&mut u64, u64)) {
        if span.is_empty() {
            return;
        }
        let head = u64::MAX << (span.start % 64);
        let tail = u64::MAX >> (63 - (span.end - 1) % 64);
        match &mut self.row_mut(y)[span.start / 64..=(span.end - 1) / 64] {
            [first, between @ .., last] => {
                change(first, head);
                for word in between {
                    change(word, u64::MAX);
                }
                change(last, tail);
            }
            only => change(&mut only[0], head & tail),
        }
    }

    /// Sets in row `to` every bit that is set in the higher row `from`.
    pub(crate) fn merge_row_down(&mut self, from: usize, to: usize) {
        let (above, below) = self.words.split_at_mut(to * self.stride);
        let source = &above[from * self.stride..][..self.stride];
        for (word, bits) in below.iter_mut().zip(source) {
            *word |= bits;
        }
    }

    /// The first x at or after `from` whose bit is `value`, or the width.
    pub(crate) fn seek(&self, y: usize, from: usize, value: bool) -> usize {
        let flip = if value { 0 } else { u64::MAX };
        let mut wanted = u64::MAX << (from % 64);
        for (index, word) in self.row(y).iter().enumerate().skip(from / 64) {
            let found = (word ^ flip) & wanted;
            if found != 0 {
                return self.width.min(index * 64 + found.trailing_zeros() as usize);
            }
            wanted = u64::MAX;
        }
        self.width
    }

    /// The last x before `end`, which must lie in the grid, whose bit is set.
    pub(crate) fn last_before(&self, y: usize, end: usize) -> Option<usize> {
        let mut wanted = (1 << (end % 64)) - 1;
        for (index, word) in self.row(y)[..=end / 64].iter().enumerate().rev() {
            if let Some(highest) = (word & wanted).checked_ilog2() {
                return Some(index * 64 + highest as usize);
            }
            wanted = u64::MAX;
        }
        None
    }

    /// The stretches of set bits in one row, from left to right.
    pub(crate) fn runs(&self, y: usize) -> impl Iterator<Item = Range<usize>> + '_ {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = self.seek(y, end, true);
            end = self.seek(y, start, false);
            (start < end).then_some(start..end)
        })
    }

    /// From a row's first set bit to its last.
    pub(crate) fn row_extent(&self, y: usize) -> Option<Range<usize>> {
        let row = self.row(y);
        let first = row.iter().position(|&word| word != 0)?;
        let last = row.iter().rposition(|&word| word != 0)?;
        Some(span_of_words(first, row[first], last, row[last]))
    }

    pub(crate) fn count(&self) -> u64 {
        self.words
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// How many bits are set in both. The two must be of one size.
    pub(crate) fn count_shared(&self, other: &Self) -> u64 {
        self.words
            .iter()
            .zip(&other.words)
            .map(|(a, b)| u64::from((a & b).count_ones()))
            .sum()
    }

    /// The bits that are not set in `other`, which must be of the same size.
    pub(crate) fn without(mut self, other: &Self) -> Self {
        for (word, unwanted) in self.words.iter_mut().zip(&other.words) {
            *word &= !unwanted;
        }
        self
    }

    pub(crate) fn inverted(&self) -> Self {
        Self::full(self.width, self.height).without(self)
    }

    /// The columns and the rows that hold set bits.
    pub(crate) fn bounds(&self) -> Option<(Range<usize>, Range<usize>)> {
        let top = self.words.iter().position(|&word| word != 0)? / self.stride;
        let bottom = self.words.iter().rposition(|&word| word != 0)? / self.stride;
        // All the rows' words at one place in the row, merged.
        let merged = |index: usize| {
            let column = self.words[top * self.stride + index..]
                .iter()
                .step_by(self.stride);
            column
                .take(bottom + 1 - top)
                .fold(0, |merged, bits| merged | bits)
        };
        let if_used = |index: usize| Some((index, merged(index))).filter(|&(_, bits)| bits != 0);
        let (first, first_bits) = (0..self.stride).find_map(if_used)?;
        let (last, last_bits) = (0..self.stride).rev().find_map(if_used)?;
        Some((
            span_of_words(first, first_bits, last, last_bits),
            top..bottom + 1,
        ))
    }

    /// A copy of `region`, which must not leave the grid.
    pub(crate) fn part(&self, region: Region) -> Self {
        let [left, top, width, height] =
            [region.x, region.y, region.w, region.h].map(|px| px as usize);
        if width == 0 || height == 0 {
            return Self::new(width, height);
        }
        // Whole words are copied, and then cropped.
        let words = left / 64..(left + width).div_ceil(64);
        let mut copy = Self::new(64 * words.len(), height);
        for (y, row) in copy.rows_mut().enumerate() {
            row.copy_from_slice(&self.row(top + y)[words.clone()]);
        }
        copy.cropped(left % 64..left % 64 + width, 0..height)
    }

    /// The part within `columns` and `rows`, which must not be empty or leave the grid.
    pub(crate) fn cropped(mut self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let width = columns.len();
        let height = rows.len();
        let first = columns.start / 64;
        let shift = columns.start % 64;
        let stride = width.div_ceil(64);
        // In place, since fresh memory for a large bitmap costs as much as scanning it.
        let mut source = Vec::with_capacity(self.stride + 1);
        for (target, y) in rows.enumerate() {
            source.clear();
            source.extend_from_slice(&self.row(y)[first..]);
            source.push(0);
            let target = &mut self.words[target * stride..][..stride];
            for ((word, own), following) in target.iter_mut().zip(&source).zip(&source[1..]) {
                // Two shifts, since one of 64 would overflow.
                let carried = (following << 1) << (63 - shift);
                *word = (own >> shift) | carried;
            }
            target[stride - 1] &= u64::MAX >> (stride * 64 - width);
        }
        self.words.truncate(stride * height);
        if self.words.len() < self.words.capacity() / 2 {
            self.words.shrink_to_fit();
        }
        Self {
            width,
            height,
            stride,
            words: self.words,
        }
    }
}

/// From the lowest set bit of the word at index `first` to the highest of the word at `last`.
fn span_of_words(first: usize, first_bits: u64, last: usize, last_bits: u64) -> Range<usize> {
    let start = first * 64 + first_bits.trailing_zeros() as usize;
    let end = (last + 1) * 64 - last_bits.leading_zeros() as usize;
    start..end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spans_survive_filling_and_cropping_across_words() {
        let mut bits = Bitmap::new(200, 3);
        bits.fill(1, 63..129);
        bits.fill(1, 191..192);
        assert_eq!(bits.bounds(), Some((63..192, 1..2)));

        let cropped = bits.cropped(63..192, 1..2);
        assert_eq!(cropped.runs(0).collect::<Vec<_>>(), [0..66, 128..129]);
    }
}
