//! The narrow phase: the tests, on the pairs that the broad phase finds.
//!
//! The rect test is exact in whole subpixels. The circle test allows for rounding. The pixel test
//! runs only where the rects overlap. The loop is compiled once for each set of those three, so a test
//! that is not asked for costs nothing, and once more for searches with the hitbox test.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::body::Body;
use super::collider::{Colliders, Meeting};
use super::item::{Bounds, Item, PairSink};
use super::outcome::{Outcome, Overlaps};
use super::pair::Pair;
use super::query::{Query, Test};
use crate::geometry::tolerance::TOUCH;
use crate::geometry::{Circle, Point, Rect};
use crate::limits::MAX_PAIRS;
use crate::mask::SUBPIXELS;

/// Listed pairs are binned by their first sprite, so that each bin can be sorted in the cache.
pub(super) const BINS: usize = 256;
/// Finding fewer circles than this is not worth waking a thread.
const MIN_BODIES_PER_JOB: usize = 64;

/// The box within which a body can hit under `query`, from its rect's corner.
pub(super) fn reach(body: &Body, query: &Query) -> Bounds {
    let mut reach = Bounds {
        low: [0; 2],
        high: body.size_in_subpixels().map(|side| side as i32),
    };
    if query.runs(Test::Circle) {
        let circle = body.circle();
        reach = reach.union(Bounds::around(
            Rect::at_point(circle.center()).grown(circle.r),
        ));
    }
    match body.hitbox_bounds.filter(|_| query.runs(Test::Hitbox)) {
        Some(hitbox) if query.tests_art() => reach.union(hitbox),
        Some(hitbox) => hitbox,
        None => reach,
    }
}

/// What every thread of one search shares.
pub(super) struct SearchContext<'a> {
    bodies: &'a [Body],
    colliders: &'a Colliders,
    /// Each body's width and height in subpixels, packed tightly for the rect test, if that is made.
    sizes: Vec<[i32; 2]>,
    /// The same for their circles.
    circles: Vec<Circle>,
    query: &'a Query,
    /// The query's outcome for each value of [`Overlaps`].
    outcomes: [Outcome; Overlaps::COUNT],
    /// `None` if pairs are only counted.
    listing: Option<Listing>,
}

struct Listing {
    /// How many pairs all threads have listed.
    total: AtomicUsize,
    /// A sprite's index, shifted right by this, is its bin.
    bin_shift: u32,
}

impl<'a> SearchContext<'a> {
    /// For a search that only counts pairs.
    pub(super) fn counting(bodies: &'a [Body], colliders: &'a Colliders, query: &'a Query) -> Self {
        let size = |body: &Body| body.size_in_subpixels().map(|side| side as i32);
        Self {
            bodies,
            colliders,
            sizes: bodies
                .iter()
                .filter(|_| query.tests_art())
                .map(size)
                .collect(),
            circles: if query.runs(Test::Circle) {
                bodies
                    .par_iter()
                    .with_min_len(MIN_BODIES_PER_JOB)
                    .map(Body::circle)
                    .collect()
            } else {
                Vec::new()
            },
            query,
            outcomes: std::array::from_fn(|index| Outcome::new(Overlaps::from_index(index), query)),
            listing: None,
        }
    }

    /// For a search that also lists the pairs among so many `sprites`.
    pub(super) fn listing(
        bodies: &'a [Body],
        colliders: &'a Colliders,
        query: &'a Query,
        sprites: usize,
    ) -> Self {
        let sprites_per_bin = sprites.div_ceil(BINS).next_power_of_two();
        let listing = Listing {
            total: AtomicUsize::new(0),
            bin_shift: sprites_per_bin.ilog2(),
        };
        Self {
            listing: Some(listing),
            ..Self::counting(bodies, colliders, query)
        }
    }

    #[inline]
    fn body(&self, item: &Item) -> &Body {
        &self.bodies[item.body as usize]
    }

    /// By how many subpixels the rects overlap along their shallower axis: 0 if they touch, and
    /// negative if they are apart.
    #[inline]
    fn rect_depth(&self, a: &Item, b: &Item, [dx, dy]: [i64; 2]) -> i64 {
        let [a_width, a_height] = self.sizes[a.body as usize].map(i64::from);
        let [b_width, b_height] = self.sizes[b.body as usize].map(i64::from);
        let across = (a_width - dx).min(b_width + dx);
        let down = (a_height - dy).min(b_height + dy);
        across.min(down)
    }

    /// The gap between the circles in px, negative if they overlap.
    #[inline]
    fn circle_gap(&self, a: &Item, b: &Item, [dx, dy]: [i64; 2]) -> f64 {
        let ours = &self.circles[a.body as usize];
        let theirs = &self.circles[b.body as usize];
        let between_centers = in_pixels([dx, dy]) + (theirs.center() - ours.center());
        between_centers.length() - (ours.r + theirs.r)
    }
}

#[inline]
pub(super) fn in_pixels([x, y]: [i64; 2]) -> Point {
    Point::new(x as f64, y as f64) * (1.0 / SUBPIXELS as f64)
}
/// One thread's share of the tests, and what it has found.
pub(super) struct NarrowPhase<'a> {
    context: &'a SearchContext<'a>,

    /// How many pairs had each value of [`Overlaps`].
    pub(super) counts: [u64; Overlaps::COUNT],
    /// Its own [`BINS`], followed by those of each fork that it has joined.
    pub(super) bins: Vec<Vec<Pair>>,
}

