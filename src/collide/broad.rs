//! Finds the pairs of boxes that overlap or touch.
//!
//! A large set is dealt into slabs a few boxes thick, across its longer side. Each slab then fits in the cache, where
//! it is bucket-sorted and swept, or dealt again if it is still crowded. A box goes into every slab that it reaches,
//! and a pair belongs to the slab that holds the top-left corner of its overlap.

use rayon::prelude::*;

use crate::random::Scatter;

/// Sets larger than this are dealt before they are swept, and by all threads.
const LARGE: usize = 24_000;
const MOST_SLABS: i64 = 1024;
const MOST_DEALS: u32 = 4;
/// A slab is about this many boxes thick: thinner ones copy more boxes, thicker ones test more pairs.
const SLAB_BOXES: i64 = 4;
/// Pairs are handed over this many at a time.
const BATCH: usize = 1024;

/// A placed sprite: its rect's top-left corner in subpixels, its body and its index.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Item {
    pub(super) at: [i32; 2],
    pub(super) body: u32,
    pub(super) tag: u32,
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub(super) low: [i32; 2],
    pub(super) high: [i32; 2],
}

/// Takes the pairs that one thread finds.
pub(super) trait Sink: Send + Sync + Sized {
    fn fork(&self) -> Self;
    fn join(&mut self, other: Self);
    /// Each pair is two indices into `items`.
    fn take(&mut self, items: &[Item], pairs: &[[u32; 2]]);
    /// Whether the search may stop.
    fn is_full(&self) -> bool;
}

/// Hands `sink` each pair once. `reach` holds the box of each body, from its rect's corner.
pub(super) fn search<S: Sink>(items: &[Item], reach: &[Bounds], sink: S) -> S {
    let mut worker = Worker::new(reach, sink);
    worker.solve(items, Scope { floor: [i32::MIN; 2], deals: 0 });
    worker.sink
}

#[derive(Clone, Copy)]
struct Scope {
    /// Pairs whose overlap starts before this belong to another slab.
    floor: [i32; 2],
    deals: u32,
}

#[inline]
fn bounds_of(item: &Item, reach: &[Bounds]) -> Bounds {
    let Bounds { low, high } = reach[item.body as usize];
    let moved = |by: [i32; 2]| [item.at[0].wrapping_add(by[0]), item.at[1].wrapping_add(by[1])];
    Bounds { low: moved(low), high: moved(high) }
}

/// Equal steps along one axis. Anything beyond them falls in the first or the last.
#[derive(Clone, Copy)]
struct Steps {
    axis: usize,
    start: i64,
    shift: u32,
    count: usize,
}

impl Steps {
    /// At most `most` steps of at least `least` each, over `start..=end`.
    fn new(axis: usize, start: i64, end: i64, least: i64, most: i64) -> Self {
        let shift = (least.max((end - start) / most + 1) as u64).next_power_of_two().ilog2();
        Self { axis, start, shift, count: ((end - start) >> shift) as usize + 1 }
    }

    #[inline]
    fn of(&self, point: [i32; 2]) -> usize {
        (((i64::from(point[self.axis & 1]) - self.start) >> self.shift).max(0) as usize).min(self.count - 1)
    }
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
        let sample: Vec<Bounds> = (0..count).map(|_| bounds_of(&items[scatter.below(items.len())], reach)).collect();
        let along = |axis: usize| {
            let mut starts: Vec<i64> = sample.iter().map(|bounds| bounds.low[axis].into()).collect();
            starts.sort_unstable();
            // The outermost samples may be strays, so the range is drawn inside them and then widened.
            let (start, end) = (starts[1], starts[count - 2]);
            let slack = (end - start) * 3 / count as i64;
            let sizes = sample.iter().map(|bounds| i64::from(bounds.high[axis]) - i64::from(bounds.low[axis]));
            (start - slack, end + slack, sizes.sum::<i64>() / count as i64 + 1)
        };
        let (x, y) = (along(0), along(1));
        Self { start: [x.0, y.0], end: [x.1, y.1], size: [x.2, y.2] }
    }

    fn longer_axis(&self) -> usize {
        let boxes = |axis: usize| (self.end[axis] - self.start[axis]) / self.size[axis];
        usize::from(boxes(1) > boxes(0))
    }

    fn slabs(&self, axis: usize, items: usize) -> Option<Steps> {
        let most = (items as i64 / 192).clamp(4, MOST_SLABS);
        let slabs = Steps::new(axis, self.start[axis], self.end[axis], self.size[axis] * SLAB_BOXES * 2 / 3, most);
        (slabs.count > 1).then_some(slabs)
    }
}

