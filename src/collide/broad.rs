//! The broad phase: finds the pairs of boxes that overlap or touch.
//!
//! It is sweep and prune within slabs. A large set is split along its longer side into slabs a few
//! boxes thick. Each slab then fits in the cache, where it is bucket-sorted and swept, or split
//! again if it is still crowded. A box goes into every slab that it reaches, and a pair belongs to
//! the slab that holds the top-left corner of its overlap, so it is found once. The time is close
//! to linear in the boxes and the pairs.
//!
//! The numbers here affect only speed. The collision benchmarks show what a change to one does.

use rayon::prelude::*;

use super::item::{Bounds, Item, PairSink, Partition};
use super::spread::Spread;
use super::sweep::Sweep;

/// A sweep of more boxes than this outgrows a 1 MB cache, so the set is split first, by all
/// threads.
const LARGE_SET: usize = 24_000;
/// How many boxes are sampled to choose the cuts, for a large set and for any other.
const LARGE_SAMPLE: usize = 512;
const SMALL_SAMPLE: usize = 48;
/// Boxes piled on one spot cannot be split apart, so splitting must end somewhere.
const MAX_DEPTH: u32 = 4;

/// A sweep is crowded if it would make this many tests for each box, and has enough boxes to
/// matter.
const CROWDED_TESTS_PER_BOX: u64 = 40;
const MIN_CROWDED_BOXES: usize = 256;
/// With this many tests for each box, an exact sort costs little beside the sweep.
const EXACT_SORT_TESTS_PER_BOX: u64 = 256;

/// Below these amounts of work, waking other threads costs more than it saves.
const MIN_PARALLEL_BOXES: usize = 2048;
const MIN_PARALLEL_TESTS: u64 = 1 << 20;
/// A long sweep is cut into this many jobs, since its tests may be spread unevenly.
const SWEEP_JOBS: usize = 256;

/// Hands `sink` each pair once. `reach` holds the box of each body, from its rect's corner.
pub(super) fn search<S: PairSink>(items: &[Item], reach: &[Bounds], sink: S) -> S {
    let everywhere = Scope {
        floor: [i32::MIN; 2],
        depth: 0,
    };
    let mut worker = Worker::new(reach, sink);
    worker.find_pairs(items, everywhere);
    worker.sink
}

/// The part of the world that a set of boxes answers for.
#[derive(Clone, Copy)]
struct Scope {
    /// Pairs whose overlap starts before this belong to another slab.
    floor: [i32; 2],
    /// How many splits led here.
    depth: u32,
}

impl Scope {
    fn of_slab(mut self, slabs: Partition, index: usize) -> Self {
        self.floor[slabs.axis] = self.floor[slabs.axis].max(slabs.start_of(index));
        self.depth += 1;
        self
    }
}

/// One thread's state.
struct Worker<'a, S> {
    reach: &'a [Bounds],
    sink: S,
    /// These two are kept from slab to slab, for their memory.
    sweep: Sweep,
    slab: Vec<Item>,
}

impl<'a, S: PairSink> Worker<'a, S> {
    fn new(reach: &'a [Bounds], sink: S) -> Self {
        Self {
            reach,
            sink,
            sweep: Sweep::default(),
            slab: Vec::new(),
        }
    }

    fn find_pairs(&mut self, items: &[Item], scope: Scope) {
        let count = items.len();
        if count < 2 || self.sink.is_full() {
            return;
        }
        let is_large = count > LARGE_SET;
        let may_split = scope.depth < MAX_DEPTH;
        let sample_size = if is_large { LARGE_SAMPLE } else { SMALL_SAMPLE };
        let [longer, shorter] = Spread::sample(items, self.reach, sample_size);
        if is_large
            && may_split
            && let Some(slabs) = longer.slabs(count)
        {
            return self.split(items, slabs, scope);
        }

        let buckets = longer.buckets(count);
        let mut tests = self.sweep.sort_by_buckets(items, self.reach, buckets);
        let is_crowded = count > MIN_CROWDED_BOXES && tests > CROWDED_TESTS_PER_BOX * count as u64;
        if is_crowded {
            // Boxes that are level along the sweep may still be far apart across it.
            if may_split && let Some(slabs) = shorter.slabs(count) {
                return self.split(items, slabs, scope);
            }
            let buckets_are_coarse = buckets.cell_width() > longer.box_size / 4;
            if buckets_are_coarse || tests > EXACT_SORT_TESTS_PER_BOX * count as u64 {
                tests = self.sweep.sort_exactly(self.reach, longer.axis);
            }
        }
        self.run_sweep(count, tests, scope);
    }

