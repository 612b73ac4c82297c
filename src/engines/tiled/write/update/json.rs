//! Updates the JSON of a tileset or a map.

use itertools::Itertools;
use serde_json::{Value, json};

use super::tiles::{Move, NewShapes};
use crate::engines::tiled::write::element::Element;
use crate::engines::tiled::write::objects::{is_replaceable, objects_beside};
use crate::error::{Error, Result};
use crate::files::{checksum, json};

/// Tiled ignores a key that it does not know, and drops it when it saves.
const CHECKSUM_KEY: &str = "checksum";

pub(super) fn edited(text: &str, shapes: &mut NewShapes, place: Option<&Move>) -> Result<String> {
    let mut root: Value = json::parse(text.trim_start_matches('\u{feff}'))?;
    match root.get_mut("tilesets").and_then(Value::as_array_mut) {
        Some(tilesets) => {
            for tileset in tilesets {
                if tileset.is_object() && tileset["source"].is_null() {
                    let first_number = tileset["firstgid"].as_u64().map(|number| number as u32);
                    set_shapes(tileset, first_number, shapes)?;
                }
            }
        }
        None => set_shapes(&mut root, None, shapes)?,
    }
    let is_changed = place.is_some() || !shapes.changes.is_empty();
    if is_changed && let Some(members) = root.as_object_mut() {
        members.shift_remove(CHECKSUM_KEY);
        if place.is_some() {
            members.shift_insert(0, CHECKSUM_KEY.into(), checksum::BLANK.into());
        }
    }
    if let Some(place) = place {
        move_references(&mut root, place);
    }
    Ok(json::patched(text, &root))
}

fn set_shapes(
    tileset: &mut Value,
    first_number: Option<u32>,
    shapes: &mut NewShapes,
) -> Result<()> {
    for (id, new) in shapes.take(first_number) {
        // Before Tiled 1.2 the ids were keys, and such a file stays so.
        let old_tile = match &tileset["tiles"] {
            Value::Array(list) => list.iter().find(|tile| tile["id"] == id),
            tiles => tiles.get(id.to_string()),
        };
        let mut tile = old_tile.cloned().unwrap_or(json!({"id": id}));
        if !tile.is_object() || !(tile["objectgroup"].is_object() || tile["objectgroup"].is_null())
        {
            return Err(
                Error::invalid(format!("tile {id} is not as Tiled writes it"))
                    .with_fix("save the file again from Tiled"),
            );
        }
        let objects = tile["objectgroup"]["objects"].as_array();
        let mut objects = objects.cloned().unwrap_or_default();
        let found: Vec<Element> = objects.iter().map(as_element).collect();
        if !shapes.decide(id, &new, found.iter().collect()) {
            continue;
        }
        objects.retain(|object| !is_replaceable(&as_element(object), &|name| new.has_box(name)));
        let kept: Vec<Element> = objects.iter().map(as_element).collect();
        objects.extend(objects_beside(&new.entry, kept.iter()).iter().map(as_json));
        if tile["objectgroup"].is_null() {
            tile["objectgroup"] = json!({"type": "objectgroup", "draworder": "index", "name": "", "opacity": 1, "visible": true, "x": 0, "y": 0});
        }
        tile["objectgroup"]["objects"] = objects.into();
        match &mut tileset["tiles"] {
            Value::Object(tiles) => drop(tiles.insert(id.to_string(), tile)),
            Value::Array(list) => match list.iter().position(|old| old["id"] == id) {
                Some(place) => list[place] = tile,
                None => list.insert(
                    list.partition_point(|other| other["id"].as_u64() < Some(id.into())),
                    tile,
                ),
            },
            none => *none = json!([tile]),
        }
    }
    Ok(())
}

/// An object as the XML would have it, as far as is needed to tell what it is.
fn as_element(object: &Value) -> Element {
    let mut element = Element::ours("<object/>");
    for (key, value) in object.as_object().into_iter().flatten() {
        let is_outline = ["ellipse", "capsule", "point"].contains(&key.as_str());
        if [json!([]), json!({})].contains(value) || (is_outline && *value == false) {
            continue;
        }
        if !is_outline && !value.is_array() && !value.is_object() {
            element.set(key, json::to_word(value));
            continue;
        }
        let mut child = Element::default();
        child.name.clone_from(key);
        if let Some(points) = value.as_array() {
            let pair = |point: &Value| [&point["x"], &point["y"]].map(json::to_word).join(",");
            child.set("points", points.iter().map(pair).join(" "));
        }
        element.children.push(child);
    }
    element
}

/// One of our own `object` elements.
fn as_json(element: &Element) -> Value {
    let number = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
    let mut object = json!({"id": 0, "name": "", "type": "", "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "visible": true});
    for (name, value) in element.attributes() {
        object[name] = if object[name].is_string() {
            value.into()
        } else {
            number(value)
        };
    }
    for outline in &element.children {
        let point = |pair: &str| {
            pair.split_once(',')
                .map(|(x, y)| json!({"x": number(x), "y": number(y)}))
        };
        let points = outline
            .get("points")
            .map(|points| points.split(' ').filter_map(point).collect());
        object[&outline.name] = points.unwrap_or(Value::Bool(true));
    }
    // As Tiled does.
    object.sort_all_objects();
    object
}

fn move_references(value: &mut Value, place: &Move) {
    let is_file_property = value["type"] == "file";
    match value {
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| move_references(item, place)),
        Value::Object(members) => {
            for (key, member) in members {
                // The members of a class, and properties before Tiled 1.2, have the user's own names as keys.
                let is_users = ["value", "properties", "tileproperties"].contains(&key.as_str())
                    && member.is_object();
                let is_path = matches!(key.as_str(), "image" | "source" | "template" | "target")
                    || (is_file_property && key == "value");
                let written = member.as_str().filter(|_| is_path);
                match written.and_then(|written| place.corrected(written)) {
                    Some(moved) => *member = moved.into(),
                    None if is_users => {}
                    None => move_references(member, place),
                }
            }
        }
        _ => {}
    }
}
