//! Measures a hitbox made elsewhere, by area and by distance.
//!
//! The distances are the two halves of the Hausdorff distance: how far the hitbox sticks out from
//! the art, and how far the art sticks out from the hitbox.

use super::AreaError;
use super::hausdorff::{Figure, Stray};
use crate::format::round_to;
use crate::geometry::overlay::union;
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
