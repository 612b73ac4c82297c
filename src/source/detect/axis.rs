//! Scores the ways to divide one axis into cells.

use super::profile::Profile;
use super::rhythm::Rhythm;

const SMALLEST_CELL: usize = 6;
/// Repetition is looked for at pitches up to this.
const LARGEST_PITCH: usize = 1024;
/// The most that one cut can earn.
const CLEAN: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Division {
    pub(super) count: u32,
    pub(super) cell: u32,
    pub(super) margin: u32,
    pub(super) spacing: u32,
    /// What the picture says for it.
    pub(super) score: f32,
    /// The mean evidence of its cuts.
    pub(super) evidence: f32,
    /// How rare such a margin, spacing or leftover is.
    pub(super) oddness: f32,
}

/// The likeliest divisions, the whole length among them.
pub(super) fn divisions(profile: &Profile) -> Vec<Division> {
    let (axis, length) = (Axis::new(profile), profile.len());
    let mut found = Vec::new();
    for (margin, spacing, oddness) in gutters() {
        for cell in SMALLEST_CELL..=length.saturating_sub(margin).min(8 * LARGEST_PITCH) {
            let count = (length - margin + spacing) / (cell + spacing);
            let leftover = length + spacing - margin - count * (cell + spacing);
            let oddness = match leftover {
                _ if count == 1 && (spacing > 0 || margin == 0) => continue,
                _ if leftover == margin => oddness,
                _ if leftover == spacing || leftover == 0 => oddness + 0.7,
                _ if oddness <= 1.5 && count > 1 => {
                    oddness + if length.is_power_of_two() { 2.5 } else { 5.0 }
                }
                _ => continue,
            };
            found.extend(
                axis.weigh(count, cell, margin, spacing)
                    .map(|division| Division {
                        oddness,
                        ..division
                    }),
            );
        }
    }
    found.sort_by(|a, b| (b.score - b.oddness).total_cmp(&(a.score - a.oddness)));
    let mut kept_of_count = std::collections::HashMap::<u32, u32>::new();
    found.retain(|division| {
        *kept_of_count
            .entry(division.count)
            .and_modify(|kept| *kept += 1)
            .or_default()
            < 24
    });
    found.truncate(400);
    let (cell, score) = (length as u32, size_leaning(length));
    found.push(Division {
        count: 1,
        cell,
        margin: 0,
        spacing: 0,
        score,
        evidence: 0.0,
        oddness: 0.0,
    });
    found
}

/// Margins and spacings, each with how rare it is.
fn gutters() -> impl Iterator<Item = (usize, usize, f32)> {
    const WIDTHS: [usize; 14] = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32];
    WIDTHS
        .into_iter()
        .flat_map(|margin| WIDTHS.map(|spacing| (margin, spacing)))
        .filter_map(|(margin, spacing)| {
            let usual = margin == 0 || margin == spacing || 2 * margin == spacing;
            let oddness = match margin.max(spacing) {
                0 => 0.0,
                1..=2 => 1.5,
                3..=4 => 2.5,
                _ => 3.5,
            };
            (usual || spacing == 0 || margin.max(spacing) <= 8).then_some((
                margin,
                spacing,
                oddness + if usual { 0.0 } else { 1.5 },
            ))
        })
}

fn size_leaning(cell: usize) -> f32 {
    match cell {
        ..8 => -2.0,
        8 => 0.0,
        _ if cell.is_power_of_two() => 1.2,
        _ if cell.is_multiple_of(8) => 0.6,
        _ => 0.0,
    }
}

struct Axis<'a> {
    profile: &'a Profile,
    /// Running sums of ink, of flow and of flow squared.
    sums: Vec<[f64; 3]>,
    /// For windows of 16, 32, 64 and more boundaries, each half over the next: a step that few there exceed.
    high_steps: Vec<Vec<f32>>,
    /// For each boundary, the width of the gap that it lies in, as a share of the usual gap.
    gap_shares: Vec<f32>,
    mismatches: Vec<f32>,
    rhythm: Rhythm,
}

