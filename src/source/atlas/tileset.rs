//! Tiled's tilesets: one sheet, or a collection of images.

use std::path::Path;

use super::{Atlas, Entry, Page};
use crate::error::Result;
use crate::files::paths;
use crate::geometry::Rect;
use crate::source::{Animation, Grid, Layout, Turn, decode};

impl Atlas {
    /// `path` is the file that holds the tileset: a `.tsx`, or the map that embeds it.
    pub(crate) fn from_tileset(tileset: &tiled::Tileset, path: &Path) -> Result<Self> {
        let mut atlas = Self {
            is_tileset: true,
            ..Self::default()
        };
        let stem = if paths::extension(path) == "tmx" {
            tileset.name.clone()
        } else {
            paths::stem(path)
        };
        let mut tiles: Vec<_> = tileset.tiles().collect();
        tiles.sort_by_key(|(id, _)| *id);
        if let Some(image) = &tileset.image {
            let (page, size) = atlas
                .add_tiled_page(image)
                .map_err(|error| error.at("its image"))?;
            let (cell, margin, spacing) = (
                [tileset.tile_width, tileset.tile_height],
                [tileset.margin; 2],
                [tileset.spacing; 2],
            );
            let grid = Grid::of_cells(size, cell, margin, spacing, u64::MAX)?;
            atlas
                .entries
                .extend(grid.regions().zip(0..).map(|(region, id)| Entry {
                    tile_id: Some(id),
                    ..Entry::new(format!("{stem}_{id}"), page, region.into(), Turn::Upright)
                }));
            atlas.layout = Some(Layout {
                size,
                grid: Some(grid),
                confident: true,
                runners_up: Vec::new(),
            });
        } else {
            for (id, tile, image) in tiles
                .iter()
                .filter_map(|(id, tile)| Some((*id, tile, tile.image.as_ref()?)))
            {
                let (page, (width, height)) = atlas
                    .add_tiled_page(image)
                    .map_err(|error| error.at(format!("tile {id}")))?;
                let whole = Rect {
                    x: 0.0,
                    y: 0.0,
                    w: width.into(),
                    h: height.into(),
                };
                // The size that the file remembers goes stale when the image is redrawn.
                let part = tile.image_rect.filter(|part| {
                    (part.x, part.y, part.width, part.height) != (0, 0, image.width, image.height)
                });
                let stored = part.map_or(whole, |part| Rect {
                    x: part.x.into(),
                    y: part.y.into(),
                    w: part.width.into(),
                    h: part.height.into(),
                });
                let name = if part.is_some() {
                    format!("{stem}_{id}")
                } else {
                    paths::stem(&atlas.pages[page].image)
                };
                atlas.entries.push(Entry {
                    tile_id: Some(id),
                    ..Entry::new(name, page, stored, Turn::Upright)
                });
            }
        }
        for (id, steps) in tiles
            .iter()
            .filter_map(|(id, tile)| Some((id, tile.animation.as_ref()?)))
        {
            let mut frames = Vec::new();
            for step in steps {
                if let Ok(index) = atlas
                    .entries
                    .binary_search_by_key(&Some(step.tile_id), |entry| entry.tile_id)
                {
                    atlas.entries[index].duration = Some(step.duration);
                    frames.push(index);
                }
            }
            atlas
                .animations
                .push(Animation::new(format!("{stem}_{id}"), frames));
        }
        Ok(atlas)
    }

    fn add_tiled_page(&mut self, image: &tiled::Image) -> Result<(usize, (u32, u32))> {
        let path = image.source.to_str().map_or_else(
            || image.source.clone(),
            |written| paths::resolve(Path::new(""), written),
        );
        let size = decode::dimensions(&path)?;
        if self.pages.last().is_none_or(|last| last.image != path) {
            self.pages.push(Page {
                image: path,
                color_key: image
                    .transparent_colour
                    .map(|key| [key.red, key.green, key.blue]),
            });
        }
        Ok((self.pages.len() - 1, size))
    }
}
