//! The upright rect with the highest IoU.
//!
//! The best rect lies on pixel edges. For fixed rows, the best span of columns can be found
//! exactly, and likewise the other way. So the search alternates between the two until neither
//! helps, from several starts. Each round takes time in step with the number of runs.

use std::ops::Range;

use super::Silhouette;
use super::search::Scored;
use crate::geometry::Rect;

/// Axes, as indices into a pair of spans.
const COLUMNS: usize = 0;
const ROWS: usize = 1;

/// The spans to start from, in quarters of the art: the whole, each half and each quarter.
const START_QUARTERS: [(usize, usize); 7] =
    [(0, 4), (0, 2), (2, 4), (0, 1), (1, 2), (2, 3), (3, 4)];
/// A guard only: each round must improve, and a few are usual.
const MAX_ROUNDS: usize = 32;
/// IoUs here are ratios of whole numbers, so a gain this small is a tie.
const MIN_GAIN: f64 = 1e-12;

/// The columns and the rows of a rect, counted within the art's own.
type Spans = [Range<usize>; 2];

pub(super) fn balanced(art: &Silhouette) -> Rect {
    let bounds = art.mask.bounds();
    let whole: Spans = [0..bounds.w as usize, 0..bounds.h as usize];
    let mut best = Scored {
        value: whole.clone(),
        score: art.solid / bounds.area() as f64,
    };
    let mut visited = Vec::new();
    for axis in [COLUMNS, ROWS] {
        for (from, to) in START_QUARTERS {
            let side = whole[axis].end;
            let mut start = whole.clone();
            start[axis] = side * from / 4..(side * to).div_ceil(4);
            let found = alternate(art, start, other(axis), &mut visited);
            if found.score > best.score + MIN_GAIN {
                best = found;
            }
        }
    }
    let [columns, rows] = best.value;
    let rect = Rect::new(
        columns.start as f64,
        rows.start as f64,
        columns.len() as f64,
        rows.len() as f64,
    );
    rect.moved(bounds.corner())
}

fn other(axis: usize) -> usize {
    1 - axis
}

/// Improves the span on `axis`, then the other one, and so on.
///
/// All that follows depends on the fixed span alone, so it stops at one that any start has `visited`.
fn alternate(
    art: &Silhouette,
    mut spans: Spans,
    mut axis: usize,
    visited: &mut Vec<(usize, Range<usize>)>,
) -> Scored<Spans> {
    let mut iou = 0.0;
    for round in 0..MAX_ROUNDS {
        let fixed = &spans[other(axis)];
        let state = (axis, fixed.clone());
        if visited.contains(&state) {
            break;
        }
        visited.push(state);
        let counts = if axis == COLUMNS {
            column_counts(art, fixed)
        } else {
            row_counts(art, fixed)
        };
        let best = best_span(art, &counts, fixed.len() as f64);
        let has_settled = round > 0 && best.score <= iou;
        spans[axis] = best.value;
        iou = best.score;
        if has_settled {
            break;
        }
        axis = other(axis);
    }
    Scored {
        value: spans,
        score: iou,
    }
}

/// The solid pixels in each row, counted within `columns` only.
fn row_counts(art: &Silhouette, columns: &Range<usize>) -> Vec<i32> {
    let left = art.mask.bounds().x as i32;
    let from = left + columns.start as i32;
    let to = left + columns.end as i32;
    let count = |y| {
        let runs = art.runs().row(y).iter();
        runs.map(|run| (run.end.min(to) - run.start.max(from)).max(0))
            .sum()
    };
    art.runs().rows().map(count).collect()
}

/// The solid pixels in each column, counted within `rows` only.
fn column_counts(art: &Silhouette, rows: &Range<usize>) -> Vec<i32> {
    let bounds = art.mask.bounds();
    let left = bounds.x as i32;
    // Each run marks where the count steps up and down, and a running sum gives the counts.
    let mut counts = vec![0; bounds.w as usize + 1];
    for y in rows.clone() {
        for run in art.runs().row(bounds.y as i32 + y as i32) {
            counts[(run.start - left) as usize] += 1;
            counts[(run.end - left) as usize] -= 1;
        }
    }
    counts.pop();
    for x in 1..counts.len() {
        counts[x] += counts[x - 1];
    }
    counts
}

/// The span with the highest IoU, among lines of `line_length` px with `counts` solid pixels each.
///
/// This is Dinkelbach's method for a ratio. Let a solid pixel earn 1 and a clear one cost the best
/// IoU so far: then the span that earns most has a better IoU, unless there is none.
fn best_span(art: &Silhouette, counts: &[i32], line_length: f64) -> Scored<Range<usize>> {
    let mut best = Scored {
        value: 0..counts.len(),
        score: 0.0,
    };
    loop {
        let earning =
            |&count: &i32| f64::from(count) - best.score * (line_length - f64::from(count));
        let span = max_subarray(counts.iter().map(earning)).unwrap_or(best.value.clone());
        let inside = counts[span.clone()]
            .iter()
            .map(|&count| f64::from(count))
            .sum();
        let iou = art.iou(inside, span.len() as f64 * line_length);
        if iou <= best.score {
            return best;
        }
        best = Scored {
            value: span,
            score: iou,
        };
    }
}

/// The span of `values` with the greatest sum, if that is positive: Kadane's algorithm.
fn max_subarray(values: impl Iterator<Item = f64>) -> Option<Range<usize>> {
    let mut best = None;
    let mut best_sum = 0.0;
    let mut start = 0;
    let mut sum = 0.0;
    for (index, value) in values.enumerate() {
        if sum <= 0.0 {
            start = index;
            sum = 0.0;
        }
        sum += value;
        if sum > best_sum {
            best = Some(start..index + 1);
            best_sum = sum;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_span_crosses_a_shallow_dip_only() {
        assert_eq!(
            max_subarray([1.0, -5.0, 3.0, -1.0, 2.0, -1.0].into_iter()),
            Some(2..5)
        );
        assert_eq!(max_subarray([-1.0, 0.0].into_iter()), None);
    }
}
