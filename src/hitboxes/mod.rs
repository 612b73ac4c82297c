//! Hitboxes: how frames are assigned theirs, and the file that stores them.
//!
//! `assign` is the one place that chooses a hitbox, and `roles` fits those that are not stored.
//! `file` reads and writes the hitbox file, whose lists hold the types in `frame_entry` and
//! `animation_entry`. `attach` gives art the hitboxes of such a file, and `lookup` gives them to a
//! game.

mod animation_entry;
mod assign;
mod attach;
mod file;
mod finding;
mod frame_entry;
mod lookup;
mod migrate;
mod record;
pub(crate) mod roles;
mod stored_shape;

pub(crate) use animation_entry::{AnimationEntry, frame_places};
pub(crate) use assign::{Need, assign, sliver_warning};
pub(crate) use attach::{StoredArt, StoredHitboxes};
pub(crate) use file::{ArtEntry, HitboxFile, Sprite};
pub use finding::{Finding, Status};
pub(crate) use frame_entry::{EntryEdit, FrameEntry, fingerprint, frame_key};
pub use lookup::{Clip, FrameHitboxes, Hitboxes};
pub(crate) use record::{Listed, content_hash};
