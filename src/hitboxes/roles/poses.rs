//! What a sprite's animations are for, going by their names.

use std::num::NonZeroU32;

use itertools::Itertools;

use crate::mask::Mask;
use crate::options::{Role, RoleOptions, View};
use crate::sorting::middle;
use crate::source::{Animation, Source};

/// A name matches if one of its words starts with one of these. "Hit" is left out, since it mostly
/// means being hit.
pub(crate) const ATTACKS: &[&str] = &[
    "attack", "atk", "bash", "bite", "chop", "claw", "combo", "jab", "kick", "lunge", "melee",
    "punch", "slam", "slash", "smash", "stab", "strike", "swing", "swipe", "thrust", "uppercut",
];
pub(crate) const DEATHS: &[&str] = &["dead", "death", "die", "dying"];
/// What else happens once. A word must be one of these, or a form of one.
const EVENTS: &[&str] = &[
    "hit", "takehit", "gethit", "hurt", "damage", "damaged", "jump", "land", "open", "close",
];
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

/// The word of `known` that `word` is a form of, as "running" is of "run".
pub(crate) fn stem_among(word: &str, known: &[&'static str]) -> Option<&'static str> {
    let is_form = |stem: &&str| {
        let Some(ending) = word.strip_prefix(*stem) else {
            return word.strip_suffix("ing") == stem.strip_suffix('e') && stem.ends_with('e');
        };
        ["", "s", "ing", "ning", "ming", "ting"].contains(&ending)
    };
    known.iter().copied().find(is_form)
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
        // A character that is seen from above starts by facing the player.
        let looks_away = |index: usize| {
            direction_of(&animations[index]).is_some_and(|sides| sides != [Side::Below])
        };
        fitting.min_by_key(|&index| (looks_away(index), animations[index].name.len()))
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

/// The animations that show the sprite at rest, in whichever direction.
fn idle_animations<'a>(source: &'a Source, options: &RoleOptions) -> Vec<&'a Animation> {
    let found = RESTS.map(|starts| peaceful_named(source, starts, options).collect_vec());
    found
        .into_iter()
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// The animations that have a word with one of these `starts`, and are no attacks.
fn peaceful_named<'a>(
    source: &'a Source,
    starts: &[&str],
    options: &RoleOptions,
) -> impl Iterator<Item = &'a Animation> {
    let is_it = |each: &&Animation| is_named(each, starts) && !is_attack(each, options);
    source.animations.iter().filter(is_it)
}

pub(crate) fn attacks<'a>(source: &'a Source, options: &RoleOptions) -> Vec<&'a Animation> {
    let all = source.animations.iter();
    all.filter(|each| is_attack(each, options)).collect()
}

/// The frames of the resting pose, and of its like in the other directions.
pub(crate) fn idle_frames(source: &Source, options: &RoleOptions) -> Vec<usize> {
    let idle = idle_animations(source, options).into_iter();
    let turned = idle.filter(|animation| direction_of(animation).is_some());
    let mut frames = resting_frames(source, options);
    frames.extend(turned.flat_map(|animation| &animation.frames));
    frames
}

/// The frames at rest in the direction that `attack` has, if there are any.
pub(crate) fn resting_frames_for<'a>(
    source: &'a Source,
    attack: &Animation,
    options: &RoleOptions,
) -> Option<&'a [usize]> {
    let direction = Some(direction_of(attack)?);
    RESTS.into_iter().find_map(|starts| {
        let fitting =
            peaceful_named(source, starts, options).filter(|each| direction_of(each) == direction);
        Some(&fitting.min_by_key(|each| each.name.len())?.frames[..])
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
    Above,
    Below,
}

/// The sides that an animation's name points to: one, or two for a diagonal or for "side".
pub(crate) fn direction_of(animation: &Animation) -> Option<Vec<Side>> {
    let mut sides = Vec::new();
    for (_, word) in words(&animation.name) {
        sides.extend_from_slice(match word.as_str() {
            "left" | "west" | "w" => &[Side::Left],
            "right" | "east" | "e" => &[Side::Right],
            "up" | "north" | "n" | "back" | "top" => &[Side::Above],
            "down" | "south" | "s" | "front" | "bottom" => &[Side::Below],
            "side" => &[Side::Left, Side::Right],
            _ => &[],
        });
    }
    (!sides.is_empty()).then_some(sides)
}

/// A character that rests or walks both up and down is seen from above.
pub(crate) fn view_of(source: &Source, options: &RoleOptions) -> View {
    let goes = |side: Side| {
        let is_it = |animation: &Animation| {
            is_named(animation, &RESTS.concat()) && direction_of(animation) == Some(vec![side])
        };
        source.animations.iter().any(is_it)
    };
    let by_names = if goes(Side::Above) && goes(Side::Below) {
        View::Top
    } else {
        View::Side
    };
    options.view.unwrap_or(by_names)
}

/// Whether its frames are the poses of one character, and not a ship or a set of things.
pub(crate) fn is_character(source: &Source, options: &RoleOptions) -> bool {
    let acts = !idle_animations(source, options).is_empty() || !attacks(source, options).is_empty();
    source.frames.len() > 1 && (acts || options.roles.contains(&Role::Body))
}

/// For each frame, whether it is in some animation.
pub(crate) fn animated_frames(source: &Source) -> Vec<bool> {
    let mut is_animated = vec![false; source.frames.len()];
    for &frame in source.animations.iter().flat_map(|each| &each.frames) {
        is_animated[frame] = true;
    }
    is_animated
}

/// The y on which most of `masks` stand, or `None` if all are empty.
pub(crate) fn ground(masks: &[Mask]) -> Option<f64> {
    let rects = masks.iter().filter_map(Mask::rect);
    middle(rects.map(|rect| rect.bottom().into()))
}

/// Engines start with the first animation.
pub(crate) fn rest_first(source: &mut Source, options: &RoleOptions) {
    if let Some(resting) = resting_animation(source, options) {
        source.animations[..=resting].rotate_right(1);
    }
}

/// Attacks, deaths, hits, jumps and the like play once. Most files loop only because that is how editors save them.
pub(crate) fn play_events_once(source: &mut Source, options: &RoleOptions) {
    for animation in &mut source.animations {
        let words = words(&animation.name);
        let has = |known: &[&'static str]| {
            words
                .iter()
                .any(|(_, word)| stem_among(word, known).is_some())
        };
        let is_event = has(EVENTS) && !has(&RESTS.concat()) && !has(&["loop"]);
        if is_event || is_attack(animation, options) || is_named(animation, DEATHS) {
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
