//! A Godot game's own hitboxes, on the frames of the sprites that they stand for.
//!
//! `library` reads the files, and `tree` puts a scene together from them. `pairing` finds each
//! collision shape's sprite. `clips` plays the animations, and `pose` says what shows at one moment.
//! `scene` gathers all that as [`Figure`]s, as `tiles` does for a `TileSet`. Nothing is ever run.

mod clips;
mod figure;
mod frames;
mod library;
mod pairing;
mod pictures;
mod pose;
mod scene;
mod tiles;
mod tree;
mod value;

pub(crate) use figure::{Body, Figure, Moment, Placed, Purpose, Take};
pub(super) use frames::read;
pub(crate) use library::Library;
pub(super) use pictures::{Texture, animations_in};
pub(crate) use pose::Collider;
pub(crate) use scene::Survey;
