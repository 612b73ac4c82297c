//! The `spritebounds` command. Each subcommand has a file of its own.

mod allocator;
mod analyze;
mod audit;
mod check;
mod collide;
mod compare;
mod console;
mod edit;
mod export;
mod flags;
mod in_place;
mod init;
mod messages;
mod mistyped;
mod parse;
mod program;
mod progress;
mod report;
mod shapes;
mod table;
mod update;
mod update_edits;

pub use allocator::Allocator;
pub use program::main;
