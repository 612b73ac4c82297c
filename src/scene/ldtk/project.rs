//! The parts of an LDtk project, or of one of its level files, that place tiles.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;

use crate::error::{Context, Error, Result, list_names};
use crate::files::json::{self, or_default};
use crate::files::{paths, text};
use crate::geometry::Rect;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Project {
    pub(super) defs: Definitions,
    levels: Vec<Level>,
    world_layout: Option<String>,
    /// In place of the two above, in a project of several worlds.
    worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct World {
    levels: Vec<Level>,
    world_layout: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub(super) tilesets: Vec<Tileset>,
    pub(super) entities: Vec<EntityKind>,
    pub(super) layers: Vec<LayerKind>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerKind {
    pub(super) uid: i64,
    /// The point of a tile that lies on the same point of its cell, as fractions.
    pub(super) tile_pivot_x: f64,
    pub(super) tile_pivot_y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Tileset {
    pub(super) uid: i64,
    pub(super) identifier: String,
    /// `None` for the icons that are built into the editor.
    pub(super) rel_path: Option<String>,
    pub(super) tile_grid_size: u32,
    pub(super) spacing: u32,
    pub(super) padding: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityKind {
    pub(super) uid: i64,
    #[serde(deserialize_with = "or_default")]
    pub(super) tile_render_mode: String,
    /// Top, right, bottom and left.
    #[serde(deserialize_with = "or_default")]
    pub(super) nine_slice_borders: [f64; 4],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Level {
    pub(super) identifier: String,
    pub(super) world_x: f64,
    pub(super) world_y: f64,
    world_depth: i64,
    px_wid: f64,
    px_hei: f64,
    /// The top one first. `None` if the level has a file of its own.
    pub(super) layer_instances: Option<Vec<Layer>>,
    pub(super) external_rel_path: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: f64,
    #[serde(rename = "__pxTotalOffsetX")]
    pub(super) offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    pub(super) offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub(super) tileset: Option<i64>,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    pub(super) layer_def_uid: i64,
    pub(super) visible: Option<bool>,
    pub(super) grid_tiles: Vec<Tile>,
    pub(super) auto_layer_tiles: Vec<Tile>,
    pub(super) entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    /// Its top-left corner in the layer.
    pub(super) px: [f64; 2],
    /// The same in the tileset's image. It is -1, -1 if the tileset has been deleted.
    pub(super) src: [i32; 2],
    /// Bit 0 flips x, and bit 1 flips y.
    #[serde(default, rename = "f")]
    pub(super) flips: u8,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__tags")]
    pub(super) tags: Vec<String>,
    /// The point of its box that lies at `px`, as fractions.
    #[serde(rename = "__pivot")]
    pub(super) pivot: [f64; 2],
    #[serde(rename = "__tile")]
    pub(super) tile: Option<EntityTile>,
    pub(super) def_uid: i64,
    pub(super) px: [f64; 2],
    pub(super) width: Option<f64>,
    pub(super) height: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityTile {
    pub(super) tileset_uid: i64,
    x: u32,
    y: u32,
    w: u32,
    h: u32,
    /// In place of the four above, before LDtk 1.0.
    src_rect: Option<[u32; 4]>,
}

impl EntityTile {
    pub(super) fn region(&self) -> [u32; 4] {
        self.src_rect.unwrap_or([self.x, self.y, self.w, self.h])
    }
}

impl Project {
    /// Takes out the level called `wanted`, or else all, each at its place in the world.
    pub(super) fn take_levels(&mut self, wanted: Option<&str>) -> Result<Vec<Level>> {
        let mut worlds = std::mem::take(&mut self.worlds);
        worlds.push(World {
            levels: std::mem::take(&mut self.levels),
            world_layout: self.world_layout.take(),
        });
        worlds.retain(|world| !world.levels.is_empty());
        let has_several_worlds = worlds.len() > 1;
        let mut levels: Vec<Level> = worlds.into_iter().flat_map(World::laid_out).collect();

        let names = list_names(levels.iter().map(|level| level.identifier.as_str()));
        let fix = format!("pick one as FILE#LEVEL from {names}");
        let Some(wanted) = wanted else {
            let has_depths = levels
                .iter()
                .any(|level| level.world_depth != levels[0].world_depth);
            if has_several_worlds || (has_depths && any_overlap(&levels)) {
                let cause =
                    "its levels lie in several worlds or above each other, and make no one scene";
                return Err(Error::invalid(cause).with_fix(fix));
            }
            return Ok(levels);
        };
        let index = levels.iter().position(|level| level.identifier == wanted);
        let index = index
            .ok_or_else(|| Error::invalid(format!("it has no level \"{wanted}\"")).with_fix(fix))?;
        Ok(vec![levels.swap_remove(index).alone()])
    }
}

fn any_overlap(levels: &[Level]) -> bool {
    let area = |level: &Level| {
        Rect::new(level.world_x, level.world_y, level.px_wid, level.px_hei).grown(-0.5)
    };
    let mut pairs = levels.iter().map(area).tuple_combinations();
    pairs.any(|(a, b)| a.overlaps(&b))
}

impl World {
    /// Levels in a line have no positions of their own. They get a gap, as they have in the editor.
    fn laid_out(mut self) -> Vec<Level> {
        const GAP: f64 = 48.0;

        let mut start = 0.0;
        for level in &mut self.levels {
            match self.world_layout.as_deref() {
                Some("LinearHorizontal") => {
                    (level.world_x, level.world_y) = (start, 0.0);
                    start += level.px_wid + GAP;
                }
                Some("LinearVertical") => {
                    (level.world_x, level.world_y) = (0.0, start);
                    start += level.px_hei + GAP;
                }
                _ => {}
            }
        }
        self.levels
    }
}

impl Level {
    /// A level by itself has its corner at 0,0.
    pub(super) fn alone(self) -> Self {
        Self {
            world_x: 0.0,
            world_y: 0.0,
            ..self
        }
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        json::parse(&text::read(path)?).in_file(path)
    }
}

/// The project file that a level file belongs to: `NAME.ldtk`, beside the level's folder `NAME`.
pub(super) fn project_of_level(level: &Path) -> Result<PathBuf> {
    let folder = paths::identity(paths::folder_of(level));
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let above = match paths::folder_of(level).file_name() {
        Some(_) => paths::folder_of(paths::folder_of(level)).into(),
        None => paths::folder_of(level).join(".."),
    };
    let candidates = ["ldtk", "json"].map(|extension| above.join(format!("{name}.{extension}")));
    candidates.into_iter().find(|file| file.is_file()).ok_or_else(|| {
        let cause = format!("this LDtk level needs the tilesets of its project, and {name}.ldtk is not beside its folder");
        Error::invalid(cause).with_fix("name the project, as PROJECT.ldtk#LEVEL")
    })
}
