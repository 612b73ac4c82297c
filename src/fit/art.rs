use crate::geometry::{Point, Shape, ring};
use crate::mask::{Mask, Runs};

/// A mask that is not empty, in the forms that the searches need.
pub(super) struct Art<'a> {
    pub(super) mask: &'a Mask,
    pub(super) runs: Runs,
    pub(super) solid: f64,
}

impl<'a> Art<'a> {
    pub(super) fn new(mask: &'a Mask) -> Self {
        Self {
            mask,
            runs: Runs::of(mask),
            solid: mask.count() as f64,
        }
    }

    /// For a shape of `area` that holds `inside` of the solid area.
    pub(super) fn iou(&self, inside: f64, area: f64) -> f64 {
        inside / (area + self.solid - inside)
    }

    pub(super) fn ring_iou(&self, points: &[Point]) -> f64 {
        self.iou(self.runs.area_inside_ring(points), ring::area(points))
    }

    /// The one of `first` and `second` whose shape fits better; a tie goes to `first`.
    pub(super) fn better<T: Copy>(&self, first: T, second: T, shape: impl Fn(T) -> Shape) -> T {
        let iou = |shape: Shape| self.iou(self.runs.area_inside(&shape), shape.area());
        if iou(shape(second)) > iou(shape(first)) + 1e-9 {
            second
        } else {
            first
        }
    }

    /// A search's first stride, in px: a power of two in keeping with the art's size.
    pub(super) fn stride(&self) -> f64 {
        (self.solid.sqrt() / 12.0).max(0.5).log2().round().exp2()
    }
}
