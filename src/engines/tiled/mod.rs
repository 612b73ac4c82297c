//! Tiled: its tilesets and maps are read, and its tilesets written.

pub(crate) mod read;
#[cfg(feature = "tools")]
pub(crate) mod write;
