//! How far an offset is from a set of offsets, and which of many offsets is farthest.
//!
//! Squares touch one step beyond where they overlap, so the gap at an offset is its distance to the
//! hit offsets grown by one. The widest gap is a directed Hausdorff distance, found by the "early
//! break" method: an offset is out as soon as any point of the set is nearer to it than the widest gap
//! so far. The point that ruled out a neighbour nearly always does, so few offsets need a search.

use super::OffsetSet;

/// A first pass looks at one row in this many, so that the second starts with a wide gap to beat.
const ROUGH_STEP: usize = 16;
/// So many columns share the memory of a point.
const BLOCK: usize = 8;

type Offset = [i32; 2];

/// Distances to a set of offsets that is not empty.
#[derive(Clone, Debug)]
pub(crate) struct Gaps(OffsetSet);

/// Of two that are equally far, the later in reading order is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Farthest {
    squared_distance: i64,
    y: i32,
    x: i32,
}

impl Farthest {
    pub(super) fn distance(self) -> f64 {
        (self.squared_distance as f64).sqrt()
    }

    pub(super) fn offset(self) -> Offset {
        [self.x, self.y]
    }
}

fn squared_distance(a: Offset, b: Offset) -> i64 {
    i64::from(a[0] - b[0]).pow(2) + i64::from(a[1] - b[1]).pow(2)
}

impl Gaps {
    /// To the offsets at which the sprites touch.
    pub(crate) fn around(hits: &OffsetSet) -> Self {
        Self(hits.within(hits.window().grown(1.0), 1))
    }

    /// To the offsets that are not among `hits`.
    pub(super) fn outside(hits: &OffsetSet) -> Self {
        let mut set = hits.within(hits.window().grown(1.0), 0);
        set.bits = set.bits.inverted();
        Self(set)
    }

    pub(crate) fn at(&self, offset: Offset) -> f64 {
        (squared_distance(offset, self.nearest(offset)) as f64).sqrt()
    }

    /// Looks at the rows above and then below, until they are farther than the best so far.
    fn nearest(&self, offset: Offset) -> Offset {
        let Self(OffsetSet { left, top, bits }) = self;
        let x = (offset[0] - left).clamp(0, bits.width() as i32 - 1) as usize;
        let y = (offset[1] - top).clamp(0, bits.height() as i32 - 1) as usize;
        let at = |column: usize, row: usize| [left + column as i32, top + row as i32];
        let mut best = offset;
        let mut least = i64::MAX;
        for step in 0..bits.height() {
            let mut may_gain = false;
            for row in [y.wrapping_sub(step), y + step + 1] {
                if row >= bits.height() || squared_distance(offset, at(x, row)) >= least {
                    continue;
                }
                may_gain = true;
                let right = Some(bits.seek(row, x, true)).filter(|&right| right < bits.width());
                for column in [bits.last_before(row, x), right].into_iter().flatten() {
                    let distance = squared_distance(offset, at(column, row));
                    if distance < least {
                        least = distance;
                        best = at(column, row);
                    }
                }
            }
            if !may_gain {
                break;
            }
        }
        best
    }

    /// The one of `offsets`, which must not be empty, that is farthest from the set.
    pub(super) fn farthest(&self, offsets: &OffsetSet) -> Farthest {
        let OffsetSet { left, top, bits } = offsets;
        let mut farthest = Farthest {
            squared_distance: -1,
            y: 0,
            x: 0,
        };
        // The points of the set that last served in any block of columns, and in each.
        let mut latest = self.nearest([*left, top + bits.height() as i32]);
        let mut earlier = vec![latest; bits.width().div_ceil(BLOCK)];
        // From the end, so that a tie is no gain.
        let rows = (0..bits.height()).rev();
        for row in rows.clone().step_by(ROUGH_STEP).chain(rows) {
            let y = top + row as i32;
            for mut run in bits.runs(row) {
                while let Some(column) = run.next_back() {
                    let x = left + column as i32;
                    let by_way_of = |point: Offset| Farthest {
                        squared_distance: squared_distance([x, y], point),
                        y,
                        x,
                    };
                    if by_way_of(earlier[column / BLOCK]) < by_way_of(latest) {
                        latest = earlier[column / BLOCK];
                    }
                    if by_way_of(latest) > farthest {
                        latest = self.nearest([x, y]);
                        farthest = farthest.max(by_way_of(latest));
                    }
                    earlier[column / BLOCK] = latest;
                    // That point rules out all in this row that lie within the widest gap of it.
                    let room = farthest.squared_distance - 1 - i64::from(y - latest[1]).pow(2);
                    if room >= 0 {
                        let first_ruled_out = latest[0] - left - (room as f64).sqrt() as i32;
                        run.end = run.end.min(first_ruled_out.max(0) as usize);
                    }
                }
            }
        }
        farthest
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask::Bitmap;

    #[test]
    fn the_farthest_offset_is_the_one_that_trying_all_finds() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let [set, offsets] = [6, 1].map(|sparseness| {
                let (width, height) = (random.usize(1..150), random.usize(1..24));
                let density = random.f64().powi(sparseness);
                OffsetSet {
                    left: random.i32(-20..20),
                    top: random.i32(-9..9),
                    bits: Bitmap::from_fn(width, height, |x, y| {
                        random.f64() < density || (x, y) == (width / 2, 0)
                    }),
                }
            });
            let listed = |set: &OffsetSet| {
                let all = (-9..40).flat_map(|y| (-20..170).map(move |x| [x, y]));
                Vec::from_iter(all.filter(|&[x, y]| set.contains(x, y)))
            };
            let points = listed(&set);
            let measured = listed(&offsets).into_iter().map(|[x, y]| {
                let distances = points.iter().map(|&point| squared_distance([x, y], point));
                (distances.min().unwrap(), y, x)
            });
            let found = Gaps(set).farthest(&offsets);
            assert_eq!(
                Some((found.squared_distance, found.y, found.x)),
                measured.max()
            );
        }
    }
}
