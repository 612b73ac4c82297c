//! Capsules.

use std::f64::consts::PI;

use super::boxed::Boxed;
use super::climb::climb;
use super::{Art, circle, obb};
use crate::geometry::{Capsule, Point, Shape, convex, ring};

/// The smallest capsule found around a convex ring. It is never larger than the smallest circle.
pub(super) fn enclosing(hull: &[Point]) -> Capsule {
    let round = circle::smallest(hull.to_vec());
    let area = |capsule: Capsule| Shape::Capsule(capsule).area();
    let smallness = |numbers: [f64; 3]| -area(around(hull, numbers));
    let edges = ring::edges(hull)
        .step_by(hull.len().div_ceil(64))
        .map(|(a, b)| (b - a).angle());
    let angles = (0..24).map(|step| f64::from(step) * PI / 24.0).chain(edges);
    let mut starts: Vec<([f64; 3], f64)> = angles
        .flat_map(|angle| [0.0, 0.08].map(|slack| [angle, 0.0, slack * round.r]))
        .map(|numbers| (numbers, smallness(numbers)))
        .collect();
    starts.sort_by(|a, b| b.1.total_cmp(&a.1));
    let steps = [PI / 48.0, round.r / 16.0, round.r / 16.0];
    let found = starts
        .iter()
        .take(4)
        .map(|&(start, _)| around(hull, climb(start, steps, 9, smallness).0));
    let disc = Capsule {
        a: round.center(),
        b: round.center(),
        r: round.r,
    };
    found.fold(disc, |best, other| {
        if area(other) < area(best) - 1e-9 {
            other
        } else {
            best
        }
    })
}

/// The shortest capsule at `angle` whose axis is `shift` off the ring's middle and whose radius has `slack` to spare.
fn around(hull: &[Point], [angle, shift, slack]: [f64; 3]) -> Capsule {
    let along = Point::heading(angle);
    let (low, high) = convex::extent(hull, along.outward());
    let (axis, r) = (
        (low + high) / 2.0 + shift,
        (high - low) / 2.0 + shift.abs() + slack.max(0.0),
    );
    let (mut from, mut to) = (f64::INFINITY, f64::NEG_INFINITY);
    for point in hull {
        let reach = (r * r - (point.dot(along.outward()) - axis).powi(2))
            .max(0.0)
            .sqrt();
        (from, to) = (
            from.min(point.dot(along) + reach),
            to.max(point.dot(along) - reach),
        );
    }
    let [a, b] = [from.min((from + to) / 2.0), to.max((from + to) / 2.0)]
        .map(|at| along * at + along.outward() * axis);
    Capsule { a, b, r }
}

pub(super) fn balanced(art: &Art) -> Capsule {
    let (hull, unit) = (art.mask.hull(), circle::unit_polygon());
    let best = Boxed::search(art, obb::enclosing(&hull), |boxed| {
        let Capsule { a, b, r } = boxed.capsule();
        let turn = (b - a).unit();
        art.ring_iou(
            &unit.map(|corner| if corner.x > 0.0 { b } else { a } + corner.turned(turn) * r),
        )
    });
    let round = circle::balanced(art);
    let disc = Capsule {
        a: round.center(),
        b: round.center(),
        r: round.r,
    };
    art.better(
        art.better(enclosing(&hull), disc, Shape::Capsule),
        best.capsule(),
        Shape::Capsule,
    )
}
