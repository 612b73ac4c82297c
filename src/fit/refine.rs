//! Improves a sketch that is within its budget.

use super::sketch::{Change, Edit, Sketch};
use crate::geometry::pieces::LEAST_BULGE;
use crate::geometry::ring;

/// A gain in IoU too small to be worth a move.
const WORTHLESS: f64 = 1e-7;

impl Sketch<'_> {
    /// Spends any spare corners, nudges them all, and tries `swaps` times to move a corner to a better place.
    pub(super) fn refine(&mut self, budget: usize, swaps: usize) {
        let stride = self.art.stride();
        self.nudge_all(stride, stride.min(0.5));
        while self.corners() < budget && self.insert(0) {
            if self.corners() <= 32 {
                self.nudge_all(stride / 2.0, stride / 2.0);
            }
        }
        let mut passed_over = 0;
        for _ in 0..swaps {
            let mut trial = self.clone();
            if !trial.insert(passed_over) {
                break;
            }
            if trial.simplify(budget) {
                trial.nudge_all(stride / 2.0, stride.min(0.5));
                if trial.iou() > self.iou() + WORTHLESS {
                    *self = trial;
                    continue;
                }
            }
            passed_over += 1;
        }
        self.nudge_all(0.5, 1.0 / 16.0);
        self.drop_flat_corners();
    }

    fn nudge_all(&mut self, longest: f64, shortest: f64) {
        let steps = std::iter::successors(Some(longest), |step| Some(step / 2.0))
            .take_while(|&step| step >= shortest);
        for step in steps {
            for ring in 0..self.loops.len() {
                self.nudge_ring(ring, step);
            }
        }
    }

    /// Nudges each corner, and again whenever a neighbour has moved.
    fn nudge_ring(&mut self, ring: usize, step: f64) {
        let count = self.loops[ring].points.len();
        let mut restless = vec![true; count];
        for after in (0..count).cycle().take(12 * count) {
            if std::mem::take(&mut restless[after]) && self.nudge(ring, after, step) {
                [count - 1, 0, 1]
                    .into_iter()
                    .for_each(|near| restless[(after + near) % count] = true);
            }
        }
    }

    /// Slides the corner that follows `after` along its edges, or its next edge along the two beside it.
    fn nudge(&mut self, ring: usize, after: usize, step: f64) -> bool {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| self.loops[ring].at(after + step));
        let (into, out_of, back) = (
            (b - a).unit() * step,
            (c - b).unit() * step,
            (c - d).unit() * step,
        );
        let across = (c - a).unit().outward() * step;
        let slides = [into, -into, out_of, -out_of, across, -across];
        let shifts: &[(f64, f64)] = if self.rules.enclose {
            &[
                (-1.0, -1.0),
                (1.0, -1.0),
                (-1.0, 1.0),
                (0.5, -1.0),
                (-1.0, 0.5),
                (1.0, 1.0),
            ]
        } else {
            &[]
        };
        slides
            .iter()
            .any(|&slide| self.try_edit(&self.edit(ring, after, 1, &[b + slide]), WORTHLESS))
            || shifts.iter().any(|&(first, second)| {
                self.try_edit(
                    &self.edit(ring, after, 2, &[b + into * first, c + back * second]),
                    WORTHLESS,
                )
            })
    }

    /// Adds a corner at the place that gains most, leaving out the `passed_over` best places.
    fn insert(&mut self, passed_over: usize) -> bool {
        let places = self
            .loops
            .iter()
            .enumerate()
            .flat_map(|(ring, each)| (0..each.points.len()).map(move |after| (ring, after)));
        let mut offers: Vec<_> = places
            .filter_map(|(ring, after)| self.best_insertion(ring, after))
            .collect();
        offers.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some(&(_, edit, change)) = offers.get(passed_over) else {
            return false;
        };
        self.apply(&edit, change);
        for step in [2.0, 1.0, 0.5, 0.25].map(|share| share * self.art.stride()) {
            let last = self.loops[edit.ring].points.len() - 1;
            for after in [0, last, 1, 0, last, 1] {
                self.nudge(edit.ring, after, step);
            }
        }
        true
    }

    /// The best way found to bend the edge that leaves `after`, or to cut off the corner at its end.
    fn best_insertion(&self, ring: usize, after: usize) -> Option<(f64, Edit, Change)> {
        let [a, b, c] = [0, 1, 2].map(|step| self.loops[ring].at(after + step));
        let (across, stride) = ((b - a).unit().outward(), self.art.stride());
        let depths =
            [0.25, -0.25, 1.0, -1.0].map(|share| (share * stride).abs().max(0.5).copysign(share));
        let bends = [0.25, 0.5, 0.75]
            .into_iter()
            .flat_map(|along| depths.map(|depth| a + (b - a) * along + across * depth));
        let cuts = [0.15, 0.35]
            .map(|share| self.edit(ring, after, 1, &[b + (a - b) * share, b + (c - b) * share]));
        let mut best = None;
        let mut best_iou = self.iou() + 100.0 * WORTHLESS;
        for edit in bends
            .map(|point| self.edit(ring, after, 0, &[point]))
            .chain(cuts)
        {
            if let Some(change) = self
                .change(&edit)
                .filter(|&change| self.iou_after(change) > best_iou && self.allows(&edit, change))
            {
                best_iou = self.iou_after(change);
                best = Some((best_iou, edit, change));
            }
        }
        best
    }

    /// A nearly flat corner is of no use, and an engine may lose it. One that cannot go is pushed out.
    pub(super) fn drop_flat_corners(&mut self) {
        for ring in 0..self.loops.len() {
            for _ in 0..2 * self.loops[ring].points.len() {
                let mended = (0..self.loops[ring].points.len()).any(|after| {
                    let [a, b, c] = [0, 1, 2].map(|step| self.loops[ring].at(after + step));
                    let pushed = b + (c - a).unit().outward() * (5.0 * LEAST_BULGE);
                    ring::bulge(a, b, c).abs() < LEAST_BULGE
                        && (self.try_edit(&self.edit(ring, after, 1, &[]), -1.0)
                            || self.try_edit(&self.edit(ring, after, 1, &[pushed]), -1.0))
                });
                if !mended {
                    break;
                }
            }
        }
    }
}
