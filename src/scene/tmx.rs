//! Tiled maps as scenes. Each tile and each tile object is a sprite, in the groups of its layers
//! and of its class.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use tiled::{
    Layer, LayerTile, LayerType, ObjectShape, Orientation, TileLayer, TileRenderSize, Tileset,
};

use super::SceneOptions;
use super::pending::{ArtRef, Labels, PendingScene, SourceLocation};
use super::place::Spot;
use super::row::GROUP_SEPARATOR;
use super::tile_placement::{BOTTOM_LEFT, ShownTile, anchor};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::{mentioned_files, paths};
use crate::geometry::Point;
use crate::limits::check_position;
use crate::roles;
use crate::source::atlas::Atlas;
use crate::source::tiled::load_map;

pub(super) fn read(path: &Path, options: &SceneOptions, scene: &mut PendingScene) -> Result<()> {
    let (map, files) = load_map(path)?;
    if map.orientation != Orientation::Orthogonal {
        let cause = format!(
            "the map is {}, and only orthogonal maps can be read",
            map.orientation
        );
        return Err(Error::invalid(cause).with_fix("list its sprites in a CSV scene"));
    }
    let mut reader = MapReader {
        options,
        location: SourceLocation::Tile {
            file: scene.current_file(),
        },
        scene,
        cell: Point::of_size((map.tile_width, map.tile_height)),
        tilesets: Vec::new(),
        tileset_indices: HashMap::new(),
        skipped_shapes: 0,
        skipped_images: 0,
    };
    for layer in map.layers() {
        reader.add_layer(layer, &Inherited::default())?;
    }
    let MapReader {
        skipped_shapes: shapes,
        skipped_images: images,
        ..
    } = reader;
    if shapes + images > 0 {
        let skipped = format!("shape objects ({shapes}) and image layers ({images})");
        let message = format!("only tiles are sprites; {skipped} were skipped");
        scene
            .warnings
            .push(Warning::new(WarningKind::Input, path, message));
    }
    // Hidden layers, image layers and unused tilesets name files that were not read.
    scene
        .files
        .extend(files.iter().flat_map(|file| mentioned_files(file)));
    scene.files.extend(files);
    Ok(())
}

/// What a layer hands on to the layers and tiles in it.
#[derive(Default)]
struct Inherited {
    offset: Point,
    /// The layers' names, each followed by [`GROUP_SEPARATOR`].
    groups: String,
    is_hidden: bool,
}

#[derive(Clone, Copy)]
struct TileArt {
    /// An index into [`PendingScene::arts`].
    art: u32,
    size: Point,
}

struct LoadedTileset {
    /// `None` if it is embedded in the map.
    file: Option<PathBuf>,
    tiles: HashMap<tiled::TileId, TileArt>,
}

struct MapReader<'a> {
    options: &'a SceneOptions,
    scene: &'a mut PendingScene,
    location: SourceLocation,
    /// The size of the map's cells.
    cell: Point,
    tilesets: Vec<LoadedTileset>,
    /// Tiles name their tileset by reference alone, so its address is the key to its index.
    tileset_indices: HashMap<*const Tileset, usize>,
    skipped_shapes: usize,
    skipped_images: usize,
}

