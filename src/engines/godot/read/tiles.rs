//! The physics polygons of a `TileSet`. Each tile that has some is a sprite node.
//!
//! A tile's properties start with its place in the atlas and its alternative, as in
//! `3:2/0/physics_layer_0/polygon_1/points`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::library::Library;
use super::value::{Resource, Value};
use crate::engines::survey::{
    Collider, Cutter, Keyframe, PlaceFields, Placed, Purpose, SpriteNode, Texture,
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
        let document = library.document(file)?;
        for (id, tileset) in &document.resources {
            if tileset.class != "TileSet" {
                continue;
            }
            if tileset.is_godot_3 {
                skipped.push(
                    Error::invalid("a TileSet of Godot 3 was skipped")
                        .with_fix("open the project in Godot 4 to convert it"),
                );
            }
            let mut sources: BTreeMap<u32, &Value> = BTreeMap::new();
            for (key, value) in tileset.properties.iter() {
                if let Some(Ok(number)) = key.strip_prefix("sources/").map(str::parse) {
                    sources.insert(number, value);
                }
            }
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
        let Some(sheet) = Texture::of(texture, library)? else {
            return Ok(Vec::new());
        };
        let [first, second] = [0, 1].map(|column| region_of(column, u32::MAX, &source));
        let columns = ((sheet.canvas.x - first.right()) / (second.x - first.x) + 1.0) as u32;
        let tile = |(id, polygons): (TileId, _)| {
            let texture = sheet.part(region_of(id.column, id.row, &source));
            let name = format!("{}:{}/{}", id.column, id.row, id.alternative);
            Tile {
                number: id.row.saturating_mul(columns).saturating_add(id.column),
                to_pixels: to_pixels(&name, &source, texture.canvas),
                name,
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
    let transforms = [tile.to_pixels, Affine::IDENTITY];
    let place = |(key, points)| {
        Some((
            key,
            Placed::new(Collider::Polygon(points), transforms, PlaceFields::Corners)?,
        ))
    };
    let polygons = tile.polygons.into_iter().filter_map(place).collect_vec();
    let Some(&((first_layer, _), _)) = polygons.first() else {
        return Ok(None);
    };
    let sprite = format!("{source}/{}", tile.name);
    let keyframe = Keyframe::new(tile.texture, 0.0, cutter)?;
    let mut node = SpriteNode::new(file, &sprite, None, vec![keyframe]);
    for ((layer, number), mut placed) in polygons {
        placed.flaw = placed.collider.crossing();
        let purpose = if layer == first_layer {
            Purpose::Own
        } else {
            Purpose::Further
        };
        let body = format!("physics_layer_{layer}");
        let path = format!("{sprite}/{body}/polygon_{number}");
        node.add_shape(&path, (&body, purpose), &placed).is_felt = true;
    }
    Ok(Some(node))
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

fn region_of(column: u32, row: u32, source: &Resource) -> Rect {
    let gap = source.point("separation").unwrap_or_default();
    let pitch = source.point("texture_region_size").unwrap_or(DEFAULT_TILE) + gap;
    let margins = source.point("margins").unwrap_or_default();
    let corner = margins + Point::of_size((column, row)).scaled(pitch);
    let cells = source.point(&format!("{column}:{row}/size_in_atlas"));
    let size = cells.unwrap_or(Point::ONE).scaled(pitch) - gap;
    Rect::new(corner.x, corner.y, size.x, size.y)
}

/// Polygons count from the middle of the map's cell, and are as the flipped tile is seen.
fn to_pixels(tile: &str, source: &Resource, size: Point) -> Affine {
    let get = |name: &str| source.get(&format!("{tile}/{name}"));
    let is_set = |name: &str| get(name).is_some_and(Value::is_true);
    let [x, y] = ["flip_h", "flip_v"].map(|flip| if is_set(flip) { -1.0 } else { 1.0 });
    let mut unflipped = Affine::scaling(Point::new(x, y), size * 0.5);
    if is_set("transpose") {
        unflipped.x_axis = Point::new(0.0, x);
        unflipped.y_axis = Point::new(y, 0.0);
    }
    let origin = get("texture_origin").and_then(Value::point);
    unflipped * Affine::shift(origin.unwrap_or_default())
}
