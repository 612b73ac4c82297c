//! An upright shape that stands on the ground, as a character's body does.
//!
//! Whatever is held out beside the bulk of the art is left out. The shape's bottom is then fixed, and
//! a pattern search moves its sides and its top for the highest IoU. The numbers here were chosen on
//! the characters of `docs/real-art.md`.

use super::Silhouette;
use super::oriented_box::OrientedBox;
use super::search::search_from_each;
use crate::geometry::{Circle, Point, Rect, Shape, ShapeKind};
use crate::mask::Mask;

/// A part that is thinner than this share of the thickest is a weapon, a shield or a tail.
const MIN_THICKNESS_SHARE: f64 = 0.6;
/// A body is centred on the origin if it is off by no more than this share of its width.
const CENTERING_SHARE: f64 = 0.05;
/// The search ends at 1/16 of its first step.
const HALVINGS: u32 = 4;
/// In px. No body is narrower or lower.
const MIN_SIDE: f64 = 1.0;

/// A rect, a circle or a capsule for `pose`, with its IoU. It ends at the y of `ground`, and is
/// centred on the x of `middle` if it is near that anyway. `pose` must not be empty.
pub(crate) fn standing(pose: &Mask, kind: ShapeKind, ground: f64, middle: f64) -> (Shape, f64) {
    let bulk = pose.bulk(MIN_THICKNESS_SHARE).bounds();
    let body = pose.filtered(|x, _| (bulk.x..bulk.right()).contains(&x));
    let art = Silhouette::new(&body);

    let shape_of = |[x, half_width, top]: [f64; 3]| {
        let around = Rect::from_edges(x - half_width, top, x + half_width, ground);
        match kind {
            ShapeKind::Circle => {
                Shape::Circle(Circle::at(Point::new(x, ground - half_width), half_width))
            }
            ShapeKind::Capsule => Shape::Capsule(OrientedBox::upright(around).capsule()),
            _ => Shape::Rect(around),
        }
    };
    let score = |numbers @ [_, half_width, top]: [f64; 3]| {
        let has_size = 2.0 * half_width >= MIN_SIDE && ground - top >= MIN_SIDE;
        if has_size {
            art.shape_iou(&shape_of(numbers))
        } else {
            0.0
        }
    };
    let start = |rect: Rect| [rect.center().x, rect.w / 2.0, rect.y.min(ground - MIN_SIDE)];
    let starts = [start(art.core()), start(body.bounds().into())];
    let [x, half_width, top] = search_from_each(&starts, [art.stride(); 3], HALVINGS, score);

    // Designers type whole numbers, and a rect's sides should lie on the pixels' edges.
    let is_centered = (x - middle).abs() <= (CENTERING_SHARE * 2.0 * half_width).max(0.5);
    let left = (if is_centered { middle } else { x } - half_width).round();
    let right = if is_centered {
        2.0 * middle - left
    } else {
        (x + half_width).round()
    };
    let width = (right - left).max(MIN_SIDE);
    let numbers = [
        left + width / 2.0,
        width / 2.0,
        top.round().min(ground - MIN_SIDE),
    ];
    (shape_of(numbers), score(numbers))
}
