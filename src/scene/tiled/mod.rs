//! Tiled maps as scenes. Each tile and each tile object is a sprite, in the groups of its layers
//! and of its class.

mod placement;
mod tilesets;

use std::path::Path;

use placement::ShownTile;
use tilesets::{FoundTile, Tilesets};

use super::SceneOptions;
use super::level::hidden_layers_warning;
use super::pending::{Labels, PendingScene, SourceLocation};
use super::place::Spot;
use super::row::GROUP_SEPARATOR;
use crate::engines::tiled::read::{Cell, Lattice, Layer, LayerContent, Map, Object};
use crate::error::{Error, Result, Warning};
use crate::files::mentioned_files;
use crate::format::count;
use crate::geometry::Point;
use crate::limits::check_position;

pub(super) fn read(path: &Path, options: &SceneOptions, scene: &mut PendingScene) -> Result<()> {
    let map = Map::read(path)?;
    let location = SourceLocation::Tile {
        file: scene.current_file(),
    };
    let tilesets = Tilesets::new(map.tilesets, options);
    // Hidden layers, image layers and unused tilesets name files that will not be read.
    let texts = [vec![path.into()], map.templates, tilesets.files()].concat();
    scene
        .files
        .extend(texts.iter().flat_map(|file| mentioned_files(file)));
    scene.files.extend(texts);

    let mut reader = MapReader {
        options,
        location,
        scene,
        lattice: map.lattice?,
        tilesets,
        skipped: Skipped::default(),
    };
    for layer in map.layers {
        reader.add_layer(layer, &Inherited::default())?;
    }
    let warnings = reader.skipped.warnings(path, options);
    scene.warnings.extend(warnings);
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

/// What did not become a sprite.
#[derive(Default)]
struct Skipped {
    shapes: usize,
    images: usize,
    unknown_tiles: usize,
    hidden_layers: Vec<String>,
}

impl Skipped {
    fn warnings(&self, path: &Path, options: &SceneOptions) -> Vec<Warning> {
        let Self { shapes, images, .. } = self;
        let mut warnings =
            Vec::from_iter(hidden_layers_warning(path, &self.hidden_layers, options));
        if shapes + images > 0 {
            let skipped = format!("shape objects ({shapes}) and image layers ({images})");
            let message = format!("only tiles are sprites; {skipped} were skipped");
            warnings.push(Warning::input(path, message));
        }
        if self.unknown_tiles > 0 {
            let cause = format!(
                "skipped {} that no tileset has",
                count(self.unknown_tiles, "tile")
            );
            let fix = "look for the red crosses in Tiled, and replace them";
            warnings.push(Warning::input(path, cause).with_fix(fix));
        }
        warnings
    }
}

struct MapReader<'a> {
    options: &'a SceneOptions,
    scene: &'a mut PendingScene,
    location: SourceLocation,
    lattice: Lattice,
    tilesets: Tilesets<'a>,
    skipped: Skipped,
}

impl MapReader<'_> {
    fn add_layer(&mut self, layer: Layer, parent: &Inherited) -> Result<()> {
        let in_layer = |error: Error| error.at(format!("layer \"{}\"", layer.name));
        let is_hidden =
            (parent.is_hidden || layer.is_hidden) && !self.options.names_group(&layer.name);
        let own = Inherited {
            offset: parent.offset + layer.offset.map_err(in_layer)?,
            groups: format!("{}{}{GROUP_SEPARATOR}", parent.groups, layer.name),
            is_hidden,
        };
        self.scene.declared_groups.insert(layer.name.clone());
        self.scene
            .places
            .start_layer(&layer.name, self.scene.sprites.len());
        match layer.content {
            // Even a hidden group is entered, since a layer in it may be asked for.
            LayerContent::Group(children) => {
                for child in children {
                    self.add_layer(child, &own)?;
                }
            }
            content if is_hidden => {
                if has_tiles(&content) {
                    self.skipped.hidden_layers.push(layer.name.clone());
                }
            }
            LayerContent::Image => self.skipped.images += 1,
            LayerContent::Tiles(cells) => {
                for cell in cells.map_err(in_layer)? {
                    self.add_cell(&cell, &own).map_err(in_layer)?;
                }
            }
            LayerContent::Objects(objects) => {
                for object in objects
                    .map_err(in_layer)?
                    .iter()
                    .filter(|object| !object.is_hidden)
                {
                    let in_object =
                        |error: Error| in_layer(error.at(format!("object {}", object.id)));
                    self.add_object(object, &own).map_err(in_object)?;
                }
            }
        }
        Ok(())
    }

    fn add_cell(&mut self, cell: &Cell, layer: &Inherited) -> Result<()> {
        let Some(tile) = self.tilesets.find(cell.gid, None, self.scene)? else {
            self.skipped.unknown_tiles += 1;
            return Ok(());
        };
        let shown = ShownTile::in_cell(cell, &tile.tileset, &self.lattice);
        self.scene.places.add(Spot::Cell([cell.column, cell.row]));
        self.add_tile(&tile, &shown, layer, &Object::default())
    }

    fn add_object(&mut self, object: &Object, layer: &Inherited) -> Result<()> {
        if object.gid.number() == 0 {
            self.skipped.shapes += 1;
            return Ok(());
        }
        let Some(tile) = self
            .tilesets
            .find(object.gid, object.own_tileset.as_ref(), self.scene)?
        else {
            self.skipped.unknown_tiles += 1;
            return Ok(());
        };
        let shown = ShownTile::as_object(object, &tile.tileset, &self.lattice);
        self.scene.places.add(Spot::Object(object.id));
        self.add_tile(&tile, &shown, layer, object)
    }

    /// `object` gives the sprite its name and its class. Without a class, it has that of the tile.
    fn add_tile(
        &mut self,
        tile: &FoundTile,
        shown: &ShownTile,
        layer: &Inherited,
        object: &Object,
    ) -> Result<()> {
        let placement = shown.placement(tile.art.size, layer.offset);
        check_position(placement.position.x, placement.position.y)?;
        placement.transform.check()?;

        let class = match tile.tileset.tiles.get(&tile.id) {
            Some(own) if object.class.is_empty() => &own.class,
            _ => &object.class,
        };
        let labels = Labels {
            name: &object.name,
            groups: &format!("{}{class}", layer.groups),
        };
        self.scene
            .add_sprite(tile.art.art, placement, labels, self.location)
    }
}

fn has_tiles(content: &LayerContent) -> bool {
    match content {
        LayerContent::Tiles(Ok(cells)) => !cells.is_empty(),
        LayerContent::Objects(Ok(objects)) => objects.iter().any(|object| object.gid.number() != 0),
        _ => false,
    }
}
