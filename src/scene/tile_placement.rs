//! Where Tiled draws a tile.
//!
//! A tile fills a box: its own size, or a size that it is stretched to. The box hangs from an
//! anchor at the tile's position, and turns about that. The tileset may shift the picture within
//! the box.

use tiled::{FillMode, ObjectAlignment, Tileset};

use super::row::Placement;
use crate::geometry::Point;
use crate::mask::Transform;

pub(super) const BOTTOM_LEFT: Point = Point::new(0.0, 1.0);

/// A tile as some layer or object shows it.
pub(super) struct ShownTile<'a> {
    pub(super) tileset: &'a Tileset,
    pub(super) id: u32,
    pub(super) flip_x: bool,
    pub(super) flip_y: bool,
    /// Whether x and y are swapped, which with the flips makes quarter turns.
    pub(super) flip_diagonal: bool,
    /// The size that it is stretched to; 0 for its own.
    pub(super) size: Point,
    pub(super) position: Point,
    /// The point of its box that lies at `position`, as fractions.
    pub(super) anchor: Point,
    /// In degrees.
    pub(super) rotation: f64,
    /// An object keeps its anchor as its origin. A cell's origin is its top-left.
    pub(super) is_object: bool,
}

impl ShownTile<'_> {
    /// `own_size` is that of the tile's picture.
    pub(super) fn placement(&self, own_size: Point, layer_offset: Point) -> Placement {
        let or_own = |stretched: f64, own: f64| if stretched == 0.0 { own } else { stretched };
        let size = Point::new(
            or_own(self.size.x, own_size.x),
            or_own(self.size.y, own_size.y),
        );
        let mut scale = Point::new(size.x / own_size.x, size.y / own_size.y);
        if self.tileset.fill_mode == FillMode::PreserveAspectFit {
            let smaller = scale.x.min(scale.y);
            scale = Point::new(smaller, smaller);
        }
        let drawn = own_size.scaled(scale);
        let tile_offset = Point::new(self.tileset.offset_x.into(), self.tileset.offset_y.into());
        // From the position to the drawn top-left corner, before rotation.
        let corner = tile_offset.scaled(scale) + (size - drawn) * 0.5 - self.anchor.scaled(size);

        let mut transform = Transform {
            origin: Point::default(),
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            scale,
            rotation: self.rotation,
        };
        let to_origin = if self.flip_diagonal {
            // Swapping the axes is a flip and a quarter turn. The tile keeps its bottom-left
            // corner.
            transform.origin = BOTTOM_LEFT;
            transform.flip_x = self.flip_y;
            transform.flip_y = !self.flip_x;
            transform.rotation += 90.0;
            corner + Point::new(0.0, drawn.y - drawn.x)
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

/// An object's anchor, as fractions of its box.
pub(super) fn anchor(alignment: ObjectAlignment) -> Point {
    match alignment {
        ObjectAlignment::TopLeft => Point::new(0.0, 0.0),
        ObjectAlignment::Top => Point::new(0.5, 0.0),
        ObjectAlignment::TopRight => Point::new(1.0, 0.0),
        ObjectAlignment::Left => Point::new(0.0, 0.5),
        ObjectAlignment::Center => Point::new(0.5, 0.5),
        ObjectAlignment::Right => Point::new(1.0, 0.5),
        ObjectAlignment::Bottom => Point::new(0.5, 1.0),
        ObjectAlignment::BottomRight => Point::new(1.0, 1.0),
        _ => BOTTOM_LEFT,
    }
}
