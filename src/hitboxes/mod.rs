//! The model of sprites and their hitboxes.
//!
//! Every export is written from these types, and the hitbox file is these types as JSON. Its format
//! is in `docs/hitbox-file.md`. People edit that file, so a field that only informs is forgiven if
//! it is missing or malformed.

mod clips;
mod entries;
mod file;
mod lookup;
mod sprite;

pub use lookup::{Clip, FrameHitboxes, Hitboxes};

pub(crate) use entries::Entries;

pub(crate) use file::{ArtEntry, FORMAT, HitboxFile, Recipe, VERSION};
pub(crate) use sprite::{AnimationEntry, FrameEntry, HAND_MADE, Sprite, fingerprint};
