//! The art that a shape is fitted to.

use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, Shape, ring};
use crate::mask::{Mask, Runs};

/// A mask that is not empty, in the forms that the searches need.
pub(super) struct Silhouette<'a> {
    pub(super) mask: &'a Mask,
    pub(super) runs: Runs,
    /// The solid area, in px².
    pub(super) solid: f64,
}

impl<'a> Silhouette<'a> {
    pub(super) fn new(mask: &'a Mask) -> Self {
        Self {
            mask,
            runs: Runs::of(mask),
            solid: mask.count() as f64,
        }
    }

    /// The intersection over union with a shape of `area` that holds `inside` of the solid area.
    pub(super) fn iou(&self, inside: f64, area: f64) -> f64 {
        inside / (area + self.solid - inside)
    }

    pub(super) fn ring_iou(&self, points: &[Point]) -> f64 {
        self.iou(self.runs.area_inside_ring(points), ring::area(points))
    }

    /// The one of `first` and `second` whose shape fits better; a tie goes to `first`.
    pub(super) fn better<T: Copy>(&self, first: T, second: T, to_shape: impl Fn(T) -> Shape) -> T {
        let iou = |shape: Shape| self.iou(self.runs.area_inside(&shape), shape.area());
        if iou(to_shape(second)) > iou(to_shape(first)) + ROUNDING {
            second
        } else {
            first
        }
    }

    /// A search's first step, in px: about a twelfth of the art's width, and at least half a pixel.
    /// It is a power of two, so that halving it leads to round coordinates.
    pub(super) fn stride(&self) -> f64 {
        let wanted = (self.solid.sqrt() / 12.0).max(0.5);
        wanted.log2().round().exp2()
    }
}
