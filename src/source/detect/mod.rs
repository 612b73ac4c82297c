//! Finds a sheet's grid from its picture.
//!
//! Each axis is scored by itself: a cut earns evidence for running through a gap or along a seam,
//! and a pitch for the picture repeating at it. The two axes are then joined, with a leaning
//! towards the layouts that artists use. Scores are roughly log-odds against the picture being one
//! cell.
//!
//! The weights in this folder are in those units. They were tuned together, so a change to one
//! should be judged by the `grid_search` and `corpus` tests, whose figures are in
//! `docs/real-art.md`.

mod axis;
mod cuts;
mod division;
mod overview;
mod periodicity;
mod profile;

use std::collections::HashSet;

use image::RgbaImage;

use super::{Grid, Layout};
use crate::mask::{Mask, Solid};
use axis::Weighed;
use overview::{MAX_ASPECT, Overview};

/// To be called confident, the best layout must lead by this much, and its cuts must earn this much
/// on average.
const CONFIDENT_LEAD: f32 = 3.0;
const CONFIDENT_CUT: f32 = 1.0;
const RUNNERS_UP: usize = 3;

/// Pixel art is looked for enlarged by up to this factor. Larger blocks of one colour are tiles.
const MAX_ENLARGEMENT: u32 = 6;
const MAX_BLOCK: u32 = 8;

/// Cells may be oblong up to this log of their sides' ratio, about 1.8 to 1, and then pay this much
/// for each unit more.
const FREE_ASPECT: f32 = 0.6;
const ASPECT_COST: f32 = 1.5;
/// The cost of being a sheet at all, and the leanings towards squares.
const SHEET_COST: f32 = 1.0;
const SQUARE_CELLS_BONUS: f32 = 2.5;
const SQUARE_SPRITE_BONUS: f32 = 1.0;
/// For plain tiles of 16 or 32 px, in a picture that looks like terrain.
const TERRAIN_BONUS: f32 = 2.0;

/// A division of each axis.
#[derive(Clone, Copy)]
struct Candidate {
    across: Weighed,
    down: Weighed,
    score: f32,
}

pub(super) fn layout(image: &RgbaImage, solid: &Solid) -> Layout {
    // The blocks of enlarged pixel art would pass for tiny tiles.
    let factor = enlargement(image);
    if factor == 1 {
        return search(image, solid);
    }
    let original = RgbaImage::from_fn(image.width() / factor, image.height() / factor, |x, y| {
        *image.get_pixel(x * factor, y * factor)
    });
    let mut layout = search(&original, solid);
    layout.size = image.dimensions();
    for grid in layout.grid.iter_mut().chain(&mut layout.runners_up) {
        for lengths in [&mut grid.cell, &mut grid.margin, &mut grid.spacing] {
            *lengths = lengths.map(|px| px * factor);
        }
    }
    layout
}

/// The factor by which the picture was enlarged: the side of the squares of one colour that it is
/// made of.
fn enlargement(image: &RgbaImage) -> u32 {
    let is_made_of = |&block: &u32| {
        let divides = image.width().is_multiple_of(block) && image.height().is_multiple_of(block);
        divides
            && image
                .enumerate_pixels()
                .all(|(x, y, pixel)| pixel == image.get_pixel(x - x % block, y - y % block))
    };
    let largest_block = (2..=MAX_BLOCK).rev().find(is_made_of);
    largest_block
        .filter(|&block| block <= MAX_ENLARGEMENT)
        .unwrap_or(1)
}

fn search(image: &RgbaImage, solid: &Solid) -> Layout {
    let [along_x, along_y] = profile::of(image, solid).map(|profile| axis::divisions(&profile));
    let overview = Overview::of(&Mask::from_image(image, solid));
    let mut ranked = Vec::new();
    for &across in &along_x {
        for &down in &along_y {
            ranked.push(Candidate {
                across,
                down,
                score: joint_score(across, down, &overview),
            });
        }
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    // Layouts with the same numbers of cells are no rivals: they cut out the same sprites.
    let mut seen = HashSet::new();
    ranked.retain(|each| seen.insert((each.across.division.count, each.down.division.count)));

    let best = ranked[0];
    let leads = ranked
        .get(1)
        .is_none_or(|next| best.score - next.score >= CONFIDENT_LEAD);
    let confident = leads && best.is_convincing(&overview);
    let rivals = if confident { &[] } else { &ranked[1..] };
    Layout {
        size: image.dimensions(),
        grid: Some(best.to_grid()),
        confident,
        runners_up: rivals
            .iter()
            .take(RUNNERS_UP)
            .map(|rival| rival.to_grid())
            .collect(),
    }
}

fn joint_score(across: Weighed, down: Weighed, overview: &Overview) -> f32 {
    let x = across.division;
    let y = down.division;
    let aspect = (x.cell as f32 / y.cell as f32).ln().abs();
    let mut score = across.score + down.score
        - x.oddness
        - y.oddness
        - ASPECT_COST * (aspect - FREE_ASPECT).max(0.0);
    // The same gutters along both axes are one oddity, not two.
    if x.margin == y.margin && (x.spacing == y.spacing || x.count == 1 || y.count == 1) {
        score += x.oddness.min(y.oddness);
    }
    let is_square = x.cell == y.cell;
    if x.count * y.count == 1 {
        return if is_square {
            score + SQUARE_SPRITE_BONUS
        } else {
            score
        };
    }

    let longer_side = (x.count * x.cell).max(y.count * y.cell);
    let square_bonus = if is_square { SQUARE_CELLS_BONUS } else { 0.0 };
    score += square_bonus - SHEET_COST - one_piece_cost(longer_side, overview);
    let is_plain_tile = is_square && matches!(x.cell, 16 | 32) && x.spacing + x.margin == 0;
    if overview.is_like_terrain && is_plain_tile {
        score += TERRAIN_BONUS;
    }
    score
}

/// What it costs to cut up a picture that is in one piece. A small one is most likely one sprite:
/// the cost runs from 6.5 at 64 px down to 2.75 at about 360 px.
fn one_piece_cost(longer_side: usize, overview: &Overview) -> f32 {
    // From 0, if the largest island holds half the art, to 1 if it holds all.
    let wholeness = (2.0 * overview.largest_share - 1.0).max(0.0);
    let halvings_below_512 = (9.0 - (longer_side as f32).log2()).clamp(0.5, 3.0);
    wholeness * (2.0 + 1.5 * halvings_below_512)
}

impl Candidate {
    /// Whether it looks right in itself, whatever its rivals score.
    fn is_convincing(self, overview: &Overview) -> bool {
        let x = self.across.division;
        let y = self.down.division;
        if x.count * y.count == 1 {
            return overview.is_like_one_sprite;
        }
        let has_good_cuts =
            |axis: Weighed| axis.division.count == 1 || axis.cut_evidence >= CONFIDENT_CUT;
        has_good_cuts(self.across)
            && has_good_cuts(self.down)
            && x.cell.max(y.cell) < MAX_ASPECT * x.cell.min(y.cell)
    }

    fn to_grid(self) -> Grid {
        let x = self.across.division;
        let y = self.down.division;
        // Along an axis of one cell any spacing will do, so the flags may as well be short.
        let spacing_x = if x.count == 1 { y.spacing } else { x.spacing };
        let spacing_y = if y.count == 1 { x.spacing } else { y.spacing };
        Grid {
            columns: x.count as u32,
            rows: y.count as u32,
            cell: [x.cell as u32, y.cell as u32],
            margin: [x.margin as u32, y.margin as u32],
            spacing: [spacing_x as u32, spacing_y as u32],
        }
    }
}
