//! Finds the pairs of boxes that overlap or touch.
//!
//! A large set is dealt into slabs a few boxes thick, across its longer side. Each slab then fits in the cache, where
//! it is bucket-sorted and swept, or dealt again if it is still crowded. A box goes into every slab that it reaches,
//! and a pair belongs to the slab that holds the top-left corner of its overlap.

use rayon::prelude::*;

use super::item::{Bounds, Item, Sink, Steps, bounds_of};
use super::sweep::Sweep;
use crate::random::Scatter;

/// Sets larger than this are dealt before they are swept, and by all threads.
const LARGE: usize = 24_000;
const MOST_SLABS: i64 = 1024;
const MOST_DEALS: u32 = 4;
/// A slab is about this many boxes thick: thinner ones copy more boxes, thicker ones test more pairs.
const SLAB_BOXES: i64 = 4;

/// Hands `sink` each pair once. `reach` holds the box of each body, from its rect's corner.
pub(super) fn search<S: Sink>(items: &[Item], reach: &[Bounds], sink: S) -> S {
    let mut worker = Worker::new(reach, sink);
    worker.solve(
        items,
        Scope {
            floor: [i32::MIN; 2],
            deals: 0,
        },
    );
    worker.sink
}

#[derive(Clone, Copy)]
struct Scope {
    /// Pairs whose overlap starts before this belong to another slab.
    floor: [i32; 2],
    deals: u32,
}

/// Where most boxes start, and their mean size, from a sample.
struct Spread {
    start: [i64; 2],
    end: [i64; 2],
    size: [i64; 2],
}

impl Spread {
    fn of(items: &[Item], reach: &[Bounds]) -> Self {
        let count = if items.len() > LARGE { 512 } else { 48 };
        let mut scatter = Scatter::default();
        let sample: Vec<Bounds> = (0..count)
            .map(|_| bounds_of(&items[scatter.below(items.len())], reach))
            .collect();
        let along = |axis: usize| {
            let mut starts: Vec<i64> = sample
                .iter()
                .map(|bounds| bounds.low[axis].into())
                .collect();
            starts.sort_unstable();
            // The outermost samples may be strays, so the range is drawn inside them and then widened.
            let (start, end) = (starts[1], starts[count - 2]);
            let slack = (end - start) * 3 / count as i64;
            let sizes = sample
                .iter()
                .map(|bounds| i64::from(bounds.high[axis]) - i64::from(bounds.low[axis]));
            (
                start - slack,
                end + slack,
                sizes.sum::<i64>() / count as i64 + 1,
            )
        };
        let (x, y) = (along(0), along(1));
        Self {
            start: [x.0, y.0],
            end: [x.1, y.1],
            size: [x.2, y.2],
        }
    }

    fn longer_axis(&self) -> usize {
        let boxes = |axis: usize| (self.end[axis] - self.start[axis]) / self.size[axis];
        usize::from(boxes(1) > boxes(0))
    }

    fn slabs(&self, axis: usize, items: usize) -> Option<Steps> {
        let most = (items as i64 / 192).clamp(4, MOST_SLABS);
        let slabs = Steps::new(
            axis,
            self.start[axis],
            self.end[axis],
            self.size[axis] * SLAB_BOXES * 2 / 3,
            most,
        );
        (slabs.count > 1).then_some(slabs)
    }
}

/// For each slab, the indices of those of `items` that reach it, counted from `first`.
fn deal_part(items: &[Item], first: usize, reach: &[Bounds], slabs: Steps) -> Vec<Vec<u32>> {
    let mut dealt: Vec<Vec<u32>> = (0..slabs.count)
        .map(|_| Vec::with_capacity(items.len() * 3 / 2 / slabs.count + 8))
        .collect();
    for (item, index) in items.iter().zip(first as u32..) {
        let bounds = bounds_of(item, reach);
        let (first, last) = (slabs.of(bounds.low), slabs.of(bounds.high));
        dealt[first].push(index);
        if last > first {
            dealt[first + 1..=last]
                .iter_mut()
                .for_each(|slab| slab.push(index));
        }
    }
    dealt
}

