//! A polygon that can be cut along diagonals and joined up again.
//!
//! It is a half-edge mesh. Each edge has a direction, with its face on its right, and is linked to
//! the edges before and after it round that face. A diagonal is two such edges, one each way.

use super::Point;

/// Edges are named by index. The first `points.len()` are the boundary, and edge `i` of those
/// starts at point `i`. Diagonals follow in pairs.
#[derive(Clone)]
pub(super) struct HalfEdges {
    pub(super) points: Vec<Point>,
    /// For each edge, the point that it starts at.
    from: Vec<usize>,
    next: Vec<usize>,
    previous: Vec<usize>,
    /// For each point, the edges that start there.
    leaving: Vec<Vec<usize>>,
}

/// Two edges that would follow each other if a diagonal were taken out.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    arriving: usize,
    leaving: usize,
}

impl HalfEdges {
    pub(super) fn new(rings: &[Vec<Point>]) -> Self {
        let mut next = Vec::new();
        let mut previous = Vec::new();
        for points in rings {
            let first = next.len();
            let count = points.len();
            next.extend((0..count).map(|i| first + (i + 1) % count));
            previous.extend((0..count).map(|i| first + (i + count - 1) % count));
        }
        let from: Vec<usize> = (0..next.len()).collect();
        let leaving = from.iter().map(|&edge| vec![edge]).collect();
        Self {
            points: rings.concat(),
            from,
            next,
            previous,
            leaving,
        }
    }

    /// How many edges there are, those of removed diagonals included.
    pub(super) fn edge_count(&self) -> usize {
        self.from.len()
    }

    /// The first edge of each diagonal, oldest first. The edge after it in number runs back.
    pub(super) fn diagonals(&self) -> impl DoubleEndedIterator<Item = usize> + use<> {
        (self.points.len()..self.edge_count()).step_by(2)
    }

    pub(super) fn start(&self, edge: usize) -> Point {
        self.points[self.from[edge]]
    }

    pub(super) fn end(&self, edge: usize) -> Point {
        self.start(self.next[edge])
    }

    pub(super) fn are_consecutive(&self, a: usize, b: usize) -> bool {
        self.next[a] == b || self.next[b] == a
    }

    /// The points before, at and after the corner where `edge` starts.
    pub(super) fn corner(&self, edge: usize) -> [Point; 3] {
        [
            self.start(self.previous[edge]),
            self.start(edge),
            self.end(edge),
        ]
    }

    /// Whether a line from the start of `edge` to `target` sets out into the edge's own face.
    pub(super) fn opens_towards(&self, edge: usize, target: Point) -> bool {
        let [before, at, after] = self.corner(edge);
        let is_right_of_leaving = (after - at).cross(target - at) > 0.0;
        let is_right_of_arriving = (at - before).cross(target - at) > 0.0;
        let is_convex = (at - before).cross(after - at) >= 0.0;
        if is_convex {
            is_right_of_leaving && is_right_of_arriving
        } else {
            is_right_of_leaving || is_right_of_arriving
        }
    }

    /// The edges round one face, from `first`.
    pub(super) fn face(&self, first: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(first), move |&edge| {
            Some(self.next[edge]).filter(|&next| next != first)
        })
    }

    /// Adds a diagonal between two points. Returns false if at either end it lies in no face.
    pub(super) fn add_diagonal(&mut self, u: usize, v: usize) -> bool {
        let (Some(out_of_u), Some(out_of_v)) = (self.edge_facing(u, v), self.edge_facing(v, u))
        else {
            return false;
        };
        let into_u = self.previous[out_of_u];
        let into_v = self.previous[out_of_v];
        let there = self.add_edge(u);
        let back = self.add_edge(v);
        self.link(into_u, there);
        self.link(there, out_of_v);
        self.link(into_v, back);
        self.link(back, out_of_u);
        true
    }

    /// What would meet at the two ends of a diagonal without it.
    pub(super) fn joints(&self, diagonal: usize) -> [Joint; 2] {
        let back = diagonal + 1;
        [
            Joint {
                arriving: self.previous[diagonal],
                leaving: self.next[back],
            },
            Joint {
                arriving: self.previous[back],
                leaving: self.next[diagonal],
            },
        ]
    }

    /// The points before, at and after a joint.
    pub(super) fn corner_at(&self, joint: Joint) -> [Point; 3] {
        [
            self.start(joint.arriving),
            self.start(joint.leaving),
            self.end(joint.leaving),
        ]
    }

    /// Joins the faces on its two sides. Its edges keep their numbers, and are in no face.
    pub(super) fn remove_diagonal(&mut self, diagonal: usize) {
        for joint in self.joints(diagonal) {
            self.link(joint.arriving, joint.leaving);
        }
    }

    /// The edge that leaves the point `from` and whose face opens towards the point `to`.
    fn edge_facing(&self, from: usize, to: usize) -> Option<usize> {
        let mut edges = self.leaving[from].iter().copied();
        edges.find(|&edge| self.opens_towards(edge, self.points[to]))
    }

    /// A new edge that is not linked yet.
    fn add_edge(&mut self, from: usize) -> usize {
        let edge = self.edge_count();
        self.from.push(from);
        self.next.push(edge);
        self.previous.push(edge);
        self.leaving[from].push(edge);
        edge
    }

    fn link(&mut self, edge: usize, next: usize) {
        self.next[edge] = next;
        self.previous[next] = edge;
    }
}
