//! What a search is asked, and what it answers.

use serde::Serialize;

use crate::limits::MAX_SPRITES;

/// A way to decide whether two sprites collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Test {
    /// Their rects.
    Rect,
    /// Their circles.
    Circle,
    /// Their solid pixels, which hit when they share area.
    Pixel,
}

impl Test {
    pub(crate) const ALL: [Self; 3] = [Self::Rect, Self::Circle, Self::Pixel];

    /// The name used in flags and in JSON.
    pub fn name(self) -> &'static str {
        ["rect", "circle", "pixel"][self as usize]
    }
}

/// Whether shapes that only touch count as a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Touching {
    /// Touching rects hit and touching circles miss.
    #[default]
    Classic,
    /// Both hit.
    Hit,
    /// Both miss.
    Miss,
}

/// Which tests to run, and on which pairs. The default is all three tests on every pair.
#[derive(Clone, Debug)]
pub struct Query {
    pub(super) tests: [bool; 3],
    pub(super) touching: Touching,
    pub(super) between: Option<[Vec<usize>; 2]>,
}

impl Default for Query {
    fn default() -> Self {
        Self::new(&Test::ALL)
    }
}

impl Query {
    /// Runs only `tests`.
    pub fn new(tests: &[Test]) -> Self {
        let tests = Test::ALL.map(|test| tests.contains(&test));
        Self {
            tests,
            touching: Touching::default(),
            between: None,
        }
    }

    /// Sets the rule for shapes that only touch.
    pub fn touching(self, touching: Touching) -> Self {
        Self { touching, ..self }
    }

    /// Keeps only pairs with one sprite from each list of sprite indices. The lists may overlap.
    pub fn between(self, first: Vec<usize>, second: Vec<usize>) -> Self {
        Self {
            between: Some([first, second]),
            ..self
        }
    }

    /// Whether `test` is run.
    pub fn runs(&self, test: Test) -> bool {
        self.tests[test as usize]
    }
}

/// What one test says of a pair, and what the pixels make of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// No hit.
    Miss,
    /// No hit, though the pixels hit.
    MissedHit,
    /// The shapes only touch. Whether that is a hit depends on [`Touching`].
    Touching,
    /// The shapes overlap and the pixels do not.
    FalseHit,
    /// A hit that the pixels confirm, or that they were not asked about.
    Hit,
}

/// One bit for each test, as `1 << test`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Outcome {
    pub(super) overlap: u8,
    pub(super) touch: u8,
    pub(super) hit: u8,
    pub(super) run: u8,
}

pub(super) const PIXEL: u8 = 1 << Test::Pixel as u8;

/// Two sprites that some test calls a hit. Pairs order by their sprites.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
// From the top: 24 bits for each sprite's index, then the packed outcome.
pub struct Pair(u64);

impl std::fmt::Debug for Pair {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verdicts = Test::ALL.map(|test| self.verdict(test));
        out.debug_struct("Pair")
            .field("sprites", &self.sprites())
            .field("verdicts", &verdicts)
            .finish()
    }
}

impl Outcome {
    /// The low bits of a [`Pair`], or 0 if no test calls it a hit.
    pub(super) fn packed(self) -> u16 {
        if self.hit == 0 {
            0
        } else {
            u16::from_le_bytes([self.hit | self.touch << 4, self.run])
        }
    }
}

impl Pair {
    pub(super) const BLANK: Self = Self(0);

    pub(super) fn new(a: u32, b: u32, outcome: u16) -> Self {
        const { assert!(MAX_SPRITES < 1 << 24) };
        Self(u64::from(a.min(b)) << 40 | u64::from(a.max(b)) << 16 | u64::from(outcome))
    }

    /// The sprites' indices, the lower first.
    pub fn sprites(&self) -> (usize, usize) {
        ((self.0 >> 40) as usize, (self.0 >> 16) as usize % (1 << 24))
    }

    /// Whether `test` calls this a hit, or `None` if it was not run.
    pub fn hit(&self, test: Test) -> Option<bool> {
        let bits = self.0 >> test as u8;
        (bits >> 8 & 1 == 1).then_some(bits & 1 == 1)
    }

    /// The verdict of `test`, or `None` if it was not run.
    pub fn verdict(&self, test: Test) -> Option<Verdict> {
        Some(match (self.hit(test)?, self.hit(Test::Pixel)) {
            (false, Some(true)) => Verdict::MissedHit,
            _ if self.touches(test) => Verdict::Touching,
            (false, _) => Verdict::Miss,
            (true, Some(false)) => Verdict::FalseHit,
            (true, _) => Verdict::Hit,
        })
    }

    /// Whether the shapes of `test` only touch.
    pub fn touches(&self, test: Test) -> bool {
        self.0 >> (4 + test as u8) & 1 == 1
    }
}

/// A count for the rect and one for the circle; `None` for a test that was not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ShapeCounts {
    /// For rects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rect: Option<u64>,
    /// For circles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub circle: Option<u64>,
}

/// Counts over the pairs that some test calls a hit. A test that was not run has `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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
    /// Pairs whose shapes overlap while their pixels do not. Needs the pixel test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub false_hits: Option<ShapeCounts>,
    /// Pairs whose shapes only touch.
    pub touching: ShapeCounts,
}

impl Summary {
    /// How many pairs hit by `test`, or `None` if it was not run.
    pub fn hits(&self, test: Test) -> Option<u64> {
        [self.rect, self.circle, self.pixel][test as usize]
    }

    /// From how many pairs there are of each outcome.
    pub(super) fn new(
        sprites: usize,
        query: &Query,
        outcomes: impl Iterator<Item = (Outcome, u64)> + Clone,
    ) -> Self {
        let count = |test: Test, bits: fn(Outcome) -> u8| {
            let matching = outcomes
                .clone()
                .filter(|&(outcome, _)| outcome.hit != 0 && bits(outcome) & 1 << test as u8 != 0);
            query
                .runs(test)
                .then(|| matching.map(|(_, pairs)| pairs).sum())
        };
        let both = |bits| ShapeCounts {
            rect: count(Test::Rect, bits),
            circle: count(Test::Circle, bits),
        };
        let [rect, circle, pixel] = Test::ALL.map(|test| count(test, |outcome| outcome.hit));
        let false_hits = pixel.map(|_| {
            both(|outcome| {
                if outcome.hit & PIXEL == 0 {
                    outcome.overlap
                } else {
                    0
                }
            })
        });
        Self {
            sprites,
            rect,
            circle,
            pixel,
            false_hits,
            touching: both(|outcome| outcome.touch),
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(match self {
            Self::Miss => "no hit",
            Self::MissedHit => "MISSED hit",
            Self::Touching => "touching",
            Self::FalseHit => "FALSE hit",
            Self::Hit => "hit",
        })
    }
}
