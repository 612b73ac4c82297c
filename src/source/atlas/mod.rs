//! Atlases: a file per format says where the frames are, and `cut` takes them out.

mod cut;
mod entry;
pub(crate) mod json;
pub(crate) mod libgdx;
mod placement;
pub(crate) mod plist;
pub(crate) mod spritemap;
pub(crate) mod starling;

pub(crate) use cut::Sheet;
pub(crate) use entry::{Atlas, Entry, Page, image_named_like};
