//! From a mask to a shape.

mod art;
mod boxed;
mod capsule;
mod circle;
mod climb;
mod hull;
mod obb;
mod polygon;
mod rect;
mod refine;
mod seeds;
mod simplify;
mod sketch;

use serde::{Deserialize, Serialize};

pub use circle::CircleKind;

use crate::geometry::{Convex, Shape, ShapeKind};
use crate::mask::Mask;
use art::Art;

/// What a shape is fitted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fit {
    /// Leave no solid pixel out, and waste as little as possible.
    #[default]
    Enclose,
    /// Seek the highest intersection over union, cutting thin parts off where that helps.
    Balanced,
}

/// How [`Mask::fit`] chooses a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FitOptions {
    /// Enclosing or balanced.
    pub fit: Fit,
    /// Which circle to take. Only [`CircleKind::Min`] is changed by [`Fit::Balanced`].
    pub circle: CircleKind,
    /// The most corners of a hull (8 if `None`) or of all a polygon's rings (16 if `None`). Held to 3..=1024.
    pub max_vertices: Option<u32>,
}

impl Mask {
    /// A hitbox of the given kind in the canvas's coordinates, or `None` if nothing is solid.
    pub fn fit(&self, kind: ShapeKind, options: &FitOptions) -> Option<Shape> {
        let bounds = self.rect()?;
        let budget = |default: u32| options.max_vertices.unwrap_or(default).clamp(3, 1024) as usize;
        let art = || Art::new(self);
        Some(match (kind, options.fit) {
            (ShapeKind::Rect, Fit::Enclose) => Shape::Rect(bounds.into()),
            (ShapeKind::Rect, Fit::Balanced) => Shape::Rect(rect::balanced(&art())),
            (ShapeKind::Circle, Fit::Balanced) if options.circle == CircleKind::Min => {
                Shape::Circle(circle::balanced(&art()))
            }
            (ShapeKind::Circle, _) => Shape::Circle(self.circle(options.circle)?),
            (ShapeKind::Capsule, Fit::Enclose) => Shape::Capsule(capsule::enclosing(&self.hull())),
            (ShapeKind::Capsule, Fit::Balanced) => Shape::Capsule(capsule::balanced(&art())),
            (ShapeKind::Obb, Fit::Enclose) => Shape::Obb(Convex {
                points: obb::enclosing(&self.hull()).corners(),
            }),
            (ShapeKind::Obb, Fit::Balanced) => Shape::Obb(Convex {
                points: obb::balanced(&art()).corners(),
            }),
            (ShapeKind::Hull, Fit::Enclose) => Shape::Hull(Convex {
                points: hull::enclosing(&self.hull(), budget(8)),
            }),
            (ShapeKind::Hull, Fit::Balanced) => Shape::Hull(Convex {
                points: hull::balanced(&art(), budget(8)),
            }),
            (ShapeKind::Polygon, fit) => Shape::Polygon(polygon::fit(&art(), fit, budget(16))),
        })
    }
}
