//! The evidence that one cell ends and the next begins at some place along an axis.
//!
//! A cut is good if it runs through a gap, where little art carries on across it, or along a seam,
//! where more changes than nearly anywhere nearby. Between spaced cells it may also be a ruled grid
//! line, or the cells' own edge pixels repeated outwards, which packers call extrusion.

use super::profile::Profile;

/// The most that one cut can earn, and the most that it can lose.
const BEST_CUT: f32 = 3.0;
const WORST_CUT: f32 = -4.0;

/// The share of [`BEST_CUT`] that even the narrowest clear gap earns, and what a wide one adds.
/// Sprites have narrow gaps of their own, as between an arm and a body.
const NARROW_GAP_SHARE: f32 = 0.4;
const WIDE_GAP_SHARE: f32 = 0.6;
/// The share that a cut starts from when some art crosses it, and what the crossing then costs:
/// this much times the root of its share of the usual flow.
const CROSSED_SHARE: f32 = 0.8;
const CROSSING_COST: f32 = 5.5;

/// What a seam earns for each factor of e by which its step is above the bar.
const SEAM_WEIGHT: f32 = 3.0;
/// The bar rises by this share of the usual flow, so that a faint change in flat art is no seam.
const SEAM_FLOW_SHARE: f32 = 0.02;
/// Added to both sides of a ratio, so that nothing against nothing is even.
const SMOOTHING: f32 = 0.01;

/// Bars are kept for windows from 16 to 2048 boundaries: these powers of two.
const MIN_WINDOW_POWER: u32 = 4;
const MAX_WINDOW_POWER: u32 = 11;

/// In px. Ruled lines and extruded edges are no wider.
pub(crate) const MAX_BORDER: usize = 4;
/// Both sides of a ruled line must differ from it along this share of its length.
const MIN_RULE_CONTRAST: f32 = 0.3;
const EXTRUSION_BONUS: f32 = 0.5;
/// For art that fills its cells right up to an empty gutter, which says that the gutter is real.
const SNUG_BONUS: f32 = 0.3;

/// Running sums, so that the sum over any range takes one subtraction.
pub(crate) struct PrefixSums(Vec<f64>);

impl PrefixSums {
    pub(crate) fn of(values: impl Iterator<Item = f32>) -> Self {
        let mut sums = vec![0.0];
        let mut sum = 0.0;
        for value in values {
            sum += f64::from(value);
            sums.push(sum);
        }
        Self(sums)
    }

    pub(crate) fn between(&self, start: usize, end: usize) -> f32 {
        (self.0[end] - self.0[start]) as f32
    }
}

/// Where two cells meet.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    /// Where the first cell ends.
    pub(crate) at: usize,
    pub(crate) spacing: usize,
    pub(crate) cell: usize,
    /// Whether the picture's own border suggests that cells are extruded into the spacing.
    pub(crate) may_be_extruded: bool,
}

pub(crate) struct CutScorer<'a> {
    profile: &'a Profile,
    flow: PrefixSums,
    flow_squared: PrefixSums,
    /// For each size of window, and for windows half over each other: the step that a seam must
    /// beat.
    seam_bars: Vec<Vec<f32>>,
    /// For each boundary, from 0 to 1: how wide the gap that it lies in is, beside the usual gap.
    gap_widths: Vec<f32>,
}

impl<'a> CutScorer<'a> {
    pub(crate) fn new(profile: &'a Profile) -> Self {
        let powers = MIN_WINDOW_POWER..=MAX_WINDOW_POWER;
        Self {
            profile,
            flow: PrefixSums::of(profile.flow.iter().copied()),
            flow_squared: PrefixSums::of(profile.flow.iter().map(|flow| flow * flow)),
            seam_bars: powers.map(|power| seam_bars(profile, 1 << power)).collect(),
            gap_widths: gap_widths(profile),
        }
    }

