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
    Bounds { low: low.map(|value| value as i32), high: high.map(|value| value as i32) }
}

/// Turns a pair's findings, packed into five bits, into an [`Outcome`].
pub(super) fn outcome(findings: usize, query: &Query) -> Outcome {
    let (overlap, touch) = (findings as u8 & 7, findings as u8 >> 3);
    let run = query.tests.iter().rev().fold(0, |bits, &run| bits << 1 | u8::from(run));
    let touch_hits = match query.touching {
        Touching::Classic => 1 << Test::Rect as u8,
        Touching::Hit => u8::MAX,
        Touching::Miss => 0,
    };
    Outcome { overlap: overlap & run, touch: touch & run, hit: (overlap | touch & touch_hits) & run, run }
}

/// Counts pairs by their findings, and lists them too if asked.
pub(super) struct Judge<'a> {
    bodies: &'a [Body],
    query: &'a Query,
    /// How many pairs all threads have listed, or `None` to list none.
    listed: Option<&'a AtomicUsize>,
    recent: Recent,
    pub(super) counts: [u64; 32],
    pub(super) pairs: Vec<Vec<Pair>>,
}

impl<'a> Judge<'a> {
    pub(super) fn new(bodies: &'a [Body], query: &'a Query, listed: Option<&'a AtomicUsize>) -> Self {
        Self { bodies, query, listed, recent: Recent::default(), counts: [0; 32], pairs: Vec::new() }
    }

    /// Bits 0 to 2 say that rects, circles and pixels overlap; bits 3 and 4 that rects and circles only touch.
    #[inline]
    fn findings<const CIRCLE: bool, const PIXEL: bool>(&mut self, a: &Item, b: &Item) -> usize {
        let (ours, theirs) = (&self.bodies[a.body as usize], &self.bodies[b.body as usize]);
        let [dx, dy] = [0, 1].map(|axis| i64::from(b.at[axis]) - i64::from(a.at[axis]));
        let ([w, h], [other_w, other_h]) = (ours.size_in_subpixels(), theirs.size_in_subpixels());
        let depth = (w - dx).min(other_w + dx).min(h - dy).min(other_h + dy);
        let mut findings = usize::from(depth > 0) | usize::from(depth == 0) << 3;
        if CIRCLE {
            let offset = Point::new(dx as f64, dy as f64) * (1.0 / SUBPIXELS as f64);
            let apart =
                (offset + (theirs.circle.center() - ours.circle.center())).length() - (ours.circle.r + theirs.circle.r);
            findings |= usize::from(apart < -TOUCH) << 1 | usize::from(apart.abs() <= TOUCH) << 4;
        }
        if PIXEL && depth > 0 {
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
        let both = self.recent.pixels(self.bodies, a.body).zip(self.recent.pixels(self.bodies, b.body));
        both.is_some_and(|(ours, theirs)| ours.strips.hits(&theirs.strips, dx, dy))
    }

    fn judge<const CIRCLE: bool, const PIXEL: bool>(&mut self, items: &[Item], pairs: [&[u32]; 2]) {
        let mut listed = Vec::with_capacity(if self.listed.is_some() { pairs[0].len() } else { 0 });
        let between = self.query.between.is_some();
        for (a, b) in pairs[0].iter().zip(pairs[1]).map(|(&a, &b)| (&items[a as usize], &items[b as usize])) {
            if between && (a.tag & b.tag >> 1 | b.tag & a.tag >> 1) >> SIDE_SHIFT & 1 == 0 {
                continue;
            }
            let findings = self.findings::<CIRCLE, PIXEL>(a, b);
            self.counts[findings % 32] += 1;
            if self.listed.is_some() {
                let ([a, b], outcome) =
                    ([a, b].map(|item| item.tag % (1 << SIDE_SHIFT)), outcome(findings, self.query));
                if outcome.hit != 0 {
                    listed.push(Pair { a: a.min(b), b: a.max(b), outcome });
                }
            }
        }
        if let Some(total) = self.listed {
            total.fetch_add(listed.len(), Ordering::Relaxed);
            listed.shrink_to_fit();
            self.pairs.push(listed);
        }
    }
}

impl Sink for Judge<'_> {
    fn fork(&self) -> Self {
        Self::new(self.bodies, self.query, self.listed)
    }

    fn join(&mut self, mut other: Self) {
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.pairs.append(&mut other.pairs);
    }

    fn take(&mut self, items: &[Item], pairs: [&[u32]; 2]) {
        match (self.query.runs(Test::Circle), self.query.runs(Test::Pixel)) {
            (false, false) => self.judge::<false, false>(items, pairs),
            (false, true) => self.judge::<false, true>(items, pairs),
            (true, false) => self.judge::<true, false>(items, pairs),
            (true, true) => self.judge::<true, true>(items, pairs),
        }
    }

    fn is_full(&self) -> bool {
        self.listed.is_some_and(|total| total.load(Ordering::Relaxed) > MAX_PAIRS)
    }
}
