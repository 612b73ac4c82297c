//! Splits a polygon into a few convex pieces, which is all that physics engines accept.
//!
//! This is the Hertel-Mehlhorn method: add diagonals until only triangles remain, then take out
//! each one whose two sides make a convex piece together. The order of the diagonals decides how
//! many pieces and slivers are left, so they are ranked by a cost, and the ranking is shaken and
//! tried several times. Finding the diagonals takes time in the cube of the corners.

use super::half_edges::HalfEdges;
use super::tolerance::{MIN_BULGE, ROUNDING};
use super::{Point, convex, ring};
use crate::random::SplitMix64;

/// Box2D's limit, and the lowest among the engines.
pub(crate) const MAX_CORNERS: usize = 8;
/// Unless the user says otherwise, a piece thinner than this many px is a sliver, which an engine
/// may weld away.
pub(crate) const MIN_THICKNESS: f64 = 1.0;
/// A diagonal that comes nearer than this many px to a third corner passes through it.
const MIN_CLEARANCE: f64 = 10.0 * ROUNDING;

/// A piece costs about 1, and a sliver more than any number of sound pieces.
const SLIVER_COST: f64 = 10_000.0;

/// How many diagonals are sorted over all attempts, so that large polygons get fewer attempts.
const WORK_BUDGET: usize = 20_000;
/// The attempts that go to finding fewer pieces. Further ones are made only while slivers remain.
const USUAL_ATTEMPTS: usize = 6;
const MAX_ATTEMPTS: usize = 48;
/// Each attempt shakes the costs this much more than the last, for the first few attempts. By then
/// the noise outweighs the 2 that a diagonal can earn by resolving concave corners.
const NOISE_PER_ATTEMPT: f64 = 0.4;
const NOISIEST_ATTEMPT: usize = 8;

pub(crate) fn is_sliver(piece: &[Point], min_thickness: f64) -> bool {
    convex::thickness(piece) < min_thickness - ROUNDING
}

/// Convex pieces for rings that are simple and apart, outlines clockwise and holes anticlockwise.
pub(crate) fn split(rings: &[Vec<Point>], min_thickness: f64) -> Vec<Vec<Point>> {
    let outline = HalfEdges::new(rings);
    let mut diagonals = inner_diagonals(&outline);
    let attempts = (WORK_BUDGET / (diagonals.len() + 1)).clamp(1, MAX_ATTEMPTS);
    let mut random = SplitMix64::default();
    let mut best_pieces = Vec::new();
    let mut best_cost = f64::INFINITY;
    for attempt in 0..attempts {
        if attempt >= USUAL_ATTEMPTS && best_cost < SLIVER_COST {
            break;
        }
        let noise = attempt.min(NOISIEST_ATTEMPT) as f64 * NOISE_PER_ATTEMPT;
        for diagonal in &mut diagonals {
            diagonal.rank = diagonal.cost + noise * random.fraction();
        }
        diagonals.sort_by(|a, b| a.rank.total_cmp(&b.rank));

        let pieces = merge_triangles(triangulate(outline.clone(), &diagonals), min_thickness);
        let cost = pieces
            .iter()
            .map(|piece| piece_cost(piece, min_thickness))
            .sum();
        if cost < best_cost {
            best_cost = cost;
            best_pieces = pieces;
        }
    }
    best_pieces
}

/// Fewer pieces cost less. Between equal numbers of pieces or of slivers, thicker ones cost less.
fn piece_cost(piece: &[Point], min_thickness: f64) -> f64 {
    let thickness = convex::thickness(piece).max(ROUNDING);
    let thinness = if thickness < min_thickness - ROUNDING {
        SLIVER_COST * (1.0 + 0.05 / thickness)
    } else {
        0.1 / thickness
    };
    1.0 + thinness
}

struct Diagonal {
    /// The indices of its two corners.
    ends: [usize; 2],
    cost: f64,
    /// The cost with this attempt's noise. The lowest is added first.
    rank: f64,
}

/// Every diagonal that runs inside the polygon.
fn inner_diagonals(outline: &HalfEdges) -> Vec<Diagonal> {
    let count = outline.points.len();
    let mut diagonals = Vec::new();
    for u in 0..count {
        for v in u + 1..count {
            if let Some(cost) = diagonal_cost(outline, u, v) {
                diagonals.push(Diagonal {
                    ends: [u, v],
                    cost,
                    rank: cost,
                });
            }
        }
    }
    diagonals
}

