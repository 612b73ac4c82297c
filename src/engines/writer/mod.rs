//! What all writers share: what they are given, the names of their files and frames, new sheets,
//! and saving.

mod convert;
mod earlier;
mod file;
mod format;
mod keys;
pub(crate) mod mark;
mod naming;
mod pixel_art;
mod refit;
pub(crate) mod sheets;
mod supply;

pub(crate) use earlier::{Earlier, Force, History, Past};
pub(crate) use file::{File, FileRole, save_all};
pub use format::GodotBody;
pub(crate) use format::{
    CENTER, Format, Job, Output, Subject, TOP_LEFT, WriteOptions, as_fitted, has_packed_frames,
};
pub(crate) use keys::{EarlierEntry, RESERVED_KEY, Succession, applicants};
pub(crate) use naming::{FreePaths, file_name};
pub(crate) use refit::{Draft, Refit, ShapeChange, Skipped};
pub(crate) use supply::Supply;
