//! Measures edges against the art, several runs at a time.
//!
//! Fitting spends most of its time here. [`Runs`] gives the same answers by walking along an edge,
//! which suits rows of many runs. Most art has one or two runs to a row, and there it is quicker to
//! put all the runs of the edge's rows through one formula that has no branch.

use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, ring};
use crate::mask::Runs;

const LANES: usize = 4;
/// With more runs than this to the average row, the walk is quicker.
const MAX_RUNS_PER_ROW: usize = 16;

type Lanes = [f64; LANES];

/// [`LANES`] runs in reading order. The last group is filled up with runs that lie in no row.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Group {
    y: Lanes,
    start: Lanes,
    end: Lanes,
}

pub(super) struct EdgeIntegrator {
    pub(super) runs: Runs,
    /// Empty if the art is left to the walk.
    groups: Vec<Group>,
}

/// An edge that is not level, from its left end. A distance along it is measured in rows.
struct Slant {
    left: Point,
    height: f64,
    /// How far it goes to the right in one row.
    slope: f64,
    /// A row's nearer side is `y * direction + offset` along it.
    direction: f64,
    offset: f64,
}

impl Slant {
    #[inline(always)]
    fn new(a: Point, b: Point) -> Self {
        let (left, right) = if a.x < b.x { (a, b) } else { (b, a) };
        let height = (right.y - left.y).abs();
        let (direction, offset) = if left.y < right.y {
            (1.0, -left.y)
        } else {
            (-1.0, left.y - 1.0)
        };
        Self {
            left,
            height,
            slope: (right.x - left.x) / height,
            direction,
            offset,
        }
    }

    /// Where it enters and leaves a row. The two are the same for a row that it is not in.
    #[inline(always)]
    fn within_row(&self, y: f64) -> (f64, f64) {
        let near = y * self.direction + self.offset;
        (
            clamp(near, 0.0, self.height),
            clamp(near + 1.0, 0.0, self.height),
        )
    }
}

/// Unlike `f64::clamp` it is two instructions, and a NaN gives `low`.
#[inline(always)]
fn clamp(value: f64, low: f64, high: f64) -> f64 {
    let raised = if value > low { value } else { low };
    if raised < high { raised } else { high }
}

impl EdgeIntegrator {
    pub(super) fn new(runs: Runs) -> Self {
        let mut groups = Vec::new();
        if runs.count() <= MAX_RUNS_PER_ROW * runs.rows().len() {
            let blank = Group {
                y: [0.0; LANES],
                start: [f64::MAX; LANES],
                end: [f64::MAX; LANES],
            };
            groups = vec![blank; runs.count().div_ceil(LANES)];
            for (index, (y, run)) in runs.iter().enumerate() {
                let group = &mut groups[index / LANES];
                group.y[index % LANES] = y.into();
                group.start[index % LANES] = run.start.into();
                group.end[index % LANES] = run.end.into();
            }
        }
        Self { runs, groups }
    }

    /// The groups that hold every run in the edge's rows. `None` if the edge is left to the walk.
    #[inline(always)]
    fn groups_along(&self, a: Point, b: Point) -> Option<&[Group]> {
        let (top, bottom) = if a.y < b.y { (a.y, b.y) } else { (b.y, a.y) };
        if self.groups.is_empty() || bottom - top <= ROUNDING {
            return None;
        }
        let runs = self.runs.between_heights(top, bottom);
        self.groups
            .get(runs.start / LANES..runs.end.div_ceil(LANES))
    }

    /// As [`Runs::area_inside_ring`].
    pub(super) fn area_inside_ring(&self, points: &[Point]) -> f64 {
        with_avx2(
            #[inline(always)]
            || {
                let mut total = 0.0;
                for (a, b) in ring::edges(points) {
                    total += self.measure_left_of(a, b);
                }
                total
            },
        )
    }

    /// As [`Runs::area_left_of`].
    pub(super) fn area_left_of(&self, a: Point, b: Point) -> f64 {
        with_avx2(
            #[inline(always)]
            || self.measure_left_of(a, b),
        )
    }

