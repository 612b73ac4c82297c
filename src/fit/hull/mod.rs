//! Convex polygons within a budget of corners.
//!
//! An enclosing polygon is made of tangents to the exact hull. The best set is picked from a list
//! of candidates, and each is then rolled round the hull to close the last gap. A balanced polygon
//! starts from that one and is refined by the polygon editor.

mod shortest_cycle;
mod tangent;

use std::f64::consts::TAU;

use tangent::Tangent;

use super::editor::{PolygonEditor, Rules};
use super::search::smallest;
use super::{Silhouette, obb};
use crate::format::round_to;
use crate::geometry::tolerance::MIN_BULGE;
use crate::geometry::{Point, Rect, convex, ring};

/// The hull's own edges are thinned to this many candidates, or to twice the budget if that is
/// more.
const MAX_CANDIDATE_EDGES: usize = 128;
/// In radians. A sharper corner gets more candidates, since cutting across it may be best.
const MAX_CANDIDATE_TURN: f64 = 0.3;

/// Sides are rolled by half the spacing of the candidates at first, and by less each round. The
/// last round's angle is 0.0002 radians.
const FIRST_ROLL: f64 = MAX_CANDIDATE_TURN / 2.0;
const ROLL_DECAY: f64 = 0.75;
const ROLL_ROUNDS: i32 = 24;

/// In px. Engines weld the ends of a shorter side.
const MIN_SIDE: f64 = 0.3;
/// In px. A side stays, however short or flat, if the outline would grow by this much without it.
const MAX_GROWTH: f64 = 0.5;

/// A balanced hull below this IoU is worth a second start.
const GOOD_IOU: f64 = 0.85;
/// On real art, no simpler kind beats a balanced shape that has this IoU, so none is tried.
const UNRIVALLED_IOU: f64 = 0.975;
/// How often the editor tries to move a corner to a better place.
const RELOCATIONS: usize = 1;

/// The smallest polygon found around the art that has no spike, and is no larger than a box.
pub(super) fn enclosing_nearby(art: &Silhouette, budget: usize) -> Vec<Point> {
    // Around most art, a triangle cannot help having long corners.
    if budget < 4 {
        return enclosing(art.hull(), budget);
    }
    let limit = Rect::from(art.mask.bounds()).grown(art.max_stray());
    let is_near =
        |points: &Vec<Point>| points.iter().all(|&point| limit.nearest_to(point) == point);
    // Cutting a spike off takes a further corner, so there may have to be fewer to start with.
    let without_spikes = |corners: usize| {
        let mut points = enclosing(art.hull(), corners);
        if !is_near(&points) {
            for (a, b) in ring::edges(&limit.corners()) {
                points = convex::clipped(&points, a, b - a);
            }
            // This leaves out any side that the cut has made needlessly short.
            points = enclosing(&ring::corners(&points), usize::MAX);
        }
        (points.len() <= budget).then_some(points)
    };
    let upright_box = Rect::from(art.mask.bounds()).corners().into();
    let found = (4..=budget)
        .rev()
        .find_map(without_spikes)
        .unwrap_or(upright_box);
    smallest(found, [obb::enclosing(art.hull()).corners()], |points| {
        ring::area(points)
    })
}

/// The smallest polygon found with at most `budget` corners around a convex ring.
fn enclosing(hull: &[Point], budget: usize) -> Vec<Point> {
    let along_edge = |(a, b): (Point, Point)| Tangent {
        point: a,
        direction: (b - a).unit(),
    };
    let mut sides: Vec<Tangent> = ring::edges(hull).map(along_edge).collect();
    if sides.len() > budget {
        thin_out(&mut sides, MAX_CANDIDATE_EDGES.max(2 * budget));
        sides = shortest_cycle::choose(&with_corner_tangents(&sides), budget);
        roll_sides(hull, &mut sides);
    }
    while sides.len() > 3
        && let Some(index) = needless_side(&sides)
    {
        sides.remove(index);
    }
    let tidy_point = |point: Point| Point::new(tidy(point.x), tidy(point.y));
    corners(&sides).into_iter().map(tidy_point).collect()
}

/// Where each side starts.
fn corners(sides: &[Tangent]) -> Vec<Point> {
    let start_of = |index: usize| {
        let [before, side, _] = ring::around(sides, index);
        before.corner(&side)
    };
    (0..sides.len()).filter_map(start_of).collect()
}

