//! JSON in and out.

#[cfg(feature = "tools")]
mod patch;
mod read;
mod write;

#[cfg(feature = "tools")]
pub(crate) use patch::{patched, patched_object};
pub(crate) use read::{Members, line_of, or_default, parse, reason, span_of};
pub(crate) use write::{to_line, to_string, to_word, write_json};