impl<'a> Axis<'a> {
    fn new(profile: &'a Profile) -> Self {
        let mut sums = vec![[0.0; 3]];
        for (index, (&ink, &flow)) in profile.ink.iter().zip(&profile.flow).enumerate() {
            let [inks, flows, squares] = sums[index];
            sums.push([
                inks + f64::from(ink),
                flows + f64::from(flow),
                squares + f64::from(flow * flow),
            ]);
        }
        let high_steps = |window: usize| {
            let high = |middle: usize| {
                let around =
                    &profile.step[middle.saturating_sub(window / 2).max(1).min(profile.len())
                        ..profile.len().min(middle + window / 2)];
                let mut steps: Vec<f32> = around.to_vec();
                steps.sort_by(f32::total_cmp);
                // Seams come about twice in a window, and the bar stands just below them.
                steps
                    .iter()
                    .rev()
                    .nth((2 + window / 24).min(steps.len() / 4))
                    .copied()
                    .unwrap_or(0.0)
            };
            (0..profile.len() + window)
                .step_by(window / 2)
                .map(high)
                .collect()
        };
        Self {
            profile,
            sums,
            high_steps: (4..12).map(|power| high_steps(1 << power)).collect(),
            gap_shares: gap_shares(profile),
            rhythm: Rhythm::of(profile, LARGEST_PITCH),
            mismatches: profile.mismatches((profile.len() * 3 / 4).min(LARGEST_PITCH * 3 / 2)),
        }
    }

    fn sum(&self, which: usize, from: usize, to: usize) -> f32 {
        (self.sums[to][which] - self.sums[from][which]) as f32
    }

    /// `None` if the division leaves art outside its cells.
    fn weigh(&self, count: usize, cell: usize, margin: usize, spacing: usize) -> Option<Division> {
        let (pitch, length) = (cell + spacing, self.profile.len());
        let (start, end) = (
            |index: usize| margin + index * pitch,
            margin + count * pitch - spacing,
        );
        let (all_ink, outside) = (
            self.sum(0, 0, length),
            self.sum(0, 0, margin) + self.sum(0, end, length),
        );
        let ruled = (0..margin)
            .chain(end..length)
            .all(|line| self.profile.ruled[line])
            && margin.max(length - end) <= 4;
        let extruded = margin > 0
            && margin <= 4
            && length - end == margin
            && self.profile.step[1..=margin]
                .iter()
                .chain(&self.profile.step[end..length])
                .all(|&step| step == 0.0);
        if outside > 0.001 * all_ink && !ruled && !extruded {
            return None;
        }
        let used = |index: usize| {
            self.sum(0, start(index), start(index) + cell) > 0.0005 * all_ink / count as f32
        };
        let last_used = (0..count).rfind(|&index| used(index))?;
        let (mut total, mut cuts) = (0.0, 0.0);
        let mut score = size_leaning(cell) - if last_used + 1 < count { 1.5 } else { 0.0 };
        for index in 0..last_used {
            if used(index) {
                total += self.cut(
                    start(index) + cell,
                    spacing,
                    cell,
                    extruded && spacing == 2 * margin,
                );
                cuts += 1.0;
            } else {
                score -= 2.0;
            }
        }
        // Tiny cells find gaps and seams in any texture.
        let toll = if cell < 8 {
            2.0
        } else if cell < 12 {
            0.8
        } else {
            0.3
        };
        // Tiles often carry on across a seam, so where edges keep a rhythm, cuts through art count against it only so far.
        let seams = self
            .rhythm
            .seams((1..=last_used).map(|index| start(index) - spacing.div_ceil(2)));
        let as_tiles = if spacing == 0 || extruded {
            self.profile.fullness * seams
                - 2.0
                - 5.0 * (1.0 - self.profile.fullness) * f32::sqrt(cuts)
        } else {
            f32::MIN
        };
        score += (total - toll * cuts).max(as_tiles)
            + 4.0 * self.repetition(pitch) * f32::sqrt(cuts)
            + self.rhythm.at(pitch);
        let [count, cell, margin, spacing] =
            [count, cell, margin, spacing].map(|value| value as u32);
        Some(Division {
            count,
            cell,
            margin,
            spacing,
            score,
            evidence: total / cuts.max(1.0),
            oddness: 0.0,
        })
    }

