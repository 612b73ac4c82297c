//! Sheets of equal cells.

use serde::Serialize;

use super::{ReadOptions, Slicing};
use crate::error::{Error, Result};
use crate::limits;
use crate::mask::Region;

/// Equal cells in reading order. Margin and spacing mean what they do in Tiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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
#[non_exhaustive]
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

impl Grid {
    /// The grid that `options` spell out for an image of `size`, if they do.
    pub(super) fn declared(size: (u32, u32), options: &ReadOptions) -> Result<Option<Self>> {
        let (margin, spacing) = (options.margin, options.spacing);
        match options.slicing {
            Slicing::Grid([0, _] | [_, 0]) | Slicing::Cells([0, _] | [_, 0]) => {
                Err(Error::invalid(
                    "a grid of size 0 has no cells; give --grid or --cells numbers of 1 or more",
                ))
            }
            Slicing::Grid(cell) => {
                Self::of_cells(size, cell, margin, spacing, options.max_pixels).map(Some)
            }
            Slicing::Cells(counts) => {
                let room = |axis: usize, side: u32| {
                    let gaps = i128::from(counts[axis] - 1) * i128::from(spacing[axis])
                        + 2 * i128::from(margin[axis]);
                    (i128::from(side) - gaps).max(0) as u32
                };
                let room = [room(0, size.0), room(1, size.1)];
                let cell = [room[0] / counts[0], room[1] / counts[1]];
                if cell.contains(&0) || room[0] % counts[0] != 0 || room[1] % counts[1] != 0 {
                    return Err(Error::invalid(format!(
                        "--cells {}x{} does not divide its {}x{} px evenly; give the cell's size instead, such as --grid {}x{}",
                        counts[0],
                        counts[1],
                        size.0,
                        size.1,
                        cell[0].max(1),
                        cell[1].max(1)
                    )));
                }
                Self {
                    columns: counts[0],
                    rows: counts[1],
                    cell,
                    margin,
                    spacing,
                }
                .checked(options.max_pixels)
                .map(Some)
            }
            _ => Ok(None),
        }
    }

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
        let (columns, rows) = (count(0, size.0), count(1, size.1));
        if columns == 0 || rows == 0 {
            return Err(Error::invalid(format!(
                "no {}x{} cell fits in its {}x{} px after a margin of {}x{}; give a smaller grid, or try --grid auto",
                cell[0], cell[1], size.0, size.1, margin[0], margin[1]
            )));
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

    pub(super) fn checked(self, max_pixels: u64) -> Result<Self> {
        let count = u64::from(self.columns) * u64::from(self.rows);
        limits::check_frames(
            count,
            count * u64::from(self.cell[0]) * u64::from(self.cell[1]),
            max_pixels,
        )
        .map(|()| self)
    }

    fn start(&self, axis: usize, index: u32) -> u32 {
        self.margin[axis] + index * self.cell[axis] + index * self.spacing[axis]
    }

    pub(super) fn regions(self) -> impl Iterator<Item = Region> {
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
    pub(super) fn end(&self) -> [u32; 2] {
        [(0, self.columns), (1, self.rows)].map(|(axis, count)| {
            (self.start(axis, count - 1) + self.cell[axis]).saturating_add(self.margin[axis])
        })
    }

    /// The flags that cut a sheet this way.
    pub fn flags(&self) -> String {
        let flag = |name: &str, [x, y]: [u32; 2]| match (x, y) {
            (0, 0) => String::new(),
            _ if x == y => format!(" --{name} {x}"),
            _ => format!(" --{name} {x}x{y}"),
        };
        format!(
            "--grid {}x{}{}{}",
            self.cell[0],
            self.cell[1],
            flag("margin", self.margin),
            flag("spacing", self.spacing)
        )
    }
}
