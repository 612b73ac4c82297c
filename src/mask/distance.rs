//! Exact distances to solid squares.
//!
//! Both searches start with the rows that lie level, and work outwards until the vertical distance
//! alone exceeds the best found.

use super::Runs;
use super::runs::Run;
use crate::geometry::Point;

/// A run of each of two masks, each with its y.
#[derive(Clone, Copy)]
struct RunPair {
    our_y: i32,
    ours: Run,
    their_y: i32,
    theirs: Run,
}

/// The nearest thing found so far.
struct Nearest<T> {
    squared_distance: f64,
    found: Option<T>,
}

impl<T> Nearest<T> {
    fn new() -> Self {
        Self {
            squared_distance: f64::INFINITY,
            found: None,
        }
    }

    fn offer(&mut self, squared_distance: f64, found: T) {
        if squared_distance < self.squared_distance {
            *self = Self {
                squared_distance,
                found: Some(found),
            };
        }
    }
}

/// Visits `middle`, `middle + 1`, `middle - 1` and so on, for at most `steps` each way, until
/// `visit` returns false on both sides.
fn search_outwards(middle: i32, steps: i32, mut visit: impl FnMut(i32) -> bool) {
    for step in 0..steps {
        let go_on_below = visit(middle - step);
        let go_on_above = visit(middle + step + 1);
        if !go_on_below && !go_on_above {
            break;
        }
    }
}

impl Runs {
    /// The point of a solid square that is nearest to `point`.
    pub(crate) fn nearest_to(&self, point: Point) -> Point {
        let rows = self.rows();
        let nearest_row = (point.y.floor() as i32).min(rows.end - 1).max(rows.start);
        let mut nearest = Nearest::new();
        search_outwards(nearest_row, rows.len() as i32, |y| {
            let row = self.row(y);
            let foot_y = point.y.clamp(y.into(), f64::from(y + 1));
            // Only the runs on either side of the point can be nearest.
            let after = row.partition_point(|run| f64::from(run.end) < point.x);
            for run in &row[after.saturating_sub(1)..row.len().min(after + 1)] {
                let foot = Point::new(point.x.clamp(run.start.into(), run.end.into()), foot_y);
                nearest.offer((foot - point).dot(foot - point), foot);
            }
            (foot_y - point.y).powi(2) < nearest.squared_distance
        });
        nearest.found.unwrap_or(point)
    }

    /// The nearest points of `self` and of `other` moved by `offset`, or `None` if either is empty.
    pub(crate) fn nearest(&self, other: &Self, offset: Point) -> Option<[Point; 2]> {
        let our_rows = self.rows();
        let their_rows = other.rows();
        // A shift pairs each of our rows y with their row y - shift.
        let shifts = our_rows.start - their_rows.end + 1..our_rows.end - their_rows.start;
        let level_shift = (offset.y.round() as i32)
            .min(shifts.end - 1)
            .max(shifts.start);
        let mut nearest = Nearest::new();
        search_outwards(level_shift, i32::MAX, |shift| {
            let dy = ((offset.y - f64::from(shift)).abs() - 1.0).max(0.0);
            if dy * dy >= nearest.squared_distance || !shifts.contains(&shift) {
                return false;
            }
            let top = our_rows.start.max(their_rows.start + shift);
            let bottom = our_rows.end.min(their_rows.end + shift);
            for our_y in top..bottom {
                let their_y = our_y - shift;
                visit_neighbours(
                    self.row(our_y),
                    other.row(their_y),
                    offset.x,
                    |ours, theirs, dx| {
                        nearest.offer(
                            dx * dx + dy * dy,
                            RunPair {
                                our_y,
                                ours,
                                their_y,
                                theirs,
                            },
                        );
                    },
                );
            }
            true
        });

        let RunPair {
            our_y,
            ours,
            their_y,
            theirs,
        } = nearest.found?;
        let (our_x, their_x) =
            closest([ours.start, ours.end], [theirs.start, theirs.end], offset.x);
        let (our_y, their_y) = closest([our_y, our_y + 1], [their_y, their_y + 1], offset.y);
        Some([Point::new(our_x, our_y), Point::new(their_x, their_y)])
    }
}

/// Walks two rows as in a merge, theirs moved by `shift`. Visits the pairs of runs that could be
/// nearest, with the horizontal gap between them.
fn visit_neighbours(
    mut our_row: &[Run],
    mut their_row: &[Run],
    shift: f64,
    mut visit: impl FnMut(Run, Run, f64),
) {
    while let ([ours, our_rest @ ..], [theirs, their_rest @ ..]) = (our_row, their_row) {
        let ahead = f64::from(theirs.start - ours.end) + shift;
        let behind = f64::from(ours.start - theirs.end) - shift;
        visit(*ours, *theirs, ahead.max(behind).max(0.0));
        if f64::from(ours.end - theirs.end) < shift {
            our_row = our_rest;
        } else {
            their_row = their_rest;
        }
    }
}

/// The closest values of the interval `a` and of the interval `b` moved by `shift`.
fn closest(a: [i32; 2], b: [i32; 2], shift: f64) -> (f64, f64) {
    let [a_start, a_end] = a.map(f64::from);
    let [b_start, b_end] = b.map(|end| f64::from(end) + shift);
    let middle = (a_start.max(b_start) + a_end.min(b_end)) / 2.0;
    (middle.clamp(a_start, a_end), middle.clamp(b_start, b_end))
}
