//! Atlases: a file per format says where the frames are, and `cut` takes them out.

mod binary_plist;
mod collision;
mod cut;
mod entry;
mod format;
mod json;
mod libgdx;
mod placement;
mod plist;
mod sprite_frames;
mod spritemap;
mod starling;
mod tileset;
mod unity;

use std::path::{Path, PathBuf};

pub(super) use binary_plist::SIGNATURE as BINARY_PLIST;
pub(crate) use collision::{FURTHER_HITBOX_CLASS, Plane};
pub(crate) use cut::Sheet;
pub(crate) use entry::Atlas;
pub(super) use entry::image_named_like;
pub(crate) use format::{Format, Standing};

use crate::error::contain_panic;
use crate::files::mentioned_files;

/// Every file that the atlas at `path` names, even if it is broken.
pub(crate) fn named_files(path: &Path) -> Vec<PathBuf> {
    let atlas = contain_panic(|| Atlas::read_named(path)).ok();
    // A tileset's properties can name files too, and so can a broken entry.
    let is_all = atlas.as_ref().is_some_and(|atlas| {
        !atlas.is_tileset && atlas.entries.iter().all(|entry| entry.fault.is_none())
    });
    let pages = atlas.into_iter().flat_map(|atlas| atlas.pages);
    let mut files: Vec<PathBuf> = pages.map(|page| page.image).collect();
    if !is_all {
        files.extend(mentioned_files(path));
        files.extend(image_named_like(path));
        // Unity's file for an image has the image's whole name before its own extension.
        files.extend(Some(path.with_extension("")).filter(|image| image.is_file()));
    }
    files
}
