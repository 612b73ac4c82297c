//! The one form of every convex shape: a convex core grown by a radius.

use std::f64::consts::TAU;

use super::{Point, Rect, TOUCH, convex, ring};

/// A point, a segment or a clockwise convex ring, grown by `radius`.
#[derive(Clone, Debug)]
pub(crate) struct Rounded {
    pub(crate) core: Vec<Point>,
    pub(crate) radius: f64,
}

impl Rounded {
    pub(crate) fn sharp(core: &[Point]) -> Self {
        Self {
            core: core.to_vec(),
            radius: 0.0,
        }
    }

    pub(crate) fn bounds(&self) -> Rect {
        Rect::around(&self.core).grown(self.radius)
    }

    /// The shape made of the offsets by which `other` can be moved to meet `self`.
    pub(crate) fn offsets_meeting(&self, other: &Self) -> Self {
        Self {
            core: convex::difference(&self.core, &other.core),
            radius: self.radius + other.radius,
        }
    }

    /// Calls `span(y, first, last)` for each row of whole-number points that lie inside by more than [`TOUCH`].
    pub(crate) fn lattice_rows(&self, mut span: impl FnMut(i32, i32, i32)) {
        let bounds = self.bounds();
        let top = (bounds.y + TOUCH).floor() as i32 + 1;
        let bottom = (bounds.bottom() - TOUCH).ceil() as i32 - 1;
        if top > bottom {
            return;
        }
        let rows_within =
            |low: f64, high: f64| (low.ceil() as i32).max(top)..=(high.floor() as i32).min(bottom);
        let mut reach = vec![(f64::INFINITY, f64::NEG_INFINITY); (bottom - top + 1) as usize];
        let grown = self.radius - TOUCH;
        for (a, b) in ring::edges(&self.core) {
            let shift = (b - a).unit().outward() * grown;
            if a.y != b.y {
                // Without a radius the edge moves inwards but keeps its rows, so that none is left without an end.
                let lift = if grown > 0.0 { shift.y } else { 0.0 };
                let slope = (b.x - a.x) / (b.y - a.y);
                for y in rows_within(a.y.min(b.y) + lift, a.y.max(b.y) + lift) {
                    let x = a.x + shift.x + (f64::from(y) - a.y - shift.y) * slope;
                    let row = &mut reach[(y - top) as usize];
                    if b.y > a.y {
                        row.1 = row.1.max(x)
                    } else {
                        row.0 = row.0.min(x)
                    }
                }
            }
            if grown > 0.0 {
                for y in rows_within(a.y - grown, a.y + grown) {
                    let half = (grown * grown - (f64::from(y) - a.y).powi(2))
                        .max(0.0)
                        .sqrt();
                    let row = &mut reach[(y - top) as usize];
                    *row = (row.0.min(a.x - half), row.1.max(a.x + half));
                }
            }
        }
        for (y, (left, right)) in (top..).zip(reach) {
            if left < right && left.floor() + 1.0 < right {
                span(y, left.floor() as i32 + 1, right.ceil() as i32 - 1);
            }
        }
    }

    /// The outline as a clockwise ring, with `steps` chords to a full turn.
    pub(crate) fn flattened(&self, steps: usize) -> Vec<Point> {
        if self.radius <= 0.0 {
            return self.core.clone();
        }
        let mut outline = Vec::with_capacity(steps + 2 * self.core.len());
        for (center, from, sweep) in self.arcs() {
            let chords = ((sweep / TAU * steps as f64).round() as usize).max(1);
            let ends = if self.core.len() == 1 {
                chords
            } else {
                chords + 1
            };
            outline.extend((0..ends).map(|i| {
                center + Point::heading(from + sweep * i as f64 / chords as f64) * self.radius
            }));
        }
        outline
    }

    /// The arc round each core point, as its centre, first angle and clockwise sweep.
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (Point, f64, f64)> + '_ {
        let count = self.core.len();
        self.core.iter().enumerate().map(move |(i, &center)| {
            let from = (center - self.core[(i + count - 1) % count])
                .outward()
                .angle();
            let to = (self.core[(i + 1) % count] - center).outward().angle();
            if count == 1 {
                (center, 0.0, TAU)
            } else {
                (center, from, (to - from).rem_euclid(TAU))
            }
        })
    }
}
