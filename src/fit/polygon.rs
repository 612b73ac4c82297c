//! Concave polygons with holes and islands, within a budget of corners.

use super::seeds::Seed;
use super::sketch::{LEAST_CLEARANCE, Rules, Sketch};
use super::{Art, Fit, hull};
use crate::geometry::{Polygon, pieces, ring};

/// The IoU that may be given up to be rid of a sliver.
const SLIVER_PRICE: f64 = 0.01;

/// Below this IoU the art is awkward, and further starts are worth their time.
const GOOD_IOU: f64 = 0.9;

pub(super) fn fit(art: &Art, fit: Fit, budget: usize) -> Polygon {
    match search(art, fit, budget) {
        awkward if fit == Fit::Balanced && awkward.0 < GOOD_IOU => {
            better(search(art, Fit::Enclose, budget), awkward).1
        }
        best => best.1,
    }
}

fn better(first: (f64, Polygon), second: (f64, Polygon)) -> (f64, Polygon) {
    if first.0 > second.0 { first } else { second }
}

fn search(art: &Art, fit: Fit, budget: usize) -> (f64, Polygon) {
    let rules = Rules {
        enclose: fit == Fit::Enclose,
        convex: false,
    };
    let seed = Seed::new(art.mask, fit);
    let simplified = |rings| {
        let mut sketch = Sketch::new(art, rings, rules);
        sketch.simplify(budget).then_some(sketch)
    };
    let mut best = simplified(seed.rings());
    let falls_short =
        |best: &Option<Sketch>, iou: f64| best.as_ref().is_none_or(|sketch| sketch.iou() < iou);
    if falls_short(&best, if rules.enclose { 1.0 } else { GOOD_IOU }) {
        best = best
            .into_iter()
            .chain(seed.bridged(budget / 3).into_iter().filter_map(simplified))
            .reduce(Sketch::or_better);
    }

    let refined = |sketch: Sketch<'_>| finish(sketch, budget);
    let hull = art.mask.hull();
    let convex = || {
        let start = if rules.enclose {
            hull::enclosing(&hull, budget)
        } else {
            hull::balanced(art, budget)
        };
        refined(Sketch::new(art, vec![start], rules))
    };
    match best.map(refined) {
        Some(best)
            if best.0 > art.solid / ring::area(&hull) && (rules.enclose || best.0 > GOOD_IOU) =>
        {
            best
        }
        Some(best) => better(convex(), best),
        None => convex(),
    }
}

/// The refined polygon and its worth: its IoU, less a price if it has slivers.
fn finish(mut sketch: Sketch, budget: usize) -> (f64, Polygon) {
    // Parts are not thinned below a pixel, except in art so small that nothing else fits.
    if sketch.art.solid > 32.0 {
        sketch.clearance = 1.0;
    }
    sketch.refine(budget, 4);
    let worth = |sketch: &Sketch| {
        let polygon = Polygon::from_rings(sketch.rings());
        (
            sketch.iou() - SLIVER_PRICE * polygon.slivers() as f64,
            polygon,
        )
    };
    let mut best = worth(&sketch);
    for _ in 0..4 {
        let trials = sliver_cures(&sketch, &best.1)
            .into_iter()
            .map(|trial| (worth(&trial), trial));
        match trials
            .filter(|((worth, _), _)| *worth > best.0)
            .max_by(|a, b| a.0.0.total_cmp(&b.0.0))
        {
            Some(better) => (best, sketch) = better,
            None => break,
        }
    }
    best
}

/// Copies of the sketch with one corner of a sliver dropped or pushed out, the least harmful first.
fn sliver_cures<'a>(sketch: &Sketch<'a>, polygon: &Polygon) -> Vec<Sketch<'a>> {
    let thin: Vec<_> = polygon
        .pieces
        .iter()
        .filter(|piece| pieces::is_sliver(piece))
        .flatten()
        .collect();
    let mut cures = Vec::new();
    for (ring, each) in sketch.loops.iter().enumerate() {
        for after in (0..each.points.len()).filter(|&after| thin.contains(&&each.at(after + 1))) {
            let [a, b, c] = [0, 1, 2].map(|step| each.at(after + step));
            let outward = ((b - a).unit() + (c - b).unit()).unit().outward();
            let pushes =
                [0.3, 0.7, -0.3].map(|reach| sketch.edit(ring, after, 1, &[b + outward * reach]));
            for edit in pushes.into_iter().chain([sketch.edit(ring, after, 1, &[])]) {
                let mut cure = sketch.clone();
                cure.clearance = LEAST_CLEARANCE;
                if cure.try_edit(&edit, -SLIVER_PRICE) {
                    cure.drop_flat_corners();
                    cures.push(cure);
                }
            }
        }
    }
    cures.sort_by(|a, b| b.iou().total_cmp(&a.iou()));
    cures.truncate(if sketch.corners() <= 48 { 6 } else { 0 });
    cures
}
