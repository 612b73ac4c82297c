//! What a writer knows of the past: the file that it is about to change, and how the art was before.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::convert::lead_with_body;
use super::file::{File, FileRole};
use super::format::{Job, Output};
use super::mark::{Intent, State};
use crate::command::quote;
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::files::{checksum, paths, text};
use crate::geometry::Point;
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

/// What an update knows of one frame.
#[derive(Clone, Default)]
pub(crate) struct Past<'a> {
    pub(crate) intent: Intent,
    /// Its file and its name at the last update, if it has moved since.
    pub(crate) former: Option<(PathBuf, String)>,
    /// Its entry at the last update.
    pub(crate) entry: Option<&'a FrameEntry>,
}

/// By each frame's tidy path and its name.
pub(crate) type History<'a> = HashMap<(PathBuf, String), Past<'a>>;

/// The files whose edits may be dropped.
#[derive(Clone, Debug, Default)]
pub(crate) struct Force {
    pub(crate) is_for_all: bool,
    /// Files and folders.
    pub(crate) paths: Vec<PathBuf>,
}

impl Force {
    pub(crate) fn covers(&self, file: &Path) -> bool {
        self.is_for_all
            || self
                .paths
                .iter()
                .any(|path| paths::identity(file).starts_with(paths::identity(path)))
    }
}

/// An engine's file as it is now.
pub(crate) struct Earlier {
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    /// As it is on disk.
    pub(crate) bytes: Vec<u8>,
}

impl Earlier {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|cause| Error::reading(path, cause))?;
        // A byte order mark stays.
        let text = String::from_utf8(bytes.clone()).or_else(|_| text::read(path))?;
        Ok(Self {
            path: path.into(),
            text,
            bytes,
        })
    }

    /// Whether its checksum shows that nobody has touched it. Such a file has no marks.
    pub(crate) fn is_untouched(&self) -> bool {
        checksum::is_intact(&self.text)
    }

    /// The file with this new text.
    pub(crate) fn changed_to(&self, text: String) -> File {
        File {
            path: self.path.clone(),
            content: text.into_bytes(),
            role: FileRole::Edit(self.bytes.clone()),
        }
    }

    /// Ids and keys would be lost with a fresh start, so a file that cannot be parsed is an error.
    pub(crate) fn broken(&self, error: Error) -> Error {
        error
            .at("an export cannot be read, so it was left alone")
            .in_file(&self.path)
    }
}

impl<'a> Job<'a> {
    /// The file at `path`, if it is there and `is_ours` by its text.
    pub(crate) fn earlier(
        &self,
        path: &Path,
        is_ours: impl Fn(&str) -> bool,
        output: &mut Output,
    ) -> Result<Option<Earlier>> {
        let Some(mut earlier) = path
            .is_file()
            .then(|| Earlier::read(path).ok())
            .flatten()
            .filter(|earlier| is_ours(&earlier.text))
        else {
            return Ok(None);
        };
        if let Some(conflict) = earlier
            .text
            .find("\n<<<<<<<")
            .or(earlier.text.starts_with("<<<<<<<").then_some(0))
        {
            if !self.force.covers(path) {
                let flag = match self.history {
                    Some(_) => format!("run update --force {}", quote(&path.to_string_lossy())),
                    None => "add --force".into(),
                };
                let error = Error::invalid("it has a merge conflict")
                    .with_fix(format!("resolve that, or to keep the first side {flag}"));
                return Err(error
                    .at_line(text::line_at(&earlier.text, conflict + 1))
                    .in_file(path));
            }
            earlier.text = first_side_of_conflicts(&earlier.text);
            output.warnings.push(Warning::new(
                WarningKind::Dropped,
                path,
                "the second side of its merge conflict was dropped",
            ));
        }
        Ok(Some(earlier))
    }

    pub(crate) fn past(&self, frame: &Frame) -> Past<'a> {
        let known = self
            .history
            .and_then(|history| history.get(&(paths::tidy(&frame.file), frame.name.clone())));
        known.cloned().unwrap_or_default()
    }

    /// For a hitbox of these frames in the file at `path`.
    pub(crate) fn intent<'f>(
        &self,
        path: &Path,
        frames: impl IntoIterator<Item = &'f Frame>,
    ) -> Intent {
        match self.force.covers(path) {
            true => Intent::Refit,
            false => frames
                .into_iter()
                .map(|frame| self.past(frame).intent)
                .max()
                .unwrap_or_default(),
        }
    }

    /// `entry` with the hitboxes that its frame had at the last update. That tells our shapes from the
    /// user's in a file that has lost its checksum and has no marks.
    pub(crate) fn as_before(&self, frame: &Frame, entry: &FrameEntry) -> Option<FrameEntry> {
        let mut before = self.past(frame).entry?.clone();
        if before.origin == Point::default() || self.options.origin.is_some() {
            let origin = self.format.origin_of(frame, self.options);
            before.origin = origin.scaled(Point::of_size(before.size));
        }
        before.name.clone_from(&entry.name);
        if self.format.leads_with_body {
            lead_with_body(&mut before);
        }
        Some(before)
    }

    /// Says what became of the hand-made shapes in the file at `path`. Each has its name and its art's file.
    pub(crate) fn report(
        &self,
        path: &Path,
        parts: &[(State, String, &Path)],
        output: &mut Output,
    ) {
        for state in [State::GivenUp, State::HandMade, State::InDoubt] {
            let of_state = Vec::from_iter(parts.iter().filter(|(own, ..)| *own == state));
            let Some(&&(_, _, art)) = of_state.first() else {
                continue;
            };
            let names = list_names(of_state.iter().map(|(_, name, _)| name));
            let art = quote(&art.to_string_lossy());
            match (state, self.history) {
                (State::GivenUp, _) => output.warnings.push(Warning::new(
                    WarningKind::Dropped,
                    path,
                    format!("the edits to {names} were dropped"),
                )),
                (State::HandMade, Some(_)) => {}
                (_, Some(_)) => {
                    let cause = format!(
                        "the art or the fit has changed under the hand-made shapes of {names}, which were kept"
                    );
                    let fix = format!(
                        "if they still fit, run update --accept {art}, and to have them fitted anew, update --refit {art}"
                    );
                    output
                        .reminders
                        .push(Warning::new(WarningKind::Output, path, cause).with_fix(fix));
                }
                (_, None) => {
                    let cause =
                        format!("the shapes of {names} were changed by hand, and were kept");
                    output.warnings.push(
                        Warning::new(WarningKind::Output, path, cause)
                            .with_fix("add --force to replace them"),
                    );
                }
            }
        }
    }
}

fn first_side_of_conflicts(text: &str) -> String {
    let mut kept = String::new();
    let mut is_kept = true;
    for line in text.split_inclusive('\n') {
        match line.get(..7) {
            Some("<<<<<<<" | ">>>>>>>") => is_kept = true,
            Some("=======" | "|||||||") => is_kept = false,
            _ if is_kept => kept += line,
            _ => {}
        }
    }
    kept
}
