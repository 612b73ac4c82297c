//! Tells pixel art, which an engine should not smooth, from painted art, which it should.

use std::collections::HashSet;

use image::RgbaImage;

use crate::source::Source;

/// Pixel art is drawn from a palette.
const MAX_COLORS: usize = 256;
/// It may have a soft shadow or a glow, but no smoothed edge, which takes dozens of alphas.
const MAX_PARTIAL_ALPHAS: usize = 8;
/// So many frames, spread through the source, speak for all.
const SAMPLED_FRAMES: usize = 16;

/// Whether most of its frames look like it. False if their colours were not kept.
pub(crate) fn is_pixel_art(source: &Source) -> bool {
    let stride = source.frames.len().div_ceil(SAMPLED_FRAMES).max(1);
    let drawn = source.drawn();
    let images = drawn
        .step_by(stride)
        .filter_map(|frame| frame.colors.as_deref());
    let votes: Vec<bool> = images.map(has_a_palette).collect();
    2 * votes.iter().filter(|&&vote| vote).count() > votes.len()
}

fn has_a_palette(image: &RgbaImage) -> bool {
    let mut colors = HashSet::new();
    let mut partial_alphas = HashSet::new();
    let (pixels, _) = image.as_chunks::<4>();
    for run in pixels.chunk_by(|a, b| a == b) {
        let color @ [.., alpha] = run[0];
        colors.insert(color);
        if (1..255).contains(&alpha) {
            partial_alphas.insert(alpha);
        }
        if colors.len() > MAX_COLORS || partial_alphas.len() > MAX_PARTIAL_ALPHAS {
            return false;
        }
    }
    true
}
