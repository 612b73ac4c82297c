//! Finds the art that strikes.
//!
//! An attack strikes on the side where it reaches far past the resting pose with the most art, and on the frames
//! that reach a good part of that. What strikes is the art beyond the resting pose there, less any
//! foot or cloak that only just crosses the line. Where an attack hardly reaches out, as when a large weapon is
//! held at rest too, its smear shows the blow: the pixels in colours that the resting pose lacks.

use std::collections::HashSet;

use super::poses::{Side, attacks, direction_of, resting_frames_for, view_of};
use super::stack::Stack;
use crate::error::{Warning, WarningKind, list_names};
use crate::geometry::{Capsule, Circle, Point, Rect, Shape, convex};
use crate::mask::islands::Islands;
use crate::mask::{Mask, Region};
use crate::options::{RoleOptions, View};
use crate::source::Source;

/// A frame strikes if it reaches this share of its attack's farthest, and so does a part of a frame.
const STRIKING_SHARE: f64 = 0.5;
/// A raised weapon is mostly a wind-up, so reach upwards or downwards counts for this much.
const VERTICAL_WEIGHT: f64 = 0.5;
/// In px. Less is only the body swaying.
const MIN_REACH: f64 = 2.0;

/// An attack hardly reaches out if it does so by less than this share of the character's size. A blow that
/// is found by its smear is at least that deep.
const SHORT_REACH_SHARE: f64 = 0.25;
/// Fewer pixels than this share of the character's are no smear.
const MIN_SMEAR_SHARE: f64 = 0.06;
/// A part that is thinner than this share of the thickest is held by the character.
const BULK_SHARE: f64 = 0.6;
/// In px. A blow keeps this far from its owner's shapes, since engines count a touch as a hit.
const CLEARANCE: f64 = 0.5;

/// Of two that reach equally far, the later one counts.
const SIDES: [Side; 4] = [Side::Below, Side::Above, Side::Left, Side::Right];

impl Side {
    /// How many px `art` reaches past `rest` on this side; 0 or less if it does not.
    fn reach(self, art: Region, rest: Region) -> f64 {
        let [far, near] = match self {
            Self::Left => [rest.x, art.x],
            Self::Right => [art.right(), rest.right()],
            Self::Above => [rest.y, art.y],
            Self::Below => [art.bottom(), rest.bottom()],
        };
        f64::from(far) - f64::from(near)
    }

    fn weight(self, view: View) -> f64 {
        match (self, view) {
            (Self::Above | Self::Below, View::Side) => VERTICAL_WEIGHT,
            _ => 1.0,
        }
    }

    fn outwards(self) -> Point {
        match self {
            Self::Left => Point::new(-1.0, 0.0),
            Self::Right => Point::new(1.0, 0.0),
            Self::Above => Point::new(0.0, -1.0),
            Self::Below => Point::new(0.0, 1.0),
        }
    }

    /// The area on this side of the character's `bulk` that a smear threatens, on a canvas of this size.
    fn blow_of(self, smear: Region, bulk: Region, (width, height): (u32, u32)) -> Mask {
        let depth = self
            .reach(smear, bulk)
            .max(SHORT_REACH_SHARE * f64::from(bulk.w.min(bulk.h)))
            .max(2.0 * MIN_REACH);
        Mask::from_fn(width, height, |x, y| {
            let is_abreast = match self {
                Self::Left | Self::Right => (smear.y..smear.bottom()).contains(&y),
                Self::Above | Self::Below => (smear.x..smear.right()).contains(&x),
            };
            is_abreast && (1.0..=depth).contains(&self.reach(Region::new(x, y, 1, 1), bulk))
        })
    }

    /// The part of a blow on this side that lies clear of its owner's shapes, if any does. An engine cannot tell
    /// a character's own hurtbox from that of another instance, so the two must never meet.
    pub(super) fn clear_of(self, blow: Shape, own: &[Rect]) -> Option<Shape> {
        let outwards = self.outwards();
        let extent = |rect: Rect| convex::extent(&rect.corners(), outwards);
        let (near, far) = extent(blow.bounds());
        let met = own
            .iter()
            .map(|rect| rect.grown(CLEARANCE))
            .filter(|rect| rect.shared_area(&blow.bounds()) > 0.0);
        let line = met.map(|rect| extent(rect).1).fold(near, f64::max);
        let room = far - line;
        let past =
            |point: Point, by: f64| point + outwards * (line + by - point.dot(outwards)).max(0.0);
        Some(match blow {
            _ if line == near => blow,
            _ if room < CLEARANCE => return None,
            Shape::Rect(rect) => Shape::Rect(Rect::around(
                &rect.corners().map(|corner| past(corner, 0.0)),
            )),
            Shape::Circle(circle) => {
                Shape::Circle(Circle::at(past(circle.center(), room / 2.0), room / 2.0))
            }
            Shape::Capsule(Capsule { a, b, r }) => {
                let r = r.min(room / 2.0);
                Shape::Capsule(Capsule {
                    a: past(a, r),
                    b: past(b, r),
                    r,
                })
            }
            _ => blow.moved(outwards * (line - near)),
        })
    }
}

