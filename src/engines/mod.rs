//! The engines and editors, each with its reader beside its writer.
//!
//! A reader gives a [`Source`](crate::Source) whose frames have the game's own shapes as stored
//! hitboxes. A writer is a [`Format`](writer::Format), and [`Target`] lists them all.

pub(crate) mod godot;
#[cfg(feature = "tools")]
pub(crate) mod json;
#[cfg(feature = "tools")]
mod phaser;
#[cfg(feature = "tools")]
mod target;
pub(crate) mod tiled;
#[cfg(feature = "tools")]
pub(crate) mod writer;

#[cfg(feature = "tools")]
pub use target::Target;
