//! Closed rings of points. A ring does not repeat its first point.

use super::Point;

pub(crate) fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> + '_ {
    ring.iter()
        .copied()
        .zip(ring.iter().skip(1).chain(ring.first()).copied())
}

/// Positive for a clockwise ring.
pub(crate) fn area(ring: &[Point]) -> f64 {
    edges(ring).map(|(a, b)| area_left_of(a, b)).sum()
}

/// An edge's term in the area of its ring.
pub(crate) fn area_left_of(a: Point, b: Point) -> f64 {
    (a.x + b.x) * 0.5 * (b.y - a.y)
}

pub(crate) fn centroid(ring: &[Point]) -> Point {
    edges(ring).fold(Point::default(), |sum, (a, b)| sum + (a + b) * a.cross(b))
        * (1.0 / (6.0 * area(ring)))
}

/// Where the ring crosses the horizontal line at `y`, unsorted.
pub(crate) fn crossings(ring: &[Point], y: f64) -> impl Iterator<Item = f64> + '_ {
    edges(ring)
        .filter(move |(a, b)| (a.y > y) != (b.y > y))
        .map(move |(a, b)| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
}

pub(crate) fn contains(ring: &[Point], point: Point) -> bool {
    crossings(ring, point.y).filter(|&x| x > point.x).count() % 2 == 1
}

/// Whether two segments pass through each other; meeting at an end does not count.
pub(crate) fn segments_cross(a: Point, b: Point, c: Point, d: Point) -> bool {
    (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0
        && (d - c).cross(a - c) * (d - c).cross(b - c) < 0.0
}

/// Where the line through `a` along `a_way` meets the line through `b` along `b_way`.
pub(crate) fn lines_meet(a: Point, a_way: Point, b: Point, b_way: Point) -> Option<Point> {
    let turn = a_way.cross(b_way);
    (turn.abs() > 1e-9).then(|| a + a_way * ((b - a).cross(b_way) / turn))
}

/// How far `vertex` stands out of the line between its neighbours: positive at a convex corner of a clockwise ring.
pub(crate) fn bulge(before: Point, vertex: Point, after: Point) -> f64 {
    (vertex - before).cross((after - before).unit())
}

/// The ring without repeated points and without points that lie on the line between their neighbours.
pub(crate) fn corners(ring: &[Point]) -> Vec<Point> {
    let mut distinct = ring.to_vec();
    distinct.dedup();
    if distinct.len() > 1 && distinct.first() == distinct.last() {
        distinct.pop();
    }
    let count = distinct.len();
    let turns = |&i: &usize| {
        bulge(
            distinct[(i + count - 1) % count],
            distinct[i],
            distinct[(i + 1) % count],
        )
        .abs()
            > 1e-9
    };
    (0..count).filter(turns).map(|i| distinct[i]).collect()
}
