//! Catches a misspelt name of a slice, a hitbox, a layer, an animation or a tile.
//!
//! Any one file may be without the name, so it is an error only if all the art is.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::error::{Error, Result, list_names};
use crate::roles::first_tile_of;
use crate::source::{ALL_SLICES, Frame, ReadOptions, Source};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Named {
    Slice,
    Hitbox,
    Layer,
    Animation,
    Tile,
}

impl Named {
    fn noun(self) -> &'static str {
        match self {
            Self::Slice => "slice",
            Self::Hitbox => "hitbox",
            Self::Layer => "layer",
            Self::Animation => "animation",
            Self::Tile => "tile",
        }
    }
}

/// The names that some options ask for, and those of the same things in the art so far.
#[derive(Default)]
pub(crate) struct NameCheck {
    asked: Vec<(Named, String)>,
    seen: BTreeSet<(Named, String)>,
    /// The file to blame: the first that has such names, or else the first.
    file: Option<PathBuf>,
    /// The frame to blame, if there is only one.
    only_frame: Option<String>,
}

impl NameCheck {
    pub(crate) fn new(options: &ReadOptions) -> Self {
        let roles = &options.roles;
        let slices = options.slices.iter().filter(|name| *name != ALL_SLICES);
        let layers = options.layers.iter().chain(&options.skipped_layers);
        let mut asked = Vec::new();
        asked.extend(slices.map(|name| (Named::Slice, name.clone())));
        asked.extend(
            options
                .hitbox
                .iter()
                .map(|name| (Named::Hitbox, name.clone())),
        );
        asked.extend(layers.map(|name| (Named::Layer, name.clone())));
        asked.extend(
            roles
                .attacks
                .iter()
                .chain(&roles.rest)
                .map(|name| (Named::Animation, name.clone())),
        );
        asked.extend(
            roles
                .solid_tiles
                .iter()
                .map(|entry| (Named::Tile, first_tile_of(entry))),
        );
        Self {
            asked,
            seen: BTreeSet::new(),
            file: None,
            only_frame: None,
        }
    }

    /// Checks one source.
    pub(crate) fn of(source: &Source, options: &ReadOptions) -> Self {
        let mut check = Self::new(&options.for_source(source));
        check.add_source(source);
        check
    }

    fn is_needed(&self) -> bool {
        !self.asked.is_empty()
    }

    pub(crate) fn add_source(&mut self, source: &Source) {
        let Some(first) = source.frames.first().filter(|_| self.is_needed()) else {
            return;
        };
        self.blame(first, source.frames.len() == 1);
        self.add_names(Named::Slice, source.slice_names.iter().cloned());
        // Naming a slice as the hitbox takes it.
        self.add_names(Named::Hitbox, source.slice_names.iter().cloned());
        self.add_names(Named::Layer, source.layer_names.iter().cloned());
        self.add_animations(source.animations.iter().map(|each| each.name.clone()));
        for frame in &source.frames {
            self.add_frame(frame);
        }
    }

    pub(crate) fn add_animations(&mut self, names: impl Iterator<Item = String>) {
        self.add_names(Named::Animation, names);
    }
    pub(crate) fn add_frame(&mut self, frame: &Frame) {
        let number = frame.tile_id.map_or(frame.index, |id| id as usize);
        self.add_names(
            Named::Tile,
            [frame.name.clone(), number.to_string()].into_iter(),
        );
        if let Some(names) = frame.known_hitbox_names().filter(|names| !names.is_empty()) {
            if self.seen.is_empty() {
                self.file = Some(frame.hitbox_file().into());
            }
            self.add_names(Named::Hitbox, names.iter().cloned());
        }
    }

    fn blame(&mut self, frame: &Frame, is_only_frame: bool) {
        self.only_frame = (is_only_frame && self.file.is_none()).then(|| frame.name.clone());
        if self.seen.is_empty() {
            self.file = Some(frame.hitbox_file().into());
        }
    }

    fn add_names(&mut self, named: Named, names: impl Iterator<Item = String>) {
        if self.asked.iter().any(|(asked, _)| *asked == named) {
            self.seen.extend(names.map(|name| (named, name)));
        }
    }

    /// Takes on what another check asks for and has seen.
    pub(crate) fn join(&mut self, mut other: Self) {
        if !other.is_needed() {
            return;
        }
        other.asked.retain(|asked| !self.asked.contains(asked));
        self.asked.append(&mut other.asked);
        self.only_frame = other.only_frame.filter(|_| self.file.is_none());
        if self.file.is_none() || (self.seen.is_empty() && !other.seen.is_empty()) {
            self.file = other.file;
        }
        self.seen.append(&mut other.seen);
    }

    /// The other names are asked of a whole command's art, and need not be in one frame's file.
    pub(crate) fn of_hitbox_only(mut self) -> Self {
        self.asked.retain(|(named, _)| *named == Named::Hitbox);
        self
    }

    pub(crate) fn result(&self) -> Result<()> {
        let Some((named, name)) = self.asked.iter().find(|asked| !self.seen.contains(asked)) else {
            return Ok(());
        };
        let noun = named.noun();
        let known = self.seen.iter().filter(|(other, _)| other == named);
        let known: Vec<&str> = known.map(|(_, name)| name.as_str()).collect();
        let fix = match known.len() {
            0 => format!("no {noun} here has a name, so ask for none"),
            _ => format!("choose from {}", list_names(known.into_iter())),
        };
        let mut error =
            Error::invalid(format!("there is no {noun} called \"{name}\"")).with_fix(fix);
        if let Some(frame) = &self.only_frame {
            error = error.at_frame(frame);
        }
        Err(match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        })
    }
}
