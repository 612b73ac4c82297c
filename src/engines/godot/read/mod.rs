//! A Godot game's own hitboxes, on the frames of the sprites that they stand for.
//!
//! `library` reads the files, and `tree` puts a scene together from them. `pairing` finds each
//! collision shape's sprite. `clips` finds the animations, `stage` plays them, and `pose` says
//! what shows at one moment.
//! `scene` gathers all that as sprite nodes, as `tiles` does for a `TileSet`. Nothing is ever run, and
//! `doubts` says which shapes cannot be judged for that.

mod clip;
mod clips;
mod doubts;
mod library;
mod pairing;

mod pictures;
mod pose;
mod scene;
mod sheets;
mod sprite_frames;
mod stage;
mod tiles;
mod track;
mod tree;
mod value;

pub(crate) use clips::Clips;
pub(crate) use library::{Library, PROJECT_FILE, size_limit};
pub(crate) use sheets::{Content, SheetUses};
pub(crate) use sprite_frames::read_sprite_frames;
pub(crate) use tiles::{Tile, TileSource};
pub(crate) use tree::{Node, NodeId, Tree};
