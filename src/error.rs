//! What went wrong, and what only looks wrong.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// A file or a value is damaged, or means nothing here.
    Invalid,
    /// The input is past a size limit.
    Limit,
}

/// A failure: the file if there is one, then the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    file: Option<PathBuf>,
    message: String,
}

impl Error {
    /// An error of kind [`ErrorKind::Invalid`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Invalid,
            file: None,
            message: message.into(),
        }
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self {
            kind: ErrorKind::Limit,
            file: None,
            message: message.into(),
        }
    }

    pub(crate) fn reading(file: &Path, cause: &io::Error) -> Self {
        let message = match cause.kind() {
            io::ErrorKind::NotFound => "no such file or folder; check the path".into(),
            io::ErrorKind::IsADirectory => "this is a folder; name a file in it".into(),
            _ => format!("cannot be read: {cause}; check the path and its permissions"),
        };
        Self {
            kind: ErrorKind::Io,
            file: Some(file.into()),
            message,
        }
    }

    pub(crate) fn writing(file: &Path, cause: &io::Error) -> Self {
        let message = match cause.kind() {
            io::ErrorKind::NotFound => {
                "cannot be written: its folder does not exist; create it first".into()
            }
            io::ErrorKind::Other => format!("cannot be written: {cause}"),
            kind => format!("cannot be written: {kind}; choose a writable place with free space"),
        };
        Self {
            kind: ErrorKind::Io,
            file: Some(file.into()),
            message,
        }
    }

    /// Names the file at fault, unless one is named already.
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.file.get_or_insert_with(|| file.as_ref().into());
        self
    }

    /// Says where in a file the fault lies, such as `line 3`. A file named so far moves into the message.
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self {
            kind: self.kind,
            message: format!("{place}: {self}"),
            file: None,
        }
    }

    /// The cause, for programs to act on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The cause and the fix, without the file.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(out, "{}: {}", file.display(), self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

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
}

impl Warning {
    /// A warning about `file`.
    pub fn new(kind: WarningKind, file: impl Into<PathBuf>, message: impl Into<String>) -> Self {
        Self {
            kind,
            file: file.into(),
            message: message.into(),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.file.display(), self.message)
    }
}

/// Runs another crate's reader, some of which panic on damaged files.
pub(crate) fn contain_panic<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)).unwrap_or_else(|_| {
        Err(Error::invalid(
            "the file is damaged; save it again from the program that made it",
        ))
    })
}

/// The first few of `names`, quoted, for a message that lists the choices.
pub(crate) fn list_names<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let hidden = names.len().saturating_sub(SHOWN);
    let list = names
        .take(SHOWN)
        .map(|name| format!("\"{name}\""))
        .collect::<Vec<_>>()
        .join(", ");
    if hidden > 0 {
        format!("{list} and {hidden} more")
    } else {
        list
    }
}
