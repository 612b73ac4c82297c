//! The editor's side of the page: it makes the page again when files change, and saves its edits.

use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::edits::{EditList, Workspace};
use crate::error::Result;
use crate::files::{checksum, paths};
use crate::geometry::ShapeKind;
use crate::parallel::Progress;
use crate::report::Report;

/// Loads the art that the command named, as it is now.
type Open = Box<dyn Fn() -> Result<Workspace> + Send>;

pub(super) struct Session {
    open: Open,
    watched: Vec<PathBuf>,
    /// The last page, and the stamp that the files had for it.
    page: Option<(String, Report)>,
}

impl Session {
    pub(super) fn new(open: Open) -> Self {
        Self {
            open,
            watched: Vec::new(),
            page: None,
        }
    }

    /// It changes whenever a file does that the page was made from.
    pub(super) fn stamp(&self) -> String {
        let times = Vec::from_iter(self.watched.iter().map(modified));
        checksum::hash(format!("{times:?}").into_bytes())
    }

    pub(super) fn report(&mut self, progress: Progress) -> Result<&Report> {
        let now = self.stamp();
        let page = match self.page.take().filter(|(stamp, _)| *stamp == now) {
            Some(page) => page,
            None => self.make_page(progress)?,
        };
        Ok(&self.page.insert(page).1)
    }

    fn make_page(&mut self, progress: Progress) -> Result<(String, Report)> {
        let start = SystemTime::now();
        let workspace = (self.open)()?;
        self.watched = workspace.watched();
        let mut stamp = self.stamp();
        // The page may lack a change that came while the art was read, so it is stale from the start.
        let while_reading = start..SystemTime::now();
        let mut times = self.watched.iter().filter_map(modified);
        if times.any(|time| while_reading.contains(&time)) {
            stamp.push('?');
        }
        let report = Report::of(&workspace, ShapeKind::ALL, Some(&stamp), progress)?;
        Ok((stamp, report))
    }

    /// Only the command's own paths count, whatever scope the list names.
    pub(super) fn save(&self, list: &EditList) -> Result<Value> {
        let saved = (self.open)()?.save(&list.edits, &|_| false, false)?;
        let warnings = saved.warnings.iter().map(ToString::to_string);
        let errors = saved.errors.iter().map(ToString::to_string);
        Ok(json!({
            "conflicts": saved.conflicts,
            "written": Value::from_iter(saved.files.iter().map(|file| paths::with_slashes(file))),
            "problems": Value::from_iter(errors.chain(warnings)),
        }))
    }
}

fn modified(path: &PathBuf) -> Option<SystemTime> {
    std::fs::metadata(path).ok()?.modified().ok()
}
