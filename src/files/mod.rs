//! Reading text as people save it, and writing so that nothing is lost.

mod any_case;
pub(crate) mod globs;
pub(crate) mod godot;
pub(crate) mod json;
mod mentions;
pub(crate) mod movie;
mod output;
pub(crate) mod paths;
mod png;
pub(crate) mod stamp;
mod temporary;
pub(crate) mod text;
pub(crate) mod xml;

pub use json::write_json;
pub(crate) use mentions::mentioned_files;
pub(crate) use output::Outputs;
pub(crate) use png::{Purpose, encode_png, encode_stamped_png, is_unedited_png, png_note};
