//! The art that a shape is fitted to.

use std::cell::OnceCell;

use super::edge_integrator::EdgeIntegrator;
use super::oriented_box::OrientedBox;
use super::{circle, obb, rect};
use crate::geometry::{Circle, Point, Rect, Shape, ring};
use crate::mask::{Mask, Runs};

/// A mask that is not empty, in the forms that the searches need.
pub(super) struct Silhouette<'a> {
    pub(super) mask: &'a Mask,
    pub(super) integrator: EdgeIntegrator,
    /// The solid area, in px².
    pub(super) solid: f64,
    /// A search's first step, in px: about a twelfth of the art's width, and at least half a pixel.
    /// It is a power of two, so that halving it leads to round coordinates.
    pub(super) stride: f64,
    /// How many times over a shape's empty area counts against it.
    pub(super) waste_weight: f64,
    /// The upright rect that searches start from, the convex hull, and the balanced circle and box.
    /// Several kinds need them, and each is found on first use.
    core: OnceCell<Rect>,
    hull: OnceCell<Vec<Point>>,
    circle: OnceCell<Circle>,
    tilted_box: OnceCell<OrientedBox>,
}

impl<'a> Silhouette<'a> {
    pub(super) fn new(mask: &'a Mask) -> Self {
        let solid = mask.count() as f64;
        let stride = (solid.sqrt() / 12.0).max(0.5);
        Self {
            mask,
            integrator: EdgeIntegrator::new(Runs::of(mask)),
            solid,
            stride: libm::exp2(libm::log2(stride).round()),
            waste_weight: 1.0,
            core: OnceCell::new(),
            hull: OnceCell::new(),
            tilted_box: OnceCell::new(),
            circle: OnceCell::new(),
        }
    }

    /// For searches that keep within the art, and start from `core`.
    pub(super) fn wary(mask: &'a Mask, waste_weight: f64, core: Rect) -> Self {
        Self {
            waste_weight,
            core: core.into(),
            ..Self::new(mask)
        }
    }

    pub(super) fn runs(&self) -> &Runs {
        &self.integrator.runs
    }

    pub(super) fn core(&self) -> Rect {
        *self.core.get_or_init(|| rect::balanced(self))
    }

    pub(super) fn circle(&self) -> Circle {
        *self.circle.get_or_init(|| circle::balanced(self))
    }

    pub(super) fn tilted_box(&self) -> OrientedBox {
        *self.tilted_box.get_or_init(|| obb::balanced(self))
    }

    pub(super) fn hull(&self) -> &[Point] {
        self.hull.get_or_init(|| self.mask.hull())
    }

    /// In px: how far a polygon's corner may lie from the art's hull.
    pub(super) fn max_stray(&self) -> f64 {
        const SHARE_OF_SIZE: f64 = 0.1;
        const AT_LEAST: f64 = 1.5;

        (SHARE_OF_SIZE * Rect::from(self.mask.bounds()).longer_side()).max(AT_LEAST)
    }

    pub(super) fn shape_iou(&self, shape: &Shape) -> f64 {
        self.iou(self.runs().area_inside(shape), shape.area())
    }

    /// The intersection over union with a shape of `area` that holds `inside` of the solid area.
    pub(super) fn iou(&self, inside: f64, area: f64) -> f64 {
        let extra_waste = (self.waste_weight - 1.0) * (area - inside);
        inside / (area + self.solid - inside + extra_waste)
    }

    pub(super) fn ring_iou(&self, points: &[Point]) -> f64 {
        self.iou(self.integrator.area_inside_ring(points), ring::area(points))
    }

    /// How often a search halves its step: from every start, and then from the best place reached. Where
    /// waste counts many times over, so does a small miss.
    pub(super) fn halvings(&self) -> [u32; 2] {
        if self.waste_weight > 1.0 {
            [1, 4]
        } else {
            [0, 3]
        }
    }
}
