//! Options: as flags, a project's rules and a hitbox file's record give them, and as they come out
//! for one file.
//!
//! `flags` lists every option and what it sets. `given` holds those that the user gave, and lays
//! one set over another. `resolve` checks them and works out what they come to, which `read` holds.
//! `rules` finds the project's rules for a file.

mod choices;
mod flags;
mod given;
mod read;
mod resolve;
mod rules;
pub(crate) mod values;

pub use choices::{Colors, Per, Role, Slicing, Span, View};
pub(crate) use flags::{Arity, FLAGS, Flag, Group};
pub use given::Options;
pub(crate) use read::Gates;
pub use read::{ReadOptions, RoleOptions};
pub(crate) use rules::{Pattern, Rules};
