//! What a picture looks like as a whole: one sprite, many, or terrain.

use crate::mask::Mask;
use crate::mask::islands::Islands;

/// An island this many times smaller than the largest is a speck.
const SPECK_RATIO: u64 = 16;
/// In px. A picture larger than this is seldom one piece of pixel art.
const LARGE_SIDE: u32 = 128;
/// Terrain is made of tiles of this size or a multiple, and is more than two of them across.
const TERRAIN_TILE: u32 = 16;
/// Art runs off an edge if it covers more than one part in this many of it.
const BLEED_RATIO: u32 = 5;

/// One sprite has up to this many parts, of which the largest holds more than this share.
const MAX_SPRITE_PARTS: usize = 3;
const MIN_BODY_SHARE: f32 = 0.8;
/// A sprite, or a cell, is less than this many times as long as it is wide.
pub(crate) const MAX_ASPECT: usize = 3;

pub(crate) struct Overview {
    /// The share of the solid area that the largest island holds.
    pub(crate) largest_share: f32,
    /// Whether it has the look of tiles cut from one painting, which have no seams to find: a large
    /// picture of a round size, whose art runs off its edge.
    pub(crate) is_like_terrain: bool,
    /// Whether nothing about it suggests that it holds more than one sprite.
    pub(crate) is_like_one_sprite: bool,
    pub(crate) is_opaque: bool,
}

impl Overview {
    pub(crate) fn of(mask: &Mask) -> Self {
        let islands = Islands::find(mask, 0);
        let largest = islands.most_pixels();
        let parts = islands
            .list
            .iter()
            .filter(|island| island.pixels * SPECK_RATIO >= largest)
            .count();
        let largest_share = (largest + 1) as f32 / (mask.count() + 1) as f32;

        let (width, height) = mask.size();
        let longer = width.max(height);
        let shorter = width.min(height);
        let is_large = longer > LARGE_SIDE;
        let is_round = width.is_multiple_of(TERRAIN_TILE) && height.is_multiple_of(TERRAIN_TILE);
        let is_like_terrain =
            is_large && is_round && shorter > 2 * TERRAIN_TILE && runs_off_an_edge(mask);

        // Touching tiles whose seams were not seen look like one large sprite that is over 70%
        // filled.
        let is_filled = mask.count() * 10 > u64::from(width) * u64::from(height) * 7;
        let may_be_tiles = is_like_terrain || (is_large && is_filled);
        // A strip of touching frames may have been padded to a rounder size.
        let art = mask.bounds();
        let is_flat = 2 * art.w >= 5 * art.h && 10 * art.w >= 9 * width;
        let is_strip = longer as usize >= MAX_ASPECT * shorter as usize
            || (is_flat && 4 * art.h <= 3 * height);
        let has_one_body = parts <= MAX_SPRITE_PARTS && largest_share > MIN_BODY_SHARE;
        Self {
            largest_share,
            is_opaque: mask.count() == u64::from(width) * u64::from(height),

            is_like_terrain,
            is_like_one_sprite: has_one_body && !may_be_tiles && !is_strip,
        }
    }
}

fn runs_off_an_edge(mask: &Mask) -> bool {
    let (width, height) = mask.size();
    let covers_row =
        |y: u32| (0..width).filter(|&x| mask.get(x, y)).count() as u32 * BLEED_RATIO > width;
    let covers_column =
        |x: u32| (0..height).filter(|&y| mask.get(x, y)).count() as u32 * BLEED_RATIO > height;
    covers_row(0) || covers_row(height - 1) || covers_column(0) || covers_column(width - 1)
}
