//! Picks, from a ring of tangents, a given number that enclose the least area.
//!
//! The area is a sum over neighbouring sides, so this is the shortest cycle of a fixed number of
//! steps. From a given first side, dynamic programming finds it in time of the budget times the
//! square of the tangents.

use super::tangent::Tangent;
use crate::geometry::tolerance::ROUNDING;

/// Above this budget, no step may skip more than [`MAX_STEP_RATIO`] times its even share of the
/// tangents. That keeps large budgets quick, and their steps are short anyway.
const LARGE_BUDGET: usize = 32;
const MAX_STEP_RATIO: usize = 16;

/// One lap of the ring.
struct Cycle {
    area: f64,
    /// The index of each side, rising, and then the first again one lap on.
    sides: Vec<usize>,
}

/// The best path to one tangent in some number of steps.
#[derive(Clone, Copy)]
struct Path {
    area: f64,
    /// The tangent before it, counted from the first side.
    previous: usize,
}

/// The `budget` tangents that enclose the least area.
pub(super) fn choose(tangents: &[Tangent], budget: usize) -> Vec<Tangent> {
    let steps = step_areas(tangents, budget);
    let through_first = best_cycle_from(0, &steps, budget);

    // The best cycle of all has a side between any two neighbouring sides of that one, so only the
    // narrowest such gap needs trying.
    let gaps = through_first.sides.windows(2).map(|pair| pair[0]..=pair[1]);
    let narrowest = gaps.min_by_key(|gap| gap.end() - gap.start());
    let mut best = through_first;
    for first in narrowest.into_iter().flatten() {
        let cycle = best_cycle_from(first, &steps, budget);
        if cycle.area < best.area - ROUNDING {
            best = cycle;
        }
    }
    best.sides[..budget]
        .iter()
        .map(|&side| tangents[side % tangents.len()])
        .collect()
}

/// For each tangent, the area added by a step to each of those that can follow it.
fn step_areas(tangents: &[Tangent], budget: usize) -> Vec<Vec<f64>> {
    let count = tangents.len();
    let longest_step = if budget > LARGE_BUDGET {
        MAX_STEP_RATIO * count / budget
    } else {
        count
    };
    let areas_from = |from: usize| {
        (1..longest_step)
            .map(|step| tangents[from].area_to(&tangents[(from + step) % count]))
            .take_while(|area| area.is_finite())
            .collect()
    };
    (0..count).map(areas_from).collect()
}

fn best_cycle_from(first: usize, steps: &[Vec<f64>], budget: usize) -> Cycle {
    let count = steps.len();
    let unreached = Path {
        area: f64::INFINITY,
        previous: 0,
    };
    // By the number of steps taken, and then by the tangent reached.
    let mut paths = vec![vec![unreached; count + 1]; budget + 1];
    paths[0][0].area = 0.0;
    for taken in 0..budget {
        let (done, to_do) = paths.split_at_mut(taken + 1);
        for (from, so_far) in done[taken].iter().enumerate() {
            if !so_far.area.is_finite() {
                continue;
            }
            let onward = to_do[0][from + 1..].iter_mut();
            for (path, step) in onward.zip(&steps[(first + from) % count]) {
                let area = so_far.area + step;
                if area < path.area {
                    *path = Path {
                        area,
                        previous: from,
                    };
                }
            }
        }
    }

    let mut sides = vec![count; budget + 1];
    for taken in (1..=budget).rev() {
        sides[taken - 1] = paths[taken][sides[taken]].previous;
    }
    Cycle {
        area: paths[budget][count].area,
        sides: sides.into_iter().map(|side| first + side).collect(),
    }
}
