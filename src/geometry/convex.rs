//! Convex rings: hulls, widths and sums.

use super::{Point, ring};

/// The clockwise convex hull of points that come sorted by y, then x. Collinear points are left out.
pub(crate) fn hull_of_sorted(points: &[Point]) -> Vec<Point> {
    if points.len() < 3 {
        return points.to_vec();
    }
    let mut hull = Vec::with_capacity(32);
    add_chain(&mut hull, points.iter().copied());
    add_chain(&mut hull, points.iter().rev().copied());
    hull
}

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

pub(crate) fn hull(mut points: Vec<Point>) -> Vec<Point> {
    // Adding zero folds -0 into 0, which `total_cmp` would tell apart.
    points.sort_by(|a, b| {
        (a.y + 0.0)
            .total_cmp(&(b.y + 0.0))
            .then(a.x.total_cmp(&b.x))
    });
    points.dedup();
    hull_of_sorted(&points)
}

/// The least and the greatest reach of `points` along `way`.
pub(crate) fn extent(points: &[Point], way: Point) -> (f64, f64) {
    points.iter().map(|point| point.dot(way)).fold(
        (f64::INFINITY, f64::NEG_INFINITY),
        |(low, high), reach| {
            (
                if reach < low { reach } else { low },
                if reach > high { reach } else { high },
            )
        },
    )
}

/// The width of a convex ring where it is narrowest.
pub(crate) fn thickness(convex: &[Point]) -> f64 {
    let widths = ring::edges(convex).map(|(a, b)| extent(convex, (b - a).unit().outward()));
    widths
        .map(|(low, high)| high - low)
        .fold(f64::INFINITY, f64::min)
}

/// Every `a - b` for points of two convex clockwise rings, which may be a segment or a single point.
pub(crate) fn difference(a: &[Point], b: &[Point]) -> Vec<Point> {
    let differences = a.iter().flat_map(|&p| b.iter().map(move |&q| p - q));
    hull(differences.collect())
}
