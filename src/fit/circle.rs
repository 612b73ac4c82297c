//! Circles: the smallest one by Welzl's method, and the balanced one by a pattern search.

use std::f64::consts::{PI, TAU};

use super::Silhouette;
use super::search::{Scored, search_from_each};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Circle, Point, Rect, Shape, ring};
use crate::mask::Mask;
use crate::random::SplitMix64;

/// With this many corners, a polygon strays from the circle of its area by under 1% of the radius.
const POLYGON_CORNERS: usize = 20;
/// Art whose best rect is this many times as long as it is wide may have a better circle at one end.
const LONG_RATIO: f64 = 1.5;
/// In px. No circle is narrower than a pixel.
const MIN_RADIUS: f64 = 0.5;

/// Which circle stands in for a sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CircleKind {
    /// The smallest circle around all solid pixels.
    #[default]
    Min,
    /// Through the rect's corners.
    Corners,
    /// Centred on the rect, as wide as its longer side. This one can miss real hits.
    Side,
}

impl CircleKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Min, Self::Corners, Self::Side];

    /// The circle for art that has this rect and this convex hull.
    pub(crate) fn around(self, rect: Rect, hull: impl FnOnce() -> Vec<Point>) -> Circle {
        match self {
            Self::Min => smallest(hull()),
            Self::Corners => Circle::at(rect.center(), Point::new(rect.w, rect.h).length() / 2.0),
            Self::Side => Circle::at(rect.center(), rect.w.max(rect.h) / 2.0),
        }
    }

    /// The name used in flags and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Corners => "corners",
            Self::Side => "side",
        }
    }
}
impl Mask {
    /// The circle of the given kind, or `None` if nothing is solid.
    pub fn circle(&self, kind: CircleKind) -> Option<Circle> {
        Some(kind.around(self.rect()?.into(), || self.hull()))
    }
}

/// The smallest circle around the corners of a convex ring, of which no three are on a line.
///
/// A point outside the circle so far must lie on the next one, so the earlier points are tried
/// again with that point fixed. In a random order, this takes linear time on average.
pub(super) fn smallest(mut points: Vec<Point>) -> Circle {
    let mut random = SplitMix64::default();
    for i in 1..points.len() {
        points.swap(i, random.below(i + 1));
    }
    let outside = |circle: &Circle, point: Point| {
        let offset = point - circle.center();
        let radius = circle.r + ROUNDING;
        offset.dot(offset) > radius * radius
    };
    let mut circle = Circle::at(points[0], 0.0);
    for (i, &a) in points.iter().enumerate() {
        if !outside(&circle, a) {
            continue;
        }
        circle = Circle::at(a, 0.0);
        for (j, &b) in points[..i].iter().enumerate() {
            if !outside(&circle, b) {
                continue;
            }
            circle = Circle::at(a.midpoint(b), (b - a).length() / 2.0);
            for &c in &points[..j] {
                if outside(&circle, c) {
                    circle = through(a, b, c);
                }
            }
        }
    }
    circle
}

/// The circumcircle of a triangle.
fn through(a: Point, b: Point, c: Point) -> Circle {
    let u = b - a;
    let v = c - a;
    let scaled = (v * u.dot(u) - u * v.dot(v)).outward();
    let divisor = 2.0 * u.cross(v);
    let to_center = Point::new(scaled.x / divisor, scaled.y / divisor);
    Circle::at(a + to_center, to_center.length())
}

/// A regular polygon with the area of the unit circle, which stands in for curves during a search.
/// Its first half lies right of the centre.
pub(super) fn unit_polygon() -> [Point; POLYGON_CORNERS] {
    let angle = |i: usize| (i as f64 + 0.5) * TAU / POLYGON_CORNERS as f64 - PI / 2.0;
    let corners: [Point; POLYGON_CORNERS] = std::array::from_fn(|i| Point::heading(angle(i)));
    let scale = (PI / ring::area(&corners)).sqrt();
    corners.map(|corner| corner * scale)
}

/// The circle with the highest IoU found.
pub(super) fn balanced(art: &Silhouette) -> Circle {
    let enclosing = smallest(art.hull().into());
    let core = art.core();
    let middle = core.center();
    let inner_radius = core.w.min(core.h) / 2.0;
    let mut starts = vec![
        [enclosing.x, enclosing.y, enclosing.r],
        // With the area of the best rect.
        [middle.x, middle.y, (core.w * core.h / PI).sqrt()],
    ];
    // Long art may have a heavy end.
    if core.longer_side() > LONG_RATIO * 2.0 * inner_radius {
        starts.push([core.x + inner_radius, core.y + inner_radius, inner_radius]);
        starts.push([
            core.right() - inner_radius,
            core.bottom() - inner_radius,
            inner_radius,
        ]);
    }
    let unit_circle = unit_polygon();
    // Round art shows the least error in a radius, so the last step is finer than for other kinds.
    let [rough, fine] = art.halvings();
    let [x, y, r] = search_from_each(&starts, [art.stride; 3], [rough, fine + 1], |[x, y, r]| {
        if r < MIN_RADIUS {
            return 0.0;
        }
        art.ring_iou(&unit_circle.map(|corner| Point::new(x, y) + corner * r))
    });
    let enclosing = Scored {
        value: enclosing,
        score: art.iou(art.solid, Shape::Circle(enclosing).area()),
    };
    let found = Circle { x, y, r };
    let score = art.shape_iou(&Shape::Circle(found));
    enclosing
        .or_better(Scored {
            value: found,
            score,
        })
        .value
}
