//! Reading text as people save it, and writing so that nothing is lost.

mod any_case;
pub(crate) mod checksum;
pub(crate) mod globs;
pub(crate) mod json;
mod mentions;
#[cfg(feature = "tools")]
mod output;
pub(crate) mod own_images;
pub(crate) mod paths;
pub(crate) mod text;
pub(crate) mod unread;
pub(crate) mod xml;

pub(crate) use mentions::mentioned_files;
#[cfg(feature = "tools")]
pub(crate) use output::{Outputs, check_is_ours};
