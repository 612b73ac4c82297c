//! What went wrong, what only looks wrong, and what the user can do about it.
//!
//! A message is a cause and then a fix. Where either names a setting, the setting is kept as data,
//! so that a game sees the library's name for it and the command line shows its flag.

mod explanation;
mod failure;
mod setting;
mod warning;

pub use explanation::Fix;
pub(crate) use explanation::{Phrase, list_names, phrase};
pub use failure::{Error, ErrorKind, Result};
pub(crate) use failure::{contain_panic, unknown_name};
pub use setting::{Hint, Setting};
pub use warning::{Warning, WarningKind};
