//! Rotated boxes, also called oriented bounding boxes.

use super::Silhouette;
use super::oriented_box::OrientedBox;
use super::search::smallest;
use crate::geometry::{Point, Rect, convex, ring};

/// The smallest box, which always lies along an edge of the hull. A tie goes to the upright one.
pub(super) fn enclosing(hull: &[Point]) -> OrientedBox {
    let box_along = |turn: Point| {
        let (left, right) = convex::extent(hull, turn);
        let (top, bottom) = convex::extent(hull, -turn.outward());
        OrientedBox {
            pivot: Point::default(),
            turn,
            extent: Rect::from_edges(left, top, right, bottom),
        }
    };
    let along_edges = ring::edges(hull).map(|(a, b)| box_along((b - a).unit()));
    smallest(box_along(Point::X_AXIS), along_edges, |candidate| {
        candidate.extent.w * candidate.extent.h
    })
}

/// The box with the highest IoU found.
pub(super) fn balanced(art: &Silhouette) -> OrientedBox {
    OrientedBox::search(art, Some(enclosing(art.hull())), |candidate| {
        art.ring_iou(&candidate.corners())
    })
}
