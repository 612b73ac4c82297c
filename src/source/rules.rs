//! Settings that differ from file to file: a project's rules, or those that a hitbox file records.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::settings::{Choices, Gates, Settings};
use crate::error::{Error, Result};
use crate::files::globs::{Glob, Globs};
use crate::files::paths::{self, Anchor};

/// What holds for one file of art.
#[derive(Debug)]
pub(crate) struct FileRules {
    pub(crate) settings: Settings,
    pub(crate) choices: Choices,
    pub(crate) box_gates: BTreeMap<String, Gates>,
    /// See [`Frame::fit_or`](super::Frame::fit_or).
    pub(crate) fits_plain_shapes: bool,
}

impl FileRules {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            choices: settings.choices(),
            box_gates: settings.box_gates(),
            fits_plain_shapes: false,
            settings,
        }
    }
}

// The rest follows from the settings.
impl PartialEq for FileRules {
    fn eq(&self, other: &Self) -> bool {
        self.settings == other.settings
    }
}

impl Eq for FileRules {}

/// Where a file's [`FileRules`] are found.
#[derive(Clone, Debug)]
pub(crate) enum Rules {
    /// By [`paths::identity`].
    Listed(Arc<HashMap<PathBuf, Arc<FileRules>>>),
    Project(Arc<ProjectRules>),
}

impl Rules {
    /// `None` if no rule reaches the file.
    pub(crate) fn of(&self, file: &Path) -> Result<Option<Arc<FileRules>>> {
        match self {
            Self::Listed(by_file) => Ok(by_file.get(&paths::identity(file)).cloned()),
            Self::Project(rules) => rules.of(file),
        }
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listed(ours), Self::Listed(theirs)) => ours == theirs,
            (Self::Project(ours), Self::Project(theirs)) => Arc::ptr_eq(ours, theirs),
            _ => false,
        }
    }
}

impl Eq for Rules {}

/// A glob of the project file.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub(crate) glob: Glob,
    pub(crate) line: usize,
}

/// A project file's rules, each of which is a pattern and its settings.
#[derive(Clone, Debug)]
pub(crate) struct RuleBook {
    pub(crate) file: PathBuf,
    pub(crate) root: Anchor,
    pub(crate) rules: Vec<(Pattern, Settings)>,
    /// Those of the rules, in their order.
    pub(crate) paths: Globs,
    pub(crate) exclusions: Vec<Pattern>,
    /// Those of the exclusions, in their order.
    pub(crate) excluded: Globs,
    /// Nodes of Godot scenes, each as the scene's path with the node's below it.
    pub(crate) exempt: Globs,
}

impl RuleBook {
    /// Whether an audit is to leave this node of a Godot scene alone.
    pub(crate) fn exempts(&self, scene: &Path, node: &str) -> bool {
        !self
            .exempt
            .matching(&self.root.path_to(scene).join(node))
            .is_empty()
    }
    /// The indices of the rules that reach `file`.
    pub(crate) fn reaching(&self, file: &Path) -> Vec<usize> {
        let found = self.paths.matching(&self.root.path_to(file));
        if found.is_empty() && file.is_absolute() {
            // The path may reach the project through a link.
            return self
                .paths
                .matching(&self.root.path_to(&paths::identity(file)));
        }
        found
    }

    pub(crate) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        !self
            .excluded
            .covering(&self.root.path_to(path), is_folder)
            .is_empty()
    }
}

/// A rule book, and the flags that override it.
#[derive(Debug)]
pub(crate) struct ProjectRules {
    pub(crate) book: Arc<RuleBook>,
    flags: Settings,
    /// The project's hitbox file, whose hitboxes serve wherever they are up to date.
    pub(crate) hitbox_file: Option<PathBuf>,
    /// By the indices of the rules that apply. Most files share theirs with many others.
    known: Mutex<HashMap<Vec<usize>, Arc<FileRules>>>,
}

impl ProjectRules {
    pub(crate) fn new(book: Arc<RuleBook>, flags: Settings, hitbox_file: Option<PathBuf>) -> Self {
        Self {
            book,
            flags,
            hitbox_file,
            known: Mutex::default(),
        }
    }

    /// Fails if the rules for the file clash.
    pub(crate) fn of(&self, file: &Path) -> Result<Option<Arc<FileRules>>> {
        let indices = self.book.reaching(file);
        if indices.is_empty() {
            return self.flags.check_for_scene().map(|()| None);
        }
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(rules) = known.get(&indices) {
            return Ok(Some(rules.clone()));
        }
        let mut settings = Settings::default();
        for &index in &indices {
            settings.overlay(&self.book.rules[index].1);
        }
        settings.check().map_err(|error| self.blame(error, file))?;
        settings.overlay(&self.flags);
        settings
            .check_for_scene()
            .map_err(|error| error.in_file(file))?;
        let rules = Arc::new(FileRules {
            fits_plain_shapes: !settings.has("role"),
            ..FileRules::new(settings)
        });
        known.insert(indices, rules.clone());
        Ok(Some(rules))
    }

    fn blame(&self, error: Error, art: &Path) -> Error {
        let error = error.at(format_args!("for {}", art.display()));
        error.in_file(&self.book.file)
    }
}

/// Patterns for art to leave out of a batch. Each may match from any folder of its path.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exclusions {
    pub(crate) texts: Vec<String>,
    globs: Globs,
}

impl Exclusions {
    pub(super) fn new(texts: Vec<String>) -> Result<Self> {
        let globs = texts.iter().map(|text| Glob::with_contents(text));
        let globs = Globs::new(&globs.collect::<Result<Vec<Glob>>>()?)?;
        Ok(Self { texts, globs })
    }

    /// Whether to leave out `path`, which is `searched` or lies in it. A glob must name something
    /// within `searched`, or the search of `ui/game` would find nothing without `ui`.
    pub(crate) fn cover(&self, path: &Path, searched: &Path, is_folder: bool) -> bool {
        if self.texts.is_empty() {
            return false;
        }
        let absolute = std::path::absolute(path).unwrap_or_default();
        let depth = path
            .strip_prefix(searched)
            .map_or(0, |below| below.iter().count());
        let matches_from = |start: &Path| {
            let Ok(tail) = absolute.strip_prefix(start) else {
                return false;
            };
            let above = tail
                .ancestors()
                .nth(depth)
                .filter(|above| !above.as_os_str().is_empty());
            let too_wide = above.map_or(Vec::new(), |above| self.globs.covering(above, true));
            self.globs
                .covering(tail, is_folder)
                .iter()
                .any(|glob| !too_wide.contains(glob))
        };
        absolute
            .ancestors()
            .skip(1)
            .chain([Path::new("")])
            .any(matches_from)
    }
}

impl PartialEq for Exclusions {
    fn eq(&self, other: &Self) -> bool {
        self.texts == other.texts
    }
}

impl Eq for Exclusions {}
