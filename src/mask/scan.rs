//! From colours to bits.
//!
//! This loop sees every pixel of every input, so it packs a word at a time: with AVX2 where the
//! processor has it, and otherwise in a form that the compiler vectorises.

use image::RgbaImage;

use super::{Bitmap, Mask, Region, Solid, islands};

impl Mask {
    /// The solid pixels of `image`.
    pub fn from_image(image: &RgbaImage, solid: &Solid) -> Self {
        Self::from_region(image, Region::whole(image.dimensions()), solid)
    }

    /// The solid pixels within `region`, which must lie inside `image`.
    pub(crate) fn from_region(image: &RgbaImage, region: Region, solid: &Solid) -> Self {
        let width = region.w as usize;

        let mut bits = Bitmap::new(width, region.h as usize);
        let pixels = image.as_raw().as_chunks::<4>().0;
        let start = |y: u32| y as usize * image.width() as usize + region.x as usize;
        let rows = (region.y..region.bottom()).map(|y| &pixels[start(y)..][..width]);
        let threshold = solid.threshold_for(rows.clone());
        let rows = rows.zip(bits.rows_mut());
        match solid.color_keys.first().copied() {
            _ if solid.has_complex_keys() || solid.limits_colors() => pack(rows, |pixel| {
                alpha_of(pixel) >= threshold.into() && solid.allows_color(pixel.to_le_bytes())
            }),
            None => pack_alpha(rows, width, threshold),
            Some([red, green, blue]) => {
                let key = u32::from_le_bytes([red, green, blue, 0]);
                pack(rows, |pixel| {
                    // Not `&&`, whose branch would stop the loop from being vectorised.
                    (alpha_of(pixel) >= threshold.into()) & (pixel & 0xff_ffff != key)
                });
            }
        }
        let mask = Self::from_bitmap(bits);
        if solid.min_island > 1 {
            islands::without_small(&mask, solid.min_island.into())
        } else {
            mask
        }
    }
}

/// Sets a bit in `words` for each pixel whose alpha is at least `threshold`.
pub(crate) fn scan_row(row: &[[u8; 4]], threshold: u8, words: &mut [u64]) {
    pack_alpha(std::iter::once((row, words)), row.len(), threshold);
}

/// Rows of pixels, each with the words that its bits go into.
trait Rows<'a>: Iterator<Item = (&'a [[u8; 4]], &'a mut [u64])> {}
impl<'a, I: Iterator<Item = (&'a [[u8; 4]], &'a mut [u64])>> Rows<'a> for I {}

/// For a pixel's four bytes read as one little-endian number.
fn alpha_of(pixel: u32) -> u32 {
    pixel >> 24
}

/// Makes a byte for each of 64 pixels, and then a bit of each byte.
fn pack<'a>(rows: impl Rows<'a>, is_solid: impl Fn(u32) -> bool) {
    for (row, words) in rows {
        for (pixels, word) in row.chunks(64).zip(words) {
            let mut flags = [0u8; 64];
            for (flag, pixel) in flags.iter_mut().zip(pixels) {
                *flag = is_solid(u32::from_le_bytes(*pixel)).into();
            }
            let (groups, _) = flags.as_chunks::<8>();
            *word = groups
                .iter()
                .rev()
                .fold(0, |bits, group| (bits << 8) | gather_bits(group));
        }
    }
}

/// Eight bytes of 0 or 1 as eight bits. The product adds up a copy of each byte, shifted so that
/// its low bit lands in the top byte.
fn gather_bits(flags: &[u8; 8]) -> u64 {
    u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
fn pack_alpha<'a>(rows: impl Rows<'a>, width: usize, threshold: u8) {
    #[cfg(target_arch = "x86_64")]
    if width >= 32 && is_x86_feature_detected!("avx2") {
        // SAFETY: the function is safe code that needs only AVX2, which the line above has found.
        // Its gain over `pack` is in docs/benchmarks.md.
        #[allow(unsafe_code)]
        return unsafe { pack_alpha_avx2(rows, threshold) };
    }
    pack(rows, |pixel| alpha_of(pixel) >= threshold.into());
}

/// For rows of 32 pixels or more.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn pack_alpha_avx2<'a>(rows: impl Rows<'a>, threshold: u8) {
    for (row, words) in rows {
        let (blocks, rest) = row.as_chunks::<32>();
        let (pairs, odd) = blocks.as_chunks::<2>();
        for (word, [low, high]) in words.iter_mut().zip(pairs) {
            *word = pack_32(low, threshold) | (pack_32(high, threshold) << 32);
        }
        if let [block] = odd {
            words[pairs.len()] = pack_32(block, threshold);
        }
        // The row's last 32 pixels are packed again, and the bits that are done already shifted
        // out.
        if let Some(last) = row.last_chunk::<32>().filter(|_| !rest.is_empty()) {
            let bits = pack_32(last, threshold) >> (32 - rest.len());
            words[pairs.len()] |= bits << (32 * odd.len());
        }
    }
}

/// A bit for each of 32 pixels: narrows their alphas to bytes, compares, and takes the top bits.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn pack_32(pixels: &[[u8; 4]; 32], threshold: u8) -> u64 {
    use std::arch::x86_64::*;
    let [a, b, c, d]: [__m256i; 4] = bytemuck::cast(*pixels);
    let first = _mm256_packus_epi32(_mm256_srli_epi32::<24>(a), _mm256_srli_epi32::<24>(b));
    let second = _mm256_packus_epi32(_mm256_srli_epi32::<24>(c), _mm256_srli_epi32::<24>(d));
    // Packing works within each half of a register, which leaves the alphas out of order.
    let alphas = _mm256_permutevar8x32_epi32(
        _mm256_packus_epi16(first, second),
        _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7),
    );
    // There is no unsigned comparison, so an alpha is solid if it equals its maximum with the
    // threshold.
    let solid = _mm256_cmpeq_epi8(
        _mm256_max_epu8(alphas, _mm256_set1_epi8(threshold as i8)),
        alphas,
    );
    u64::from(_mm256_movemask_epi8(solid) as u32)
}