impl<'a> NarrowPhase<'a> {
    pub(super) fn new(context: &'a SearchContext<'a>) -> Self {
        let bin_count = if context.listing.is_some() { BINS } else { 0 };
        Self {
            context,

            counts: [0; Overlaps::COUNT],
            bins: vec![Vec::new(); bin_count],
        }
    }

    #[inline]
    fn test_pair<const CIRCLE: bool, const PIXEL: bool>(&self, a: &Item, b: &Item) -> Overlaps {
        let offset = a.offset_to(b);
        let mut overlaps = Overlaps::default();
        let depth = self.context.rect_depth(a, b, offset);
        overlaps.record(Test::Rect, depth > 0, depth == 0);
        if CIRCLE {
            let gap = self.context.circle_gap(a, b, offset);
            overlaps.record(Test::Circle, gap < -TOUCH, gap.abs() <= TOUCH);
        }
        if PIXEL && depth > 0 {
            overlaps.record(Test::Pixel, self.pixels_hit(a, b, offset), false);
        }
        overlaps
    }

    #[inline]
    fn test_pair_fully(&self, a: &Item, b: &Item) -> Overlaps {
        let query = self.context.query;
        let is_empty = |item: &Item| self.context.sizes[item.body as usize][0] == 0;
        // An empty body is here for its hitbox alone.
        let mut overlaps = if !query.tests_art() || is_empty(a) || is_empty(b) {
            Overlaps::default()
        } else {
            match (query.runs(Test::Circle), query.runs(Test::Pixel)) {
                (false, false) => self.test_pair::<false, false>(a, b),
                (false, true) => self.test_pair::<false, true>(a, b),
                (true, false) => self.test_pair::<true, false>(a, b),
                (true, true) => self.test_pair::<true, true>(a, b),
            }
        };
        if !query.runs(Test::Hitbox) {
            return overlaps;
        }
        let meeting = self
            .context
            .colliders
            .meeting([a.body, b.body], in_pixels(a.offset_to(b)));
        overlaps.record(
            Test::Hitbox,
            meeting == Meeting::Overlapping,
            meeting == Meeting::Touching,
        );
        overlaps
    }
    #[inline]
    fn pixels_hit(&self, a: &Item, b: &Item, [dx, dy]: [i64; 2]) -> bool {
        let [ours, theirs] = [a, b].map(|item| self.context.body(item));
        match (&ours.pixels, &theirs.pixels) {
            (Some(ours), Some(theirs)) => ours.strips.hits(&theirs.strips, dx, dy),
            _ => ours.art.hits(&theirs.art, dx, dy),
        }
    }

    /// Whether some test calls the two a hit. They need not be near each other.
    pub(super) fn are_hit(&self, a: &Item, b: &Item) -> bool {
        let overlaps = self.test_pair_fully(a, b);
        self.context.outcomes[overlaps.index()].has_any_hit()
    }

    fn test_batch(
        &mut self,
        items: &[Item],
        [firsts, seconds]: [&[u32]; 2],
        test_pair: impl Fn(&Self, &Item, &Item) -> Overlaps,
    ) {
        let context = self.context;
        let only_between_groups = context.query.between.is_some();
        let bin_shift = context.listing.as_ref().map(|listing| listing.bin_shift);
        let mut listed = 0;
        for (&first, &second) in firsts.iter().zip(seconds) {
            let a = &items[first as usize];
            let b = &items[second as usize];
            if only_between_groups && !a.tag.opposes(b.tag) {
                continue;
            }
            let overlaps = test_pair(self, a, b);
            self.counts[overlaps.index()] += 1;

            let outcome = context.outcomes[overlaps.index()];
            if let Some(bin_shift) = bin_shift
                && outcome.has_any_hit()
            {
                let pair = Pair::new(a.tag.sprite(), b.tag.sprite(), outcome);
                let (lower_sprite, _) = pair.sprites();
                self.bins[lower_sprite >> bin_shift].push(pair);
                listed += 1;
            }
        }
        if let Some(listing) = &context.listing {
            listing.total.fetch_add(listed, Ordering::Relaxed);
        }
    }
}

impl PairSink for NarrowPhase<'_> {
    fn fork(&self) -> Self {
        Self::new(self.context)
    }

    fn join(&mut self, mut other: Self) {
        for (count, more) in self.counts.iter_mut().zip(other.counts) {
            *count += more;
        }
        self.bins.append(&mut other.bins);
    }

    fn take(&mut self, items: &[Item], firsts: &[u32], seconds: &[u32]) {
        let query = self.context.query;
        let pairs = [firsts, seconds];
        if query.runs(Test::Hitbox) {
            let bodies = seconds.iter().map(|&item| items[item as usize].body);
            self.context.colliders.warm(bodies);
            return self.test_batch(items, pairs, Self::test_pair_fully);
        }
        match (query.runs(Test::Circle), query.runs(Test::Pixel)) {
            (false, false) => self.test_batch(items, pairs, Self::test_pair::<false, false>),
            (false, true) => self.test_batch(items, pairs, Self::test_pair::<false, true>),
            (true, false) => self.test_batch(items, pairs, Self::test_pair::<true, false>),
            (true, true) => self.test_batch(items, pairs, Self::test_pair::<true, true>),
        }
    }

    fn is_full(&self) -> bool {
        let listing = self.context.listing.as_ref();
        listing.is_some_and(|listing| listing.total.load(Ordering::Relaxed) > MAX_PAIRS)
    }
}
