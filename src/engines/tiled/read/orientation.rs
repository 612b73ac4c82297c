//! Where a map's cells and objects lie, in the pixels of Tiled's own picture of it.

use super::record::Record;
use crate::error::{Error, Result};
use crate::geometry::Point;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Orientation {
    Orthogonal,
    Isometric,
    Staggered,
    Hexagonal,
}

/// How a map's cells are laid out.
#[derive(Clone, Copy)]
pub(crate) struct Lattice {
    pub(crate) orientation: Orientation,
    pub(crate) cell: Point,
    rows: u32,
    /// Whether every other column is shifted, and not every other row.
    staggers_columns: bool,
    staggers_even: bool,
    /// In px, of a hexagon's two sides that run along the staggered axis.
    side_length: f64,
    /// In px, how far an oblique map shifts each row to the right and each column down.
    skew: Point,
}

impl Lattice {
    pub(crate) fn of_map(map: &Record) -> Result<Self> {
        let orientation = match map.text("orientation").as_deref() {
            Some("orthogonal" | "oblique") | None => Orientation::Orthogonal,
            Some("isometric") => Orientation::Isometric,
            Some("staggered") => Orientation::Staggered,
            Some("hexagonal") => Orientation::Hexagonal,
            Some(other) => {
                let cause = format!(
                    "the map is {other}, and only orthogonal, oblique, isometric, staggered and hexagonal maps are read"
                );
                return Err(Error::invalid(cause).with_fix("list its sprites in a CSV scene"));
            }
        };
        let size = (map.count("tilewidth")?, map.count("tileheight")?);
        if size.0 == 0 || size.1 == 0 {
            return Err(map.fault("the map has no tilewidth or no tileheight"));
        }
        let side_length = match orientation {
            Orientation::Hexagonal => map.count("hexsidelength")?,
            _ => 0,
        };
        Ok(Self {
            orientation,
            cell: Point::of_size(size),
            rows: map.count("height")?,
            staggers_columns: map.is("staggeraxis", "x"),
            staggers_even: map.is("staggerindex", "even"),
            side_length: side_length.into(),
            skew: if map.is("orientation", "oblique") {
                map.point("skewx", "skewy")?
            } else {
                Point::default()
            },
        })
    }

    /// The grid on which a tileset's collision shapes may be drawn: one diamond.
    pub(crate) fn of_diamond(cell: Point) -> Self {
        Self {
            orientation: Orientation::Isometric,
            cell,
            rows: 1,
            staggers_columns: false,
            staggers_even: false,
            side_length: 0.0,
            skew: Point::default(),
        }
    }

    /// The bottom-left corner of the box round a cell, on which its tile stands.
    pub(crate) fn foot_of(&self, column: i32, row: i32) -> Point {
        let place = Point::new(column.into(), row.into());
        match self.orientation {
            Orientation::Orthogonal => {
                self.project((place + Point::new(0.0, 1.0)).scaled(self.cell))
            }
            Orientation::Isometric => {
                let top = self.project(place * self.cell.y);
                Point::new((top.x - self.cell.x / 2.0).ceil(), top.y + self.cell.y)
            }
            Orientation::Staggered | Orientation::Hexagonal => self.staggered_foot(column, row),
        }
    }

    /// Where an object's position is drawn. An isometric map measures both axes in cell heights.
    pub(crate) fn project(&self, position: Point) -> Point {
        if self.orientation != Orientation::Isometric {
            let crosswise = Point::new(position.y / self.cell.y, position.x / self.cell.x);
            return position + self.skew.scaled(crosswise);
        }
        let Point { x: column, y: row } = position * (1.0 / self.cell.y);
        let top_corner = (f64::from(self.rows) * self.cell.x / 2.0).floor();
        Point::new(
            top_corner + (column - row) * self.cell.x / 2.0,
            (column + row) * self.cell.y / 2.0,
        )
    }

    /// Undoes [`Lattice::project`] for an isometric map.
    pub(crate) fn unproject(&self, drawn: Point) -> Point {
        let from_top = drawn - self.project(Point::default());
        let across = from_top.x * self.cell.y / self.cell.x;
        Point::new(from_top.y + across, from_top.y - across)
    }

    /// The point of a tile object that lies at its position, unless its tileset says otherwise.
    pub(crate) fn usual_anchor(&self) -> Point {
        match self.orientation {
            Orientation::Isometric => Point::new(0.5, 1.0),
            _ => Point::new(0.0, 1.0),
        }
    }

    /// A staggered map's diamonds are hexagons with two sides of no length.
    fn staggered_foot(&self, column: i32, row: i32) -> Point {
        let side = match self.staggers_columns {
            true => Point::new(self.side_length, 0.0),
            false => Point::new(0.0, self.side_length),
        };
        let slant = (self.cell - side) * 0.5;
        let slant = Point::new(slant.x.trunc(), slant.y.trunc());
        // From one column or row to the next along the staggered axis. Across it, half of that.
        let step = slant + side;
        let shift = |line: i32| f64::from((line % 2 != 0) != self.staggers_even);
        let steps = match self.staggers_columns {
            true => Point::new(column.into(), 2.0 * f64::from(row) + shift(column)),
            false => Point::new(2.0 * f64::from(column) + shift(row), row.into()),
        };
        steps.scaled(step) + Point::new(0.0, step.y + slant.y)
    }
}
