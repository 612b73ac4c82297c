//! The one way from a path to a sprite with its hitboxes.
//!
//! A [`Loader`] resolves each file's options, `read` gives its frames, and the loader then assigns
//! their hitboxes. A [`Batch`] does that for folders and sprites of several files, in parallel.

mod atlas_format;
mod batch;
pub(crate) mod folder;
mod join;
mod known;
mod loader;
mod names;
mod read;
mod stated;

pub(crate) use atlas_format::read_atlas;
pub use batch::Batch;
pub(crate) use batch::search_folder;
pub(crate) use join::Parts;
pub use loader::Loader;
pub(crate) use loader::{Input, shown_frame};
pub(crate) use names::{NameCheck, no_such_name};
pub(crate) use read::{no_effect, read_file};
pub(crate) use stated::Games;
