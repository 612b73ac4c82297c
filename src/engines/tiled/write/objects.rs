//! A hitbox as Tiled's collision objects.

use crate::engines::tiled::read::FURTHER_HITBOX_CLASS;
use crate::files::xml;
use crate::format;
use crate::geometry::{Point, Primitive, Rect, Shape};
use crate::hitboxes::FrameEntry;

/// Game libraries read these as 32-bit floats, so further decimals would be lost.
const DECIMALS: usize = 4;

/// `None` for a frame without any hitbox.
pub(crate) fn object_group(entry: &FrameEntry) -> Option<String> {
    let objects = objects(entry, 1..).join("\n   ");
    let group = format!("<objectgroup draworder=\"index\">\n   {objects}\n  </objectgroup>");
    entry.has_any_hitbox().then_some(group)
}

/// The elements of a frame's objects, which take `ids` in turn. Those of a further hitbox bear its
/// name.
pub(crate) fn objects(entry: &FrameEntry, ids: impl Iterator<Item = u32>) -> Vec<String> {
    let mut objects: Vec<String> = entry
        .hitbox
        .shapes()
        .iter()
        .flat_map(shape_objects)
        .collect();
    for (name, hitbox) in &entry.boxes {
        let label = format!(
            "name=\"{}\" type=\"{FURTHER_HITBOX_CLASS}\"",
            xml::escape(name)
        );
        let own = hitbox.shapes().iter().flat_map(shape_objects);
        objects.extend(own.map(|object| format!("{label} {object}")));
    }
    let element = |(object, id): (&String, u32)| format!("<object id=\"{id}\" {object}");
    objects.iter().zip(ids).map(element).collect()
}

fn shape_objects(shape: &Shape) -> Vec<String> {
    match shape {
        Shape::Rect(rect) => vec![format!("{}/>", box_attributes(*rect))],
        _ => shape.primitives().into_iter().map(primitive).collect(),
    }
}

/// An object's text from after its id.
fn primitive(part: Primitive) -> String {
    let (attributes, child) = match part {
        Primitive::Circle(circle) => (
            box_attributes(Shape::Circle(circle).bounds()),
            "<ellipse/>".into(),
        ),
        Primitive::Convex(points) => {
            // The points count from the object's position, which is the first of them.
            let first = points[0];
            let offsets = points.iter().map(|&point| point - first);
            let pairs: Vec<String> = offsets
                .map(|Point { x, y }| format!("{},{}", number(x), number(y)))
                .collect();
            (
                position_attributes(first.x, first.y),
                format!("<polygon points=\"{}\"/>", pairs.join(" ")),
            )
        }
    };
    format!("{attributes}>\n    {child}\n   </object>")
}

fn position_attributes(x: f64, y: f64) -> String {
    format!("x=\"{}\" y=\"{}\"", number(x), number(y))
}

fn box_attributes(rect: Rect) -> String {
    let position = position_attributes(rect.x, rect.y);
    format!(
        "{position} width=\"{}\" height=\"{}\"",
        number(rect.w),
        number(rect.h)
    )
}

fn number(value: f64) -> String {
    format::number(value, DECIMALS)
}
