//! Convex rings: hulls, widths and Minkowski differences.
//!
//! Hulls are built by Andrew's monotone chain: walk the sorted points down one side and up the
//! other, dropping each point at which the path fails to turn clockwise. After the sort it takes
//! linear time.

use super::{Point, ring};

/// Adds one side of a hull, without its last point, which starts the other side.
pub(crate) fn add_chain(hull: &mut Vec<Point>, points: impl Iterator<Item = Point>) {
    let start = hull.len();
    for point in points {
        while let [.., a, b] = hull[start..]
            && (b - a).cross(point - b) <= 0.0
        {
            hull.pop();
        }
        hull.push(point);
    }
    hull.pop();
}

/// The clockwise convex hull. Points on a line between two others are left out.
pub(crate) fn hull(mut points: Vec<Point>) -> Vec<Point> {
    // Adding zero folds -0 into 0, which `total_cmp` would tell apart.
    points.sort_by(|a, b| {
        (a.y + 0.0)
            .total_cmp(&(b.y + 0.0))
            .then(a.x.total_cmp(&b.x))
    });
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull = Vec::with_capacity(32);
    add_chain(&mut hull, points.iter().copied());
    add_chain(&mut hull, points.iter().rev().copied());
    hull
}

/// The lowest and the highest projection of `points` on `direction`.
pub(crate) fn extent(points: &[Point], direction: Point) -> (f64, f64) {
    let mut low = f64::INFINITY;
    let mut high = f64::NEG_INFINITY;
    for point in points {
        let projection = point.dot(direction);
        // Comparing is quicker than `min` and `max`, which must look out for NaN.
        if projection < low {
            low = projection;
        }
        if projection > high {
            high = projection;
        }
    }
    (low, high)
}

/// The width of a convex ring where it is narrowest.
pub(crate) fn thickness(convex: &[Point]) -> f64 {
    // The narrowest width is always across one of the edges.
    let width_across = |(a, b): (Point, Point)| {
        let (low, high) = extent(convex, (b - a).unit().outward());
        high - low
    };
    ring::edges(convex)
        .map(width_across)
        .fold(f64::INFINITY, f64::min)
}

/// The part of a convex ring on the right of a line, which is the inside of a clockwise edge.
pub(crate) fn clipped(convex: &[Point], through: Point, direction: Point) -> Vec<Point> {
    let side = |point: Point| direction.cross(point - through);
    let mut kept = Vec::new();
    for (a, b) in ring::edges(convex) {
        if side(a) >= 0.0 {
            kept.push(a);
        }
        if side(a) * side(b) < 0.0 {
            kept.push(a + (b - a) * (side(a) / (side(a) - side(b))));
        }
    }
    kept
}

/// How far `point` lies outside a clockwise convex ring; 0 if it is inside.
pub(crate) fn distance_outside(convex: &[Point], point: Point) -> f64 {
    let facing = ring::edges(convex).filter(|&(a, b)| (b - a).cross(point - a) < 0.0);
    let distances = facing.map(|(a, b)| point.distance_to_segment(a, b));
    distances.reduce(f64::min).unwrap_or(0.0)
}
/// The Minkowski difference: every point of `a` less every point of `b`. Each is a convex ring, a
/// segment or a single point.
pub(crate) fn difference(a: &[Point], b: &[Point]) -> Vec<Point> {
    let differences = a.iter().flat_map(|&p| b.iter().map(move |&q| p - q));
    hull(differences.collect())
}
