//! An upright shape that stands on the ground, as a character's body does.
//!
//! Whatever is held out beside the bulk of the art is left out. The shape's bottom is then fixed, and
//! a pattern search moves its sides and its top for the highest IoU. The numbers here were chosen on
//! public games other than those of `docs/real-art.md`. Seen from above, the shape is only a footprint.

use super::Silhouette;
use super::oriented_box::OrientedBox;
use super::search::search_from_each;
use super::symmetry::Axis;
use crate::geometry::{Circle, Point, Rect, Shape, ShapeKind};
use crate::mask::Mask;

/// A part that is thinner than this share of the thickest is a weapon, a shield or a tail.
const MIN_THICKNESS_SHARE: f64 = 0.6;
/// A body is centred on the origin if it is off by no more than this share of its width.
const CENTERING_SHARE: f64 = 0.05;
/// The search ends at 1/16 of its first step.
const HALVINGS: [u32; 2] = [1, 2];
/// In px. No body is narrower or lower.
const MIN_SIDE: f64 = 1.0;

/// A footprint's width and height, as shares of the character's bulk and of its height.
const FOOTPRINT: [f64; 2] = [0.82, 0.6];
/// It ends this share of that height above the lowest pixels, which are toes or a shadow.
const LIFT_SHARE: f64 = 0.05;
/// A footprint is at most this many times as deep as it is wide.
const MAX_DEPTH: f64 = 1.2;
/// Designers draw a circle a little smaller than the rect that it stands for.
const CIRCLE_SHARE: f64 = 0.93;

/// A rect, a circle or an upright capsule that stands for `area`.
pub(crate) fn filling(area: Rect, kind: ShapeKind) -> Shape {
    match kind {
        ShapeKind::Circle => {
            let radius = CIRCLE_SHARE * (area.w * area.h / std::f64::consts::PI).sqrt();
            Shape::Circle(Circle::at(
                area.center(),
                (2.0 * radius).round().max(MIN_SIDE) / 2.0,
            ))
        }
        ShapeKind::Capsule => Shape::Capsule(OrientedBox::upright(area).capsule()),
        _ => Shape::Rect(area),
    }
}

/// The ground that a character covers, seen from above.
pub(crate) fn footprint(pose: &Mask, kind: ShapeKind, ground: f64, middle: f64) -> Shape {
    let bulk = pose.bulk(MIN_THICKNESS_SHARE).bounds();
    let top = pose
        .filtered(|x, _| (bulk.x..bulk.right()).contains(&x))
        .bounds()
        .y;
    let [left, width] = sides(
        pose,
        [
            Rect::from(bulk).center().x,
            FOOTPRINT[0] * f64::from(bulk.w) / 2.0,
        ],
        middle,
    );
    let depth = (FOOTPRINT[1] * (ground - f64::from(top)))
        .min(MAX_DEPTH * width)
        .round()
        .max(MIN_SIDE);
    let shape = filling(Rect::new(left, 0.0, width, depth), kind);
    let bottom = ground - (LIFT_SHARE * (ground - f64::from(top))).round();
    let drop = Point::new(0.0, bottom - shape.bounds().bottom());
    shape.moved(drop)
}

/// The left side and the width, on the pixels' edges, since designers type whole numbers.
fn sides(pose: &Mask, [x, half_width]: [f64; 2], middle: f64) -> [f64; 2] {
    let axis = Axis::all_of(pose)
        .into_iter()
        .find(|axis| axis.normal.x != 0.0);
    let is_near = (x - middle).abs() <= (CENTERING_SHARE * 2.0 * half_width).max(0.5);
    let center = axis
        .map(|axis| axis.through.x)
        .or(is_near.then_some(middle));
    let left = (center.unwrap_or(x) - half_width).round();
    let right = center.map_or((x + half_width).round(), |center| 2.0 * center - left);
    [left, (right - left).max(MIN_SIDE)]
}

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
    let [x, half_width, top] = search_from_each(&starts, [art.stride; 3], HALVINGS, score);

    let [left, width] = sides(pose, [x, half_width], middle);
    let numbers = [
        left + width / 2.0,
        width / 2.0,
        top.round().min(ground - MIN_SIDE),
    ];
    (shape_of(numbers), score(numbers))
}
