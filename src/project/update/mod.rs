//! Brings the hitbox file and the exports up to date, without losing an edit.
//!
//! `sprites` reads the art, and `previous` the hitbox file. `pairing` finds each entry's frame, and
//! `merge` renews the entries of the sprites that have changed. `plan` does those in turn, and makes
//! the exports from the result. Nothing reaches the disk before [`Update::write`].

mod change;
mod merge;
mod pairing;
mod plan;
mod previous;
mod renames;
mod sprites;

pub use change::{Change, ChangeKind, FrameName};
pub use plan::{Update, UpdateOptions};
