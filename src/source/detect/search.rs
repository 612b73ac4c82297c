//! Finds a sheet's grid from its colours, even where its cells touch.
//!
//! Each axis is scored by itself: a cut earns evidence for running through a gap or along a seam,
//! and a pitch for the picture repeating at it. The two axes are then joined, with a leaning
//! towards the layouts that artists use. Scores are roughly log-odds against the picture being one
//! cell.
//!
//! The weights here and in the files that this uses are in those units. They were tuned together, so a change to one
//! should be judged by the `grid_search` and `corpus` tests, whose figures are in
//! `docs/real-art.md`.

use std::collections::HashSet;

use image::RgbaImage;
use itertools::{Itertools, iproduct};

use super::axis::{self, Weighed};
use super::division::Division;
use super::name::Name;
use super::overview::{MAX_ASPECT, Overview};
use super::profile;
use crate::mask::{Mask, Solid};
use crate::sorting::Sorting;
use crate::source::{Grid, Layout};

/// To be called confident, the best layout must lead by this much, and its cuts must earn this much
/// on average.
const CONFIDENT_LEAD: f32 = 3.0;
const CONFIDENT_CUT: f32 = 1.0;
const RUNNERS_UP: usize = 3;
/// In an opaque picture, cuts that earn less than this on average run along no seam.
const MIN_SEAM: f32 = -0.5;
/// In px: the largest block that JPEG packs by itself.
const JPEG_BLOCK: usize = 16;
/// More than pixel art has.
const MANY_COLORS: usize = 500;

/// Squares of one colour up to this side are always the pixels of enlarged art. Larger ones are so
/// only if the picture has clear pixels and is this many squares across; otherwise they are tiles.
const MAX_PLAIN_ENLARGEMENT: u32 = 6;
const MIN_SQUARES_ACROSS: u32 = 6;
const MAX_BLOCK: u32 = 32;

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
/// For a last row or column that the art enters by less than two fifths. That is the rest of the row
/// before it, in a picture that was padded.
const SLIVER_COST: f32 = 6.0;
/// For columns that are each their own mirror image, as figures that face the viewer are.
const SYMMETRY_BONUS: f32 = 12.0;

/// A division of each axis.
#[derive(Clone, Copy)]
struct Candidate {
    across: Weighed,
    down: Weighed,
    score: f32,
}

/// `name` is the file's. `known` is the size and the number of the cells that it was once cut into.
pub(crate) fn search(
    image: &RgbaImage,
    solid: &Solid,
    name: &str,
    known: Option<([u32; 2], usize)>,
) -> Layout {
    // The blocks of enlarged pixel art would pass for tiny tiles.
    let factor = enlargement(image, solid);
    let original = (factor > 1).then(|| {
        RgbaImage::from_fn(image.width() / factor, image.height() / factor, |x, y| {
            *image.get_pixel(x * factor, y * factor)
        })
    });
    let original = original.as_ref().unwrap_or(image);
    let mask = Mask::from_image(original, solid);
    let overview = Overview::of(&mask);
    let mut divisions = profile::of(original, solid).map(|profile| axis::divisions(&profile));
    weigh_outline(&mut divisions, &mask);
    let mut ranked = rank(&divisions, &overview);
    let grid_of = |candidate: &Candidate| {
        let mut grid = candidate.to_grid();
        for lengths in [&mut grid.cell, &mut grid.margin, &mut grid.spacing] {
            *lengths = lengths.map(|px| px * factor);
        }
        grid
    };

    if let Some((cell, count)) = known {
        let fitting = ranked.iter().map(grid_of).filter(|grid| grid.cell == cell);
        let nearest = fitting.min_by_key(|grid| grid.regions().count().abs_diff(count));
        let plain = Grid::of_cells(image.dimensions(), cell, [0; 2], [0; 2], u64::MAX);
        if let Some(grid) = nearest.or(plain.ok()) {
            return Layout::declared(image.dimensions(), Some(grid));
        }
    }
    // Layouts with the same numbers of cells are no rivals: they cut out the same sprites.
    let mut seen = HashSet::new();
    ranked.retain(|each| seen.insert((each.across.division.count, each.down.division.count)));

    let leads = ranked
        .get(1)
        .is_none_or(|next| ranked[0].score - next.score >= CONFIDENT_LEAD);
    let is_plain_to_see = leads && ranked[0].is_convincing(&overview);
    // The name wins, but where the pixels plainly show other cells the user should look.
    let pixels_object = is_plain_to_see && ranked[0].cells() > 1;
    let name = Name::read(name);
    let (grid, confident) = match named_grid(
        &name,
        image.dimensions(),
        ranked.iter().map(|each| [grid_of(each), each.to_grid()]),
    ) {
        Some(grid) => {
            let is_stated = name.stated_grid(image.dimensions()) == Some(grid);
            (
                grid,
                grid == grid_of(&ranked[0]) || (is_stated && !pixels_object),
            )
        }
        None if ranked[0].is_one_picture(original, &overview) => {
            let whole = ranked.iter().find(|candidate| candidate.cells() == 1);
            (grid_of(whole.unwrap_or(&ranked[0])), false)
        }
        None => (grid_of(&ranked[0]), is_plain_to_see),
    };
    let rivals = ranked
        .iter()
        .map(grid_of)
        .filter(|rival| !confident && *rival != grid);
    Layout {
        size: image.dimensions(),
        grid: Some(grid),
        confident,
        runners_up: rivals.take(RUNNERS_UP).collect(),
    }
}

