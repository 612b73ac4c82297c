//! A polygon that is improved by small edits.
//!
//! Every edit replaces up to two corners by up to two others. The IoU is a sum over edges, so an
//! edit is priced from the few edges that it touches. Only an edit that pays is then checked
//! against the whole polygon, whose rings must stay simple and apart.

mod contour;
mod refine;
mod simplify;
mod slivers;
mod validity;

use contour::{Areas, Contour};

use super::Silhouette;
use super::search::Scored;
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, convex, ring};

/// No corner comes nearer than this many px to an edge that is not its own. It is just under the
/// 0.35 px that traced outlines keep.
const MIN_CLEARANCE: f64 = 0.3;
/// New corners go on a lattice of 1/32 px, which keeps files short. A sum with this number has no
/// finer bits, so adding it and taking it away rounds to that lattice.
const LATTICE_ROUNDER: f64 = (3u64 << 46) as f64;
/// In px². Where solid area comes and goes in whole pixels, this tells one from rounding error.
const HALF_A_PIXEL: f64 = 0.5;

/// What every edit must keep true.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// No solid area may be left out.
    pub(super) enclose: bool,
    pub(super) convex: bool,
}

/// A corner of one contour. Edits change the corners that follow it, and it stays.
#[derive(Clone, Copy)]
struct Anchor {
    contour: usize,
    corner: usize,
}

/// Replaces the `removed` corners after the anchor by the first `added` of `points`.
#[derive(Clone, Copy)]
struct Edit {
    anchor: Anchor,
    removed: usize,
    points: [Point; 2],
    added: usize,
}

impl Edit {
    fn new_points(&self) -> &[Point] {
        &self.points[..self.added]
    }

    /// The edges that go, each by the corner that it leaves.
    fn old_edges(&self) -> std::ops::Range<usize> {
        self.anchor.corner..self.anchor.corner + self.removed + 1
    }
}

/// The corners that an edit leaves in a row: the anchor, the new points, and the next one that
/// stays.
struct Path {
    points: [Point; 4],
    len: usize,
}

impl Path {
    fn points(&self) -> &[Point] {
        &self.points[..self.len]
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> + '_ {
        self.points().windows(2).map(|edge| (edge[0], edge[1]))
    }
}

#[derive(Clone)]
pub(super) struct PolygonEditor<'a> {
    pub(super) art: &'a Silhouette<'a>,
    /// How near, in px, an edit may bring a corner to another edge.
    pub(super) clearance: f64,
    pub(super) rules: Rules,
    /// How far, in px, an edit may put a corner from the art's hull.
    max_stray: f64,
    contours: Vec<Contour>,
    /// Of all the contours together.
    areas: Areas,
}

impl<'a> PolygonEditor<'a> {
    /// `rings` must be simple and apart, and must keep the rules.
    pub(super) fn new(art: &'a Silhouette<'a>, rings: Vec<Vec<Point>>, rules: Rules) -> Self {
        // Corners that start far out must be free to come in a little at a time.
        let strays = rings
            .iter()
            .flatten()
            .map(|&point| convex::distance_outside(art.hull(), point));
        let max_stray = strays.fold(art.max_stray(), f64::max);
        let contours: Vec<Contour> = rings
            .into_iter()
            .map(|points| Contour::new(points, &art.integrator))
            .collect();
        let mut areas = Areas::default();
        for contour in &contours {
            areas += contour.areas;
        }
        Self {
            art,
            clearance: MIN_CLEARANCE,
            rules,
            max_stray,
            contours,
            areas,
        }
    }

    pub(super) fn to_rings(&self) -> Vec<Vec<Point>> {
        self.contours
            .iter()
            .map(|contour| contour.points.clone())
            .collect()
    }

    pub(super) fn iou(&self) -> f64 {
        self.art.iou(self.areas.solid, self.areas.total)
    }

    pub(super) fn scored(self) -> Scored<Self> {
        let score = self.iou();
        Scored { value: self, score }
    }

    fn corner_count(&self) -> usize {
        self.contours.iter().map(Contour::len).sum()
    }

