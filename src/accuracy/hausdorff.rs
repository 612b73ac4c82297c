//! The point of one figure that is farthest from another: the directed Hausdorff distance.
//!
//! It may lie anywhere, even deep inside, as over the hole of a ring. So the figure is walked along
//! its edges and along closely spaced rows, and the farthest point found is then followed uphill.
//! Distance changes no faster than position, so a near point rules out a stretch after it.

use std::f64::consts::PI;

use crate::geometry::{Point, Rect, ring};
use crate::mask::Runs;

/// Rows, and the points along them, are at least this many px apart.
const MIN_PITCH: f64 = 0.25;
/// The pitch grows on a huge figure, so that it has no more rows than this.
const MAX_ROWS: f64 = 65536.0;
/// The last climb tries 16 directions at each of these steps, which shrink to 1/500 of the pitch.
const CLIMB_ROUNDS: i32 = 40;
const CLIMB_DECAY: f64 = 0.85;

/// A point of one figure, and the nearest point of the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stray {
    /// In px.
    pub(crate) distance: f64,
    pub(crate) point: Point,
    pub(crate) nearest: Point,
}

/// A stretch of a horizontal line, both ends included.
#[derive(Clone, Copy)]
struct Span {
    left: f64,
    right: f64,
}

impl Span {
    fn contains(&self, x: f64) -> bool {
        self.left <= x && x <= self.right
    }
}

/// An area of the plane.
pub(super) enum Figure<'a> {
    /// Solid squares, and the rect around them.
    Pixels(&'a Runs, Rect),
    /// Outlines and holes that do not overlap.
    Rings(&'a [Vec<Point>]),
}

impl Figure<'_> {
    fn bounds(&self) -> Rect {
        match self {
            Self::Pixels(_, bounds) => *bounds,
            Self::Rings(rings) => Rect::around(&rings.concat()),
        }
    }

    /// The stretches of the line at `y` that lie in the figure.
    fn spans(&self, y: f64) -> Vec<Span> {
        match self {
            Self::Pixels(runs, _) => {
                // A line between two rows belongs to both.
                let rows = y.ceil() as i32 - 1..=y.floor() as i32;
                let runs = rows.flat_map(|row| runs.row(row));
                runs.map(|run| Span {
                    left: run.start.into(),
                    right: run.end.into(),
                })
                .collect()
            }
            Self::Rings(rings) => {
                let mut crossings: Vec<f64> = rings
                    .iter()
                    .flat_map(|points| ring::crossings(points, y))
                    .collect();
                crossings.sort_by(f64::total_cmp);
                let (pairs, _) = crossings.as_chunks::<2>();
                pairs
                    .iter()
                    .map(|&[left, right]| Span { left, right })
                    .collect()
            }
        }
    }

    fn contains(&self, point: Point) -> bool {
        self.spans(point.y)
            .iter()
            .any(|span| span.contains(point.x))
    }

    /// The figure's nearest point to one outside it.
    fn nearest(&self, point: Point) -> Point {
        match self {
            Self::Pixels(runs, _) => runs.nearest_to(point),
            Self::Rings(rings) => {
                let edges = rings.iter().flat_map(|points| ring::edges(points));
                let offsets = edges.map(|(a, b)| point.nearest_on(a, b) - point);
                let shortest = offsets.min_by(|a, b| a.dot(*a).total_cmp(&b.dot(*b)));
                point + shortest.unwrap_or_default()
            }
        }
    }

    fn distance_to(&self, point: Point) -> f64 {
        if self.contains(point) {
            0.0
        } else {
            (self.nearest(point) - point).length()
        }
    }

    pub(super) fn farthest_from(&self, other: &Self) -> Stray {
        let bounds = self.bounds();
        let pitch = MIN_PITCH.max(bounds.longer_side() / MAX_ROWS);
        let mut search = Search {
            other,
            pitch,
            distance: 0.0,
            point: Point::default(),
        };
        if let Self::Rings(rings) = self {
            for (a, b) in rings.iter().flat_map(|points| ring::edges(points)) {
                search.walk(a, b, &[]);
            }
        }
        for row in 0..=(bounds.h / pitch) as u32 {
            let y = bounds.y + f64::from(row) * pitch;
            let covered = other.spans(y);
            for span in self.spans(y) {
                search.walk(
                    Point::new(span.left, y),
                    Point::new(span.right, y),
                    &covered,
                );
            }
        }
        search.climb_within(self);
        Stray {
            distance: search.distance,
            point: search.point,
            nearest: other.nearest(search.point),
        }
    }
}

/// The farthest point from `other` that has been found so far.
struct Search<'a> {
    other: &'a Figure<'a>,
    pitch: f64,
    distance: f64,
    point: Point,
}

impl Search<'_> {
    /// Keeps `point` if it is the farthest yet, and returns its distance.
    fn visit(&mut self, point: Point) -> f64 {
        let distance = self.other.distance_to(point);
        if distance > self.distance {
            self.distance = distance;
            self.point = point;
        }
        distance
    }

    /// Visits points along a segment. For a level one, `covered` is where it lies in the other
    /// figure.
    fn walk(&mut self, from: Point, to: Point, covered: &[Span]) {
        let length = (to - from).length();
        let direction = (to - from).unit();
        let mut along = 0.0;
        loop {
            let point = from + direction * along;
            // How far on no point can be farther than the best.
            let safe_step = match covered.iter().find(|span| span.contains(point.x)) {
                Some(span) => span.right - point.x + self.distance,
                None => {
                    let distance = self.visit(point);
                    self.distance - distance
                }
            };
            if along >= length {
                break;
            }
            along = length.min(along + safe_step.max(self.pitch));
        }
    }

    fn climb_within(&mut self, figure: &Figure) {
        for round in 0..CLIMB_ROUNDS {
            let step = self.pitch * CLIMB_DECAY.powi(round);
            for sixteenth in 0..16 {
                let point = self.point + Point::heading(f64::from(sixteenth) * PI / 8.0) * step;
                if figure.contains(point) {
                    self.visit(point);
                }
            }
        }
    }
}
