//! Godot 3 and 4: its scenes and tile sets are read, audited and written.

#[cfg(feature = "tools")]
pub(crate) mod audit;
pub(crate) mod read;
#[cfg(feature = "tools")]
pub(crate) mod write;