/// `None` if the line between two corners does not run inside. The best diagonals are short,
/// resolve concave corners, and keep a pixel away from other corners, where they would leave
/// slivers.
fn diagonal_cost(outline: &HalfEdges, u: usize, v: usize) -> Option<f64> {
    let a = outline.points[u];
    let b = outline.points[v];
    if outline.are_consecutive(u, v) || !outline.opens_towards(u, b) || !outline.opens_towards(v, a)
    {
        return None;
    }
    let count = outline.points.len();
    if (0..count).any(|edge| ring::segments_cross(a, b, outline.start(edge), outline.end(edge))) {
        return None;
    }
    let clearance = (0..count)
        .filter(|&other| other != u && other != v)
        .map(|other| outline.points[other].distance_to_segment(a, b))
        .fold(1.0, f64::min);
    if clearance <= MIN_CLEARANCE {
        return None;
    }
    let resolved =
        u8::from(resolves(outline.corner(u), b)) + u8::from(resolves(outline.corner(v), a));
    Some(0.5 * libm::log((b - a).length()) - f64::from(resolved) - 2.0 * libm::log(clearance))
}

/// Whether a cut towards `target` turns a concave corner into two convex ones.
fn resolves([before, at, after]: [Point; 3], target: Point) -> bool {
    ring::bulge(before, at, after) < 0.0
        && ring::bulge(before, at, target) >= 0.0
        && ring::bulge(target, at, after) >= 0.0
}

/// Adds each diagonal in turn, unless it crosses an earlier one.
fn triangulate(mut mesh: HalfEdges, diagonals: &[Diagonal]) -> HalfEdges {
    let mut added: Vec<(Point, Point)> = Vec::new();
    for diagonal in diagonals {
        let [u, v] = diagonal.ends;
        let a = mesh.points[u];
        let b = mesh.points[v];
        let crosses = added.iter().any(|&(c, d)| ring::segments_cross(a, b, c, d));
        if !crosses && mesh.add_diagonal(u, v) {
            added.push((a, b));
        }
    }
    mesh
}

/// Takes out every diagonal that can go, the costliest first, and returns the faces that are left.
fn merge_triangles(mut mesh: HalfEdges, min_thickness: f64) -> Vec<Vec<Point>> {
    let mut order: Vec<usize> = mesh.diagonals().rev().collect();
    // Slivers get the first chance to join a neighbour. The sort is stable.
    order.sort_by_cached_key(|&diagonal| {
        let mut sides = [diagonal, diagonal + 1].into_iter();
        !sides.any(|side| is_sliver(&mesh.corner(side), min_thickness))
    });
    let mut is_done = vec![false; mesh.edge_count()];
    for diagonal in order {
        if can_remove(&mesh, diagonal) {
            mesh.remove_diagonal(diagonal);
            is_done[diagonal..diagonal + 2].fill(true);
        }
    }

    let mut pieces = Vec::new();
    for first in 0..mesh.edge_count() {
        if is_done[first] {
            continue;
        }
        let mut points = Vec::new();
        for edge in mesh.face(first) {
            is_done[edge] = true;
            points.push(mesh.start(edge));
        }
        pieces.push(ring::corners(&points));
    }
    pieces.retain(|piece| piece.len() >= 3);
    pieces
}

/// Whether the faces on the two sides of a diagonal make a convex piece with few enough corners.
fn can_remove(mesh: &HalfEdges, diagonal: usize) -> bool {
    let bulge = |[before, at, after]: [Point; 3]| ring::bulge(before, at, after);
    let is_corner = |bulge: f64| bulge.abs() > ROUNDING;

    let mut corners = 0;
    for joint in mesh.joints(diagonal) {
        let at_joint = bulge(mesh.corner_at(joint));
        if is_corner(at_joint) {
            if at_joint < MIN_BULGE {
                return false;
            }
            corners += 1;
        }
    }
    for side in [diagonal, diagonal + 1] {
        // A face's first two edges start at the diagonal's ends, which are counted above.
        let other_edges = mesh.face(side).skip(2);
        corners += other_edges
            .filter(|&edge| is_corner(bulge(mesh.corner(edge))))
            .count();
    }
    corners <= MAX_CORNERS
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ring_of(corners: &[[i32; 2]]) -> Vec<Point> {
        corners
            .iter()
            .map(|corner| corner.map(f64::from).into())
            .collect()
    }

    fn total_area(pieces: &[Vec<Point>]) -> f64 {
        pieces.iter().map(|piece| ring::area(piece)).sum()
    }

    #[test]
    fn an_l_needs_two_pieces() {
        let pieces = split(
            &[ring_of(&[
                [0, 0],
                [4, 0],
                [4, 6],
                [10, 6],
                [10, 10],
                [0, 10],
            ])],
            MIN_THICKNESS,
        );
        assert_eq!(pieces.len(), 2);
        assert_eq!(total_area(&pieces), 64.0);
    }

    #[test]
    fn a_square_hole_needs_four_pieces() {
        let outline = ring_of(&[[0, 0], [9, 0], [9, 9], [0, 9]]);
        let hole = ring_of(&[[3, 3], [3, 6], [6, 6], [6, 3]]);
        let pieces = split(&[outline, hole], MIN_THICKNESS);
        assert_eq!(pieces.len(), 4);
        assert_eq!(total_area(&pieces), 72.0);
    }
}
