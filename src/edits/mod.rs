//! Edits that were made in the page, and the one way in which they are saved.
//!
//! `workspace` loads art with its hitboxes as they are now, and knows where each is kept. `parts` is
//! what can be changed in one frame. `list` is what the page sends or downloads. `merge` decides which
//! of those edits still apply, and `save` writes them.

mod list;
mod merge;
mod parts;
mod preview;
mod save;
mod workspace;

pub(crate) use list::EditList;
pub(crate) use parts::shape_value;
pub(crate) use preview::Preview;
pub(crate) use save::Saved;
pub(crate) use workspace::{Home, Workspace};
