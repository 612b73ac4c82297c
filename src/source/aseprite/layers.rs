//! Chooses the layers that make the solid pixels, by switching them on and off in a copy of the file.

use std::ops::Range;

use crate::source::ReadOptions;

const VISIBLE: u8 = 1;

pub(super) struct Layer {
    pub(super) name: String,
    /// How many groups it is in. A group's layers follow it in the file.
    pub(super) depth: usize,
    /// Where its flags are in the file.
    pub(super) flags_at: usize,
}

/// The file with the layers switched as `options` ask, or `None` if they ask nothing.
pub(super) fn chosen(bytes: &[u8], layers: &[Layer], options: &ReadOptions) -> Option<Vec<u8>> {
    if options.layers.is_empty() && options.skipped_layers.is_empty() {
        return None;
    }
    let was_visible: Vec<bool> = layers
        .iter()
        .map(|layer| bytes[layer.flags_at] & VISIBLE != 0)
        .collect();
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

    let mut switched = bytes.to_vec();
    for (layer, is_visible) in layers.iter().zip(is_visible) {
        switched[layer.flags_at] = (bytes[layer.flags_at] & !VISIBLE) | u8::from(is_visible);
    }
    Some(switched)
}

fn named(layers: &[Layer], names: &[String]) -> impl Iterator<Item = usize> {
    (0..layers.len()).filter(|&index| names.contains(&layers[index].name))
}

/// The layers in a group, at any depth. A plain layer has none.
fn members_of(layers: &[Layer], group: usize) -> Range<usize> {
    let deeper = layers[group + 1..]
        .iter()
        .take_while(|layer| layer.depth > layers[group].depth);
    group + 1..group + 1 + deeper.count()
}
