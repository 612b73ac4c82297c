//! Shapes in tables.

use crate::format::{count, number};
use crate::{Compound, Outline, Point, Shape, ShapeKind};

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
            let corners_of =
                |outline: &Outline| outline.points.len() + outline.holes.concat().len();
            let corners = polygon.outlines.iter().map(corners_of).sum();
            format!(
                "{}, {}",
                count(corners, "corner"),
                count(polygon.pieces.len(), "piece")
            )
        }
    }
}

pub fn csv_headings(kind: ShapeKind) -> Vec<String> {
    let fields: &[&str] = match kind {
        ShapeKind::Rect => &["_x", "_y", "_w", "_h"],
        ShapeKind::Circle => &["_x", "_y", "_r"],
        _ => &[""],
    };
    fields
        .iter()
        .map(|field| format!("{kind}{field}"))
        .collect()
}

/// Under [`csv_headings`]. A shape with no columns of its own is one cell of JSON.
pub fn csv_cells(kind: ShapeKind, shape: Option<&Shape>) -> Vec<String> {
    match shape {
        Some(Shape::Rect(rect)) => [rect.x, rect.y, rect.w, rect.h]
            .map(|value| value.to_string())
            .into(),
        Some(Shape::Circle(circle)) => [circle.x, circle.y, circle.r]
            .map(|value| value.to_string())
            .into(),
        Some(other) => vec![serde_json::json!(other).to_string()],
        None => vec![String::new(); csv_headings(kind).len()],
    }
}

pub fn describe_hitbox(hitbox: Option<&Compound>) -> String {
    let shapes = hitbox.map_or(&[][..], Compound::shapes).iter();
    let each: Vec<String> = shapes
        .map(|shape| format!("{} {}", shape.kind(), describe(shape)))
        .collect();
    each.join(" and ")
}
