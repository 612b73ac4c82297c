//! Looks at a folder of art, and proposes its project file.
//!
//! `survey` finds what is there. `scenery` says what needs no hitboxes, `sheets` how each image is
//! cut, and `characters` which files belong together. What Godot's scenes or an earlier hitbox file
//! say comes before any guess. `text` writes it all down.

mod characters;
mod godot;
mod proposal;
mod rule;
mod scenery;
mod sheets;
mod survey;
mod text;

pub use proposal::Proposal;
