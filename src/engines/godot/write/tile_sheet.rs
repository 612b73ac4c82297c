//! The image of one source of a `TileSet`, and each frame's cell in it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use image::{RgbaImage, imageops};

use super::folders::Folders;
use super::textures::NEW_IMAGE_EXTENSION;
use crate::engines::writer::{File, FreePaths, Output, Subject};
use crate::error::{Context, Result};
use crate::files::paths;
use crate::geometry::Point;
use crate::limits;
use crate::mask::Region;
use crate::source::{Frame, Grid};

/// A column and a row.
pub(super) type Cell = [u32; 2];

pub(super) struct TileSheet {
    pub(super) image: PathBuf,
    pub(super) grid: Grid,
    /// One for each frame.
    pub(super) cells: Vec<Cell>,
}

impl TileSheet {
    /// The art's own image if Godot can cut and draw that, and otherwise a new one beside `path`. In a
    /// new one a frame keeps its `known` cell, and no other gets one that is `taken`.
    pub(super) fn new(
        subject: &Subject,
        (known, mut taken): (Vec<Option<Cell>>, HashSet<Cell>),
        path: &Path,
        free_paths: &mut FreePaths,
        output: &mut Output,
    ) -> Result<Self> {
        let frames = &subject.art.frames;
        let canvases = frames.iter().map(Frame::canvas);
        let largest = canvases.fold(Region::whole((1, 1)), Region::union);
        let cell = [largest.w, largest.h];
        let own_grid = subject.art.grid();
        let columns = own_grid
            .map(|grid| grid.columns)
            .or(taken.iter().map(|&[column, _]| column + 1).max())
            .unwrap_or(frames.len().isqrt().max(1) as u32);
        let mut in_order = (0..).map(|place: u32| [place % columns, place / columns]);
        let cells: Vec<Cell> = match own_grid {
            Some(_) => in_order.take(frames.len()).collect(),
            None if frames.len() == 1 && frames[0].is_whole_file => vec![[0, 0]],
            None => known
                .into_iter()
                .map(|cell| {
                    cell.or_else(|| in_order.find(|&cell| taken.insert(cell)))
                        .unwrap_or_default()
                })
                .collect(),
        };
        let rows = cells
            .iter()
            .chain(taken.iter().filter(|_| own_grid.is_none()))
            .map(|&[_, row]| row + 1)
            .max()
            .unwrap_or(1);
        let grid = Grid {
            columns,
            rows,
            cell,
            margin: [0; 2],
            spacing: [0; 2],
        };
        let own_image = frames[0].image_file();
        let is_cut_plainly =
            own_grid.is_some() || (frames.len() == 1 && frames[0].is_plain_image());
        if is_cut_plainly
            && frames.iter().all(|frame| frame.stored_plainly)
            && Folders::default().is_importable(own_image, path)
        {
            return Ok(Self {
                image: own_image.to_path_buf(),
                grid: own_grid.unwrap_or(grid),
                cells,
            });
        }

        let width = u64::from(columns) * u64::from(cell[0]);
        let height = u64::from(rows) * u64::from(cell[1]);
        let limit = frames[0].options.pixel_limit();
        limits::check_pixels("the sheet of its tiles", width, height, limit)
            .in_file(&subject.art.file)?;
        let stem = paths::folder_of(path).join(paths::stem(&subject.art.file));
        let image = free_paths.take(&stem, NEW_IMAGE_EXTENSION);
        let sheet = Self { image, grid, cells };
        let mut pixels = RgbaImage::new(width as u32, height as u32);
        for (frame, &[column, row]) in frames.iter().zip(&sheet.cells) {
            let [left, top] = sheet.corner_for(frame.mask.size());
            let [x, y] = [column * cell[0] + left, row * cell[1] + top].map(i64::from);
            imageops::replace(&mut pixels, &frame.picture(frame.canvas()), x, y);
        }
        output.files.push(File::image(sheet.image.clone(), &pixels));
        Ok(sheet)
    }

    /// Where a frame of this size lies in its cell. Godot centres a tile, so a smaller one is centred too.
    fn corner_for(&self, (width, height): (u32, u32)) -> [u32; 2] {
        let [across, down] = self.grid.cell;
        [
            across.saturating_sub(width) / 2,
            down.saturating_sub(height) / 2,
        ]
    }

    /// The middle of the cell, on the canvas of a frame of this size.
    pub(super) fn center_for(&self, size: (u32, u32)) -> Point {
        Point::from(self.grid.cell.map(f64::from)) * 0.5
            - Point::from(self.corner_for(size).map(f64::from))
    }
}
