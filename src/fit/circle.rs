//! Circles.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::climb::climb_from_best;
use super::{Art, rect};
use crate::geometry::{Circle, Point, Rect, Shape, ring};
use crate::mask::Mask;
use crate::random::Scatter;

/// Which circle stands in for a sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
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

impl Mask {
    /// The circle of the given kind, or `None` if nothing is solid.
    pub fn circle(&self, kind: CircleKind) -> Option<Circle> {
        let rect = Rect::from(self.rect()?);
        Some(match kind {
            CircleKind::Min => smallest(self.hull()),
            CircleKind::Corners => {
                Circle::at(rect.center(), Point::new(rect.w, rect.h).length() / 2.0)
            }
            CircleKind::Side => Circle::at(rect.center(), rect.w.max(rect.h) / 2.0),
        })
    }
}

/// Welzl's method, for the corners of a convex ring: no three are on a line.
pub(super) fn smallest(mut points: Vec<Point>) -> Circle {
    let mut scatter = Scatter::default();
    (1..points.len()).for_each(|i| points.swap(i, scatter.below(i + 1)));
    let outside = |circle: &Circle, point: Point| {
        let reach = point - circle.center();
        reach.dot(reach) > (circle.r + 1e-9) * (circle.r + 1e-9)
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

fn through(a: Point, b: Point, c: Point) -> Circle {
    let (u, v) = (b - a, c - a);
    let (scaled, divisor) = ((v * u.dot(u) - u * v.dot(v)).outward(), 2.0 * u.cross(v));
    let reach = Point::new(scaled.x / divisor, scaled.y / divisor);
    Circle::at(a + reach, reach.length())
}

/// A regular polygon with the area of the unit circle, which stands in for curves during a search.
/// Its first half lies right of the centre.
pub(super) fn unit_polygon() -> [Point; 20] {
    let corners: [Point; 20] =
        std::array::from_fn(|i| Point::heading((i as f64 + 0.5) * TAU / 20.0 - PI / 2.0));
    let scale = (PI / ring::area(&corners)).sqrt();
    corners.map(|corner| corner * scale)
}

pub(super) fn balanced(art: &Art) -> Circle {
    let (enclosing, core, unit) = (
        smallest(art.mask.hull()),
        rect::balanced(art),
        unit_polygon(),
    );
    let (middle, narrow) = (core.center(), core.w.min(core.h) / 2.0);
    let starts = [
        [enclosing.x, enclosing.y, enclosing.r],
        [middle.x, middle.y, (core.w * core.h / PI).sqrt()],
        [core.x + narrow, core.y + narrow, narrow],
        [core.right() - narrow, core.bottom() - narrow, narrow],
    ];
    let [x, y, r] = climb_from_best(&starts, [art.stride(); 3], 6, |[x, y, r]| {
        if r < 0.5 {
            0.0
        } else {
            art.ring_iou(&unit.map(|corner| Point::new(x, y) + corner * r))
        }
    });
    art.better(enclosing, Circle { x, y, r }, Shape::Circle)
}
