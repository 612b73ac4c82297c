//! Many files and folders at once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Animation, ReadOptions, Slicing, Source, SourceKind, atlas, folder, names, sniff};
use crate::error::{Error, Result};
use crate::files::paths;

/// Files differ too much in size to be shared out among threads in long stretches.
const MAX_JOBS_PER_TASK: usize = 4;

/// What becomes one source.
#[derive(Debug)]
enum Job {
    /// A file that the caller named.
    Named(PathBuf),
    /// A file in a folder. It may yet prove to be one of this crate's own pictures.
    Found(PathBuf),
    /// Numbered files that make one animation.
    Run {
        name: String,
        files: Vec<PathBuf>,
    },
    Failed(Error),
}

impl Job {
    /// The file, if the job is one file.
    fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Named(path) | Self::Found(path) => Some(path),
            Self::Run { .. } | Self::Failed(_) => None,
        }
    }

    /// The files that it reads as art. This opens a found file, to see whether it is ours.
    fn art_files(&self) -> &[PathBuf] {
        match self {
            Self::Found(path) if sniff::open(path).is_ok_and(|opened| opened.is_our_picture()) => {
                &[]
            }
            Self::Named(path) | Self::Found(path) => std::slice::from_ref(path),
            Self::Run { files, .. } => files,
            Self::Failed(_) => &[],
        }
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
    jobs: Vec<Job>,
    options: ReadOptions,
}

impl Batch {
    /// Finds the art in `paths`: files, folders, or single frames as `FILE#FRAME`. Whatever is
    /// wrong with one of them shows when the batch is read.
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
        Self {
            jobs,
            options: options.clone(),
        }
    }

    pub(crate) fn options(&self) -> &ReadOptions {
        &self.options
    }

    /// About how many sources there are, for a progress bar.
    pub fn size_hint(&self) -> usize {
        self.jobs.len()
    }

    /// The files that will be read as art. Atlases lead to further ones, which [`Batch::inputs`] adds.
    pub fn files(&self) -> Vec<PathBuf> {
        self.jobs
            .par_iter()
            .flat_map_iter(Job::art_files)
            .cloned()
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
        self.files()
            .into_par_iter()
            .flat_map_iter(with_named_files)
            .collect()
    }
    /// Reads every source and hands it to `work`, in parallel. The results are in input order.
    ///
    /// Only a few decoded images are in memory at once; `work` decides what is kept of each source.
    pub fn read<T: Send>(&self, work: impl Fn(Source) -> T + Sync) -> Vec<Result<T>> {
        let jobs = self.jobs.par_iter().with_max_len(MAX_JOBS_PER_TASK);
        let sources = jobs.flat_map_iter(|job| self.read_job(job));
        sources.map(|source| source.map(&work)).collect()
    }

    fn read_job(&self, job: &Job) -> Vec<Result<Source>> {
        match job {
            Job::Named(path) if names_a_frame(path) => vec![Source::read_one(path, &self.options)],
            Job::Named(path) => vec![Source::read(path, &self.options)],
            Job::Found(path) => match sniff::open(path) {
                Ok(opened) if opened.is_our_picture() => Vec::new(),
                Ok(opened) => vec![Source::read_opened(path, opened, &self.options)],
                Err(error) => vec![Err(error)],
            },
            Job::Run { name, files } => self.read_run(name, files),
            Job::Failed(error) => vec![Err(error.clone())],
        }
    }

    /// The still images among `files` as one animation, followed by the others each by itself.
    fn read_run(&self, name: &str, files: &[PathBuf]) -> Vec<Result<Source>> {
        let results: Vec<Result<Source>> = files
            .par_iter()
            .map(|file| Source::read(file, &self.options))
            .collect();
        let folder = paths::or_current(paths::folder_of(&files[0]));
        let mut run = Source::new(folder, SourceKind::Atlas);
        let mut sources = Vec::new();
        for result in results {
            match result {
                Ok(mut still) if still.kind == SourceKind::Still => {
                    run.frames.append(&mut still.frames);
                    run.warnings.append(&mut still.warnings);
                }
                other => sources.push(other),
            }
        }
        if !run.frames.is_empty() {
            run.is_incomplete = sources.iter().any(Result::is_err);
            run.number_frames();
            run.animations
                .push(Animation::new(name, 0..run.frames.len()));
            sources.insert(0, Ok(run));
        }
        sources
    }
}

/// Whether `path` is `FILE#FRAME`, and not a file with a `#` in its name.
fn names_a_frame(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().contains(&b'#') && !path.exists()
}

fn folder_jobs(path: &Path) -> Vec<Job> {
    let found = folder::search(path);
    if found.is_empty() {
        let error = Error::invalid("this folder holds no image, animation or atlas")
            .with_fix("check the path");
        return vec![Job::Failed(error.in_file(path))];
    }
    found
        .into_iter()
        .map(|entry| entry.map_or_else(Job::Failed, Job::Found))
        .collect()
}

/// Replaces each run of numbered pictures in one folder by one job, in the place of its first file.
fn join_numbered(jobs: Vec<Job>) -> Vec<Job> {
    let pictures = jobs.iter().enumerate().filter_map(|(index, job)| {
        let path = job
            .art_files()
            .first()
            .filter(|path| sniff::is_named_as_picture(path))?;
        Some((index, paths::folder_of(path), path.file_name()?.to_str()?))
    });
    let runs = names::numbered_runs(pictures);

    let mut slots: Vec<Option<Job>> = jobs.into_iter().map(Some).collect();
    for run in runs {
        let take_file = |&index: &usize| slots[index].take()?.path().cloned();
        let files = run.members.iter().filter_map(take_file).collect();
        let first = run.first();
        slots[first] = Some(Job::Run {
            name: run.name,
            files,
        });
    }
    slots.into_iter().flatten().collect()
}
