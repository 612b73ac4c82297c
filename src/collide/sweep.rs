//! Sweep and prune, over a set of boxes that fits in the cache.
//!
//! The boxes are sorted along one axis, so each can meet only the few that follow it. Those are
//! tested eight at a time with SIMD. The lanes that meet are written out through a lookup table, so
//! the loop has no branch that depends on one pair.

use std::ops::Range;

use wide::{i32x8, u32x8};

use super::item::{Bounds, Item, PairSink, Partition};

const LANES: usize = 8;
/// Pairs are handed over this many at a time.
const BATCH: usize = 1024;

/// For each bit mask of lanes: the numbers of those lanes in order, and how many they are.
struct LaneTable {
    lanes: [[u32; LANES]; 1 << LANES],
    counts: [u8; 1 << LANES],
}

static LANE_TABLE: LaneTable = {
    let mut table = LaneTable {
        lanes: [[0; LANES]; 1 << LANES],
        counts: [0; 1 << LANES],
    };
    let mut mask = 0;
    while mask < 1 << LANES {
        let mut rest: usize = mask;
        while rest != 0 {
            table.lanes[mask][table.counts[mask] as usize] = rest.trailing_zeros();
            table.counts[mask] += 1;
            // Clears the lowest set bit.
            rest &= rest - 1;
        }
        mask += 1;
    }
    table
};

/// A set in order along one axis, give or take a bucket.
#[derive(Default)]
pub(super) struct Sweep {
    items: Vec<Item>,
    /// The boxes' left, top, right and bottom edges, followed by a block of boxes that meet
    /// nothing.
    edges: [Vec<i32>; 4],
    /// For each box, the index from which on no box can meet it.
    ends: Vec<u32>,
    /// These two serve the sort, and are kept for their memory.
    bucket_places: Vec<u32>,
    item_buckets: Vec<u32>,
}

impl Sweep {
    /// Takes `items` by a counting sort, and returns how many pairs the sweep would test.
    pub(super) fn sort_by_buckets(
        &mut self,
        items: &[Item],
        reach: &[Bounds],
        buckets: Partition,
    ) -> u64 {
        let bucket_of = |item: &Item| buckets.cell_of(item.bounds(reach).low) as u32;
        self.item_buckets.clear();
        self.item_buckets.extend(items.iter().map(bucket_of));

        // Each place holds its bucket's size at first, then its start, and at last its end.
        let mut places = std::mem::take(&mut self.bucket_places);
        places.clear();
        places.resize(buckets.count, 0);
        for &bucket in &self.item_buckets {
            places[bucket as usize] += 1;
        }
        let mut start = 0;
        for place in &mut places {
            let size = *place;
            *place = start;
            start += size;
        }
        self.items.resize(items.len(), Item::default());
        let sorted = &mut self.items[..];
        for (item, &bucket) in items.iter().zip(&self.item_buckets) {
            let place = &mut places[bucket as usize];
            sorted[*place as usize] = *item;
            *place += 1;
        }

        let tests = self.prepare(reach, |_, bounds| places[buckets.cell_of(bounds.high)]);
        self.bucket_places = places;
        tests
    }

    /// Sorts again, for boxes that bunch too tightly for buckets. Returns the new number of tests.
    pub(super) fn sort_exactly(&mut self, reach: &[Bounds], axis: usize) -> u64 {
        let start_of = |item: &Item| item.bounds(reach).low[axis];
        self.items.sort_unstable_by_key(start_of);
        let starts: Vec<i32> = self.items.iter().map(start_of).collect();
        self.prepare(reach, |index, bounds| {
            // The end is usually near, so it is bracketed by growing strides before the bisection.
            let is_within = |start: &i32| *start <= bounds.high[axis];
            let mut stride = LANES;
            while starts.get(index + stride).is_some_and(is_within) {
                stride *= 4;
            }
            let bracket = &starts[index..starts.len().min(index + stride)];
            (index + bracket.partition_point(is_within)) as u32
        })
    }

