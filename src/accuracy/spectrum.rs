//! Hit offsets by Fourier transform, whose time does not depend on what the masks hold.
//!
//! The number of pixels shared at each offset is the convolution of one mask with the other turned
//! half round, and a convolution is a product of spectra. The rows are transformed first, by a real
//! transform. Then each column is transformed, multiplied and transformed back, and last the rows
//! are. In `f64` the counts' error stays far below the half pixel that decides a hit.

use realfft::RealFftPlanner;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

use crate::mask::Bitmap;
use crate::memory::Reservation;

/// Columns transformed together, so that whole cache lines are read.
const BATCH: usize = 4;

/// The offsets at which two bitmaps share a pixel, from the one where their last pixel lies on our
/// first.
pub(super) fn hits(ours: &Bitmap, theirs: &Bitmap) -> Bitmap {
    let width = ours.width() + theirs.width() - 1;
    let height = ours.height() + theirs.height() - 1;
    let row_length = quick_length(width);
    let column_length = quick_length(height);
    let bins = row_length / 2 + 1;
    // One table holds the row spectra of both masks, and then those of the result.
    let table_length = bins * (ours.height() + theirs.height());
    let _memory = Reservation::new((table_length * size_of::<Complex64>()) as u64);
    let mut table = vec![Complex64::default(); table_length];

    let mut planner = RealFftPlanner::new();
    let forward = planner.plan_fft_forward(row_length);
    let inverse = planner.plan_fft_inverse(row_length);
    let mut line = forward.make_input_vec();
    let mut scratch =
        vec![Complex64::default(); forward.get_scratch_len().max(inverse.get_scratch_len())];
    for (y, spectrum) in table.chunks_exact_mut(bins).enumerate() {
        if y < ours.height() {
            unpack_row(ours, y, &mut line);
        } else {
            // Their rows go in from the bottom up, each from right to left.
            unpack_row(theirs, height - y, &mut line);
            line[..theirs.width()].reverse();
        }
        // The only failure is a buffer of the wrong length.
        let _ = forward.process_with_scratch(&mut line, spectrum, &mut scratch);
    }

    convolve_columns(&mut table, bins, ours.height(), column_length);

    // The transforms do not divide by their lengths, so the counts are that much too large.
    let half_a_pixel = (row_length * column_length) as f64 / 2.0;
    let mut result = Bitmap::new(width, height);
    for (y, spectrum) in table.chunks_exact_mut(bins).take(height).enumerate() {
        // A real row's first and last bins are real, but for rounding.
        spectrum[0].im = 0.0;
        spectrum[bins - 1].im = 0.0;
        let _ = inverse.process_with_scratch(spectrum, &mut line, &mut scratch);
        for (word, counts) in result.row_mut(y).iter_mut().zip(line[..width].chunks(64)) {
            *word = counts.iter().rev().fold(0, |bits, &count| {
                (bits << 1) | u64::from(count > half_a_pixel)
            });
        }
    }
    result
}

/// Fills `line` with one row as ones and zeros, and with zeros after it.
fn unpack_row(bits: &Bitmap, y: usize, line: &mut [f64]) {
    let (pixels, padding) = line.split_at_mut(bits.width());
    for (pixels, word) in pixels.chunks_mut(64).zip(bits.row(y)) {
        for (x, pixel) in pixels.iter_mut().enumerate() {
            *pixel = f64::from((word >> x) as u8 & 1);
        }
    }
    padding.fill(0.0);
}

/// Replaces each column by the convolution of its first `split` rows with the rest.
fn convolve_columns(table: &mut [Complex64], bins: usize, split: usize, length: usize) {
    let mut planner = FftPlanner::new();
    let forward = planner.plan_fft_forward(length);
    let inverse = planner.plan_fft_inverse(length);
    let mut scratch = vec![
        Complex64::default();
        forward
            .get_inplace_scratch_len()
            .max(inverse.get_inplace_scratch_len())
    ];
    // A batch of our columns end to end, and then the same columns of theirs.
    let mut columns = vec![Complex64::default(); 2 * BATCH * length];
    for first in (0..bins).step_by(BATCH) {
        let batch = first..bins.min(first + BATCH);
        columns.fill(Complex64::default());
        for (y, row) in table.chunks_exact(bins).enumerate() {
            let at = if y < split {
                y
            } else {
                BATCH * length + y - split
            };
            for (column, &value) in row[batch.clone()].iter().enumerate() {
                columns[at + column * length] = value;
            }
        }
        forward.process_with_scratch(&mut columns, &mut scratch);
        let (product, factor) = columns.split_at_mut(BATCH * length);
        for (a, b) in product.iter_mut().zip(factor) {
            *a *= *b;
        }
        inverse.process_with_scratch(product, &mut scratch);
        for (y, row) in table.chunks_exact_mut(bins).take(length).enumerate() {
            for (column, value) in row[batch.clone()].iter_mut().enumerate() {
                *value = product[column * length + y];
            }
        }
    }
}

/// An even length of at least `min` that transforms quickly: a power of two times 1, 3, 9 or 27.
fn quick_length(min: usize) -> usize {
    let lengths = [2, 6, 18, 54].map(|base| base * min.div_ceil(base).next_power_of_two());
    lengths.into_iter().min().unwrap_or(min)
}
