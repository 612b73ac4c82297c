//! What the stages of a search hand each other.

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

/// `reach` holds the box of each body, from its rect's corner.
#[inline]
pub(super) fn bounds_of(item: &Item, reach: &[Bounds]) -> Bounds {
    let Bounds { low, high } = reach[item.body as usize];
    let moved = |by: [i32; 2]| {
        [
            item.at[0].wrapping_add(by[0]),
            item.at[1].wrapping_add(by[1]),
        ]
    };
    Bounds {
        low: moved(low),
        high: moved(high),
    }
}

/// Takes the pairs that one thread finds.
pub(super) trait Sink: Send + Sync + Sized {
    fn fork(&self) -> Self;
    fn join(&mut self, other: Self);
    /// `pairs` holds the first and the second of each pair, as indices into `items`.
    fn take(&mut self, items: &[Item], pairs: [&[u32]; 2]);
    /// Whether the search may stop.
    fn is_full(&self) -> bool;
}

/// Equal steps along one axis. Anything beyond them falls in the first or the last.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub(super) axis: usize,
    pub(super) start: i64,
    pub(super) shift: u32,
    pub(super) count: usize,
}

impl Steps {
    /// At most `most` steps of at least `least` each, over `start..=end`.
    pub(super) fn new(axis: usize, start: i64, end: i64, least: i64, most: i64) -> Self {
        let shift = (least.max((end - start) / most + 1) as u64)
            .next_power_of_two()
            .ilog2();
        Self {
            axis,
            start,
            shift,
            count: ((end - start) >> shift) as usize + 1,
        }
    }

    #[inline]
    pub(super) fn of(&self, [x, y]: [i32; 2]) -> usize {
        let along = if self.axis == 0 { x } else { y };
        (((i64::from(along) - self.start) >> self.shift).max(0) as usize).min(self.count - 1)
    }
}
