//! A polygon in the making: rings that stay simple and apart under every edit, with their IoU kept up to date.

use super::Art;
use crate::geometry::pieces::LEAST_BULGE;
use crate::geometry::{Point, Rect, ring};

/// No corner comes nearer than this many px to an edge that is not its own. Traced outlines keep 0.35.
pub(super) const LEAST_CLEARANCE: f64 = 0.3;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// No solid area may be left out.
    pub(super) enclose: bool,
    pub(super) convex: bool,
}

/// Replaces the `removed` corners that follow the corner `after` by up to two points.
#[derive(Clone, Copy)]
pub(super) struct Edit {
    pub(super) ring: usize,
    pub(super) after: usize,
    pub(super) removed: usize,
    points: [Point; 2],
    added: usize,
}

/// What an edit adds to the solid area inside the polygon, and to the polygon's area.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) inside: f64,
    pub(super) area: f64,
}

#[derive(Clone)]
pub(super) struct Loop {
    pub(super) points: Vec<Point>,
    /// The solid area left of the edge that leaves each point.
    left: Vec<f64>,
    pub(super) total: Change,
}

impl Loop {
    fn wrap(&self, index: usize) -> usize {
        if index < self.points.len() {
            index
        } else {
            index % self.points.len()
        }
    }

    pub(super) fn at(&self, index: usize) -> Point {
        self.points[self.wrap(index)]
    }
}

#[derive(Clone)]
pub(super) struct Sketch<'a> {
    pub(super) art: &'a Art<'a>,
    pub(super) rules: Rules,
    pub(super) loops: Vec<Loop>,
    pub(super) clearance: f64,
    total: Change,
}

impl<'a> Sketch<'a> {
    pub(super) fn new(art: &'a Art<'a>, rings: Vec<Vec<Point>>, rules: Rules) -> Self {
        let measure = |points: Vec<Point>| {
            let left: Vec<f64> = ring::edges(&points)
                .map(|(a, b)| art.runs.area_left_of(a, b))
                .collect();
            Loop {
                total: Change {
                    inside: left.iter().sum(),
                    area: ring::area(&points),
                },
                left,
                points,
            }
        };
        let loops: Vec<Loop> = rings.into_iter().map(measure).collect();
        let total = Change {
            inside: loops.iter().map(|each| each.total.inside).sum(),
            area: loops.iter().map(|each| each.total.area).sum(),
        };
        Self {
            art,
            rules,
            loops,
            clearance: LEAST_CLEARANCE,
            total,
        }
    }

    pub(super) fn rings(&self) -> Vec<Vec<Point>> {
        self.loops.iter().map(|each| each.points.clone()).collect()
    }

    pub(super) fn corners(&self) -> usize {
        self.loops.iter().map(|each| each.points.len()).sum()
    }

    pub(super) fn iou(&self) -> f64 {
        self.art.iou(self.total.inside, self.total.area)
    }

    pub(super) fn iou_after(&self, change: Change) -> f64 {
        self.art.iou(
            self.total.inside + change.inside,
            self.total.area + change.area,
        )
    }

    pub(super) fn or_better(self, other: Self) -> Self {
        if other.iou() > self.iou() + 1e-9 {
            other
        } else {
            self
        }
    }

    /// New points go on a 1/32 px lattice, which keeps files short, unless they must stay flush with the art.
    pub(super) fn edit(&self, ring: usize, after: usize, removed: usize, new: &[Point]) -> Edit {
        let snap = |value: f64| {
            if self.rules.enclose {
                value
            } else {
                (value * 32.0 + 0.5).floor() / 32.0
            }
        };
        let mut points = [Point::default(); 2];
        points
            .iter_mut()
            .zip(new)
            .for_each(|(slot, point)| *slot = Point::new(snap(point.x), snap(point.y)));
        Edit {
            ring,
            after: self.loops[ring].wrap(after),
            removed,
            points,
            added: new.len(),
        }
    }

    /// The new path between the two corners that stay, and its length.
    fn path(&self, edit: &Edit) -> ([Point; 4], usize) {
        let edited = &self.loops[edit.ring];
        let mut path = [
            edited.at(edit.after),
            edit.points[0],
            edit.points[1],
            Point::default(),
        ];
        path[edit.added + 1] = edited.at(edit.after + edit.removed + 1);
        (path, edit.added + 2)
    }

    /// `None` if the edit breaks the rule to enclose, or leaves too few corners.
    pub(super) fn change(&self, edit: &Edit) -> Option<Change> {
        let edited = &self.loops[edit.ring];
        if edited.points.len() + edit.added < edit.removed + 3 {
            return None;
        }
        let (path, length) = self.path(edit);
        let mut change = Change {
            inside: 0.0,
            area: 0.0,
        };
        for index in edit.after..=edit.after + edit.removed {
            change.inside -= edited.left[edited.wrap(index)];
            change.area -= ring::area_left_of(edited.at(index), edited.at(index + 1));
        }
        for edge in path[..length].windows(2) {
            if self.rules.enclose && self.art.runs.is_cut_by(edge[0], edge[1]) {
                return None;
            }
            change.inside += self.art.runs.area_left_of(edge[0], edge[1]);
            change.area += ring::area_left_of(edge[0], edge[1]);
        }
        // An edit that cuts no pixel loses whole ones or none.
        (!self.rules.enclose || change.inside > -0.5).then_some(change)
    }

