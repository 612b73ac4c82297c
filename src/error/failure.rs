//! The library's one error type.

use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, io};

use super::explanation::{Explanation, nearest_name};
use super::{Fix, Hint, Phrase, phrase};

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
///
/// If it began in the system or in a decoder, [`source`](std::error::Error::source) gives that
/// error.
///
/// ```
/// use spritebounds::{Duel, Hint, Mask, Setting};
///
/// let error = Duel::check(&Mask::from_fn(4, 4, |_, _| false)).unwrap_err();
/// let hint = error.fix().unwrap().hints().next().unwrap();
/// assert_eq!(hint.setting, Setting::Threshold);
/// assert!(error.message().ends_with("lower `Solid::threshold`"));
/// assert!(error.message_with(Hint::as_flag).ends_with("lower --threshold"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
// Boxed, so that a `Result` on a hot path stays small.
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    file: Option<PathBuf>,
    explanation: Explanation,
    /// The explanation as text, kept because [`Error::message`] lends it out.
    message: String,
    source: Option<SourceError>,
}

/// Another crate's error, wrapped so that ours can still be cloned and compared.
#[derive(Clone, Debug)]
struct SourceError(Arc<dyn std::error::Error + Send + Sync>);

impl PartialEq for SourceError {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl Eq for SourceError {}

// It is only ever read, so a panic cannot leave it half changed.
impl UnwindSafe for SourceError {}
impl RefUnwindSafe for SourceError {}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<Phrase>) -> Self {
        let explanation = Explanation::new(cause.into());
        Self(Box::new(Details {
            kind,
            file: None,
            message: explanation.message(),
            explanation,
            source: None,
        }))
    }

    /// An error of kind [`ErrorKind::Invalid`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message.into())
    }

    pub(crate) fn limit(cause: impl Into<Phrase>) -> Self {
        Self::new(ErrorKind::Limit, cause)
    }

    /// The system would not read `file`.
    pub(crate) fn reading(file: &Path, source: io::Error) -> Self {
        let (cause, fix) = match source.kind() {
            io::ErrorKind::NotFound => ("no such file or folder".into(), "check the path"),
            io::ErrorKind::IsADirectory => ("this is a folder".into(), "name a file in it"),
            _ => (
                format!("cannot be read: {source}"),
                "check the path and its permissions",
            ),
        };
        Self::new(ErrorKind::Io, cause)
            .with_fix(fix)
            .in_file(file)
            .caused_by(source)
    }

    /// The system would not write `file`.
    pub(crate) fn writing(file: &Path, source: io::Error) -> Self {
        let because = |reason: &dyn fmt::Display| {
            Self::new(ErrorKind::Io, format!("cannot be written: {reason}"))
        };
        let error = match source.kind() {
            io::ErrorKind::NotFound => {
                because(&"its folder does not exist").with_fix("create it first")
            }
            io::ErrorKind::Other => because(&source),
            // The error's own text would name the temporary file, which the user never sees.
            kind => because(&kind).with_fix("choose a writable place with free space"),
        };
        error.in_file(file).caused_by(source)
    }

    /// Says what the user can do about it.
    pub(crate) fn with_fix(self, fix: impl Into<Phrase>) -> Self {
        self.reworded(|explanation| explanation.fix = Some(Fix(fix.into())))
    }

    /// Adds to the fix a way out that only the caller knows of.
    pub(crate) fn with_longer_fix(self, more: impl Into<Phrase>) -> Self {
        let so_far = self.fix().map(|fix| fix.0.clone()).unwrap_or_default();
        self.with_fix(so_far.then(more))
    }

    /// Keeps the error that led to this one.
    pub(crate) fn caused_by(
        mut self,
        source: impl Into<Box<dyn std::error::Error + Send + Sync>>,
    ) -> Self {
        self.0.source = Some(SourceError(source.into().into()));
        self
    }

    /// Names the file at fault, unless one is named already.
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().into());
        self
    }

    /// Says where in a file the fault lies, such as `line 3`. A file named so far moves into the
    /// message.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        let prefix = match self.0.file.take() {
            Some(file) => format!("{place}: {}: ", file.display()),
            None => format!("{place}: "),
        };
        self.reworded(|explanation| explanation.cause = phrase![prefix, explanation.cause.clone()])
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
    fn reworded(mut self, change: impl FnOnce(&mut Explanation)) -> Self {
        change(&mut self.0.explanation);
        self.0.message = self.0.explanation.message();
        self
    }

    pub(super) fn into_explanation(self) -> Explanation {
        self.0.explanation
    }
    /// The cause, for programs to act on.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// What the user can do about it.
    pub fn fix(&self) -> Option<&Fix> {
        self.0.explanation.fix.as_ref()
    }

    /// The cause and the fix, without the file.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The message, with each setting in it as `spell` gives it: for instance [`Hint::as_flag`], or
    /// the label of a control in an editor.
    pub fn message_with(&self, spell: impl Fn(&Hint) -> String) -> String {
        self.0.explanation.spelt_with(&spell)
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

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let SourceError(source) = self.0.source.as_ref()?;
        Some(source.as_ref())
    }
}

/// The error for a word that is not among the `known` ones.
pub(crate) fn unknown_name<'a>(
    noun: &str,
    written: &str,
    known: impl Iterator<Item = &'a str>,
) -> Error {
    let known: Vec<&str> = known.collect();
    let fix = match nearest_name(written, &known) {
        Some(nearest) => format!("write \"{nearest}\""),
        None => format!("choose from {}", known.join(", ")),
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

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;
    use crate::error::Setting;

    #[test]
    fn the_fix_and_the_source_outlive_each_added_place() {
        let error = Error::limit("too big")
            .with_fix(phrase!["raise ", Setting::MaxPixels.to(9)])
            .caused_by(io::Error::from(io::ErrorKind::OutOfMemory))
            .in_file("a.png")
            .at_line(3)
            .in_file("level.csv");

        assert_eq!(error.file(), Some(Path::new("level.csv")));
        assert_eq!(
            error.message_with(Hint::as_flag),
            "line 3: a.png: too big; raise --max-pixels 9"
        );
        assert_eq!(
            error.fix().unwrap().to_string(),
            "raise `ReadOptions::max_pixels` = 9"
        );
        let source = error.source().unwrap().downcast_ref::<io::Error>().unwrap();
        assert_eq!(source.kind(), io::ErrorKind::OutOfMemory);
    }
}
