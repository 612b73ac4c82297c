//! Trades a little accuracy for convex pieces that are thick enough for a physics engine.
//!
//! Slivers show only once the polygon is split, which is slow. So only a few small edits to the
//! slivers' own corners are split and compared.

use super::{MIN_CLEARANCE, PolygonEditor};
use crate::fit::search::Scored;
use crate::geometry::{Point, Polygon, pieces};
use crate::sorting::Sorting;

/// The IoU that may be given up to be rid of a sliver.
const SLIVER_PRICE: f64 = 0.01;
/// In px: how far a sliver's corner may be pushed outwards.
const PUSHES: [f64; 3] = [0.3, 0.7, -0.3];
/// These three bound the time spent on splitting.
const MAX_ROUNDS: usize = 4;
const MAX_TRIALS_PER_ROUND: usize = 6;
const MAX_CORNERS: usize = 48;

impl PolygonEditor<'_> {
    /// The finished polygon. Its score is its IoU, less a price for each sliver.
    pub(in crate::fit) fn into_polygon(mut self, min_thickness: f64) -> Scored<Polygon> {
        let mut best = self.to_polygon(min_thickness);
        for _ in 0..MAX_ROUNDS {
            let trials = self
                .sliver_cures(&best.value, min_thickness)
                .into_iter()
                .map(|trial| (trial.to_polygon(min_thickness), trial));
            let winner = trials
                .filter(|(polygon, _)| polygon.score > best.score)
                .max_by(|(a, _), (b, _)| a.score.total_cmp(&b.score));
            let Some((polygon, editor)) = winner else {
                break;
            };
            best = polygon;
            self = editor;
        }
        best
    }

    fn to_polygon(&self, min_thickness: f64) -> Scored<Polygon> {
        let polygon = Polygon::from_rings(self.to_rings(), min_thickness);
        let slivers = polygon
            .pieces
            .iter()
            .filter(|piece| pieces::is_sliver(piece, min_thickness));
        Scored {
            score: self.iou() - SLIVER_PRICE * slivers.count() as f64,
            value: polygon,
        }
    }

    /// Copies with one corner of a sliver pushed or dropped, the least harmful first.
    fn sliver_cures(&self, polygon: &Polygon, min_thickness: f64) -> Vec<Self> {
        if self.corner_count() > MAX_CORNERS {
            return Vec::new();
        }
        let slivers = polygon
            .pieces
            .iter()
            .filter(|piece| pieces::is_sliver(piece, min_thickness));
        let sliver_corners: Vec<Point> = slivers.flatten().copied().collect();
        let mut cures = Vec::new();
        for anchor in self.anchors() {
            let [a, b, c] = self.window(anchor);
            if !sliver_corners.contains(&b) {
                continue;
            }
            let outward = ((b - a).unit() + (c - b).unit()).unit().outward();
            let pushes = PUSHES.map(|distance| self.edit(anchor, 1, &[b + outward * distance]));
            let removal = self.edit(anchor, 1, &[]);
            for edit in pushes.into_iter().chain([removal]) {
                let mut cure = self.clone();
                cure.clearance = MIN_CLEARANCE;
                if cure.try_edit(edit, -SLIVER_PRICE) {
                    cure.drop_flat_corners();
                    cures.push(cure);
                }
            }
        }
        cures.order_by(|a, b| b.iou().total_cmp(&a.iou()));
        cures.truncate(MAX_TRIALS_PER_ROUND);
        cures
    }
}
