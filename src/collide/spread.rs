//! Estimates how a set of boxes is laid out, so that the broad phase can choose how to cut it up.

use super::item::{Bounds, Item, Partition};
use crate::random::SplitMix64;

/// A slab is about this many boxes thick: thinner ones copy more boxes, thicker ones test more
/// pairs.
const BOXES_PER_SLAB_WIDTH: i64 = 4;
/// A slab with fewer boxes than this is not worth setting up.
const MIN_BOXES_PER_SLAB: i64 = 192;
const MIN_SLABS: i64 = 4;
/// Every slab's list is written to at once, and with more they would fall out of the cache.
const MAX_SLABS: i64 = 1024;

/// Where most boxes start along one axis, and their mean size. All are in subpixels.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub(super) axis: usize,
    start: i64,
    end: i64,
    pub(super) box_size: i64,
}

impl Spread {
    /// The spread along the axis that has room for more boxes, and then along the other. They come
    /// from a sample, so that one far sprite cannot stretch them.
    pub(super) fn sample(items: &[Item], reach: &[Bounds], sample_size: usize) -> [Self; 2] {
        let mut random = SplitMix64::default();
        let sample: Vec<Bounds> = (0..sample_size)
            .map(|_| items[random.below(items.len())].bounds(reach))
            .collect();
        let x = Self::along(0, &sample);
        let y = Self::along(1, &sample);
        if y.length_in_boxes() > x.length_in_boxes() {
            [y, x]
        } else {
            [x, y]
        }
    }

    fn along(axis: usize, sample: &[Bounds]) -> Self {
        let count = sample.len() as i64;
        let mut starts: Vec<i64> = sample
            .iter()
            .map(|bounds| bounds.low[axis].into())
            .collect();
        starts.sort_unstable();
        // The outermost samples may be strays, so the range is drawn inside them and then widened.
        let start = starts[1];
        let end = starts[starts.len() - 2];
        let margin = (end - start) * 3 / count;
        let sizes = sample
            .iter()
            .map(|bounds| i64::from(bounds.high[axis]) - i64::from(bounds.low[axis]));
        Self {
            axis,
            start: start - margin,
            end: end + margin,
            box_size: sizes.sum::<i64>() / count + 1,
        }
    }

    fn length_in_boxes(&self) -> i64 {
        (self.end - self.start) / self.box_size
    }

    /// Slabs for `box_count` boxes, or `None` if there is room for only one.
    pub(super) fn slabs(&self, box_count: usize) -> Option<Partition> {
        let max_count = (box_count as i64 / MIN_BOXES_PER_SLAB).clamp(MIN_SLABS, MAX_SLABS);
        // The width is rounded up to a power of two, which on average makes it half as large again.
        let min_width = self.box_size * BOXES_PER_SLAB_WIDTH * 2 / 3;
        let slabs = Partition::new(self.axis, self.start, self.end, min_width, max_count);
        (slabs.count > 1).then_some(slabs)
    }

    /// Buckets to sort `box_count` boxes into: up to two for each.
    pub(super) fn buckets(&self, box_count: usize) -> Partition {
        Partition::new(self.axis, self.start, self.end, 1, 2 * box_count as i64)
    }
}
