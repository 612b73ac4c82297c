//! Improves a polygon that is within its budget.
//!
//! This is a local search. Corners are nudged by ever smaller steps, spare corners are spent where
//! they gain most, and a few corners are relocated: one is added at a good place, and the cheapest
//! one is taken out.

use super::{Anchor, Areas, Edit, PolygonEditor};
use crate::geometry::ring;
use crate::geometry::tolerance::MIN_BULGE;
use crate::sorting::Sorting;

/// In IoU. A new corner must gain this much.
const MIN_GAIN_PER_CORNER: f64 = 1e-5;
/// No loss of IoU is too great.
const ANY_GAIN: f64 = -1.0;

/// In px. No step is finer.
const FINEST_STEP: f64 = 1.0 / 16.0;
/// In px. A new corner stands at least this far off its edge.
const MIN_BEND: f64 = 0.5;
/// Laps of a contour at one step size, at most.
const MAX_LAPS: usize = 12;
/// With more corners than this, nudging them all after each new one would take too long.
const FEW_CORNERS: usize = 32;

/// How far each end of an edge slides along its neighbour, in steps; negative shrinks a corner.
const EDGE_SLIDES: [(f64, f64); 6] = [
    (-1.0, -1.0),
    (1.0, -1.0),
    (-1.0, 1.0),
    (0.5, -1.0),
    (-1.0, 0.5),
    (1.0, 1.0),
];
/// Where a new corner may bend an edge: at these shares of its length, and this many strides aside.
const BEND_PLACES: [f64; 3] = [0.25, 0.5, 0.75];
const BEND_DEPTHS: [f64; 4] = [0.25, -0.25, 1.0, -1.0];
/// The shares of its two edges at which a corner may be cut off.
const CUT_SHARES: [f64; 2] = [0.15, 0.35];

/// How hard the search tries. Its steps are in px.
struct Effort {
    /// A smaller gain in IoU is not worth a move.
    min_gain: f64,
    /// Where rough nudging stops, and where the last polish starts and stops.
    last_rough_step: f64,
    first_fine_step: f64,
    last_fine_step: f64,
}

/// An allowed edit that adds a corner.
struct Insertion {
    iou: f64,
    edit: Edit,
    change: Areas,
}

