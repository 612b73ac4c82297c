//! Animations in a tileset. Each belongs to a tile, a tile has only one, and all of them loop.

use std::path::Path;

use itertools::Itertools;

use super::element::Element;
use crate::engines::writer::Output;
use crate::error::{Warning, list_names};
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
    let mut warn = |message: String| output.warnings.push(Warning::output(path, message));
    let mut moving = sprite.animations.iter().collect_vec();
    moving.retain(|animation| animation.frames.len() > 1);
    let mut elements = vec![None; sprite.frames.len()];
    let mut displaced = Vec::new();
    for &animation in &moving {
        match &mut elements[animation.frames[0]] {
            free @ None => *free = element(animation, ids),
            _ => displaced.push(animation),
        }
    }
    for animation in displaced {
        let AnimationEntry { name, frames, .. } = animation;
        let shares = format!("the animation \"{name}\" shares its first tile with another");
        match frames.iter().find(|&&frame| elements[frame].is_none()) {
            Some(&frame) => {
                elements[frame] = element(animation, ids);
                warn(format!("{shares}, so it is on tile {}", ids[frame]));
            }
            None => warn(format!(
                "{shares}, and none of its tiles is free, so it was left out"
            )),
        }
    }

    moving.retain(|animation| animation.repeat.is_some());
    if !moving.is_empty() {
        let names = list_names(moving.iter().map(|animation| &animation.name));
        warn(format!(
            "Tiled loops every animation, so these will not stop as they should: {names}"
        ));
    }
    elements
}

fn element(animation: &AnimationEntry, ids: &[u32]) -> Option<Element> {
    let step = |step: &Step| {
        let (id, duration) = (ids[step.frame], step.duration.round());
        format!("<frame tileid=\"{id}\" duration=\"{duration}\"/>")
    };
    let steps: String = animation.steps.iter().map(step).collect();
    Element::parse(&format!("<animation>{steps}</animation>")).ok()
}
