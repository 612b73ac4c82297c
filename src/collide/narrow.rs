//! The three tests, on the pairs that the broad phase finds.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::body::{Body, Recent};
use super::item::{Bounds, Item, Sink};
use super::query::{Outcome, Pair, Query, Test, Touching};
use crate::geometry::{Point, TOUCH};
use crate::limits::MAX_PAIRS;
use crate::mask::SUBPIXELS;

/// An item's tag holds its sprite's index below these two bits, which say on which sides of `between` it is.
pub(super) const SIDE_SHIFT: u32 = 30;

/// The box within which a body can hit under `query`, from its rect's corner.
pub(super) fn reach(body: &Body, query: &Query) -> Bounds {
    let (mut low, mut high) = ([0; 2], body.size_in_subpixels());
    if query.runs(Test::Circle) {
        for (axis, center) in [body.circle.x, body.circle.y].into_iter().enumerate() {
            low[axis] = low[axis].min(((center - body.circle.r) * SUBPIXELS as f64) as i64 - 2);
            high[axis] = high[axis].max(((center + body.circle.r) * SUBPIXELS as f64) as i64 + 2);
        }
    }
    Bounds {
        low: low.map(|value| value as i32),
        high: high.map(|value| value as i32),
    }
}

/// Turns a pair's findings, packed into five bits, into an [`Outcome`].
pub(super) fn outcome(findings: usize, query: &Query) -> Outcome {
    let (overlap, touch) = (findings as u8 & 7, findings as u8 >> 3);
    let run = query
        .tests
        .iter()
        .rev()
        .fold(0, |bits, &run| bits << 1 | u8::from(run));
    let touch_hits = match query.touching {
        Touching::Classic => 1 << Test::Rect as u8,
        Touching::Hit => u8::MAX,
        Touching::Miss => 0,
    };
    Outcome {
        overlap: overlap & run,
        touch: touch & run,
        hit: (overlap | touch & touch_hits) & run,
        run,
    }
}

/// What every thread of one search shares.
pub(super) struct Case<'a> {
    bodies: &'a [Body],
    /// Each body's width and height in subpixels, packed tightly for the rect test.
    sizes: Vec<[i32; 2]>,
    query: &'a Query,
    /// The packed outcome of each set of findings.
    outcomes: [u16; 32],
    /// If pairs are listed: how many have been, and the shift from a pair's first sprite to its bin.
    listing: Option<(AtomicUsize, u32)>,
}

/// Listed pairs are binned by their first sprite, so that each bin can be sorted in the cache.
pub(super) const BINS: usize = 256;

impl<'a> Case<'a> {
    pub(super) fn new(
        bodies: &'a [Body],
        query: &'a Query,
        sprites_to_list: Option<usize>,
    ) -> Self {
        Self {
            bodies,
            sizes: bodies
                .iter()
                .map(|body| body.size_in_subpixels().map(|side| side as i32))
                .collect(),
            query,
            outcomes: std::array::from_fn(|findings| outcome(findings, query).packed()),
            listing: sprites_to_list.map(|sprites| {
                (
                    AtomicUsize::new(0),
                    sprites.div_ceil(BINS).next_power_of_two().ilog2(),
                )
            }),
        }
    }
}

