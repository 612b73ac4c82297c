//! Which placed sprites collide, by rect, by circle and by pixel.

mod body;
mod broad;
mod item;
mod narrow;
mod query;
mod sweep;
mod world;

pub use body::Body;
pub use query::{Pair, Query, ShapeCounts, Summary, Test, Touching, Verdict};
pub use world::{BodyId, Contact, World};
