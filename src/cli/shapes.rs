//! Shapes in tables.

use itertools::Itertools;

use crate::Compound;
use crate::Outline;
use crate::Point;
use crate::Shape;
use crate::ShapeKind;
use crate::format::{count, number};

pub fn heading(kind: ShapeKind) -> &'static str {
    match kind {
        ShapeKind::Rect => "rect (x,y size)",
        ShapeKind::Circle => "circle (x,y r)",
        other => other.name(),
    }
}

/// A few words for a text table.
pub fn describe(shape: &Shape) -> String {
    let point = |point: Point| format!("{},{}", number(point.x, 2), number(point.y, 2));
    let length = |from: Point, to: Point| number((to.x - from.x).hypot(to.y - from.y), 1);
    let angle = |from: Point, to: Point| {
        let degrees = (to.y - from.y).atan2(to.x - from.x).to_degrees();
        number(degrees.round().rem_euclid(180.0), 0)
    };
    match shape {
        Shape::Rect(rect) => {
            let [x, y, w, h] = [rect.x, rect.y, rect.w, rect.h].map(|px| number(px, 2));
            format!("{x},{y} {w}x{h}")
        }
        Shape::Circle(circle) => format!("{} r {}", point(circle.center()), number(circle.r, 2)),
        Shape::Capsule(capsule) => format!(
            "shaft {} r {} at {}°",
            length(capsule.a, capsule.b),
            number(capsule.r, 1),
            angle(capsule.a, capsule.b)
        ),
        Shape::Obb(obb) => {
            let [a, b, c] = [0, 1, 2].map(|corner| obb.points[corner]);
            format!("{}x{} at {}°", length(a, b), length(b, c), angle(a, b))
        }
        Shape::Hull(hull) => count(hull.points.len(), "corner"),
        Shape::Polygon(polygon) => {
            let rings = polygon.outlines.iter().flat_map(Outline::rings);
            let corners = count(rings.map(Vec::len).sum(), "corner");
            format!("{corners}, {}", count(polygon.pieces.len(), "piece"))
        }
    }
}

pub fn describe_hitbox(hitbox: Option<&Compound>) -> String {
    let shapes = hitbox.map_or(&[][..], Compound::shapes).iter();
    let with_kind = |shape: &Shape| format!("{} {}", shape.kind(), describe(shape));
    shapes.map(with_kind).join(" and ")
}
