//! The files that become one source.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::files::paths;
use crate::source::folder::{Admission, Slicers};
use crate::source::godot::{Library, Survey};
use crate::source::{
    Animation, Colors, ReadOptions, Slicing, Source, SourceKind, folder, names, sniff,
};

#[derive(Debug)]
pub(super) enum Job {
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
    pub(super) fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::Named(path) | Self::Found(path) => Some(path),
            Self::Run { .. } | Self::Failed(_) => None,
        }
    }

    /// The sprite that the options make it a part of.
    pub(super) fn sprite(&self, options: &ReadOptions) -> Option<String> {
        let file = match self {
            Self::Run { files, .. } => files.first(),
            _ => self.path(),
        };
        options.for_file(file?).ok()?.sprite.clone()
    }

    /// The files that it reads as art. This opens a found file, to see whether it is ours.
    pub(super) fn art_files(&self) -> &[PathBuf] {
        match self {
            Self::Found(path) if sniff::open(path).is_ok_and(|opened| opened.is_our_picture()) => {
                &[]
            }
            Self::Named(path) | Self::Found(path) => std::slice::from_ref(path),
            Self::Run { files, .. } => files,
            Self::Failed(_) => &[],
        }
    }

    pub(super) fn read(&self, options: &ReadOptions) -> Vec<Result<Source>> {
        match self {
            Self::Named(path) => with_faults_apart(Source::read_art(path, options)),
            Self::Found(path) => match sniff::open(path) {
                Ok(opened) if opened.is_our_picture() => Vec::new(),
                Ok(opened) => with_faults_apart(Source::read_opened(path, opened, options)),
                Err(error) => vec![Err(error)],
            },
            Self::Run { name, files } => read_run(name, files, options),
            Self::Failed(error) => vec![Err(error.clone())],
        }
    }
}

fn with_faults_apart(read: Result<Source>) -> Vec<Result<Source>> {
    read.map_or_else(|error| vec![Err(error)], Source::with_faults_apart)
}

/// The still images among `files` as one animation, followed by the others each by itself.
fn read_run(name: &str, files: &[PathBuf], options: &ReadOptions) -> Vec<Result<Source>> {
    let results: Vec<Result<Source>> = files
        .par_iter()
        .map(|file| Source::read_art(file, options))
        .collect();
    let folder = paths::or_current(paths::folder_of(&files[0]));
    let mut run = Source::new(folder, SourceKind::Atlas);
    let mut sources = Vec::new();
    for result in results {
        match result {
            Ok(still) if still.kind == SourceKind::Still => run.append(still),
            other => sources.push(other),
        }
    }
    if !run.frames.is_empty() {
        run.is_incomplete = sources.iter().any(Result::is_err);
        // In a sprite, files that have only numbers for names, as in `hero/run/0.png`, go by their folder.
        let is_in_sprite = options.for_source(&run).sprite.is_some();
        let of_folder = folder
            .file_name()
            .filter(|_| is_in_sprite && name == names::UNNAMED_RUN);
        let name = of_folder.map_or(name.into(), |folder| folder.to_string_lossy());
        run.animations
            .push(Animation::new(name, 0..run.frames.len()));
        sources.insert(0, Ok(run));
    }
    sources
}

/// Adds what cuts the folder's images, but was not taken, to `slicers`.
pub(super) fn folder_jobs(path: &Path, options: &ReadOptions, slicers: &mut Slicers) -> Vec<Job> {
    // Whoever names a folder that the project leaves out wants it all the same.
    let project = options.project_rules().map(|rules| &rules.book);
    let project = project.filter(|book| !book.excludes(path, true));
    let has_excluded = Cell::new(false);
    let admit = |found: &Path, is_folder: bool| {
        let is_excluded = options
            .exclusions
            .as_ref()
            .is_some_and(|globs| globs.cover(found, path, is_folder))
            || project.is_some_and(|book| book.excludes(found, is_folder));
        has_excluded.set(has_excluded.get() || is_excluded);
        Admission::unless(is_excluded)
    };
    let (found, passed_over) = folder::search(path, options, &admit);
    slicers.0.extend(passed_over.0);
    if found.is_empty() {
        let error = if has_excluded.get() {
            Error::invalid("all the art in this folder is excluded").with_fix("exclude less")
        } else {
            Error::invalid("this folder holds no image, animation or atlas")
                .with_fix("check the path")
        };
        return vec![Job::Failed(error.in_file(path))];
    }
    found
        .into_iter()
        .map(|entry| entry.map_or_else(Job::Failed, Job::Found))
        .collect()
}

/// One for each scene or tile set that has collision shapes of its own on some art.
pub(super) fn godot_jobs(project_file: &Path, options: &ReadOptions) -> Vec<Job> {
    let unkept = options.clone().with_colors(Colors::Drop);
    let survey = Survey::of(project_file, &Library::around(project_file), &unkept);
    let mut scenes: Vec<PathBuf> = survey
        .figures
        .iter()
        .map(|figure| figure.scene.to_path_buf())
        .collect();
    scenes.dedup();
    scenes.retain(|scene| !options.excludes(scene));
    let mut jobs: Vec<Job> = scenes
        .into_iter()
        .map(Job::Named)
        .chain(survey.errors.into_iter().map(Job::Failed))
        .collect();
    if jobs.is_empty() {
        let error = Error::invalid("no collision shape in this Godot project has a sprite");
        jobs.push(Job::Failed(
            error
                .with_fix("run check on it to see why, or name a folder of its art")
                .in_file(project_file),
        ));
    }
    jobs
}

/// Replaces each run of numbered pictures in one folder by one job, in the place of its first file,
/// where the options ask for that.
pub(super) fn join_numbered(jobs: Vec<Job>, options: &ReadOptions) -> Vec<Job> {
    let pictures = jobs.iter().enumerate().filter_map(|(index, job)| {
        let own = options.for_file(job.path()?).ok()?;
        if !own.numbered_animations || own.slicing != Slicing::Whole {
            return None;
        }
        let path = job
            .art_files()
            .first()
            .filter(|path| sniff::is_named_as_picture(path))?;
        let scope = (paths::folder_of(path), own.sprite.clone());
        Some((index, scope, path.file_name()?.to_str()?))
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
