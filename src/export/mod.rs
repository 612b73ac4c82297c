//! Hitboxes for engines.
//!
//! `choose` fits each frame's hitbox, or `convert` takes its stored one. The result becomes the model
//! in `hitboxes`, a format's writer turns that into the contents of files, and `file` puts those on
//! disk.

mod choose;
mod convert;
pub(crate) mod draft;
mod file;
mod format;
mod godot;
mod hitbox_file;
mod keys;
mod naming;
mod options;
mod phaser;
mod pixel_art;
pub(crate) mod project;
mod sheets;
mod targets;
mod tiled;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use choose::{Fitted, Hitbox};
pub use options::{ExportOptions, GodotBody, Target};

use crate::error::{Error, Result, Setting, Warning, WarningKind, phrase};
use crate::files::paths;
use crate::geometry::ShapeKind;
use crate::input::{Batch, Unread};
use crate::source::{Colors, Source};
use format::{Job, Output, Subject};

/// Art with a hitbox chosen for each frame, ready to be written for an engine.
///
/// ```
/// use spritebounds::{Export, ExportOptions, Target};
///
/// let mut options = ExportOptions::default();
/// options.target = Target::Godot;
/// let export = Export::fit(&["samples/ship.png"], &options, |_| {})?;
///
/// let game = tempfile::tempdir().unwrap();
/// let (written, _warnings) = export.write(game.path(), false)?;
/// assert_eq!(written[0], game.path().join("ship.tscn"));
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Debug)]
pub struct Export {
    sources: Vec<Fitted>,
    errors: Vec<Error>,
    options: ExportOptions,
    inputs: Vec<PathBuf>,
    batch: Batch,
}

impl Export {
    /// Reads the art in `paths` and fits it, calling `progress(file count)` as each source is done.
    /// A hitbox file's shapes are taken as they stand.
    ///
    /// Fails only if the target has no use for the shape that was asked for.
    pub fn fit<P: AsRef<Path>>(
        paths: &[P],
        options: &ExportOptions,
        progress: impl Fn(usize) + Sync,
    ) -> Result<Self> {
        check_shape(options)?;
        let format = options.target.format();
        let mut read = options.read.clone();
        if options.target.colors() == Colors::Full {
            read.colors = Colors::Full;
        }
        read.roles.shape = read.roles.shape.or(options.shape);
        read.roles.origin = read.roles.origin.or(options.origin);
        read.roles.kinds = Some(format.shapes);
        let batch = Batch::find(paths, &read);

        let fit = |source: Source| {
            let fitted = Fitted::new(source, options);
            progress(batch.size_hint());
            fitted
        };
        let results = batch.read(fit);

        let mut export = Self {
            sources: Vec::new(),
            errors: Vec::new(),
            options: options.clone(),
            inputs: paths.iter().map(|path| path.as_ref().into()).collect(),
            batch,
        };
        for result in results {
            match result.flatten() {
                Ok(fitted) => export.sources.push(fitted),
                Err(error) => export.errors.push(error),
            }
        }
        Ok(export)
    }

    /// The sources that could be read and fitted, in input order.
    pub fn sources(&self) -> &[Fitted] {
        &self.sources
    }

    /// Why the others could not.
    pub fn errors(&self) -> &[Error] {
        &self.errors
    }

    /// The art, and every file that it names. No output may replace these.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.batch.inputs()
    }
    /// Writes to the file or the folder `output`, and returns the files written and what could not
    /// be honoured.
    ///
    /// A file that this crate did not write, or that was edited since, is replaced only with
    /// `force`, which also lets a Tiled tileset be updated in place. No other input is ever
    /// replaced.
    ///
    /// An earlier output is carried on from: frames keep their keys and tile ids, and the entries
    /// of art that could not be read stay.
    pub fn write(&self, output: &Path, force: bool) -> Result<(Vec<PathBuf>, Vec<Warning>)> {
        let Some(job) = self.job(output) else {
            return Ok(Default::default());
        };
        let mut made = Output::default();
        made.warnings.extend(unheeded_shape_warning(&job));
        (job.format.write)(&job, &mut made)?;
        file::save_all(&made.files, &self.batch.inputs(), force)?;
        let written = made.files.into_iter().map(|file| file.path).collect();
        Ok((written, made.warnings))
    }

    /// `None` if there is nothing to write.
    fn job<'a>(&'a self, output: &'a Path) -> Option<Job<'a>> {
        // An animation that has lost a step must not replace one that is whole.
        let has_earlier_output = output.is_file()
            || output
                .read_dir()
                .is_ok_and(|mut files| files.next().is_some());
        let is_usable = |fitted: &&Fitted| !(fitted.source.is_incomplete && has_earlier_output);
        let usable = self.sources.iter().filter(is_usable);
        let subjects: Vec<Subject> = usable.map(|fitted| fitted.subject(&self.options)).collect();
        if subjects.is_empty() {
            return None;
        }

        let read: Vec<PathBuf> = subjects
            .iter()
            .flat_map(|subject| subject.art.files())
            .collect();
        let is_read: HashSet<&PathBuf> = read.iter().collect();
        let has_failed = |file: &&PathBuf| !is_read.contains(file) && file.is_file();
        let art_files = self.batch.files();
        let hitbox_files = self.batch.hitbox_files();
        let mut expected = self.inputs.clone();
        expected.extend(hitbox_files.iter().flat_map(|file| file.art_files()));
        Some(Job {
            format: self.options.target.format(),
            options: &self.options,
            inputs: &self.inputs,
            hitbox_files,
            subjects,
            failed_art: art_files
                .iter()
                .filter(has_failed)
                .map(|file| paths::identity(file))
                .collect(),
            unread: Unread::new(&expected, &read, &self.errors),
            output,
            is_folder: names_a_folder(output),
            root: None,
        })
    }
}

/// Fails if the format cannot hold the shape that was asked for.
pub(crate) fn check_shape(options: &ExportOptions) -> Result<()> {
    let format = options.target.format();
    let Some(kind) = options.shape.filter(|kind| !format.shapes.contains(kind)) else {
        return Ok(());
    };
    let kinds: Vec<&str> = format.shapes.iter().map(|kind| kind.name()).collect();
    let mut fix = phrase!["use ", Setting::Shape.to(kinds.join(" or "))];
    // The list keeps an engine's formats together, so the next one that will do is likely its own.
    let mut later = Target::ALL
        .iter()
        .skip_while(|&&target| target != options.target);
    if let Some(other) = later.find(|target| target.shapes().contains(&kind)) {
        fix = phrase![fix, ", or ", Setting::Target.to(other.name())];
    }
    Err(Error::invalid(format!("{} has no {kind}", format.title)).with_fix(fix))
}

/// In a format that lacks some kinds, the kind that was asked for does stand in for those.
fn unheeded_shape_warning(job: &Job) -> Option<Warning> {
    let kind = job
        .options
        .shape
        .filter(|_| job.format.shapes == ShapeKind::ALL)?;
    let cause = phrase![
        Setting::Shape.to(kind),
        " does not change its stored shapes"
    ];
    let warning = Warning::about(WarningKind::Shape, &*job.hitbox_files.first()?.path, cause);
    Some(warning.with_fix("to fit new ones, export the art itself"))
}
/// A path that does not exist yet is a folder if it ends in a slash or has no extension.
fn names_a_folder(path: &Path) -> bool {
    let last_byte = path.as_os_str().as_encoded_bytes().last();
    let ends_in_slash = last_byte.is_some_and(|&byte| std::path::is_separator(byte.into()));
    path.is_dir() || ends_in_slash || (path.extension().is_none() && !path.exists())
}
