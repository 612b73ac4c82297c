//! The balanced rect.

use std::ops::Range;

use super::Art;
use crate::geometry::Rect;

/// Takes the best columns for the current rows, then the best rows for those columns, until neither helps.
/// The best rect always lies on pixel edges.
pub(super) fn balanced(art: &Art) -> Rect {
    let bounds = art.mask.bounds();
    let whole = [0..bounds.w as usize, 0..bounds.h as usize];
    let mut best = (
        art.solid / (f64::from(bounds.w) * f64::from(bounds.h)),
        whole.clone(),
    );
    for axis in 0..2 {
        for (from, to) in [(0, 4), (0, 2), (2, 4), (0, 1), (1, 2), (2, 3), (3, 4)] {
            let mut spans = whole.clone();
            let side = whole[axis].end;
            spans[axis] = side * from / 4..(side * to).div_ceil(4);
            let mut iou = 0.0;
            for (round, free) in [1 - axis, axis].into_iter().cycle().take(32).enumerate() {
                let (before, across) = (iou, spans[1 - free].len() as f64);
                let counts = solid_counts(art, free, &spans[1 - free]);
                (iou, spans[free]) = best_span(art, &counts, across);
                if round > 0 && iou <= before {
                    break;
                }
            }
            if iou > best.0 + 1e-12 {
                best = (iou, spans);
            }
        }
    }
    let [columns, rows] = best.1;
    Rect {
        x: columns.start as f64,
        y: rows.start as f64,
        w: columns.len() as f64,
        h: rows.len() as f64,
    }
    .moved(bounds.corner())
}

/// The solid pixels in each column (`axis` 0) or row (1), counted over `across` only.
fn solid_counts(art: &Art, axis: usize, across: &Range<usize>) -> Vec<i32> {
    let bounds = art.mask.bounds();
    let (left, top) = (bounds.x as i32, bounds.y as i32);
    let (from, to) = (across.start as i32, across.end as i32);
    if axis == 1 {
        let within = |y| {
            art.runs
                .row(y)
                .iter()
                .map(|run| ((run.end - left).min(to) - (run.start - left).max(from)).max(0))
                .sum()
        };
        return art.runs.rows().map(within).collect();
    }
    let mut counts = vec![0; bounds.w as usize + 1];
    for run in (from..to).flat_map(|y| art.runs.row(top + y)) {
        counts[(run.start - left) as usize] += 1;
        counts[(run.end - left) as usize] -= 1;
    }
    counts.pop();
    (1..counts.len()).for_each(|x| counts[x] += counts[x - 1]);
    counts
}

/// Dinkelbach's method: with a clear pixel priced at the best IoU so far, the richest span has a better IoU.
fn best_span(art: &Art, counts: &[i32], across: f64) -> (f64, Range<usize>) {
    let mut best = (0.0, 0..counts.len());
    loop {
        let (mut richest, mut sum, mut start) = ((0.0, best.1.clone()), 0.0, 0);
        for (i, &count) in counts.iter().enumerate() {
            if sum <= 0.0 {
                (sum, start) = (0.0, i);
            }
            sum += f64::from(count) - best.0 * (across - f64::from(count));
            if sum > richest.0 {
                richest = (sum, start..i + 1);
            }
        }
        let inside = counts[richest.1.clone()]
            .iter()
            .map(|&count| f64::from(count))
            .sum();
        let iou = art.iou(inside, richest.1.len() as f64 * across);
        if iou <= best.0 {
            return best;
        }
        best = (iou, richest.1);
    }
}
