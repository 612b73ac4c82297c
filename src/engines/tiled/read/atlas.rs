//! Tiled's tilesets: one sheet, or a collection of images.

use std::path::Path;

use super::collision;
use super::map::{Map, TilesetSource};
use super::tileset::{Image, Tile, Tileset};
use crate::error::{Error, Result, list_names};
use crate::files::paths;
use crate::geometry::Rect;
use crate::mask::Region;
use crate::source::atlas::{Atlas, Entry, Page};
use crate::source::{Animation, Grid, Layout, Turn, decode};

impl Atlas {
    pub(crate) fn from_tileset(tileset: &Tileset) -> Result<Self> {
        let mut atlas = Self::default();
        atlas.layout = atlas.add_tileset(tileset, 0)?;
        Ok(atlas)
    }

    /// The tilesets that the map at `path` embeds. A tile's id is its number in the map, less one.
    pub(crate) fn from_map(path: &Path) -> Result<Self> {
        let mut atlas = Self::default();
        let mut layouts = Vec::new();
        let mut files = Vec::new();
        for (first_number, source) in Map::read(path)?.tilesets {
            match source {
                TilesetSource::File(file) => files.push(file.display().to_string()),
                TilesetSource::Embedded(tileset) => {
                    let tileset = tileset?;
                    let layout = atlas.add_tileset(&tileset, first_number - 1);
                    let place = format!("tileset \"{}\"", tileset.name);
                    layouts.push(layout.map_err(|error| error.at(place))?);
                }
            }
        }
        let others = list_names(&files);
        if layouts.is_empty() {
            let mut fix = String::from("use it as collide --scene");
            if !files.is_empty() {
                fix += &format!(", or name its tileset: {others}");
            }
            return Err(Error::invalid("this is a Tiled map that embeds no tileset").with_fix(fix));
        }
        if !files.is_empty() {
            let cause = "only the tilesets that it embeds were read";
            atlas.warn(path, format!("{cause}; name the others too: {others}"));
        }
        if let [only] = &mut layouts[..] {
            atlas.layout = only.take();
        }
        Ok(atlas)
    }

    /// Its tiles' ids count from `first_id`. Returns the layout of a sheet.
    fn add_tileset(&mut self, tileset: &Tileset, first_id: u32) -> Result<Option<Layout>> {
        self.is_tileset = true;
        let stem = &tileset.stem;
        let first_entry = self.entries.len();
        let mut ids = Vec::new();
        let mut layout = None;
        if let Some(image) = &tileset.image {
            layout = Some(self.add_sheet(tileset, image)?);
            ids.extend(0..(self.entries.len() - first_entry) as u32);
        } else {
            for (&id, tile) in &tileset.tiles {
                let Some(image) = &tile.image else { continue };
                let name = format!("{stem}_{id}");
                let entry = self.image_tile(&name, tile, image);
                self.add_entry(&name, entry);
                ids.push(id);
            }
        }
        for (entry, id) in self.entries[first_entry..].iter_mut().zip(&ids) {
            entry.tile_id = Some(first_id.saturating_add(*id));
        }

        let entry_of = |id: u32| Some(first_entry + ids.binary_search(&id).ok()?);

        for (&id, tile) in &tileset.tiles {
            let Some(index) = entry_of(id) else { continue };
            let plane = collision::Plane::of(tileset, self.entries[index].stored.h);
            let shapes = tile.collision.iter().map(|object| plane.shape_of(object));
            self.objects_without_area += shapes.filter(Option::is_none).count();
            self.entries[index].hitboxes = plane.hitboxes(&tile.collision);
            // Steps that name a tile that is not there are left out.
            let steps = tile
                .animation
                .iter()
                .filter_map(|&(id, duration)| Some((entry_of(id)?, duration)));
            self.add_tile_animation(format!("{stem}_{id}"), steps);
        }

        Ok(layout)
    }

    fn add_sheet(&mut self, tileset: &Tileset, image: &Image) -> Result<Layout> {
        let (page, size) = self
            .add_tiled_page(image)
            .map_err(|error| error.at("its image"))?;
        let [margin, spacing] = [[tileset.margin; 2], [tileset.spacing; 2]];
        let grid = Grid::of_cells(size, tileset.tile_size, margin, spacing, u64::MAX)?;
        for (id, region) in grid.regions().enumerate() {
            let name = format!("{}_{id}", tileset.stem);
            self.entries
                .push(Entry::new(name, page, region.into(), Turn::Upright));
        }
        Ok(Layout::declared(size, Some(grid)))
    }

    /// A tile of a collection. A whole image goes by its own name, and a part of one by `name`.
    fn image_tile(&mut self, name: &str, tile: &Tile, image: &Image) -> Result<Entry> {
        let (page, size) = self.add_tiled_page(image)?;
        // The size that the file remembers goes stale when the image is redrawn. So a part that was
        // the whole image then means the whole image now.
        let was_whole = Rect::new(0.0, 0.0, image.size.x, image.size.y);
        let (name, stored) = match tile.part.filter(|&part| part != was_whole) {
            Some(part) => (name.into(), part),
            None => (paths::stem(&image.path), Region::whole(size).into()),
        };
        Ok(Entry::new(name, page, stored, Turn::Upright))
    }

    /// Each step is an entry's index and its milliseconds.
    fn add_tile_animation(&mut self, name: String, steps: impl Iterator<Item = (usize, u32)>) {
        let mut animation = Animation::new(name, []);
        for (index, duration) in steps {
            self.entries[index].duration = Some(duration);
            animation.frames.push(index);
            animation.durations.push(duration.into());
        }
        self.animations.push(animation);
    }

    /// Returns the page's number and its true size. Tiles in a row that share an image share a
    /// page. An image that cannot be read is a page all the same, so that no output replaces it.
    fn add_tiled_page(&mut self, image: &Image) -> Result<(usize, (u32, u32))> {
        if self
            .pages
            .last()
            .is_none_or(|last| last.image != image.path || last.color_key != image.color_key)
        {
            self.pages.push(Page {
                image: image.path.clone(),
                color_key: image.color_key,
                declared_size: None,
            });
        }
        Ok((self.pages.len() - 1, decode::dimensions(&image.path)?))
    }
}
