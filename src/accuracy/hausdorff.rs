//! The point of one figure that is farthest from another: the directed Hausdorff distance.
//!
//! It may lie anywhere, even deep inside, as over the hole of a ring. So the figure is walked along
//! its edges and along closely spaced rows, and the farthest point found is then followed uphill.
//! Distance changes no faster than position, so a near point rules out a stretch after it, and a
//! patch of the rows below. The more so, the better the best point so far. So a large figure is
//! first walked at wider pitches.

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use itertools::Itertools;

use crate::geometry::{Point, Rect, ring};
use crate::mask::Runs;

/// Rows, and the points along them, are at least this many px apart.
const MIN_PITCH: f64 = 0.25;
/// The pitch grows on a huge figure, so that it has no more rows than this.
const MAX_ROWS: f64 = 65536.0;
/// The first walk has at least this many rows, and each later one four times as many.
const MIN_ROWS: f64 = 16.0;
const REFINEMENT: f64 = 4.0;
/// Patches are noted for strips of this many pitches' width.
const PITCHES_PER_STRIP: f64 = 4.0;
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

    /// The stretches of the line at `y` that lie in the figure, from left to right.
    fn spans(&self, y: f64) -> Vec<Span> {
        match self {
            Self::Pixels(runs, _) => {
                // A line between two rows belongs to both.
                let rows = y.ceil() as i32 - 1..=y.floor() as i32;
                let mut runs: Vec<_> = rows.flat_map(|row| runs.row(row)).collect();
                runs.sort_by_key(|run| run.start);
                let spans = runs.into_iter().map(|run| Span {
                    left: run.start.into(),
                    right: run.end.into(),
                });
                let joined = |last: Span, next: Span| {
                    let right = last.right.max(next.right);
                    let both = (last.right >= next.left).then_some(Span { right, ..last });
                    both.ok_or((last, next))
                };
                spans.coalesce(joined).collect()
            }
            Self::Rings(rings) => {
                let crossings = rings.iter().flat_map(|points| ring::crossings(points, y));
                let pairs = crossings.sorted_by(f64::total_cmp).tuples();
                pairs.map(|(left, right)| Span { left, right }).collect()
            }
        }
    }

    fn contains(&self, point: Point) -> bool {
        match self {
            Self::Pixels(runs, _) => {
                let holds_x = |row: i32| {
                    let row = runs.row(row);
                    let next = row.get(row.partition_point(|run| f64::from(run.end) < point.x));
                    next.is_some_and(|run| f64::from(run.start) <= point.x)
                };
                (point.y.ceil() as i32 - 1..=point.y.floor() as i32).any(holds_x)
            }
            Self::Rings(_) => self
                .spans(point.y)
                .iter()
                .any(|span| span.contains(point.x)),
        }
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
        let finest_pitch = MIN_PITCH.max(bounds.longer_side() / MAX_ROWS);
        let mut search = Search {
            other,
            pitch: finest_pitch,
            distance: 0.0,
            point: Point::default(),
            ruled_out: RuledOut::new(bounds, finest_pitch),
        };
        if let Self::Rings(rings) = self {
            for (a, b) in rings.iter().flat_map(|points| ring::edges(points)) {
                search.walk_edge(a, b);
            }
        }
        while search.pitch * REFINEMENT * MIN_ROWS <= bounds.h {
            search.pitch *= REFINEMENT;
        }
        search.walk_rows(self, bounds);
        while search.pitch > finest_pitch {
            search.pitch /= REFINEMENT;
            search.walk_rows(self, bounds);
        }
        search.climb_within(self);
        Stray {
            distance: search.distance,
            point: search.point,
            nearest: other.nearest(search.point),
        }
    }
}

/// For each upright strip of a figure, how far down no point can be farther than the best.
struct RuledOut {
    left: f64,
    strip_width: f64,
    strips: Vec<Patch>,
}

/// The bottom and the right of a patch that covers a strip's whole width.
#[derive(Clone, Copy)]
struct Patch {
    bottom: f64,
    right: f64,
}

impl RuledOut {
    fn new(bounds: Rect, pitch: f64) -> Self {
        let strip_width = pitch * PITCHES_PER_STRIP;
        let nothing = Patch {
            bottom: f64::NEG_INFINITY,
            right: f64::NEG_INFINITY,
        };
        let strips = vec![nothing; (bounds.w / strip_width) as usize + 1];
        Self {
            left: bounds.x,
            strip_width,
            strips,
        }
    }

    /// Where `x` is, counted in strips.
    fn place_of(&self, x: f64) -> f64 {
        (x - self.left) / self.strip_width
    }

    /// Notes the lower half of the square within a circle.
    fn add(&mut self, center: Point, radius: f64) {
        let reach = radius * FRAC_1_SQRT_2;
        let patch = Patch {
            bottom: center.y + reach,
            right: center.x + reach,
        };
        let first = self.place_of(center.x - reach).ceil() as usize;
        let end = self.place_of(patch.right) as usize;
        for strip in self.strips.iter_mut().take(end).skip(first) {
            if patch.bottom > strip.bottom {
                *strip = patch;
            }
        }
    }

    /// If `point` lies in a patch, the x at which that ends.
    fn end_of_patch(&self, point: Point) -> Option<f64> {
        let patch = self.strips.get(self.place_of(point.x) as usize)?;
        (point.y <= patch.bottom).then_some(patch.right)
    }
}

/// The farthest point from `other` that has been found so far.
struct Search<'a> {
    other: &'a Figure<'a>,
    pitch: f64,
    distance: f64,
    point: Point,
    ruled_out: RuledOut,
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

    fn walk_edge(&mut self, from: Point, to: Point) {
        let length = (to - from).length();
        let direction = (to - from).unit();
        let mut along = 0.0;
        loop {
            let distance = self.visit(from + direction * along);
            if along >= length {
                break;
            }
            along = length.min(along + self.pitch.max(self.distance - distance));
        }
    }

    fn walk_rows(&mut self, figure: &Figure, bounds: Rect) {
        self.ruled_out = RuledOut::new(bounds, self.pitch);
        for row in 0..=(bounds.h / self.pitch) as u32 {
            let y = bounds.y + f64::from(row) * self.pitch;
            let covered = self.other.spans(y);
            for span in figure.spans(y) {
                self.walk_span(span, y, &covered);
            }
        }
    }

    /// `covered` is where the row lies in the other figure, from left to right.
    fn walk_span(&mut self, span: Span, y: f64, covered: &[Span]) {
        let mut x = span.left;
        loop {
            let point = Point::new(x, y);
            let next_cover = covered.get(covered.partition_point(|cover| cover.right < x));
            // Up to here, no point can be farther than the best.
            let safe_until = if let Some(cover) = next_cover.filter(|cover| cover.contains(x)) {
                cover.right + self.distance
            } else if let Some(end) = self.ruled_out.end_of_patch(point) {
                end
            } else {
                let distance = self.visit(point);
                let margin = self.distance - distance;
                self.ruled_out.add(point, margin);
                x + margin
            };
            if x >= span.right {
                break;
            }
            x = span.right.min(safe_until.max(x + self.pitch));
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
