//! LDtk's levels as scenes. Each tile is a sprite, and so is each entity that shows one.

mod entity;
mod project;
mod tilesets;

use std::path::Path;

use project::{Entity, EntityKind, Layer, Level, Project, Tile, project_of_level};
use tilesets::Tilesets;

use super::SceneOptions;
use super::level::{TileArt, hidden_layers_warning};
use super::pending::{Labels, PendingScene, SourceLocation};
use super::place::Spot;
use super::row::{GROUP_SEPARATOR, Placement};
use crate::error::{Context, Error, Result, Warning, list_names};
use crate::files::{json, mentioned_files, paths, text};
use crate::geometry::{Point, Rect};
use crate::limits::check_position;
use crate::mask::Transform;
use crate::source::foreign::LdtkFile;

/// `text` is that of the file at `path`. `wanted` names one of a project's levels.
pub(super) fn read(
    (path, kind): (&Path, LdtkFile),
    text: &str,
    wanted: Option<&str>,
    options: &SceneOptions,
    scene: &mut PendingScene,
) -> Result<()> {
    let location = SourceLocation::Tile {
        file: scene.current_file(),
    };
    let (project_file, project, levels) = match kind {
        LdtkFile::Project => {
            let mut project: Project = json::parse(text)?;
            let levels = project.take_levels(wanted)?;
            (path.to_path_buf(), project, levels)
        }
        LdtkFile::Level => {
            let file = project_of_level(path)?;
            let project = json::parse(&text::read(&file)?).in_file(&file)?;
            (file, project, vec![json::parse::<Level>(text)?.alone()])
        }
    };
    scene.files.extend(mentioned_files(&project_file));
    scene.files.push(project_file.clone());

    let mut reader = LevelReader {
        options,
        scene,
        location,
        tilesets: Tilesets::new(&project.defs.tilesets, &project_file, options),
        project: &project,
        has_several_levels: levels.len() > 1,
        hidden_layers: Vec::new(),
        bare_layers: Vec::new(),
        bare_entities: 0,
    };
    for mut level in levels {
        if let (None, Some(written)) = (&level.layer_instances, &level.external_rel_path) {
            let file = paths::beside(&project_file, written);
            level.layer_instances = Level::read(&file)?.layer_instances;
        }
        for layer in level.layer_instances.iter().flatten().rev() {
            let in_layer = |error: Error| {
                error.at(format!(
                    "level \"{}\", layer \"{}\"",
                    level.identifier, layer.name
                ))
            };
            reader.add_layer(layer, &level).map_err(in_layer)?;
        }
    }
    reader.warn(path);
    Ok(())
}

struct LevelReader<'a> {
    options: &'a SceneOptions,
    scene: &'a mut PendingScene,
    location: SourceLocation,
    project: &'a Project,
    tilesets: Tilesets<'a>,
    has_several_levels: bool,
    hidden_layers: Vec<String>,
    /// The `IntGrid` layers that show no tile.
    bare_layers: Vec<String>,
    /// How many entities show no tile of an image.
    bare_entities: usize,
}

