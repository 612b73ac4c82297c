//! Hit offsets from pairs of runs, which is quickest for ordinary art.
//!
//! At one vertical offset, each of our rows lies beside one of theirs, and each pair of runs in
//! those rows hits over an interval of horizontal offsets. The answer is the union of the
//! intervals. Most of it is usually one long interval, so that one is tracked, and rows and runs
//! that can add nothing beyond it are skipped. On stripes and sparse dots little can be skipped, so
//! the work is counted, and the method gives up once a Fourier transform would be quicker.

use crate::mask::{Bitmap, Runs};

/// A row of offsets costs a Fourier transform about as much as this many pairs of runs: so many for
/// each offset, and so many besides.
const PAIRS_PER_OFFSET: usize = 4;
const PAIRS_PER_ROW: usize = 512;
/// Rows are taken in this many interleaved passes, so that a hopeless mask shows itself early.
const PASSES: usize = 8;

/// Whole numbers from `first` to `last`, both included.
#[derive(Clone, Copy, PartialEq)]
struct Interval {
    first: i32,
    last: i32,
}

impl Interval {
    /// An empty interval that can still be painted.
    const NONE: Self = Self { first: 0, last: -1 };
    /// So far inside out that it lies within any interval, and so does any offset worked out from
    /// it.
    const EMPTY_ROW: Self = Self {
        first: 1 << 20,
        last: -(1 << 20),
    };

    /// The offsets by which `theirs` can be moved to overlap this.
    fn offsets_meeting(self, theirs: Self) -> Self {
        Self {
            first: self.first - theirs.last,
            last: self.last - theirs.first,
        }
    }

    fn contains(self, other: Self) -> bool {
        self.first <= other.first && other.last <= self.last
    }

    fn overlaps_or_adjoins(self, other: Self) -> bool {
        other.first <= self.last + 1 && self.first <= other.last + 1
    }

    /// The smallest interval that holds both.
    fn spanning(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
        }
    }

    fn is_longer_than(self, other: Self) -> bool {
        self.last - self.first > other.last - other.first
    }

    fn paint(self, bits: &mut Bitmap, y: usize) {
        bits.fill(y, self.first as usize..(self.last + 1) as usize);
    }
}

/// A mask's runs, with the extent of each row.
struct Rows {
    runs: Runs,
    extents: Vec<Interval>,
}

impl Rows {
    fn new(bits: &Bitmap, left: i32) -> Self {
        let runs = Runs::placed(bits, left, 0);
        let extent = |y| match (runs.row(y).first(), runs.row(y).last()) {
            (Some(first), Some(last)) => Interval {
                first: first.start,
                last: last.end - 1,
            },
            _ => Interval::EMPTY_ROW,
        };
        let extents = runs.rows().map(extent).collect();
        Self { runs, extents }
    }

    fn intervals(&self, y: usize) -> impl ExactSizeIterator<Item = Interval> + '_ {
        let runs = self.runs.row(y as i32).iter();
        runs.map(|run| Interval {
            first: run.start,
            last: run.end - 1,
        })
    }
}

struct Search {
    ours: Rows,
    theirs: Rows,
    hits: Bitmap,
    /// How many more pairs of runs may be looked at.
    credit: i64,
}

/// The offsets at which two bitmaps share a pixel, from the one where their last pixel lies on our
/// first. `None` if a Fourier transform would be quicker.
pub(super) fn hits(ours: &Bitmap, theirs: &Bitmap) -> Option<Bitmap> {
    let width = ours.width() + theirs.width() - 1;
    let height = ours.height() + theirs.height() - 1;
    let credit_per_row = PAIRS_PER_OFFSET * width + PAIRS_PER_ROW;
    // An advance, since the first rows taken may happen to be the hardest.
    let rows_in_advance = height / 16 + 16;
    let mut search = Search {
        // Moved so that the first offset is 0.
        ours: Rows::new(ours, theirs.width() as i32 - 1),
        theirs: Rows::new(theirs, 0),
        hits: Bitmap::new(width, height),
        credit: (credit_per_row * rows_in_advance) as i64,
    };
    for pass in 0..PASSES {
        for row in (pass..height).step_by(PASSES).rev() {
            search.fill_row(row)?;
            search.credit += credit_per_row as i64;
        }
    }
    Some(search.hits)
}

impl Search {
    /// Fills one row of offsets, or returns `None` if the credit runs out.
    fn fill_row(&mut self, row: usize) -> Option<()> {
        let Self {
            ours,
            theirs,
            hits,
            credit,
        } = self;
        // At this vertical offset their last row lies beside our row `row`.
        let their_last = theirs.extents.len() - 1;
        let our_top = row.saturating_sub(their_last);
        let their_top = their_last.saturating_sub(row);
        let count = (ours.extents.len() - our_top).min(theirs.extents.len() - their_top);
        let our_extents = &ours.extents[our_top..][..count];
        let their_extents = &theirs.extents[their_top..][..count];

        // The offsets beyond which a pair of rows cannot hit.
        let reach = |pair: usize| our_extents[pair].offsets_meeting(their_extents[pair]);
        let inside_out = Interval {
            first: i32::MAX,
            last: i32::MIN,
        };
        let whole_reach = (0..count).map(reach).fold(inside_out, Interval::spanning);
        // The pairs that reach farthest go first: for solid art they settle the whole row.
        let leftmost = (0..count).find(|&pair| reach(pair).first == whole_reach.first);
        let rightmost = (0..count).find(|&pair| reach(pair).last == whole_reach.last);

        // The longest interval known to hit. It is painted only at the end.
        let mut longest = Interval::NONE;
        for pair in leftmost.into_iter().chain(rightmost).chain(0..count) {
            if longest.contains(reach(pair)) {
                if longest == whole_reach {
                    break;
                }
                continue;
            }
            for our_run in ours.intervals(our_top + pair) {
                *credit -= 1;
                if longest.contains(our_run.offsets_meeting(their_extents[pair])) {
                    continue;
                }
                let their_runs = theirs.intervals(their_top + pair);
                *credit -= their_runs.len() as i64;
                for their_run in their_runs {
                    let found = our_run.offsets_meeting(their_run);
                    if longest.overlaps_or_adjoins(found) {
                        longest = longest.spanning(found);
                    } else if found.is_longer_than(longest) {
                        longest.paint(hits, row);
                        longest = found;
                    } else {
                        found.paint(hits, row);
                    }
                }
            }
            if *credit < 0 {
                return None;
            }
        }
        longest.paint(hits, row);
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::accuracy::spectrum;

    #[test]
    fn runs_and_the_fourier_transform_agree() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let density = random.f64();
            let [ours, theirs] = [(); 2].map(|()| {
                Bitmap::from_fn(random.usize(1..20), random.usize(1..20), |_, _| {
                    random.f64() < density
                })
            });
            assert_eq!(hits(&ours, &theirs), Some(spectrum::hits(&ours, &theirs)));
        }
    }

    #[test]
    fn stripes_are_left_to_the_fourier_transform() {
        let stripes = Bitmap::from_fn(256, 256, |x, _| x % 4 == 0);
        assert_eq!(hits(&stripes, &stripes), None);
    }
}