    /// Whether the rings stay simple, apart, nested as they are and, if asked, convex.
    pub(super) fn allows(&self, edit: &Edit, change: Change) -> bool {
        let edited = &self.loops[edit.ring];
        let (path, length) = self.path(edit);
        let (path, added) = (&path[..length], &edit.points[..edit.added]);
        if (edited.total.area + change.area) * edited.total.area.signum() < 0.25 {
            return false;
        }
        if self.rules.convex && !self.stays_convex(edit, path) {
            return false;
        }
        let crowds =
            |point: Point, a: Point, b: Point| point.distance_to_segment(a, b) < self.clearance;
        let crowds_path = |point: Point| {
            path.windows(2)
                .any(|edge| !edge.contains(&point) && crowds(point, edge[0], edge[1]))
        };
        let short = path
            .windows(2)
            .any(|edge| (edge[1] - edge[0]).length() < self.clearance);
        let twisted = matches!(*path, [a, b, c, d] if ring::segments_cross(a, b, c, d));
        if short || twisted || path.iter().any(|&point| crowds_path(point)) {
            return false;
        }

        let old = (1..=edit.removed)
            .rev()
            .map(|step| edited.at(edit.after + step));
        let swept: Vec<Point> = path.iter().copied().chain(old).collect();
        let near = Rect::around(&swept).grown(self.clearance);
        let (right, bottom) = (near.right(), near.bottom());
        self.loops.iter().enumerate().all(|(index, other)| {
            let count = other.points.len();
            let kept = if index == edit.ring {
                edit.after + edit.removed + 1..edit.after + count
            } else {
                0..count
            };
            kept.map(|i| (other.at(i), other.at(i + 1))).all(|(a, b)| {
                let apart = (a.x < near.x && b.x < near.x) || (a.x > right && b.x > right);
                if apart || (a.y < near.y && b.y < near.y) || (a.y > bottom && b.y > bottom) {
                    return true;
                }
                !(path
                    .windows(2)
                    .any(|edge| ring::segments_cross(edge[0], edge[1], a, b))
                    || added.iter().any(|&point| crowds(point, a, b))
                    || (!path.contains(&a) && (crowds_path(a) || ring::contains(&swept, a))))
            })
        })
    }

    fn stays_convex(&self, edit: &Edit, path: &[Point]) -> bool {
        let edited = &self.loops[edit.ring];
        let closed = edit.removed + 1 == edited.points.len();
        let before = if closed {
            path[path.len() - 2]
        } else {
            edited.at(edit.after + edited.points.len() - 1)
        };
        let after = if closed {
            path[1]
        } else {
            edited.at(edit.after + edit.removed + 2)
        };
        let chain = [&[before], path, &[after]].concat();
        chain
            .windows(3)
            .all(|corner| ring::bulge(corner[0], corner[1], corner[2]) >= LEAST_BULGE)
    }

    /// An edit that changes the number of corners also turns the ring so that `edit.after` becomes corner 0.
    pub(super) fn apply(&mut self, edit: &Edit, change: Change) {
        let edited = &mut self.loops[edit.ring];
        let mut after = edit.after;
        if edit.added != edit.removed {
            edited.points.rotate_left(after);
            edited.left.rotate_left(after);
            edited
                .points
                .splice(1..=edit.removed, edit.points[..edit.added].iter().copied());
            edited
                .left
                .splice(1..=edit.removed, std::iter::repeat_n(0.0, edit.added));
            after = 0;
        }
        for (step, &point) in edit.points[..edit.added].iter().enumerate() {
            let index = edited.wrap(after + 1 + step);
            edited.points[index] = point;
        }
        for index in after..=after + edit.added {
            let index = edited.wrap(index);
            edited.left[index] = self
                .art
                .runs
                .area_left_of(edited.at(index), edited.at(index + 1));
        }
        for total in [&mut edited.total, &mut self.total] {
            *total = Change {
                inside: total.inside + change.inside,
                area: total.area + change.area,
            };
        }
    }

    /// Applies the edit if it is allowed and raises the IoU by more than `margin`.
    pub(super) fn try_edit(&mut self, edit: &Edit, margin: f64) -> bool {
        let change = self.change(edit).filter(|&change| {
            self.iou_after(change) > self.iou() + margin && self.allows(edit, change)
        });
        change.map(|change| self.apply(edit, change)).is_some()
    }

    /// Whether the ring may go: nothing lies inside it, and it is neither the last one nor needed to enclose.
    pub(super) fn may_drop(&self, index: usize) -> bool {
        let dropped = &self.loops[index];
        let holds = |other: usize| {
            other != index && ring::contains(&dropped.points, self.loops[other].points[0])
        };
        self.loops.len() > 1
            && !(self.rules.enclose && dropped.total.inside > 0.5)
            && !(0..self.loops.len()).any(holds)
    }

    pub(super) fn drop_ring(&mut self, index: usize) {
        let Change { inside, area } = self.loops.remove(index).total;
        self.total = Change {
            inside: self.total.inside - inside,
            area: self.total.area - area,
        };
    }
}
