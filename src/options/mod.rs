//! Options: as flags, a project's rules and a hitbox file's record give them, and as they come out
//! for one file.
//!
//! `flags` lists every option and what it sets. `given` holds those that the user gave, and lays
//! one set over another. `resolve` checks them and works out what they come to. `rules` finds the
//! project's rules for a file.

mod choices;
mod flags;
mod given;
mod resolve;
mod rules;
pub(crate) mod values;

pub use choices::{Colors, Per, Role, Slicing, Span, View};
pub(crate) use flags::{Arity, FLAGS, Flag, Gates, Group};
pub use flags::{ReadOptions, RoleOptions};
pub use given::Options;
pub(crate) use rules::{Pattern, Rules};
