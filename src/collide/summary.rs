//! Counts of hits.

use serde::Serialize;

use super::outcome::{Outcome, Overlaps};
use super::query::{Query, Test};

/// A count for each test of shapes; `None` for a test that was not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct ShapeCounts {
    /// For rects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<u64>,
    /// For circles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub circle: Option<u64>,
    /// For hitboxes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hitbox: Option<u64>,
}

/// Pairs whose pixels overlap while their shapes do not hit. Rects and circles hold all of the art,
/// so only hitboxes are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct MissedHits {
    /// For hitboxes.
    pub hitbox: u64,
}

/// Counts over the pairs that some test calls a hit. A test that was not run has `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// How many sprites the world holds.
    pub sprites: usize,
    /// Pairs that hit by rect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<u64>,
    /// Pairs that hit by circle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub circle: Option<u64>,
    /// Pairs that hit by pixel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixel: Option<u64>,
    /// Pairs that hit by hitbox.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hitbox: Option<u64>,
    /// Pairs whose shapes overlap while their pixels do not. Needs the pixel test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub false_hits: Option<ShapeCounts>,
    /// Needs the hitbox test and the pixel test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missed_hits: Option<MissedHits>,
    /// Pairs whose shapes only touch.
    pub touching: ShapeCounts,
}

impl Summary {
    /// How many pairs hit by `test`, or `None` if it was not run.
    pub fn hits(&self, test: Test) -> Option<u64> {
        match test {
            Test::Rect => self.rect,
            Test::Circle => self.circle,
            Test::Pixel => self.pixel,
            Test::Hitbox => self.hitbox,
        }
    }

    /// `counts` says how many pairs there are with each value of [`Overlaps`].
    pub(super) fn new(sprites: usize, query: &Query, counts: &[u64; Overlaps::COUNT]) -> Self {
        type Filter = fn(Test, Overlaps, Outcome) -> bool;
        let is_hit: Filter = |test, _, outcome| outcome.hits().contains(test);
        let is_touch: Filter = |test, _, outcome| outcome.touches().contains(test);
        let is_false_hit: Filter = |test, overlaps, outcome| {
            overlaps.overlapping().contains(test) && !outcome.hits().contains(Test::Pixel)
        };

        let is_missed_hit: Filter = |test, _, outcome| {
            outcome.hits().contains(Test::Pixel) && !outcome.hits().contains(test)
        };

        let occurring: Vec<(usize, u64)> = counts
            .iter()
            .copied()
            .enumerate()
            .filter(|&(_, pairs)| pairs > 0)
            .collect();
        let count = |test: Test, matches: Filter| {
            let mut total = 0;
            for &(index, pairs) in &occurring {
                let overlaps = Overlaps::from_index(index);
                let outcome = Outcome::new(overlaps, query);
                if outcome.has_any_hit() && matches(test, overlaps, outcome) {
                    total += pairs;
                }
            }
            query.runs(test).then_some(total)
        };
        let by_shape = |matches: Filter| ShapeCounts {
            rect: count(Test::Rect, matches),
            circle: count(Test::Circle, matches),
            hitbox: count(Test::Hitbox, matches),
        };
        Self {
            sprites,
            rect: count(Test::Rect, is_hit),
            circle: count(Test::Circle, is_hit),
            pixel: count(Test::Pixel, is_hit),
            hitbox: count(Test::Hitbox, is_hit),
            missed_hits: count(Test::Hitbox, is_missed_hit)
                .filter(|_| query.runs(Test::Pixel))
                .map(|hitbox| MissedHits { hitbox }),
            false_hits: query.runs(Test::Pixel).then(|| by_shape(is_false_hit)),
            touching: by_shape(is_touch),
        }
    }
}
