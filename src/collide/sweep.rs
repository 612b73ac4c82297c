//! Sweeps a set of boxes that fits in the cache, testing eight at a time.

use std::ops::Range;

use wide::{i32x8, u32x8};

use super::item::{Bounds, Item, Sink, Steps, bounds_of};

const LANES: usize = 8;
/// Pairs are handed over this many at a time.
const BATCH: usize = 1024;

/// For each set of lanes, those lanes in order, and how many they are.
static PACKED_LANES: ([[u32; LANES]; 256], [u8; 256]) = {
    let (mut lanes, mut counts, mut set) = ([[0; LANES]; 256], [0; 256], 0);
    while set < 256 {
        let mut rest: usize = set;
        while rest != 0 {
            lanes[set][counts[set] as usize] = rest.trailing_zeros();
            counts[set] += 1;
            rest &= rest - 1;
        }
        set += 1;
    }
    (lanes, counts)
};

/// A set in order along one axis, give or take a bucket.
#[derive(Default)]
pub(super) struct Sweep {
    items: Vec<Item>,
    /// The boxes' left, top, right and bottom edges, followed by a block of boxes that meet nothing.
    edges: [Vec<i32>; 4],
    /// No box from here on can meet the box at this index.
    ends: Vec<u32>,
    buckets: Vec<u32>,
    keys: Vec<u32>,
}

impl Sweep {
    /// Sorts by buckets, and returns how many pairs the sweep would test.
    pub(super) fn fill(&mut self, items: &[Item], reach: &[Bounds], steps: Steps) -> u64 {
        self.keys.clear();
        self.keys.extend(
            items
                .iter()
                .map(|item| steps.of(bounds_of(item, reach).low) as u32),
        );
        self.buckets.clear();
        self.buckets.resize(steps.count, 0);
        let buckets = &mut self.buckets[..];
        self.keys.iter().for_each(|&key| buckets[key as usize] += 1);
        buckets
            .iter_mut()
            .fold(0, |total, bucket| total + std::mem::replace(bucket, total));
        self.items.resize(items.len(), Item::default());
        let sorted = &mut self.items[..];
        for (item, &key) in items.iter().zip(&self.keys) {
            let place = &mut buckets[key as usize];
            sorted[*place as usize] = *item;
            *place += 1;
        }
        let buckets = std::mem::take(&mut self.buckets);
        let tests = self.measure(reach, |_, bounds| buckets[steps.of(bounds.high)]);
        self.buckets = buckets;
        tests
    }

    /// For boxes that bunch too tightly for buckets.
    pub(super) fn sort_exactly(&mut self, reach: &[Bounds], axis: usize) -> u64 {
        self.items
            .sort_unstable_by_key(|item| bounds_of(item, reach).low[axis]);
        let starts: Vec<i32> = self
            .items
            .iter()
            .map(|item| bounds_of(item, reach).low[axis])
            .collect();
        self.measure(reach, |index, bounds| {
            let meets = |start: &i32| *start <= bounds.high[axis];
            let mut stride = 8;
            while starts.get(index + stride).is_some_and(meets) {
                stride *= 4;
            }
            (index + starts[index..starts.len().min(index + stride)].partition_point(meets)) as u32
        })
    }

    fn measure(&mut self, reach: &[Bounds], end_of: impl Fn(usize, &Bounds) -> u32) -> u64 {
        let count = self.items.len();
        self.ends.resize(count, 0);
        for (edge, nowhere) in self
            .edges
            .iter_mut()
            .zip([i32::MAX, i32::MAX, i32::MIN, i32::MIN])
        {
            edge.resize(count + LANES, 0);
            edge[count..].fill(nowhere);
        }
        let ([left, top, right, bottom], ends) = (
            self.edges.each_mut().map(|edge| &mut edge[..count]),
            &mut self.ends[..count],
        );
        let mut tests = 0;
        for (index, item) in self.items[..count].iter().enumerate() {
            let bounds = bounds_of(item, reach);
            ([left[index], top[index]], [right[index], bottom[index]]) = (bounds.low, bounds.high);
            ends[index] = end_of(index, &bounds);
            tests += u64::from(ends[index]) - index as u64 - 1;
        }
        tests
    }

    /// Finds the pairs whose first box is in `range`, and whose overlap starts at `floor` or beyond.
    pub(super) fn run(&self, range: Range<usize>, floor: [i32; 2], sink: &mut impl Sink) {
        let (mut firsts, mut seconds, mut count) = ([0; BATCH + LANES], [0; BATCH + LANES], 0);
        let [left, top, right, bottom] = self
            .edges
            .each_ref()
            .map(|edge| &edge[..self.items.len() + LANES]);
        for index in range {
            // A box that starts before the floor pairs here only with boxes that do not.
            let least =
                |edge: i32, floor: i32| i32x8::splat(if edge < floor { floor } else { i32::MIN });
            let (least_left, least_top) =
                (least(left[index], floor[0]), least(top[index], floor[1]));
            let ours = [left[index], top[index], right[index], bottom[index]].map(i32x8::splat);
            let mut next = index + 1;
            loop {
                let block = |edge: &[i32]| {
                    i32x8::from_array(edge[next..next + LANES].try_into().unwrap_or_default())
                };
                let (their_left, their_top) = (block(left), block(top));
                let apart = their_left.simd_gt(ours[2])
                    | their_top.simd_gt(ours[3])
                    | ours[0].simd_gt(block(right))
                    | ours[1].simd_gt(block(bottom));
                let elsewhere = least_left.simd_gt(their_left) | least_top.simd_gt(their_top);
                let meeting = usize::from(!(apart | elsewhere).to_bitmask() as u8);
                let place = count % BATCH..count % BATCH + LANES;
                firsts[place.clone()].fill(index as u32);
                seconds[place].copy_from_slice(
                    &(u32x8::from_array(PACKED_LANES.0[meeting]) + u32x8::splat(next as u32))
                        .to_array(),
                );
                count += usize::from(PACKED_LANES.1[meeting]);
                if count >= BATCH {
                    sink.take(&self.items, [&firsts[..count], &seconds[..count]]);
                    if sink.is_full() {
                        return;
                    }
                    count = 0;
                }
                next += LANES;
                if next >= self.ends[index] as usize {
                    break;
                }
            }
        }
        sink.take(&self.items, [&firsts[..count], &seconds[..count]]);
    }
}
