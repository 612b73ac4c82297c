//! Many files and folders at once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::job::{Job, folder_jobs, join_numbered};
use super::{HitboxInput, NameCheck, read_frame, sprite};
use crate::error::Result;
use crate::files::paths;
use crate::roles;
use crate::source::{ReadOptions, Slicing, Source, atlas, sniff};

/// Files differ too much in size to be shared out among threads in long stretches.
const MAX_TASKS_AT_A_TIME: usize = 4;

/// A job, and how it is read.
#[derive(Debug)]
enum Task {
    Art(Job),
    /// `FILE#FRAME`.
    Frame(PathBuf),
    /// Some of the art of a hitbox file.
    Stored(Arc<HitboxInput>, Job),
    /// All the art of a hitbox file that is for one sprite.
    StoredSprite(Arc<HitboxInput>),
    /// One frame of a hitbox file.
    StoredFrame(Arc<HitboxInput>, String),
}

impl Task {
    /// The job's one task, or those of the art of the hitbox file that it names.
    fn all_for(job: Job, options: &ReadOptions) -> Vec<Self> {
        let Job::Named(path) = &job else {
            return vec![Self::Art(job)];
        };
        let has_mark = path.as_os_str().as_encoded_bytes().contains(&b'#');
        // A file may have a `#` in its own name.
        let names_a_frame = has_mark && !path.exists();
        let split = names_a_frame
            .then(|| paths::file_and_frame(path.as_os_str()))
            .flatten();
        let file = split
            .as_ref()
            .map_or(path.as_path(), |(file, _)| file.as_ref());
        match (HitboxInput::open(file, options), split) {
            (Err(error), _) => vec![Self::Art(Job::Failed(error))],
            (Ok(None), _) if names_a_frame => vec![Self::Frame(path.clone())],
            (Ok(None), _) => vec![Self::Art(job)],
            (Ok(Some(hitboxes)), Some((_, frame))) => {
                vec![Self::StoredFrame(hitboxes.into(), frame)]
            }
            (Ok(Some(hitboxes)), None) if hitboxes.read.sprite.is_some() => {
                vec![Self::StoredSprite(hitboxes.into())]
            }
            (Ok(Some(hitboxes)), None) => {
                let hitboxes = Arc::new(hitboxes);
                let jobs = hitboxes.jobs().into_iter();
                jobs.map(|job| Self::Stored(hitboxes.clone(), job))
                    .collect()
            }
        }
    }

    fn hitbox_file(&self) -> Option<&HitboxInput> {
        match self {
            Self::Stored(hitboxes, _)
            | Self::StoredSprite(hitboxes)
            | Self::StoredFrame(hitboxes, _) => Some(hitboxes),
            Self::Art(_) | Self::Frame(_) => None,
        }
    }

    fn art_files(&self) -> Vec<PathBuf> {
        match self {
            Self::Art(job) | Self::Stored(_, job) => job.art_files().into(),
            Self::Frame(path) => vec![path.clone()],
            Self::StoredSprite(hitboxes) => hitboxes.art_files(),
            Self::StoredFrame(hitboxes, frame) => {
                let entry = hitboxes.entry(Some(frame));
                entry.iter().map(|entry| hitboxes.art_of(entry)).collect()
            }
        }
    }

    fn read(&self, options: &ReadOptions) -> Vec<Result<Source>> {
        match self {
            Self::Art(job) => with_roles(job.read(options), options),
            Self::StoredSprite(hitboxes) => {
                let jobs = hitboxes.jobs();
                let parts = jobs.par_iter().flat_map_iter(|job| hitboxes.read_job(job));
                let mut sources = sprite::join(
                    parts.collect(),
                    hitboxes.read.sprite.as_deref().unwrap_or_default(),
                );
                for source in sources.iter_mut().flatten() {
                    roles::rest_first(
                        source,
                        &hitboxes
                            .file
                            .options
                            .choice
                            .by_role
                            .clone()
                            .unwrap_or_default(),
                    );
                }
                sources
            }
            Self::Frame(path) => vec![read_frame(path, options)],
            Self::Stored(hitboxes, job) => hitboxes.read_job(job),
            Self::StoredFrame(hitboxes, frame) => vec![hitboxes.read_frame(Some(frame))],
        }
    }
}

