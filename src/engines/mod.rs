//! The engines and editors, each with its reader beside its writer.
//!
//! A reader gives a [`Source`](crate::Source) whose frames have the game's own shapes as stored
//! hitboxes. Godot, Unity and GameMaker do so through a `survey`. A writer of new files is a
//! [`Format`](writer::Format), and [`Target`] lists them all.

pub(crate) mod defold;
pub(crate) mod gamemaker;
pub(crate) mod games;
pub(crate) mod godot;
#[cfg(feature = "tools")]
pub(crate) mod json;
#[cfg(feature = "tools")]
mod phaser;
pub(crate) mod survey;
#[cfg(feature = "tools")]
mod target;
pub(crate) mod tiled;
pub(crate) mod unity;
#[cfg(feature = "tools")]
pub(crate) mod writer;

#[cfg(feature = "tools")]
pub use target::Target;
