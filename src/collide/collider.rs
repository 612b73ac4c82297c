//! The hitbox test: whether two unions of convex parts overlap, touch or are apart.
//!
//! Every part is a convex core grown by a radius. Two cores are held against each other's edges, by
//! the separating axis theorem. That settles parts without a radius, and most others. Otherwise the
//! cores are apart, and their distance is that of some corner from some edge. Nothing is iterated,
//! so contact is found as exactly as the numbers allow.

use std::ops::Range;

use crate::geometry::rounded::Rounded;
use crate::geometry::tolerance::TOUCH;
use crate::geometry::{Circle, Compound, Point, Rect, Shape, ring};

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

/// The hitboxes of a world's bodies, ready to be tested.
///
/// When each sprite has a body of its own, the test's time is mostly spent waiting for memory. So
/// all is in three flat lists, and a body's index leads straight to its first part.
#[derive(Clone, Debug, Default)]
pub(super) struct Colliders {
    first_parts: Vec<StoredPart>,
    further_parts: Vec<StoredPart>,
    edges: Vec<Edge>,
}

#[derive(Clone, Debug, Default)]
struct StoredPart {
    /// The corners of the upright box around it.
    low: Point,
    high: Point,
    /// Whether it is that box.
    is_upright_rect: bool,
    /// A circle within it. Most overlaps are deep enough to show by this alone.
    inner: Circle,
    radius: f64,
    /// None for the first part of a body without a hitbox.
    edges: Range<u32>,
    /// For a first part, the hitbox's other parts.
    further: Range<u32>,
}

#[derive(Clone, Copy)]
struct Part<'a> {
    stored: &'a StoredPart,
    /// Clockwise round its core. A segment has one each way, and a point has one of no length.
    edges: &'a [Edge],
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    start: Point,
    /// Of length 1, and out of the core.
    normal: Point,
    length: f64,
}

fn slice_of<'a, T>(list: &'a [T], range: &Range<u32>) -> &'a [T] {
    &list[range.start as usize..range.end as usize]
}

impl Colliders {
    /// Sets a body's hitbox. The parts of any that it had stay in the lists, unused.
    pub(super) fn set(&mut self, body: usize, hitbox: Option<Compound>) {
        let mut parts = hitbox
            .iter()
            .flat_map(Compound::parts)
            .filter(|part| !part.core.is_empty());
        let Some(first) = parts.next() else {
            if let Some(old) = self.first_parts.get_mut(body) {
                *old = StoredPart::default();
            }
            return;
        };
        let mut first = self.store(first);
        first.further.start = self.further_parts.len() as u32;
        for part in parts {
            let stored = self.store(part);
            self.further_parts.push(stored);
        }
        first.further.end = self.further_parts.len() as u32;
        if self.first_parts.len() <= body {
            self.first_parts.resize(body + 1, StoredPart::default());
        }
        self.first_parts[body] = first;
    }

    fn store(&mut self, shape: Rounded) -> StoredPart {
        let edge = |(start, end): (Point, Point)| Edge {
            start,
            normal: (end - start).unit().outward(),
            length: (end - start).length(),
        };
        let first_edge = self.edges.len();
        self.edges.extend(ring::edges(&shape.core).map(edge));
        let edges = &self.edges[first_edge..];
        let is_level_or_upright = |edge: &Edge| edge.normal.x * edge.normal.y == 0.0;
        let center = shape
            .core
            .iter()
            .fold(Point::default(), |sum, &corner| sum + corner)
            * (1.0 / edges.len() as f64);
        let depth = edges
            .iter()
            .map(|edge| (edge.start - center).dot(edge.normal))
            .fold(f64::INFINITY, smaller);
        let [low, _, high, _] = Rect::corners(&shape.bounds());
        StoredPart {
            low,
            high,
            is_upright_rect: edges.len() == 4 && edges.iter().all(is_level_or_upright),
            inner: Circle::at(center, shape.radius + depth),
            radius: shape.radius,
            edges: first_edge as u32..self.edges.len() as u32,
            further: 0..0,
        }
    }

