//! Every measure of some shapes on a frame, and what a batch of frames comes to.

mod batch;
mod contest;
mod measures;

pub use batch::Comparisons;
pub use contest::{Contest, Wears};
pub use measures::{Comparison, Measured, Standing};
