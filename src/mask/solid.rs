//! What makes a pixel solid.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::setters::setters;

/// Below this alpha nothing is plainly seen, however faint the rest of the art is.
const MIN_SEEN_ALPHA: u8 = 16;
/// The art's strength is the alpha that this share of its opacity reaches. A few bright pixels, such
/// as a ghost's eyes, do not set it.
const STRONGEST_SHARE: f64 = 0.1;

/// What makes a pixel solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Solid {
    /// The least alpha that is solid, from 1 (the default) to 255.
    pub threshold: u8,
    /// A colour that is clear whatever its alpha.
    pub color_key: Option<[u8; 3]>,
    /// Groups of fewer pixels than this are dropped. Pixels that meet at a corner are one group.
    pub min_island: u32,
    /// Raises each frame's threshold to half the alpha of its strongest parts. That leaves out glow,
    /// smoke and shadow, and keeps art that is see-through all over.
    #[serde(skip_serializing_if = "is_default")]
    pub auto_threshold: bool,
    /// Further colours that are clear.
    #[serde(skip_serializing_if = "is_default")]
    pub more_color_keys: ColorKeys,
    /// If there is one, no other colour is solid.
    #[serde(skip_serializing_if = "is_default")]
    pub only_color: Option<[u8; 3]>,
    /// By how much each channel may differ from a key, or from the only colour.
    #[serde(skip_serializing_if = "is_default")]
    pub color_tolerance: u8,
}

setters!(Solid {
    with_threshold: threshold as u8,
    with_color_key: color_key from Option<[u8; 3]>,
    with_min_island: min_island as u32,
    with_auto_threshold: auto_threshold as bool,
    with_more_color_keys: more_color_keys as ColorKeys,
    with_only_color: only_color from Option<[u8; 3]>,
    with_color_tolerance: color_tolerance as u8,
});

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for Solid {
    fn default() -> Self {
        Self {
            threshold: 1,
            color_key: None,
            min_island: 0,
            auto_threshold: false,
            more_color_keys: ColorKeys::default(),
            only_color: None,
            color_tolerance: 0,
        }
    }
}

impl Solid {
    pub(crate) fn color_keys(&self) -> impl Iterator<Item = [u8; 3]> {
        self.color_key
            .into_iter()
            .chain(self.more_color_keys.0.into_iter().flatten())
    }

    pub(crate) fn has_color_key(&self) -> bool {
        self.color_key.is_some() || self.more_color_keys.0[0].is_some()
    }

    /// Whether colours are cleared that one exact key would not clear.
    pub(crate) fn has_complex_keys(&self) -> bool {
        !is_default(&self.more_color_keys) || (self.color_key.is_some() && self.color_tolerance > 0)
    }

    /// Whether `pixel` has a colour key.
    pub(crate) fn is_keyed(&self, pixel: [u8; 4]) -> bool {
        self.has_color_key() && self.color_keys().any(|key| self.matches(pixel, key))
    }

    /// Whether the colour of `pixel` lets it be solid.
    pub(super) fn allows_color(&self, pixel: [u8; 4]) -> bool {
        !self.is_keyed(pixel)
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
        if !self.auto_threshold {
            return self.threshold.max(1);
        }
        if !self.has_color_key() && self.only_color.is_none() && is_strongest_opaque(rows.clone()) {
            return u8::MAX.div_ceil(2).max(self.threshold);
        }
        let mut opacities = [0u64; 256];
        for &pixel in rows
            .flatten()
            .filter(|&&pixel| pixel[3] > 0 && self.allows_color(pixel))
        {
            opacities[usize::from(pixel[3])] += u64::from(pixel[3]);
        }
        let wanted = STRONGEST_SHARE * opacities.iter().sum::<u64>() as f64;
        let mut reached = 0;
        let strength = (1..=u8::MAX).rev().find(|&alpha| {
            reached += opacities[usize::from(alpha)];
            reached as f64 >= wanted
        });
        let half = strength.unwrap_or(u8::MAX).div_ceil(2);
        half.max(MIN_SEEN_ALPHA).max(self.threshold)
    }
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
/// Up to 15 colours, each as red, green and blue.
///
/// ```
/// use spritebounds::{ColorKeys, Solid};
///
/// let mut solid = Solid::default();
/// solid.more_color_keys = ColorKeys::try_from(vec![[255, 0, 255], [0, 128, 128]])?;
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<[u8; 3]>", into = "Vec<[u8; 3]>")]
pub struct ColorKeys([Option<[u8; 3]>; Self::MAX]);

impl ColorKeys {
    const MAX: usize = 15;
}

impl TryFrom<Vec<[u8; 3]>> for ColorKeys {
    type Error = Error;

    fn try_from(colors: Vec<[u8; 3]>) -> Result<Self> {
        if colors.len() > Self::MAX {
            let cause = format!(
                "there are more colour keys than the limit of {}",
                Self::MAX + 1
            );
            return Err(Error::limit(cause).with_fix("cover like colours with a tolerance"));
        }
        Ok(Self(std::array::from_fn(|index| {
            colors.get(index).copied()
        })))
    }
}

impl From<ColorKeys> for Vec<[u8; 3]> {
    fn from(keys: ColorKeys) -> Self {
        keys.0.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cut_for_opaque_art_gives_the_histograms_threshold() {
        let plain = Solid {
            auto_threshold: true,
            ..Solid::default()
        };
        // A key that no pixel has changes nothing, and rules the short cut out.
        let keyed = Solid {
            color_key: Some([1; 3]),
            ..plain
        };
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
