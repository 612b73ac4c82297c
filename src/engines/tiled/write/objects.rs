//! A hitbox as Tiled's collision objects, and which of a tile's objects it replaces.
//!
//! Only plain areas are replaced: one with a name, a class or properties means more than a hitbox can.

use std::collections::HashSet;

use itertools::Itertools;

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
    let first = entry.hitbox.shapes().iter();
    let mut objects: Vec<String> = first.flat_map(shape_objects).collect();
    for (name, hitbox) in &entry.boxes {
        let name = xml::escape(name);
        let label = format!("name=\"{name}\" type=\"{FURTHER_HITBOX_CLASS}\"");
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
    match part {
        Primitive::Circle(circle) => {
            let bounds = box_attributes(Shape::Circle(circle).bounds());
            format!("{bounds}><ellipse/></object>")
        }
        Primitive::Convex(points) => {
            // The points count from the object's position, which is the first of them.
            let offsets = points.iter().map(|&point| point - points[0]);
            let pair = |Point { x, y }| format!("{},{}", number(x), number(y));
            let pairs = offsets.map(pair).join(" ");
            let [x, y] = [points[0].x, points[0].y].map(number);
            format!("x=\"{x}\" y=\"{y}\"><polygon points=\"{pairs}\"/></object>")
        }
    }
}

fn box_attributes(rect: Rect) -> String {
    let [x, y, w, h] = [rect.x, rect.y, rect.w, rect.h].map(number);
    format!("x=\"{x}\" y=\"{y}\" width=\"{w}\" height=\"{h}\"")
}

fn number(value: f64) -> String {
    format::number(value, DECIMALS)
}

/// Whether an object is a rect, an ellipse, a capsule or a polygon, and not a point, a line or text.
pub(super) fn has_area(object: &Element) -> bool {
    let has = |side: &str| object.get(side).is_some_and(|px| px != "0");
    let is_other =
        object.child("text").or(object.child("polyline")).is_some() || object.get("gid").is_some();
    object.child("polygon").is_some() || (has("width") && has("height") && !is_other)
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
        let outline = OUTLINES.iter().find_map(|name| object.child(name));
        let points = outline.and_then(|outline| outline.get("points"));
        let size = points.map_or(format!("{width} x {height}"), String::from);
        let kind = outline.map_or("rect", |outline| &outline.name);
        let name = object.get("name").unwrap_or_default();
        let mut text = format!("{name} {kind} {size} at ({x}, {y})");
        if rotation != "0" {
            text += &format!(" turned {rotation}");
        }
        text.trim_start().to_string()
    };
    objects.into_iter().map(describe).join("; ")
}

/// The same, for the objects that `entry` would get.
pub(super) fn in_words(entry: &FrameEntry) -> String {
    described(&objects(entry, 1..))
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
        let group = Element::ours("<objectgroup draworder=\"index\"/>");
        tile.add(group, &["animation"]);
    }
    let group = tile.child_or_new("objectgroup", &[]);
    let is_old = |object: &Element| is_replaceable(object, has_box);
    let kept = group.children.iter().filter(|object| !is_old(object));
    group.replace(is_old, objects_beside(entry, kept));
    tile.children
        .retain(|child| child.name != "objectgroup" || !child.children.is_empty());
}
