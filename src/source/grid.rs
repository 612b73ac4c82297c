//! Sheets of equal cells.

use itertools::Itertools;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::limits;
use crate::mask::Region;
use crate::options::{ReadOptions, Slicing};

/// Equal cells in reading order. Margin and spacing mean what they do in Tiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Grid {
    /// Cells across.
    pub columns: u32,
    /// Cells down.
    pub rows: u32,
    /// A cell's width and height.
    pub cell: [u32; 2],
    /// The border before the first cell, along x and y.
    pub margin: [u32; 2],
    /// The gap between cells, along x and y.
    pub spacing: [u32; 2],
}

/// How a sheet was cut.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The image's width and height.
    pub size: (u32, u32),
    /// `None` if it was cut into islands.
    pub grid: Option<Grid>,
    /// False when [`Slicing::Auto`] was in doubt.
    pub confident: bool,
    /// The next likeliest grids, when in doubt.
    pub runners_up: Vec<Grid>,
}

impl Layout {
    /// A layout that was given, not guessed.
    pub(crate) fn declared(size: (u32, u32), grid: Option<Grid>) -> Self {
        Self {
            size,
            grid,
            confident: true,
            runners_up: Vec::new(),
        }
    }
}

/// A size as people write it: `16x24`.
fn written([x, y]: [u32; 2]) -> String {
    format!("{x}x{y}")
}

impl Grid {
    /// The grid that `options` spell out for an image of `size`, if they do.
    pub(crate) fn declared(size: (u32, u32), options: &ReadOptions) -> Result<Option<Self>> {
        let grid = match options.slicing {
            Slicing::Grid([0, _] | [_, 0]) | Slicing::Cells([0, _] | [_, 0]) => {
                let fix = "give --grid or --cells numbers of 1 or more";
                return Err(Error::invalid("a grid of size 0 has no cells").with_fix(fix));
            }
            Slicing::Grid(cell) => Self::of_cells(
                size,
                cell,
                options.margin,
                options.spacing,
                options.pixel_limit(),
            )?,
            Slicing::Cells(counts) => Self::of_counts(size, counts, options)?,
            _ => return Ok(None),
        };
        Ok(Some(grid))
    }

    /// So many columns and rows, which must fill the image within its margins exactly.
    fn of_counts(size: (u32, u32), counts: [u32; 2], options: &ReadOptions) -> Result<Self> {
        let ReadOptions {
            margin, spacing, ..
        } = *options;
        let sides = <[u32; 2]>::from(size);
        // What is left of each side for the cells themselves.
        let room = [0, 1].map(|axis| {
            let gaps = i128::from(counts[axis] - 1) * i128::from(spacing[axis])
                + 2 * i128::from(margin[axis]);
            (i128::from(sides[axis]) - gaps).max(0) as u32
        });
        let cell = [0, 1].map(|axis| room[axis] / counts[axis]);
        if (0..2).any(|axis| cell[axis] == 0 || cell[axis] * counts[axis] != room[axis]) {
            let cause = format!(
                "--cells {} does not divide its {} px evenly",
                written(counts),
                written(sides)
            );
            let nearest = format!("--grid {}", written(cell.map(|side| side.max(1))));
            return Err(Error::invalid(cause)
                .with_fix(format!("give the cell's size instead, such as {nearest}")));
        }
        let [columns, rows] = counts;
        Self {
            columns,
            rows,
            cell,
            margin,
            spacing,
        }
        .checked(options.pixel_limit())
    }

    /// As many cells of one size as fit. As in Tiled, no margin is needed after the last.
    pub(crate) fn of_cells(
        size: (u32, u32),
        cell: [u32; 2],
        margin: [u32; 2],
        spacing: [u32; 2],
        max_pixels: u64,
    ) -> Result<Self> {
        let count = |axis: usize, side: u32| {
            let room =
                (u64::from(side) + u64::from(spacing[axis])).saturating_sub(margin[axis].into());
            if cell[axis] == 0 {
                0
            } else {
                (room / (u64::from(cell[axis]) + u64::from(spacing[axis]))) as u32
            }
        };
        let columns = count(0, size.0);
        let rows = count(1, size.1);
        if columns == 0 || rows == 0 {
            let [cell, size, margin] = [cell, size.into(), margin].map(written);
            let cause = format!("no {cell} cell fits in its {size} px after a margin of {margin}");
            return Err(Error::invalid(cause).with_fix("give a smaller grid, or try --grid auto"));
        }
        Self {
            columns,
            rows,
            cell,
            margin,
            spacing,
        }
        .checked(max_pixels)
    }

    /// Fails if the grid has too many cells, or too many pixels in them.
    pub(crate) fn checked(self, max_pixels: u64) -> Result<Self> {
        let count = self.count();
        let [width, height] = self.cell.map(u64::from);
        limits::check_frames(count, count * width * height, max_pixels)?;
        Ok(self)
    }

    /// How many cells it has.
    pub(crate) fn count(self) -> u64 {
        u64::from(self.columns) * u64::from(self.rows)
    }

    fn start(&self, axis: usize, index: u32) -> u32 {
        self.margin[axis] + index * self.cell[axis] + index * self.spacing[axis]
    }

    /// The cells, in reading order.
    pub(crate) fn regions(self) -> impl Iterator<Item = Region> {
        let places =
            (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| (column, row)));
        places.map(move |(column, row)| Region {
            x: self.start(0, column),
            y: self.start(1, row),
            w: self.cell[0],
            h: self.cell[1],
        })
    }

    /// Where the last cell and its margin end, along x and y.
    pub(crate) fn end(&self) -> [u32; 2] {
        [(0, self.columns), (1, self.rows)].map(|(axis, count)| {
            (self.start(axis, count - 1) + self.cell[axis]).saturating_add(self.margin[axis])
        })
    }

    /// The flags that cut a sheet this way.
    pub fn flags(&self) -> String {
        let mut flags = self
            .keys()
            .into_iter()
            .map(|(key, value)| format!("--{key} {value}"));
        flags.join(" ")
    }

    /// Makes `options` cut a sheet this way, and notes that no flag or rule said so.
    pub(crate) fn pin(self, options: &mut ReadOptions) {
        options.slicing = Slicing::Grid(self.cell);
        options.margin = self.margin;
        options.spacing = self.spacing;
        options.is_grid_found = true;
    }

    /// The options that cut a sheet this way, with their values.
    pub(crate) fn keys(&self) -> Vec<(&'static str, String)> {
        let mut keys = vec![("grid", written(self.cell))];
        for (key, [x, y]) in [("margin", self.margin), ("spacing", self.spacing)] {
            if x != y {
                keys.push((key, written([x, y])));
            } else if x != 0 {
                keys.push((key, x.to_string()));
            }
        }
        keys
    }
}
