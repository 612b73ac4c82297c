//! A large picture that is scanned row by row as it is decoded, so that its colours are never held.
//!
//! What is kept is a bit for each pixel, and as much of the alpha as the warnings need.

use image::RgbaImage;

use super::color_key;
use super::color_key::{Census, Suspect};
use super::lints::ALPHA_STEPS;
use super::still::Pixels;
use crate::mask::{Bitmap, Mask, Region, Solid, Threshold, islands, scan_row};
use crate::options::{Colors, ReadOptions, Slicing};

/// A smaller picture is decoded whole, which takes under 16 MB.
const MIN_PIXELS: u64 = 2048 * 2048;
/// Alpha is kept in stretches of this many px. One whose solid pixels are all alike takes one number.
const STRETCH: usize = 64;

pub(crate) struct Streamed {
    threshold: u8,
    bits: Bitmap,
    /// For each stretch of each row: an alpha that stands for all of it, or from [`FIRST_MIXED`] on,
    /// which of `mixed` it is.
    stretches: Vec<u32>,
    mixed: Vec<Mixed>,
    /// The alpha of each faint pixel in those.
    faint: Vec<u8>,
    rows_seen: usize,
    /// `None` once a pixel is seen through.
    census: Option<Census>,
}

const FIRST_MIXED: u32 = 256;

/// A stretch whose solid pixels differ.
struct Mixed {
    /// For each pixel, the low and the high bit of how many of [`ALPHA_STEPS`] it reaches.
    steps: [u64; 2],
    /// Where its faint pixels start in [`Streamed::faint`].
    first_faint: usize,
}

impl Streamed {
    /// Whether a picture of this size can do without its colours, and is worth it.
    pub(crate) fn suits((width, height): (u32, u32), options: &ReadOptions) -> bool {
        let solid = &options.solid;
        let goes_by_alpha =
            !solid.has_color_key() && !solid.limits_colors() && solid.threshold != Threshold::Auto;
        goes_by_alpha
            && !options.has_hitboxes
            && !options.needs_visible_pixels()
            && options.kept_colors() == Colors::Drop
            && options.slicing != Slicing::Auto
            && u64::from(width) * u64::from(height) >= MIN_PIXELS
    }

    pub(crate) fn new((width, height): (u32, u32), solid: &Solid) -> Self {
        Self {
            threshold: solid.least_alpha(),
            bits: Bitmap::new(width as usize, height as usize),
            stretches: Vec::new(),
            mixed: Vec::new(),
            faint: Vec::new(),
            rows_seen: 0,
            census: None,
        }
    }

    pub(crate) fn add_row(&mut self, row: &[[u8; 4]]) {
        scan_row(row, self.threshold, self.bits.row_mut(self.rows_seen));
        for (index, pixels) in row.chunks(STRETCH).enumerate() {
            let stretch = self.describe(pixels, self.bits.row(self.rows_seen)[index]);
            self.stretches.push(stretch);
        }
        let is_opaque = (self.rows_seen == 0 || self.census.is_some())
            && row.iter().all(|pixel| pixel[3] == u8::MAX);
        if !is_opaque {
            self.census = None;
        } else if self.rows_seen == 0 {
            // The rest of the border is not known yet, so the top row stands for it.
            let ground = color_key::commonest(row.iter().copied());
            self.census = Some(Census::new(self.size(), ground));
        }
        if let Some(census) = &mut self.census {
            census.add_row(row);
        }
        self.rows_seen += 1;
    }

    /// The entry in `stretches` for these pixels, of which those in `solid` count.
    fn describe(&mut self, pixels: &[[u8; 4]], solid: u64) -> u32 {
        let reaching = |alpha: u8| {
            let mut word = [0];
            scan_row(pixels, alpha, &mut word);
            word[0] & solid
        };
        let [.., top_step] = ALPHA_STEPS;
        if solid == 0 || reaching(top_step) == solid {
            return top_step.into();
        }
        let [first, second, third] = ALPHA_STEPS.map(reaching);
        let first_faint = self.faint.len();
        let mut faint = solid & !first;
        while faint != 0 {
            self.faint.push(pixels[faint.trailing_zeros() as usize][3]);
            // Clears the lowest set bit.
            faint &= faint - 1;
        }
        if let [alpha, ref others @ ..] = self.faint[first_faint..]
            && first == 0
            && others.iter().all(|&other| other == alpha)
        {
            self.faint.truncate(first_faint);
            return alpha.into();
        }
        self.mixed.push(Mixed {
            steps: [first ^ second ^ third, second],
            first_faint,
        });
        FIRST_MIXED + self.mixed.len() as u32 - 1
    }
}

