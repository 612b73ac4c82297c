//! A hitbox file that is made but not written, for the report's reader to adjust and save.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::format::{Job, Output};
use super::{ExportOptions, Fitted};
use crate::error::Result;
use crate::input::Unread;
use crate::source::{Source, Stored};

/// The text that an export of `sources` to the new file `path` would have, and whether each source
/// is in it. One that cannot be fitted is not.
pub(crate) fn hitbox_file(
    sources: &[&Source],
    inputs: &[PathBuf],
    options: &ExportOptions,
    path: &Path,
) -> Result<(String, Vec<bool>)> {
    let fit = |source: &&Source| Fitted::new(with_own_shapes(source), options).ok();
    let fitted: Vec<Option<Fitted>> = sources.par_iter().map(fit).collect();
    let subjects = fitted
        .iter()
        .flatten()
        .map(|fitted| fitted.subject(options));
    let job = Job {
        format: options.target.format(),
        options,
        inputs,
        hitbox_files: Vec::new(),
        subjects: subjects.collect(),
        failed_art: Vec::new(),
        unread: Unread::of_files(&[]),
        output: path,
        is_folder: false,
        root: None,
    };
    let mut made = Output::default();
    (job.format.write)(&job, &mut made)?;
    let text = made
        .files
        .iter()
        .map(|file| String::from_utf8_lossy(&file.content));
    Ok((text.collect(), fitted.iter().map(Option::is_some).collect()))
}

/// An export fits a tile or a Godot sprite afresh, but the reader wants to adjust the shapes that
/// it has. So those are passed on as a role's would be.
fn with_own_shapes(source: &Source) -> Source {
    let mut source = source.clone();
    for frame in &mut source.frames {
        let has_own = frame.hitbox().is_ok_and(|hitbox| hitbox.is_some());
        if let Some(stored) = frame.stored.as_mut().filter(|_| has_own) {
            *stored = Arc::new(Stored {
                is_by_role: true,
                ..Stored::clone(stored)
            });
        }
    }
    source
}
