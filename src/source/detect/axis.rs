//! Weighs the divisions of one axis against the picture.
//!
//! A division earns the evidence of each of its cuts, and more if the picture repeats at its pitch
//! or has its edges there. Sums over many cuts are scaled by the root of their number, as the
//! strength of independent evidence is.

use std::collections::HashMap;

use super::cuts::{Cut, CutScorer, MAX_BORDER, PrefixSums};
use super::division::Division;
use super::periodicity::Periodicity;
use super::profile::Profile;
use crate::sorting::Sorting;

/// In px. Repetition is looked for at pitches up to this.
const MAX_PITCH: usize = 1024;
/// Every division of x is joined with every one of y, so only the best are kept. The limit for each
/// count of cells keeps near copies of one division from crowding out its rivals.
const MAX_KEPT: usize = 400;
const MAX_KEPT_PER_COUNT: u32 = 24;

/// The share of all ink that may lie outside the cells.
const MAX_STRAY_INK: f32 = 0.001;
/// A cell with less than this share of the mean cell's ink is empty.
const MIN_CELL_INK: f32 = 0.0005;
/// Sheets often end in empty cells, and seldom have a whole empty row or column among the others.
const EMPTY_END_COST: f32 = 1.5;
const EMPTY_CELL_COST: f32 = 2.0;

/// Reading the cells as tiles that run into each other costs this much, and in a sparse picture
/// more.
const TILES_COST: f32 = 2.0;
const SPARSE_TILES_COST: f32 = 5.0;
const REPETITION_WEIGHT: f32 = 4.0;
/// Frames may well differ, so a picture that does not repeat counts against a pitch only so far.
const MIN_REPETITION: f32 = -0.5;

/// A division, with what the picture says for it.
#[derive(Clone, Copy)]
pub(crate) struct Weighed {
    pub(crate) division: Division,
    /// Before its oddness is taken off.
    pub(crate) score: f32,
    /// The mean evidence of its cuts.
    pub(crate) cut_evidence: f32,
}

/// The likeliest divisions, the whole length among them.
pub(crate) fn divisions(profile: &Profile) -> Vec<Weighed> {
    let axis = Axis::new(profile);
    let candidates = Division::candidates(profile.len());
    let mut found: Vec<Weighed> = candidates
        .filter_map(|division| axis.weigh(division))
        .collect();
    let net_score = |weighed: &Weighed| weighed.score - weighed.division.oddness;
    found.order_by(|a, b| net_score(b).total_cmp(&net_score(a)));

    let mut seen_per_count: HashMap<usize, u32> = HashMap::new();
    found.retain(|weighed| {
        let seen = seen_per_count.entry(weighed.division.count).or_default();
        *seen += 1;
        *seen <= MAX_KEPT_PER_COUNT
    });
    found.truncate(MAX_KEPT);

    let division = Division::whole(profile.len());
    found.push(Weighed {
        division,
        score: division.size_prior(),
        cut_evidence: 0.0,
    });
    found
}

struct Axis<'a> {
    profile: &'a Profile,
    ink: PrefixSums,
    cuts: CutScorer<'a>,
    periodicity: Periodicity,
    /// From [`Profile::mismatches`].
    mismatches: Vec<f32>,
}

impl<'a> Axis<'a> {
    fn new(profile: &'a Profile) -> Self {
        // A pitch is compared with the shifts up to half as large again.
        let max_shift = (profile.len() * 3 / 4).min(MAX_PITCH * 3 / 2);
        Self {
            profile,
            ink: PrefixSums::of(profile.ink.iter().copied()),
            cuts: CutScorer::new(profile),
            periodicity: Periodicity::of(profile, MAX_PITCH),
            mismatches: profile.mismatches(max_shift),
        }
    }

