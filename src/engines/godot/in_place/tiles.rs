//! Refits the physics polygons of a game's own `TileSet`. Its atlas, its ids and its layers stay.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::scene::{Scene, polygon};
use crate::engines::godot::format::document::Block;
use crate::engines::godot::read::{Tile, TileSource};
use crate::engines::godot::write::GODOT_4;
use crate::engines::godot::write::tile_polygons::TileLayer;
use crate::engines::survey::in_place::Request;
use crate::engines::survey::{Cutter, FrameStore};
use crate::engines::writer::mark::are_alike;
use crate::engines::writer::{Subject, WriteOptions};
use crate::error::{Error, Result};
use crate::geometry::Point;
use crate::hitboxes::FrameEntry;
use crate::source::{Frame, Source, SourceKind};

/// The picks that name some source or tile go to `met`.
pub(super) fn refit<'p>(
    scene: &mut Scene,
    request: &Request<'p>,
    met: &mut BTreeSet<&'p String>,
) -> Result<()> {
    let mut sources = Vec::new();
    for source in TileSource::all_in(scene.draft.path(), scene.library, &mut Vec::new())? {
        match source.tiles(scene.library, true) {
            Ok(tiles) => sources.push((source, tiles)),
            Err(error) => scene.draft.skip(&source.name, error.message()),
        }
    }
    // A source without any polygon is scenery, if another has some.
    let is_solid = |tiles: &[Tile]| tiles.iter().any(|tile| first_layer(tile).is_some());
    let is_told = !request.picks.is_empty() || request.supply.is_stored();
    let takes_all = is_told || !sources.iter().any(|(_, tiles)| is_solid(tiles));
    sources.retain(|(_, tiles)| takes_all || is_solid(tiles));
    for (source, tiles) in &sources {
        let names_it = |pick: &str, tile: &Tile| {
            format!("/{}/{}/", source.name, tile.name).contains(&format!("/{pick}/"))
                && (pick.contains(':') || pick == source.name)
        };
        let is_met = |pick: &&String| tiles.iter().any(|tile| names_it(pick, tile));
        met.extend(request.picks.iter().filter(is_met));
        let is_wanted = |tile: &Tile| {
            request.picks.is_empty() || request.picks.iter().any(|pick| names_it(pick, tile))
        };
        if tiles.iter().any(is_wanted) {
            refit_source(scene, source, tiles, &is_wanted, request)?;
        }
    }
    Ok(())
}

/// The first that has a polygon.
fn first_layer(tile: &Tile) -> Option<usize> {
    let mut polygons = tile.polygons.iter();
    let (&(layer, _), _) = polygons.find(|(_, points)| !points.is_empty())?;
    Some(layer as usize)
}

fn refit_source(
    scene: &mut Scene,
    source: &TileSource,
    tiles: &[Tile],
    is_wanted: &dyn Fn(&Tile) -> bool,
    request: &Request,
) -> Result<()> {
    let store = FrameStore::default();
    let mut cutter = Cutter::new(&store, request.for_tiles);
    let options = Arc::new(request.for_tiles.clone());

    let mut art = Source::new(scene.draft.path(), SourceKind::Tileset);
    for tile in tiles {
        let frame = match cutter.frame_of(&tile.texture) {
            Ok(frame) => frame,
            Err(error) => {
                scene
                    .draft
                    .skip(&format!("{}/{}", source.name, tile.name), error.message());
                continue;
            }
        };
        art.frames.push(Frame {
            name: tile.name.clone(),
            tile_id: Some(tile.number),
            is_wanted: is_wanted(tile),
            stored: first_layer(tile).map(|_| Ok(Arc::default())),
            options: options.clone(),
            ..Frame::clone(&frame)
        });
    }
    art.number_frames();
    request.supply.give_tiles(&mut art)?;
    let subject = Subject::new(art, &GODOT_4, &WriteOptions::default());
    let by_name: HashMap<&String, &Tile> = tiles.iter().map(|tile| (&tile.name, tile)).collect();
    for ((frame, entry), if_solid) in subject.frames().zip(subject.entries_if_solid()?) {
        let tile = by_name[&frame.name];
        let from_pixels = tile.to_pixels.undone();
        let polygons_of = |entry: &FrameEntry| from_pixels.apply_to_rings(entry.hitbox.outlines());
        let layer = TileLayer::new(&tile.name, first_layer(tile).unwrap_or(0));
        let old = polygons_in(scene, source, &layer)?;
        let new = polygons_of(entry);
        let is_ours = if_solid
            .as_ref()
            .is_some_and(|ours| are_alike(&described(&polygons_of(ours)), &described(&old)));
        if !new.is_empty() || is_ours {
            write(scene, source, &layer, &new)?;
        } else if if_solid.is_some() && !old.is_empty() {
            scene.draft.skip(
                &format!("{}/{}", source.name, tile.name),
                "it is not among the solid tiles, but its shape may be hand-made",
            );
        }
    }
    Ok(())
}

/// The source and the layer of a tile's polygon, from its path. `None` for the path of a node.
pub(super) fn layer_at<'a>(
    path: &str,
    sources: &'a [TileSource],
) -> Option<(&'a TileSource, TileLayer)> {
    sources.iter().find_map(|source| {
        let within = path.strip_prefix(&format!("{}/", source.name))?;
        let (tile, rest) = within.split_once("/physics_layer_")?;
        let layer = rest.split('/').next()?.parse().ok()?;
        Some((source, TileLayer::new(tile, layer)))
    })
}

fn place_of(scene: &Scene, source: &TileSource) -> Result<usize> {
    let place = scene.document.sub_resource(&source.reference.text);
    place.ok_or_else(|| {
        Error::invalid(format!("the source {} is a file of its own", source.name))
            .with_fix("make it unique in Godot")
    })
}

pub(super) fn polygons_in(
    scene: &Scene,
    source: &TileSource,
    layer: &TileLayer,
) -> Result<Vec<Vec<Point>>> {
    Ok(layer.read(&scene.document[place_of(scene, source)?]))
}

pub(super) fn write(
    scene: &mut Scene,
    source: &TileSource,
    layer: &TileLayer,
    polygons: &[Vec<Point>],
) -> Result<()> {
    let [old, new] = [&polygons_in(scene, source, layer)?[..], polygons].map(described);
    if are_alike(&old, &new) {
        return Ok(());
    }
    let place = place_of(scene, source)?;
    layer.write(&mut scene.document[place], polygons);
    scene
        .draft
        .note_change(&format!("{}/{}", source.name, layer.tile), old, new);
    let is_the_set = |block: &&mut _| is_set(block, &source.set);
    if let Some(set) = scene.document.blocks.iter_mut().find(is_the_set)
        && set.under("physics_layer_").count() == 0
    {
        let place = set.place_of(|name| name.starts_with("sources/"));
        set.set_at(place, "physics_layer_0/collision_layer", "1");
    }
    Ok(())
}

fn is_set(block: &Block, id: &str) -> bool {
    ["resource", "sub_resource"].contains(&block.tag.as_str())
        && block.attribute("id").unwrap_or_default() == id
}

fn described(polygons: &[Vec<Point>]) -> String {
    polygons.iter().map(|points| polygon(points)).join("; ")
}