impl MapReader<'_> {
    fn add_layer(&mut self, layer: Layer, parent: &Inherited) -> Result<()> {
        let is_asked_for = self
            .options
            .between
            .iter()
            .flatten()
            .any(|group| *group == layer.name);
        let own = Inherited {
            offset: parent.offset + Point::new(layer.offset_x.into(), layer.offset_y.into()),
            groups: format!("{}{}{GROUP_SEPARATOR}", parent.groups, layer.name),
            is_hidden: (parent.is_hidden || !layer.visible) && !is_asked_for,
        };
        self.scene.declared_groups.insert(layer.name.clone());
        self.scene
            .places
            .start_layer(&layer.name, self.scene.sprites.len());
        let in_layer = |error: Error| error.at(format!("layer \"{}\"", layer.name));
        match layer.layer_type() {
            // Even a hidden group is entered, since a layer in it may be asked for.
            LayerType::Group(group) => {
                for child in group.layers() {
                    self.add_layer(child, &own)?;
                }
            }
            _ if own.is_hidden => {}
            LayerType::Image(_) => self.skipped_images += 1,
            LayerType::Tiles(tiles) => {
                for (x, y, tile) in cells(&tiles) {
                    self.add_cell(x, y, tile, &own).map_err(in_layer)?;
                }
            }
            LayerType::Objects(objects) => {
                for object in objects.objects().filter(|object| object.visible) {
                    let in_object = |error: Error| error.at(format!("object {}", object.id()));
                    self.add_object(&object, &own)
                        .map_err(in_object)
                        .map_err(in_layer)?;
                }
            }
        }
        Ok(())
    }

    fn add_cell(&mut self, x: i64, y: i64, tile: LayerTile, layer: &Inherited) -> Result<()> {
        let tileset = tile.get_tileset();
        let fills_cell = tileset.tile_render_size == TileRenderSize::Grid;
        let shown = ShownTile {
            tileset,
            id: tile.id(),
            flip_x: tile.flip_h,
            flip_y: tile.flip_v,
            flip_diagonal: tile.flip_d,
            size: if fills_cell {
                self.cell
            } else {
                Point::default()
            },
            position: Point::new(x as f64, (y + 1) as f64).scaled(self.cell),
            anchor: BOTTOM_LEFT,
            rotation: 0.0,
            is_object: false,
        };
        self.scene.places.add(Spot::Cell([x as i32, y as i32]));
        self.add_tile(&shown, layer, "", "")
    }

    fn add_object(&mut self, object: &tiled::Object, layer: &Inherited) -> Result<()> {
        let (Some(tile), ObjectShape::Rect { width, height }) = (object.get_tile(), &object.shape)
        else {
            self.skipped_shapes += 1;
            return Ok(());
        };
        let shown = ShownTile {
            tileset: tile.get_tileset(),
            id: tile.id(),
            flip_x: tile.flip_h,
            flip_y: tile.flip_v,
            flip_diagonal: tile.flip_d,
            size: Point::new(as_written(*width), as_written(*height)),
            position: Point::new(as_written(object.x), as_written(object.y)),
            anchor: anchor(tile.get_tileset().object_alignment),
            rotation: as_written(object.rotation),
            is_object: true,
        };
        self.scene.places.add(Spot::Object(object.id()));
        self.add_tile(&shown, layer, &object.name, &object.user_type)
    }

    /// An empty `class` means that of the tile in its tileset.
    fn add_tile(
        &mut self,
        shown: &ShownTile,
        layer: &Inherited,
        name: &str,
        class: &str,
    ) -> Result<()> {
        let TileArt { art, size } = self.tile_art(shown.tileset, shown.id)?;
        let placement = shown.placement(size, layer.offset);
        check_position(placement.position.x, placement.position.y)?;
        placement.transform.check()?;

        let tile = shown.tileset.get_tile(shown.id);
        let class = match &tile {
            Some(tile) if class.is_empty() => &tile.user_type,
            _ => class,
        };
        let groups = &format!("{}{class}", layer.groups);
        self.scene
            .add_sprite(art, placement, Labels { name, groups }, self.location)
    }

    /// A tileset is read when a tile of it is first needed.
    fn tile_art(&mut self, tileset: &Tileset, id: u32) -> Result<TileArt> {
        let address = std::ptr::from_ref(tileset);
        let index = match self.tileset_indices.get(&address) {
            Some(&index) => index,
            None => {
                let index = self.load_tileset(tileset)?;
                self.tileset_indices.insert(address, index);
                index
            }
        };
        self.tilesets[index].tiles.get(&id).copied().ok_or_else(|| {
            let cause = format!("the tileset \"{}\" has no tile {id}", tileset.name);
            Error::invalid(cause).with_fix("remove it from the map in Tiled")
        })
    }

    /// Returns its index.
    fn load_tileset(&mut self, tileset: &Tileset) -> Result<usize> {
        let path = &tileset.source;
        let file = (paths::extension(path) != "tmx").then(|| paths::identity(path));
        // Templates reach the map's tileset files again, by another path.
        if file.is_some()
            && let Some(index) = self.tilesets.iter().position(|known| known.file == file)
        {
            return Ok(index);
        }
        let read = Atlas::from_tileset(tileset, path)
            .and_then(|atlas| atlas.cut(path, &self.options.read));
        let mut source = read.map_err(|error| error.at(format!("tileset \"{}\"", tileset.name)))?;
        // A tile's own shapes come before any that would be fitted.
        let own: Vec<_> = source
            .frames
            .iter()
            .map(|frame| frame.stored.clone())
            .collect();
        roles::apply(&mut source, &self.options.read);
        for (frame, own) in source.frames.iter_mut().zip(own) {
            frame.stored = own
                .filter(|own| own.first.is_some())
                .or(frame.stored.take());
        }
        self.scene.files.extend(source.files());
        self.scene.warnings.append(&mut source.warnings);

        let mut tiles = HashMap::new();
        for frame in source.frames {
            let Some(id) = frame.tile_id else { continue };
            let size = Point::of_size(frame.mask.size());
            let art = self.scene.add_art(ArtRef::Loaded(Box::new(frame)));
            tiles.insert(id, TileArt { art, size });
        }
        self.tilesets.push(LoadedTileset { file, tiles });
        Ok(self.tilesets.len() - 1)
    }
}

/// The number that was written, which the `tiled` crate has rounded to 32 bits. The shortest
/// decimal that rounds to the same value is taken to be it.
fn as_written(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

/// The layer's tiles with their columns and rows: row by row, and in an infinite layer chunk by
/// chunk.
fn cells<'m>(layer: &TileLayer<'m>) -> Box<dyn Iterator<Item = (i64, i64, LayerTile<'m>)> + 'm> {
    const CHUNK_SIDE: u32 = tiled::ChunkData::WIDTH;

    let block = |width: u32, height: u32| {
        (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| (x, y)))
    };
    match *layer {
        TileLayer::Finite(layer) => {
            let places = block(layer.width(), layer.height());
            Box::new(
                places.filter_map(move |(x, y)| Some((x.into(), y.into(), layer.get_tile(x, y)?))),
            )
        }
        TileLayer::Infinite(layer) => {
            let in_map =
                |chunk: i32, cell: i32| i64::from(chunk) * i64::from(CHUNK_SIDE) + i64::from(cell);
            let mut chunks: Vec<_> = layer.chunks().collect();
            chunks.sort_by_key(|&((x, y), _)| (y, x));
            Box::new(
                chunks
                    .into_iter()
                    .flat_map(move |((chunk_x, chunk_y), chunk)| {
                        block(CHUNK_SIDE, CHUNK_SIDE).filter_map(move |(x, y)| {
                            Some((
                                in_map(chunk_x, x),
                                in_map(chunk_y, y),
                                chunk.get_tile(x, y)?,
                            ))
                        })
                    }),
            )
        }
    }
}
