//! Writes hitboxes for an engine.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::{Itertools, iproduct};

use crate::engines::Target;
use crate::engines::writer::{
    File, Format, GodotBody, Job, Output, Subject, WriteOptions, save_all,
};
use crate::error::{Error, Result, Warning, WarningKind, keep_errors, list_names};
use crate::files::paths;
use crate::files::unread::Unread;
use crate::format::percent;
use crate::geometry::ShapeKind;
use crate::hitboxes::{Need, sliver_warning};
use crate::load::{Batch, Loader};
use crate::options::Colors;
use crate::parallel::Progress;
use crate::source::Source;

/// Art with a hitbox for each frame, ready to be written for an engine.
///
/// ```
/// use spritebounds::{Export, Options, Target};
///
/// let export = Export::fit(&["samples/ship.png"], Options::default(), Target::Godot, &|_| {})?;
/// let game = tempfile::tempdir().unwrap();
/// let (written, _warnings) = export.write(game.path(), false)?;
/// assert_eq!(written[0], game.path().join("ship.tscn"));
/// # Ok::<(), spritebounds::Error>(())
/// ```
pub struct Export {
    /// The root node of a Godot scene. Otherwise it goes by the first hitbox's role.
    pub body: Option<GodotBody>,
    /// What looks wrong in the art and in its shapes.
    pub warnings: Vec<Warning>,
    /// The art that could not be read or fitted.
    pub errors: Vec<Error>,
    pub(crate) subjects: Vec<Subject>,
    pub(crate) batch: Batch,
    format: &'static Format,
    options: WriteOptions,
    inputs: Vec<PathBuf>,
}

impl Export {
    /// Loads the art in `paths`, calling `progress(file count)` as each source is done. A hitbox
    /// file's shapes are taken as they stand.
    ///
    /// Fails only if the target has no use for the shape that was asked for.
    pub fn fit(
        paths: &[impl AsRef<Path>],
        loader: impl Into<Loader>,
        target: Target,
        progress: Progress,
    ) -> Result<Self> {
        let format = target.format();
        let mut loader = loader.into();
        let options = WriteOptions::of(&loader.flag_options());
        target.check_shape(options.shape)?;
        let keeps_colors = loader.base.colors != Colors::Drop;
        loader.need = Need::Export;
        loader.base.roles.kinds = Some(format.shapes);
        loader.base.roles.default_origin = format.default_origin;
        if format.needs_images.is_some() {
            loader.base.colors = Colors::Full;
        }

        let batch = Batch::find(paths, loader);
        let results = batch.read(|source| {
            let mut subject = measured_subject(source, format, &options);
            let is_drawn_anew = format.needs_images.is_none_or(|needs| needs(&subject.art));
            for frame in &mut subject.art.frames {
                frame.colors.take_if(|_| !keeps_colors && !is_drawn_anew);
            }
            progress(batch.size_hint());
            subject
        });
        let mut errors = Vec::new();
        let subjects = keep_errors(results, &mut errors);
        let art = subjects.iter().map(|subject| &subject.art);
        let warnings = art.flat_map(|art| art.warnings.clone()).collect();
        let inputs = paths.iter().map(|path| path.as_ref().into()).collect();
        Ok(Self {
            body: None,
            warnings,
            errors,
            subjects,
            batch,
            format,
            options,
            inputs,
        })
    }

