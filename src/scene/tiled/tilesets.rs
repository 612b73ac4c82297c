//! A map's tilesets. Each is read when a tile of it is first needed, so a broken one that is not
//! used does no harm.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::engines::tiled::read::{Gid, Tileset, TilesetSource};
use crate::error::{Error, Result};
use crate::files::{mentioned_files, paths};
use crate::scene::SceneOptions;
use crate::scene::level::TileArt;
use crate::scene::pending::PendingScene;
use crate::source::atlas::Atlas;

pub(super) struct FoundTile {
    pub(super) tileset: Rc<Tileset>,
    /// Within the tileset.
    pub(super) id: u32,
    pub(super) art: TileArt,
}

struct Slot {
    /// `None` if it is embedded.
    file: Option<PathBuf>,
    /// `None` until its file is read.
    tileset: Option<Result<Rc<Tileset>>>,
    /// By id, once its images are read. A tile whose own image is at fault has that error.
    tiles: Option<HashMap<u32, Result<TileArt>>>,
}

pub(super) struct Tilesets<'a> {
    options: &'a SceneOptions,
    /// The map's own come first, and then those that only templates name.
    slots: Vec<Slot>,
    /// The number of the first tile of each of the map's own.
    first_numbers: Vec<u32>,
    /// For the tilesets of templates, by their paths as those give them.
    slot_of_file: HashMap<PathBuf, usize>,
}

impl<'a> Tilesets<'a> {
    pub(super) fn new(sources: Vec<(u32, TilesetSource)>, options: &'a SceneOptions) -> Self {
        let slot = |(first_number, source)| {
            let (file, tileset) = match source {
                TilesetSource::File(path) => (Some(path), None),
                TilesetSource::Embedded(tileset) => (None, Some(tileset.map(Rc::from))),
            };
            (
                first_number,
                Slot {
                    file,
                    tileset,
                    tiles: None,
                },
            )
        };
        let (first_numbers, slots) = sources.into_iter().map(slot).unzip();
        Self {
            options,
            slots,
            first_numbers,
            slot_of_file: HashMap::new(),
        }
    }

    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.slots
            .iter()
            .filter_map(|slot| slot.file.clone())
            .collect()
    }

    /// `None` if there is no such tile. `of_template` is the tileset in which `gid` counts, with
    /// its first number, if that is none of the map's.
    pub(super) fn find(
        &mut self,
        gid: Gid,
        of_template: Option<&(PathBuf, u32)>,
        scene: &mut PendingScene,
    ) -> Result<Option<FoundTile>> {
        let reached = self
            .first_numbers
            .partition_point(|&first| first <= gid.number());
        let (index, first_number) = match (of_template, reached.checked_sub(1)) {
            (Some((file, first_number)), _) => (self.slot_for(file, scene), *first_number),
            (None, Some(index)) => (index, self.first_numbers[index]),
            (None, None) => return Ok(None),
        };
        let Some(id) = gid.number().checked_sub(first_number) else {
            return Ok(None);
        };
        let slot = &mut self.slots[index];
        let read = || Tileset::read(slot.file.as_deref().unwrap_or(Path::new(""))).map(Rc::new);
        let tileset = slot.tileset.get_or_insert_with(read).clone()?;
        let in_tileset = |error: Error| error.at(format!("tileset \"{}\"", tileset.name));
        let tiles = match &mut slot.tiles {
            Some(tiles) => tiles,
            unread => unread.insert(read_tiles(&tileset, self.options, scene).map_err(in_tileset)?),
        };
        let art = tiles.get(&id).cloned().transpose().map_err(in_tileset)?;
        Ok(art.map(|art| FoundTile { tileset, id, art }))
    }

    /// Templates reach the map's tileset files again, by other paths.
    fn slot_for(&mut self, file: &Path, scene: &mut PendingScene) -> usize {
        if let Some(&index) = self.slot_of_file.get(file) {
            return index;
        }
        let identity = Some(paths::identity(file));
        let is_same = |slot: &Slot| slot.file.as_deref().map(paths::identity) == identity;
        let index = self
            .slots
            .iter()
            .position(is_same)
            .unwrap_or(self.slots.len());
        if index == self.slots.len() {
            self.slots.push(Slot {
                file: Some(file.into()),
                tileset: None,
                tiles: None,
            });
            scene.files.push(file.into());
            scene.files.extend(mentioned_files(file));
        }
        self.slot_of_file.insert(file.into(), index);
        index
    }
}

fn read_tiles(
    tileset: &Tileset,
    options: &SceneOptions,
    scene: &mut PendingScene,
) -> Result<HashMap<u32, Result<TileArt>>> {
    let options = options.loader.options_for(&tileset.file)?;
    let mut source = Atlas::from_tileset(tileset)?.cut(&tileset.file, &options)?;
    let faults = std::mem::take(&mut source.faults);
    let mut tiles = HashMap::new();
    for (index, (id, art)) in scene.add_tiles(source, &options)?.into_iter().enumerate() {
        let tile = faults.get(&index).cloned().map_or(Ok(art), Err);
        tiles.extend(id.map(|id| (id, tile)));
    }
    Ok(tiles)
}