    /// Of the hitboxes of two bodies, when the second is moved by `offset`.
    #[inline]
    pub(super) fn meeting(&self, bodies: [u32; 2], offset: Point) -> Meeting {
        let first_part = |body: u32| {
            self.first_parts
                .get(body as usize)
                .filter(|part| !part.edges.is_empty())
        };
        let [Some(ours), Some(theirs)] = bodies.map(first_part) else {
            return Meeting::Apart;
        };
        let mut closest = Meeting::Apart;
        for our_part in self.parts_from(ours) {
            for their_part in self.parts_from(theirs) {
                closest = closest.max(our_part.meeting(&their_part, offset));
                if closest == Meeting::Overlapping {
                    return closest;
                }
            }
        }
        closest
    }

    #[inline]
    fn parts_from<'a>(&'a self, first: &'a StoredPart) -> impl Iterator<Item = Part<'a>> {
        let all = std::iter::once(first).chain(slice_of(&self.further_parts, &first.further));
        all.map(|stored| Part {
            stored,
            edges: slice_of(&self.edges, &stored.edges),
        })
    }

    /// Reads the first parts of `bodies` and does nothing with them. With no branch that depends on
    /// them, the processor fetches many at once, and they are in its cache for the tests.
    #[inline]
    pub(super) fn warm(&self, bodies: impl Iterator<Item = u32>) {
        let mut sum = 0.0;
        for part in bodies.filter_map(|body| self.first_parts.get(body as usize)) {
            let ends = [part.edges.start, part.edges.end.wrapping_sub(1)];
            sum += ends
                .iter()
                .filter_map(|&edge| self.edges.get(edge as usize))
                .map(|edge| edge.length)
                .sum::<f64>();
        }
        std::hint::black_box(sum);
    }
}

impl Part<'_> {
    #[inline]
    fn meeting(&self, other: &Self, offset: Point) -> Meeting {
        let ahead = other.stored.low + offset - self.stored.high;
        let behind = self.stored.low - offset - other.stored.high;
        let box_gap = larger(larger(ahead.x, ahead.y), larger(behind.x, behind.y));
        if box_gap > TOUCH || (self.stored.is_upright_rect && other.stored.is_upright_rect) {
            return Meeting::at(box_gap);
        }
        let between_centers = other.stored.inner.center() + offset - self.stored.inner.center();
        let inner_gap = between_centers.length() - self.stored.inner.r - other.stored.inner.r;
        let are_circles = self.edges.len() + other.edges.len() == 2;
        if inner_gap < -TOUCH || are_circles {
            return Meeting::at(inner_gap);
        }
        let radii = self.stored.radius + other.stored.radius;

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
        for edge in self.edges {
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
        for edge in self.edges {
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
        for theirs in other.edges {
            let corner = theirs.start + offset;
            for edge in self.edges {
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

impl Shape {
    /// Whether the two share some area. Shapes that only touch do not.
    ///
    /// ```
    /// use spritebounds::Shape;
    ///
    /// let wall = Shape::rect(10.0, 0.0, 4.0, 20.0)?;
    /// assert!(Shape::circle(8.0, 5.0, 3.0)?.intersects(&wall));
    /// assert!(!Shape::circle(7.0, 5.0, 3.0)?.intersects(&wall));
    /// # Ok::<(), spritebounds::Error>(())
    /// ```
    #[doc(alias = "overlaps", alias = "collides")]
    pub fn intersects(&self, other: &Self) -> bool {
        Compound::of([self.clone()]).intersects(&Compound::of([other.clone()]))
    }
}

impl Compound {
    /// As [`Shape::intersects`], for any of the shapes of each.
    pub fn intersects(&self, other: &Self) -> bool {
        let mut colliders = Colliders::default();
        colliders.set(0, Some(self.clone()));
        colliders.set(1, Some(other.clone()));
        colliders.meeting([0, 1], Point::default()) == Meeting::Overlapping
    }
}
