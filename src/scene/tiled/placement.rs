//! Where Tiled draws a tile.
//!
//! A tile fills a box: its own size, or a size that it is stretched to. The box hangs from an
//! anchor at the tile's position, and turns about that. The tileset may shift the picture within
//! the box.

use crate::engines::tiled::read::{Cell, Gid, Lattice, Object, Orientation, Tileset};
use crate::geometry::Point;
use crate::mask::Transform;
use crate::scene::row::Placement;

const BOTTOM_LEFT: Point = Point::new(0.0, 1.0);
const CENTER: Point = Point::new(0.5, 0.5);

/// A tile as some layer or object shows it.
pub(super) struct ShownTile<'a> {
    tileset: &'a Tileset,
    gid: Gid,
    is_hexagonal: bool,
    /// The size that it is stretched to; 0 for its own.
    size: Point,
    position: Point,
    /// The point of its box that lies at `position`, as fractions.
    anchor: Point,
    /// In degrees.
    rotation: f64,
    /// An object keeps its anchor as its origin. A cell's origin is its top-left.
    is_object: bool,
}

impl<'a> ShownTile<'a> {
    pub(super) fn in_cell(cell: &Cell, tileset: &'a Tileset, lattice: &Lattice) -> Self {
        Self {
            tileset,
            gid: cell.gid,
            is_hexagonal: lattice.orientation == Orientation::Hexagonal,
            size: if tileset.fills_cells {
                lattice.cell
            } else {
                Point::default()
            },
            position: lattice.foot_of(cell.column, cell.row),
            anchor: BOTTOM_LEFT,
            rotation: 0.0,
            is_object: false,
        }
    }

    pub(super) fn as_object(object: &Object, tileset: &'a Tileset, lattice: &Lattice) -> Self {
        Self {
            tileset,
            gid: object.gid,
            is_hexagonal: lattice.orientation == Orientation::Hexagonal,
            size: object.size,
            position: lattice.project(object.position),
            anchor: tileset.anchor.unwrap_or(lattice.usual_anchor()),
            rotation: object.rotation,
            is_object: true,
        }
    }

    /// `own_size` is that of the tile's picture.
    pub(super) fn placement(&self, own_size: Point, layer_offset: Point) -> Placement {
        let or_own = |stretched: f64, own: f64| if stretched == 0.0 { own } else { stretched };
        let size = Point::new(
            or_own(self.size.x, own_size.x),
            or_own(self.size.y, own_size.y),
        );
        let mut scale = size.unscaled(own_size);
        if self.tileset.keeps_aspect {
            let smaller = scale.x.min(scale.y);
            scale = Point::new(smaller, smaller);
        }
        let drawn = own_size.scaled(scale);

        // From the position to the drawn top-left corner, before rotation.
        let corner =
            self.tileset.offset.scaled(scale) + (size - drawn) * 0.5 - self.anchor.scaled(size);

        let mut transform = Transform {
            origin: Point::default(),
            flip_x: self.gid.flips_x(),
            flip_y: self.gid.flips_y(),
            scale,
            rotation: self.rotation,
        };
        let to_origin = if self.is_hexagonal && self.gid.hexagonal_turn() != 0.0 {
            transform.origin = CENTER;
            transform.rotation += self.gid.hexagonal_turn();
            corner + drawn * 0.5
        } else if self.gid.flips_diagonally() {
            // Swapping the axes is a flip and a quarter turn. The box keeps its bottom-left corner,
            // and the picture stays in the middle of it.
            transform.origin = BOTTOM_LEFT;
            transform.flip_x = self.gid.flips_y();
            transform.flip_y = !self.gid.flips_x();
            transform.rotation += 90.0;
            let slack = size - drawn;
            let recentering = (slack.y - slack.x) / 2.0;
            corner + Point::new(recentering, recentering + drawn.y - drawn.x)
        } else if self.is_object {
            transform.origin = Point::new(-corner.x / drawn.x, -corner.y / drawn.y);
            Point::default()
        } else {
            corner
        };
        let turn = Point::heading(self.rotation.to_radians());
        Placement {
            position: layer_offset + self.position + to_origin.turned(turn),
            transform,
        }
    }
}
