//! A plain grid of bits.

use std::ops::Range;

/// Rows of 64-bit words, the leftmost pixel in the lowest bit. Bits past the width are zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bitmap {
    width: usize,
    height: usize,
    stride: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        let stride = width.div_ceil(64);
        Self { width, height, stride, words: vec![0; stride * height] }
    }

    pub(crate) fn from_fn(width: usize, height: usize, mut solid: impl FnMut(usize, usize) -> bool) -> Self {
        let mut bitmap = Self::new(width, height);
        for y in 0..height {
            for (word, left) in bitmap.row_mut(y).iter_mut().zip((0..width).step_by(64)) {
                *word = (left..width.min(left + 64)).fold(0, |bits, x| bits | u64::from(solid(x, y)) << (x - left));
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

    /// Clear outside the grid, so a negative coordinate may be cast straight to `usize`.
    pub(crate) fn get(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.words[y * self.stride + x / 64] >> (x % 64) & 1 == 1
    }

    pub(crate) fn set(&mut self, x: usize, y: usize) {
        self.words[y * self.stride + x / 64] |= 1 << (x % 64);
    }

    pub(crate) fn fill(&mut self, y: usize, span: Range<usize>) {
        if span.is_empty() {
            return;
        }
        let (first, last) = (span.start / 64, (span.end - 1) / 64);
        let (head, tail) = (u64::MAX << (span.start % 64), u64::MAX >> (63 - (span.end - 1) % 64));
        let row = self.row_mut(y);
        if first == last {
            row[first] |= head & tail;
        } else {
            row[first] |= head;
            row[first + 1..last].fill(u64::MAX);
            row[last] |= tail;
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
        extent(self.row(y))
    }

    pub(crate) fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub(crate) fn count_shared(&self, other: &Self) -> u64 {
        self.words.iter().zip(&other.words).map(|(a, b)| u64::from((a & b).count_ones())).sum()
    }

    /// The columns and the rows that hold set bits.
    pub(crate) fn bounds(&self) -> Option<(Range<usize>, Range<usize>)> {
        let top = self.words.iter().position(|&word| word != 0)? / self.stride;
        let bottom = self.words.iter().rposition(|&word| word != 0)? / self.stride;
        let mut columns = vec![0; self.stride];
        for y in top..=bottom {
            columns.iter_mut().zip(self.row(y)).for_each(|(any, word)| *any |= word);
        }
        Some((extent(&columns)?, top..bottom + 1))
    }

    /// The part within `columns` and `rows`, which must not be empty or leave the grid.
    pub(crate) fn crop(&self, columns: Range<usize>, rows: Range<usize>) -> Self {
        let mut part = Self::new(columns.len(), rows.len());
        let (first, shift) = (columns.start / 64, columns.start % 64);
        let tail = u64::MAX >> (part.stride * 64 - part.width);
        for (target, y) in part.words.chunks_exact_mut(part.stride).zip(rows) {
            let source = &self.row(y)[first..];
            for (index, word) in target.iter_mut().enumerate() {
                let following = source.get(index + 1).copied().unwrap_or(0);
                *word = source[index] >> shift | following << 1 << (63 - shift);
            }
            target[part.stride - 1] &= tail;
        }
        part
    }
}

fn extent(row: &[u64]) -> Option<Range<usize>> {
    let first = row.iter().position(|&word| word != 0)?;
    let last = row.iter().rposition(|&word| word != 0)?;
    Some(first * 64 + row[first].trailing_zeros() as usize..last * 64 + 64 - row[last].leading_zeros() as usize)
}
