//! Concave polygons with holes and islands, within a budget of corners.
//!
//! The art's traced outline is simplified down to the budget, and its corners are then nudged to
//! raise the IoU. Art in many islands is also tried with bridges between them, since every island
//! takes three corners. The convex polygon is the fallback, so the result is never worse than that.

use super::editor::{PolygonEditor, Rules};
use super::search::Scored;
use super::seeds::Seed;
use super::{DEFAULT_HULL_CORNERS, Fit, Silhouette, hull};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, Polygon, Shape, ring};

/// Below these IoUs the art is awkward: further starts are worth their time, and then a further search.
const GOOD_IOU: f64 = 0.9;
const POOR_IOU: f64 = 0.8;
/// Art that fills this much of its hull is best served by a convex shape.
const ALL_BUT_CONVEX: f64 = 0.99;
/// How often the editor tries to move a corner of an enclosing polygon to a better place. A balanced
/// one would gain only 0.0003 in IoU.
const RELOCATIONS: usize = 4;
/// In px². Larger art has no part thinned below a pixel. In smaller art nothing else would fit.
const TINY_AREA: f64 = 32.0;

pub(super) fn fit(art: &Silhouette, fit: Fit, budget: usize, min_thickness: f64) -> Polygon {
    let mut found = search(art, fit, budget, min_thickness);
    // On scattered art, the enclosing search sometimes reaches a better IoU than the balanced one.
    if fit == Fit::Balanced && found.score < POOR_IOU {
        found = found.or_better(search(art, Fit::Enclose, budget, min_thickness));
    }
    let found = found.value;

    // The search may end below the plain hull, which is a polygon too.
    let iou = art.shape_iou(&Shape::Polygon(found.clone()));
    let hull_budget = budget.min(DEFAULT_HULL_CORNERS as usize);
    let is_convex = (ALL_BUT_CONVEX..1.0).contains(&art.ring_iou(art.hull()));
    let hull = match fit {
        Fit::Enclose if iou >= art.ring_iou(art.hull()) => return found,
        Fit::Enclose => hull::enclosing_nearby(art, hull_budget),
        Fit::Balanced | Fit::Inside if iou >= GOOD_IOU && !is_convex => return found,
        Fit::Balanced | Fit::Inside => hull::balanced(art, hull_budget),
    };
    if art.ring_iou(&hull) > iou + ROUNDING {
        return Polygon::from_rings(vec![hull], min_thickness);
    }
    found
}

fn search(art: &Silhouette, fit: Fit, budget: usize, min_thickness: f64) -> Scored<Polygon> {
    let rules = Rules {
        enclose: fit == Fit::Enclose,
        convex: false,
    };

    let from_convex = || {
        let start = if rules.enclose {
            hull::enclosing_nearby(art, budget)
        } else {
            hull::balanced(art, budget)
        };
        finish(
            PolygonEditor::new(art, vec![start], rules),
            budget,
            min_thickness,
        )
    };
    let Some(outline) = simplified_outline(art, Seed::new(art.mask, fit, budget), rules, budget)
    else {
        return from_convex();
    };
    let from_outline = finish(outline, budget, min_thickness);

    // No enclosing convex polygon beats the exact hull, and a balanced one seldom beats a good IoU.
    let beats_hull = from_outline.score > art.solid / ring::area(art.hull());
    if beats_hull && (rules.enclose || from_outline.score > GOOD_IOU) {
        return from_outline;
    }
    from_outline.or_better(from_convex())
}

/// The best of the seed's outlines that can be brought within the budget.
fn simplified_outline<'a>(
    art: &'a Silhouette,
    seed: Seed,
    rules: Rules,
    budget: usize,
) -> Option<PolygonEditor<'a>> {
    let simplified = |rings: Vec<Vec<Point>>| {
        let mut editor = PolygonEditor::new(art, rings, rules);
        editor.simplify(budget).then_some(editor)
    };
    let unbridged = simplified(seed.rings());
    // An enclosing polygon cannot drop an island, so there bridges are nearly always worth a try.
    let good_enough = if rules.enclose { 1.0 } else { GOOD_IOU };
    if unbridged
        .as_ref()
        .is_some_and(|editor| editor.iou() >= good_enough)
    {
        return unbridged;
    }
    let max_islands = budget / 3;
    let bridged = seed.bridged(max_islands).into_iter().filter_map(simplified);
    let all = unbridged
        .into_iter()
        .chain(bridged)
        .map(PolygonEditor::scored);
    Some(all.reduce(Scored::or_better)?.value)
}

/// The refined polygon. Its score is its IoU, less a price for each sliver.
fn finish(mut editor: PolygonEditor, budget: usize, min_thickness: f64) -> Scored<Polygon> {
    if editor.art.solid > TINY_AREA {
        editor.clearance = 1.0;
    }
    let relocations = if editor.rules.enclose { RELOCATIONS } else { 0 };
    editor.refine(budget, relocations);
    editor.into_polygon(min_thickness)
}
