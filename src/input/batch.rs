//! Many files and folders at once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::job::{Job, folder_jobs, godot_jobs, join_numbered};
use super::task::Task;
use super::{HitboxInput, NameCheck, Parts};
use crate::error::{Error, Result, Setting, phrase};
use crate::files::paths;
use crate::source::folder::Slicers;
use crate::source::godot::Library;
use crate::source::{ReadOptions, Source, atlas, sniff};

/// Files differ too much in size to be shared out among threads in long stretches.
const MAX_UNITS_AT_A_TIME: usize = 4;

/// One task, or all those of one sprite.
#[derive(Debug)]
struct Unit {
    sprite: Option<String>,
    tasks: Vec<Task>,
}

impl Unit {
    /// A sprite takes the place of its first part.
    fn all_for(tasks: impl Iterator<Item = Task>, options: &ReadOptions) -> Vec<Self> {
        let mut units: Vec<Self> = Vec::new();
        let mut places = HashMap::new();
        for task in tasks {
            let sprite = task.sprite(options);
            // Two hitbox files may each have a sprite of one name.
            let hitbox_file = task.hitbox_file().filter(|_| options.sprite.is_none());
            let owner = hitbox_file.map(|file| file.path.clone());
            let place = match sprite.clone() {
                Some(name) => *places.entry((name, owner)).or_insert(units.len()),
                None => units.len(),
            };
            if place == units.len() {
                units.push(Self {
                    sprite,
                    tasks: Vec::new(),
                });
            }
            units[place].tasks.push(task);
        }
        units
    }

    fn read(&self, options: &ReadOptions, slicers: &Slicers) -> Vec<Parts> {
        let sources = self
            .tasks
            .par_iter()
            .flat_map_iter(|task| task.read(options));
        let mut sources: Vec<Result<Source>> = sources.collect();
        for source in sources.iter_mut().flatten() {
            slicers.warn(source);
        }
        if self.sprite.is_some() {
            return vec![Parts::new(self.sprite.clone(), sources)];
        }
        sources
            .into_iter()
            .map(|source| Parts::new(None, vec![source]))
            .collect()
    }
}

/// The art in some files and folders, ready to be read in parallel.
///
/// Folders are searched recursively, in sorted order. Hidden files, files that are no art, this
/// crate's own output and images that an atlas there owns are passed over.
///
/// ```
/// use spritebounds::{Batch, ReadOptions};
///
/// let batch = Batch::find(&["samples"], &ReadOptions::default());
/// for name in batch.read(|source| source.frames[0].name.clone()) {
///     println!("{}", name?);
/// }
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Debug)]
pub struct Batch {
    units: Vec<Unit>,
    options: ReadOptions,
    slicers: Slicers,
}

impl Batch {
    /// Finds the art in `paths`: files, folders, hitbox files, or single frames as `FILE#FRAME`.
    /// Whatever is wrong with one of them shows when the batch is read.
    pub fn find<P: AsRef<Path>>(paths: &[P], options: &ReadOptions) -> Self {
        let mut jobs = Vec::new();
        let mut slicers = Slicers::default();
        for path in paths.iter().map(AsRef::as_ref) {
            if path.is_dir() {
                jobs.extend(folder_jobs(path, options, &mut slicers));
            } else if Library::is_project_file(path) && path.is_file() {
                jobs.extend(godot_jobs(path, options));
            } else if !options.excludes(path) {
                jobs.push(Job::Named(path.into()))
            }
        }
        if paths.len() > 1 {
            let mut seen = HashSet::new();
            jobs.retain(|job| job.path().is_none_or(|path| seen.insert(path.clone())));
        }
        let mut batch = Self::of_jobs(jobs, options);
        if batch.units.is_empty() && !paths.is_empty() {
            let error = Error::invalid("all the art is excluded");
            batch = Self::of_jobs(
                vec![Job::Failed(
                    error.with_fix(phrase!["drop ", Setting::Exclude]),
                )],
                options,
            );
        }
        Self { slicers, ..batch }
    }

    /// For files that a search of folders has found, and what it could not search.
    pub(crate) fn of_found(found: Vec<Result<PathBuf>>, options: &ReadOptions) -> Self {
        let jobs = found
            .into_iter()
            .map(|entry| entry.map_or_else(Job::Failed, Job::Found));
        Self::of_jobs(jobs.collect(), options)
    }

