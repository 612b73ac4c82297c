//! How wrong a shape is: by area, by play and by distance.

mod area;
mod audit;
mod gaps;
mod hausdorff;
mod offsets;
mod play;
mod run_pairs;
mod spectrum;

pub use area::AreaError;
pub(crate) use audit::Audit;
use gaps::Gaps;
pub(crate) use hausdorff::Stray;
pub(crate) use offsets::OffsetSet;
pub use play::{Duel, PlayError};