    fn run_sweep(&mut self, count: usize, tests: u64, scope: Scope) {
        if tests < MIN_PARALLEL_TESTS {
            return self.sweep.run(0..count, scope.floor, &mut self.sink);
        }
        let sweep = std::mem::take(&mut self.sweep);
        let boxes_per_job = count.div_ceil(SWEEP_JOBS);
        self.in_parallel(SWEEP_JOBS, |worker, job| {
            let boxes = job * boxes_per_job..count.min((job + 1) * boxes_per_job);
            sweep.run(boxes, scope.floor, &mut worker.sink);
        });
    }

    /// Finds the pairs slab by slab.
    fn split(&mut self, items: &[Item], slabs: Partition, scope: Scope) {
        let reach = self.reach;
        let chunk_size = items
            .len()
            .div_ceil(2 * rayon::current_num_threads())
            .max(LARGE_SET);
        let chunks: Vec<Vec<Vec<u32>>> = items
            .par_chunks(chunk_size)
            .enumerate()
            .map(|(index, chunk)| list_by_slab(chunk, index * chunk_size, reach, slabs))
            .collect();

        let search_slab = |worker: &mut Self, index: usize| {
            let mut slab = std::mem::take(&mut worker.slab);
            slab.clear();
            for lists in &chunks {
                slab.extend(lists[index].iter().map(|&item| items[item as usize]));
            }
            worker.find_pairs(&slab, scope.of_slab(slabs, index));
            worker.slab = slab;
        };
        // After the first split the other threads are busy already, so only a large set is shared.
        let max_alone = if scope.depth == 0 {
            MIN_PARALLEL_BOXES
        } else {
            LARGE_SET
        };
        if items.len() > max_alone {
            self.in_parallel(slabs.count, search_slab);
        } else {
            for index in 0..slabs.count {
                search_slab(self, index);
            }
        }
    }

    /// Runs `job` for each index below `jobs` on fresh workers, and takes over what they find.
    fn in_parallel(&mut self, jobs: usize, job: impl Fn(&mut Self, usize) + Sync) {
        let new_worker = || Self::new(self.reach, self.sink.fork());
        let work = |mut worker: Self, index: usize| {
            job(&mut worker, index);
            worker
        };
        let join = |mut sink: S, other: S| {
            sink.join(other);
            sink
        };
        let workers = (0..jobs).into_par_iter().fold(new_worker, work);
        if let Some(sink) = workers.map(|worker| worker.sink).reduce_with(join) {
            self.sink.join(sink);
        }
    }
}

/// For each slab, the indices of those of `items` that reach it, counted from `first_index`.
fn list_by_slab(
    items: &[Item],
    first_index: usize,
    reach: &[Bounds],
    slabs: Partition,
) -> Vec<Vec<u32>> {
    // About one box in four reaches a second slab, and the slabs are not filled evenly.
    let capacity = items.len() * 3 / 2 / slabs.count + 8;
    let mut lists: Vec<Vec<u32>> = (0..slabs.count)
        .map(|_| Vec::with_capacity(capacity))
        .collect();
    for (item, index) in items.iter().zip(first_index as u32..) {
        let bounds = item.bounds(reach);
        let first = slabs.cell_of(bounds.low);
        let last = slabs.cell_of(bounds.high);
        lists[first].push(index);
        if last > first {
            for list in &mut lists[first + 1..=last] {
                list.push(index);
            }
        }
    }
    lists
}
