//! Checks a hitbox file: reads its inputs again, and pairs each frame with its entry.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Check, CheckOptions, Finding, Status};
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::files::paths;
use crate::hitboxes::{FrameEntry, HitboxFile, fingerprint};
use crate::source::{Batch, Frame, Source, Unread};

pub(super) fn check(path: &Path, text: &str, options: &CheckOptions) -> Result<Check> {
    let stored = HitboxFile::parse(text)?;
    let folder = paths::folder_of(path);
    let mut check = Check::default();
    let (frames, unread) = read_art(&stored, folder, options, &mut check);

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

    let mut explained = HashSet::new();
    for entry in entries.into_unmatched() {
        let file = paths::resolve(folder, &entry.file);
        let status = if unread.contains(&file) {
            Status::Failed
        } else {
            Status::Gone
        };
        // A file that is there, but was not known as art, has given no error yet.
        if status == Status::Failed
            && !unread.has_error_for(&file)
            && explained.insert(file.clone())
        {
            let error = Source::read(&file, &stored.options.read).err();
            check
                .errors
                .extend(error.filter(|error| !check.errors.contains(error)));
        }
        check
            .findings
            .push(Finding::without_art(&file, &entry.name, status));
        check.files.push(file);
    }
    check_shape_fields(&stored.frames, path, &mut check);
    Ok(check)
}

/// A game finds a frame's hitbox in the field that its `shape` names, so that field must be there.
fn check_shape_fields(entries: &[FrameEntry], path: &Path, check: &mut Check) {
    let mut mislabelled = Vec::new();
    for entry in entries {
        let Some(kind) = entry.hitbox.kind else {
            continue;
        };
        if entry.hitbox.shapes.is_empty() {
            let error = Error::invalid(format!(
                "its \"shape\" is \"{kind}\", but it has no \"{kind}\" field"
            ))
            .with_fix("correct the field's spelling, or set \"shape\" to null");
            check.errors.push(error.at_frame(&entry.name).in_file(path));
        } else if entry.hitbox.shapes.iter().all(|shape| shape.kind() != kind) {
            mislabelled.push(entry.name.as_str());
        }
    }
    if !mislabelled.is_empty() {
        let cause = format!(
            "\"shape\" names a field that is not there in {}",
            list_names(mislabelled.into_iter())
        );
        let warning = Warning::new(WarningKind::Input, path, cause);
        check
            .warnings
            .push(warning.with_fix("set it to the kind that the frame has"));
    }
}

/// The frames of the file's inputs as they are now. Errors and the files read go to `check`.
fn read_art(
    stored: &HitboxFile,
    folder: &Path,
    options: &CheckOptions,
    check: &mut Check,
) -> (Vec<Frame>, Unread) {
    // Art that is missing is no error here, and nor is a folder that is now empty: its frames are
    // gone.
    let is_there = |input: &PathBuf| {
        let is_missing = |path: &Path| matches!(path.try_exists(), Ok(false));
        !is_missing(input) || paths::file_and_frame(input.as_os_str()).is_some()
    };
    let inputs: Vec<PathBuf> = stored
        .inputs
        .iter()
        .map(|input| paths::resolve(folder, input))
        .filter(is_there)
        .collect();
    let is_empty_folder =
        |file: &Path| file.read_dir().is_ok() && inputs.iter().any(|input| input == file);

    let read = stored.options.read.clone().with_colors(options.read.colors);
    let batch = Batch::find(&inputs, &read);
    check.files = batch.inputs();
    let mut files_read = Vec::new();
    let mut frames = Vec::new();
    for result in batch.read(|source| source) {
        match result {
            Ok(source) => {
                files_read.extend(source.files());
                frames.extend(source.frames);
            }
            Err(error) if error.file().is_some_and(is_empty_folder) => {}
            Err(error) => check.errors.push(error),
        }
    }
    (frames, Unread::new(&inputs, &files_read, &check.errors))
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
        // People and their tools write `./`, backslashes, another case or the whole path.
        let mut respelt: HashMap<&str, String> = HashMap::new();
        for (index, entry) in all.iter().enumerate() {
            let file = respelt
                .entry(&entry.file)
                .or_insert_with(|| paths::relative(&paths::resolve(folder, &entry.file), folder));
            let key = (file.clone(), entry.name.clone());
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
    if entry.hitbox.kind.is_some() && entry.hitbox.shapes.is_empty() {
        finding.status = Status::Failed;
    } else if has_changed {
        finding.status = Status::Changed;
    }
    Ok(finding)
}