/// A side so short or so flat that an engine would lose it, and that can go at little cost.
fn needless_side(sides: &[Tangent]) -> Option<usize> {
    let points = corners(sides);
    (0..points.len()).find(|&index| {
        let [before, from, to, after] =
            [sides.len() - 1, 0, 1, 2].map(|step| points[(index + step) % points.len()]);
        let is_flat = ring::bulge(before, from, to).min(ring::bulge(from, to, after)) < MIN_BULGE;
        let is_short = (to - from).length() < MIN_SIDE;
        let [previous, _, next] = ring::around(sides, index);
        let new_corner = previous.corner(&next);
        (is_flat || is_short)
            && new_corner.is_some_and(|corner| corner.distance_to_segment(from, to) < MAX_GROWTH)
    })
}

/// Takes rounding error off a value that should be a whole number of 1024ths.
fn tidy(value: f64) -> f64 {
    const MAX_ERROR: f64 = 1e-10;
    // Adding zero turns -0 into 0.
    let round = round_to(value, 1024.0) + 0.0;
    if (value - round).abs() < MAX_ERROR {
        round
    } else {
        value
    }
}

/// Drops the sides that add least area by going, until `keep` are left.
fn thin_out(sides: &mut Vec<Tangent>, keep: usize) {
    while sides.len() > keep {
        let growth = |index: usize| {
            let [before, side, after] = ring::around(sides, index);
            before.area_to(&after) - before.area_to(&side) - side.area_to(&after)
        };
        let growths = (0..sides.len()).map(growth).enumerate();
        let cheapest = growths.min_by(|(_, a), (_, b)| a.total_cmp(b));
        sides.remove(cheapest.map_or(0, |(index, _)| index));
    }
}

/// The sides, with a fan of tangents through each sharp corner between them.
fn with_corner_tangents(sides: &[Tangent]) -> Vec<Tangent> {
    let mut tangents = Vec::new();
    for index in 0..sides.len() {
        let [_, side, next] = ring::around(sides, index);
        let turn = (next.direction.angle() - side.direction.angle()).rem_euclid(TAU);
        let steps = (turn / MAX_CANDIDATE_TURN).ceil().max(1.0);
        let point = side.corner(&next).unwrap_or(next.point);
        tangents.push(side);
        for step in 1..steps as u32 {
            let direction = side
                .direction
                .turned(Point::heading(turn * f64::from(step) / steps));
            tangents.push(Tangent { point, direction });
        }
    }
    tangents
}

/// Rolls each side round the hull while that shrinks the polygon.
fn roll_sides(hull: &[Point], sides: &mut [Tangent]) {
    let mut touched = vec![0; sides.len()];
    for round in 0..ROLL_ROUNDS {
        let angle = FIRST_ROLL * ROLL_DECAY.powi(round);
        // No turn at all still helps a side that stands off the hull after thinning.
        let turns = [angle, -angle, 0.0].map(Point::heading);
        for index in 0..sides.len() {
            let [before, side, after] = ring::around(sides, index);
            let rolled = turns.map(|turn| {
                let (tangent, corner) =
                    Tangent::to(hull, side.direction.turned(turn), touched[index]);
                touched[index] = corner;
                tangent
            });
            sides[index] = smallest(side, rolled, |side| {
                before.area_to(side) + side.area_to(&after)
            });
        }
    }
}

/// The convex polygon with the highest IoU found.
pub(super) fn balanced(art: &Silhouette, budget: usize) -> Vec<Point> {
    let refined = |start: Vec<Point>| {
        let rules = Rules {
            enclose: false,
            convex: true,
        };
        let mut editor = PolygonEditor::new(art, vec![start], rules);
        editor.refine(budget, RELOCATIONS);
        editor.scored()
    };
    let mut best = refined(enclosing_nearby(art, budget));
    if budget >= 4 && best.score < UNRIVALLED_IOU {
        // Art with far-flung parts is better served from a box that already leaves them out.
        let best_box = art.tilted_box().corners();
        if best.score < GOOD_IOU.max(art.ring_iou(&best_box)) {
            best = best.or_better(refined(best_box));
        }
    }
    best.value.to_rings().concat()
}
