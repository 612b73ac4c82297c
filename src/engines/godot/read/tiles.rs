//! The physics polygons of a `TileSet`. Each tile that has some is a sprite node.
//!
//! A tile's properties start with its place in the atlas and its alternative, as in
//! `3:2/0/physics_layer_0/polygon_1/points`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::library::Library;
use super::pictures::{Cutter, Texture};
use super::pose::Collider;
use super::sprite_node::{Body, Keyframe, Placed, Purpose, SceneAnimation, SpriteNode};
use super::value::{Resource, Value};
use crate::error::{Error, Result};
use crate::geometry::{Affine, Point, Rect};

/// In px: what a source leaves unsaid.
const DEFAULT_TILE: Point = Point::new(16.0, 16.0);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TileId {
    row: u32,
    column: u32,
    alternative: u32,
}

/// A tile's polygons, by their physics layer and their number.
type Polygons<'a> = BTreeMap<(u32, u32), &'a Value>;

/// Those of every `TileSet` that the file holds. Errors for what had to be left out go to `skipped`.
pub(crate) fn sprite_nodes(
    file: &Arc<Path>,
    library: &Library,
    cutter: &mut Cutter,
    skipped: &mut Vec<Error>,
) -> Result<Vec<SpriteNode>> {
    let document = library.document(file)?;
    let mut sprite_nodes = Vec::new();
    for (id, tileset) in document
        .resources
        .iter()
        .filter(|(_, resource)| resource.class == "TileSet")
    {
        if tileset.is_godot_3 {
            skipped.push(
                Error::invalid("a TileSet of Godot 3 was skipped")
                    .with_fix("open the project in Godot 4 to convert it"),
            );
        }
        let numbered = |(key, value)| {
            Some((
                str::strip_prefix(key, "sources/")?.parse::<u32>().ok()?,
                value,
            ))
        };
        let sources: BTreeMap<u32, &Value> = tileset
            .properties
            .iter()
            .map(|(key, value)| (key.as_str(), value))
            .filter_map(numbered)
            .collect();
        for (number, source) in sources {
            let name = format!("{}/{number}", if id.is_empty() { "TileSet" } else { id });
            let found = library.resource(source).and_then(|source| match source {
                Some(source) => of_source(file, &name, &source, library, cutter),
                None => Ok(Vec::new()),
            });
            match found {
                Ok(found) => sprite_nodes.extend(found),
                Err(error) => skipped.push(error.at(format!("the tiles of {name} were skipped"))),
            }
        }
    }
    Ok(sprite_nodes)
}

fn of_source(
    file: &Arc<Path>,
    name: &str,
    source: &Resource,
    library: &Library,
    cutter: &mut Cutter,
) -> Result<Vec<SpriteNode>> {
    let mut tiles: BTreeMap<TileId, Polygons> = BTreeMap::new();
    for (key, value) in source.properties.iter() {
        if let Some((tile, place)) = polygon_named(key) {
            tiles.entry(tile).or_default().insert(place, value);
        }
    }
    let texture = source.get("texture").filter(|_| !tiles.is_empty());
    let Some(sheet) = texture
        .map(|value| Texture::of(value, library))
        .transpose()?
        .flatten()
    else {
        return Ok(Vec::new());
    };

    let mut sprite_nodes = Vec::new();
    for (tile, polygons) in tiles {
        let texture = sheet.part(region_of(tile, source));
        let to_pixels = to_pixels(tile, source, texture.canvas);
        let sprite = format!("{name}/{}:{}/{}", tile.column, tile.row, tile.alternative);
        let mut names = Vec::new();
        let mut shapes = Vec::new();
        let mut bodies: BTreeMap<u32, Body> = BTreeMap::new();
        for ((layer, number), points) in polygons {
            let Some(placed) = Placed::new(
                Collider::Polygon(points.points()),
                to_pixels,
                Affine::IDENTITY,
            ) else {
                continue;
            };
            let purpose = if bodies.keys().all(|&other| other == layer) {
                Purpose::Own
            } else {
                Purpose::Further
            };
            let body = Body {
                name: format!("physics_layer_{layer}"),
                shapes: Vec::new(),
                purpose,
            };
            bodies
                .entry(layer)
                .or_insert(body)
                .shapes
                .push(shapes.len());
            names.push(format!("{sprite}/physics_layer_{layer}/polygon_{number}"));
            shapes.push(Some(placed));
        }
        if shapes.is_empty() {
            continue;
        }
        let keyframe = Keyframe {
            scale: Point::new(1.0, 1.0),
            frame: cutter.frame_of(&texture)?,
            texture,
            seconds: 0.0,
            shapes,
        };
        sprite_nodes.push(SpriteNode {
            scene: file.clone(),
            sprite,
            shapes: names,
            bodies: bodies.into_values().collect(),
            animations: vec![SceneAnimation {
                name: None,
                loops: true,
                keyframes: vec![keyframe],
            }],
            rest: 0,
            companions: None,
            unused_region: None,
            sources: Vec::new(),
        });
    }
    Ok(sprite_nodes)
}

/// The tile, the physics layer and the polygon's number, if the property holds a polygon's points.
fn polygon_named(property: &str) -> Option<(TileId, (u32, u32))> {
    let [place, alternative, layer, polygon, "points"] =
        property.split('/').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let (column, row) = place.split_once(':')?;
    let tile = TileId {
        row: row.parse().ok()?,
        column: column.parse().ok()?,
        alternative: alternative.parse().ok()?,
    };
    Some((
        tile,
        (
            layer.strip_prefix("physics_layer_")?.parse().ok()?,
            polygon.strip_prefix("polygon_")?.parse().ok()?,
        ),
    ))
}

fn region_of(tile: TileId, source: &Resource) -> Rect {
    let pair = |name: &str, usual: Point| source.get(name).and_then(Value::point).unwrap_or(usual);
    let gap = pair("separation", Point::default());
    let pitch = pair("texture_region_size", DEFAULT_TILE) + gap;
    let corner =
        pair("margins", Point::default()) + Point::of_size((tile.column, tile.row)).scaled(pitch);
    let cells = pair(
        &format!("{}:{}/size_in_atlas", tile.column, tile.row),
        Point::new(1.0, 1.0),
    );
    let size = cells.scaled(pitch) - gap;
    Rect::new(corner.x, corner.y, size.x, size.y)
}

/// Polygons count from the middle of the map's cell, and are as the flipped tile is seen.
fn to_pixels(tile: TileId, source: &Resource, size: Point) -> Affine {
    let get = |name: &str| {
        source.get(&format!(
            "{}:{}/{}/{name}",
            tile.column, tile.row, tile.alternative
        ))
    };
    let is_set = |name: &str| get(name).is_some_and(Value::is_true);
    let [x, y] = ["flip_h", "flip_v"].map(|flip| if is_set(flip) { -1.0 } else { 1.0 });
    let mut unflipped = Affine::scaling(Point::new(x, y), size * 0.5);
    if is_set("transpose") {
        unflipped.x_axis = Point::new(0.0, x);
        unflipped.y_axis = Point::new(y, 0.0);
    }
    unflipped
        * Affine::shift(
            get("texture_origin")
                .and_then(Value::point)
                .unwrap_or_default(),
        )
}
