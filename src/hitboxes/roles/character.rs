//! The two roles that have a fit of their own: a body on its feet, and a hurtbox on the trunk.

use super::{Rule, hurt, poses};
use crate::accuracy::AreaError;
use crate::fit;
use crate::geometry::{Point, Rect, Shape, ShapeKind};
use crate::mask::{Mask, Region};
use crate::options::{Per, View};
use crate::sorting::Sorting;

/// In IoU. A body is a rect unless a rounder shape fits it better by this much.
const RECT_BODY_BONUS: f64 = 0.03;

/// A footprint is a capsule if it is this many times as wide as it is deep.
const MIN_CAPSULE_RATIO: f64 = 1.25;

/// An upright shape for each subject. `middle` is the x on which a body is likely to be centred.
pub(super) fn bodies(
    subjects: &[Vec<Mask>],
    poses: &[Mask],
    rule: &Rule,
    (middle, view): (f64, View),
) -> Vec<Option<Shape>> {
    let of_kind = |kind: ShapeKind| {
        let mut score = 0.0;
        let body = |(masks, pose): (&Vec<Mask>, &Mask)| {
            let ground = poses::ground(masks)?;
            let shape = match view {
                View::Side => {
                    let (shape, iou) = fit::standing(pose, kind, ground, middle);
                    // A capsule that lies on its side would be no upright body.
                    let lies_down =
                        kind == ShapeKind::Capsule && shape.bounds().w > shape.bounds().h;
                    score += if lies_down { 0.0 } else { iou + bonus(kind) };
                    shape
                }
                View::Top => {
                    // A round footprint slides past corners. A capsule with no length is only a circle.
                    let shape = fit::footprint(pose, kind, ground, middle);
                    let Rect { w, h, .. } = shape.bounds();
                    score += match kind {
                        ShapeKind::Rect => 0.0,
                        ShapeKind::Circle => MIN_CAPSULE_RATIO,
                        _ => w / h,
                    };
                    shape
                }
            };
            // However far it is inset, it still stands on the ground.
            let bottom = shape.bounds().bottom();
            let shape = rule.fit.inset_applied(shape);
            let drop = Point::new(0.0, bottom - shape.bounds().bottom());
            Some(shape.moved(drop))
        };
        let shapes: Vec<Option<Shape>> = subjects.iter().zip(poses).map(body).collect();
        (score, shapes)
    };
    // Of equal scores, the last is taken, so the cheapest kind comes last.
    let candidates = rule.forms.iter().rev().map(|form| of_kind(form.kind));
    candidates
        .max_by(|(a, _), (b, _)| a.total_cmp(b))
        .unwrap_or_default()
        .1
}

/// One for each frame, on the stack's canvas. Frames of one of `groups` share theirs, unless each is to have its own.
pub(super) fn hurtboxes(
    trunk: &hurt::Trunk,
    rule: &Rule,
    groups: &[Vec<usize>],
) -> Vec<Option<Shape>> {
    let score = |kind: ShapeKind| {
        let iou = AreaError::measure(&trunk.pose, &fit::filling(trunk.at_rest.into(), kind)).iou;
        iou + bonus(kind)
    };
    let kinds = rule.forms.iter().rev().map(|form| form.kind);
    let kind = kinds
        .max_by(|&a, &b| score(a).total_cmp(&score(b)))
        .unwrap_or(ShapeKind::Rect);
    let mut areas = trunk.on_each_frame();
    for group in groups.iter().filter(|_| rule.per != Per::Frame) {
        let mut found: Vec<Region> = group.iter().filter_map(|&frame| areas[frame]).collect();
        found.order_by_key(|area| (area.x, area.y));
        let middling = found
            .get(found.len() / 2)
            .filter(|_| rule.per == Per::Animation);
        for &frame in group {
            areas[frame] = areas[frame].and(Some(*middling.unwrap_or(&trunk.at_rest)));
        }
    }
    let shape = |area: Region| rule.fit.inset_applied(fit::filling(area.into(), kind));
    areas.into_iter().map(|area| area.map(shape)).collect()
}

fn bonus(kind: ShapeKind) -> f64 {
    match kind {
        ShapeKind::Rect => RECT_BODY_BONUS,
        _ => 0.0,
    }
}
