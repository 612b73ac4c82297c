//! Finds a sheet's grid from the clear gaps between its frames, and from their likeness.
//!
//! This runs on every image, so it uses only the mask. One pass counts the pixels that cross each
//! boundary between two columns or rows. Most single sprites have no boundary that few pixels
//! cross, and the work ends there.
//!
//! Scores are roughly log-odds against the image being one sprite. The weights were chosen on the
//! games that `docs/real-art.md` names.

use std::ops::Range;

use itertools::iproduct;

use super::division::Division;
use crate::mask::{Bitmap, Mask, Region};
use crate::sorting::Sorting;
use crate::source::grid::Grid;

/// The margins and spacings that are tried, in px.
const GUTTERS: [(usize, usize); 13] = [
    (0, 0),
    (0, 1),
    (0, 2),
    (0, 3),
    (0, 4),
    (0, 8),
    (1, 0),
    (1, 1),
    (1, 2),
    (2, 2),
    (2, 4),
    (4, 4),
    (8, 8),
];
/// A boundary may be a cut if it crosses at most this share of the art on either side.
const MAX_CROSSING: f32 = 0.6;
/// A clear cut earns 1. It loses this much times the root of the share of art that crosses it.
const CROSSING_COST: f32 = 1.8;
const MIN_MEAN_CUT: f32 = -0.3;
/// The mean cut counts this much, times the number of cuts to this power.
const CUT_WEIGHT: f32 = 1.5;
const CUT_POWER: f32 = 0.7;
/// The same for how much better the art matches itself one cell on than half a cell on.
const LIKENESS_WEIGHT: f32 = 3.0;
const LIKENESS_POWER: f32 = 0.3;
/// For a whole row or column of empty cells: among the others, and after them.
const EMPTY_CELL_COST: f32 = 2.0;
const EMPTY_END_COST: f32 = 0.7;
/// For one band of art in each cell, and against two or more.
const BAND_WEIGHT: f32 = 1.5;
/// For each cut, where a rail runs through all of them, as in a fence or a ladder.
const RAIL_COST: f32 = 2.5;
/// Where all the cells touch, as the spikes of one trap do.
const TOUCHING_COST: f32 = 1.0;
/// For an axis whose only cut is not nearly clear, or parts off only a tip. Most sprites have a waist.
const LONE_CUT_COST: f32 = 2.0;
const ROUND_SIZE_BONUS: f32 = 0.7;
const SQUARE_BONUS: f32 = 2.0;
/// Cells may be oblong up to this log of their sides' ratio, and pay this much for each unit more.
const FREE_ASPECT: f32 = 0.45;
const ASPECT_COST: f32 = 3.0;
/// Letters fill more than this share of their cells' width, and frames often do not.
const TIGHT_SHARE: f32 = 0.65;
/// So many tall, tight cells in a row may be a word or a number, however alike they are.
const MAX_SHORT_WORD: usize = 5;
const SHORT_WORD_COST: f32 = 2.0;
/// A frame has at least this many solid pixels. Less is dust, or a dotted line.
const MIN_FRAME_PIXELS: u64 = 12;
/// Only so many divisions of each axis are worth the test for likeness.
const MAX_KEPT: usize = 8;
/// In px. Likeness is measured on no more of the art than this.
const MAX_SAMPLE_SIDE: u32 = 2048;

/// The likeliest grid.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub(super) grid: Grid,
    pub(super) score: f32,
    /// By how much it beats the best grid with other numbers of cells.
    pub(super) lead: f32,
}

/// The art as it is seen along one axis. A line is a column for x and a row for y.
pub(super) struct Projection {
    /// The solid pixels in all the lines before each boundary.
    ink_before: Vec<u64>,
    /// For each boundary, the places where both sides of it are solid.
    crossing: Vec<u32>,
    /// The stretches of lines that have some art.
    pub(super) bands: usize,
    used_lines: usize,
}

/// A division, with what the art says for it.
#[derive(Clone, Copy)]
struct Scored {
    division: Division,
    score: f32,
    used_cells: usize,
    /// From 0 to 1: how well the art matches itself one cell on.
    likeness: f32,
}

pub(super) fn project(mask: &Mask) -> [Projection; 2] {
    let (width, height) = mask.size();
    let [left, top] = [mask.bounds().x, mask.bounds().y].map(|px| px as usize);
    let bits = mask.bits();
    // For each boundary, the runs that start there and those that end there.
    let mut run_ends = vec![(0u32, 0u32); width as usize + 1];
    let mut rows = vec![(0u32, 0u32); height as usize];
    for y in 0..bits.height() {
        let (ink, crossing) = &mut rows[top + y];
        for run in bits.runs(y) {
            run_ends[left + run.start].0 += 1;
            run_ends[left + run.end].1 += 1;
            *ink += run.len() as u32;
        }
        if y > 0 {
            let pairs = bits.row(y).iter().zip(bits.row(y - 1));
            *crossing = pairs.map(|(own, above)| (own & above).count_ones()).sum();
        }
    }
    let mut ink = 0;
    let mut columns = Vec::with_capacity(width as usize);
    for &(started, ended) in &run_ends[..width as usize] {
        let crossing = ink - ended;
        ink = crossing + started;
        columns.push((ink, crossing));
    }
    [Projection::new(&columns), Projection::new(&rows)]
}

