//! Splits a polygon into few convex pieces.
//!
//! Diagonals are added in some order until only triangles remain, then taken out again wherever the pieces stay
//! convex. The order decides how many pieces and slivers are left, so several orders are tried.

use super::{Point, convex, ring};
use crate::random::Scatter;

/// Box2D's limit, and the lowest among the engines.
pub(crate) const MAX_CORNERS: usize = 8;
/// A corner flatter than this many px could turn concave in an engine's 32-bit floats.
pub(crate) const LEAST_BULGE: f64 = 0.01;

pub(crate) fn is_sliver(piece: &[Point]) -> bool {
    convex::thickness(piece) < 1.0 - 1e-9
}

/// Convex pieces for rings that are simple and apart, outlines clockwise and holes anticlockwise.
pub(crate) fn split(rings: &[Vec<Point>]) -> Vec<Vec<Point>> {
    let outline = Mesh::new(rings);
    let mut diagonals = outline.diagonals();
    let tries = (20_000 / (diagonals.len() + 1)).clamp(1, 48);
    let mut scatter = Scatter::default();
    let mut best: Option<(f64, Vec<Vec<Point>>)> = None;
    for attempt in 0..tries {
        // Further tries are spent only on getting rid of slivers.
        if attempt >= 6 && best.as_ref().is_some_and(|(cost, _)| *cost < SLIVER_COST) {
            break;
        }
        let noise = attempt.min(8) as f64 * 0.4;
        diagonals
            .iter_mut()
            .for_each(|diagonal| diagonal.rank = diagonal.cost + noise * scatter.fraction());
        diagonals.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        let pieces = outline.clone().split_by(&diagonals);
        let cost = pieces.iter().map(|piece| piece_cost(piece)).sum();
        if best.as_ref().is_none_or(|(least, _)| cost < *least) {
            best = Some((cost, pieces));
        }
    }
    best.map(|(_, pieces)| pieces).unwrap_or_default()
}

const SLIVER_COST: f64 = 10_000.0;

fn piece_cost(piece: &[Point]) -> f64 {
    let thickness = convex::thickness(piece).max(1e-9);
    let thin = if thickness < 1.0 - 1e-9 {
        SLIVER_COST * (1.0 + 0.05 / thickness)
    } else {
        0.1 / thickness
    };
    1.0 + thin
}

struct Diagonal {
    ends: [usize; 2],
    cost: f64,
    rank: f64,
}

/// Half-edges with the inside on their right. The first `points.len()` are the boundary; diagonals follow in pairs.
#[derive(Clone)]
struct Mesh {
    points: Vec<Point>,
    from: Vec<usize>,
    next: Vec<usize>,
    previous: Vec<usize>,
    leaving: Vec<Vec<usize>>,
}

impl Mesh {
    fn new(rings: &[Vec<Point>]) -> Self {
        let (mut next, mut previous) = (Vec::new(), Vec::new());
        for points in rings {
            let (start, count) = (next.len(), points.len());
            next.extend((0..count).map(|i| start + (i + 1) % count));
            previous.extend((0..count).map(|i| start + (i + count - 1) % count));
        }
        let from: Vec<usize> = (0..next.len()).collect();
        Self {
            points: rings.concat(),
            leaving: from.iter().map(|&edge| vec![edge]).collect(),
            from,
            next,
            previous,
        }
    }

    fn start(&self, edge: usize) -> Point {
        self.points[self.from[edge]]
    }

    /// The points before, at and after the corner where `edge` starts.
    fn corner(&self, edge: usize) -> [Point; 3] {
        [self.previous[edge], edge, self.next[edge]].map(|edge| self.start(edge))
    }

    fn opens_towards(&self, edge: usize, target: Point) -> bool {
        let [before, at, after] = self.corner(edge);
        let (past_leaving, past_arriving) = (
            (after - at).cross(target - at) > 0.0,
            (at - before).cross(target - at) > 0.0,
        );
        if (at - before).cross(after - at) >= 0.0 {
            past_leaving && past_arriving
        } else {
            past_leaving || past_arriving
        }
    }

