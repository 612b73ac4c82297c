//! Finds a sheet's grid from its picture.
//!
//! Each axis is scored by itself: a cut earns evidence for running through a gap or along a seam, and a pitch for the
//! picture repeating at it. The two axes are then joined, with a leaning towards the layouts that artists use.
//! Scores are roughly log-odds against the picture being one cell.

mod axis;
mod profile;
mod rhythm;

use image::RgbaImage;

use super::{Grid, Layout};
use crate::mask::islands::Islands;
use crate::mask::{Mask, Solid};
use axis::Division;

/// By how much the best layout must lead to be called confident.
const SURE_LEAD: f32 = 3.0;

pub(super) fn layout(image: &RgbaImage, solid: &Solid) -> Layout {
    // The blocks of enlarged pixel art would pass for tiny tiles.
    let block = block_size(image);
    if block == 1 {
        return search(image, solid);
    }
    let small = RgbaImage::from_fn(image.width() / block, image.height() / block, |x, y| {
        *image.get_pixel(x * block, y * block)
    });
    let enlarge = |grid: Grid| {
        let [cell, margin, spacing] =
            [grid.cell, grid.margin, grid.spacing].map(|pair| pair.map(|px| px * block));
        Grid {
            cell,
            margin,
            spacing,
            ..grid
        }
    };
    let Layout {
        grid,
        confident,
        runners_up,
        ..
    } = search(&small, solid);
    Layout {
        size: image.dimensions(),
        grid: grid.map(enlarge),
        confident,
        runners_up: runners_up.into_iter().map(enlarge).collect(),
    }
}

/// The side of the squares of one colour that the picture is made of, unless those are so large that they are tiles.
fn block_size(image: &RgbaImage) -> u32 {
    let divides = |block: &u32| {
        let is_even = |(x, y, pixel): (u32, u32, &image::Rgba<u8>)| {
            pixel == image.get_pixel(x - x % block, y - y % block)
        };
        image.width().is_multiple_of(*block)
            && image.height().is_multiple_of(*block)
            && image.enumerate_pixels().all(is_even)
    };
    (2..=8)
        .rev()
        .find(divides)
        .filter(|&block| block <= 6)
        .unwrap_or(1)
}

fn search(image: &RgbaImage, solid: &Solid) -> Layout {
    let [across, down] = profile::of(image, solid).map(|profile| axis::divisions(&profile));
    let mask = Mask::from_image(image, solid);
    let parts = Parts::of(&mask);
    let mut ranked: Vec<(f32, [Division; 2])> = Vec::new();
    for (&x, &y) in across.iter().flat_map(|x| down.iter().map(move |y| (x, y))) {
        ranked.push((score(x, y, &parts), [x, y]));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut seen = std::collections::HashSet::new();
    ranked.retain(|(_, [x, y])| seen.insert((x.count, y.count)));

    let (best_score, best) = ranked[0];
    let lead = ranked
        .get(1)
        .map_or(f32::INFINITY, |next| best_score - next.0);
    let confident = lead >= SURE_LEAD && is_convincing(best, &parts, &mask);
    let runners_up = ranked
        .iter()
        .skip(1)
        .take(if confident { 0 } else { 3 })
        .map(|&(_, other)| grid(other))
        .collect();
    Layout {
        size: image.dimensions(),
        grid: Some(grid(best)),
        confident,
        runners_up,
    }
}

/// The picture's islands, specks aside.
struct Parts {
    count: usize,
    /// The share of the solid area that the largest holds.
    largest: f32,
    /// Whether it has the look of tiles cut from one painting, which have no seams to find: a large picture of a round
    /// size, whose art runs off its edge.
    like_terrain: bool,
}

impl Parts {
    fn of(mask: &Mask) -> Self {
        let sizes: Vec<u64> = Islands::find(mask, 0)
            .list
            .iter()
            .map(|island| island.pixels)
            .collect();
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let count = sizes.iter().filter(|&&size| size * 16 >= largest).count();
        let (width, height) = mask.size();
        let along = |side: u32, solid: &dyn Fn(u32) -> bool| {
            (0..side).filter(|&at| solid(at)).count() as u32 * 5 > side
        };
        let bleeds = [0, height - 1]
            .iter()
            .any(|&y| along(width, &|x| mask.get(x, y)))
            || [0, width - 1]
                .iter()
                .any(|&x| along(height, &|y| mask.get(x, y)));
        let like_terrain = bleeds
            && width.is_multiple_of(16)
            && height.is_multiple_of(16)
            && width.max(height) > 128
            && width.min(height) > 32;
        Self {
            like_terrain,
            count,
            largest: (largest + 1) as f32 / (mask.count() + 1) as f32,
        }
    }
}

fn score(x: Division, y: Division, parts: &Parts) -> f32 {
    let aspect = (x.cell as f32 / y.cell as f32).ln().abs();
    let mut score = x.score + y.score - x.oddness - y.oddness - 1.5 * (aspect - 0.6).max(0.0);
    if x.margin == y.margin && (x.spacing == y.spacing || x.count == 1 || y.count == 1) {
        score += x.oddness.min(y.oddness);
    }
    if x.count * y.count > 1 {
        let side = (x.count * x.cell).max(y.count * y.cell) as f32;
        // A small picture in one piece is most likely one sprite.
        let in_one_piece = (2.0 * parts.largest - 1.0).max(0.0)
            * (2.0 + 1.5 * (9.0 - side.log2()).clamp(0.5, 3.0));
        score += if x.cell == y.cell { 2.5 } else { 0.0 } - 1.0 - in_one_piece;
        if parts.like_terrain
            && x.cell == y.cell
            && matches!(x.cell, 16 | 32)
            && x.spacing + x.margin == 0
        {
            score += 2.0;
        }
    } else if x.cell == y.cell {
        score += 1.0;
    }
    score
}

fn is_convincing([x, y]: [Division; 2], parts: &Parts, mask: &Mask) -> bool {
    let (width, height) = mask.size();
    if x.count * y.count == 1 {
        // Touching tiles whose seams were not seen look like one large, filled sprite.
        let filled = mask.count() * 10 > u64::from(width) * u64::from(height) * 7;
        return parts.count <= 3
            && parts.largest > 0.8
            && !parts.like_terrain
            && !(filled && width.max(height) > 128)
            && width.max(height) < 3 * width.min(height);
    }
    [x, y]
        .iter()
        .all(|axis| axis.count == 1 || axis.evidence >= 1.0)
        && x.cell.max(y.cell) < 3 * x.cell.min(y.cell)
}

fn grid([x, y]: [Division; 2]) -> Grid {
    // Along an axis of one cell any spacing will do, so the flags may as well be short.
    let spacing = [
        if x.count == 1 { y.spacing } else { x.spacing },
        if y.count == 1 { x.spacing } else { y.spacing },
    ];
    Grid {
        columns: x.count,
        rows: y.count,
        cell: [x.cell, y.cell],
        margin: [x.margin, y.margin],
        spacing,
    }
}
