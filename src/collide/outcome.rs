//! What the tests find out about one pair, in a few bits.

use super::query::{Query, Test, Touching};

/// Some of the tests, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct TestSet(u8);

impl TestSet {
    const BITS: u32 = Test::ALL.len() as u32;

    fn from_fn(holds: impl Fn(Test) -> bool) -> Self {
        let bits = Test::ALL.map(|test| u8::from(holds(test)) << test as u8);
        Self(bits.iter().sum())
    }

    /// From the lowest four of `bits`.
    #[inline]
    fn from_bits(bits: u16) -> Self {
        Self(bits as u8 % (1 << Self::BITS))
    }

    #[inline]
    pub(super) fn contains(self, test: Test) -> bool {
        self.0 & (1 << test as u8) != 0
    }
}

/// By which tests a pair overlaps, and by which it only touches, whatever the query.
///
/// There are so few values that pairs are counted in a table of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Overlaps(u8);

impl Overlaps {
    /// Each test has a bit for overlapping, and one for touching.
    pub(super) const COUNT: usize = 1 << (2 * TestSet::BITS);

    pub(super) fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub(super) fn record(&mut self, test: Test, overlaps: bool, touches: bool) {
        let bits = u8::from(overlaps) | (u8::from(touches) << TestSet::BITS);
        self.0 |= bits << test as u8;
    }

    pub(super) fn overlapping(self) -> TestSet {
        TestSet::from_bits(self.0.into())
    }

    fn touching(self) -> TestSet {
        TestSet::from_bits((self.0 >> TestSet::BITS).into())
    }
}

/// What a query makes of a pair's [`Overlaps`]: three sets of tests, four bits apart.
#[derive(Clone, Copy)]
pub(super) struct Outcome(pub(super) u16);

impl Outcome {
    const TOUCH_SHIFT: u32 = 4;
    const RUN_SHIFT: u32 = 8;

    pub(super) fn new(overlaps: Overlaps, query: &Query) -> Self {
        let touch_is_a_hit = |test: Test| match query.touching {
            Touching::Classic => test == Test::Rect,
            Touching::Hit => true,
            Touching::Miss => false,
        };
        let run = TestSet::from_fn(|test| query.runs(test));
        let touches =
            TestSet::from_fn(|test| run.contains(test) && overlaps.touching().contains(test));
        let hits = TestSet::from_fn(|test| {
            let overlaps = run.contains(test) && overlaps.overlapping().contains(test);
            overlaps || (touches.contains(test) && touch_is_a_hit(test))
        });
        let [hits, touches, run] = [hits, touches, run].map(|set| u16::from(set.0));
        Self(hits | (touches << Self::TOUCH_SHIFT) | (run << Self::RUN_SHIFT))
    }

    /// The tests that call the pair a hit.
    #[inline]
    pub(super) fn hits(self) -> TestSet {
        TestSet::from_bits(self.0)
    }

    #[inline]
    pub(super) fn has_any_hit(self) -> bool {
        self.hits() != TestSet::default()
    }

    /// The tests by which the pair only touches.
    pub(super) fn touches(self) -> TestSet {
        TestSet::from_bits(self.0 >> Self::TOUCH_SHIFT)
    }

    /// The tests that were run.
    pub(super) fn run(self) -> TestSet {
        TestSet::from_bits(self.0 >> Self::RUN_SHIFT)
    }
}