/// The grid that the name speaks for. `ranked` has each candidate's grid, as it is now and as it was
/// before the picture was enlarged.
fn named_grid(
    name: &Name,
    size: (u32, u32),
    ranked: impl Iterator<Item = [Grid; 2]>,
) -> Option<Grid> {
    /// Any grid is somewhere in the ranking, so only so many count as found in the pixels.
    const FRONT_RUNNERS: usize = 8;

    let mut front_runners = ranked.take(FRONT_RUNNERS).enumerate();
    match front_runners.find(|(_, grids)| grids.iter().any(|&grid| name.agrees_with(grid))) {
        Some((0, [best, _])) => Some(best),
        other => name.stated_grid(size).or(other.map(|(_, [grid, _])| grid)),
    }
}

/// The factor by which the picture was enlarged: the side of the squares of one colour that it is
/// made of.
fn enlargement(image: &RgbaImage, solid: &Solid) -> u32 {
    let (width, height) = image.dimensions();
    let is_made_of = |&block: &u32| {
        let divides = width.is_multiple_of(block) && height.is_multiple_of(block);
        divides
            && image
                .enumerate_pixels()
                .all(|(x, y, pixel)| pixel == image.get_pixel(x - x % block, y - y % block))
    };
    let is_art = |&block: &u32| {
        let has_clear = || {
            image
                .pixels()
                .any(|pixel| pixel[3] == 0 || solid.is_keyed(pixel.0))
        };
        block <= MAX_PLAIN_ENLARGEMENT
            || (width.min(height) / block >= MIN_SQUARES_ACROSS && has_clear())
    };
    (2..=MAX_BLOCK)
        .rev()
        .find(is_made_of)
        .filter(is_art)
        .unwrap_or(1)
}

fn has_many_colors(image: &RgbaImage) -> bool {
    image.pixels().unique().nth(MANY_COLORS).is_some()
}

/// Adds what the art's outline says about the divisions of x and of y.
fn weigh_outline([along_x, along_y]: &mut [Vec<Weighed>; 2], mask: &Mask) {
    let art = mask.bounds();
    if !Division::whole(mask.size().0 as usize).has_mirrored_cells(mask) {
        for weighed in along_x
            .iter_mut()
            .filter(|weighed| weighed.division.has_mirrored_cells(mask))
        {
            weighed.score += SYMMETRY_BONUS;
        }
    }
    for (divisions, art_end) in [(along_x, art.right()), (along_y, art.bottom())] {
        for weighed in divisions
            .iter_mut()
            .filter(|weighed| weighed.division.ends_in_sliver(art_end))
        {
            weighed.score -= SLIVER_COST;
        }
    }
}

/// Every pairing of the two axes, the likeliest first.
fn rank([along_x, along_y]: &[Vec<Weighed>; 2], overview: &Overview) -> Vec<Candidate> {
    let candidate = |(&across, &down)| Candidate {
        across,
        down,
        score: joint_score(across, down, overview),
    };
    let mut ranked = iproduct!(along_x, along_y).map(candidate).collect_vec();
    ranked.order_by(|a, b| b.score.total_cmp(&a.score));
    ranked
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
    fn cells(self) -> usize {
        self.across.division.count * self.down.division.count
    }

    /// Whether it cuts up an opaque picture where there are no seams, as in a background or a photo.
    /// JPEG leaves faint seams round its blocks, but real tiles that small have few colours.
    fn is_one_picture(self, image: &RgbaImage, overview: &Overview) -> bool {
        let has_seams = |axis: Weighed| axis.division.count > 1 && axis.cut_evidence > MIN_SEAM;
        let is_tiny = self.across.division.cell.min(self.down.division.cell) <= JPEG_BLOCK;
        let is_in_blocks = || is_tiny && !self.is_convincing(overview) && has_many_colors(image);
        overview.is_opaque && (!(has_seams(self.across) || has_seams(self.down)) || is_in_blocks())
    }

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
        Division::grid(self.across.division, self.down.division)
    }
}
