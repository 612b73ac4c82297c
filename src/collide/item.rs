//! What the stages of a search hand each other.

use crate::geometry::Rect;
use crate::mask::SUBPIXELS;

/// A placed sprite. It is kept to 16 bytes, since a search copies millions of them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Item {
    /// Its rect's top-left corner, in subpixels.
    pub(super) at: [i32; 2],
    pub(super) body: u32,
    pub(super) tag: Tag,
}

impl Item {
    /// The box within which it can hit. `reach` holds that box for each body, from its rect's
    /// corner.
    #[inline]
    pub(super) fn bounds(&self, reach: &[Bounds]) -> Bounds {
        let Bounds { low, high } = reach[self.body as usize];
        // `World::place` has left room for these sums.
        let moved = |[x, y]: [i32; 2]| [self.at[0].wrapping_add(x), self.at[1].wrapping_add(y)];
        Bounds {
            low: moved(low),
            high: moved(high),
        }
    }

    /// From this item's corner to that of `other`, in subpixels.
    #[inline]
    pub(super) fn offset_to(&self, other: &Self) -> [i64; 2] {
        [0, 1].map(|axis| i64::from(other.at[axis]) - i64::from(self.at[axis]))
    }
}

/// A sprite's index, and in the top two bits, which of a query's two groups it is in.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tag(u32);

impl Tag {
    const INDEX_BITS: u32 = 30;

    pub(super) fn new(sprite: usize) -> Self {
        Self(sprite as u32)
    }

    #[inline]
    pub(super) fn sprite(self) -> u32 {
        self.0 % (1 << Self::INDEX_BITS)
    }

    /// `group` is 0 or 1.
    pub(super) fn join_group(&mut self, group: usize) {
        self.0 |= 1 << (Self::INDEX_BITS + group as u32);
    }

    #[inline]
    fn is_in_group(self, group: u32) -> bool {
        self.0 & (1 << (Self::INDEX_BITS + group)) != 0
    }

    pub(super) fn is_in_any_group(self) -> bool {
        self.is_in_group(0) || self.is_in_group(1)
    }

    /// Whether one of the two is in the first group and the other in the second.
    #[inline]
    pub(super) fn opposes(self, other: Self) -> bool {
        // Without branches, which could not be predicted.
        (self.is_in_group(0) & other.is_in_group(1)) | (self.is_in_group(1) & other.is_in_group(0))
    }
}

/// An upright box in subpixels, with both ends included. Axis 0 is x and axis 1 is y.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub(super) low: [i32; 2],
    pub(super) high: [i32; 2],
}

impl Bounds {
    /// Around `rect`, which is in px, and around whatever only touches it.
    pub(super) fn around(rect: Rect) -> Self {
        /// In subpixels: one for rounding towards zero, and one for shapes that only touch.
        const MARGIN: i64 = 2;

        let in_subpixels = |px: f64| (px * SUBPIXELS as f64) as i64;
        Self {
            low: [rect.x, rect.y].map(|px| (in_subpixels(px) - MARGIN) as i32),
            high: [rect.right(), rect.bottom()].map(|px| (in_subpixels(px) + MARGIN) as i32),
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// How far its farthest edge is from 0.
    pub(super) fn farthest(self) -> i64 {
        let edges = self.low.into_iter().chain(self.high);
        edges.map(|edge| i64::from(edge).abs()).max().unwrap_or(0)
    }
}
/// Takes the pairs that one thread of the broad phase finds.
pub(super) trait PairSink: Send + Sync + Sized {
    /// An empty sink for another thread.
    fn fork(&self) -> Self;
    /// Takes over what a fork has found.
    fn join(&mut self, other: Self);
    /// Takes a batch of pairs, as two equally long lists of indices into `items`.
    fn take(&mut self, items: &[Item], firsts: &[u32], seconds: &[u32]);
    /// Whether the search may stop.
    fn is_full(&self) -> bool;
}

/// One axis, cut into equal cells. Anything beyond them falls in the first or the last.
#[derive(Clone, Copy)]
pub(super) struct Partition {
    pub(super) axis: usize,
    pub(super) count: usize,
    start: i64,
    /// A cell's width is this power of two, so that a shift finds a point's cell.
    shift: u32,
}

impl Partition {
    /// At most `max_count` cells over `start..=end`, each at least `min_width` wide.
    pub(super) fn new(axis: usize, start: i64, end: i64, min_width: i64, max_count: i64) -> Self {
        let width = min_width.max((end - start) / max_count + 1);
        let shift = (width as u64).next_power_of_two().ilog2();
        Self {
            axis,
            count: ((end - start) >> shift) as usize + 1,
            start,
            shift,
        }
    }

    pub(super) fn cell_width(&self) -> i64 {
        1 << self.shift
    }

    /// The lowest coordinate that falls in `cell`.
    pub(super) fn start_of(&self, cell: usize) -> i32 {
        if cell == 0 {
            return i32::MIN;
        }
        let start = self.start + cell as i64 * self.cell_width();
        start.clamp(i32::MIN.into(), i32::MAX.into()) as i32
    }

    #[inline]
    pub(super) fn cell_of(&self, [x, y]: [i32; 2]) -> usize {
        let along = if self.axis == 0 { x } else { y };
        let cell = (i64::from(along) - self.start) >> self.shift;
        (cell.max(0) as usize).min(self.count - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sprites_oppose_each_other_across_groups_only() {
        let in_groups = |groups: &[usize]| {
            let mut tag = Tag::new(7);
            for &group in groups {
                tag.join_group(group);
            }
            assert_eq!(tag.sprite(), 7);
            tag
        };
        assert!(in_groups(&[1]).opposes(in_groups(&[0])));
        assert!(in_groups(&[0, 1]).opposes(in_groups(&[0])));
        assert!(!in_groups(&[0]).opposes(in_groups(&[0])));
        assert!(!in_groups(&[0, 1]).opposes(in_groups(&[])));
    }

    #[test]
    fn strays_fall_in_the_outer_cells() {
        let cells = Partition::new(1, 100, 199, 20, 10);
        assert_eq!(
            [i32::MIN, 131, 132, i32::MAX].map(|y| cells.cell_of([0, y])),
            [0, 0, 1, 3]
        );
        assert_eq!(cells.start_of(1), 132);
    }
}