/// Counts pairs by their findings, and lists them too if asked.
pub(super) struct Judge<'a> {
    case: &'a Case<'a>,
    recent: Recent,
    pub(super) counts: [u64; 32],
    /// This judge's own bins, then those of the judges that it has joined.
    pub(super) bins: Vec<Vec<Pair>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(case: &'a Case<'a>) -> Self {
        Self {
            case,
            recent: Recent::default(),
            counts: [0; 32],
            bins: vec![Vec::new(); if case.listing.is_some() { BINS } else { 0 }],
        }
    }

    /// Bits 0 to 2 say that rects, circles and pixels overlap; bits 3 and 4 that rects and circles only touch.
    #[inline]
    fn findings<const CIRCLE: bool, const PIXEL: bool>(&mut self, a: &Item, b: &Item) -> usize {
        let [dx, dy] = [0, 1].map(|axis| i64::from(b.at[axis]) - i64::from(a.at[axis]));
        let [[w, h], [other_w, other_h]] =
            [a, b].map(|item| self.case.sizes[item.body as usize].map(i64::from));
        let depth = (w - dx).min(other_w + dx).min(h - dy).min(other_h + dy);
        let bodies = || {
            (
                &self.case.bodies[a.body as usize],
                &self.case.bodies[b.body as usize],
            )
        };
        let mut findings = usize::from(depth > 0) | usize::from(depth == 0) << 3;
        if CIRCLE {
            let (ours, theirs) = bodies();
            let offset = Point::new(dx as f64, dy as f64) * (1.0 / SUBPIXELS as f64);
            let apart = (offset + (theirs.circle.center() - ours.circle.center())).length()
                - (ours.circle.r + theirs.circle.r);
            findings |= usize::from(apart < -TOUCH) << 1 | usize::from(apart.abs() <= TOUCH) << 4;
        }
        if PIXEL && depth > 0 {
            let (ours, theirs) = bodies();
            let hit = match (&ours.pixels, &theirs.pixels) {
                (Some(ours), Some(theirs)) => ours.strips.hits(&theirs.strips, dx, dy),
                _ => self.hits_unkept(a, b, dx, dy),
            };
            findings |= usize::from(hit) << 2;
        }
        findings
    }

    #[cold]
    fn hits_unkept(&mut self, a: &Item, b: &Item, dx: i64, dy: i64) -> bool {
        let both = self
            .recent
            .pixels(self.case.bodies, a.body)
            .zip(self.recent.pixels(self.case.bodies, b.body));
        both.is_some_and(|(ours, theirs)| ours.strips.hits(&theirs.strips, dx, dy))
    }

    fn judge<const CIRCLE: bool, const PIXEL: bool>(&mut self, items: &[Item], pairs: [&[u32]; 2]) {
        let case = self.case;
        let (between, bin_shift, mut listed) = (
            case.query.between.is_some(),
            case.listing.as_ref().map(|listing| listing.1),
            0,
        );
        for (a, b) in pairs[0]
            .iter()
            .zip(pairs[1])
            .map(|(&a, &b)| (&items[a as usize], &items[b as usize]))
        {
            if between && (a.tag & b.tag >> 1 | b.tag & a.tag >> 1) >> SIDE_SHIFT & 1 == 0 {
                continue;
            }
            let findings = self.findings::<CIRCLE, PIXEL>(a, b) % 32;
            self.counts[findings] += 1;
            if let Some(shift) = bin_shift.filter(|_| case.outcomes[findings] != 0) {
                let pair = Pair::new(
                    a.tag % (1 << SIDE_SHIFT),
                    b.tag % (1 << SIDE_SHIFT),
                    case.outcomes[findings],
                );
                self.bins[pair.sprites().0 >> shift].push(pair);
                listed += 1;
            }
        }
        if let Some((total, _)) = &case.listing {
            total.fetch_add(listed, Ordering::Relaxed);
        }
    }
}

impl Sink for Judge<'_> {
    fn fork(&self) -> Self {
        Self::new(self.case)
    }

    fn join(&mut self, mut other: Self) {
        self.counts
            .iter_mut()
            .zip(other.counts)
            .for_each(|(count, more)| *count += more);
        self.bins.append(&mut other.bins);
    }

    fn take(&mut self, items: &[Item], pairs: [&[u32]; 2]) {
        match (
            self.case.query.runs(Test::Circle),
            self.case.query.runs(Test::Pixel),
        ) {
            (false, false) => self.judge::<false, false>(items, pairs),
            (false, true) => self.judge::<false, true>(items, pairs),
            (true, false) => self.judge::<true, false>(items, pairs),
            (true, true) => self.judge::<true, true>(items, pairs),
        }
    }

    fn is_full(&self) -> bool {
        self.case
            .listing
            .as_ref()
            .is_some_and(|(total, _)| total.load(Ordering::Relaxed) > MAX_PAIRS)
    }
}
