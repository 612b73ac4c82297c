//! Which placed sprites collide, by rect, by circle, by hitbox and by pixel.
//!
//! A [`World`] holds the sprites. In a search, the broad phase finds the pairs whose boxes meet,
//! and hands them in batches to the narrow phase, which tests them while they are still in the
//! cache.

mod body;
mod broad;
mod collider;
mod item;
mod motion;
mod narrow;
mod outcome;
mod pair;
mod query;
mod spread;
mod summary;
mod sweep;
mod world;

pub use body::Body;
pub use pair::{Pair, Verdict};
pub use query::{Query, Test, Touching};
pub use summary::{MissedHits, ShapeCounts, Summary};
pub use world::{BodyId, Contact, World};