    /// `None` if the division leaves art outside its cells.
    fn weigh(&self, division: Division) -> Option<Weighed> {
        let Division {
            count,
            cell,
            margin,
            spacing,
            ..
        } = division;
        let length = self.profile.len();
        let all_ink = self.ink.between(0, length);
        let stray_ink = self.ink.between(0, margin) + self.ink.between(division.end(), length);
        let is_extruded = self.has_extruded_border(division);
        if stray_ink > MAX_STRAY_INK * all_ink && !is_extruded && !self.has_ruled_border(division) {
            return None;
        }

        let is_used = |index: usize| {
            let start = division.start_of(index);
            self.ink.between(start, start + cell) > MIN_CELL_INK * all_ink / count as f32
        };
        let last_used = (0..count).rfind(|&index| is_used(index))?;
        let mut score = division.size_prior();
        if last_used + 1 < count {
            score -= EMPTY_END_COST;
        }
        let mut evidence = 0.0;
        let mut cuts = 0.0_f32;
        for index in 0..last_used {
            if is_used(index) {
                let at = division.start_of(index) + cell;
                let may_be_extruded = is_extruded && spacing == 2 * margin;
                evidence += self.cuts.score(Cut {
                    at,
                    spacing,
                    cell,
                    may_be_extruded,
                });
                cuts += 1.0;
            } else {
                score -= EMPTY_CELL_COST;
            }
        }

        let as_sprites = evidence - cost_per_cut(cell) * cuts;
        let as_tiles = if spacing == 0 || is_extruded {
            self.score_as_tiles(division, last_used, cuts)
        } else {
            f32::MIN
        };
        let repetition = REPETITION_WEIGHT * self.repetition(division.pitch()) * cuts.sqrt();
        score += as_sprites.max(as_tiles) + repetition + self.periodicity.at(division.pitch());
        Some(Weighed {
            division,
            score,
            cut_evidence: evidence / cuts.max(1.0),
        })
    }

    /// Whether all that lies outside the cells is a thin drawn line.
    fn has_ruled_border(&self, division: Division) -> bool {
        let length = self.profile.len();
        let mut outside = (0..division.margin).chain(division.end()..length);
        division.margin.max(length - division.end()) <= MAX_BORDER
            && outside.all(|line| self.profile.ruled[line])
    }

    /// Whether both margins are thin copies of the lines next to them.
    fn has_extruded_border(&self, division: Division) -> bool {
        let length = self.profile.len();
        let margin = division.margin;
        let mut boundaries = (1..=margin).chain(division.end()..length);
        (1..=MAX_BORDER).contains(&margin)
            && length - division.end() == margin
            && boundaries.all(|at| self.profile.step[at] == 0.0)
    }

    /// Tiles often carry on across a seam, so their cuts may run through art. What speaks for them
    /// is that, on the whole, more changes at the cuts than elsewhere.
    fn score_as_tiles(&self, division: Division, last_used: usize, cuts: f32) -> f32 {
        let seams =
            (1..=last_used).map(|index| division.start_of(index) - division.spacing.div_ceil(2));
        let fullness = self.profile.fullness;
        fullness * self.periodicity.seams(seams)
            - TILES_COST
            - SPARSE_TILES_COST * (1.0 - fullness) * cuts.sqrt()
    }

    /// How much more like itself the picture is at this pitch than at others near it, up to 1.
    fn repetition(&self, pitch: usize) -> f32 {
        const SMOOTHING: f32 = 0.01;

        let radius = (pitch / 2).min(self.mismatches.len().saturating_sub(pitch + 1));
        if radius == 0 {
            return 0.0;
        }
        let mean = |shifts: &[f32]| shifts.iter().sum::<f32>() / shifts.len() as f32;
        let below = mean(&self.mismatches[pitch - radius..pitch]);
        let above = mean(&self.mismatches[pitch + 1..=pitch + radius]);
        let around = below.min(above);
        ((around - self.mismatches[pitch]) / (around + SMOOTHING)).max(MIN_REPETITION)
    }
}

/// What each cut must earn to be worth making. Tiny cells find gaps and seams in any texture.
fn cost_per_cut(cell: usize) -> f32 {
    match cell {
        ..8 => 2.0,
        8..12 => 0.8,
        _ => 0.3,
    }
}
