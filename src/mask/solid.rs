//! What makes a pixel solid.

use crate::setters::setters;

/// Below this alpha nothing is plainly seen, however faint the rest of the art is.
const MIN_SEEN_ALPHA: u8 = 16;
/// The art's strength is the alpha that this share of its opacity reaches. A few bright pixels, such
/// as a ghost's eyes, do not set it.
const STRONGEST_SHARE: f64 = 0.1;

/// The least alpha that is solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threshold {
    /// This one, from 1 (the default) to 255.
    Alpha(u8),
    /// For each frame, half the alpha of its strongest parts. That leaves out glow, smoke and
    /// shadow, and keeps art that is see-through all over.
    Auto,
}

impl Default for Threshold {
    fn default() -> Self {
        Self::Alpha(1)
    }
}

impl From<u8> for Threshold {
    fn from(alpha: u8) -> Self {
        Self::Alpha(alpha)
    }
}

/// What makes a pixel solid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solid {
    /// The least alpha that is solid.
    pub threshold: Threshold,
    /// Colours that are clear whatever their alpha, each as red, green and blue.
    pub color_keys: Vec<[u8; 3]>,
    /// Colours that are drawn, and are not solid.
    pub skipped_colors: Vec<[u8; 3]>,
    /// If there is one, no other colour is solid.
    pub only_color: Option<[u8; 3]>,
    /// By how much each channel may differ from a key, or from the only colour.
    pub color_tolerance: u8,
    /// Groups of fewer pixels than this are dropped. Pixels that meet at a corner are one group.
    pub min_island: u32,
}

setters!(Solid {
    with_threshold: threshold from Threshold,
    with_color_keys: color_keys from Vec<[u8; 3]>,
    with_skipped_colors: skipped_colors from Vec<[u8; 3]>,
    with_only_color: only_color from Option<[u8; 3]>,
    with_color_tolerance: color_tolerance as u8,
    with_min_island: min_island as u32,
});

impl Solid {
    /// No pixel with less alpha is solid, whatever the frame.
    pub(crate) fn least_alpha(&self) -> u8 {
        match self.threshold {
            Threshold::Alpha(alpha) => alpha.max(1),
            Threshold::Auto => 1,
        }
    }

    pub(crate) fn has_color_key(&self) -> bool {
        !self.color_keys.is_empty()
    }

    /// Whether some colours that are drawn are not solid.
    pub(crate) fn limits_colors(&self) -> bool {
        self.only_color.is_some() || !self.skipped_colors.is_empty()
    }

    /// Whether colours are cleared that one exact key would not clear.
    pub(crate) fn has_complex_keys(&self) -> bool {
        self.color_keys.len() > 1 || (self.has_color_key() && self.color_tolerance > 0)
    }

    /// Whether `pixel` has a colour key.
    pub(crate) fn is_keyed(&self, pixel: [u8; 4]) -> bool {
        self.color_keys.iter().any(|&key| self.matches(pixel, key))
    }

    /// Whether the colour of `pixel` lets it be solid.
    pub(super) fn allows_color(&self, pixel: [u8; 4]) -> bool {
        !self.is_keyed(pixel)
            && !self
                .skipped_colors
                .iter()
                .any(|&color| self.matches(pixel, color))
            && self
                .only_color
                .is_none_or(|color| self.matches(pixel, color))
    }

    fn matches(&self, pixel: [u8; 4], color: [u8; 3]) -> bool {
        color
            .iter()
            .zip(pixel)
            .all(|(&ours, theirs)| ours.abs_diff(theirs) <= self.color_tolerance)
    }

    /// The least alpha that is solid in a frame with these pixels.
    pub(super) fn threshold_for<'a>(
        &self,
        rows: impl Iterator<Item = &'a [[u8; 4]]> + Clone,
    ) -> u8 {
        if self.threshold != Threshold::Auto {
            return self.least_alpha();
        }
        let takes_any_color = !self.has_color_key() && !self.limits_colors();
        if takes_any_color && is_strongest_opaque(rows.clone()) {
            return u8::MAX.div_ceil(2);
        }
        let mut opacities = [0u64; 256];
        for row in rows {
            for &pixel in row {
                if pixel[3] > 0 && (takes_any_color || self.allows_color(pixel)) {
                    opacities[usize::from(pixel[3])] += u64::from(pixel[3]);
                }
            }
        }
        auto_threshold(&opacities)
    }
}

/// [`Threshold::Auto`] for art whose pixels of each alpha add up to these opacities.
pub(crate) fn auto_threshold(opacities: &[u64; 256]) -> u8 {
    let wanted = STRONGEST_SHARE * opacities.iter().sum::<u64>() as f64;
    let mut reached = 0;
    let strength = (1..=u8::MAX).rev().find(|&alpha| {
        reached += opacities[usize::from(alpha)];
        reached as f64 >= wanted
    });
    let half = strength.unwrap_or(u8::MAX).div_ceil(2);
    half.max(MIN_SEEN_ALPHA)
}

/// Whether opaque pixels set the art's strength, as they do in most art. Two sums tell that many
/// times faster than a histogram.
fn is_strongest_opaque<'a>(rows: impl Iterator<Item = &'a [[u8; 4]]>) -> bool {
    /// So many alphas add up within 32 bits, which keeps the loop vectorised.
    const MAX_STRETCH: usize = 1 << 16;

    let mut opacity = 0u64;
    let mut opaque_pixels = 0u64;
    for stretch in rows.flat_map(|row| row.chunks(MAX_STRETCH)) {
        let alphas = || stretch.iter().map(|&pixel| u32::from_le_bytes(pixel) >> 24);
        opacity += u64::from(alphas().sum::<u32>());
        opaque_pixels += u64::from(alphas().map(|alpha| u32::from(alpha == 255)).sum::<u32>());
    }
    (255 * opaque_pixels) as f64 >= STRONGEST_SHARE * opacity as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_for_opaque_art_gives_the_histograms_threshold() {
        let plain = Solid::default().with_threshold(Threshold::Auto);
        // A key that no pixel has changes nothing, and rules the short cut out.
        let keyed = plain.clone().with_color_keys([[1; 3]]);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let opaque_share = rng.f64() * 0.2;
            let pixel = |_| {
                [
                    0,
                    0,
                    0,
                    if rng.f64() < opaque_share {
                        255
                    } else {
                        rng.u8(..)
                    },
                ]
            };
            let row: Vec<[u8; 4]> = (0..40).map(pixel).collect();
            assert_eq!(
                plain.threshold_for(row.chunks(7)),
                keyed.threshold_for(row.chunks(7))
            );
        }
    }
}
