//! Two sprites that hit, and each test's verdict on them.

use super::outcome::Outcome;
use super::query::Test;
use crate::limits::MAX_SPRITES;

/// What one test says of a pair, and what the pixels make of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// No hit.
    Miss,
    /// No hit, though the pixels hit.
    MissedHit,
    /// The shapes only touch. Whether that is a hit depends on [`Touching`](crate::Touching).
    Touching,
    /// The shapes overlap and the pixels do not.
    FalseHit,
    /// A hit that the pixels confirm, or that they were not asked about.
    Hit,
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

/// Two sprites that some test calls a hit. Pairs order by their sprites.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
// From the top: each sprite's index, then the outcome. So sorting pairs is sorting numbers.
pub struct Pair(u64);

impl Pair {
    const INDEX_BITS: u32 = 24;
    const OUTCOME_BITS: u32 = u16::BITS;
    /// A filler for memory that is about to be written.
    pub(super) const BLANK: Self = Self(0);

    #[inline]
    pub(super) fn new(a: u32, b: u32, outcome: Outcome) -> Self {
        const { assert!(MAX_SPRITES < 1 << Self::INDEX_BITS) };
        let sprites = (u64::from(a.min(b)) << Self::INDEX_BITS) | u64::from(a.max(b));
        Self((sprites << Self::OUTCOME_BITS) | u64::from(outcome.0))
    }

    fn outcome(&self) -> Outcome {
        Outcome(self.0 as u16)
    }

    /// The sprites' indices, the lower first.
    pub fn sprites(&self) -> (usize, usize) {
        let sprites = self.0 >> Self::OUTCOME_BITS;
        let first = sprites >> Self::INDEX_BITS;
        let second = sprites % (1 << Self::INDEX_BITS);
        (first as usize, second as usize)
    }

    /// Whether `test` calls this a hit, or `None` if it was not run.
    pub fn hit(&self, test: Test) -> Option<bool> {
        let outcome = self.outcome();
        outcome
            .run()
            .contains(test)
            .then_some(outcome.hits().contains(test))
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
        self.outcome().touches().contains(test)
    }
}

impl std::fmt::Debug for Pair {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verdicts = Test::ALL.map(|test| self.verdict(test));
        out.debug_struct("Pair")
            .field("sprites", &self.sprites())
            .field("verdicts", &verdicts)
            .finish()
    }
}
