//! Finds the art that strikes.
//!
//! An attack strikes on the side where it reaches farthest past the resting pose, and on the frames
//! that reach a good part of that. What strikes is the art beyond the resting pose there, less any
//! foot or cloak that only just crosses the line.

use super::poses::is_attack;
use crate::error::{Warning, WarningKind, list_names};
use crate::mask::islands::Islands;
use crate::mask::{Mask, Region};
use crate::options::RoleOptions;
use crate::source::Source;

/// A frame strikes if it reaches this share of its attack's farthest, and so does a part of a frame.
const STRIKING_SHARE: f64 = 0.5;
/// A raised weapon is mostly a wind-up, so reach upwards or downwards counts for this much.
const VERTICAL_WEIGHT: f64 = 0.5;
/// In px. Less is only the body swaying.
const MIN_REACH: f64 = 2.0;

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
    Above,
    Below,
}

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

    fn weight(self) -> f64 {
        match self {
            Self::Left | Self::Right => 1.0,
            Self::Above | Self::Below => VERTICAL_WEIGHT,
        }
    }
}

/// For each frame, the pixels that strike. `masks` are the frames on one canvas.
pub(crate) fn masks(
    source: &Source,
    masks: &[Mask],
    resting: &[usize],
    options: &RoleOptions,
) -> Vec<Mask> {
    let nothing = Mask::from_fn(0, 0, |_, _| false);
    let mut strikes = vec![nothing; masks.len()];
    let resting_rects = resting
        .iter()
        .filter_map(|&frame| masks[frame].without_specks().rect());
    let Some(rest) = resting_rects.reduce(Region::union) else {
        return strikes;
    };
    for attack in source
        .animations
        .iter()
        .filter(|animation| is_attack(animation, options))
    {
        let reach_of =
            |frame: usize, side: Side| masks[frame].rect().map_or(0.0, |art| side.reach(art, rest));
        let farthest = |side: Side| {
            attack
                .frames
                .iter()
                .map(|&frame| reach_of(frame, side))
                .fold(0.0, f64::max)
        };
        let weighed = |side: &Side| farthest(*side) * side.weight();
        let sides = [Side::Below, Side::Above, Side::Left, Side::Right].into_iter();
        let side = sides
            .max_by(|a, b| weighed(a).total_cmp(&weighed(b)))
            .unwrap_or(Side::Right);
        let enough = (STRIKING_SHARE * farthest(side)).max(MIN_REACH);
        for &frame in attack
            .frames
            .iter()
            .filter(|&&frame| reach_of(frame, side) >= enough)
        {
            strikes[frame] = beyond(&masks[frame], rest, side);
        }
    }
    strikes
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
    let names = list_names(
        source
            .animations
            .iter()
            .map(|animation| animation.name.as_str()),
    );
    if source.animations.is_empty() {
        warning("it has no animations, so nothing strikes")
            .with_fix("name them with --animation attack=FROM-TO")
    } else if source
        .animations
        .iter()
        .any(|animation| is_attack(animation, options))
    {
        warning("its attacks reach no farther than its resting pose, so nothing strikes")
            .with_fix("draw the attack's hitbox as an Aseprite slice, or add it to the hitbox file")
    } else {
        warning(&format!("none of {names} is named like an attack"))
            .with_fix("say which are with --attack")
    }
}
