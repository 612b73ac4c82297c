//! Whether a picture's edges fall at regular places along one axis, as those of tiles do whatever the tiles show.

use super::profile::Profile;

pub(super) struct Rhythm {
    /// How far the step at each boundary stands out from its neighbours, in standard deviations.
    accents: Vec<f32>,
    /// For each pitch, the mean correlation between the accents of any two cells.
    likeness: Vec<f32>,
}

impl Rhythm {
    pub(super) fn of(profile: &Profile, largest_pitch: usize) -> Self {
        const REACH: usize = 3;
        let used = profile
            .ink
            .iter()
            .rposition(|&ink| ink > 0.0)
            .map_or(0, |last| last + 1);
        let steps: Vec<f32> = profile.step[..used]
            .iter()
            .map(|step| step.sqrt())
            .collect();
        let accent = |at: usize| {
            let around = &steps[at.saturating_sub(REACH).max(1)..used.min(at + REACH + 1)];
            if at == 0 {
                0.0
            } else {
                steps[at] - around.iter().sum::<f32>() / around.len() as f32
            }
        };
        let mut accents: Vec<f32> = (0..used).map(accent).collect();
        let deviation = (accents.iter().map(|accent| accent * accent).sum::<f32>() / used as f32)
            .sqrt()
            .max(1e-3);
        accents
            .iter_mut()
            .for_each(|accent| *accent = (*accent / deviation).clamp(-4.0, 4.0));
        let energy: f32 = accents.iter().map(|accent| accent * accent).sum();
        let likeness = |pitch: usize| {
            let mut folded = vec![0.0; pitch];
            accents.chunks(pitch).for_each(|cell| {
                folded
                    .iter_mut()
                    .zip(cell)
                    .for_each(|(sum, accent)| *sum += accent)
            });
            let shared = folded.iter().map(|sum| sum * sum).sum::<f32>() - energy;
            shared / (energy.max(1.0) * (used as f32 / pitch as f32 - 1.0).max(1.0))
        };
        Self {
            likeness: [0.0]
                .into_iter()
                .chain((1..=largest_pitch.min(used * 2 / 3)).map(likeness))
                .collect(),
            accents,
        }
    }

    /// The evidence for cells at this pitch. It peaks at the true pitch, above its multiples and its fractions.
    pub(super) fn at(&self, pitch: usize) -> f32 {
        let Some(&likeness) = self.likeness.get(pitch).filter(|&&likeness| likeness > 0.0) else {
            return 0.0;
        };
        let cells = self.accents.len() as f32 / pitch as f32;
        let doubled = self
            .likeness
            .get(2 * pitch)
            .filter(|_| cells >= 6.0)
            .map_or(likeness, |&doubled| doubled.max(likeness));
        // Neighbouring boundaries of large art are alike, and so tell less than their number.
        let pairs = (16.0 * pitch as f32).sqrt().min(pitch as f32) * cells * (cells - 1.0) / 2.0;
        let significance = likeness * (likeness / doubled).sqrt() * pairs.sqrt();
        3.0 * (significance.sqrt() - 1.2).max(0.0)
    }

    /// The evidence that these boundaries are seams.
    pub(super) fn seams(&self, boundaries: impl Iterator<Item = usize>) -> f32 {
        let (sum, count) = boundaries
            .filter_map(|at| self.accents.get(at))
            .fold((0.0, 0.0_f32), |(sum, count), accent| {
                (sum + accent, count + 1.0)
            });
        sum / count.max(1.0).sqrt()
    }
}
