//! Animations in a tileset. Each belongs to a tile, a tile has only one, and all of them loop.

use std::path::Path;

use super::element::Element;
use crate::engines::writer::Output;
use crate::error::{Warning, WarningKind, list_names};
use crate::hitboxes::{AnimationEntry, Sprite};
use crate::source::Step;

/// For each of a sprite's frames, the element of its tile's animation, or nothing. `ids` is the
/// frames' tile ids. What Tiled cannot hold gives a warning about the tileset at `path`.
pub(super) fn animation_elements(
    sprite: &Sprite,
    ids: &[u32],
    path: &Path,
    output: &mut Output,
) -> Vec<Option<Element>> {
    let mut warn = |message: String| {
        output
            .warnings
            .push(Warning::new(WarningKind::Output, path, message))
    };
    let moving = || {
        sprite
            .animations
            .iter()
            .filter(|animation| animation.frames.len() > 1)
    };
    let mut elements = vec![None; ids.len()];
    let mut displaced = Vec::new();
    for animation in moving() {
        match &mut elements[animation.frames[0]] {
            free @ None => *free = element(animation, ids),
            _ => displaced.push(animation),
        }
    }
    for animation in displaced {
        let shares = format!(
            "the animation \"{}\" shares its first tile with another",
            animation.name
        );
        match animation
            .frames
            .iter()
            .find(|&&frame| elements[frame].is_none())
        {
            Some(&frame) => {
                elements[frame] = element(animation, ids);
                warn(format!("{shares}, so it is on tile {}", ids[frame]));
            }
            None => warn(format!(
                "{shares}, and none of its tiles is free, so it was left out"
            )),
        }
    }

    let ending: Vec<&AnimationEntry> = moving()
        .filter(|animation| animation.repeat.is_some())
        .collect();
    if !ending.is_empty() {
        let names = list_names(ending.iter().map(|animation| animation.name.as_str()));
        warn(format!(
            "Tiled loops every animation, so these will not stop as they should: {names}"
        ));
    }
    elements
}

fn element(animation: &AnimationEntry, ids: &[u32]) -> Option<Element> {
    let step = |step: &Step| {
        format!(
            "<frame tileid=\"{}\" duration=\"{}\"/>",
            ids[step.frame],
            step.duration.round()
        )
    };
    let steps: String = animation.steps.iter().map(step).collect();
    Element::parse(&format!("<animation>{steps}</animation>")).ok()
}
