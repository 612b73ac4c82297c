//! Tiled's tilesets: one sheet, or a collection of images.

use std::path::Path;

use tiled::{Image, Tile, TileId, Tileset};

use super::collision;
use super::entry::{Atlas, Entry, Page};
use crate::error::Result;
use crate::files::paths;
use crate::geometry::Rect;
use crate::mask::Region;
use crate::source::{Animation, Grid, Layout, Turn, decode};

impl Atlas {
    /// `path` is the file that holds the tileset: a `.tsx`, or the map that embeds it.
    pub(crate) fn from_tileset(tileset: &Tileset, path: &Path) -> Result<Self> {
        let is_embedded = paths::extension(path) == "tmx";
        let stem = if is_embedded {
            tileset.name.clone()
        } else {
            paths::stem(path)
        };
        let mut tiles: Vec<(TileId, Tile)> = tileset.tiles().collect();
        tiles.sort_by_key(|(id, _)| *id);

        let mut atlas = Self {
            is_tileset: true,
            ..Self::default()
        };
        if let Some(image) = &tileset.image {
            atlas.add_sheet(tileset, image, &stem)?;
        } else {
            for (id, tile) in &tiles {
                atlas
                    .add_image_tile(*id, tile, &stem)
                    .map_err(|error| error.at(format!("tile {id}")))?;
            }
        }
        for (id, tile) in &tiles {
            let objects = tile.collision.as_ref().map(|group| group.object_data());
            if let Some(stored) = objects.and_then(collision::hitboxes) {
                atlas.tile_hitboxes.insert(*id, stored);
            }
            if let Some(steps) = &tile.animation {
                atlas.add_tile_animation(format!("{stem}_{id}"), steps);
            }
        }
        Ok(atlas)
    }

    fn add_sheet(&mut self, tileset: &Tileset, image: &Image, stem: &str) -> Result<()> {
        let (page, size) = self
            .add_tiled_page(image)
            .map_err(|error| error.at("its image"))?;
        let cell = [tileset.tile_width, tileset.tile_height];
        let grid = Grid::of_cells(
            size,
            cell,
            [tileset.margin; 2],
            [tileset.spacing; 2],
            u64::MAX,
        )?;
        for (region, id) in grid.regions().zip(0..) {
            self.add_tile(id, format!("{stem}_{id}"), page, region.into());
        }
        self.layout = Some(Layout::declared(size, Some(grid)));
        Ok(())
    }

    /// A tile of a collection, which shows a whole image or a part of one.
    fn add_image_tile(&mut self, id: TileId, tile: &Tile, stem: &str) -> Result<()> {
        let Some(image) = &tile.image else {
            return Ok(());
        };
        let (page, size) = self.add_tiled_page(image)?;
        // The size that the file remembers goes stale when the image is redrawn. So a part that was
        // the whole image then means the whole image now.
        let part = tile.image_rect.filter(|part| {
            (part.x, part.y, part.width, part.height) != (0, 0, image.width, image.height)
        });
        match part {
            Some(part) => {
                let stored = Rect::new(
                    part.x.into(),
                    part.y.into(),
                    part.width.into(),
                    part.height.into(),
                );
                self.add_tile(id, format!("{stem}_{id}"), page, stored);
            }
            None => {
                let name = paths::stem(&self.pages[page].image);
                self.add_tile(id, name, page, Region::whole(size).into());
            }
        }
        Ok(())
    }

    /// Tiles must come in the order of their ids.
    fn add_tile(&mut self, id: TileId, name: String, page: usize, stored: Rect) {
        self.entries.push(Entry {
            tile_id: Some(id),
            ..Entry::new(name, page, stored, Turn::Upright)
        });
    }

    /// Steps that name a tile that is not there are left out.
    fn add_tile_animation(&mut self, name: String, steps: &[tiled::Frame]) {
        let mut animation = Animation::new(name, []);
        for step in steps {
            if let Ok(index) = self
                .entries
                .binary_search_by_key(&Some(step.tile_id), |entry| entry.tile_id)
            {
                self.entries[index].duration = Some(step.duration);
                animation.frames.push(index);
                animation.durations.push(step.duration);
            }
        }
        self.animations.push(animation);
    }

    /// Returns the page's number and its true size. Tiles in a row that share an image share a
    /// page.
    fn add_tiled_page(&mut self, image: &Image) -> Result<(usize, (u32, u32))> {
        let path = paths::resolve_joined(&image.source);
        let size = decode::dimensions(&path)?;
        if self.pages.last().is_none_or(|last| last.image != path) {
            let color_key = image
                .transparent_colour
                .map(|key| [key.red, key.green, key.blue]);
            self.pages.push(Page {
                image: path,
                color_key,
            });
        }
        Ok((self.pages.len() - 1, size))
    }
}
