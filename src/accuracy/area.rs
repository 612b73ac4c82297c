//! Error by area: how much of a shape is empty, and how much of the art it leaves out.

use serde::Serialize;

use crate::geometry::Shape;
use crate::geometry::tolerance::ROUNDING;
use crate::mask::{Mask, Runs};

/// How a shape's area agrees with the solid area. Each is a share from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct AreaError {
    /// How much of the shape holds no art.
    pub waste: f64,
    /// How much of the art the shape leaves out.
    pub missed: f64,
    /// Their intersection over their union.
    pub iou: f64,
}

impl AreaError {
    /// Measures `shape` against `mask`, exactly, curves included.
    ///
    /// ```
    /// use spritebounds::{AreaError, Mask, Rect, Shape};
    ///
    /// let block = Mask::from_fn(4, 4, |_, _| true);
    /// let too_wide = Shape::Rect(Rect { x: 0.0, y: 0.0, w: 8.0, h: 4.0 });
    /// let error = AreaError::measure(&block, &too_wide);
    /// assert_eq!((error.waste, error.missed, error.iou), (0.5, 0.0, 0.5));
    /// ```
    pub fn measure(mask: &Mask, shape: &Shape) -> Self {
        Self::from_areas(
            Runs::of(mask).area_inside(shape),
            shape.area(),
            mask.count() as f64,
        )
    }

    /// From the area that the two share, the shape's area and the solid area.
    pub(super) fn from_areas(inside: f64, shape: f64, solid: f64) -> Self {
        // Rounding must not make an enclosing shape seem to miss something.
        let snap = |share: f64| {
            if share > ROUNDING {
                share.min(1.0)
            } else {
                0.0
            }
        };
        let waste = snap(1.0 - inside / shape);
        let missed = snap(1.0 - inside / solid);
        let inside = solid * (1.0 - missed);
        // A shape within the art has the art as its union, and so a perfect fit scores exactly 1.
        let iou = if waste == 0.0 && shape > 0.0 {
            inside / solid
        } else {
            inside / (shape + solid - inside)
        };
        Self {
            waste,
            missed,
            iou: snap(iou),
        }
    }
}