    fn of_jobs(jobs: Vec<Job>, options: &ReadOptions) -> Self {
        let jobs = join_numbered(jobs, options);
        let tasks = jobs.into_iter().flat_map(|job| Task::all_for(job, options));
        Self {
            units: Unit::all_for(tasks, options),
            options: options.clone(),
            slicers: Slicers::default(),
        }
    }

    fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.units.iter().flat_map(|unit| &unit.tasks)
    }

    /// The hitbox files among its paths.
    pub(crate) fn hitbox_files(&self) -> Vec<&HitboxInput> {
        let mut files: Vec<_> = self.tasks().filter_map(Task::hitbox_file).collect();
        files.dedup_by(|a, b| a.path == b.path);
        files
    }

    pub(crate) fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// About how many sources there are, for a progress bar.
    pub fn size_hint(&self) -> usize {
        self.units.len()
    }

    /// The files that will be read as art. Atlases lead to further ones, which [`Batch::inputs`] adds.
    pub fn files(&self) -> Vec<PathBuf> {
        let tasks = self.units.par_iter().flat_map(|unit| &unit.tasks);
        tasks.flat_map_iter(Task::art_files).collect()
    }

    /// The art, and every file that it names, whether or not it can be read. No output may replace
    /// these.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let with_named_files = |art: PathBuf| {
            let file =
                paths::file_and_frame(art.as_os_str()).map_or(art, |(file, _frame)| file.into());
            let is_image = sniff::is_named_as_picture(&file)
                || sniff::open(&file).is_ok_and(|opened| opened.is_picture());
            let mut files = if is_image {
                Vec::new()
            } else {
                atlas::named_files(&file)
            };
            files.push(file);
            files
        };
        let mut art = self.files();
        let project = self.options.project_rules();
        let mut inputs = Vec::from_iter(project.and_then(|rules| rules.hitbox_file.clone()));
        inputs.retain(|file| file.is_file());
        for hitboxes in self.hitbox_files() {
            inputs.push(hitboxes.path.to_path_buf());
            art.extend(hitboxes.art_files());
        }
        inputs.par_extend(art.into_par_iter().flat_map_iter(with_named_files));
        inputs
    }
    /// Reads every source and hands it to `work`, in parallel. The results are in input order.
    ///
    /// Only a few decoded images are in memory at once; `work` decides what is kept of each source.
    /// If no source has a slice, a layer or anything else that the options name, only errors are returned.
    pub fn read<T: Send>(&self, work: impl Fn(Source) -> T + Sync) -> Vec<Result<T>> {
        let (stored, broken) = match HitboxInput::of_project(&self.options) {
            Ok(stored) => (stored, None),
            Err(error) => (None, Some(error)),
        };
        let work_on = |source: Source| {
            let seen = NameCheck::of(&source, &self.options);
            (work(source), Some(Box::new(seen)))
        };
        let results = self.read_parts(|mut parts| {
            if let Some(stored) = &stored {
                stored.attach_if_current(&mut parts);
            }
            let sources = parts.assemble(&self.options).into_iter();
            Vec::from_iter(sources.map(|source| source.map(work_on)))
        });
        let mut results: Vec<_> = results
            .into_iter()
            .flatten()
            .chain(broken.map(Err))
            .collect();

        let mut names = NameCheck::default();

        for seen in results
            .iter_mut()
            .flatten()
            .filter_map(|(_, seen)| seen.take())
        {
            names.join(*seen);
        }
        if let Err(error) = names.result()
            && results.iter().any(Result::is_ok)
        {
            results.retain(Result::is_err);
            results.push(Err(error));
        }
        results
            .into_iter()
            .map(|result| result.map(|(kept, _)| kept))
            .collect()
    }

    /// As [`Batch::read`], but sprites are not yet joined, roles are not fitted and names are not
    /// checked.
    pub(crate) fn read_parts<T: Send>(&self, work: impl Fn(Parts) -> T + Sync) -> Vec<T> {
        let units = self.units.par_iter().with_max_len(MAX_UNITS_AT_A_TIME);
        let parts = units.flat_map_iter(|unit| unit.read(&self.options, &self.slicers));
        parts.map(&work).collect()
    }
}
