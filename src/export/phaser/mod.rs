//! Phaser's two physics engines. Both get one JSON object with a body for each frame.

pub(super) mod arcade;
mod atlas;
mod bodies;
pub(super) mod matter;
