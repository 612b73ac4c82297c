//! Godot's text scenes and resources, for the reader and the writers alike.

pub(crate) mod document;
pub(crate) mod parser;
pub(crate) mod syntax;