impl Pixels for Streamed {
    fn size(&self) -> (u32, u32) {
        (self.bits.width() as u32, self.bits.height() as u32)
    }

    fn suspected_key(&self, has_alpha: bool, _: &Solid) -> Option<Suspect> {
        self.census.as_ref()?.suspect(has_alpha)
    }

    fn colors(&self) -> Option<&RgbaImage> {
        None
    }

    /// For a solid pixel, one that no warning can tell from its own.
    fn alpha(&self, x: u32, y: u32) -> u8 {
        let (x, y) = (x as usize, y as usize);
        let stretch = self.stretches[y * self.bits.width().div_ceil(STRETCH) + x / STRETCH];
        let Some(index) = stretch.checked_sub(FIRST_MIXED) else {
            return stretch as u8;
        };
        let Mixed { steps, first_faint } = self.mixed[index as usize];
        let [low, high] = steps.map(|bits| (bits >> (x % STRETCH)) as usize & 1);
        if let Some(step) = (2 * high + low).checked_sub(1) {
            return ALPHA_STEPS[step];
        }
        let faint = self.bits.row(y)[x / STRETCH] & !(steps[0] | steps[1]);
        let faint_before = (faint & ((1 << (x % STRETCH)) - 1)).count_ones();
        self.faint[first_faint + faint_before as usize]
    }

    fn mask(&self, region: Region, solid: &Solid) -> Mask {
        let mask = Mask::from_bitmap(self.bits.part(region));
        if solid.min_island > 1 {
            islands::without_small(&mask, solid.min_island.into())
        } else {
            mask
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use fastrand::Rng;

    use super::super::decoded::Decoded;
    use super::super::still::slice;
    use super::*;
    use crate::memory::Reservation;

    /// A core on a ground, with a rim of another alpha round it and a few specks.
    fn random_picture(rng: &mut Rng) -> RgbaImage {
        let (width, height) = (rng.u32(20..200), rng.u32(20..60));
        let ground = rng
            .choice([
                [0; 4],
                [0; 4],
                [0, 0, 0, 2],
                [0, 255, 0, 255],
                [3, 0, 0, 255],
            ])
            .unwrap();
        let rim_alphas = rng.choice([1..3, 1..16, 16..128, 255..256]).unwrap();
        RgbaImage::from_fn(width, height, |x, y| {
            let from_middle =
                (x.abs_diff(width / 2) * 100 / width).max(y.abs_diff(height / 2) * 100 / height);
            match from_middle {
                0..10 => [90, 60, 30, 255].into(),
                10..35 => [90, 60, 30, rng.u16(rim_alphas.clone()) as u8].into(),
                _ if rng.u16(..3000) == 0 => [255; 4].into(),
                _ => ground.into(),
            }
        })
    }

    fn sliced(image: impl Pixels, options: &ReadOptions) -> (Vec<[Mask; 2]>, Vec<String>) {
        let decoded = Decoded {
            image,
            has_alpha: true,
            common_format: true,
            is_reoriented: false,
            _memory: Reservation::new(0),
        };
        let source = slice(Path::new("a.png"), &decoded, options).unwrap();
        let masks = source
            .frames
            .iter()
            .map(|frame| [frame.mask.clone(), frame.as_seen().clone()]);
        (
            masks.collect(),
            source.warnings.iter().map(ToString::to_string).collect(),
        )
    }

    #[test]
    fn a_streamed_picture_gives_the_frames_and_warnings_of_a_whole_one() {
        let mut rng = Rng::with_seed(1);
        let mut all_warnings = String::new();
        for _ in 0..400 {
            let image = random_picture(&mut rng);
            let solid = Solid::default()
                .with_threshold(rng.choice([1, 1, 5, 100]).unwrap())
                .with_min_island(rng.u32(..3));
            let slicing = rng
                .choice([
                    Slicing::Whole,
                    Slicing::Whole,
                    Slicing::Grid([19, 17]),
                    Slicing::Islands,
                ])
                .unwrap();
            let options = ReadOptions::default()
                .with_solid(solid.clone())
                .with_slicing(slicing);
            let mut streamed = Streamed::new(image.dimensions(), &solid);
            for row in image.as_chunks().0.chunks(image.width() as usize) {
                streamed.add_row(row);
            }
            let expected = sliced(image, &options);
            assert_eq!(sliced(streamed, &options), expected);
            all_warnings += &expected.1.concat();
        }
        for kind in [
            "faint pixels",
            "a speck",
            "soft glow",
            "colour key",
            "the black around",
            "past the last cell",
        ] {
            assert!(all_warnings.contains(kind), "{kind}");
        }
    }
}
