//! What is to change in a game's own files.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::earlier::{Earlier, Force};
use super::file::{File, FileRole, save_all};
use crate::error::{Error, Result, Warning};
use crate::files::{paths, text};

#[derive(Default)]
pub(crate) struct Refit {
    /// Only those that change.
    pub(crate) files: Vec<File>,
    pub(crate) changes: Vec<ShapeChange>,
    pub(crate) skipped: Vec<Skipped>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) errors: Vec<Error>,
}

/// One node's or one tile's values, in words. They are empty where there is no shape.
#[derive(Serialize)]
pub(crate) struct ShapeChange {
    #[serde(serialize_with = "paths::slashed")]
    pub(crate) file: PathBuf,
    pub(crate) node: String,
    pub(crate) old: String,
    pub(crate) new: String,
}

/// A shape that is left as it is.
#[derive(Serialize)]
pub(crate) struct Skipped {
    #[serde(serialize_with = "paths::slashed")]
    pub(crate) file: PathBuf,
    pub(crate) node: String,
    pub(crate) reason: String,
}

impl Skipped {
    pub(crate) fn new(file: &Path, node: &str, reason: impl Into<String>) -> Self {
        Self {
            file: file.into(),
            node: node.into(),
            reason: reason.into(),
        }
    }
}

/// A game's file whose text is being changed, with a list of those changes.
pub(crate) struct Draft {
    earlier: Earlier,
    pub(crate) text: String,
    changes: Vec<ShapeChange>,
    skipped: Vec<Skipped>,
}

impl Draft {
    pub(crate) fn open(file: &Path) -> Result<Self> {
        let earlier = Earlier::read(file)?;
        Ok(Self {
            text: earlier.text.clone(),
            earlier,
            changes: Vec::new(),
            skipped: Vec::new(),
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.earlier.path
    }

    pub(crate) fn note_change(&mut self, node: &str, old: String, new: String) {
        self.changes.push(ShapeChange {
            file: self.path().into(),
            node: node.into(),
            old,
            new,
        });
    }

    pub(crate) fn skip(&mut self, node: &str, reason: impl Into<String>) {
        self.skipped.push(Skipped::new(self.path(), node, reason));
    }

    pub(crate) fn finish(self, refit: &mut Refit) {
        refit.add_file(&self.earlier, self.text, self.changes);
        refit.skipped.extend(self.skipped);
    }
}

impl Refit {
    pub(crate) fn add_file(&mut self, earlier: &Earlier, text: String, changes: Vec<ShapeChange>) {
        // Two maps may name one tileset.
        let is_new = || {
            self.files
                .iter()
                .all(|file| paths::identity(&file.path) != paths::identity(&earlier.path))
        };
        if !changes.is_empty() && is_new() {
            self.files.push(earlier.changed_to(text));
            self.changes.extend(changes);
        }
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    /// All the changes as a unified diff.
    #[cfg(feature = "cli")]
    pub(crate) fn diff(&self) -> String {
        let of_file = |file: &File| {
            let FileRole::Edit(before) = &file.role else {
                return String::new();
            };
            let [old, new] = [before, &file.content].map(|bytes| text::decode(bytes));
            let name = paths::with_slashes(&file.path);
            similar::TextDiff::from_lines(&*old, &*new)
                .unified_diff()
                .header(&name, &name)
                .to_string()
        };
        self.files.iter().map(of_file).collect()
    }

    /// Writes every file, or none if one has been saved since it was read.
    pub(crate) fn write(&self) -> Result<()> {
        save_all(&self.files, &[], &Force::default())
    }
}
