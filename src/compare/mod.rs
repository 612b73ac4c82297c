//! Every measure of some shapes on a frame, and what a batch of frames comes to.

mod contest;
mod measures;

pub(crate) use contest::only_slice;
pub use contest::{Contest, OpponentShape};
pub use measures::{Comparison, Measured};
pub(crate) use measures::{
    Rivals, Standing, baseline_error, contests, hitbox_kinds, kind_counts, kind_tally, median,
};
