//! Catches a misspelt name of a slice or a hitbox.
//!
//! Any one file may be without the name, so it is an error only if all the art is.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::error::{Error, Result, Setting, list_names, phrase};
use crate::source::{ALL_SLICES, Frame, ReadOptions, Source, unknown_hitbox};

/// The names in some sources.
#[derive(Default)]
pub(crate) struct NamesSeen {
    slices: BTreeSet<String>,
    /// Slices are among these, since naming one takes it.
    hitboxes: BTreeSet<String>,
    /// The file to blame: the first that has names, or else the first.
    file: Option<PathBuf>,
    /// The frame to blame, if there is only one.
    only_frame: Option<String>,
}

impl NamesSeen {
    pub(crate) fn in_source(source: &Source) -> Self {
        let mut names = Self::default();
        names.add_source(source);
        names
    }

    pub(crate) fn add_source(&mut self, source: &Source) {
        let first = source.frames.first();
        let only_frame = first.filter(|_| source.frames.len() == 1);
        self.add(Self {
            slices: source.slice_names.iter().cloned().collect(),
            hitboxes: source.slice_names.iter().cloned().collect(),
            file: first.map(|frame| frame.hitbox_file().into()),
            only_frame: only_frame.map(|frame| frame.name.clone()),
        });
        // The frames of one file all know the same names.
        if let Some(frame) = first {
            self.add_frame(frame);
        }
    }

    pub(crate) fn add_frame(&mut self, frame: &Frame) {
        if let Some(names) = frame
            .known_hitbox_names()
            .filter(|names| !names.is_subset(&self.hitboxes))
        {
            self.add(Self {
                slices: BTreeSet::new(),
                hitboxes: names.clone(),
                file: Some(frame.hitbox_file().into()),
                only_frame: None,
            });
        }
    }

    pub(crate) fn add(&mut self, mut other: Self) {
        if self.file.is_none() {
            *self = other;
            return;
        }
        if other.file != self.file {
            self.only_frame = None;
        }
        if self.hitboxes.is_empty() && !other.hitboxes.is_empty() {
            self.file = other.file;
        }
        self.slices.append(&mut other.slices);
        self.hitboxes.append(&mut other.hitboxes);
    }

    pub(crate) fn check(&self, options: &ReadOptions) -> Result<()> {
        self.check_slices(options)?;
        self.check_hitbox(options)
    }

    fn check_slices(&self, options: &ReadOptions) -> Result<()> {
        let is_unknown = |name: &&String| *name != ALL_SLICES && !self.slices.contains(*name);
        let Some(name) = options.slices.iter().find(is_unknown) else {
            return Ok(());
        };
        let fix = if self.slices.is_empty() {
            phrase!["it has no Aseprite slices, so drop ", Setting::Slices]
        } else {
            phrase![
                "choose from ",
                list_names(self.slices.iter().map(String::as_str))
            ]
        };
        Err(self
            .blamed(Error::invalid(format!("there is no slice called \"{name}\"")).with_fix(fix)))
    }

    pub(crate) fn check_hitbox(&self, options: &ReadOptions) -> Result<()> {
        match &options.hitbox {
            Some(name) if !self.hitboxes.contains(name) => {
                Err(self.blamed(unknown_hitbox(name, &self.hitboxes)))
            }
            _ => Ok(()),
        }
    }

    fn blamed(&self, mut error: Error) -> Error {
        if let Some(frame) = &self.only_frame {
            error = error.at_frame(frame);
        }
        match &self.file {
            Some(file) => error.in_file(file),
            None => error,
        }
    }
}
