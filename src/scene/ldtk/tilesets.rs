//! The art of an LDtk project. An image is read when a tile of it is first needed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::sync::Arc;

use super::project::Tileset;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::geometry::Rect;
use crate::options::ReadOptions;
use crate::scene::SceneOptions;
use crate::scene::level::TileArt;
use crate::scene::pending::PendingScene;
use crate::source::atlas::{Entry as AtlasEntry, Sheet};
use crate::source::{Source, SourceKind, Turn};

pub(super) struct Tilesets<'a> {
    definitions: &'a [Tileset],
    project_file: &'a Path,
    read: Arc<ReadOptions>,
    /// By the tileset's uid.
    sheets: HashMap<i64, Sheet>,
    /// By the tileset's uid and the region of its image.
    parts: HashMap<(i64, [u32; 4]), TileArt>,
}

impl<'a> Tilesets<'a> {
    pub(super) fn new(
        definitions: &'a [Tileset],
        project_file: &'a Path,
        options: &'a SceneOptions,
    ) -> Self {
        Self {
            definitions,
            project_file,
            read: options.loader.flag_options().into(),
            sheets: HashMap::new(),
            parts: HashMap::new(),
        }
    }

    fn with_image(&self, uid: i64) -> Option<(&'a Tileset, &'a str)> {
        let tileset = self.definitions.iter().find(|tileset| tileset.uid == uid)?;
        Some((tileset, tileset.rel_path.as_deref()?))
    }

    pub(super) fn has_image(&self, uid: i64) -> bool {
        self.with_image(uid).is_some()
    }

    /// The tile at this corner, and its side. `None` if the layer's tileset has no image file.
    pub(super) fn tile(
        &mut self,
        uid: Option<i64>,
        corner: [i32; 2],
        scene: &mut PendingScene,
    ) -> Result<Option<(TileArt, u32)>> {
        let (Some((tileset, _)), [Ok(x), Ok(y)]) = (
            uid.and_then(|uid| self.with_image(uid)),
            corner.map(u32::try_from),
        ) else {
            return Ok(None);
        };
        let side = tileset.tile_grid_size;
        self.part(tileset.uid, [x, y, side, side], scene)
            .map(|art| Some((art, side)))
    }

    pub(super) fn part(
        &mut self,
        uid: i64,
        region: [u32; 4],
        scene: &mut PendingScene,
    ) -> Result<TileArt> {
        if let Some(&art) = self.parts.get(&(uid, region)) {
            return Ok(art);
        }
        let unknown =
            || Error::invalid("a tile has no tileset").with_fix("save the project again from LDtk");
        let (tileset, written) = self.with_image(uid).ok_or_else(unknown)?;
        let sheet = match self.sheets.entry(uid) {
            Entry::Occupied(sheet) => sheet.into_mut(),
            Entry::Vacant(place) => {
                let image = paths::beside(self.project_file, written);
                place.insert(Sheet::read(&image, &self.read)?)
            }
        };
        let id = tile_id(tileset, sheet.image().width(), region);
        let name = format!("{}_{id}", tileset.identifier);
        let [x, y, w, h] = region.map(f64::from);
        let mut entry = AtlasEntry::new(name, 0, Rect { x, y, w, h }, Turn::Upright);
        entry.tile_id = Some(id);
        entry.may_overhang = true;
        let frame = sheet
            .cut_entry(&entry, &self.read)
            .map_err(|error| error.at_frame(&entry.name))?;
        let mut source = Source::new(&frame.file, SourceKind::Tileset);
        source.frames.push(frame);
        let (_, art) = scene
            .add_tiles(source, &self.read)?
            .pop()
            .ok_or_else(unknown)?;
        self.parts.insert((uid, region), art);
        Ok(art)
    }
}

/// LDtk's number for the tile at the region's corner. It counts a column that is cut short.
fn tile_id(tileset: &Tileset, image_width: u32, [x, y, ..]: [u32; 4]) -> u32 {
    let pitch = tileset
        .tile_grid_size
        .saturating_add(tileset.spacing)
        .max(1);
    let columns = image_width
        .saturating_sub(tileset.padding.saturating_mul(2))
        .div_ceil(pitch);
    let [column, row] = [x, y].map(|at| at.saturating_sub(tileset.padding) / pitch);
    row.saturating_mul(columns).saturating_add(column)
}
