//! What a writer knows of the past: the file that it is about to change, and how the art was before.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::convert::lead_with_body;
use super::file::{File, FileRole};
use super::format::{Job, Output};
use super::mark::{Intent, Part, State, art_summary};
use crate::command::{quote, review_advice};
use crate::error::{Error, Result, Warning, list_names};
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
        let holds = |path: &PathBuf| paths::identity(file).starts_with(paths::identity(path));
        self.is_for_all || self.paths.iter().any(holds)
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
        let read = path.is_file().then(|| Earlier::read(path));
        let mut earlier = match read {
            Some(Ok(earlier)) if is_ours(&earlier.text) => earlier,
            _ => return Ok(None),
        };
        let mut lines = earlier.text.lines();
        if let Some(conflict) = lines.position(|line| line.starts_with("<<<<<<<")) {
            if !self.force.covers(path) {
                let flag = match self.history {
                    Some(_) => format!("run update --force {}", quote(&path.to_string_lossy())),
                    None => "add --force".into(),
                };
                let error = Error::invalid("it has a merge conflict")
                    .with_fix(format!("resolve that, or to keep the first side {flag}"));
                return Err(error.at_line(conflict + 1).in_file(path));
            }
            earlier.text = first_side_of_conflicts(&earlier.text);
            let cause = "the second side of its merge conflict was dropped";
            output.warnings.push(Warning::dropped(path, cause));
        }
        Ok(Some(earlier))
    }

    pub(crate) fn past(&self, frame: &Frame) -> Past<'a> {
        let key = || (paths::tidy(&frame.file), frame.name.clone());
        let known = self.history.and_then(|history| history.get(&key()));
        known.cloned().unwrap_or_default()
    }

    /// For a hitbox of these frames in the file at `path`.
    pub(crate) fn intent<'f>(
        &self,
        path: &Path,
        frames: impl IntoIterator<Item = &'f Frame>,
    ) -> Intent {
        if self.force.covers(path) {
            return Intent::Refit;
        }
        let intents = frames.into_iter().map(|frame| self.past(frame).intent);
        intents.max().unwrap_or_default()
    }

    /// [`Part::judge`] for the hitbox of one frame, from its values as they are and as they would be written.
    pub(crate) fn judge(
        &self,
        path: &Path,
        frame: &Frame,
        [found, fresh]: [&str; 2],
        mark: Option<String>,
    ) -> (State, String) {
        let part = Part {
            found,
            mark: mark.as_deref(),
            fresh,
            art: &art_summary([frame]),
        };
        part.judge(self.intent(path, [frame]))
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
            if state == State::GivenUp {
                let cause = format!("the edits to {names} were dropped");
                output.warnings.push(Warning::dropped(path, cause));
            } else if self.history.is_none() {
                let cause = format!("the shapes of {names} were changed by hand, and were kept");
                let warning = Warning::output(path, cause).with_fix("add --force to replace them");
                output.warnings.push(warning);
            } else if state == State::InDoubt {
                let cause = format!(
                    "the art or the fit has changed under the hand-made shapes of {names}, which were kept"
                );
                let fix = review_advice(art, false);
                output
                    .reminders
                    .push(Warning::output(path, cause).with_fix(fix));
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
