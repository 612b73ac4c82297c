//! From a mask to a shape.

mod capsule;
mod circle;
mod editor;
mod hull;
mod obb;
mod oriented_box;
mod polygon;
mod rect;
mod search;
mod seeds;
mod silhouette;
mod thickness;

use serde::{Deserialize, Serialize};

pub use circle::CircleKind;
pub use thickness::Thickness;

use crate::geometry::{Convex, Shape, ShapeKind, pieces};
use crate::limits::MAX_CORNERS;
use crate::mask::Mask;
use silhouette::Silhouette;

/// Box2D's limit for one polygon.
const DEFAULT_HULL_CORNERS: u32 = 8;
/// Enough to follow most sprites closely, and few enough to edit by hand.
const DEFAULT_POLYGON_CORNERS: u32 = 16;
const MIN_CORNERS: u32 = 3;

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
    /// The most corners of a hull (8 if `None`) or of all a polygon's rings (16 if `None`). Held to
    /// 3..=1024.
    pub max_vertices: Option<u32>,
    /// No convex piece of a rotated box, a hull or a polygon is thinner than this, even if the shape
    /// must grow for it. If `None`, pieces under 1 px are only avoided where that costs little.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_thickness: Option<Thickness>,
}

impl FitOptions {
    /// The most corners that a shape of this kind may have.
    fn budget(&self, kind: ShapeKind) -> usize {
        let default = match kind {
            ShapeKind::Polygon => DEFAULT_POLYGON_CORNERS,
            _ => DEFAULT_HULL_CORNERS,
        };
        self.max_vertices
            .unwrap_or(default)
            .clamp(MIN_CORNERS, MAX_CORNERS) as usize
    }
}

impl Mask {
    /// A hitbox of the given kind in the canvas's coordinates, or `None` if nothing is solid.
    ///
    /// ```
    /// use spritebounds::{FitOptions, Mask, ShapeKind};
    ///
    /// let wedge = Mask::from_fn(32, 32, |x, y| x <= y);
    /// let area = |kind| wedge.fit(kind, &FitOptions::default()).unwrap().area();
    /// assert_eq!(area(ShapeKind::Rect), 1024.0);
    /// assert_eq!(area(ShapeKind::Hull), 543.5);
    /// ```
    pub fn fit(&self, kind: ShapeKind, options: &FitOptions) -> Option<Shape> {
        match (kind, options.min_thickness) {
            (ShapeKind::Obb | ShapeKind::Hull | ShapeKind::Polygon, Some(least)) => {
                thickness::fit(self, kind, options, least.px())
            }
            _ => self.fit_freely(kind, options),
        }
    }

    /// As [`Mask::fit`], except that a piece may come out thinner than was asked.
    fn fit_freely(&self, kind: ShapeKind, options: &FitOptions) -> Option<Shape> {
        let bounds = self.rect()?;
        let budget = options.budget(kind);
        let min_thickness = options
            .min_thickness
            .map_or(pieces::MIN_THICKNESS, Thickness::px);
        let art = || Silhouette::new(self);
        let convex = |points| Convex { points };
        Some(match (kind, options.fit) {
            (ShapeKind::Rect, Fit::Enclose) => Shape::Rect(bounds.into()),
            (ShapeKind::Rect, Fit::Balanced) => Shape::Rect(rect::balanced(&art())),
            (ShapeKind::Circle, Fit::Balanced) if options.circle == CircleKind::Min => {
                Shape::Circle(circle::balanced(&art()))
            }
            (ShapeKind::Circle, _) => Shape::Circle(self.circle(options.circle)?),
            (ShapeKind::Capsule, Fit::Enclose) => Shape::Capsule(capsule::enclosing(&self.hull())),
            (ShapeKind::Capsule, Fit::Balanced) => Shape::Capsule(capsule::balanced(&art())),
            (ShapeKind::Obb, Fit::Enclose) => {
                Shape::Obb(convex(obb::enclosing(&self.hull()).corners()))
            }
            (ShapeKind::Obb, Fit::Balanced) => Shape::Obb(convex(obb::balanced(&art()).corners())),
            (ShapeKind::Hull, Fit::Enclose) => {
                Shape::Hull(convex(hull::enclosing(&self.hull(), budget)))
            }
            (ShapeKind::Hull, Fit::Balanced) => Shape::Hull(convex(hull::balanced(&art(), budget))),
            (ShapeKind::Polygon, fit) => {
                Shape::Polygon(polygon::fit(&art(), fit, budget, min_thickness))
            }
        })
    }
}
