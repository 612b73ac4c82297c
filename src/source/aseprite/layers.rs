//! Chooses the layers that make the solid pixels.

use std::ops::Range;

use super::document::Layer;
use crate::options::ReadOptions;

/// Each layer's own switch, as the artist left it.
pub(crate) fn as_saved(layers: &[Layer]) -> Vec<bool> {
    layers.iter().map(|layer| layer.is_visible).collect()
}

/// The switches as `options` ask for them, or `None` if they ask nothing.
pub(crate) fn chosen(layers: &[Layer], options: &ReadOptions) -> Option<Vec<bool>> {
    if options.layers.is_empty() && options.skipped_layers.is_empty() {
        return None;
    }
    let was_visible = as_saved(layers);
    let mut is_visible = was_visible.clone();
    if !options.layers.is_empty() {
        is_visible.fill(false);
        for index in named(layers, &options.layers) {
            // A group shows as the artist left it, unless that is with nothing showing.
            let members = members_of(layers, index);
            let shows_nothing = !was_visible[members.clone()].contains(&true);
            for member in members {
                is_visible[member] |= was_visible[member] || shows_nothing;
            }
            is_visible[index] = true;
            for group in (0..index).filter(|&group| members_of(layers, group).contains(&index)) {
                is_visible[group] = true;
            }
        }
    }
    for index in named(layers, &options.skipped_layers) {
        is_visible[index] = false;
    }

    Some(is_visible)
}

fn named(layers: &[Layer], names: &[String]) -> impl Iterator<Item = usize> {
    (0..layers.len()).filter(|&index| names.contains(&layers[index].name))
}

/// The layers in a group, at any depth. A plain layer has none.
pub(crate) fn members_of(layers: &[Layer], group: usize) -> Range<usize> {
    let deeper = layers[group + 1..]
        .iter()
        .take_while(|layer| layer.depth > layers[group].depth);
    group + 1..group + 1 + deeper.count()
}