/// Art from a hitbox file has its hitboxes already.
fn with_roles(mut sources: Vec<Result<Source>>, options: &ReadOptions) -> Vec<Result<Source>> {
    for source in sources.iter_mut().flatten() {
        if source.frames.iter().all(|frame| frame.entry().is_none()) {
            roles::apply(source, options);
        }
    }
    sources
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
    tasks: Vec<Task>,
    options: ReadOptions,
}

impl Batch {
    /// Finds the art in `paths`: files, folders, hitbox files, or single frames as `FILE#FRAME`.
    /// Whatever is wrong with one of them shows when the batch is read.
    pub fn find<P: AsRef<Path>>(paths: &[P], options: &ReadOptions) -> Self {
        let mut jobs = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            if path.is_dir() {
                jobs.extend(folder_jobs(path));
            } else {
                jobs.push(Job::Named(path.into()))
            }
        }
        if paths.len() > 1 {
            let mut seen = HashSet::new();
            jobs.retain(|job| job.path().is_none_or(|path| seen.insert(path.clone())));
        }
        if options.numbered_animations && options.slicing == Slicing::Whole {
            jobs = join_numbered(jobs);
        }
        let tasks = jobs.into_iter().flat_map(|job| Task::all_for(job, options));
        Self {
            tasks: tasks.collect(),
            options: options.clone(),
        }
    }

    /// The hitbox files among its paths.
    pub(crate) fn hitbox_files(&self) -> Vec<&HitboxInput> {
        let mut files: Vec<_> = self.tasks.iter().filter_map(Task::hitbox_file).collect();
        files.dedup_by(|a, b| a.path == b.path);
        files
    }

    pub(crate) fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// About how many sources there are, for a progress bar.
    pub fn size_hint(&self) -> usize {
        if self.options.sprite.is_some() {
            1
        } else {
            self.tasks.len()
        }
    }

    /// The files that will be read as art. Atlases lead to further ones, which [`Batch::inputs`] adds.
    pub fn files(&self) -> Vec<PathBuf> {
        self.tasks
            .par_iter()
            .flat_map_iter(Task::art_files)
            .collect()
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
        let mut inputs = Vec::new();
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
        let mut names = NameCheck::new(&self.options);
        let work_on = |source: Source| {
            let seen = names
                .is_needed()
                .then(|| Box::new(NameCheck::of(&source, &self.options)));
            (work(source), seen)
        };
        let mut results: Vec<_> = match &self.options.sprite {
            Some(name) => self
                .read_sprite(name)
                .into_iter()
                .map(|source| source.map(work_on))
                .collect(),
            None => self
                .sources(&self.options)
                .map(|source| source.map(work_on))
                .collect(),
        };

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

    fn sources<'a>(
        &'a self,
        options: &'a ReadOptions,
    ) -> impl ParallelIterator<Item = Result<Source>> {
        let tasks = self.tasks.par_iter().with_max_len(MAX_TASKS_AT_A_TIME);
        tasks.flat_map_iter(|task| task.read(options))
    }

    /// Roles go by the whole sprite, so they wait until it is joined.
    fn read_sprite(&self, name: &str) -> Vec<Result<Source>> {
        let without_roles = ReadOptions {
            roles: Default::default(),
            ..self.options.clone()
        };
        let mut sources = sprite::join(self.sources(&without_roles).collect(), name);
        for source in sources.iter_mut().flatten() {
            roles::rest_first(source, &self.options.roles);
            roles::play_attacks_once(source, &self.options.roles);
        }
        with_roles(sources, &self.options)
    }
}
