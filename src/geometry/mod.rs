//! Points and shapes. Nothing here knows of pixels.
//!
//! x runs right and y down, so a ring that runs clockwise on screen has a positive area.

pub(crate) mod convex;
pub(crate) mod pieces;
mod point;
pub(crate) mod ring;
pub(crate) mod rounded;
mod shape;

pub use point::Point;
pub(crate) use shape::Primitive;
pub use shape::{Capsule, Circle, Convex, Outline, Polygon, Rect, Shape, ShapeKind};

/// Shapes within this many px of each other touch: far above rounding error, far below the 1/256 px of a position.
pub(crate) const TOUCH: f64 = 1e-7;
