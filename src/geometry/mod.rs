//! Points and shapes. Nothing here knows of pixels.
//!
//! x runs right and y down, so a ring that runs clockwise on screen has a positive area.

mod affine;
mod build;
pub(crate) mod common;
mod compound;
pub(crate) mod convex;
mod half_edges;
mod inset;
pub(crate) mod overlay;
pub(crate) mod pieces;
mod point;
mod polygon;
mod rect;
pub(crate) mod ring;
pub(crate) mod rounded;
mod shape;
pub(crate) mod tolerance;

pub(crate) use affine::Affine;
pub use compound::Compound;
pub(crate) use compound::{ShapeFields, check_coordinates};
pub use point::Point;
pub use polygon::{Convex, Outline, Polygon};
pub use rect::Rect;
pub(crate) use shape::Primitive;
pub use shape::{Capsule, Circle, Shape, ShapeKind};

/// Where an engine has only polygons, a curve gets this many chords to a full turn.
pub(crate) const CURVE_STEPS: usize = 24;