    #[inline(always)]
    fn measure_left_of(&self, a: Point, b: Point) -> f64 {
        let Some(groups) = self.groups_along(a, b) else {
            return self.runs.area_left_of(a, b);
        };
        let edge = Slant::new(a, b);
        let rows_per_px = edge.height / (a.x - b.x).abs();
        let half_slope = edge.slope / 2.0;
        let mut sums = [0.0; LANES];
        for group in groups {
            for (lane, sum) in sums.iter_mut().enumerate() {
                let (enters, leaves) = edge.within_row(group.y[lane]);
                let start = group.start[lane] - edge.left.x;
                let end = group.end[lane] - edge.left.x;
                // The run's share grows while the edge is within it, and is its whole length from
                // there on.
                let at_start = clamp(start * rows_per_px, enters, leaves);
                let at_end = clamp(end * rows_per_px, enters, leaves);
                let while_within = (at_end - at_start) * ((at_start + at_end) * half_slope - start);
                let once_past = (leaves - at_end) * (end - start);
                *sum += while_within + once_past;
            }
        }
        // Without this the compiler adds the halves within the loop, and uses two lanes of the four.
        let sums = std::hint::black_box(sums);
        let total = (sums[0] + sums[2]) + (sums[1] + sums[3]);
        total.copysign(b.y - a.y)
    }

    /// As [`Runs::is_cut_by`].
    pub(super) fn is_cut_by(&self, a: Point, b: Point) -> bool {
        with_avx2(
            #[inline(always)]
            || self.finds_cut(a, b),
        )
    }

    #[inline(always)]
    fn finds_cut(&self, a: Point, b: Point) -> bool {
        let Some(groups) = self.groups_along(a, b) else {
            return self.runs.is_cut_by(a, b);
        };
        let edge = Slant::new(a, b);
        for group in groups {
            let mut is_cut = false;
            for lane in 0..LANES {
                let (enters, leaves) = edge.within_row(group.y[lane]);
                let left = edge.left.x + enters * edge.slope;
                let right = edge.left.x + leaves * edge.slope;
                is_cut |= (leaves - enters > ROUNDING / 2.0)
                    & (group.end[lane] > left + ROUNDING)
                    & (group.start[lane] < right - ROUNDING);
            }
            if is_cut {
                return true;
            }
        }
        false
    }
}

/// Runs `work`, compiled for AVX2 if the processor has that. It must be inlined, with all that it
/// calls. Balanced fitting then takes about a quarter less time, and the results are the same.
#[inline(always)]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been found to have the one feature that `run` needs.
        #[allow(unsafe_code)]
        return unsafe { run(work) };
    }
    work()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask::Mask;

    #[test]
    fn every_edge_measures_as_it_does_by_walking() {
        let mut random = fastrand::Rng::with_seed(20);
        let mut cuts = 0;
        for _ in 0..300 {
            let density = random.f64().powi(3);
            let cells: Vec<bool> = (0..40 * 24).map(|_| random.f64() < density).collect();
            let mask = Mask::from_fn(40, 24, |x, y| {
                cells[(y * 40 + x) as usize] || (x, y) == (9, 9)
            });
            let integrator = EdgeIntegrator::new(Runs::of(&mask));
            // Whole and half px give level and upright edges, and ones that touch a corner.
            let steps = [1.0, 2.0, 1e6][random.usize(..3)];
            let mut coordinate = || ((random.f64() * 50.0 - 8.0) * steps).round() / steps;
            let points: Vec<Point> = (0..12)
                .map(|_| Point::new(coordinate(), coordinate()))
                .collect();
            for &a in &points {
                for &b in &points {
                    let error = integrator.area_left_of(a, b) - integrator.runs.area_left_of(a, b);
                    assert!(error.abs() < 1e-7, "{a:?} to {b:?} is off by {error}");
                    assert_eq!(
                        integrator.is_cut_by(a, b),
                        integrator.runs.is_cut_by(a, b),
                        "{a:?} to {b:?}"
                    );
                    cuts += usize::from(integrator.is_cut_by(a, b));
                }
            }
            let error =
                integrator.area_inside_ring(&points) - integrator.runs.area_inside_ring(&points);
            assert!(error.abs() < 1e-7);
        }
        assert!(cuts > 5_000);
    }
}
