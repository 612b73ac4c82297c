//! Measures a hitbox made elsewhere, by area and by distance.
//!
//! The distances are the two halves of the Hausdorff distance: how far the hitbox sticks out from
//! the art, and how far the art sticks out from the hitbox.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::AreaError;
use super::hausdorff::{Figure, Stray};
use crate::format::round_to;
use crate::geometry::{Point, Rect, ring};
use crate::mask::{Mask, Runs};

/// The union is worked out on a fine lattice. Results are rounded to this many steps to a unit, so
/// that the lattice's error is not reported as a fault in the hitbox.
const IOU_STEPS: f64 = 1e6;
const DISTANCE_STEPS: f64 = 1e3;

/// How well a hitbox fits its art.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Audit {
    pub(crate) iou: f64,
    /// The hitbox's point that is farthest from the art.
    pub(crate) overhang: Stray,
    /// The art's point that is farthest from the hitbox.
    pub(crate) exposed: Stray,
}

impl Audit {
    /// For the union of `parts`, each an outline and its holes. `None` if the art or the hitbox has
    /// no area.
    pub(crate) fn measure(mask: &Mask, parts: &[Vec<Vec<Point>>]) -> Option<Self> {
        let art_bounds = Rect::from(mask.rect()?);
        let rings = union(parts);
        let area: f64 = rings.iter().map(|points| ring::area(points)).sum();
        if area <= 0.0 {
            return None;
        }
        let runs = Runs::of(mask);
        let inside = rings
            .iter()
            .map(|points| runs.area_inside_ring(points))
            .sum();
        let iou = AreaError::from_areas(inside, area, mask.count() as f64).iou;

        let art = Figure::Pixels(&runs, art_bounds);
        let hitbox = Figure::Rings(&rings);
        let rounded = |stray: Stray| Stray {
            distance: round_to(stray.distance, DISTANCE_STEPS),
            ..stray
        };
        Some(Self {
            iou: round_to(iou, IOU_STEPS),
            overhang: rounded(hitbox.farthest_from(&art)),
            exposed: rounded(art.farthest_from(&hitbox)),
        })
    }
}

/// Clockwise outlines and anticlockwise holes, from rings that may overlap, twist or run either
/// way.
fn union(parts: &[Vec<Vec<Point>>]) -> Vec<Vec<Point>> {
    // Within one part, a ring inside another is a hole whichever way it runs. Between parts,
    // overlaps must add up. So each part is first wound properly by itself.
    let mut wound = Vec::new();
    for rings in parts {
        let contours: Vec<Vec<[f64; 2]>> = rings.iter().map(|points| convert(points)).collect();
        wound.extend(contours.simplify_shape(FillRule::EvenOdd));
    }
    let merged = wound.simplify_shape(FillRule::NonZero);
    merged
        .iter()
        .flatten()
        .map(|contour| convert(contour))
        .collect()
}

fn convert<A: Copy, B: From<A>>(points: &[A]) -> Vec<B> {
    points.iter().copied().map(B::from).collect()
}
