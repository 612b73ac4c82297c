//! Phaser's two physics engines. Both get one JSON object with a body for each frame.

pub(crate) mod arcade;
mod atlas;
mod bodies;
pub(crate) mod matter;
