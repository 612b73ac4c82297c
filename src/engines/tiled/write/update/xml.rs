//! Updates the XML of a tileset or a map.

use super::tiles::{Move, NewShapes};
use crate::engines::tiled::write::element::Element;
use crate::engines::tiled::write::objects::{objects_of, replace_objects};
use crate::engines::writer::Earlier;
use crate::error::Result;

pub(super) fn edited(
    earlier: &Earlier,
    shapes: &mut NewShapes,
    place: Option<&Move>,
) -> Result<String> {
    let mut root = Element::parse(&earlier.text)?;
    if root.name == "tileset" {
        set_shapes(&mut root, None, shapes);
    }
    for child in &mut root.children {
        if child.name == "tileset" && child.get("source").is_none() {
            set_shapes(child, child.number("firstgid"), shapes);
        }
    }
    if let Some(place) = place {
        move_references(&mut root, place);
    }
    if place.is_some() || !shapes.changes.is_empty() {
        root.set_checksum(place.is_some());
    }
    if std::str::from_utf8(&earlier.bytes).is_err() {
        root.declare_utf8();
    }
    Ok(root.finish(&earlier.text))
}

fn set_shapes(tileset: &mut Element, first_number: Option<u32>, shapes: &mut NewShapes) {
    for (id, new) in shapes.take(first_number) {
        let count = tileset.children.len();
        let tile = tileset.tile(id);
        let is_changed = shapes.decide(id, &new, objects_of(tile).collect());
        if is_changed {
            replace_objects(tile, &new.entry, &|name| new.has_box(name));
        }
        // A sheet's tile has no element unless there is something to say about it.
        if tile.children.is_empty()
            && tile.attributes().count() == 1
            && (is_changed || tileset.children.len() > count)
        {
            tileset
                .children
                .retain(|child| child.name != "tile" || child.number("id") != Some(id));
        }
    }
}

fn move_references(element: &mut Element, place: &Move) {
    let attribute = match element.name.as_str() {
        "image" | "tileset" => Some("source"),
        "object" => Some("template"),
        "export" => Some("target"),
        "property" | "item" if element.get("type") == Some("file") => Some("value"),
        _ => None,
    };
    if let Some(name) = attribute
        && let Some(moved) = element
            .get(name)
            .and_then(|written| place.corrected(written))
    {
        element.set(name, moved);
    }
    for child in &mut element.children {
        move_references(child, place);
    }
}
