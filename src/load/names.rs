//! Catches a misspelt name of a slice, a hitbox, a layer, an animation or a tile.
//!
//! Any one file may be without the name, so it is an error only if all the art is.

use itertools::chain;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::PathBuf;

use crate::error::{Error, Result, list_names};
use crate::hitboxes::roles::first_tile_of;
use crate::options::ReadOptions;
use crate::source::{ALL_SLICES, Frame, Source};

/// The names that some options ask for, and those of the same things in the art so far. Each is a
/// noun, such as "layer", and a name.
#[derive(Default)]
pub(crate) struct NameCheck {
    asked: BTreeSet<(&'static str, String)>,
    seen: BTreeSet<(&'static str, String)>,
    /// The files that were asked, each led by whether it has no such names. The least is blamed.
    files: BTreeSet<(bool, PathBuf)>,
}

impl NameCheck {
    pub(crate) fn of(source: &Source) -> Self {
        let mut check = Self::default();
        for frames in source.frames_by_file() {
            let options @ ReadOptions { roles, slices, .. } = &*frames[0].options;
            check.ask("slice", slices.iter().filter(|name| *name != ALL_SLICES));
            check.ask("hitbox", &options.hitbox);
            check.ask("layer", chain(&options.layers, &options.skipped_layers));
            // What a hitbox file says of poses was for its fit, and its animations may be renamed.
            if frames[0].entry().is_none() {
                check.ask("animation", chain(&roles.attacks, &roles.rest));
            }
            let tiles = roles.solid_tiles.iter();
            check.ask("tile", tiles.map(|entry| first_tile_of(entry)));
        }
        let Some(first) = source.frames.first().filter(|_| !check.asked.is_empty()) else {
            return check;
        };
        check.see("slice", &source.slice_names);
        // Naming a slice as the hitbox takes it.
        check.see("hitbox", chain(&source.hitbox_names, &source.slice_names));
        let roles = &first.options.roles.roles;
        check.see("hitbox", roles.iter().map(|role| role.name()));
        check.see("layer", &source.layer_names);
        check.see("animation", source.animations.iter().map(|each| &each.name));
        let number = |frame: &Frame| frame.tile_id.map_or(frame.index, |id| id as usize);
        check.see("tile", source.frames.iter().map(|frame| &frame.name));
        check.see("tile", source.frames.iter().map(number));
        let file = first.hitbox_file().into();
        check.files.insert((check.seen.is_empty(), file));
        check
    }

    fn ask(&mut self, noun: &'static str, names: impl IntoIterator<Item: ToString>) {
        let names = names.into_iter().map(|name| (noun, name.to_string()));
        self.asked.extend(names);
    }

    fn see(&mut self, noun: &'static str, names: impl IntoIterator<Item: ToString>) {
        if self.asked.iter().any(|(asked, _)| *asked == noun) {
            let names = names.into_iter().map(|name| (noun, name.to_string()));
            self.seen.extend(names);
        }
    }

    pub(crate) fn join(&mut self, other: Self) {
        self.asked.extend(other.asked);
        self.seen.extend(other.seen);
        self.files.extend(other.files);
    }

    /// The other names are asked of a whole command's art, and need not be in one frame's file.
    pub(crate) fn of_hitbox_only(mut self) -> Self {
        self.asked.retain(|(noun, _)| *noun == "hitbox");
        self
    }

    pub(crate) fn result(&self) -> Result<()> {
        let (Some((noun, name)), Some((_, file))) =
            (self.asked.difference(&self.seen).next(), self.files.first())
        else {
            return Ok(());
        };
        let known = self.seen.iter().filter(|(other, _)| other == noun);
        Err(no_such_name(noun, name, known.map(|(_, name)| name)).in_file(file))
    }
}

pub(crate) fn no_such_name(
    noun: &str,
    name: &str,
    known: impl IntoIterator<Item: Display>,
) -> Error {
    let error = Error::invalid(format!("there is no {noun} called \"{name}\""));
    match list_names(known).as_str() {
        "" => error.with_fix(format!("no {noun} here has a name, so ask for none")),
        names => error.with_fix(format!("choose from {names}")),
    }
}
