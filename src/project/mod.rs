//! A project: a game's art, the rules for it, its hitbox file and its exports.
//!
//! `init` proposes the project file, `file` reads it, and `art` finds what it names. `update` works
//! out what is out of date, and `check` fails if anything is.

mod art;
mod check;
mod file;
mod init;
mod update;

pub use file::Project;
pub use init::Proposal;
pub use update::{Change, ChangeKind, FrameName, Update, UpdateOptions};
