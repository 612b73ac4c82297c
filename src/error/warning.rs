//! Things that the user should know, though the work went on.

use std::fmt;
use std::path::PathBuf;

use super::explanation::Explanation;
use super::{Error, Fix, Hint, Phrase};

/// What a [`Warning`] is about, so that a batch can sum its warnings up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// A frame has no solid pixel.
    Empty,
    /// Nearly clear pixels set a rect far out.
    Faint,
    /// A loose speck sets a rect far out.
    Speck,
    /// An image without alpha seems to use a colour key.
    ColorKey,
    /// A sheet's grid is in doubt or leaves pixels over.
    Layout,
    /// A file says something odd, and its likeliest meaning was taken.
    Input,
    /// A shape falls short of what was asked.
    Shape,
    /// A polygon has a piece under 1 px thick.
    Sliver,
    /// An output was thinned, scaled or split.
    Output,
    /// An Aseprite file has slices that were not taken as hitboxes.
    Slices,
    /// An option that was given has no effect on a file.
    IdleOption,
}

/// Something that the user should know, though the work went on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The file concerned.
    pub file: PathBuf,
    /// What was noticed, and what helps.
    pub message: String,
    explanation: Explanation,
}

impl Warning {
    /// A warning about `file`.
    pub fn new(kind: WarningKind, file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self::about(kind, file, message.into())
    }

    /// As [`Warning::new`], for a cause that may name settings.
    pub(crate) fn about(
        kind: WarningKind,
        file: impl Into<PathBuf>,
        cause: impl Into<Phrase>,
    ) -> Self {
        let explanation = Explanation::new(cause.into());
        Self {
            kind,
            file: file.into(),
            message: explanation.message(),
            explanation,
        }
    }

    /// For a fault in `file` that the work can do without.
    pub(crate) fn from_error(error: Error, file: impl Into<PathBuf>) -> Self {
        Self {
            kind: WarningKind::Input,
            file: file.into(),
            message: error.message().into(),
            explanation: error.into_explanation(),
        }
    }
    /// Says what the user can do about it.
    pub(crate) fn with_fix(mut self, fix: impl Into<Phrase>) -> Self {
        self.explanation.fix = Some(Fix(fix.into()));
        self.message = self.explanation.message();
        self
    }

    /// What the user can do about it.
    pub fn fix(&self) -> Option<&Fix> {
        self.explanation.fix.as_ref()
    }

    /// The message as it was first made, with each setting in it as `spell` gives it.
    pub fn message_with(&self, spell: impl Fn(&Hint) -> String) -> String {
        self.explanation.spelt_with(&spell)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.file.display(), self.message)
    }
}
