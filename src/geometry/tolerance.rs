//! How small a difference is no difference.

/// Two results that differ by less than this are equal but for rounding. An `f64` is good to about
/// 1e-12 at the size of a sprite, which leaves room for a thousand steps' errors to add up.
///
/// Searches also ask for this much gain before they change their minds, so that ties go the same
/// way on every machine.
pub(crate) const ROUNDING: f64 = 1e-9;

/// Shapes within this many px of each other touch: far above [`ROUNDING`], and far below the
/// 1/256 px of a position.
pub(crate) const TOUCH: f64 = 1e-7;

/// A corner that stands out by fewer px than this could turn concave in an engine's 32-bit floats.
pub(crate) const MIN_BULGE: f64 = 0.01;
