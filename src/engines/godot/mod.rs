//! Godot 3 and 4: its scenes and tile sets are read, audited, written and changed in place.

#[cfg(feature = "tools")]
pub(crate) mod audit;
#[cfg(feature = "tools")]
mod document;
#[cfg(feature = "tools")]
pub(crate) mod in_place;
pub(crate) mod read;
#[cfg(feature = "tools")]
pub(crate) mod write;
