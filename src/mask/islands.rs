//! Groups of solid pixels. Pixels that meet at a corner are one group.

use super::{Bitmap, Mask, Region, Runs};

/// Sets that can be joined. A set is named by its lowest member.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub(crate) fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Whether the two were apart.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
        a != b
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Island {
    pub(crate) bounds: Region,
    pub(crate) pixels: u64,
}

pub(crate) struct Islands {
    pub(crate) runs: Runs,
    /// The island of each run, in the order of [`Runs::iter`].
    pub(crate) labels: Vec<u32>,
    pub(crate) list: Vec<Island>,
}

impl Islands {
    /// Islands are also joined when no more than `gap` clear pixels part them along each axis.
    pub(crate) fn find(mask: &Mask, gap: u32) -> Self {
        let runs = Runs::of(mask);
        let gap = gap.min(mask.bounds().w.max(mask.bounds().h)) as usize;
        let mut labels = if gap == 0 {
            label(&runs)
        } else {
            label_within(mask, &runs, gap)
        };
        let mut list: Vec<Island> = Vec::new();
        let mut numbers = vec![u32::MAX; labels.iter().max().map_or(0, |&most| most as usize + 1)];
        for ((y, run), label) in runs.iter().zip(&mut labels) {
            let bounds = Region {
                x: run.start as u32,
                y: y as u32,
                w: (run.end - run.start) as u32,
                h: 1,
            };
            let number = &mut numbers[*label as usize];
            if *number == u32::MAX {
                *number = list.len() as u32;
                list.push(Island { bounds, pixels: 0 });
            }
            *label = *number;
            let island = &mut list[*label as usize];
            *island = Island {
                bounds: island.bounds.union(bounds),
                pixels: island.pixels + u64::from(bounds.w),
            };
        }
        Self { runs, labels, list }
    }

    /// Each island by itself, on a canvas the size of its bounds.
    pub(crate) fn masks(&self) -> Vec<Mask> {
        let mut bitmaps: Vec<Bitmap> = self
            .list
            .iter()
            .map(|island| Bitmap::new(island.bounds.w as usize, island.bounds.h as usize))
            .collect();
        for ((y, run), &label) in self.runs.iter().zip(&self.labels) {
            let Region {
                x: left, y: top, ..
            } = self.list[label as usize].bounds;
            let span = run.start as usize - left as usize..run.end as usize - left as usize;
            bitmaps[label as usize].fill(y as usize - top as usize, span);
        }
        bitmaps.into_iter().map(Mask::from_bitmap).collect()
    }
}

/// For each run, the first run of its island.
fn label(runs: &Runs) -> Vec<u32> {
    let count = runs.rows().map(|y| runs.row(y).len()).sum();
    let mut sets = Sets::new(count);
    let mut first = 0;
    for y in runs.rows() {
        let (above, row) = (runs.row(y - 1), runs.row(y));
        let (mut i, mut j) = (0, 0);
        while let (Some(a), Some(b)) = (above.get(i), row.get(j)) {
            if a.start <= b.end && b.start <= a.end {
                sets.join(first - above.len() + i, first + j);
            }
            if a.end < b.end { i += 1 } else { j += 1 }
        }
        first += row.len();
    }
    (0..count).map(|run| sets.find(run) as u32).collect()
}

/// Labels by the islands of the mask smeared `gap` px to the right and down.
fn label_within(mask: &Mask, runs: &Runs, gap: usize) -> Vec<u32> {
    let (bits, bounds) = (mask.bits(), mask.bounds());
    let mut smeared = Bitmap::new(bits.width(), bits.height());
    for y in 0..bits.height() {
        let mut filled = 0;
        for run in bits.runs(y) {
            let end = bits.width().min(run.end + gap);
            smeared.fill(y, run.start.max(filled)..end);
            filled = end;
        }
    }
    let mut reached = 0;
    while reached < gap {
        let step = (reached + 1).min(gap - reached);
        for y in (step..bits.height()).rev() {
            let above = smeared.row(y - step).to_vec();
            smeared
                .row_mut(y)
                .iter_mut()
                .zip(above)
                .for_each(|(word, above)| *word |= above);
        }
        reached += step;
    }
    let wide = Runs::placed(&smeared, bounds.x as i32, bounds.y as i32);
    let wide_labels = label(&wide);
    let (mut labels, mut first) = (Vec::new(), 0);
    for y in runs.rows() {
        let row = wide.row(y);
        labels.extend(
            runs.row(y)
                .iter()
                .map(|run| wide_labels[first + row.partition_point(|wide| wide.end <= run.start)]),
        );
        first += row.len();
    }
    labels
}

pub(crate) fn without_small(mask: &Mask, least: u64) -> Mask {
    let (islands, bounds) = (Islands::find(mask, 0), mask.bounds());
    let mut bits = Bitmap::new(bounds.w as usize, bounds.h as usize);
    for ((y, run), &label) in islands.runs.iter().zip(&islands.labels) {
        if islands.list[label as usize].pixels >= least {
            let left = bounds.x as usize;
            bits.fill(
                y as usize - bounds.y as usize,
                run.start as usize - left..run.end as usize - left,
            );
        }
    }
    Mask::from_bitmap(bits).on_canvas(mask.size(), bounds.x, bounds.y)
}
