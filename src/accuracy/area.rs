use serde::Serialize;

use crate::geometry::Shape;
use crate::mask::{Mask, Runs};

/// How a shape's area agrees with the solid area. Each is a share from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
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
    pub fn measure(mask: &Mask, shape: &Shape) -> Self {
        Self::from_areas(
            Runs::of(mask).area_inside(shape),
            shape.area(),
            mask.count() as f64,
        )
    }

    pub(super) fn from_areas(inside: f64, shape: f64, solid: f64) -> Self {
        // Rounding must not make an enclosing shape seem to miss something.
        let snap = |share: f64| if share > 1e-9 { share.min(1.0) } else { 0.0 };
        let (waste, missed) = (snap(1.0 - inside / shape), snap(1.0 - inside / solid));
        let inside = solid * (1.0 - missed);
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