/// For each frame, the pixels that strike and their side. `masks` are the frames on the stack's canvas.
pub(crate) fn masks(
    source: &Source,
    stack: &Stack,
    masks: &[Mask],
    resting: &[usize],
    options: &RoleOptions,
) -> (Vec<Mask>, Vec<Side>) {
    let mut strikes = vec![Mask::nothing(); masks.len()];
    let mut sides = vec![Side::Right; masks.len()];
    let view = view_of(source, options);
    for attack in attacks(source, options) {
        let resting = resting_frames_for(source, attack, options).unwrap_or(resting);
        let rects = resting
            .iter()
            .filter_map(|&frame| masks[frame].without_specks().rect());
        let Some(rest) = rects.reduce(Region::union) else {
            continue;
        };
        let reach_of =
            |frame: usize, side: Side| masks[frame].rect().map_or(0.0, |art| side.reach(art, rest));
        let farthest = |side: Side| {
            let reaches = attack.frames.iter().map(|&frame| reach_of(frame, side));
            reaches.fold(0.0, f64::max)
        };
        let weighed = |side: &Side| farthest(*side) * side.weight(view);
        // From above, a swing passes the sides on its way, so the name says where it lands.
        let mut named = direction_of(attack).filter(|_| view == View::Top);
        // A game may flip the frames of "right" to make "left".
        if let Some(sides) = named
            .as_mut()
            .filter(|sides| sides.contains(&Side::Left) || sides.contains(&Side::Right))
        {
            sides.extend([Side::Left, Side::Right]);
        }
        let named_sides = named.clone();
        let named = named.filter(|sides| sides.iter().any(|&side| farthest(side) >= MIN_REACH));
        let mut candidates = named.unwrap_or(SIDES.into());
        let most = candidates.iter().map(weighed).fold(0.0, f64::max);
        candidates.retain(|side| weighed(side) >= STRIKING_SHARE * most);
        // A weapon that is drawn back can reach as far as the blow, which has the larger smear.
        let bulk_beyond = |side: &Side| {
            let pixels = |&frame: &usize| beyond(&masks[frame], rest, *side).count() as f64;
            weighed(side) * attack.frames.iter().map(pixels).sum::<f64>()
        };
        let side = candidates
            .into_iter()
            .max_by(|a, b| bulk_beyond(a).total_cmp(&bulk_beyond(b)))
            .unwrap_or(Side::Right);
        let is_short = farthest(side) < SHORT_REACH_SHARE * f64::from(rest.w.min(rest.h));
        let is_astray = named_sides
            .as_ref()
            .is_some_and(|sides| !sides.contains(&side));
        let smears = if is_short || is_astray {
            smears(source, stack, masks, resting, &attack.frames)
        } else {
            Vec::new()
        };
        if !smears.is_empty() {
            let bulk = masks[resting[0]].bulk(BULK_SHARE).bounds();
            let areas = smears.iter().map(|&(_, smear)| smear);
            let all = areas.reduce(Region::union).unwrap_or(bulk);
            let reach = |side: &Side| side.reach(all, bulk) * side.weight(View::Side);
            let side = named_sides
                .unwrap_or(SIDES.into())
                .into_iter()
                .max_by(|a, b| reach(a).total_cmp(&reach(b)))
                .unwrap_or(side);
            for (frame, smear) in smears {
                strikes[frame] = side.blow_of(smear, bulk, masks[frame].size());
                sides[frame] = side;
            }
            continue;
        }
        let enough = (STRIKING_SHARE * farthest(side)).max(MIN_REACH);
        for &frame in attack
            .frames
            .iter()
            .filter(|&&frame| reach_of(frame, side) >= enough)
        {
            strikes[frame] = beyond(&masks[frame], rest, side);
            sides[frame] = side;
        }
    }
    (strikes, sides)
}

/// Those of `frames` that have a smear, each with its bounds.
fn smears(
    source: &Source,
    stack: &Stack,
    masks: &[Mask],
    resting: &[usize],
    frames: &[usize],
) -> Vec<(usize, Region)> {
    let color_at = |frame: usize, x, y| stack.color_at(&source.frames[frame], frame, x, y);
    let mut at_rest = HashSet::new();
    for &frame in resting {
        at_rest.extend(
            masks[frame]
                .solid_pixels()
                .map(|(x, y)| color_at(frame, x, y)),
        );
    }
    let smear = |&frame: &usize| {
        masks[frame]
            .filtered(|x, y| !at_rest.contains(&color_at(frame, x, y)))
            .without_specks()
    };
    let all = Vec::from_iter(frames.iter().map(smear));
    let largest = all.iter().map(Mask::count).max().unwrap_or_default() as f64;
    let enough = (STRIKING_SHARE * largest)
        .max(MIN_SMEAR_SHARE * masks[resting[0]].count() as f64)
        .max(1.0);
    let found = frames
        .iter()
        .zip(all)
        .filter(|(_, smear)| smear.count() as f64 >= enough);
    found
        .map(|(&frame, smear)| (frame, smear.bounds()))
        .collect()
}

fn beyond(mask: &Mask, rest: Region, side: Side) -> Mask {
    let outside = mask.filtered(|x, y| side.reach(Region::new(x, y, 1, 1), rest) > 0.0);
    let enough = STRIKING_SHARE * side.reach(outside.bounds(), rest);
    let islands = Islands::find(&outside, 0);
    islands.kept(&outside, |island| side.reach(island.bounds, rest) >= enough)
}

/// Says why no frame of `source` strikes.
pub(crate) fn none_found(source: &Source, options: &RoleOptions) -> Warning {
    let warning = |cause: &str| Warning::new(WarningKind::Shape, &source.file, cause);
    let names = list_names(source.animations.iter().map(|each| &each.name));
    if source.animations.is_empty() {
        warning("it has no animations, so nothing strikes")
            .with_fix("name them with --animation attack=FROM-TO")
    } else if !attacks(source, options).is_empty() {
        warning("its attacks reach no farther than its resting pose, so nothing strikes")
            .with_fix("draw the attack's hitbox as an Aseprite slice, or add it to the hitbox file")
    } else {
        warning(&format!("none of {names} is named like an attack"))
            .with_fix("say which are with --attack")
    }
}
