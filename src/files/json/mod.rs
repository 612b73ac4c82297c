//! JSON in and out.

#[cfg(feature = "tools")]
mod patch;
mod read;
mod write;

#[cfg(feature = "tools")]
pub(crate) use patch::{patched, patched_object};
pub(crate) use read::{Members, line_of, offset_of, or_default, parse, reason};
pub(crate) use write::{to_line, to_string, write_json};
