//! Masks made from other masks.

use super::islands::Islands;
use super::{Bitmap, Mask, Region};

/// An island with under one part in this many of the largest one's pixels is a speck.
const SPECK_SHARE: u64 = 25;

impl Mask {
    /// Another mask on the same canvas. `bits` covers this one's rect.
    pub(crate) fn with_bits(&self, bits: Bitmap) -> Self {
        Self::from_bitmap(bits).on_canvas(self.size, self.bounds.x, self.bounds.y)
    }

    /// With every clear area made solid that has no way out.
    pub(crate) fn with_holes_filled(&self) -> Self {
        // Clear pixels that meet only at a corner are not joined, since the solid ones there are.
        let (width, height) = (self.bits.width(), self.bits.height());
        let mut unreached = self.bits.inverted();
        let mut filled = Bitmap::full(width, height);
        // Stretches of rows that the outside reaches, if they are clear. At first these are the border.
        let mut front = Vec::new();
        for y in 0..height {
            if y == 0 || y == height - 1 {
                front.push((y, 0..width));
            } else {
                front.extend([(y, 0..1), (y, width - 1..width)]);
            }
        }
        while let Some((y, reached)) = front.pop() {
            let first = unreached.seek(y, reached.start, true);
            if first >= reached.end {
                continue;
            }
            let start = self.bits.last_before(y, first).map_or(0, |solid| solid + 1);
            let end = self.bits.seek(y, first, true);
            unreached.clear(y, start..end);
            filled.clear(y, start..end);
            front.push((y, end..reached.end));
            for next in [y.wrapping_sub(1), y + 1] {
                if next < height {
                    front.push((next, start..end));
                }
            }
        }
        self.with_bits(filled)
    }

    /// Without the islands that are tiny beside its largest.
    pub(crate) fn without_specks(&self) -> Self {
        let islands = Islands::find(self, 0);
        let largest = islands.most_pixels();
        islands.kept(self, |island| island.pixels * SPECK_SHARE >= largest)
    }

    /// The largest island that is left when thin parts are taken off: those that hold no square of
    /// this `share` of the side of the largest square in the mask.
    pub(crate) fn bulk(&self, share: f64) -> Self {
        let [width, height] = [self.bits.width(), self.bits.height()];
        // For each pixel, the side of the largest square that has it as its bottom-right corner.
        let mut sides = vec![0u32; (width + 1) * (height + 1)];
        let at = |x: usize, y: usize| y * (width + 1) + x;
        for y in 0..height {
            for x in self.bits.runs(y).flatten() {
                sides[at(x + 1, y + 1)] = 1 + sides[at(x, y)]
                    .min(sides[at(x + 1, y)])
                    .min(sides[at(x, y + 1)]);
            }
        }
        let largest = sides.iter().copied().max().unwrap_or(0);
        let side = ((f64::from(largest) * share).ceil() as usize).max(1);
        let mut thick = Bitmap::new(width, height);
        for y in 0..height {
            let corners =
                Bitmap::from_fn(width, 1, |x, _| sides[at(x + 1, y + 1)] as usize >= side);
            for run in corners.runs(0) {
                for row in y + 1 - side..=y {
                    thick.fill(row, run.start + 1 - side..run.end);
                }
            }
        }
        let thick = self.with_bits(thick);
        let islands = Islands::find(&thick, 0);
        let most = islands.most_pixels();
        islands.kept(&thick, |island| island.pixels == most)
    }

    /// The pixels that are solid in at least `quorum` of `masks`, which have one canvas.
    pub(crate) fn shared_by(masks: &[Self], quorum: usize) -> Self {
        let all = Self::union(masks);
        let (left, top) = (all.bounds.x, all.bounds.y);
        let Region { w, h, .. } = all.bounds;
        let mut bits = Bitmap::new(w as usize, h as usize);
        // Each run marks where the count steps up and down along its row.
        let mut steps = vec![0; w as usize + 1];
        for y in 0..h {
            steps.fill(0);
            for mask in masks
                .iter()
                .filter(|mask| (mask.bounds.y..mask.bounds.bottom()).contains(&(top + y)))
            {
                let shift = (mask.bounds.x - left) as usize;
                for run in mask.bits.runs((top + y - mask.bounds.y) as usize) {
                    steps[run.start + shift] += 1;
                    steps[run.end + shift] -= 1;
                }
            }
            let mut count: isize = 0;
            for (x, step) in steps[..w as usize].iter().enumerate() {
                count += step;
                if count >= quorum as isize {
                    bits.set(x, y as usize);
                }
            }
        }
        all.with_bits(bits)
    }

    /// What [`Threshold::Auto`](super::Threshold::Auto) would leave of it, if that is less but not
    /// nothing. `alpha` is asked only about solid pixels.
    pub(crate) fn visible_part(&self, alpha: impl Fn(u32, u32) -> u8) -> Option<Self> {
        let mut opacities = [0u64; 256];
        for (x, y) in self.solid_pixels() {
            let own = alpha(x, y);
            opacities[usize::from(own)] += u64::from(own);
        }
        let threshold = super::solid::auto_threshold(&opacities);
        let (faint, visible) = opacities.split_at(threshold.into());
        let has_both = [faint, visible]
            .iter()
            .all(|sums| sums.iter().any(|&sum| sum > 0));
        has_both.then(|| self.filtered(|x, y| alpha(x, y) >= threshold))
    }

    /// The solid pixels that `keeps`, which is given their places on the canvas.
    pub(crate) fn filtered(&self, keeps: impl Fn(u32, u32) -> bool) -> Self {
        let Region {
            x: left, y: top, ..
        } = self.bounds;
        self.with_bits(Bitmap::from_fn(
            self.bits.width(),
            self.bits.height(),
            |x, y| self.bits.get(x, y) && keeps(left + x as u32, top + y as u32),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holes_are_what_a_flood_from_outside_cannot_reach() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let mask = Mask::from_fn(9, 8, |_, _| rng.bool());
            let mut outside = vec![[-1, -1]];
            let mut next = 0;
            while let Some(&[x, y]) = outside.get(next) {
                for place @ [x, y] in [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]] {
                    let is_near = place.iter().all(|at| (-1..10).contains(at));
                    if is_near && !mask.get(x as u32, y as u32) && !outside.contains(&place) {
                        outside.push(place);
                    }
                }
                next += 1;
            }
            let expected = Mask::from_fn(9, 8, |x, y| !outside.contains(&[x as i32, y as i32]));
            assert_eq!(mask.with_holes_filled(), expected);
        }
    }
}
