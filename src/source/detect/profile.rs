//! What a picture looks like along one axis. A line is a column for x and a row for y.
//!
//! One pass over the pixels sums up both axes. Everything later works on these sums alone, so its
//! time does not grow with the picture's area.

use image::RgbaImage;

use crate::mask::Solid;

/// Each line is averaged into this many bands to see where the picture repeats. It is a multiple of
/// 16, which suits SIMD.
const BANDS: usize = 48;
/// Colours this far apart, summed over the channels, are a full step.
const FULL_STEP: u32 = 96;

type Pixel = [u8; 4];
const CLEAR: Pixel = [0; 4];

/// `step` and `flow` at `i` are about the boundary between lines `i - 1` and `i`. Each list has one
/// more entry than there are lines.
pub(crate) struct Profile {
    /// Opacity in each line, in pixels.
    pub(crate) ink: Vec<f32>,
    /// Pixels that change across each boundary.
    pub(crate) step: Vec<f32>,
    /// Opacity that carries on unchanged across each boundary.
    pub(crate) flow: Vec<f32>,
    /// Whether each line is one opaque colour, as a drawn grid line is.
    pub(crate) ruled: Vec<bool>,
    /// From 0 for sparse sprites to 1 for a picture that is at least half filled.
    pub(crate) fullness: f32,
    /// A brightness for each band of each line.
    bands: Vec<[u8; BANDS]>,
}

/// One line's sums, before they are scaled to pixels.
#[derive(Clone)]
struct LineSums {
    ink: u64,
    step: u64,
    flow: u64,
    /// The changes from each pixel of the line to the next.
    step_along: u64,
    bands: [u32; BANDS],
}

impl LineSums {
    const BLANK: Self = Self {
        ink: 0,
        step: 0,
        flow: 0,
        step_along: 0,
        bands: [0; BANDS],
    };

    /// `neighbour` is the pixel beside `pixel` in the line before, and `step` their difference.
    fn add(&mut self, pixel: Pixel, neighbour: Pixel, step: u32) {
        self.ink += u64::from(pixel[3]);
        self.step += u64::from(step);
        self.flow += u64::from(u32::from(pixel[3].min(neighbour[3])) * (FULL_STEP - step));
    }
}

/// The profiles along x and along y.
pub(crate) fn of(image: &RgbaImage, solid: &Solid) -> [Profile; 2] {
    let width = image.width() as usize;
    let height = image.height() as usize;
    let mut columns = vec![LineSums::BLANK; width + 1];
    let mut rows = vec![LineSums::BLANK; height + 1];
    let mut row_above = vec![CLEAR; width];
    for (y, pixels) in image.rows().enumerate() {
        let mut previous = CLEAR;
        for (x, pixel) in pixels.enumerate() {
            let is_clear = pixel[3] < solid.least_alpha() || solid.is_keyed(pixel.0);
            let pixel = if is_clear { CLEAR } else { pixel.0 };
            let left = std::mem::replace(&mut previous, pixel);
            let above = std::mem::replace(&mut row_above[x], pixel);
            if pixel[3] == 0 && left[3] == 0 && above[3] == 0 {
                continue;
            }
            let step_across = step(left, pixel);
            let step_down = step(above, pixel);
            let brightness = brightness(pixel);

            columns[x].add(pixel, left, step_across);
            columns[x].bands[y * BANDS / height] += brightness;
            rows[y].add(pixel, above, step_down);
            rows[y].bands[x * BANDS / width] += brightness;
            // A line's first pixel has none before it to differ from.
            if y > 0 {
                columns[x].step_along += u64::from(step_down);
            }
            if x > 0 {
                rows[y].step_along += u64::from(step_across);
            }
        }
    }
    [Profile::new(&columns, height), Profile::new(&rows, width)]
}

/// How unlike two pixels are, up to [`FULL_STEP`]. Colour counts only as far as both are opaque.
fn step(a: Pixel, b: Pixel) -> u32 {
    let color: u32 = (0..3)
        .map(|channel| u32::from(a[channel].abs_diff(b[channel])))
        .sum();
    let seen_color = color * u32::from(a[3].min(b[3])) / 255;
    (seen_color + u32::from(a[3].abs_diff(b[3]))).min(FULL_STEP)
}

/// From 0 to 255. Half of it is for being opaque at all, so that black art differs from no art.
fn brightness(pixel: Pixel) -> u32 {
    const WHITE: u32 = 4 * 255;
    let [red, green, blue, alpha] = pixel.map(u32::from);
    (red + 2 * green + blue + WHITE) * alpha / (2 * WHITE)
}

impl Profile {
    /// `line_length` is in px.
    fn new(lines: &[LineSums], line_length: usize) -> Self {
        let total_ink: u64 = lines.iter().map(|line| line.ink).sum();
        let filled_share = total_ink as f32 / (255 * line_length * lines.len()).max(1) as f32;
        let brightest = lines
            .iter()
            .flat_map(|line| line.bands)
            .max()
            .unwrap_or(0)
            .max(1);
        // The square root gives sparse bands a say beside full ones.
        let scale_band = |band: u32| ((band as f32 / brightest as f32).sqrt() * 255.0) as u8;
        let is_ruled =
            |line: &LineSums| line.step_along == 0 && line.ink == 255 * line_length as u64;
        let scaled = |sum: fn(&LineSums) -> u64, unit: u32| {
            lines
                .iter()
                .map(|line| sum(line) as f32 / unit as f32)
                .collect()
        };
        Self {
            ink: scaled(|line| line.ink, 255),
            step: scaled(|line| line.step, FULL_STEP),
            flow: scaled(|line| line.flow, 255 * FULL_STEP),
            ruled: lines.iter().map(is_ruled).collect(),
            fullness: (2.0 * filled_share).min(1.0),
            bands: lines
                .iter()
                .map(|line| line.bands.map(scale_band))
                .collect(),
        }
    }

    /// How many lines there are.
    pub(crate) fn len(&self) -> usize {
        self.ink.len() - 1
    }

    /// How many lines there are up to the last one with any art.
    pub(crate) fn used_len(&self) -> usize {
        self.ink
            .iter()
            .rposition(|&ink| ink > 0.0)
            .map_or(0, |last| last + 1)
    }

    /// For each shift up to `max_shift`, how unlike itself the picture is when moved by it, from 0
    /// to 1.
    pub(crate) fn mismatches(&self, max_shift: usize) -> Vec<f32> {
        let lines = &self.bands[..self.used_len()];
        let line_sums: Vec<u64> = lines
            .iter()
            .map(|line| line.iter().map(|&band| u64::from(band)).sum())
            .collect();
        let mismatch = |shift: usize| {
            let sum_pairs = line_sums.iter().zip(line_sums.iter().skip(shift));
            let total: u64 = sum_pairs.map(|(a, b)| a + b).sum();
            if total == 0 {
                return 1.0;
            }
            absolute_difference(lines.as_flattened(), lines[shift..].as_flattened()) as f32
                / total as f32
        };
        (0..=max_shift).map(mismatch).collect()
    }
}

/// Summed in blocks of 16, each of which the compiler makes one instruction.
fn absolute_difference(a: &[u8], b: &[u8]) -> u64 {
    let (a, _) = a.as_chunks::<16>();
    let (b, _) = b.as_chunks::<16>();
    let of_block = |(a, b): (&[u8; 16], &[u8; 16])| {
        (0..16).map(|i| u32::from(a[i].abs_diff(b[i]))).sum::<u32>()
    };
    a.iter().zip(b).map(of_block).map(u64::from).sum()
}
