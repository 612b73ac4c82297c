//! A project's rules: which options hold for which files.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::given::Options;
use crate::error::{Context, Error, Result};
use crate::files::globs::Glob;
use crate::files::paths::{self, Anchor};

/// A glob of the project file.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(crate) glob: Glob,
    pub(crate) line: usize,
}

/// All that the project file says about art.
#[derive(Debug)]
pub(crate) struct Rules {
    pub(crate) file: PathBuf,
    pub(crate) root: Anchor,
    pub(crate) hitbox_file: PathBuf,
    /// A later one overrides an earlier one.
    pub(crate) art: Vec<(Pattern, Options)>,
    pub(crate) exclusions: Vec<Pattern>,
    /// Nodes of Godot scenes, each as the scene's path with the node's below it.
    pub(crate) exempt: Vec<Pattern>,
}

impl Rules {
    /// The indices of the rules that reach `file`.
    pub(crate) fn reaching(&self, file: &Path) -> Vec<usize> {
        let matching = |file: &Path| -> Vec<usize> {
            let path = self.root.path_to(file);
            let matches = |(pattern, _): &(Pattern, Options)| pattern.glob.matches(&path);
            self.art.iter().positions(matches).collect()
        };
        match matching(file) {
            // The path may reach the project through a link.
            found if found.is_empty() && file.is_absolute() => matching(&paths::identity(file)),
            found => found,
        }
    }

    pub(crate) fn reaches(&self, file: &Path) -> bool {
        !self.reaching(file).is_empty()
    }

    /// What the rules with these indices come to. Fails if they clash for `file`.
    pub(crate) fn options(&self, indices: &[usize], file: &Path) -> Result<Options> {
        let mut options = Options::default();
        for &index in indices {
            options = options.overlay(&self.art[index].1);
        }
        let blame = |error: Error| error.at(format!("for {}", file.display()));
        options.check().map_err(blame).in_file(&self.file)?;
        Ok(options)
    }

    /// Whether a rule names this kind of file, by a glob that ends with its extension.
    pub(crate) fn names(&self, file: &Path) -> bool {
        let ending = format!(".{}", paths::extension(file));
        self.reaching(file)
            .into_iter()
            .any(|rule| self.art[rule].0.glob.text.to_lowercase().ends_with(&ending))
    }

    pub(crate) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        let path = self.root.path_to(path);
        self.exclusions
            .iter()
            .any(|pattern| pattern.glob.covers(&path, is_folder))
    }

    /// Whether an audit is to leave this node of a Godot scene alone.
    pub(crate) fn exempts(&self, scene: &Path, node: &str) -> bool {
        let path = self.root.path_to(scene).join(node);
        self.exempt
            .iter()
            .any(|pattern| pattern.glob.matches(&path))
    }
}
