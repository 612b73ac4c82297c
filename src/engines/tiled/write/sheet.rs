//! A sheet as a tileset that cuts the same image the same way.

use std::path::PathBuf;

use super::animations::animation_elements;
use super::syntax::{alignment, image, shapes, tileset};
use crate::engines::writer::{Job, Output, Subject};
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

    pub(crate) fn write(&self, job: &Job, path: PathBuf, output: &mut Output) {
        let Subject { art, sprite, .. } = self.subject;
        let color_key = art.options().solid.color_keys.first().copied();
        let mut content = format!(" {}", image(&art.file, self.size, color_key, &path));
        let count = sprite.frames.len();
        let animations = animation_elements(sprite, &Vec::from_iter(0..count), &path, output);
        for (id, (entry, animation)) in sprite.frames.iter().zip(animations).enumerate() {
            let tile = shapes(entry) + &animation;
            if !tile.is_empty() {
                content += &format!(" <tile id=\"{id}\">\n{tile} </tile>\n");
            }
        }
        let Grid {
            columns,
            cell,
            margin: [margin, _],
            spacing: [spacing, _],
            ..
        } = self.grid;
        let gutters = format!("spacing=\"{spacing}\" margin=\"{margin}\"");
        let aligned = alignment(job, art.frames.iter(), &path, output);
        let attributes = format!("{gutters} tilecount=\"{count}\" columns=\"{columns}\"{aligned}");
        output
            .files
            .push(tileset(path, cell, &attributes, &content));
    }
}
