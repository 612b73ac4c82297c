//! Updates the JSON of a tileset or a map. Its keys keep their order, and its layout is ours.

use std::collections::{BTreeMap, HashSet};

use roxmltree::{Document, Node};
use serde_json::{Value, json};

use super::tiles::{Move, NewShapes};
use crate::engines::tiled::read::FURTHER_HITBOX_CLASS;
use crate::engines::tiled::write::objects::objects;
use crate::error::{Error, Result};
use crate::files::{checksum, json};
use crate::hitboxes::FrameEntry;

/// Tiled ignores a key that it does not know, and drops it when it saves.
const CHECKSUM_KEY: &str = "checksum";

pub(crate) fn edited(text: &str, shapes: &mut NewShapes, place: &Move) -> Result<String> {
    let mut root: Value = json::parse(text)?;
    match root.get_mut("tilesets").and_then(Value::as_array_mut) {
        Some(tilesets) => {
            for tileset in tilesets
                .iter_mut()
                .filter(|tileset| tileset.is_object() && tileset["source"].is_null())
            {
                let own = shapes.take(tileset["firstgid"].as_u64().map(|number| number as u32));
                set_shapes(tileset, own, shapes)?;
            }
        }
        None => set_shapes(&mut root, shapes.take(None), shapes)?,
    }
    move_references(&mut root, place);
    if let Some(members) = root.as_object_mut() {
        members.shift_remove(CHECKSUM_KEY);
        if !place.is_in_place {
            members.shift_insert(0, CHECKSUM_KEY.into(), checksum::BLANK.into());
        }
    }
    Ok(json::to_string(&root))
}

/// `own` is by tile id.
fn set_shapes(
    tileset: &mut Value,
    own: BTreeMap<u32, FrameEntry>,
    shapes: &mut NewShapes,
) -> Result<()> {
    let mut tiles: BTreeMap<u64, Value> = BTreeMap::new();
    // Before Tiled 1.2 the ids were keys, and such a file stays so.
    let has_keys = tileset["tiles"].is_object();
    match tileset["tiles"].take() {
        Value::Array(list) => tiles.extend(
            list.into_iter()
                .map(|tile| (tile["id"].as_u64().unwrap_or(0), tile)),
        ),
        Value::Object(map) => tiles.extend(
            map.into_iter()
                .map(|(id, tile)| (id.parse().unwrap_or(0), tile)),
        ),
        _ => {}
    }
    for (id, entry) in own {
        let tile = tiles.entry(id.into()).or_insert(json!({"id": id}));
        let is_sound = |value: &Value| value.is_object() || value.is_null();
        if !is_sound(tile) || !is_sound(&tile["objectgroup"]) {
            return Err(
                Error::invalid(format!("tile {id} is not as Tiled writes it"))
                    .with_fix("save the file again from Tiled"),
            );
        }
        let group = &mut tile["objectgroup"];
        if group.is_null() {
            *group = json!({"type": "objectgroup", "draworder": "index", "name": "", "opacity": 1, "visible": true, "x": 0, "y": 0});
        }
        let old = group["objects"].as_array().cloned().unwrap_or_default();
        group["objects"] = renewed(id, old, &entry, shapes).into();
    }
    tileset["tiles"] = match has_keys {
        true => tiles
            .into_iter()
            .map(|(id, tile)| (id.to_string(), tile))
            .collect(),
        false => tiles.into_values().collect(),
    };
    Ok(())
}

fn renewed(id: u32, old: Vec<Value>, entry: &FrameEntry, shapes: &mut NewShapes) -> Vec<Value> {
    // An earlier export of a further hitbox gives way to this one.
    let is_renewed = |object: &Value| {
        let has_class = [&object["type"], &object["class"]].contains(&&json!(FURTHER_HITBOX_CLASS));
        has_class
            && object["name"]
                .as_str()
                .is_some_and(|name| entry.boxes.contains_key(name))
    };
    let (plain, mut kept): (Vec<Value>, Vec<Value>) = old
        .into_iter()
        .partition(|object| is_plain_area(object) || is_renewed(object));
    if kept.iter().any(has_area) {
        shapes.kept_beside.push(id);
    }
    let taken: HashSet<u64> = kept
        .iter()
        .filter_map(|object| object["id"].as_u64())
        .collect();
    let elements = objects(entry, (1..).filter(|&id| !taken.contains(&id.into())));
    let new: Vec<Value> = elements
        .iter()
        .filter_map(|text| Some(as_json(Document::parse(text).ok()?.root_element())))
        .collect();
    if !plain.is_empty() && plain != new {
        shapes.replaced.push((id, plain.len()));
    }
    kept.extend(new);
    kept
}

/// One of our own `object` elements.
fn as_json(element: Node) -> Value {
    let number = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
    let mut object = json!({"id": 0, "name": "", "type": "", "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "visible": true});
    for attribute in element.attributes() {
        let field = &mut object[attribute.name()];
        *field = if field.is_string() {
            attribute.value().into()
        } else {
            number(attribute.value())
        };
    }
    if let Some(outline) = element.first_element_child() {
        let point = |pair: &str| {
            pair.split_once(',')
                .map(|(x, y)| json!({"x": number(x), "y": number(y)}))
        };
        let points = outline
            .attribute("points")
            .map(|points| points.split(' ').filter_map(point).collect());
        object[outline.tag_name().name()] = points.unwrap_or(Value::Bool(true));
    }
    object
}

/// Whether an object is a rect, an ellipse, a capsule or a polygon, and not a point, a line or text.
fn has_area(object: &Value) -> bool {
    let has_size = ["width", "height"]
        .iter()
        .all(|&side| object[side].as_f64().is_some_and(|px| px != 0.0));
    let is_other = ["text", "gid", "polyline"]
        .iter()
        .any(|&key| !object[key].is_null());
    !object["polygon"].is_null() || (has_size && !is_other)
}

/// Whether an object is an area and says nothing more.
fn is_plain_area(object: &Value) -> bool {
    const GEOMETRY: [&str; 9] = [
        "id", "x", "y", "width", "height", "rotation", "ellipse", "capsule", "polygon",
    ];

    let usual = [json!(""), json!(true), json!(1), json!([]), json!({})];
    let says_nothing =
        |(key, value): (&String, &Value)| GEOMETRY.contains(&key.as_str()) || usual.contains(value);
    has_area(object)
        && object
            .as_object()
            .is_some_and(|members| members.iter().all(says_nothing))
}

fn move_references(value: &mut Value, place: &Move) {
    let is_file_property = value["type"] == "file";
    match value {
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| move_references(item, place)),
        Value::Object(members) => {
            for (key, member) in members {
                let is_path = matches!(key.as_str(), "image" | "source" | "template" | "target")
                    || (is_file_property && key == "value");
                match member
                    .as_str()
                    .filter(|_| is_path)
                    .and_then(|written| place.corrected(written))
                {
                    Some(moved) => *member = moved.into(),
                    None => move_references(member, place),
                }
            }
        }
        _ => {}
    }
}