    /// The evidence that a cell ends at `at` and the next starts `spacing` later.
    fn cut(&self, at: usize, spacing: usize, cell: usize, extruded: bool) -> f32 {
        let Profile {
            ink,
            step,
            flow,
            ruled,
            ..
        } = self.profile;
        let usual_flow = |from: usize| {
            Some(self.sum(2, from + 1, from + cell) / self.sum(1, from + 1, from + cell))
                .filter(|usual| *usual > 0.0)
        };
        let usual = match (usual_flow(at - cell), usual_flow(at + spacing)) {
            (Some(before), Some(after)) => (before * after).sqrt(),
            (before, after) => before.or(after).unwrap_or(1.0),
        };
        let through_gap = |crossed: f32, at: usize| {
            let worth = 0.4 + 0.6 * self.gap_shares[at];
            (CLEAN * if crossed == 0.0 { worth } else { 0.8 } - 5.5 * (crossed / usual).sqrt())
                .max(-4.0)
        };
        let along_seam = |at: usize| {
            let scale = ((2 * cell).ilog2().clamp(4, 11) - 4) as usize;
            let bar = self.high_steps[scale][(at + (4 << scale)) / (8 << scale)];
            (3.0 * ((step[at] + 0.01) / (bar + 0.02 * usual + 0.01)).ln()).clamp(-4.0, CLEAN)
        };
        let plain = |at: usize| through_gap(flow[at], at).max(along_seam(at));
        if spacing == 0 {
            return plain(at);
        }
        let (gutter, middle) = (at..at + spacing, at + spacing / 2);
        let inked = ink[gutter.clone()].iter().copied().fold(0.0, f32::max);
        if extruded
            && inked > 0.0
            && (at..=at + spacing).all(|boundary| boundary == middle || step[boundary] == 0.0)
        {
            return plain(middle).max(0.0) + 0.5;
        }
        if spacing <= 4
            && gutter.clone().all(|line| ruled[line])
            && step[at].min(step[at + spacing]) > 0.3 * inked
        {
            return CLEAN;
        }
        // Art that fills its cells right up to the gutter says that the gutter is real.
        let snug = if inked == 0.0 && ink[at - 1] > 0.0 && ink[at + spacing] > 0.0 {
            0.3
        } else {
            0.0
        };
        through_gap(2.0 * inked, middle) + snug
    }

    /// How much more like itself the picture is at this pitch than at others near it, up to 1.
    fn repetition(&self, pitch: usize) -> f32 {
        let reach = (pitch / 2).min(self.mismatches.len().saturating_sub(pitch + 1));
        if reach == 0 {
            return 0.0;
        }
        let mean = |shifts: &[f32]| shifts.iter().sum::<f32>() / shifts.len() as f32;
        let around = mean(&self.mismatches[pitch - reach..pitch])
            .min(mean(&self.mismatches[pitch + 1..=pitch + reach]));
        ((around - self.mismatches[pitch]) / (around + 0.01)).max(-0.5)
    }
}

fn gap_shares(profile: &Profile) -> Vec<f32> {
    let mut widths = vec![0.0; profile.flow.len()];
    let (mut start, mut sums) = (0, (0.0, 0.0));
    for stretch in profile.flow.chunk_by(|a, b| (*a == 0.0) == (*b == 0.0)) {
        let (end, width) = (start + stretch.len(), stretch.len() as f32);
        if stretch[0] == 0.0 {
            widths[start..end].fill(width);
            if start > 0 && end < profile.flow.len() {
                sums = (sums.0 + width * width, sums.1 + width);
            }
        }
        start = end;
    }
    let usual = (sums.0 + 1.0) / (sums.1 + 1.0);
    widths
        .into_iter()
        .map(|width| (2.0 * width / usual).min(1.0))
        .collect()
}
