//! Reading text as people save it, and writing so that nothing is lost.

pub(crate) mod json;
mod output;
pub(crate) mod paths;
mod png;
pub(crate) mod stamp;
pub(crate) mod text;
pub(crate) mod xml;

pub use json::write_json;
pub(crate) use output::Outputs;
pub(crate) use png::{encode_png, png_note};
