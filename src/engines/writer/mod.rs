//! What all writers share: what they are given, the names of their files and frames, new sheets,
//! and saving.

mod convert;
mod file;
mod format;
mod keys;
mod naming;
mod pixel_art;
pub(crate) mod sheets;

pub(crate) use file::{File, FileRole, is_as_written, save_all};
pub use format::GodotBody;
pub(crate) use format::{
    CENTER, Format, Job, Output, Subject, TOP_LEFT, WriteOptions, as_fitted, has_packed_frames,
};
pub(crate) use keys::{Applicant, EarlierEntry, RESERVED_KEY, Succession, applicants};
pub(crate) use naming::{FreePaths, file_name};