impl PolygonEditor<'_> {
    /// An enclosing edge must come to rest on single pixels, however large the art is. A balanced one
    /// gains next to nothing from steps that are tiny beside the art.
    fn effort(&self) -> Effort {
        let stride = self.art.stride;
        if self.rules.enclose {
            return Effort {
                min_gain: 1e-7,
                last_rough_step: 0.5,
                first_fine_step: 0.5,
                last_fine_step: FINEST_STEP,
            };
        }
        Effort {
            min_gain: MIN_GAIN_PER_CORNER,
            last_rough_step: stride / 2.0,
            first_fine_step: stride / 4.0,
            last_fine_step: (stride / 16.0).max(FINEST_STEP),
        }
    }

    /// Spends any spare corners, nudges them all, and tries `relocations` times to move one to a
    /// better place.
    pub(in crate::fit) fn refine(&mut self, budget: usize, relocations: usize) {
        let stride = self.art.stride;
        let effort = self.effort();
        self.nudge_all(stride, effort.last_rough_step);
        while self.corner_count() < budget && self.insert(0) {
            if self.corner_count() <= FEW_CORNERS {
                self.nudge_all(stride / 2.0, stride / 2.0);
            }
        }
        self.relocate(budget, relocations);
        self.nudge_all(effort.first_fine_step, effort.last_fine_step);
        self.drop_flat_corners();
    }

    fn relocate(&mut self, budget: usize, attempts: usize) {
        let stride = self.art.stride;
        let effort = self.effort();
        // After each failure the next best place is tried.
        let mut failures = 0;
        for _ in 0..attempts {
            let mut trial = self.clone();
            if !trial.insert(failures) {
                break;
            }
            if trial.simplify(budget) {
                trial.nudge_all(stride / 2.0, effort.last_rough_step);
                if trial.iou() > self.iou() + effort.min_gain {
                    *self = trial;
                    continue;
                }
            }
            failures += 1;
        }
    }

    /// Nudges every corner by `first_step` px, then by half that, and so on down to `last_step`.
    fn nudge_all(&mut self, first_step: f64, last_step: f64) {
        let mut step = first_step;
        while step >= last_step {
            for contour in 0..self.contours.len() {
                self.nudge_contour(contour, step);
            }
            step /= 2.0;
        }
    }

    /// Nudges each corner, and again whenever it or a neighbour has moved.
    fn nudge_contour(&mut self, contour: usize, step: f64) {
        let count = self.contours[contour].len();
        let mut is_due = vec![true; count];
        for corner in (0..count).cycle().take(MAX_LAPS * count) {
            if !is_due[corner] {
                continue;
            }
            is_due[corner] = false;
            if self.nudge(Anchor { contour, corner }, step) {
                for near in [corner + count - 1, corner, corner + 1] {
                    is_due[near % count] = true;
                }
            }
        }
    }

    /// Makes the first small move that helps the corner after `anchor`. Returns whether there was
    /// one.
    fn nudge(&mut self, anchor: Anchor, step: f64) -> bool {
        let min_gain = self.effort().min_gain;
        let [a, b, c, d] = self.window(anchor);
        let along_ab = (b - a).unit() * step;
        let along_bc = (c - b).unit() * step;
        for slide in [along_ab, -along_ab, along_bc, -along_bc] {
            if self.try_edit(self.edit(anchor, 1, &[b + slide]), min_gain) {
                return true;
            }
        }
        // An enclosing edge rests on the art, and often can move only if both its ends do.
        if self.rules.enclose {
            let outward = (c - a).unit().outward() * step;
            for push in [outward, -outward] {
                if self.try_edit(self.edit(anchor, 1, &[b + push]), min_gain) {
                    return true;
                }
            }
            let along_dc = (c - d).unit() * step;
            for (first, second) in EDGE_SLIDES {
                let ends = [b + along_ab * first, c + along_dc * second];
                if self.try_edit(self.edit(anchor, 2, &ends), min_gain) {
                    return true;
                }
            }
        }
        false
    }

    /// Adds a corner at the place that gains most, leaving out the `skipped` best places. Returns
    /// whether there was such a place.
    fn insert(&mut self, skipped: usize) -> bool {
        let mut insertions: Vec<Insertion> = self
            .anchors()
            .filter_map(|anchor| self.best_insertion(anchor))
            .collect();
        insertions.order_by(|a, b| b.iou.total_cmp(&a.iou));
        let Some(insertion) = insertions.get(skipped) else {
            return false;
        };
        self.apply(&insertion.edit, insertion.change);

        // The new corner is now corner 1. It and its two neighbours settle in.
        let contour = insertion.edit.anchor.contour;
        let last = self.contours[contour].len() - 1;
        for strides in [2.0, 1.0, 0.5, 0.25] {
            for corner in [0, last, 1, 0, last, 1] {
                self.nudge(Anchor { contour, corner }, strides * self.art.stride);
            }
        }
        true
    }

    /// The best way found to bend the edge that leaves `anchor`, or to cut off the corner at its
    /// end.
    fn best_insertion(&self, anchor: Anchor) -> Option<Insertion> {
        let [a, b, c] = self.window(anchor);
        let outward = (b - a).unit().outward();
        let stride = self.art.stride;
        let depths =
            BEND_DEPTHS.map(|strides| (strides * stride).abs().max(MIN_BEND).copysign(strides));
        let bends = BEND_PLACES.map(|share| {
            depths.map(|depth| self.edit(anchor, 0, &[a + (b - a) * share + outward * depth]))
        });
        let cuts = CUT_SHARES
            .map(|share| self.edit(anchor, 1, &[b + (a - b) * share, b + (c - b) * share]));

        let mut best = None;
        let mut iou_to_beat = self.iou() + MIN_GAIN_PER_CORNER;
        for edit in bends.into_iter().flatten().chain(cuts) {
            if let Some(change) = self.change_that_beats(&edit, iou_to_beat) {
                let iou = self.iou_after(change);
                iou_to_beat = iou;
                best = Some(Insertion { iou, edit, change });
            }
        }
        best
    }

    /// A nearly flat corner is of no use, and an engine may lose it.
    pub(super) fn drop_flat_corners(&mut self) {
        for contour in 0..self.contours.len() {
            // Mending one corner can flatten its neighbour, so the number of rounds is bounded.
            for _ in 0..2 * self.contours[contour].len() {
                if !self
                    .anchors_of(contour)
                    .any(|anchor| self.mend_if_flat(anchor))
                {
                    break;
                }
            }
        }
    }

    /// Drops the corner after `anchor` if it is flat, or else pushes it well clear of being flat.
    fn mend_if_flat(&mut self, anchor: Anchor) -> bool {
        let [a, b, c] = self.window(anchor);
        if ring::bulge(a, b, c).abs() >= MIN_BULGE {
            return false;
        }
        let pushed = b + (c - a).unit().outward() * (5.0 * MIN_BULGE);
        self.try_edit(self.edit(anchor, 1, &[]), ANY_GAIN)
            || self.try_edit(self.edit(anchor, 1, &[pushed]), ANY_GAIN)
    }
}
