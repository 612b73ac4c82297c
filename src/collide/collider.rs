//! The hitbox test: whether two unions of convex parts overlap, touch or are apart.
//!
//! Every part is a convex core grown by a radius. Two cores are held against each other's edges, by
//! the separating axis theorem. That settles parts without a radius, and most others. Otherwise the
//! cores are apart, and their distance is that of some corner from some edge. Nothing is iterated,
//! so contact is found as exactly as the numbers allow.

use crate::geometry::rounded::Rounded;
use crate::geometry::tolerance::TOUCH;
use crate::geometry::{Compound, Point, Rect, ring};

/// With more edges than this, a part follows the other's nearest corner round as its edges turn,
/// in place of looking at all the corners for each.
const MAX_EDGES_TRIED_IN_FULL: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meeting {
    Apart,
    Touching,
    Overlapping,
}

impl Meeting {
    /// `gap` is in px, and negative for an overlap.
    #[inline]
    fn at(gap: f64) -> Self {
        if gap < -TOUCH {
            Self::Overlapping
        } else if gap <= TOUCH {
            Self::Touching
        } else {
            Self::Apart
        }
    }
}

/// A hitbox that is ready to be tested.
#[derive(Clone, Debug, Default)]
pub(super) struct Collider {
    parts: Box<[Part]>,
}

#[derive(Clone, Debug)]
struct Part {
    /// The corners of the upright box around it.
    low: Point,
    high: Point,
    /// Whether it is that box.
    is_upright_rect: bool,
    radius: f64,
    /// Clockwise round its core. A segment has one each way, and a point has one of no length.
    edges: Box<[Edge]>,
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    start: Point,
    /// Of length 1, and out of the core.
    normal: Point,
    length: f64,
}

impl Collider {
    pub(super) fn new(hitbox: &Compound) -> Self {
        Self {
            parts: hitbox.parts().map(Part::new).collect(),
        }
    }

    /// `other` is moved by `offset`.
    #[inline]
    pub(super) fn meeting(&self, other: &Self, offset: Point) -> Meeting {
        let mut closest = Meeting::Apart;
        for ours in &self.parts {
            for theirs in &other.parts {
                closest = closest.max(ours.meeting(theirs, offset));
                if closest == Meeting::Overlapping {
                    return closest;
                }
            }
        }
        closest
    }
}

impl Part {
    fn new(shape: Rounded) -> Self {
        let edge = |(start, end): (Point, Point)| Edge {
            start,
            normal: (end - start).unit().outward(),
            length: (end - start).length(),
        };
        let edges: Box<[Edge]> = ring::edges(&shape.core).map(edge).collect();
        let is_level_or_upright = |edge: &Edge| edge.normal.x * edge.normal.y == 0.0;
        let [low, _, high, _] = Rect::corners(&shape.bounds());
        Self {
            low,
            high,
            is_upright_rect: edges.len() == 4 && edges.iter().all(is_level_or_upright),
            radius: shape.radius,
            edges,
        }
    }

    #[inline]
    fn meeting(&self, other: &Self, offset: Point) -> Meeting {
        let ahead = other.low + offset - self.high;
        let behind = self.low - offset - other.high;
        let box_gap = larger(larger(ahead.x, ahead.y), larger(behind.x, behind.y));
        if box_gap > TOUCH || (self.is_upright_rect && other.is_upright_rect) {
            return Meeting::at(box_gap);
        }
        let radii = self.radius + other.radius;
        if let ([ours], [theirs]) = (&*self.edges, &*other.edges) {
            return Meeting::at((theirs.start + offset - ours.start).length() - radii);
        }

        let enough = radii + TOUCH;
        let mut separation = self.separation(other, offset, enough);
        if separation <= enough {
            separation = larger(separation, other.separation(self, -offset, enough));
        }
        // Where the cores themselves overlap, a radius only adds to that.
        if radii == 0.0 || separation > enough || separation < -TOUCH {
            return Meeting::at(separation - radii);
        }
        let squared = smaller(
            self.squared_distance(other, offset),
            other.squared_distance(self, -offset),
        );
        Meeting::at(squared.sqrt() - radii)
    }

    /// The widest gap between one of this core's edges and the other core. It stops at a gap of more
    /// than `enough`.
    #[inline]
    fn separation(&self, other: &Self, offset: Point, enough: f64) -> f64 {
        if self.edges.len() > MAX_EDGES_TRIED_IN_FULL {
            return self.separation_by_calipers(other, offset, enough);
        }
        let mut widest = f64::NEG_INFINITY;
        for edge in &self.edges {
            let heights = other
                .edges
                .iter()
                .map(|theirs| theirs.start.dot(edge.normal));
            let gap = heights.fold(f64::INFINITY, smaller) + (offset - edge.start).dot(edge.normal);
            widest = larger(widest, gap);
            if widest > enough {
                break;
            }
        }
        widest
    }

    /// The same in linear time, by rotating calipers.
    fn separation_by_calipers(&self, other: &Self, offset: Point, enough: f64) -> f64 {
        let count = other.edges.len();
        let height = |corner: usize, edge: &Edge| other.edges[corner].start.dot(edge.normal);
        let first = &self.edges[0];
        let by_height = |&a: &usize, &b: &usize| height(a, first).total_cmp(&height(b, first));
        let mut nearest = (0..count).min_by(by_height).unwrap_or_default();

        let mut widest = f64::NEG_INFINITY;
        for edge in &self.edges {
            for _ in 1..count {
                let next = (nearest + 1) % count;
                if height(next, edge) > height(nearest, edge) {
                    break;
                }
                nearest = next;
            }
            widest = larger(
                widest,
                height(nearest, edge) + (offset - edge.start).dot(edge.normal),
            );
            if widest > enough {
                break;
            }
        }
        widest
    }

    /// The least squared distance from an edge of this core to a corner of the other.
    #[inline]
    fn squared_distance(&self, other: &Self, offset: Point) -> f64 {
        let mut least = f64::INFINITY;
        for theirs in &other.edges {
            let corner = theirs.start + offset;
            for edge in &self.edges {
                let from_start = corner - edge.start;
                let across = from_start.dot(edge.normal);
                let along = edge.normal.cross(from_start);
                let beyond_ends = larger(larger(-along, along - edge.length), 0.0);
                least = smaller(least, across * across + beyond_ends * beyond_ends);
            }
        }
        least
    }
}

/// These two are quicker than `max` and `min`, which must look out for NaN.
#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
