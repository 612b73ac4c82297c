//! Capsules.
//!
//! Given an axis and a radius, the shortest capsule around a hull follows directly. So the
//! enclosing capsule is a search over three numbers: the axis's angle, its sideways shift, and how
//! much radius there is to spare. A little spare radius often pays, since it lets the caps move
//! inwards.

use std::f64::consts::PI;

use super::oriented_box::OrientedBox;
use super::search::{Scored, pattern_search, smallest};
use super::{Silhouette, circle, obb};
use crate::geometry::rounded::half_chord;
use crate::geometry::{Capsule, Point, Shape, convex, ring};
use crate::sorting::Sorting;

/// Angles spread evenly over half a turn are tried as starts, and so are those of the hull's edges.
const EVEN_ANGLES: u32 = 24;
const MAX_EDGE_ANGLES: usize = 64;
/// The spare radius tried at each angle, as a share of the smallest circle's radius.
const START_SLACKS: [f64; 2] = [0.0, 0.08];
/// How many of the best starts are searched from.
const SEARCHED_STARTS: usize = 4;
/// The search ends at steps of 1/8192 of the circle's radius.
const HALVINGS: u32 = 9;

/// The smallest capsule found around a convex ring. It is never larger than the smallest circle.
///
/// An upright one stands or lies level.
pub(super) fn enclosing(hull: &[Point], is_upright: bool) -> Capsule {
    let circle = circle::smallest(hull.to_vec());
    let area = |capsule: &Capsule| Shape::Capsule(*capsule).area();
    let score = |numbers: [f64; 3]| -area(&around(hull, numbers));

    let even_angles = (0..EVEN_ANGLES).map(|step| f64::from(step) * PI / f64::from(EVEN_ANGLES));
    let edges = ring::edges(hull).step_by(hull.len().div_ceil(MAX_EDGE_ANGLES));
    let angles: Vec<f64> = if is_upright {
        vec![0.0, PI / 2.0]
    } else {
        even_angles
            .chain(edges.map(|(a, b)| (b - a).angle()))
            .collect()
    };
    let mut starts = Vec::new();
    for angle in angles {
        for slack in START_SLACKS {
            let value = [angle, 0.0, slack * circle.r];
            starts.push(Scored {
                value,
                score: score(value),
            });
        }
    }
    starts.order_by(|a, b| b.score.total_cmp(&a.score));
    starts.truncate(SEARCHED_STARTS);

    let angle_step = if is_upright {
        0.0
    } else {
        PI / f64::from(2 * EVEN_ANGLES)
    };
    let steps = [angle_step, circle.r / 16.0, circle.r / 16.0];
    let found = starts.iter().map(|start| {
        around(
            hull,
            pattern_search(start.value, steps, HALVINGS, score).value,
        )
    });
    smallest(Capsule::round(circle), found, area)
}

/// The shortest capsule at `angle` whose axis is `shift` off the ring's middle and whose radius has
/// `slack` to spare.
fn around(hull: &[Point], [angle, shift, slack]: [f64; 3]) -> Capsule {
    // The sine and the cosine would miss the axis by a hair.
    let along = if angle == PI / 2.0 {
        Point::Y_AXIS
    } else {
        Point::heading(angle)
    };
    let across = along.outward();
    let (low, high) = convex::extent(hull, across);
    let axis = (low + high) / 2.0 + shift;
    let r = (high - low) / 2.0 + shift.abs() + slack.max(0.0);

    // Each corner needs the segment to come within `r` of it.
    let mut start = f64::INFINITY;
    let mut end = f64::NEG_INFINITY;
    for point in hull {
        let leeway = half_chord(r, point.dot(across) - axis);
        start = start.min(point.dot(along) + leeway);
        end = end.max(point.dot(along) - leeway);
    }
    // If the ends have passed each other, one circle holds everything.
    let middle = (start + end) / 2.0;
    let on_axis = |at: f64| along * at + across * axis;
    Capsule {
        a: on_axis(start.min(middle)),
        b: on_axis(end.max(middle)),
        r,
    }
}

/// The capsule with the highest IoU found. It is never worse than the balanced circle.
pub(super) fn balanced(art: &Silhouette, is_upright: bool) -> Capsule {
    let tilted_start = (!is_upright).then(|| obb::enclosing(art.hull()));
    let unit_circle = circle::unit_polygon();
    let best_box = OrientedBox::search(art, tilted_start, |candidate| {
        let Capsule { a, b, r } = candidate.capsule();
        let turn = (b - a).unit();
        // Half of the circle goes round each end.
        let outline = unit_circle.map(|corner| {
            let center = if corner.x > 0.0 { b } else { a };
            center + corner.turned(turn) * r
        });
        art.ring_iou(&outline)
    });
    let scored = |capsule: Capsule| Scored {
        value: capsule,
        score: art.shape_iou(&Shape::Capsule(capsule)),
    };
    let found = scored(Capsule::round(art.circle())).or_better(scored(best_box.capsule()));
    // Nothing that encloses the art beats its hull.
    if found.score > art.solid / ring::area(art.hull()) {
        return found.value;
    }
    scored(enclosing(art.hull(), is_upright))
        .or_better(found)
        .value
}