    pub(crate) fn score(&self, cut: Cut) -> f32 {
        let Profile {
            ink,
            step,
            flow,
            ruled,
            ..
        } = self.profile;
        let usual_flow = self.usual_flow_around(cut);
        let at_boundary = |at: usize| {
            let as_gap = self.through_gap(at, flow[at], usual_flow);
            as_gap.max(self.along_seam(at, cut.cell, usual_flow))
        };
        if cut.spacing == 0 {
            return at_boundary(cut.at);
        }

        let start = cut.at;
        let end = cut.at + cut.spacing;
        let middle = cut.at + cut.spacing / 2;
        let gutter_ink = ink[start..end].iter().copied().fold(0.0, f32::max);
        let changes_only_in_middle =
            || (start..=end).all(|boundary| boundary == middle || step[boundary] == 0.0);
        if cut.may_be_extruded && gutter_ink > 0.0 && changes_only_in_middle() {
            return at_boundary(middle).max(0.0) + EXTRUSION_BONUS;
        }
        let is_ruled = cut.spacing <= MAX_BORDER && (start..end).all(|line| ruled[line]);
        if is_ruled && step[start].min(step[end]) > MIN_RULE_CONTRAST * gutter_ink {
            return BEST_CUT;
        }
        let is_snug = gutter_ink == 0.0 && ink[start - 1] > 0.0 && ink[end] > 0.0;
        // Art in a gutter is lost, so it counts double.
        self.through_gap(middle, 2.0 * gutter_ink, usual_flow)
            + if is_snug { SNUG_BONUS } else { 0.0 }
    }

    /// The geometric mean for the cells on the two sides.
    fn usual_flow_around(&self, cut: Cut) -> f32 {
        // Weighted by itself, so that a cell's clear margins do not lower it.
        let within_cell = |start: usize| {
            let end = start + cut.cell;
            let usual =
                self.flow_squared.between(start + 1, end) / self.flow.between(start + 1, end);
            (usual > 0.0).then_some(usual)
        };
        match (
            within_cell(cut.at - cut.cell),
            within_cell(cut.at + cut.spacing),
        ) {
            (Some(before), Some(after)) => (before * after).sqrt(),
            (before, after) => before.or(after).unwrap_or(1.0),
        }
    }

    fn through_gap(&self, at: usize, crossing: f32, usual_flow: f32) -> f32 {
        let share = if crossing == 0.0 {
            NARROW_GAP_SHARE + WIDE_GAP_SHARE * self.gap_widths[at]
        } else {
            CROSSED_SHARE
        };
        (BEST_CUT * share - CROSSING_COST * (crossing / usual_flow).sqrt()).max(WORST_CUT)
    }

    /// The step is held against the nearest window of one to two cells.
    fn along_seam(&self, at: usize, cell: usize, usual_flow: f32) -> f32 {
        let power = (2 * cell).ilog2().clamp(MIN_WINDOW_POWER, MAX_WINDOW_POWER);
        let half_window = 1 << (power - 1);
        let bars = &self.seam_bars[(power - MIN_WINDOW_POWER) as usize];
        let bar = bars[(at + half_window / 2) / half_window] + SEAM_FLOW_SHARE * usual_flow;
        let ratio = (self.profile.step[at] + SMOOTHING) / (bar + SMOOTHING);
        (SEAM_WEIGHT * ratio.ln()).clamp(WORST_CUT, BEST_CUT)
    }
}

/// For windows of `window` boundaries, each half over the next: a step that few there exceed.
fn seam_bars(profile: &Profile, window: usize) -> Vec<f32> {
    // Seams come about twice in a window, and the bar stands just below them.
    let allowed_above = 2 + window / 24;
    let bar_around = |middle: usize| {
        let start = middle.saturating_sub(window / 2).max(1).min(profile.len());
        let end = profile.len().min(middle + window / 2);
        let mut steps = profile.step[start..end].to_vec();
        steps.sort_by(|a, b| b.total_cmp(a));
        steps
            .get(allowed_above.min(steps.len() / 4))
            .copied()
            .unwrap_or(0.0)
    };
    (0..profile.len() + window)
        .step_by(window / 2)
        .map(bar_around)
        .collect()
}

/// A gap of half the usual width or more counts as 1.
fn gap_widths(profile: &Profile) -> Vec<f32> {
    let mut widths = vec![0.0; profile.flow.len()];
    let mut sum = 0.0;
    let mut sum_of_squares = 0.0;
    let mut start = 0;
    for stretch in profile.flow.chunk_by(|a, b| (*a == 0.0) == (*b == 0.0)) {
        let end = start + stretch.len();
        if stretch[0] == 0.0 {
            let width = stretch.len() as f32;
            widths[start..end].fill(width);
            // The picture's own margins are no gaps between cells.
            if start > 0 && end < profile.flow.len() {
                sum += width;
                sum_of_squares += width * width;
            }
        }
        start = end;
    }
    // Weighted by width, so that many hairline gaps do not set it.
    let usual = (sum_of_squares + 1.0) / (sum + 1.0);
    widths
        .into_iter()
        .map(|width| (2.0 * width / usual).min(1.0))
        .collect()
}
