//! Checks a hitbox file.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Check, CheckOptions, Finding, Status};
use crate::error::Result;
use crate::export::hitbox_file::{self, StoredFrame};
use crate::files::paths;
use crate::source::{Batch, Frame, ReadOptions, Source};

pub(super) fn check(path: &Path, text: &str, options: &CheckOptions) -> Result<Check> {
    let (stored, folder) = (hitbox_file::parse(text)?, paths::folder_of(path));
    // Art that is missing is no error here: its frames are gone.
    let is_there =
        |input: &PathBuf| input.exists() || paths::file_and_frame(input.as_os_str()).is_some();
    let inputs: Vec<PathBuf> = stored
        .inputs
        .iter()
        .map(|input| paths::resolve(folder, input))
        .filter(is_there)
        .collect();
    let batch = Batch::find(
        &inputs,
        &ReadOptions {
            colors: options.read.colors,
            ..stored.options
        },
    );

    let mut check = Check {
        files: batch.files(),
        ..Check::default()
    };
    let mut unmatched: HashMap<(String, String), VecDeque<usize>> = HashMap::new();
    for (index, frame) in stored.frames.iter().enumerate() {
        unmatched
            .entry((frame.file.clone(), frame.name.clone()))
            .or_default()
            .push_back(index);
    }
    let mut pairs: Vec<(Frame, Option<&StoredFrame>)> = Vec::new();
    for result in batch.read(|source: Source| source) {
        match result {
            Ok(source) => {
                check.files.extend(source.files());
                let mut files: HashMap<PathBuf, String> = HashMap::new();
                for frame in source.frames {
                    let file = files
                        .entry(frame.file.to_path_buf())
                        .or_insert_with(|| paths::relative(&frame.file, folder));
                    let index = unmatched
                        .get_mut(&(file.clone(), frame.name.clone()))
                        .and_then(VecDeque::pop_front);
                    pairs.push((frame, index.map(|index| &stored.frames[index])));
                }
            }
            Err(error)
                if error.file().is_some_and(|file| {
                    file.is_dir() && inputs.iter().any(|input| input == file)
                }) => {}
            Err(error) => check.errors.push(error),
        }
    }
    let findings: Vec<Result<Finding>> = pairs
        .into_par_iter()
        .map(|(frame, stored)| judge(frame, stored, options))
        .collect();
    check.findings = findings.into_iter().collect::<Result<_>>()?;

    let unreadable: HashSet<String> = check
        .errors
        .iter()
        .filter_map(|error| Some(paths::relative(error.file()?, folder)))
        .collect();
    let mut missing: Vec<usize> = unmatched.into_values().flatten().collect();
    missing.sort_unstable();
    check.findings.extend(
        missing
            .into_iter()
            .map(|index| &stored.frames[index])
            .map(|frame| {
                let status = if unreadable.contains(&frame.file) {
                    Status::Failed
                } else {
                    Status::Gone
                };
                Finding::unmeasured(&folder.join(&frame.file), &frame.name, status)
            }),
    );
    Ok(check)
}

fn judge(frame: Frame, stored: Option<&StoredFrame>, options: &CheckOptions) -> Result<Finding> {
    let Some(stored) = stored else {
        let finding = Finding::unmeasured(&frame.file, &frame.name, Status::New);
        return Ok(Finding {
            evidence: Some((frame, Vec::new(), None)),
            ..finding
        });
    };
    let changed = stored
        .fingerprint
        .as_ref()
        .is_some_and(|old| *old != hitbox_file::fingerprint(&frame.mask));
    let finding = Finding::measured(frame, stored.readings(), options)?;
    Ok(Finding {
        status: if changed {
            Status::Changed
        } else {
            finding.status
        },
        ..finding
    })
}
