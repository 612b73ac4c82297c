//! A hitbox as Tiled's collision objects, and which of a tile's objects it replaces.
//!
//! Only plain areas are replaced: one with a name, a class or properties means more than a hitbox can.

use std::collections::HashSet;

use super::element::Element;
use crate::engines::tiled::read::FURTHER_HITBOX_CLASS;
use crate::files::xml;
use crate::format;
use crate::geometry::{Point, Primitive, Rect, Shape};
use crate::hitboxes::FrameEntry;

/// Game libraries read these as 32-bit floats, so further decimals would be lost.
const DECIMALS: usize = 4;
const OUTLINES: [&str; 3] = ["ellipse", "capsule", "polygon"];

/// The elements of a frame's objects, which take `ids` in turn. Those of a further hitbox bear its
/// name.
pub(super) fn objects(entry: &FrameEntry, ids: impl Iterator<Item = u32>) -> Vec<Element> {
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
    let element =
        |(object, id): (&String, u32)| Element::ours(&format!("<object id=\"{id}\" {object}"));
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

/// Whether an object is a rect, an ellipse, a capsule or a polygon, and not a point, a line or text.
pub(super) fn has_area(object: &Element) -> bool {
    let has_size = ["width", "height"]
        .iter()
        .all(|side| object.get(side).is_some_and(|px| px != "0"));
    let is_other = ["text", "polyline"]
        .iter()
        .any(|name| object.child(name).is_some())
        || object.get("gid").is_some();
    object.child("polygon").is_some() || (has_size && !is_other)
}

fn is_further_hitbox(object: &Element) -> bool {
    [object.get("type"), object.get("class")].contains(&Some(FURTHER_HITBOX_CLASS))
}

/// Whether an object is an area and says nothing more, or is a further hitbox for which `has_box` holds.
pub(super) fn is_replaceable(object: &Element, has_box: &dyn Fn(&str) -> bool) -> bool {
    let says_nothing = |attribute: (&str, &str)| {
        matches!(
            attribute,
            ("id" | "x" | "y" | "width" | "height" | "rotation", _)
                | (_, "")
                | ("visible" | "opacity", "1" | "true")
        )
    };
    let is_geometry = |child: &Element| OUTLINES.contains(&child.name.as_str());
    let is_plain = has_area(object)
        && object.attributes().all(says_nothing)
        && object.children.iter().all(is_geometry);
    is_plain || (is_further_hitbox(object) && object.get("name").is_some_and(has_box))
}

/// Their geometry in words, the same however it was saved. It is empty if there are none.
pub(super) fn described<'a>(objects: impl IntoIterator<Item = &'a Element>) -> String {
    let describe = |object: &Element| {
        let [x, y, width, height, rotation] =
            ["x", "y", "width", "height", "rotation"].map(|name| object.get(name).unwrap_or("0"));
        let outline = object
            .children
            .iter()
            .find(|child| OUTLINES.contains(&child.name.as_str()));
        let size = outline
            .and_then(|outline| outline.get("points"))
            .map_or(format!("{width} x {height}"), String::from);
        let turn = if rotation == "0" {
            String::new()
        } else {
            format!(" turned {rotation}")
        };
        let kind = outline.map_or("rect", |outline| &outline.name);
        format!(
            "{} {kind} {size} at ({x}, {y}){turn}",
            object.get("name").unwrap_or_default()
        )
        .trim_start()
        .to_string()
    };
    Vec::from_iter(objects.into_iter().map(describe)).join("; ")
}

pub(super) fn objects_of(tile: &Element) -> impl Iterator<Item = &Element> {
    tile.child("objectgroup")
        .into_iter()
        .flat_map(|group| &group.children)
        .filter(|child| child.name == "object")
}

/// The objects of `entry`, with ids that none of `kept` has.
pub(super) fn objects_beside<'a>(
    entry: &FrameEntry,
    kept: impl Iterator<Item = &'a Element>,
) -> Vec<Element> {
    let taken: HashSet<u32> = kept.filter_map(|object| object.number("id")).collect();
    objects(entry, (1..).filter(|id| !taken.contains(id)))
}

/// Gives a tile the objects of `entry`, in place of those that it can replace.
pub(super) fn replace_objects(
    tile: &mut Element,
    entry: &FrameEntry,
    has_box: &dyn Fn(&str) -> bool,
) {
    if tile.child("objectgroup").is_none() {
        tile.add(
            Element::ours("<objectgroup draworder=\"index\"/>"),
            &["animation"],
        );
    }
    let group = tile.child_or_new("objectgroup", &[]);
    let is_old = |object: &Element| is_replaceable(object, has_box);
    let new = objects_beside(
        entry,
        group.children.iter().filter(|object| !is_old(object)),
    );
    group.replace(is_old, new);
    tile.children
        .retain(|child| child.name != "objectgroup" || !child.children.is_empty());
}