    /// Writes to the file or the folder `output`, and returns the files written and what could not
    /// be honoured.
    ///
    /// In an engine's file from an earlier export, only the shapes that are still as they were
    /// written are changed. With `force` the others are too, a file that this crate did not write
    /// is replaced, and a Tiled tileset may be updated in place. No other input is ever replaced.
    ///
    /// An earlier output is carried on from: frames keep their keys and tile ids, and the entries
    /// of art that could not be read stay.
    pub fn write(&self, output: &Path, force: bool) -> Result<(Vec<PathBuf>, Vec<Warning>)> {
        // An animation that has lost a step must not replace one that is whole.
        let has_earlier_output =
            output.is_file() || output.read_dir().into_iter().flatten().next().is_some();
        let mut subjects = self.subjects.clone();
        subjects.retain(|subject| !(subject.art.is_incomplete && has_earlier_output));
        if subjects.is_empty() {
            return Ok(Default::default());
        }
        let options = WriteOptions {
            body: self.body,
            ..self.options
        };
        let mut job =
            Job::new(self.format, &options, &subjects, output).of_batch(&self.batch, &self.inputs);
        let art = subjects.iter().map(|subject| &subject.art);
        let read: HashSet<PathBuf> = art.flat_map(Source::files).collect();
        let mut failed = self.batch.art_files();
        failed.retain(|file| !read.contains(file) && file.is_file());
        job.failed_art = failed.iter().map(|file| paths::identity(file)).collect();
        let listed = job.hitbox_files.iter().flat_map(|stored| &stored.art);
        let listed = listed.map(|art| &art.path);
        job.unread = Unread::new(self.inputs.iter().chain(listed), &read, &self.errors);

        job.force.is_for_all = force;
        let mut made = Output::default();
        // In a format that lacks some kinds, the kind that was asked for does stand in for those.
        if let Some((kind, stored)) = options.shape.zip(job.hitbox_files.first())
            && self.format.shapes == ShapeKind::ALL
        {
            let cause = format!("--shape {kind} does not change its stored shapes");
            let warning = Warning::new(WarningKind::Shape, &*stored.path, cause);
            let fix = "to fit new ones, export the art itself";
            made.warnings.push(warning.with_fix(fix));
        }
        (self.format.write)(&job, &mut made)?;
        if let Some(error) = made.errors.into_iter().next() {
            return Err(error);
        }
        made.warnings
            .extend(made.files.iter().filter_map(File::dropped_warning));
        save_all(&made.files, &self.batch.protected_files(), &job.force)?;
        let written = made.files.into_iter().map(|file| file.path);
        Ok((written.collect(), made.warnings))
    }
}

impl<'a> Job<'a> {
    /// With what a hitbox file records of how `batch` was found among `inputs`.
    pub(crate) fn of_batch(mut self, batch: &'a Batch, inputs: &'a [PathBuf]) -> Self {
        let loader = &batch.loader;
        self.inputs = inputs;
        self.hitbox_files = batch.hitbox_files();
        self.flags = loader.flags.clone();
        for glob in &loader.exclusions {
            self.exclusions.push((None, glob.text.clone()));
        }
        if let Some(rules) = &loader.project {
            let root = Some(paths::folder_of(&rules.file));
            for pattern in &rules.exclusions {
                self.exclusions.push((root, pattern.glob.text.clone()));
            }
        }
        self
    }
}

/// `art` has its hitboxes. They are measured, and what falls short in the fitted ones is added to
/// its warnings.
pub(crate) fn measured_subject(art: Source, format: &Format, options: &WriteOptions) -> Subject {
    let mut subject = Subject::new(art, format, options);
    subject.measure();
    let fitted = || subject.frames().filter(|(frame, _)| frame.is_fitted());
    let shapes = fitted().flat_map(|(frame, entry)| iproduct!([frame], entry.hitbox.shapes()));
    let mut warnings = Vec::from_iter(sliver_warning(shapes));

    let roles = &subject.art.options().roles;
    if let Some(limit) = roles.max_error.filter(|_| roles.shape.is_none()) {
        let mut over = fitted().map(|(_, entry)| entry).collect_vec();
        over.retain(|entry| entry.error > Some(limit));
        if let Some(worst) = over.iter().filter_map(|entry| entry.error).reduce(f64::max) {
            let names = list_names(over.iter().map(|entry| &entry.name));
            let cause = format!(
                "no shape is within --max-error {limit} for {names}, so the best was taken, at up to {}",
                percent(worst)
            );
            let mut fix = String::from("try --fit balanced");
            if format.shapes.contains(&ShapeKind::Polygon) {
                fix += " or more --max-vertices";
            }
            warnings.push(Warning::new(WarningKind::Shape, &subject.art.file, cause).with_fix(fix));
        }
    }
    subject.art.warnings.extend(warnings);
    subject
}
