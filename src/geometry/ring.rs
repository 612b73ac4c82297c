//! Closed rings of points. A ring does not repeat its first point.

use super::Point;
use super::tolerance::ROUNDING;

/// The start and the end of each edge, the closing one included.
pub(crate) fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> + '_ {
    let ends = ring.iter().skip(1).chain(ring.first());
    ring.iter().copied().zip(ends.copied())
}

/// The items before, at and after `index`, in a list whose ends are joined.
pub(crate) fn around<T: Copy>(ring: &[T], index: usize) -> [T; 3] {
    let count = ring.len();
    [
        ring[(index + count - 1) % count],
        ring[index],
        ring[(index + 1) % count],
    ]
}

/// The signed area, by the shoelace formula: positive for a clockwise ring.
pub(crate) fn area(ring: &[Point]) -> f64 {
    edges(ring).map(|(a, b)| area_left_of(a, b)).sum()
}

/// The signed area between an edge and the y axis. Over a ring's edges, these add up to its area.
pub(crate) fn area_left_of(a: Point, b: Point) -> f64 {
    (a.x + b.x) * 0.5 * (b.y - a.y)
}

/// The centre of mass.
pub(crate) fn centroid(ring: &[Point]) -> Point {
    let moment = edges(ring).fold(Point::default(), |sum, (a, b)| sum + (a + b) * a.cross(b));
    moment * (1.0 / (6.0 * area(ring)))
}

/// Where the ring crosses the horizontal line at `y`, unsorted.
pub(crate) fn crossings(ring: &[Point], y: f64) -> impl Iterator<Item = f64> + '_ {
    edges(ring)
        .filter(move |(a, b)| (a.y > y) != (b.y > y))
        .map(move |(a, b)| a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
}

/// By the even-odd rule.
pub(crate) fn contains(ring: &[Point], point: Point) -> bool {
    crossings(ring, point.y).filter(|&x| x > point.x).count() % 2 == 1
}

/// The same for outlines with holes.
pub(crate) fn enclose(rings: &[Vec<Point>], point: Point) -> bool {
    rings.iter().filter(|ring| contains(ring, point)).count() % 2 == 1
}

/// Whether two segments pass through each other; meeting at an end does not count.
pub(crate) fn segments_cross(a: Point, b: Point, c: Point, d: Point) -> bool {
    (b - a).cross(c - a) * (b - a).cross(d - a) < 0.0
        && (d - c).cross(a - c) * (d - c).cross(b - c) < 0.0
}

/// Where two lines meet, each given by a point and a direction. `None` if they are parallel.
pub(crate) fn lines_meet(
    a: Point,
    a_direction: Point,
    b: Point,
    b_direction: Point,
) -> Option<Point> {
    let sine = a_direction.cross(b_direction);
    (sine.abs() > ROUNDING).then(|| a + a_direction * ((b - a).cross(b_direction) / sine))
}

/// How far `vertex` stands out of the line between its neighbours: positive at a convex corner of a
/// clockwise ring.
pub(crate) fn bulge(before: Point, vertex: Point, after: Point) -> f64 {
    (vertex - before).cross((after - before).unit())
}

/// The ring without repeated points and without points that lie on the line between their
/// neighbours.
pub(crate) fn corners(ring: &[Point]) -> Vec<Point> {
    let mut distinct = ring.to_vec();
    distinct.dedup();
    if distinct.len() > 1 && distinct.first() == distinct.last() {
        distinct.pop();
    }
    let mut corners = Vec::new();
    for index in 0..distinct.len() {
        let [before, at, after] = around(&distinct, index);
        if bulge(before, at, after).abs() > ROUNDING {
            corners.push(at);
        }
    }
    corners
}
