//! From sprite arguments and scene files to a [`World`](crate::World).

mod argument;
mod builder;
mod csv;
mod draft;
mod json;
mod number;
mod placed;
mod row;
mod tmx;

use argument::SpriteArgument;
pub use builder::{SceneBuilder, SceneOptions};
pub use placed::Scene;
pub use row::parse_origin;
