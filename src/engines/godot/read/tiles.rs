//! The physics polygons of a `TileSet`. Each tile that has some is a sprite node.
//!
//! A tile's properties start with its place in the atlas and its alternative, as in
//! `3:2/0/physics_layer_0/polygon_1/points`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::library::Library;
use super::value::{Resource, Value};
use crate::engines::survey::{
    Body, Collider, Cutter, Keyframe, PlaceFields, Placed, Purpose, SceneAnimation, SpriteNode,
    Texture,
};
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

/// One atlas of a `TileSet`.
pub(crate) struct TileSource {
    /// The set's id in its file, which is empty for the resource that a `.tres` is.
    pub(crate) set: String,
    /// Such as `TileSet/0`.
    pub(crate) name: String,
    /// What the set names it by.
    pub(crate) reference: Value,
}

pub(crate) struct Tile {
    /// Such as `3:2/0`.
    pub(crate) name: String,
    /// Its cell's place in the atlas, counted row by row.
    pub(crate) number: u32,
    pub(crate) texture: Texture,
    pub(crate) to_pixels: Affine,
    /// By their physics layer and their number.
    pub(crate) polygons: BTreeMap<(u32, u32), Vec<Point>>,
}

impl TileSource {
    /// Those of every `TileSet` that the file holds. Errors for what had to be left out go to `skipped`.
    pub(crate) fn all_in(
        file: &Path,
        library: &Library,
        skipped: &mut Vec<Error>,
    ) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (id, tileset) in library
            .document(file)?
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
            for (number, reference) in sources {
                let name = format!("{}/{number}", if id.is_empty() { "TileSet" } else { id });
                all.push(Self {
                    set: id.clone(),
                    name,
                    reference: reference.clone(),
                });
            }
        }
        Ok(all)
    }

    /// Those with polygons, and with `takes_all` the others too.
    pub(crate) fn tiles(&self, library: &Library, takes_all: bool) -> Result<Vec<Tile>> {
        let Some(source) = library.resource(&self.reference)? else {
            return Ok(Vec::new());
        };
        let mut tiles: BTreeMap<TileId, BTreeMap<_, _>> = BTreeMap::new();
        for (key, value) in source.properties.iter() {
            if let Some((tile, place)) = polygon_named(key) {
                tiles.entry(tile).or_default().insert(place, value.points());
            } else if let Some(tile) = tile_named(key).filter(|_| takes_all) {
                tiles.entry(tile).or_default();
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
        let [first, second] = [0, 1].map(|column| {
            region_of(
                TileId {
                    row: u32::MAX,
                    column,
                    alternative: 0,
                },
                &source,
            )
        });
        let columns = ((sheet.canvas.x - first.right()) / (second.x - first.x) + 1.0) as u32;
        let tile = |(id, polygons): (TileId, _)| {
            let texture = sheet.part(region_of(id, &source));
            Tile {
                name: format!("{}:{}/{}", id.column, id.row, id.alternative),
                number: id.row.saturating_mul(columns).saturating_add(id.column),
                to_pixels: to_pixels(id, &source, texture.canvas),
                texture,
                polygons,
            }
        };
        Ok(tiles.into_iter().map(tile).collect())
    }
}

/// Those of every `TileSet` that the file holds. Errors for what had to be left out go to `skipped`.
pub(crate) fn sprite_nodes(
    file: &Arc<Path>,
    library: &Library,
    cutter: &mut Cutter,
    skipped: &mut Vec<Error>,
) -> Result<Vec<SpriteNode>> {
    let mut sprite_nodes = Vec::new();
    for source in TileSource::all_in(file, library, skipped)? {
        let found: Result<Vec<Option<SpriteNode>>> =
            source.tiles(library, false).and_then(|tiles| {
                tiles
                    .into_iter()
                    .map(|tile| sprite_node(file, &source.name, tile, cutter))
                    .collect()
            });
        match found {
            Ok(found) => sprite_nodes.extend(found.into_iter().flatten()),
            Err(error) => {
                skipped.push(error.at(format!("the tiles of {} were skipped", source.name)))
            }
        }
    }
    Ok(sprite_nodes)
}

/// `None` if none of its polygons has an area.
fn sprite_node(
    file: &Arc<Path>,
    source: &str,
    tile: Tile,
    cutter: &mut Cutter,
) -> Result<Option<SpriteNode>> {
    let sprite = format!("{source}/{}", tile.name);
    let mut names = Vec::new();
    let mut shapes = Vec::new();
    let mut bodies: BTreeMap<u32, Body> = BTreeMap::new();
    for ((layer, number), points) in tile.polygons {
        let Some(placed) = Placed::new(Collider::Polygon(points), tile.to_pixels, Affine::IDENTITY)
        else {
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
            is_felt: true,
        };
        bodies
            .entry(layer)
            .or_insert(body)
            .shapes
            .push(shapes.len());
        names.push(format!("{sprite}/physics_layer_{layer}/polygon_{number}"));
        shapes.push(Some(Placed {
            fields: PlaceFields::Corners,
            flaw: placed.collider.crossing(),
            ..placed
        }));
    }
    if shapes.is_empty() {
        return Ok(None);
    }
    let keyframe = Keyframe {
        scale: Point::new(1.0, 1.0),
        frame: cutter.frame_of(&tile.texture)?,
        texture: tile.texture,
        seconds: 0.0,
        shapes,
    };
    Ok(Some(SpriteNode {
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
        is_automatic: false,
        is_instanced: false,
        sources: Vec::new(),
    }))
}

/// The tile, if the property is the one that makes it.
fn tile_named(property: &str) -> Option<TileId> {
    let (place, alternative) = property.split_once('/')?;
    let (column, row) = place.split_once(':')?;
    Some(TileId {
        row: row.parse().ok()?,
        column: column.parse().ok()?,
        alternative: alternative.parse().ok()?,
    })
}

/// The tile, the physics layer and the polygon's number, if the property holds a polygon's points.
fn polygon_named(property: &str) -> Option<(TileId, (u32, u32))> {
    let (tile, rest) = property
        .strip_suffix("/points")?
        .split_once("/physics_layer_")?;
    let (layer, polygon) = rest.split_once("/polygon_")?;
    Some((
        tile_named(tile)?,
        (layer.parse().ok()?, polygon.parse().ok()?),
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
