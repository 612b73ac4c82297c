//! A hitbox as Tiled's collision objects.

use crate::geometry::{Point, Primitive, Rect, Shape};
use crate::words;

fn number(value: f64) -> String {
    words::number(value, 4)
}

pub(super) fn object_group(shape: &Shape) -> String {
    let placed = |Rect { x, y, w, h }: Rect| {
        format!(
            "x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"",
            number(x),
            number(y),
            number(w),
            number(h)
        )
    };
    let object = |part: Primitive| match (part, shape) {
        (_, Shape::Rect(rect)) => format!("{}/>", placed(*rect)),
        (Primitive::Circle(circle), _) => {
            format!(
                "{}>\n    <ellipse/>\n   </object>",
                placed(Shape::Circle(circle).bounds())
            )
        }
        (Primitive::Convex(points), _) => {
            let relative: Vec<String> = points
                .iter()
                .map(|&point| point - points[0])
                .map(|Point { x, y }| format!("{},{}", number(x), number(y)))
                .collect();
            format!(
                "x=\"{}\" y=\"{}\">\n    <polygon points=\"{}\"/>\n   </object>",
                number(points[0].x),
                number(points[0].y),
                relative.join(" ")
            )
        }
    };
    let objects: String = shape
        .primitives()
        .into_iter()
        .zip(1..)
        .map(|(part, id)| format!("   <object id=\"{id}\" {}\n", object(part)))
        .collect();
    format!("<objectgroup draworder=\"index\">\n{objects}  </objectgroup>")
}
