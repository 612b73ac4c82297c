//! From sprite arguments and scene files to a [`World`](crate::World).
//!
//! Each format's reader adds sprites to a `PendingScene`, and `resolve` then reads the art and
//! fills the world.

mod argument;
mod art;
mod builder;
mod csv;
mod field;

mod json;
mod ldtk;
mod level;
mod number;
mod options;
mod pending;
mod place;
mod placed;
mod resolve;
mod row;
mod tiled;

pub use builder::SceneBuilder;
pub(crate) use builder::is_scene;
pub use options::SceneOptions;
pub use placed::Scene;
