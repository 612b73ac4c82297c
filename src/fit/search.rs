//! Finds the few numbers that give a shape its best score.
//!
//! The method is a pattern search, also called a compass search: step one number at a time, keep
//! each step that helps, and halve the steps when none does. It needs no gradient, which the score
//! of pixel art does not have. It finds a local best, so callers give it several starts.

use crate::geometry::tolerance::ROUNDING;

/// Passes over all the numbers at one step size. It bounds the time spent creeping along a ridge.
const MAX_SWEEPS: usize = 24;

/// A candidate with its score. Higher is better.
#[derive(Clone, Copy)]
pub(super) struct Scored<T> {
    pub(super) value: T,
    pub(super) score: f64,
}

impl<T> Scored<T> {
    /// A tie goes to `self`.
    pub(super) fn or_better(self, other: Self) -> Self {
        if other.score > self.score + ROUNDING {
            other
        } else {
            self
        }
    }
}

/// Raises `score` from `start`, at the given step sizes and then at `halvings` smaller ones.
pub(super) fn pattern_search<const N: usize>(
    start: [f64; N],
    mut steps: [f64; N],
    halvings: u32,
    mut score: impl FnMut([f64; N]) -> f64,
) -> Scored<[f64; N]> {
    let mut best = Scored {
        value: start,
        score: score(start),
    };
    for _ in 0..=halvings {
        for _ in 0..MAX_SWEEPS {
            let score_before = best.score;
            for (axis, step) in steps.iter_mut().enumerate() {
                if *step != 0.0 {
                    step_either_way(&mut best, axis, step, &mut score);
                }
            }
            if best.score == score_before {
                break;
            }
        }
        steps = steps.map(|step| step / 2.0);
    }
    best
}

/// Moves one number by `step` or against it, if either helps. `step` is left with the sign that
/// worked, so that the next sweep tries that first.
fn step_either_way<const N: usize>(
    best: &mut Scored<[f64; N]>,
    axis: usize,
    step: &mut f64,
    score: &mut impl FnMut([f64; N]) -> f64,
) {
    for _ in 0..2 {
        let mut value = best.value;
        value[axis] += *step;
        let moved = Scored {
            value,
            score: score(value),
        };
        if moved.score > best.score + ROUNDING {
            *best = moved;
            return;
        }
        *step = -*step;
    }
}

/// Searches with `rough` halvings from every start, and goes on with `fine` more from the best place
/// reached.
pub(super) fn search_from_each<const N: usize>(
    starts: &[[f64; N]],
    steps: [f64; N],
    [rough, fine]: [u32; 2],
    mut score: impl FnMut([f64; N]) -> f64,
) -> [f64; N] {
    let mut best = Scored {
        value: starts[0],
        score: f64::NEG_INFINITY,
    };
    for &start in starts {
        let reached = pattern_search(start, steps, rough, &mut score);
        if reached.score > best.score {
            best = reached;
        }
    }
    let fine_steps = steps.map(|step| step / f64::from(2 << rough));
    pattern_search(best.value, fine_steps, fine, score).value
}

/// The candidate of the least area. A later one must be smaller by more than rounding error.
pub(super) fn smallest<T>(
    first: T,
    others: impl IntoIterator<Item = T>,
    area: impl Fn(&T) -> f64,
) -> T {
    let mut least_area = area(&first);
    let mut best = first;
    for other in others {
        let other_area = area(&other);
        if other_area < least_area - ROUNDING {
            least_area = other_area;
            best = other;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_higher_of_two_hills_is_climbed_to_its_top() {
        let hills = |[x]: [f64; 1]| (1.0 - (x + 5.0).abs()).max(2.0 - (x - 5.125).abs());
        assert_eq!(
            search_from_each(&[[-4.0], [3.0]], [1.0], [0, 2], hills),
            [5.125]
        );
    }
}
