//! Shapes with every edge moved inwards or outwards.

use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};

use super::tolerance::MIN_BULGE;
use super::{Capsule, Circle, Convex, Point, Polygon, Rect, Shape, convex, ring};
use crate::format::round_to;

/// In radians. A sharper corner is cut off, since it would grow into a spike.
const MIN_MITER_ANGLE: f64 = 0.5;
/// An offset outline comes on a fine lattice, and is put back on this one, of steps to a pixel.
const LATTICE_STEPS: f64 = 4096.0;

impl Shape {
    /// Its width where it is narrowest, as a caliper would measure it.
    pub(crate) fn shorter_side(&self) -> f64 {
        match self {
            Self::Rect(rect) => rect.w.min(rect.h),
            Self::Circle(Circle { r, .. }) | Self::Capsule(Capsule { r, .. }) => 2.0 * r,
            _ => convex::thickness(&convex::hull(self.rings(0).concat())),
        }
    }

    /// With every edge moved inwards by `px`, or outwards if that is negative. `None` if nothing
    /// sound is left.
    pub(crate) fn inset(&self, px: f64) -> Option<Self> {
        if 2.0 * px >= self.shorter_side() {
            return None;
        }
        Some(match *self {
            Self::Rect(rect) => Self::Rect(Rect::grown(rect, -px)),
            Self::Circle(circle) => Self::Circle(Circle {
                r: circle.r - px,
                ..circle
            }),
            Self::Capsule(capsule) => Self::Capsule(Capsule {
                r: capsule.r - px,
                ..capsule
            }),
            Self::Obb(ref obb) => Self::Obb(inset_convex(&obb.points, px)?),
            Self::Hull(ref hull) => Self::Hull(inset_convex(&hull.points, px)?),
            Self::Polygon(ref polygon) => return inset_polygon(polygon, px),
        })
    }
}

fn inset_convex(corners: &[Point], px: f64) -> Option<Convex> {
    let moved_edge = |(a, b): (Point, Point)| {
        let direction = (b - a).unit();
        (a - direction.outward() * px, direction)
    };
    let lines: Vec<(Point, Point)> = ring::edges(corners).map(moved_edge).collect();
    let mut points = Vec::new();
    if px > 0.0 {
        // Short edges may vanish, so the ring is cut by each line in turn.
        points = corners.to_vec();
        for &(through, direction) in &lines {
            points = convex::clipped(&points, through, direction);
        }
    } else {
        for (index, &(through, direction)) in lines.iter().enumerate() {
            let [(earlier, its_direction), ..] = ring::around(&lines, index);
            points.extend(ring::lines_meet(earlier, its_direction, through, direction));
        }
    }
    let points = without_flat_corners(points);
    (points.len() >= 3).then_some(Convex { points })
}

fn inset_polygon(polygon: &Polygon, px: f64) -> Option<Shape> {
    let as_contour = |points: &Vec<Point>| points.iter().map(|&point| point.into()).collect();
    let islands: Vec<Vec<Vec<[f64; 2]>>> = polygon
        .outlines
        .iter()
        .map(|outline| outline.rings().map(as_contour).collect())
        .collect();
    let style = OutlineStyle::new(-px).line_join(LineJoin::Miter(MIN_MITER_ANGLE));
    let as_ring = |contour: Vec<[f64; 2]>| {
        let points = contour
            .into_iter()
            .map(|point| point.map(|value| round_to(value, LATTICE_STEPS)).into());
        without_flat_corners(points.collect())
    };
    let contours = islands.outline(&style).into_iter().flatten();
    Shape::if_sound(contours.map(as_ring).collect())
}

/// An engine could lose a corner that barely stands out.
fn without_flat_corners(mut points: Vec<Point>) -> Vec<Point> {
    let is_flat = |points: &[Point], index: usize| {
        let [before, at, after] = ring::around(points, index);
        ring::bulge(before, at, after).abs() < MIN_BULGE
    };
    while let Some(index) = (0..points.len()).find(|&index| is_flat(&points, index)) {
        points.remove(index);
    }
    points
}