/// Some of the items, copied out slab by slab.
struct Dealt {
    items: Vec<Item>,
    ends: Vec<usize>,
}

impl Dealt {
    fn new(items: &[Item], reach: &[Bounds], slabs: Steps) -> Self {
        let span = |item: &Item| {
            let bounds = bounds_of(item, reach);
            (slabs.of(bounds.low), slabs.of(bounds.high))
        };
        let mut ends = vec![0usize; slabs.count + 1];
        for (first, last) in items.iter().map(span) {
            ends[first] = ends[first].wrapping_add(1);
            ends[last + 1] = ends[last + 1].wrapping_sub(1);
        }
        let (mut held, mut total) = (0usize, 0);
        for end in &mut ends {
            held = held.wrapping_add(*end);
            *end = total;
            total += held;
        }
        // The extra place takes the second copy of a box that lies in one slab, which spares a branch.
        let mut dealt = vec![Item::default(); total + 1];
        for item in items {
            let (first, last) = span(item);
            dealt[ends[first]] = *item;
            ends[first] += 1;
            let straddles = last > first;
            dealt[std::hint::select_unpredictable(straddles, ends[last], total)] = *item;
            ends[last] += usize::from(straddles);
            if last > first + 1 {
                for end in &mut ends[first + 1..last] {
                    dealt[*end] = *item;
                    *end += 1;
                }
            }
        }
        Self { items: dealt, ends }
    }

    fn slab(&self, index: usize) -> &[Item] {
        &self.items[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }
}

/// A set in order along one axis, give or take a bucket.
#[derive(Default)]
struct Sweep {
    items: Vec<Item>,
    bounds: Vec<Bounds>,
    /// No box from here on can meet the box at this index.
    ends: Vec<u32>,
    buckets: Vec<u32>,
}

impl Sweep {
    /// Sorts by buckets, and returns how many pairs the sweep would test.
    fn fill(&mut self, items: &[Item], reach: &[Bounds], steps: Steps) -> u64 {
        self.buckets.clear();
        self.buckets.resize(steps.count, 0);
        items.iter().for_each(|item| self.buckets[steps.of(bounds_of(item, reach).low)] += 1);
        let mut total = 0;
        for bucket in &mut self.buckets {
            total += std::mem::replace(bucket, total);
        }
        self.items.resize(items.len(), Item::default());
        self.bounds.resize(items.len(), Bounds::default());
        for item in items {
            let bounds = bounds_of(item, reach);
            let place = &mut self.buckets[steps.of(bounds.low)];
            (self.items[*place as usize], self.bounds[*place as usize]) = (*item, bounds);
            *place += 1;
        }
        self.ends.clear();
        self.ends.extend(self.bounds.iter().map(|bounds| self.buckets[steps.of(bounds.high)]));
        self.tests()
    }

    /// For boxes that bunch too tightly for buckets.
    fn sort_exactly(&mut self, reach: &[Bounds], axis: usize) -> u64 {
        self.items.sort_unstable_by_key(|item| bounds_of(item, reach).low[axis]);
        self.bounds.clear();
        self.bounds.extend(self.items.iter().map(|item| bounds_of(item, reach)));
        for (index, (end, bounds)) in self.ends.iter_mut().zip(&self.bounds).enumerate() {
            let meets = |other: &Bounds| other.low[axis] <= bounds.high[axis];
            let mut stride = 8;
            while self.bounds.get(index + stride).is_some_and(meets) {
                stride *= 4;
            }
            *end = (index + self.bounds[index..self.bounds.len().min(index + stride)].partition_point(meets)) as u32;
        }
        self.tests()
    }

