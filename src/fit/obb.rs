//! Rotated boxes.

use super::Art;
use super::boxed::Boxed;
use crate::geometry::{Point, Rect, convex, ring};

/// The smallest box, which always lies along an edge of the hull. A tie goes to the upright one.
pub(super) fn enclosing(hull: &[Point]) -> Boxed {
    let along = |turn: Point| {
        let ((x, right), (y, bottom)) = (
            convex::extent(hull, turn),
            convex::extent(hull, -turn.outward()),
        );
        Boxed {
            pivot: Point::default(),
            turn,
            extent: Rect {
                x,
                y,
                w: right - x,
                h: bottom - y,
            },
        }
    };
    let area = |boxed: &Boxed| boxed.extent.w * boxed.extent.h;
    let boxes = ring::edges(hull).map(|(a, b)| along((b - a).unit()));
    boxes.fold(along(Point::new(1.0, 0.0)), |best, other| {
        if area(&other) < area(&best) - 1e-9 {
            other
        } else {
            best
        }
    })
}

pub(super) fn balanced(art: &Art) -> Boxed {
    Boxed::search(art, enclosing(&art.mask.hull()), |boxed| {
        art.ring_iou(&boxed.corners())
    })
}