struct Worker<'a, S> {
    reach: &'a [Bounds],
    sink: S,
    sweep: Sweep,
    /// Kept from slab to slab, for its memory.
    slab: Vec<Item>,
}

impl<'a, S: Sink> Worker<'a, S> {
    fn new(reach: &'a [Bounds], sink: S) -> Self {
        Self {
            reach,
            sink,
            sweep: Sweep::default(),
            slab: Vec::new(),
        }
    }

    fn solve(&mut self, items: &[Item], scope: Scope) {
        if items.len() < 2 || self.sink.is_full() {
            return;
        }
        let (spread, count) = (Spread::of(items, self.reach), items.len());
        let axis = spread.longer_axis();
        let slabs = |axis: usize| {
            spread
                .slabs(axis, count)
                .filter(|_| scope.deals < MOST_DEALS)
        };
        if let Some(slabs) = slabs(axis).filter(|_| count > LARGE) {
            return self.deal(items, slabs, scope);
        }
        let buckets = Steps::new(
            axis,
            spread.start[axis],
            spread.end[axis],
            1,
            2 * count as i64,
        );
        let mut tests = self.sweep.fill(items, self.reach, buckets);
        if tests > 40 * count as u64 && count > 256 {
            if let Some(slabs) = slabs(1 - axis) {
                return self.deal(items, slabs, scope);
            }
            if 1 << buckets.shift > spread.size[axis] / 4 || tests > 256 * count as u64 {
                tests = self.sweep.sort_exactly(self.reach, axis);
            }
        }
        if tests < 1 << 20 {
            return self.sweep.run(0..count, scope.floor, &mut self.sink);
        }
        let (sweep, share) = (std::mem::take(&mut self.sweep), count.div_ceil(256));
        self.in_parallel(256, |worker, part| {
            sweep.run(
                part * share..count.min((part + 1) * share),
                scope.floor,
                &mut worker.sink,
            )
        });
    }

    fn deal(&mut self, items: &[Item], slabs: Steps, scope: Scope) {
        let reach = self.reach;
        let share = items
            .len()
            .div_ceil(2 * rayon::current_num_threads())
            .max(LARGE);
        let dealt: Vec<_> = items
            .par_chunks(share)
            .enumerate()
            .map(|(index, part)| deal_part(part, index * share, reach, slabs))
            .collect();
        let solve_slab = |worker: &mut Self, index: usize| {
            let mut scope = Scope {
                deals: scope.deals + 1,
                ..scope
            };
            if index > 0 {
                let start = (slabs.start + ((index as i64) << slabs.shift))
                    .clamp(i32::MIN.into(), i32::MAX.into());
                scope.floor[slabs.axis] = scope.floor[slabs.axis].max(start as i32);
            }
            let mut slab = std::mem::take(&mut worker.slab);
            slab.clear();
            dealt
                .iter()
                .for_each(|part| slab.extend(part[index].iter().map(|&item| items[item as usize])));
            worker.solve(&slab, scope);
            worker.slab = slab;
        };
        if scope.deals == 0 && items.len() > 2048 || items.len() > LARGE {
            self.in_parallel(slabs.count, solve_slab);
        } else {
            (0..slabs.count).for_each(|index| solve_slab(self, index));
        }
    }

    fn in_parallel(&mut self, jobs: usize, job: impl Fn(&mut Self, usize) + Sync) {
        let work = |mut worker: Self, index: usize| {
            job(&mut worker, index);
            worker
        };
        let join = |mut sink: S, other: S| {
            sink.join(other);
            sink
        };
        let workers = (0..jobs)
            .into_par_iter()
            .fold(|| Self::new(self.reach, self.sink.fork()), work);
        if let Some(sink) = workers.map(|worker| worker.sink).reduce_with(join) {
            self.sink.join(sink);
        }
    }
}