/// `None` if no grid is worth a thought.
pub(super) fn find(mask: &Mask, projections: &[Projection; 2]) -> Option<Found> {
    let [along_x, along_y] = [0, 1].map(|axis| projections[axis].divisions(mask, axis));
    let mut ranked = Vec::new();
    for (x, y) in iproduct!(&along_x, &along_y) {
        let frames = (x.used_cells * y.used_cells) as u64;
        if frames > 1 && projections[0].all_ink() >= frames * MIN_FRAME_PIXELS {
            let grid = Division::grid(x.division, y.division);
            ranked.push((joint_score(x, y, &projections[0]), grid));
        }
    }
    ranked.order_by(|a, b| b.0.total_cmp(&a.0));
    let &(score, grid) = ranked.first()?;
    let is_rival = |other: &Grid| (other.columns, other.rows) != (grid.columns, grid.rows);
    let rival = ranked.iter().find(|(_, other)| is_rival(other));
    let lead = rival.map_or(f32::INFINITY, |(other, _)| score - other);
    Some(Found { grid, score, lead })
}

fn joint_score(across: &Scored, down: &Scored, columns: &Projection) -> f32 {
    let (x, y) = (across.division, down.division);
    let aspect = (x.cell as f32 / y.cell as f32).ln().abs();
    let mut score = across.score + down.score - ASPECT_COST * (aspect - FREE_ASPECT).max(0.0);
    // The same gutters along both axes are one oddity, not two.
    if x.spacing > 0 && (x.margin, x.spacing) == (y.margin, y.spacing) {
        score += x.oddness.min(y.oddness);
    }
    if x.cell == y.cell {
        return score + SQUARE_BONUS;
    }
    let is_tight = columns.used_lines as f32 > TIGHT_SHARE * (across.used_cells * x.cell) as f32;
    if y.count == 1 && is_tight {
        // Lettering has gaps too, so here the cuts count only if the frames are alike.
        let unlikeness = ((0.8 - across.likeness) / 0.2).clamp(0.0, 1.0);
        score -= CUT_WEIGHT * unlikeness * (x.count as f32 - 1.0).powf(CUT_POWER);
        if x.count <= MAX_SHORT_WORD && 5 * x.cell < 4 * y.cell {
            score -= SHORT_WORD_COST;
        }
    }
    score
}

impl Projection {
    /// Each line has its solid pixels, and how many of those carry on from the line before.
    fn new(lines: &[(u32, u32)]) -> Self {
        let mut projection = Self {
            ink_before: Vec::with_capacity(lines.len() + 1),
            crossing: lines.iter().map(|&(_, crossing)| crossing).collect(),
            bands: 0,
            used_lines: 0,
        };
        let mut all_ink = 0;
        let mut previous = 0;
        for &(ink, _) in lines {
            projection.ink_before.push(all_ink);
            projection.used_lines += usize::from(ink > 0);
            projection.bands += usize::from(ink > 0 && previous == 0);
            all_ink += u64::from(ink);
            previous = ink;
        }
        projection.ink_before.push(all_ink);
        projection
    }

    fn all_ink(&self) -> u64 {
        self.ink_before[self.crossing.len()]
    }

    /// For each boundary, whether there is much more art on both sides of it than crosses it.
    fn valleys(&self) -> Vec<bool> {
        let mut valleys = vec![true; self.crossing.len()];
        let mut peak = 0;
        for (is_valley, &crossing) in valleys.iter_mut().zip(&self.crossing) {
            peak = peak.max(crossing);
            *is_valley = (crossing as f32) < MAX_CROSSING * peak as f32;
        }
        peak = 0;
        for (is_valley, &crossing) in valleys.iter_mut().zip(&self.crossing).rev() {
            peak = peak.max(crossing);
            *is_valley &= (crossing as f32) < MAX_CROSSING * peak as f32;
        }
        valleys
    }

