//! A sheet as a tileset that cuts the same image the same way.

use super::animations::animation_elements;
use super::generated::{Generated, set_image};
use crate::engines::writer::{Output, Subject};
use crate::files::paths;
use crate::mask::Solid;
use crate::source::Grid;

/// The image formats that every build of Tiled reads.
const READABLE: [&str; 5] = ["png", "bmp", "gif", "jpg", "jpeg"];

pub(crate) struct Sheet<'a> {
    subject: &'a Subject,
    size: (u32, u32),
    grid: Grid,
}

impl<'a> Sheet<'a> {
    /// `None` unless the art is a sheet that Tiled can read and would cut into the same cells.
    pub(crate) fn of(subject: &'a Subject, solid: &Solid) -> Option<Self> {
        let layout = subject.art.layout.as_ref()?;
        let grid = layout.grid?;
        // Tiled has one margin and one spacing for both axes, and takes as many cells as fit.
        let has_even_gutters =
            grid.margin[0] == grid.margin[1] && grid.spacing[0] == grid.spacing[1];
        let as_tiled_cuts =
            Grid::of_cells(layout.size, grid.cell, grid.margin, grid.spacing, u64::MAX);
        let is_readable = READABLE.contains(&paths::extension(&subject.art.file).as_str());
        // Tiled clears one exact colour at most.
        (is_readable && !solid.has_complex_keys() && has_even_gutters && as_tiled_cuts == Ok(grid))
            .then_some(Self {
                subject,
                size: layout.size,
                grid,
            })
    }

    pub(super) fn write(&self, mut set: Generated<'a>, output: &mut Output) {
        let Subject { art, sprite, .. } = self.subject;
        let grid = self.grid;
        let count = sprite.frames.len() as u32;
        let root = &mut set.root;
        root.set("tilewidth", grid.cell[0]);
        root.set("tileheight", grid.cell[1]);
        root.set_unless("spacing", &grid.spacing[0].to_string(), "0");
        root.set_unless("margin", &grid.margin[0].to_string(), "0");
        root.set("tilecount", count);
        root.set("columns", grid.columns);
        let color_key = art.options().solid.color_keys.first().copied();
        set_image(root, &art.file, self.size, color_key, &set.path);
        let animations = animation_elements(sprite, &Vec::from_iter(0..count), &set.path, output);
        for (id, ((frame, entry), animation)) in (0..).zip(self.subject.frames().zip(animations)) {
            set.write_tile(id, frame, entry, animation);
        }
        let mut children = std::mem::take(&mut set.root.children);
        children.retain(|child| {
            child.name != "tile" || child.number("id") < Some(count) || !set.is_as_written(child)
        });
        set.root.children = children;
        set.finish(art.frames.iter(), output);
    }
}
