//! Whether an edit leaves a polygon that engines accept.

use super::{Areas, Edit, HALF_A_PIXEL, Path, PolygonEditor};
use crate::geometry::tolerance::MIN_BULGE;
use crate::geometry::{Point, Rect, convex, ring};

/// In px². No ring shrinks below this, so none can turn inside out.
const MIN_RING_AREA: f64 = 0.25;

impl PolygonEditor<'_> {
    /// Whether the rings stay near the art, simple, apart, nested as they are and, if asked, convex.
    ///
    /// The tests that refuse most for their time come first.
    pub(super) fn allows(&self, edit: &Edit, change: Areas) -> bool {
        let area = self.contours[edit.anchor.contour].areas.total;
        if (area + change.total) * area.signum() < MIN_RING_AREA {
            return false;
        }
        let path = self.path(edit);
        if self.rules.convex && !self.stays_convex(edit, path.points()) {
            return false;
        }
        self.is_untangled(&path) && !self.strays(edit) && self.clears_other_edges(edit, &path)
    }

    fn strays(&self, edit: &Edit) -> bool {
        let is_far =
            |&point: &Point| convex::distance_outside(self.art.hull(), point) > self.max_stray;
        edit.new_points().iter().any(is_far)
    }

    fn stays_convex(&self, edit: &Edit, path: &[Point]) -> bool {
        let contour = &self.contours[edit.anchor.contour];
        let anchor = edit.anchor.corner;
        // If only the anchor stays, the path is the whole ring and its ends are neighbours.
        let (before, after) = if edit.removed + 1 == contour.len() {
            (path[path.len() - 2], path[1])
        } else {
            (
                contour.at(anchor + contour.len() - 1),
                contour.at(anchor + edit.removed + 2),
            )
        };
        let is_convex = |a: Point, b: Point, c: Point| ring::bulge(a, b, c) >= MIN_BULGE;
        is_convex(before, path[0], path[1])
            && path
                .windows(3)
                .all(|corner| is_convex(corner[0], corner[1], corner[2]))
            && is_convex(path[path.len() - 2], path[path.len() - 1], after)
    }

    fn is_too_near(&self, point: Point, a: Point, b: Point) -> bool {
        point.distance_to_segment(a, b) < self.clearance
    }

    /// Whether `point` is too near an edge of the path that it is not an end of.
    fn crowds(&self, point: Point, path: &Path) -> bool {
        path.edges()
            .any(|(a, b)| point != a && point != b && self.is_too_near(point, a, b))
    }

    /// Whether the new path keeps clear of itself.
    fn is_untangled(&self, path: &Path) -> bool {
        let has_short_edge = path.edges().any(|(a, b)| (b - a).length() < self.clearance);
        let is_twisted = matches!(*path.points(), [a, b, c, d] if ring::segments_cross(a, b, c, d));
        !has_short_edge
            && !is_twisted
            && !path.points().iter().any(|&point| self.crowds(point, path))
    }

    /// Whether the new path keeps clear of every edge that stays, and passes over none on its way.
    fn clears_other_edges(&self, edit: &Edit, path: &Path) -> bool {
        let edited = &self.contours[edit.anchor.contour];
        let anchor = edit.anchor.corner;
        // The area between the old path and the new.
        let mut swept = [Point::default(); 6];
        let old_corners = (1..=edit.removed)
            .rev()
            .map(|step| edited.at(anchor + step));
        for (slot, point) in swept
            .iter_mut()
            .zip(path.points().iter().copied().chain(old_corners))
        {
            *slot = point;
        }
        let swept = &swept[..path.len + edit.removed];
        let near = Rect::around(swept).grown(self.clearance);

        let is_in_the_way = |a: Point, b: Point| {
            let is_passed_over = || self.crowds(a, path) || ring::contains(swept, a);
            path.edges()
                .any(|(from, to)| ring::segments_cross(from, to, a, b))
                || edit
                    .new_points()
                    .iter()
                    .any(|&point| self.is_too_near(point, a, b))
                || (!path.points().contains(&a) && is_passed_over())
        };
        for (index, contour) in self.contours.iter().enumerate() {
            let goes = |edge: usize| {
                index == edit.anchor.contour
                    && edit.old_edges().any(|old| contour.wrap(old) == edge)
            };
            let mut b = contour.points[0];
            for (edge, &a) in contour.points.iter().enumerate().rev() {
                if !lies_to_one_side(a, b, &near) && !goes(edge) && is_in_the_way(a, b) {
                    return false;
                }
                b = a;
            }
        }
        true
    }

    /// Whether a whole contour may go: it is not the last one, is not needed to enclose, and has no
    /// other inside it.
    pub(super) fn may_drop(&self, index: usize) -> bool {
        let dropped = &self.contours[index];
        let is_needed = self.rules.enclose && dropped.areas.solid > HALF_A_PIXEL;
        let holds = |other: usize| {
            other != index && ring::contains(&dropped.points, self.contours[other].points[0])
        };
        self.contours.len() > 1 && !is_needed && !(0..self.contours.len()).any(holds)
    }
}

/// A quick test that rules out most edges: both ends lie beyond the same side of `rect`.
fn lies_to_one_side(a: Point, b: Point, rect: &Rect) -> bool {
    (a.x < rect.x && b.x < rect.x)
        || (a.x > rect.right() && b.x > rect.right())
        || (a.y < rect.y && b.y < rect.y)
        || (a.y > rect.bottom() && b.y > rect.bottom())
}