    /// The likeliest divisions, and the whole length.
    fn divisions(&self, mask: &Mask, axis: usize) -> Vec<Scored> {
        let length = self.crossing.len();
        let valleys = self.valleys();
        let mut found = Vec::new();
        if valleys.contains(&true) {
            for (margin, spacing) in GUTTERS {
                let may_start = |cell: usize| {
                    let first_cut = margin + cell + spacing;
                    first_cut < length && (valleys[first_cut] || self.ink_before[first_cut] == 0)
                };
                let cells = Division::cell_sizes(length, margin).filter(|&cell| may_start(cell));
                let divisions =
                    cells.filter_map(|cell| Division::new(length, cell, margin, spacing));
                found.extend(divisions.filter_map(|division| self.score(division)));
            }
        }
        found.order_by(|a, b| b.score.total_cmp(&a.score));
        found.truncate(MAX_KEPT);
        for scored in &mut found {
            let pitch = scored.division.pitch() as u32;
            scored.likeness = likeness(mask, axis, pitch);
            // Dense art is like itself at any distance.
            let by_chance = likeness(mask, axis, pitch / 2);
            let gain = ((scored.likeness - by_chance) / (1.1 - by_chance)).max(-0.5);
            let cuts = scored.used_cells as f32 - 1.0;
            scored.score += LIKENESS_WEIGHT * gain * cuts.powf(LIKENESS_POWER);
        }
        found.push(Scored {
            division: Division::whole(length),
            score: 0.0,
            used_cells: 1,
            likeness: 1.0,
        });
        found
    }

    /// `None` if it loses art, or cuts through too much.
    fn score(&self, division: Division) -> Option<Scored> {
        let lines_of =
            |index: usize| division.start_of(index)..division.start_of(index) + division.cell;
        let ink_in =
            |lines: Range<usize>| self.ink_before[lines.end] - self.ink_before[lines.start];
        let kept_ink: u64 = (0..division.count)
            .map(|index| ink_in(lines_of(index)))
            .sum();
        if 1000 * kept_ink < 999 * self.all_ink() {
            return None;
        }
        let is_used =
            |&index: &usize| 500 * division.count as u64 * ink_in(lines_of(index)) > kept_ink;
        let used: Vec<usize> = (0..division.count).filter(is_used).collect();
        let [_, .., last] = used[..] else {
            return None;
        };
        // Most of the cells would be the space round small frames.
        if last + 1 >= 2 * used.len() {
            return None;
        }
        let peak_in = |index: usize| {
            self.crossing[lines_of(index)]
                .iter()
                .fold(1, |peak, &own| peak.max(own)) as f32
        };
        let mut evidence = 0.0;
        let mut has_rail = true;
        for pair in used.windows(2) {
            let at = division.start_of(pair[0] + 1);
            let share = self.crossing[at] as f32 / (peak_in(pair[0]) * peak_in(pair[1])).sqrt();
            evidence += 1.0 - CROSSING_COST * share.sqrt();
            // Frames that only touch widen at once on both sides.
            let narrowest_beside = self.crossing[at - 2].min(self.crossing[at + 2]);
            has_rail &= self.crossing[at] > 0 && 4 * narrowest_beside <= 5 * self.crossing[at];
        }
        let cuts = used.len() as f32 - 1.0;
        if evidence / cuts < MIN_MEAN_CUT {
            return None;
        }
        let mut score = CUT_WEIGHT * evidence / cuts * cuts.powf(CUT_POWER) - division.oddness;
        score -= EMPTY_CELL_COST * (last + 1 - used.len()) as f32 / cuts.sqrt();
        score -= EMPTY_END_COST * (division.count - 1 - last).min(2) as f32;
        score += match division.cell {
            ..8 => -3.0,
            8..12 => -1.0,
            cell if cell.is_multiple_of(8) => ROUND_SIZE_BONUS,
            _ => 0.0,
        };
        if self.bands == 1 {
            score -= TOUCHING_COST;
        }
        let [first_ink, last_ink] = [used[0], last].map(|index| ink_in(lines_of(index)));
        let is_lopsided = 8 * first_ink.min(last_ink) < first_ink.max(last_ink);
        if cuts == 1.0 && (evidence < 0.5 || is_lopsided) {
            score -= LONE_CUT_COST;
        }
        if has_rail {
            score -= RAIL_COST * (cuts + 1.0).powf(CUT_POWER);
        }
        if self.bands == used.len() {
            score += BAND_WEIGHT;
        } else if self.bands >= 2 * used.len() {
            score -= BAND_WEIGHT;
        }
        Some(Scored {
            division,
            score,
            used_cells: used.len(),
            likeness: 0.0,
        })
    }
}

/// From 0 to 1: how much of the art lies on art when it is moved by `shift` px along `axis`.
fn likeness(mask: &Mask, axis: usize, shift: u32) -> f32 {
    let mut offset = [0, 0];
    offset[axis] = shift;
    let [x, y] = offset;
    let width = mask.bounds().w.saturating_sub(x).min(MAX_SAMPLE_SIDE);
    let height = mask.bounds().h.saturating_sub(y).min(MAX_SAMPLE_SIDE);
    let parts: [Bitmap; 2] =
        [(0, 0), (x, y)].map(|(x, y)| mask.bits().part(Region::new(x, y, width, height)));
    let [own, moved] = [parts[0].count(), parts[1].count()];
    // The smaller part counts for more, since a sheet's rows often end early.
    let usual = (3 * own.min(moved) + own.max(moved)) as f32 / 4.0;
    parts[0].count_shared(&parts[1]) as f32 / usual.max(1.0)
}
