//! What `update` needs of an export: a sprite's entries, and the files that are out of date.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::file::is_as_written;
pub(crate) use super::file::{File, save_all};
use super::format::{Job, Output};
use super::hitbox_file::as_stored;
use super::{ExportOptions, Fitted, names_a_folder};
use crate::error::{Error, Result, Warning};
use crate::files::paths;
use crate::hitboxes::Sprite;
use crate::input::Unread;
use crate::source::Source;

/// Fits `source`, and gives it as a hitbox file has it. `spell` gives a path from that file's folder.
pub(crate) fn fit_entries(
    source: Source,
    options: &ExportOptions,
    spell: &dyn Fn(&Path) -> String,
) -> Result<(Sprite, Vec<Warning>)> {
    let fitted = Fitted::new(source, options)?;
    let sprite = as_stored(&fitted.subject(options), spell);
    Ok((sprite, fitted.source.warnings))
}

/// One export of stored hitboxes, held against what is on disk.
#[derive(Debug, Default)]
pub(crate) struct Rendering {
    /// The files that are missing or different.
    pub(crate) stale: Vec<File>,
    /// All that the export is made of.
    paths: HashSet<PathBuf>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) errors: Vec<Error>,
}

impl Rendering {
    /// The outputs keep the layout of the folder `root`, and their earlier entries for the art in
    /// `unread`.
    pub(crate) fn new(
        sources: Vec<Source>,
        mut unread: Vec<PathBuf>,
        options: &ExportOptions,
        output: &Path,
        root: &Path,
    ) -> Self {
        let mut rendering = Self::default();
        let convert = |mut source: Source| {
            // What is odd in the art was said when it was fitted.
            source.warnings.clear();
            let files: Vec<_> = source
                .frames
                .iter()
                .map(|frame| frame.file.clone())
                .collect();
            Fitted::with_stored_unmeasured(source, options).map_err(|error| (error, files))
        };
        let mut converted = Vec::new();
        for result in sources.into_par_iter().map(convert).collect::<Vec<_>>() {
            match result {
                Ok(fitted) => converted.push(fitted),
                Err((error, files)) => {
                    rendering.errors.push(error);
                    unread.extend(files.iter().map(|file| file.to_path_buf()));
                }
            }
        }
        if converted.is_empty() {
            return rendering;
        }
        let job = Job {
            format: options.target.format(),
            options,
            inputs: &[],
            hitbox_files: Vec::new(),
            subjects: converted
                .par_iter()
                .map(|fitted| fitted.subject(options))
                .collect(),
            failed_art: Vec::new(),
            unread: Unread::of_files(&unread),
            output,
            is_folder: names_a_folder(output),
            root: Some(root),
        };
        let mut made = Output::default();
        if let Err(error) = (job.format.write)(&job, &mut made) {
            rendering.errors.push(error);
            return rendering;
        }
        rendering.paths = made
            .files
            .iter()
            .map(|file| paths::tidy(&file.path))
            .collect();
        rendering.stale = made
            .files
            .into_par_iter()
            .filter(|file| !file.is_saved())
            .collect();
        if !rendering.stale.is_empty() {
            let of_shapes = converted
                .into_iter()
                .flat_map(|fitted| fitted.source.warnings);
            rendering.warnings = of_shapes.chain(made.warnings).collect();
        }
        rendering
    }

    /// The files of this kind in `output` that an export once wrote, and that are no part of it now.
    pub(crate) fn leftovers(&self, output: &Path, extension: &str) -> Vec<PathBuf> {
        if self.paths.is_empty() || !output.is_dir() {
            return Vec::new();
        }
        let is_left_over = |path: &PathBuf| {
            paths::extension(path) == extension
                && !self.paths.contains(&paths::tidy(path))
                && std::fs::read(path).is_ok_and(|content| is_as_written(&content))
        };
        let files = WalkDir::new(output)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        files
            .map(|file| file.into_path())
            .filter(is_left_over)
            .collect()
    }
}