    /// Lays out the sorted boxes' edges and ends, and returns how many pairs the sweep would test.
    fn prepare(&mut self, reach: &[Bounds], end_of: impl Fn(usize, &Bounds) -> u32) -> u64 {
        let count = self.items.len();
        let inside_out = [i32::MAX, i32::MAX, i32::MIN, i32::MIN];
        for (edge, padding) in self.edges.iter_mut().zip(inside_out) {
            edge.resize(count + LANES, 0);
            edge[count..].fill(padding);
        }
        self.ends.resize(count, 0);

        // Slices of one known length let the compiler drop the bounds checks.
        let [left, top, right, bottom] = self.edges.each_mut().map(|edge| &mut edge[..count]);
        let ends = &mut self.ends[..count];
        let mut tests = 0;
        for (index, item) in self.items[..count].iter().enumerate() {
            let bounds = item.bounds(reach);
            [left[index], top[index]] = bounds.low;
            [right[index], bottom[index]] = bounds.high;
            ends[index] = end_of(index, &bounds);
            tests += u64::from(ends[index]) - index as u64 - 1;
        }
        tests
    }

    /// Finds the pairs whose first box is in `range`, and whose overlap starts at `floor` or
    /// beyond.
    pub(super) fn run(&self, range: Range<usize>, floor: [i32; 2], sink: &mut impl PairSink) {
        let mut batch = Batch::new();
        let [left, top, right, bottom] = self
            .edges
            .each_ref()
            .map(|edge| &edge[..self.items.len() + LANES]);
        for index in range {
            let [our_left, our_top, our_right, our_bottom] =
                [left[index], top[index], right[index], bottom[index]].map(i32x8::splat);
            // A box that starts before the floor pairs here only with boxes that do not.
            let their_floor =
                |edge: i32, floor: i32| i32x8::splat(if edge < floor { floor } else { i32::MIN });
            let min_left = their_floor(left[index], floor[0]);
            let min_top = their_floor(top[index], floor[1]);

            let mut next = index + 1;
            loop {
                let load = |edge: &[i32]| {
                    i32x8::from_array(edge[next..next + LANES].try_into().unwrap_or_default())
                };
                let their_left = load(left);
                let their_top = load(top);
                let apart = their_left.simd_gt(our_right)
                    | their_top.simd_gt(our_bottom)
                    | our_left.simd_gt(load(right))
                    | our_top.simd_gt(load(bottom));
                let in_another_slab = min_left.simd_gt(their_left) | min_top.simd_gt(their_top);
                let meeting = !(apart | in_another_slab).to_bitmask() as u8;
                batch.push_lanes(index, next, meeting);
                if batch.len >= BATCH {
                    batch.hand_over(&self.items, sink);
                    if sink.is_full() {
                        return;
                    }
                }
                next += LANES;
                if next >= self.ends[index] as usize {
                    break;
                }
            }
        }
        batch.hand_over(&self.items, sink);
    }
}

/// Pairs that wait for the narrow phase. There is room for one block of lanes past a full batch.
struct Batch {
    firsts: [u32; BATCH + LANES],
    seconds: [u32; BATCH + LANES],
    len: usize,
}

impl Batch {
    #[inline]
    fn new() -> Self {
        Self {
            firsts: [0; BATCH + LANES],
            seconds: [0; BATCH + LANES],
            len: 0,
        }
    }

    /// Pairs `first` with each box from `block` on whose bit is set in `mask`. All eight lanes are
    /// written, and those that do not count are overwritten later.
    #[inline]
    fn push_lanes(&mut self, first: usize, block: usize, mask: u8) {
        // The remainder changes nothing, but it proves the range to the compiler.
        let start = self.len % BATCH;
        let seconds =
            u32x8::from_array(LANE_TABLE.lanes[usize::from(mask)]) + u32x8::splat(block as u32);
        self.firsts[start..start + LANES].fill(first as u32);
        self.seconds[start..start + LANES].copy_from_slice(&seconds.to_array());
        self.len += usize::from(LANE_TABLE.counts[usize::from(mask)]);
    }

    #[inline]
    fn hand_over(&mut self, items: &[Item], sink: &mut impl PairSink) {
        sink.take(items, &self.firsts[..self.len], &self.seconds[..self.len]);
        self.len = 0;
    }
}
