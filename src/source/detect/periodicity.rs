//! Whether a picture's edges fall at regular places along one axis, as those of tiles do whatever
//! the tiles show.
//!
//! The steps between lines are high-pass filtered, and then folded at each pitch. At the true pitch
//! the seams pile up on each other, and the folded signal has more energy than chance would give
//! it.

use super::profile::Profile;

/// A boundary is compared with this many on either side.
const NEIGHBOURS: usize = 3;
/// In standard deviations. One hard edge must not outweigh all the seams.
const MAX_ACCENT: f32 = 4.0;
/// Keeps a featureless picture's rounding error from being scaled up.
const MIN_DEVIATION: f32 = 1e-3;

/// With fewer cells than this, too few would be left at twice the pitch to compare with.
const MIN_CELLS_TO_DOUBLE: f32 = 6.0;
/// Neighbouring boundaries of larger cells are alike, and so tell less than their number.
const MAX_INDEPENDENT_PITCH: f32 = 16.0;
/// The root of a pitch's significance earns this much for each unit above what chance gives.
const SIGNIFICANCE_WEIGHT: f32 = 3.0;
const CHANCE_LEVEL: f32 = 1.2;

pub(crate) struct Periodicity {
    /// How far the step at each boundary stands out from its neighbours, in standard deviations.
    accents: Vec<f32>,
    /// For each pitch, the mean correlation between the accents of any two cells.
    correlations: Vec<f32>,
}

impl Periodicity {
    pub(crate) fn of(profile: &Profile, max_pitch: usize) -> Self {
        let accents = accents(profile);
        let energy = sum_of_squares(&accents);
        // A pitch must leave room for at least a cell and a half.
        let pitches = 1..=max_pitch.min(accents.len() * 2 / 3);
        let mut correlations = vec![0.0];
        correlations.extend(pitches.map(|pitch| correlation(&accents, energy, pitch)));
        Self {
            accents,
            correlations,
        }
    }

    /// The evidence for cells at this pitch. It peaks at the true pitch, above its multiples and
    /// its fractions.
    pub(crate) fn at(&self, pitch: usize) -> f32 {
        let Some(&correlation) = self.correlations.get(pitch).filter(|&&found| found > 0.0) else {
            return 0.0;
        };
        let cells = self.accents.len() as f32 / pitch as f32;
        // Half the true pitch correlates too, but less well than its own double.
        let best_of_both = match self.correlations.get(2 * pitch) {
            Some(&doubled) if cells >= MIN_CELLS_TO_DOUBLE => doubled.max(correlation),
            _ => correlation,
        };
        let independent_boundaries = (MAX_INDEPENDENT_PITCH * pitch as f32)
            .sqrt()
            .min(pitch as f32);
        let compared_pairs = independent_boundaries * cells * (cells - 1.0) / 2.0;
        let significance =
            correlation * (correlation / best_of_both).sqrt() * compared_pairs.sqrt();
        SIGNIFICANCE_WEIGHT * (significance.sqrt() - CHANCE_LEVEL).max(0.0)
    }

    /// The evidence that these boundaries are seams: the z-score of their mean accent.
    pub(crate) fn seams(&self, boundaries: impl Iterator<Item = usize>) -> f32 {
        let mut sum = 0.0;
        let mut count = 0.0_f32;
        for accent in boundaries.filter_map(|at| self.accents.get(at)) {
            sum += accent;
            count += 1.0;
        }
        sum / count.max(1.0).sqrt()
    }
}

fn accents(profile: &Profile) -> Vec<f32> {
    let length = profile.used_len();
    let steps: Vec<f32> = profile.step[..length]
        .iter()
        .map(|step| step.sqrt())
        .collect();
    // Boundary 0 is the picture's edge, and says nothing.
    let mut accents = vec![0.0; length];
    for at in 1..length {
        let around = &steps[at.saturating_sub(NEIGHBOURS).max(1)..length.min(at + NEIGHBOURS + 1)];
        accents[at] = steps[at] - around.iter().sum::<f32>() / around.len() as f32;
    }
    let deviation = (sum_of_squares(&accents) / length as f32)
        .sqrt()
        .max(MIN_DEVIATION);
    for accent in &mut accents {
        *accent = (*accent / deviation).clamp(-MAX_ACCENT, MAX_ACCENT);
    }
    accents
}

/// The folded signal's energy is the cells' own, plus the product of every two of them.
fn correlation(accents: &[f32], energy: f32, pitch: usize) -> f32 {
    let mut folded = vec![0.0; pitch];
    for cell in accents.chunks(pitch) {
        for (sum, accent) in folded.iter_mut().zip(cell) {
            *sum += accent;
        }
    }
    let other_cells = accents.len() as f32 / pitch as f32 - 1.0;
    (sum_of_squares(&folded) - energy) / (energy.max(1.0) * other_cells.max(1.0))
}

fn sum_of_squares(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum()
}
