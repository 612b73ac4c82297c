//! Checks a hitbox file: reads its inputs again, and pairs each frame with its entry.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::readings::readings;
use super::{Check, CheckOptions, Finding, Status};
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::files::paths;
use crate::geometry::Compound;
use crate::hitboxes::{Entries, FrameEntry, HitboxFile};
use crate::input::{Batch, Unread};
use crate::source::{Frame, Gates, ReadOptions, Source, unknown_hitbox};

pub(super) fn check(path: &Path, text: &str, options: &CheckOptions) -> Result<Check> {
    let stored = HitboxFile::parse(text)?;
    let folder = paths::folder_of(path);
    // Art that is missing is no error here: its frames are gone.
    let is_there = |input: &PathBuf| {
        let is_missing = |path: &Path| matches!(path.try_exists(), Ok(false));
        !is_missing(input) || paths::file_and_frame(input.as_os_str()).is_some()
    };
    let inputs = stored.art_inputs().into_iter();
    let inputs: Vec<PathBuf> = inputs
        .map(|input| paths::resolve(folder, input))
        .filter(is_there)
        .collect();

    let mut read = stored.options.read.clone().with_colors(options.read.colors);
    read.rules = stored.rules(folder, ReadOptions::clone);
    read.skips_ruled_roles = true;
    let read = read.with_exclusions(&stored.exclude)?;
    check_batch(
        path,
        &stored,
        &Batch::find(&inputs, &read),
        &inputs,
        options,
    )
}

/// `inputs` hold the art that should be there.
pub(super) fn check_batch(
    path: &Path,
    stored: &HitboxFile,
    batch: &Batch,
    inputs: &[PathBuf],
    options: &CheckOptions,
) -> Result<Check> {
    check_hitbox_name(stored, options)?;
    let folder = paths::folder_of(path);
    let mut check = Check::default();
    let (frames, unread) = read_art(batch, inputs, &mut check);

    let (entries, unmatched) = match_entries(&frames, &stored.frames, folder);
    let findings: Vec<Result<Finding>> = frames
        .into_par_iter()
        .zip(entries)
        .map(|(frame, entry)| judge(frame, entry, options))
        .collect();
    check.findings = findings.into_iter().collect::<Result<_>>()?;

    let mut explained = HashSet::new();
    for entry in unmatched {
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
            let error = Source::read_art(&file, batch.options()).err();
            check
                .errors
                .extend(error.filter(|error| !check.errors.contains(error)));
        }
        check
            .findings
            .push(Finding::without_art(&file, &entry.name, status));
        check.files.push(file);
    }
    for entry in &stored.frames {
        check_shapes(entry, path, &mut check);
    }
    check
        .warnings
        .extend(mislabelled_warning(&stored.frames, path));
    Ok(check)
}

fn check_hitbox_name(stored: &HitboxFile, options: &CheckOptions) -> Result<()> {
    let names = stored.frames.iter().flat_map(FrameEntry::hitbox_names);
    let known: BTreeSet<String> = names.cloned().collect();
    match &options.read.hitbox {
        Some(name) if !known.contains(name) => Err(unknown_hitbox(name, &known)),
        _ => Ok(()),
    }
}

/// Whether the hitbox cannot even be audited.
fn check_auditable(hitbox: &Compound) -> Result<()> {
    hitbox.check_kind()?;
    hitbox.check_signs()
}

/// A shape that can be audited, but that other commands would refuse, gets a warning.
fn check_shapes(entry: &FrameEntry, path: &Path, check: &mut Check) {
    let further = entry
        .boxes
        .iter()
        .map(|(name, hitbox)| (Some(name.as_str()), hitbox));
    for (name, hitbox) in [(entry.hitbox_name.as_deref(), &entry.hitbox)]
        .into_iter()
        .chain(further)
    {
        if let Err(error) = check_auditable(hitbox) {
            check
                .errors
                .push(error.at_hitbox(&entry.name, name).in_file(path));
        } else if let Err(error) = hitbox.validated() {
            let error = error.at_hitbox(&entry.name, name);
            check.warnings.push(Warning::from_error(error, path));
        }
    }
}