    /// Every corner of every contour.
    fn anchors(&self) -> impl Iterator<Item = Anchor> + '_ {
        (0..self.contours.len()).flat_map(|contour| self.anchors_of(contour))
    }

    fn anchors_of(&self, contour: usize) -> impl Iterator<Item = Anchor> + use<> {
        (0..self.contours[contour].len()).map(move |corner| Anchor { contour, corner })
    }

    /// The anchor and the corners that follow it.
    fn window<const N: usize>(&self, anchor: Anchor) -> [Point; N] {
        self.contours[anchor.contour].window(anchor.corner)
    }

    fn iou_after(&self, change: Areas) -> f64 {
        self.art.iou(
            self.areas.solid + change.solid,
            self.areas.total + change.total,
        )
    }

    /// The edit that replaces the `removed` corners after `anchor` by `new_points`.
    #[inline(always)]
    fn edit(&self, mut anchor: Anchor, removed: usize, new_points: &[Point]) -> Edit {
        let snap = |value: f64| (value + LATTICE_ROUNDER) - LATTICE_ROUNDER;
        let mut points = [Point::default(); 2];
        for (slot, &point) in points.iter_mut().zip(new_points) {
            // An enclosing edge must stay flush with the art, which the lattice would not allow.
            *slot = if self.rules.enclose {
                point
            } else {
                Point::new(snap(point.x), snap(point.y))
            };
        }
        anchor.corner = self.contours[anchor.contour].wrap(anchor.corner);
        Edit {
            anchor,
            removed,
            points,
            added: new_points.len(),
        }
    }

    #[inline(always)]
    fn path(&self, edit: &Edit) -> Path {
        let contour = &self.contours[edit.anchor.contour];
        let first = contour.at(edit.anchor.corner);
        let last = contour.at(edit.anchor.corner + edit.removed + 1);
        let new_or_last = |index: usize| *edit.new_points().get(index).unwrap_or(&last);
        let points = [first, new_or_last(0), new_or_last(1), last];
        Path {
            points,
            len: edit.added + 2,
        }
    }

    /// Whether an enclosing polygon would shrink enough. Most edits fail this, and it needs no look at
    /// the art.
    #[inline(always)]
    fn may_beat(&self, edit: &Edit, iou: f64) -> bool {
        let mut change = self.without_old_edges(edit);
        change.solid = 0.0;
        for (a, b) in self.path(edit).edges() {
            change.total += ring::area_left_of(a, b);
        }
        self.iou_after(change) > iou - ROUNDING
    }

    #[inline(always)]
    fn without_old_edges(&self, edit: &Edit) -> Areas {
        let mut change = Areas::default();
        for edge in edit.old_edges() {
            change -= self.contours[edit.anchor.contour].edge_areas(edge);
        }
        change
    }

    /// What an edit would add to the areas. `None` if it breaks the rule to enclose, or leaves
    /// fewer than three corners.
    #[inline(always)]
    fn change(&self, edit: &Edit) -> Option<Areas> {
        if self.contours[edit.anchor.contour].len() + edit.added < edit.removed + 3 {
            return None;
        }
        let path = self.path(edit);
        if self.rules.enclose
            && path
                .edges()
                .any(|(a, b)| self.art.integrator.is_cut_by(a, b))
        {
            return None;
        }
        let mut change = self.without_old_edges(edit);
        for (a, b) in path.edges() {
            change += Areas {
                solid: self.art.integrator.area_left_of(a, b),
                total: ring::area_left_of(a, b),
            };
        }
        // An edit that cuts no pixel can still pass over whole ones.
        let loses_pixels = self.rules.enclose && change.solid <= -HALF_A_PIXEL;
        (!loses_pixels).then_some(change)
    }

    /// An edit that changes the number of corners leaves its anchor as corner 0.
    fn apply(&mut self, edit: &Edit, change: Areas) {
        let contour = &mut self.contours[edit.anchor.contour];
        contour.replace(
            edit.anchor.corner,
            edit.removed,
            edit.new_points(),
            &self.art.integrator,
        );
        contour.areas += change;
        self.areas += change;
    }

    /// Makes the edit if it is allowed and raises the IoU by more than `min_gain`, which may be
    /// negative. Returns whether it did.
    #[inline(always)]
    fn try_edit(&mut self, edit: Edit, min_gain: f64) -> bool {
        let change = self.change_that_beats(&edit, self.iou() + min_gain);
        if let Some(change) = change {
            self.apply(&edit, change);
        }
        change.is_some()
    }

    /// What an edit would add to the areas, if it is allowed and raises the IoU above `iou`.
    #[inline(always)]
    fn change_that_beats(&self, edit: &Edit, iou: f64) -> Option<Areas> {
        if self.rules.enclose && !self.may_beat(edit, iou) {
            return None;
        }
        self.change(edit)
            .filter(|&change| self.iou_after(change) > iou && self.allows(edit, change))
    }
}
