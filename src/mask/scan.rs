//! From colours to bits.

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::{Bitmap, Mask, Region, islands};

/// What makes a pixel solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Solid {
    /// The least alpha that is solid, from 1 (the default) to 255.
    pub threshold: u8,
    /// A colour that is clear whatever its alpha.
    pub color_key: Option<[u8; 3]>,
    /// Groups of fewer pixels than this are dropped. Pixels that meet at a corner are one group.
    pub min_island: u32,
}

impl Default for Solid {
    fn default() -> Self {
        Self { threshold: 1, color_key: None, min_island: 0 }
    }
}

impl Mask {
    /// The solid pixels of `image`.
    pub fn from_image(image: &RgbaImage, solid: &Solid) -> Self {
        Self::from_region(image, Region::whole(image.dimensions()), solid)
    }

    /// The solid pixels within `region`, which must lie inside `image`.
    pub(crate) fn from_region(image: &RgbaImage, region: Region, solid: &Solid) -> Self {
        let (width, threshold) = (region.w as usize, solid.threshold.max(1));
        let mut bits = Bitmap::new(width, region.h as usize);
        let pixels = image.as_raw().as_chunks::<4>().0;
        for y in 0..bits.height() {
            let row = &pixels[(region.y as usize + y) * image.width() as usize + region.x as usize..][..width];
            match solid.color_key {
                None => pack_alpha(row, bits.row_mut(y), threshold),
                Some([red, green, blue]) => {
                    let key = u32::from_le_bytes([red, green, blue, 0]);
                    pack(row, bits.row_mut(y), |pixel| (pixel >> 24 >= threshold.into()) & (pixel & 0xff_ffff != key));
                }
            }
        }
        let mask = Self::from_bitmap(bits);
        if solid.min_island > 1 { islands::without_small(&mask, solid.min_island.into()) } else { mask }
    }
}

/// Packs a row, written so that the compiler vectorises it on any processor.
fn pack(row: &[[u8; 4]], words: &mut [u64], solid: impl Fn(u32) -> bool) {
    for (pixels, word) in row.chunks(64).zip(words) {
        let mut flags = [0u8; 64];
        flags.iter_mut().zip(pixels).for_each(|(flag, pixel)| *flag = solid(u32::from_le_bytes(*pixel)).into());
        // The product gathers the low bit of each of eight bytes into its top byte.
        let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        *word = flags.as_chunks::<8>().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight));
    }
}

fn pack_alpha(row: &[[u8; 4]], words: &mut [u64], threshold: u8) {
    #[cfg(target_arch = "x86_64")]
    if row.len() >= 32 && is_x86_feature_detected!("avx2") {
        // SAFETY: the function is safe code that needs only AVX2, which the line above has found.
        // Its gain over `pack` is in docs/benchmarks.md.
        #[allow(unsafe_code)]
        return unsafe { pack_alpha_avx2(row, words, threshold) };
    }
    pack(row, words, |pixel| pixel >> 24 >= threshold.into());
}

/// For rows of 32 pixels or more.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn pack_alpha_avx2(row: &[[u8; 4]], words: &mut [u64], threshold: u8) {
    use std::arch::x86_64::*;
    let least = _mm256_set1_epi8(threshold as i8);
    let in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    let pack_32 = |pixels: &[[u8; 4]; 32]| {
        let alphas = |first: usize| {
            let pixel = |i: usize| i32::from_le_bytes(pixels[first + i]);
            let eight =
                _mm256_setr_epi32(pixel(0), pixel(1), pixel(2), pixel(3), pixel(4), pixel(5), pixel(6), pixel(7));
            _mm256_srli_epi32::<24>(eight)
        };
        let bytes =
            _mm256_packus_epi16(_mm256_packus_epi32(alphas(0), alphas(8)), _mm256_packus_epi32(alphas(16), alphas(24)));
        let bytes = _mm256_permutevar8x32_epi32(bytes, in_order);
        u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_max_epu8(bytes, least), bytes)) as u32)
    };
    let (blocks, rest) = row.as_chunks::<32>();
    let (pairs, odd) = blocks.as_chunks::<2>();
    for (word, [low, high]) in words.iter_mut().zip(pairs) {
        *word = pack_32(low) | pack_32(high) << 32;
    }
    if let [block] = odd {
        words[pairs.len()] = pack_32(block);
    }
    if let Some(last) = row.last_chunk::<32>().filter(|_| !rest.is_empty()) {
        words[pairs.len()] |= pack_32(last) >> (32 - rest.len()) << (32 * odd.len());
    }
}
