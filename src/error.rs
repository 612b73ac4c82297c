//! What went wrong, what only looks wrong, and what the user can do about it.
//!
//! A message is a cause and then a fix. It names an option by its flag, which is also its key in a
//! project file.

use std::fmt;
use std::io;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};

use itertools::Itertools;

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
// Boxed, so that a `Result` on a hot path stays small.
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    /// The file that it started in, which later places do not change.
    first_file: Option<PathBuf>,
    message: String,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details {
            kind,
            file: None,
            first_file: None,
            message,
        }))
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, cause.into())
    }

    pub(crate) fn limit(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, cause.into())
    }

    /// The system would not read `file`.
    pub(crate) fn reading(file: &Path, cause: io::Error) -> Self {
        let message = match cause.kind() {
            io::ErrorKind::NotFound => "no such file or folder; check the path".into(),
            io::ErrorKind::IsADirectory => "this is a folder; name a file in it".into(),
            _ => format!("cannot be read: {cause}; check the path and its permissions"),
        };
        Self::new(ErrorKind::Io, message).in_file(file)
    }

    /// The system would not write `file`.
    pub(crate) fn writing(file: &Path, cause: io::Error) -> Self {
        let reason = match cause.kind() {
            io::ErrorKind::NotFound => "its folder does not exist; create it first".into(),
            // 5 and 32 are how Windows refuses to replace a file that is open.
            _ if cfg!(windows) && matches!(cause.raw_os_error(), Some(5 | 32)) => {
                "it is in use or protected; close it in other programs, and try again".into()
            }
            // The error's own text would name the temporary file, which the user never sees.
            kind => format!("{kind}; choose a writable place with free space"),
        };
        Self::new(ErrorKind::Io, format!("cannot be written: {reason}")).in_file(file)
    }

    /// Says what the user can do about it.
    pub(crate) fn with_fix(mut self, fix: impl fmt::Display) -> Self {
        self.0.message += &format!("; {fix}");
        self
    }

    /// Names the file at fault, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().into());
        self.0
            .first_file
            .get_or_insert_with(|| file.as_ref().into());
        self
    }

    /// Says where in a file the fault lies, such as `line 3`. A file named so far moves into the
    /// message.
    pub(crate) fn at(self, place: impl fmt::Display) -> Self {
        let mut placed = Self::new(self.kind(), format!("{place}: {self}"));
        placed.0.first_file = self.0.first_file;
        placed
    }

    pub(crate) fn first_file(&self) -> Option<&Path> {
        self.0.first_file.as_deref()
    }

    pub(crate) fn at_line(self, line: impl fmt::Display) -> Self {
        self.at(format_args!("line {line}"))
    }

    pub(crate) fn at_frame(self, name: &str) -> Self {
        self.at(format_args!("frame \"{name}\""))
    }

    /// `name` is the hitbox's, if it has one.
    pub(crate) fn at_hitbox(self, frame: &str, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.at(format_args!("frame \"{frame}\", box \"{name}\"")),
            None => self.at_frame(frame),
        }
    }

    /// The cause, for programs to act on.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The cause and the fix, without the file.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file() {
            Some(file) => write!(out, "{}: {}", file.display(), self.message()),
            None => out.write_str(self.message()),
        }
    }
}

impl std::error::Error for Error {}

/// Says where the error of a result lies, as [`Error`]'s methods of these names do.
pub(crate) trait Context {
    fn in_file(self, file: impl AsRef<Path>) -> Self;
    fn at_line(self, line: usize) -> Self;
}

impl<T> Context for Result<T> {
    fn in_file(self, file: impl AsRef<Path>) -> Self {
        self.map_err(|cause| cause.in_file(file))
    }

    fn at_line(self, line: usize) -> Self {
        self.map_err(|cause| cause.at_line(line))
    }
}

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
    /// An image was cut into frames though no option asked for that. It is no fault.
    Cut,
    /// Edits in an export were dropped, as was asked.
    Dropped,
}

/// Something that the user should know, though the work went on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// What it is about.
    pub kind: WarningKind,
    /// The file concerned.
    pub file: PathBuf,
    /// What was noticed, and what helps.
    pub message: String,
}

impl Warning {
    pub(crate) fn new(
        kind: WarningKind,
        file: impl Into<PathBuf>,
        cause: impl Into<String>,
    ) -> Self {
        Self {
            kind,
            file: file.into(),
            message: cause.into(),
        }
    }

    /// For a fault in `file` that the work can do without.
    pub(crate) fn from_error(error: Error, file: impl Into<PathBuf>) -> Self {
        Self::input(file, error.message())
    }

    pub(crate) fn input(file: impl Into<PathBuf>, cause: impl Into<String>) -> Self {
        Self::new(WarningKind::Input, file, cause)
    }

    pub(crate) fn output(file: impl Into<PathBuf>, cause: impl Into<String>) -> Self {
        Self::new(WarningKind::Output, file, cause)
    }

    pub(crate) fn dropped(file: impl Into<PathBuf>, cause: impl Into<String>) -> Self {
        Self::new(WarningKind::Dropped, file, cause)
    }

    /// Says what the user can do about it.
    pub(crate) fn with_fix(mut self, fix: impl fmt::Display) -> Self {
        self.message += &format!("; {fix}");
        self
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.file.display(), self.message)
    }
}

/// The first few of `names`, quoted, for a message that lists the choices.
pub(crate) fn list_names(names: impl IntoIterator<Item: fmt::Display>) -> String {
    /// About as many names as fit on two lines of a terminal.
    const MAX_SHOWN: usize = 12;

    let mut names = names.into_iter();
    let shown = names.by_ref().take(MAX_SHOWN);
    let list = shown.map(|name| format!("\"{name}\"")).join(", ");
    match names.count() {
        0 => list,
        hidden => format!("{list} and {hidden} more"),
    }
}

/// The error for a word that is not among the `known` ones. It suggests the nearest, if one is near.
pub(crate) fn unknown_name(noun: &str, written: &str, known: &[&str]) -> Error {
    let distance = |name: &str| strsim::osa_distance(name, &written.to_lowercase());
    let fix = match known.iter().min_by_key(|name| distance(name)) {
        Some(name) if distance(name) <= 1 + name.len() / 5 => format!("write \"{name}\""),
        _ => format!("choose from {}", known.join(", ")),
    };
    Error::invalid(format!("there is no {noun} \"{written}\"")).with_fix(fix)
}

/// Runs another crate's reader, some of which panic on damaged files.
pub(crate) fn contain_panic<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
        Err(Error::invalid("the file is damaged")
            .with_fix("save it again from the program that made it"))
    })
}

/// The values, with the errors added to `errors`.
pub(crate) fn keep_errors<T>(
    results: impl IntoIterator<Item = Result<T>>,
    errors: &mut Vec<Error>,
) -> Vec<T> {
    let (values, failed): (Vec<T>, Vec<Error>) = results.into_iter().partition_result();
    errors.extend(failed);
    values
}
