//! Tiled's maps, tilesets and templates, in XML or JSON, from any version.
//!
//! Only what places a tile or makes a hitbox is read. A fault in a part that may go unused, such as
//! a hidden layer or a spare tileset, is kept as that part's `Result` until someone asks for it.

mod atlas;
mod cells;
mod collision;
mod map;
mod object;
mod orientation;
mod record;
mod tileset;

pub(crate) use cells::{Cell, Gid};
pub(crate) use collision::{FURTHER_HITBOX_CLASS, Plane};
pub(crate) use map::{Layer, LayerContent, Map, TilesetSource};
pub(crate) use object::Object;
pub(crate) use orientation::{Lattice, Orientation};
pub(crate) use record::{FileKind, kind_of};
pub(crate) use tileset::{ALIGNMENTS, Tileset};
