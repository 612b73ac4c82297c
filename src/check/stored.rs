//! Checks a hitbox file: reads its inputs again, and pairs each frame with its entry.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Check, CheckOptions, Finding, Status};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::hitboxes::{FrameEntry, HitboxFile, fingerprint};
use crate::source::{Batch, Frame};

pub(super) fn check(path: &Path, text: &str, options: &CheckOptions) -> Result<Check> {
    let stored = HitboxFile::parse(text)?;
    let folder = paths::folder_of(path);
    let mut check = Check::default();
    let frames = read_art(&stored, folder, options, &mut check);

    let mut entries = Entries::new(&stored.frames, folder);
    let pairs: Vec<(Option<&FrameEntry>, Frame)> = frames
        .into_iter()
        .map(|frame| (entries.take(&frame), frame))
        .collect();
    let findings: Vec<Result<Finding>> = pairs
        .into_par_iter()
        .map(|(entry, frame)| judge(frame, entry, options))
        .collect();
    check.findings = findings.into_iter().collect::<Result<_>>()?;

    let failed_files = check.errors.iter().filter_map(Error::file);
    let unreadable: HashSet<String> = failed_files
        .map(|file| paths::relative(file, folder))
        .collect();
    for entry in entries.into_unmatched() {
        let status = if unreadable.contains(&entry.file) {
            Status::Failed
        } else {
            Status::Gone
        };
        check.findings.push(Finding::without_art(
            &folder.join(&entry.file),
            &entry.name,
            status,
        ));
    }
    Ok(check)
}

/// The frames of the file's inputs as they are now. Errors and the files read go to `check`.
fn read_art(
    stored: &HitboxFile,
    folder: &Path,
    options: &CheckOptions,
    check: &mut Check,
) -> Vec<Frame> {
    // Art that is missing is no error here, and nor is a folder that is now empty: its frames are
    // gone.
    let is_there =
        |input: &PathBuf| input.exists() || paths::file_and_frame(input.as_os_str()).is_some();
    let inputs: Vec<PathBuf> = stored
        .inputs
        .iter()
        .map(|input| paths::resolve(folder, input))
        .filter(is_there)
        .collect();
    let is_input_folder = |file: &Path| file.is_dir() && inputs.iter().any(|input| input == file);

    let read = stored.options.read.clone().with_colors(options.read.colors);
    let batch = Batch::find(&inputs, &read);
    check.files = batch.files();
    let mut frames = Vec::new();
    for result in batch.read(|source| source) {
        match result {
            Ok(source) => {
                check.files.extend(source.files());
                frames.extend(source.frames);
            }
            Err(error) if error.file().is_some_and(is_input_folder) => {}
            Err(error) => check.errors.push(error),
        }
    }
    frames
}

/// A file's entries, each of which can be matched with one frame.
struct Entries<'a> {
    all: &'a [FrameEntry],
    folder: &'a Path,
    /// Indices into `all`, by file and name. A frame that was exported twice has two.
    unmatched: HashMap<(String, String), VecDeque<usize>>,
    /// Each file of the art as an entry would spell it. Working that out takes system calls.
    spellings: HashMap<PathBuf, String>,
}

impl<'a> Entries<'a> {
    fn new(all: &'a [FrameEntry], folder: &'a Path) -> Self {
        let mut unmatched: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (index, entry) in all.iter().enumerate() {
            let key = (entry.file.clone(), entry.name.clone());
            unmatched.entry(key).or_default().push_back(index);
        }
        Self {
            all,
            folder,
            unmatched,
            spellings: HashMap::new(),
        }
    }

    fn take(&mut self, frame: &Frame) -> Option<&'a FrameEntry> {
        let spelling = self.spellings.entry(frame.file.to_path_buf());
        let file = spelling.or_insert_with(|| paths::relative(&frame.file, self.folder));
        let indices = self
            .unmatched
            .get_mut(&(file.clone(), frame.name.clone()))?;
        Some(&self.all[indices.pop_front()?])
    }

    /// In the file's order.
    fn into_unmatched(self) -> impl Iterator<Item = &'a FrameEntry> {
        let mut indices: Vec<usize> = self.unmatched.into_values().flatten().collect();
        indices.sort_unstable();
        indices.into_iter().map(move |index| &self.all[index])
    }
}

fn judge(frame: Frame, entry: Option<&FrameEntry>, options: &CheckOptions) -> Result<Finding> {
    let Some(entry) = entry else {
        return Ok(Finding::of_new_frame(frame));
    };
    let has_changed = entry
        .fingerprint
        .as_ref()
        .is_some_and(|old| *old != fingerprint(&frame.mask));
    let mut finding = Finding::measured(frame, entry.hitbox.readings(), options)?;
    if has_changed {
        finding.status = Status::Changed;
    }
    Ok(finding)
}
