//! Hit offsets by Fourier transform, whose time does not depend on what the masks hold.

use realfft::RealFftPlanner;
use rustfft::FftPlanner;
use rustfft::num_complex::Complex64;

use crate::limits::Reservation;
use crate::mask::Bitmap;

/// Columns transformed together, so that whole cache lines are read.
const BATCH: usize = 4;

/// Convolves `ours` with `theirs` turned half round. Doubles keep the counts' error far below the 0.5 that decides.
pub(super) fn hits(ours: &Bitmap, theirs: &Bitmap) -> Bitmap {
    let (width, height) = (
        ours.width() + theirs.width() - 1,
        ours.height() + theirs.height() - 1,
    );
    let (across, down) = (quick_length(width), quick_length(height));
    let bins = across / 2 + 1;
    // One table holds the row spectra of both masks, and then those of the result.
    let _memory = Reservation::new((bins * (height + 1) * size_of::<Complex64>()) as u64);
    let mut table = vec![Complex64::default(); bins * (height + 1)];

    let mut planner = RealFftPlanner::new();
    let (forward, inverse) = (
        planner.plan_fft_forward(across),
        planner.plan_fft_inverse(across),
    );
    let mut line = forward.make_input_vec();
    let mut scratch =
        vec![Complex64::default(); forward.get_scratch_len().max(inverse.get_scratch_len())];
    for (y, spectrum) in table.chunks_exact_mut(bins).enumerate() {
        let (bits, row) = if y < ours.height() {
            (ours, y)
        } else {
            (theirs, height - y)
        };
        let (pixels, padding) = line.split_at_mut(bits.width());
        for (pixels, word) in pixels.chunks_mut(64).zip(bits.row(row)) {
            pixels
                .iter_mut()
                .enumerate()
                .for_each(|(x, pixel)| *pixel = f64::from((word >> x) as u8 & 1));
        }
        padding.fill(0.0);
        if y >= ours.height() {
            pixels.reverse();
        }
        // The only failure is a buffer of the wrong length.
        let _ = forward.process_with_scratch(&mut line, spectrum, &mut scratch);
    }

    convolve_columns(&mut table, bins, ours.height(), down);

    let (mut result, half_a_pixel) = (Bitmap::new(width, height), (across * down) as f64 / 2.0);
    for (y, spectrum) in table.chunks_exact_mut(bins).take(height).enumerate() {
        (spectrum[0].im, spectrum[bins - 1].im) = (0.0, 0.0);
        let _ = inverse.process_with_scratch(spectrum, &mut line, &mut scratch);
        for (word, counts) in result.row_mut(y).iter_mut().zip(line[..width].chunks(64)) {
            *word = counts.iter().rev().fold(0, |bits, &count| {
                bits << 1 | u64::from(count > half_a_pixel)
            });
        }
    }
    result
}

/// Replaces each column by the convolution of its first `split` rows with the rest.
fn convolve_columns(table: &mut [Complex64], bins: usize, split: usize, length: usize) {
    let mut planner = FftPlanner::new();
    let (forward, inverse) = (
        planner.plan_fft_forward(length),
        planner.plan_fft_inverse(length),
    );
    let mut scratch = vec![
        Complex64::default();
        forward
            .get_inplace_scratch_len()
            .max(inverse.get_inplace_scratch_len())
    ];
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
            row[batch.clone()]
                .iter()
                .enumerate()
                .for_each(|(column, &value)| columns[at + column * length] = value);
        }
        forward.process_with_scratch(&mut columns, &mut scratch);
        let (product, factor) = columns.split_at_mut(BATCH * length);
        product.iter_mut().zip(factor).for_each(|(a, b)| *a *= *b);
        inverse.process_with_scratch(product, &mut scratch);
        for (y, row) in table.chunks_exact_mut(bins).take(length).enumerate() {
            row[batch.clone()]
                .iter_mut()
                .enumerate()
                .for_each(|(column, value)| *value = product[column * length + y]);
        }
    }
}

/// The first even length from `least` on with no prime factor above 3.
fn quick_length(least: usize) -> usize {
    [2, 6, 18, 54]
        .map(|base| base * least.div_ceil(base).next_power_of_two())
        .into_iter()
        .min()
        .unwrap_or(least)
}
