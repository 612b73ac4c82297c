//! What a sprite's animations are for, going by their names.

use std::num::NonZeroU32;

use crate::mask::Mask;
use crate::options::RoleOptions;
use crate::sorting::Sorting;
use crate::source::{Animation, Source};

/// A name matches if one of its words starts with one of these. "Hit" is left out, since it mostly
/// means being hit.
pub(crate) const ATTACKS: &[&str] = &[
    "attack", "atk", "bash", "bite", "chop", "claw", "combo", "jab", "kick", "lunge", "melee",
    "punch", "slam", "slash", "smash", "stab", "strike", "swing", "swipe", "thrust", "uppercut",
];
pub(crate) const DEATHS: &[&str] = &["dead", "death", "die", "dying"];
/// The likeliest first.
pub(crate) const RESTS: [&[&str]; 2] = [
    &["idle", "stand", "rest", "wait", "default", "stance"],
    &["walk", "run", "move", "fly", "swim"],
];

/// In lower case, each with the byte at which it starts. Anything but a letter parts them, and so
/// does a capital after a small letter.
pub(crate) fn words(name: &str) -> Vec<(usize, String)> {
    let mut words: Vec<(usize, String)> = Vec::new();
    let mut previous = ' ';
    for (at, letter) in name.char_indices() {
        let starts_word =
            !previous.is_alphabetic() || (previous.is_lowercase() && letter.is_uppercase());
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some((_, word)) if !starts_word => word.extend(letter.to_lowercase()),
            _ => words.push((at, letter.to_lowercase().collect())),
        }
        previous = letter;
    }
    words
}

fn is_named(animation: &Animation, starts: &[&str]) -> bool {
    let words = words(&animation.name);
    starts
        .iter()
        .any(|start| words.iter().any(|(_, word)| word.starts_with(start)))
}

pub(crate) fn is_attack(animation: &Animation, options: &RoleOptions) -> bool {
    if !options.attacks.is_empty() {
        return options.attacks.contains(&animation.name);
    }
    // "sword_swinger_idle" is none.
    let is_named_so =
        is_named(animation, ATTACKS) || animation.name.to_lowercase().contains("attack");
    is_named_so && !is_named(animation, &["idle"])
}

/// The index of the animation that shows the sprite at rest. Of several with a fitting name, the
/// shortest name wins, so that "idle" beats "crouch_idle".
fn resting_animation(source: &Source, options: &RoleOptions) -> Option<usize> {
    let animations = &source.animations;
    let asked_for = animations
        .iter()
        .position(|each| Some(&each.name) == options.rest.as_ref());
    let peaceful =
        || (0..animations.len()).filter(|&index| !is_attack(&animations[index], options));
    let named = |starts: &[&str]| {
        let fitting = peaceful().filter(|&index| is_named(&animations[index], starts));
        fitting.min_by_key(|&index| animations[index].name.len())
    };
    asked_for
        .or_else(|| RESTS.into_iter().find_map(named))
        .or_else(|| peaceful().find(|&index| !is_named(&animations[index], DEATHS)))
}

/// The frames of the resting pose.
pub(crate) fn resting_frames(source: &Source, options: &RoleOptions) -> Vec<usize> {
    let is_solid = |&frame: &usize| !source.frames[frame].mask.is_empty();
    let of_rest = resting_animation(source, options).map(|index| &source.animations[index].frames);
    if let Some(frames) = of_rest.filter(|frames| frames.iter().any(is_solid)) {
        return frames.clone();
    }
    let solid = (0..source.frames.len()).filter(is_solid);
    // With only attacks to go by, the sprite is nearest to rest before they start.
    let count = if source.animations.is_empty() {
        usize::MAX
    } else {
        1
    };
    solid.take(count).collect()
}

/// For each frame, whether it is in some animation.
pub(crate) fn animated_frames(source: &Source) -> Vec<bool> {
    let mut is_animated = vec![false; source.frames.len()];
    for &frame in source
        .animations
        .iter()
        .flat_map(|animation| &animation.frames)
    {
        is_animated[frame] = true;
    }
    is_animated
}

/// The y on which most of `masks` stand, or `None` if all are empty.
pub(crate) fn ground(masks: &[Mask]) -> Option<f64> {
    let mut bottoms: Vec<u32> = masks
        .iter()
        .filter_map(Mask::rect)
        .map(|rect| rect.bottom())
        .collect();
    bottoms.order_by(Ord::cmp);
    bottoms.get(bottoms.len() / 2).map(|&bottom| bottom.into())
}

/// Engines start with the first animation.
pub(crate) fn rest_first(source: &mut Source, options: &RoleOptions) {
    if let Some(resting) = resting_animation(source, options) {
        source.animations[..=resting].rotate_right(1);
    }
}

/// Deaths play once too. Most files loop only because that is how editors save them.
pub(crate) fn play_attacks_once(source: &mut Source, options: &RoleOptions) {
    for animation in &mut source.animations {
        if is_attack(animation, options) || is_named(animation, DEATHS) {
            animation.repeat = animation.repeat.or(Some(NonZeroU32::MIN));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attacks_are_known_by_a_word_of_their_name() {
        let is_attack = |name: &str| is_attack(&Animation::new(name, []), &RoleOptions::default());
        assert!(["Attack1", "hero_airKick", "heavyattack", "SLASH-2"].map(is_attack) == [true; 4]);
        assert!(["hit", "white", "sidekick", "kicker_idle"].map(is_attack) == [false; 4]);
    }
}