    /// Every diagonal that runs inside. Short ones that leave a concave corner convex on both sides cost least.
    fn diagonals(&self) -> Vec<Diagonal> {
        let count = self.points.len();
        let settles = |vertex: usize, target: Point| {
            let [before, at, after] = self.corner(vertex);
            ring::bulge(before, at, after) < 0.0
                && ring::bulge(before, at, target).min(ring::bulge(target, at, after)) >= 0.0
        };
        let mut found = Vec::new();
        for (u, v) in (0..count).flat_map(|u| (u + 1..count).map(move |v| (u, v))) {
            let (a, b) = (self.points[u], self.points[v]);
            if self.next[u] == v
                || self.next[v] == u
                || !self.opens_towards(u, b)
                || !self.opens_towards(v, a)
            {
                continue;
            }
            if (0..count).any(|edge| {
                ring::segments_cross(a, b, self.start(edge), self.start(self.next[edge]))
            }) {
                continue;
            }
            let others = (0..count).filter(|&other| other != u && other != v);
            let clearance = others
                .map(|other| self.points[other].distance_to_segment(a, b))
                .fold(1.0, f64::min);
            if clearance > 1e-8 {
                let settled = f64::from(u8::from(settles(u, b)) + u8::from(settles(v, a)));
                let cost = 0.5 * (b - a).length().ln() - settled - 2.0 * clearance.ln();
                found.push(Diagonal {
                    ends: [u, v],
                    cost,
                    rank: cost,
                });
            }
        }
        found
    }

    fn split_by(mut self, diagonals: &[Diagonal]) -> Vec<Vec<Point>> {
        let mut added: Vec<(Point, Point)> = Vec::new();
        for &Diagonal { ends: [u, v], .. } in diagonals {
            let (a, b) = (self.points[u], self.points[v]);
            if !added.iter().any(|&(c, d)| ring::segments_cross(a, b, c, d)) && self.add(u, v) {
                added.push((a, b));
            }
        }
        // Slivers get the first chance to join a neighbour.
        let mut order: Vec<usize> = (self.points.len()..self.from.len())
            .step_by(2)
            .rev()
            .collect();
        order.sort_by_cached_key(|&edge| {
            !(is_sliver(&self.corner(edge)) || is_sliver(&self.corner(edge + 1)))
        });
        let mut done = vec![false; self.from.len()];
        for edge in order {
            if self.remove(edge) {
                done[edge..edge + 2].fill(true);
            }
        }
        let mut pieces = Vec::new();
        for first in 0..self.from.len() {
            if !done[first] {
                self.face(first).for_each(|edge| done[edge] = true);
                pieces.push(ring::corners(
                    &self
                        .face(first)
                        .map(|edge| self.start(edge))
                        .collect::<Vec<_>>(),
                ));
            }
        }
        pieces.retain(|piece| piece.len() >= 3);
        pieces
    }

    fn face(&self, first: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(first), move |&edge| {
            Some(self.next[edge]).filter(|&next| next != first)
        })
    }

    fn link(&mut self, edge: usize, next: usize) {
        self.next[edge] = next;
        self.previous[next] = edge;
    }

    fn add(&mut self, u: usize, v: usize) -> bool {
        let wedge = |from: usize, to: usize| {
            self.leaving[from]
                .iter()
                .copied()
                .find(|&edge| self.opens_towards(edge, self.points[to]))
        };
        let (Some(at_u), Some(at_v)) = (wedge(u, v), wedge(v, u)) else {
            return false;
        };
        let (there, back) = (self.from.len(), self.from.len() + 1);
        let (into_u, into_v) = (self.previous[at_u], self.previous[at_v]);
        self.from.extend([u, v]);
        self.next.extend([0, 0]);
        self.previous.extend([0, 0]);
        for (edge, next) in [(into_u, there), (there, at_v), (into_v, back), (back, at_u)] {
            self.link(edge, next);
        }
        self.leaving[u].push(there);
        self.leaving[v].push(back);
        true
    }

    /// Takes out the diagonal `there` if the joined piece is convex and has few enough corners.
    fn remove(&mut self, there: usize) -> bool {
        let back = there + 1;
        let joints = [
            (self.previous[there], self.next[back]),
            (self.previous[back], self.next[there]),
        ];
        let bulges = joints.map(|(into, out)| {
            ring::bulge(
                self.start(into),
                self.start(out),
                self.start(self.next[out]),
            )
        });
        let straight = |bulge: f64| bulge.abs() <= 1e-9;
        if bulges
            .iter()
            .any(|&bulge| bulge < LEAST_BULGE && !straight(bulge))
        {
            return false;
        }
        let turns = |edge: &usize| {
            let [before, at, after] = self.corner(*edge);
            !straight(ring::bulge(before, at, after))
        };
        let away_from_joints = |first: usize| self.face(first).skip(2).filter(turns).count();
        let at_joints = bulges.iter().filter(|&&bulge| !straight(bulge)).count();
        if away_from_joints(there) + away_from_joints(back) + at_joints > MAX_CORNERS {
            return false;
        }
        joints
            .into_iter()
            .for_each(|(into, out)| self.link(into, out));
        true
    }
}
