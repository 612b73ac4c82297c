//! What a picture looks like along one axis. A line is a column for x and a row for y.

use image::RgbaImage;

use crate::mask::Solid;

/// The picture is averaged into this many bands to see where it repeats.
const BANDS: usize = 48;
/// Colours this far apart, summed over the channels, are a full step.
const FULL_STEP: u32 = 96;

/// `step` and `flow` at `i` are about the boundary between lines `i - 1` and `i`.
pub(super) struct Profile {
    /// Opacity in each line, in pixels.
    pub(super) ink: Vec<f32>,
    /// Pixels that change across each boundary.
    pub(super) step: Vec<f32>,
    /// Opacity that carries on unchanged across each boundary.
    pub(super) flow: Vec<f32>,
    /// Whether each line is one opaque colour, as a drawn grid line is.
    pub(super) ruled: Vec<bool>,
    /// From 0 for sparse sprites to 1 for a picture that is at least half filled.
    pub(super) fullness: f32,
    /// A brightness for each band of each line.
    bands: Vec<[u8; BANDS]>,
}

#[derive(Clone)]
struct Sums {
    ink: u64,
    step: u64,
    flow: u64,
    step_along: u64,
    bands: [u32; BANDS],
}

pub(super) fn of(image: &RgbaImage, solid: &Solid) -> [Profile; 2] {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let blank = Sums {
        ink: 0,
        step: 0,
        flow: 0,
        step_along: 0,
        bands: [0; BANDS],
    };
    let (mut columns, mut rows) = (vec![blank.clone(); width + 1], vec![blank; height + 1]);
    let mut above = vec![[0; 4]; width];
    for (y, line) in image.rows().enumerate() {
        let mut before = [0; 4];
        for (x, pixel) in line.enumerate() {
            let clear = pixel[3] < solid.threshold.max(1)
                || solid.color_key.is_some_and(|key| pixel.0[..3] == key);
            let pixel = if clear { [0; 4] } else { pixel.0 };
            let (left, up) = (
                std::mem::replace(&mut before, pixel),
                std::mem::replace(&mut above[x], pixel),
            );
            if pixel[3] | left[3] | up[3] == 0 {
                continue;
            }
            let (across, down) = (step(left, pixel), step(up, pixel));
            let brightness =
                (u32::from(pixel[0]) + 2 * u32::from(pixel[1]) + u32::from(pixel[2]) + 1020)
                    * u32::from(pixel[3])
                    / 2040;
            let sides = [
                (&mut columns[x], left, across, down, y, height),
                (&mut rows[y], up, down, across, x, width),
            ];
            for (sums, neighbour, step, step_along, along, length) in sides {
                sums.ink += u64::from(pixel[3]);
                sums.step += u64::from(step);
                sums.flow += u64::from(u32::from(pixel[3].min(neighbour[3])) * (FULL_STEP - step));
                sums.step_along += u64::from(if along > 0 { step_along } else { 0 });
                sums.bands[along * BANDS / length] += brightness;
            }
        }
    }
    [(columns, height), (rows, width)].map(|(sums, length)| Profile::new(&sums, length))
}

fn step(a: [u8; 4], b: [u8; 4]) -> u32 {
    let color: u32 = (0..3)
        .map(|channel| u32::from(a[channel].abs_diff(b[channel])))
        .sum();
    (color * u32::from(a[3].min(b[3])) / 255 + u32::from(a[3].abs_diff(b[3]))).min(FULL_STEP)
}

impl Profile {
    fn new(sums: &[Sums], length: usize) -> Self {
        let brightest = sums
            .iter()
            .flat_map(|line| line.bands)
            .max()
            .unwrap_or(0)
            .max(1) as f32;
        let filled = sums.iter().map(|line| line.ink).sum::<u64>() as f32
            / (255 * length * sums.len()).max(1) as f32;
        Self {
            fullness: (2.0 * filled).min(1.0),
            ink: sums.iter().map(|line| line.ink as f32 / 255.0).collect(),
            step: sums
                .iter()
                .map(|line| line.step as f32 / FULL_STEP as f32)
                .collect(),
            flow: sums
                .iter()
                .map(|line| line.flow as f32 / (255 * FULL_STEP) as f32)
                .collect(),
            ruled: sums
                .iter()
                .map(|line| line.step_along == 0 && line.ink == 255 * length as u64)
                .collect(),
            bands: sums
                .iter()
                .map(|line| {
                    line.bands
                        .map(|band| ((band as f32 / brightest).sqrt() * 255.0) as u8)
                })
                .collect(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.ink.len() - 1
    }

    /// For each shift up to `most`, how unlike itself the picture is when moved by it, from 0 to 1.
    pub(super) fn mismatches(&self, most: usize) -> Vec<f32> {
        let used = self
            .ink
            .iter()
            .rposition(|&ink| ink > 0.0)
            .map_or(0, |last| last + 1);
        let lines = self.bands[..used].as_flattened();
        let weights: Vec<u64> = self.bands[..used]
            .iter()
            .map(|line| line.iter().map(|&band| u64::from(band)).sum())
            .collect();
        let mismatch = |shift: usize| {
            let weight: u64 = weights
                .iter()
                .zip(weights.iter().skip(shift))
                .map(|(a, b)| a + b)
                .sum();
            let moved = lines.get(shift * BANDS..).unwrap_or_default();
            let blocks = lines
                .as_chunks::<16>()
                .0
                .iter()
                .zip(moved.as_chunks::<16>().0);
            let apart: u64 = blocks
                .map(|(a, b)| {
                    u64::from((0..16).map(|i| u32::from(a[i].abs_diff(b[i]))).sum::<u32>())
                })
                .sum();
            if weight == 0 {
                1.0
            } else {
                apart as f32 / weight as f32
            }
        };
        (0..=most).map(mismatch).collect()
    }
}
