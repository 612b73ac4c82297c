//! A project: a game's art, the rules for it, its hitbox file and its exports.
//!
//! `init` proposes the project file, and `file` reads it. `update` works out what is out of date,
//! and `check` fails if anything is.

mod art;
mod check;
mod file;
mod init;
mod update;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use init::Proposal;
pub use update::{Change, ChangeKind, Update, UpdateOptions};

use crate::error::{Error, Result};
use crate::export::ExportOptions;
use crate::files::globs::Globs;
use crate::files::{paths, text};
use crate::source::rules::{Pattern, ProjectRules, RuleBook};
use crate::source::{ReadOptions, Rules, Settings};

/// A project file as it was read.
///
/// ```
/// use spritebounds::{Project, Proposal, UpdateOptions};
///
/// let game = tempfile::tempdir().unwrap();
/// std::fs::copy("samples/coin.png", game.path().join("coin.png")).unwrap();
/// let file = Proposal::for_folder(game.path(), |_| {})?.save()?;
///
/// let project = Project::open(file)?;
/// project.plan(&UpdateOptions::default(), |_| {})?.write()?;
/// assert!(project.hitbox_file().exists());
/// assert!(project.plan(&UpdateOptions::default(), |_| {})?.changes.is_empty());
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Project {
    book: Arc<RuleBook>,
    hitbox_file: PathBuf,
    exports: Vec<ExportRule>,
}

/// One `[[export]]` of the project file.
#[derive(Clone, Debug)]
struct ExportRule {
    options: ExportOptions,
    output: PathBuf,
    /// The art that it is for. Without any, it is for all.
    patterns: Vec<Pattern>,
    globs: Globs,
    line: usize,
}

impl Project {
    /// The project file's name.
    pub const FILE_NAME: &str = "spritebounds.toml";

    /// The project whose file is in the current folder, or in the nearest one above that has one.
    pub fn find() -> Result<Option<Self>> {
        Self::find_from("")
    }

    /// The project whose file is in `folder`, or in the nearest one above that has one.
    pub fn find_from(folder: impl AsRef<Path>) -> Result<Option<Self>> {
        let mut files =
            paths::folders_from(folder.as_ref()).map(|folder| folder.join(Self::FILE_NAME));
        files
            .find(|file| file.is_file())
            .map(Self::open)
            .transpose()
    }

    /// Reads a project file. Whatever is wrong in it is reported with its line.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        file::parse(&text::read(path)?, path).map_err(|error| error.in_file(path))
    }

    /// The project file.
    pub fn file(&self) -> &Path {
        &self.book.file
    }

    /// The hitbox file, which may not exist yet.
    pub fn hitbox_file(&self) -> &Path {
        &self.hitbox_file
    }

    /// Options that read each file by its rules, which `flags` override. Art that no rule reaches
    /// is read by `flags` alone.
    ///
    /// Unless `flags` change how hitboxes are made, frames also get those of the hitbox file,
    /// wherever it is up to date.
    pub fn read_options(&self, flags: &Settings) -> ReadOptions {
        let hitbox_file = flags
            .to_record()
            .is_empty()
            .then(|| self.hitbox_file.clone());
        self.options_with(flags, hitbox_file)
    }

    fn options_with(&self, flags: &Settings, hitbox_file: Option<PathBuf>) -> ReadOptions {
        let rules = ProjectRules::new(self.book.clone(), flags.clone(), hitbox_file);
        ReadOptions {
            rules: Some(Rules::Project(Arc::new(rules))),
            ..flags.read_options()
        }
    }

    /// The folder that holds the project file; empty for the current one.
    fn root(&self) -> &Path {
        paths::folder_of(self.file())
    }

    fn error_at(&self, line: usize, error: Error) -> Error {
        error.at_line(line).in_file(self.file())
    }
}