/// A game finds a frame's hitbox in the field that its `shape` names.
fn mislabelled_warning(entries: &[FrameEntry], path: &Path) -> Option<Warning> {
    let is_mislabelled = |entry: &&FrameEntry| {
        let Compound { kind, shapes, .. } = &entry.hitbox;
        kind.is_some()
            && !shapes.is_empty()
            && shapes.iter().all(|shape| Some(shape.kind()) != *kind)
    };
    let names: Vec<&str> = entries
        .iter()
        .filter(is_mislabelled)
        .map(|entry| entry.name.as_str())
        .collect();
    if names.is_empty() {
        return None;
    }
    let cause = format!(
        "\"shape\" names a field that is not there in {}",
        list_names(names.into_iter())
    );
    Some(
        Warning::new(WarningKind::Input, path, cause)
            .with_fix("set it to the kind that the frame has"),
    )
}

/// The batch's frames, each of which is matched with its entry by itself. Errors and the files read
/// go to `check`.
fn read_art(batch: &Batch, inputs: &[PathBuf], check: &mut Check) -> (Vec<Frame>, Unread) {
    // A folder that is now empty is no error either.
    let is_of_empty_folder = |error: &Error| {
        let is_input_folder =
            |file: &Path| file.read_dir().is_ok() && inputs.iter().any(|input| input == file);
        error.file().is_some_and(is_input_folder)
    };
    check.files = batch.inputs();
    let mut files_read = Vec::new();
    let mut frames = Vec::new();
    for parts in batch.read_parts(|parts| parts) {
        for source in parts.sources {
            // What an atlas with a bad entry lacks has failed, and is not gone.
            let is_whole = |file: &PathBuf| !source.is_incomplete || *file != source.file;
            files_read.extend(source.files().into_iter().filter(is_whole));
            frames.extend(source.frames);
        }
        check.errors.extend(
            parts
                .errors
                .into_iter()
                .filter(|error| !is_of_empty_folder(error)),
        );
    }
    (frames, Unread::new(inputs, &files_read, &check.errors))
}

/// Each frame's entry, and then the entries that no frame has. No entry serves two frames.
fn match_entries<'a>(
    frames: &[Frame],
    all: &'a [FrameEntry],
    folder: &Path,
) -> (Vec<Option<&'a FrameEntry>>, Vec<&'a FrameEntry>) {
    let index = Entries::new(all, folder);
    let mut unmatched: Vec<Option<&FrameEntry>> = all.iter().map(Some).collect();
    let mut matched = Vec::new();
    for of_one_file in frames.chunk_by(|a, b| a.file == b.file) {
        let art = index.of_file(&of_one_file[0].file);
        for frame in of_one_file {
            let candidates = art.map_or(&[][..], |art| art.entries_named(&frame.name));
            matched.push(candidates.iter().find_map(|&entry| unmatched[entry].take()));
        }
    }
    (matched, unmatched.into_iter().flatten().collect())
}

fn judge(frame: Frame, entry: Option<&FrameEntry>, options: &CheckOptions) -> Result<Finding> {
    let Some(entry) = entry else {
        return Ok(Finding::of_new_frame(frame));
    };
    let has_changed = entry.is_outdated_by(&frame.mask);
    let picked = options.read.hitbox.as_deref();
    let name = picked.or(entry.hitbox_name.as_deref());
    let mut finding = measure(&frame, entry, picked, options.gates_for(&frame, name))?;
    for (further, gates) in options.box_gates(&frame) {
        if finding.status == Status::Ok && picked.is_none() && name != Some(&further) {
            let of_further = measure(&frame, entry, Some(&further), gates)?;
            finding.has_gate |= of_further.has_gate;
            if of_further.status != Status::Ok {
                finding = Finding {
                    hitbox: Some(further),
                    ..of_further
                };
            }
        }
    }
    let is_malformed = entry
        .hitbox_named(picked)
        .is_some_and(|hitbox| check_auditable(hitbox).is_err());
    if is_malformed {
        finding.status = Status::Failed;
    } else if has_changed {
        finding.status = Status::Changed;
    }
    Ok(finding)
}

/// Measures the hitbox called `name`, or with `None` the first.
fn measure(frame: &Frame, entry: &FrameEntry, name: Option<&str>, gates: Gates) -> Result<Finding> {
    // A frame may go without a named hitbox, and then there is nothing to measure.
    let goes_without = |hitbox: &&Compound| hitbox.is_empty() && entry.hitbox_name.is_some();
    let hitbox = entry
        .hitbox_named(name)
        .filter(|hitbox| !goes_without(hitbox));
    Finding::measured(
        frame.clone(),
        hitbox.map(readings).unwrap_or_default(),
        gates,
    )
}