impl LevelReader<'_> {
    fn add_layer(&mut self, layer: &Layer, level: &Level) -> Result<()> {
        self.scene.declared_groups.insert(layer.name.clone());
        let tiles: Vec<&Tile> = layer
            .auto_layer_tiles
            .iter()
            .chain(&layer.grid_tiles)
            .collect();
        if layer.visible == Some(false) && !self.options.names_group(&layer.name) {
            let has_sprites = !tiles.is_empty()
                || layer
                    .entity_instances
                    .iter()
                    .any(|entity| entity.tile.is_some());
            if has_sprites && !self.hidden_layers.contains(&layer.name) {
                self.hidden_layers.push(layer.name.clone());
            }
            return Ok(());
        }

        if layer.kind == "IntGrid" && tiles.is_empty() && !self.bare_layers.contains(&layer.name) {
            self.bare_layers.push(layer.name.clone());
        }
        let title = match self.has_several_levels {
            true => format!("{}/{}", level.identifier, layer.name),
            false => layer.name.clone(),
        };
        self.scene
            .places
            .start_layer(&title, self.scene.sprites.len());
        let corner = Point::new(
            level.world_x + layer.offset_x,
            level.world_y + layer.offset_y,
        );
        let groups = format!("{}{GROUP_SEPARATOR}{}", level.identifier, layer.name);
        let kind = self
            .project
            .defs
            .layers
            .iter()
            .find(|kind| kind.uid == layer.layer_def_uid);
        let pivot = kind.map_or(Point::default(), |kind| {
            Point::new(kind.tile_pivot_x, kind.tile_pivot_y)
        });
        for (index, tile) in tiles.into_iter().enumerate() {
            // LDtk hangs only hand-placed tiles from the pivot.
            let pivot = if index < layer.auto_layer_tiles.len() {
                Point::default()
            } else {
                pivot
            };
            self.add_tile(tile, layer, (corner, pivot), &groups)?;
        }
        for entity in &layer.entity_instances {
            self.add_entity(entity, corner, &groups)?;
        }
        Ok(())
    }

    fn add_tile(
        &mut self,
        tile: &Tile,
        layer: &Layer,
        (corner, pivot): (Point, Point),
        groups: &str,
    ) -> Result<()> {
        let Some((art, side)) = self.tilesets.tile(layer.tileset, tile.src, self.scene)? else {
            return Ok(());
        };
        let transform = Transform {
            flip_x: tile.flips & 1 != 0,
            flip_y: tile.flips & 2 != 0,
            ..Transform::default()
        };
        let cell = tile.px.map(|px| (px / layer.grid_size).floor() as i32);
        // A tile of another size than its cell is flipped with the cell.
        let mirrored = |share: f64, is_flipped: bool| if is_flipped { 1.0 - share } else { share };
        let shares = Point::new(
            mirrored(pivot.x, transform.flip_x),
            mirrored(pivot.y, transform.flip_y),
        );
        let slack = if layer.grid_size > 0.0 {
            layer.grid_size - f64::from(side)
        } else {
            0.0
        };
        let placement = Placement {
            position: corner + Point::from(tile.px) + shares * slack,
            transform,
        };
        self.add_sprite(
            art,
            placement,
            Spot::Cell(cell),
            Labels { name: "", groups },
        )
    }

    fn add_entity(&mut self, entity: &Entity, corner: Point, groups: &str) -> Result<()> {
        let Some(tile) = entity
            .tile
            .as_ref()
            .filter(|tile| self.tilesets.has_image(tile.tileset_uid))
        else {
            self.bare_entities += 1;
            return Ok(());
        };
        let kind = self
            .project
            .defs
            .entities
            .iter()
            .find(|kind| kind.uid == entity.def_uid);

        let mut groups = vec![groups, &entity.name];
        groups.extend(entity.tags.iter().map(String::as_str));
        let groups = groups.join(&GROUP_SEPARATOR.to_string());

        let [x, y, ..] = tile.region();
        for entity::Piece { part, drawn } in entity::pieces(
            entity,
            tile.region(),
            kind.unwrap_or(&EntityKind::default()),
        )? {
            let Rect { w, h, .. } = part;
            let region = [
                x.saturating_add(part.x as u32),
                y.saturating_add(part.y as u32),
                w as u32,
                h as u32,
            ];
            let art = self.tilesets.part(tile.tileset_uid, region, self.scene)?;
            let transform = Transform {
                scale: Point::new(drawn.w / w, drawn.h / h),
                ..Transform::default()
            };
            let placement = Placement {
                position: corner + Point::new(drawn.x, drawn.y),
                transform,
            };
            self.add_sprite(
                art,
                placement,
                Spot::Entity,
                Labels {
                    name: &entity.name,
                    groups: &groups,
                },
            )?;
        }
        Ok(())
    }

    fn add_sprite(
        &mut self,
        art: TileArt,
        placement: Placement,
        spot: Spot,
        labels: Labels,
    ) -> Result<()> {
        check_position(placement.position.x, placement.position.y)?;
        placement.transform.check()?;
        self.scene.places.add(spot);
        self.scene
            .add_sprite(art.art, placement, labels, self.location)
    }

    fn warn(self, path: &Path) {
        self.scene.warnings.extend(hidden_layers_warning(
            path,
            &self.hidden_layers,
            self.options,
        ));
        if !self.bare_layers.is_empty() {
            let names = list_names(self.bare_layers.iter().map(String::as_str));
            let message =
                format!("only tiles are sprites; IntGrid layers without any were skipped: {names}");
            self.scene.warnings.push(Warning::input(path, message));
        }
        if self.bare_entities > 0 {
            let skipped = self.bare_entities;
            let message = format!(
                "only tiles are sprites; entities with no tile from an image file ({skipped}) were skipped"
            );
            self.scene.warnings.push(Warning::input(path, message));
        }
    }
}