    fn tests(&self) -> u64 {
        self.ends.iter().zip(1..).map(|(&end, next)| u64::from(end - next)).sum()
    }

    fn run(&self, range: std::ops::Range<usize>, floor: [i32; 2], sink: &mut impl Sink) {
        let (mut found, mut count) = ([[0; 2]; 2 * BATCH], 0);
        for index in range {
            let ours = self.bounds[index];
            // A box that starts before the floor pairs here only with boxes that do not.
            let least = [0, 1].map(|axis| if ours.low[axis] < floor[axis] { floor[axis] } else { i32::MIN });
            let mut next = index + 1;
            while next < self.ends[index] as usize {
                let end = (self.ends[index] as usize).min(next + BATCH);
                for (theirs, other) in self.bounds[next..end].iter().zip(next..) {
                    let meets = |axis: usize| {
                        (theirs.low[axis] <= ours.high[axis])
                            & (ours.low[axis] <= theirs.high[axis])
                            & (least[axis] <= theirs.low[axis])
                    };
                    found[count % (2 * BATCH)] = [index as u32, other as u32];
                    count += usize::from(meets(0) & meets(1));
                }
                if count >= BATCH {
                    sink.take(&self.items, &found[..std::mem::take(&mut count)]);
                    if sink.is_full() {
                        return;
                    }
                }
                next = end;
            }
        }
        sink.take(&self.items, &found[..count]);
    }
}

struct Worker<'a, S> {
    reach: &'a [Bounds],
    sink: S,
    sweep: Sweep,
}

impl<'a, S: Sink> Worker<'a, S> {
    fn new(reach: &'a [Bounds], sink: S) -> Self {
        Self { reach, sink, sweep: Sweep::default() }
    }

    fn solve(&mut self, items: &[Item], scope: Scope) {
        if items.len() < 2 || self.sink.is_full() {
            return;
        }
        let (spread, count) = (Spread::of(items, self.reach), items.len());
        let axis = spread.longer_axis();
        let slabs = |axis: usize| spread.slabs(axis, count).filter(|_| scope.deals < MOST_DEALS);
        if let Some(slabs) = slabs(axis).filter(|_| count > LARGE) {
            return self.deal(items, slabs, scope);
        }
        let buckets = Steps::new(axis, spread.start[axis], spread.end[axis], 1, 4 * count as i64);
        let mut tests = self.sweep.fill(items, self.reach, buckets);
        if tests > 24 * count as u64 && count > 256 {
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
            sweep.run(part * share..count.min((part + 1) * share), scope.floor, &mut worker.sink)
        });
    }

    fn deal(&mut self, items: &[Item], slabs: Steps, scope: Scope) {
        let reach = self.reach;
        let share = items.len().div_ceil(2 * rayon::current_num_threads()).max(LARGE);
        let dealt: Vec<Dealt> = items.par_chunks(share).map(|part| Dealt::new(part, reach, slabs)).collect();
        let solve_slab = |worker: &mut Self, index: usize| {
            let mut scope = Scope { deals: scope.deals + 1, ..scope };
            if index > 0 {
                let start = (slabs.start + ((index as i64) << slabs.shift)).clamp(i32::MIN.into(), i32::MAX.into());
                scope.floor[slabs.axis] = scope.floor[slabs.axis].max(start as i32);
            }
            match &dealt[..] {
                [only] => worker.solve(only.slab(index), scope),
                parts => worker.solve(&parts.iter().map(|part| part.slab(index)).collect::<Vec<_>>().concat(), scope),
            }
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
        let workers = (0..jobs).into_par_iter().fold(|| Self::new(self.reach, self.sink.fork()), work);
        if let Some(sink) = workers.map(|worker| worker.sink).reduce_with(join) {
            self.sink.join(sink);
        }
    }
}
