//! Catches a misspelt name of a slice, a hitbox, a layer, an animation or a tile.
//!
//! Any one file may be without the name, so it is an error only if all the art is.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::error::{Error, Result, list_names};
use crate::hitboxes::roles::first_tile_of;
use crate::options::ReadOptions;
use crate::source::{ALL_SLICES, Source};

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
            let ReadOptions {
                roles,
                slices,
                hitbox,
                layers,
                skipped_layers,
                ..
            } = &*frames[0].options;
            check.ask(
                "slice",
                slices.iter().filter(|name| *name != ALL_SLICES).cloned(),
            );
            check.ask("hitbox", hitbox.clone());
            check.ask("layer", layers.iter().chain(skipped_layers).cloned());
            // What a hitbox file says of poses was for its fit, and its animations may be renamed.
            if frames[0].entry().is_none() {
                check.ask(
                    "animation",
                    roles.attacks.iter().chain(&roles.rest).cloned(),
                );
            }
            check.ask(
                "tile",
                roles.solid_tiles.iter().map(|entry| first_tile_of(entry)),
            );
        }
        let Some(first) = source.frames.first().filter(|_| !check.asked.is_empty()) else {
            return check;
        };
        let roles = first
            .options
            .roles
            .roles
            .iter()
            .map(|role| role.name().into());
        let numbers = source.frames.iter().map(|frame| {
            frame
                .tile_id
                .map_or(frame.index, |id| id as usize)
                .to_string()
        });
        check.see("slice", source.slice_names.clone());
        // Naming a slice as the hitbox takes it.
        check.see(
            "hitbox",
            source
                .hitbox_names
                .iter()
                .chain(&source.slice_names)
                .cloned()
                .chain(roles),
        );
        check.see("layer", source.layer_names.clone());
        check.see(
            "animation",
            source
                .animations
                .iter()
                .map(|animation| animation.name.clone()),
        );
        check.see(
            "tile",
            source
                .frames
                .iter()
                .map(|frame| frame.name.clone())
                .chain(numbers),
        );
        check
            .files
            .insert((check.seen.is_empty(), first.hitbox_file().into()));
        check
    }

    fn ask(&mut self, noun: &'static str, names: impl IntoIterator<Item = String>) {
        self.asked
            .extend(names.into_iter().map(|name| (noun, name)));
    }

    fn see(&mut self, noun: &'static str, names: impl IntoIterator<Item = String>) {
        if self.asked.iter().any(|(asked, _)| *asked == noun) {
            self.seen.extend(names.into_iter().map(|name| (noun, name)));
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
        Err(no_such_name(noun, name, known.map(|(_, name)| name).collect()).in_file(file))
    }
}

pub(crate) fn no_such_name(noun: &str, name: &str, known: BTreeSet<&String>) -> Error {
    let error = Error::invalid(format!("there is no {noun} called \"{name}\""));
    match known.len() {
        0 => error.with_fix(format!("no {noun} here has a name, so ask for none")),
        _ => error.with_fix(format!("choose from {}", list_names(known))),
    }
}
