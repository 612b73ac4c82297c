//! Many files and folders at once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::atlas::Atlas;
use super::sniff::{self, Content, Reader};
use super::{Animation, ReadOptions, Slicing, Source, SourceKind, names};
use crate::error::{Error, Result, contain_panic};
use crate::files::{paths, png_note};

enum Job {
    Named(PathBuf),
    /// In a folder. It may yet prove to be one of this crate's own pictures.
    Found(PathBuf),
    /// Numbered files that make one animation.
    Run(String, Vec<PathBuf>),
    Failed(Error),
}

/// The art in some files and folders, ready to be read in parallel.
///
/// Folders are searched recursively, in sorted order. Hidden files, files that are no art, this crate's own output
/// and images that an atlas there owns are passed over.
pub struct Batch {
    jobs: Vec<Job>,
    options: ReadOptions,
}

impl Batch {
    /// Finds the art in `paths`: files, folders, or single frames as `FILE#FRAME`. Whatever is wrong with one of them shows when the batch is read.
    pub fn find<P: AsRef<Path>>(paths: &[P], options: &ReadOptions) -> Self {
        let mut jobs = Vec::new();
        for path in paths.iter().map(AsRef::as_ref) {
            if path.is_dir() {
                jobs.extend(search(path))
            } else {
                jobs.push(Job::Named(path.into()))
            }
        }
        if paths.len() > 1 {
            let mut seen = HashSet::new();
            jobs.retain(|job| !matches!(job, Job::Named(path) | Job::Found(path) if !seen.insert(path.clone())));
        }
        if options.numbered_animations && options.slicing == Slicing::Whole {
            jobs = join_numbered(jobs);
        }
        Self {
            jobs,
            options: options.clone(),
        }
    }

    /// About how many sources there are, for a progress bar.
    pub fn size_hint(&self) -> usize {
        self.jobs.len()
    }

    /// The files that will be read as art. Atlases lead to further ones.
    pub fn files(&self) -> Vec<PathBuf> {
        let files = self.jobs.par_iter().flat_map_iter(|job| match job {
            Job::Found(path) if sniff::open(path).is_ok_and(|opened| is_our_picture(&opened)) => {
                &[]
            }
            Job::Named(path) | Job::Found(path) => std::slice::from_ref(path),
            Job::Run(_, paths) => paths,
            Job::Failed(_) => &[],
        });
        files.cloned().collect()
    }

    /// Reads every source and hands it to `work`, in parallel. The results are in input order.
    ///
    /// Only a few decoded images are in memory at once; `work` decides what is kept of each source.
    pub fn read<T: Send>(&self, work: impl Fn(Source) -> T + Sync) -> Vec<Result<T>> {
        let read = |job: &Job| match job {
            Job::Named(path)
                if path.as_os_str().as_encoded_bytes().contains(&b'#') && !path.exists() =>
            {
                vec![Source::read_one(path, &self.options)]
            }
            Job::Named(path) => vec![Source::read(path, &self.options)],
            Job::Found(path) => match sniff::open(path) {
                Ok(opened) if is_our_picture(&opened) => Vec::new(),
                opened => {
                    vec![opened.and_then(|opened| Source::read_opened(path, opened, &self.options))]
                }
            },
            Job::Run(name, paths) => self.read_run(name, paths),
            Job::Failed(error) => vec![Err(error.clone())],
        };
        // Files differ too much in size to be shared out in long stretches.
        let jobs = self.jobs.par_iter().with_max_len(4);
        jobs.flat_map_iter(|job| read(job).into_iter().map(|source| source.map(&work)))
            .collect()
    }

    fn read_run(&self, name: &str, files: &[PathBuf]) -> Vec<Result<Source>> {
        let mut run = Source::new(
            paths::or_current(paths::folder_of(&files[0])),
            SourceKind::Atlas,
        );
        let mut others = Vec::new();
        for result in files
            .par_iter()
            .map(|file| Source::read(file, &self.options))
            .collect::<Vec<_>>()
        {
            match result {
                Ok(mut still) if still.kind == SourceKind::Still => {
                    still
                        .frames
                        .iter_mut()
                        .for_each(|frame| frame.index = run.frames.len());
                    run.frames.append(&mut still.frames);
                    run.warnings.append(&mut still.warnings);
                }
                other => others.push(other),
            }
        }
        if !run.frames.is_empty() {
            run.animations
                .push(Animation::new(name, 0..run.frames.len()));
            others.insert(0, Ok(run));
        }
        others
    }
}

fn is_our_picture((_, reader): &(Content, Reader)) -> bool {
    png_note(reader.buffer()).is_some()
}

fn search(folder: &Path) -> Vec<Job> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let (mut jobs, mut owned, mut entered) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut walk = WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .filter_entry(visible);
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry)
                if entry.file_type().is_dir() && entry.path_is_symlink() && entry.depth() > 0 =>
            {
                let real = paths::identity(entry.path());
                let loops = paths::identity(paths::folder_of(entry.path())).starts_with(&real);
                jobs.extend(loops.then(|| Job::Failed(link_loop(entry.path()))));
                // Links can lead to one folder in more ways than there is time to walk.
                if loops || real.starts_with(paths::identity(folder)) || !entered.insert(real) {
                    walk.skip_current_dir();
                }
            }
            Ok(entry) if entry.file_type().is_file() && is_art(entry.path(), &mut owned) => {
                jobs.push(Job::Found(entry.into_path()))
            }
            Ok(_) => {}
            Err(cause) => jobs.extend(walk_failure(&cause, folder).map(Job::Failed)),
        }
    }
    if !owned.is_empty() {
        jobs.retain(
            |job| !matches!(job, Job::Found(path) if owned.contains(&paths::identity(path))),
        );
    }
    jobs.sort_by_cached_key(|job| {
        let path = match job {
            Job::Named(path) | Job::Found(path) => Some(path.as_path()),
            Job::Failed(error) => error.file(),
            Job::Run(..) => None,
        };
        // With separators sorting first, the bytes compare as the parts of the path would, only faster.
        let bytes = path.unwrap_or(folder).as_os_str().as_encoded_bytes().iter();
        bytes
            .map(|&byte| {
                if std::path::is_separator(byte.into()) {
                    0
                } else {
                    byte
                }
            })
            .collect::<Vec<u8>>()
    });
    if jobs.is_empty() {
        jobs.push(Job::Failed(
            Error::invalid("this folder holds no image, animation or atlas; check the path")
                .in_file(folder),
        ));
    }
    jobs
}

fn link_loop(link: &Path) -> Error {
    Error::limit("this link leads back to a folder above it, and the limit is one visit to each; remove the link")
        .in_file(link)
}

fn walk_failure(cause: &walkdir::Error, folder: &Path) -> Option<Error> {
    let path = cause.path().unwrap_or(folder);
    match cause.io_error() {
        None => Some(link_loop(path)),
        Some(_) if path.is_symlink() && !sniff::is_named_as_picture(path) => None,
        Some(cause) => Some(Error::reading(path, cause)),
    }
}

/// A broken atlas is art, so that its error is reported. The images of a sound one join `owned`.
fn is_art(path: &Path, owned: &mut HashSet<PathBuf>) -> bool {
    if sniff::is_named_as_picture(path) {
        return true;
    }
    match sniff::open(path).map(|(content, _)| content) {
        Ok(Content::Image(_) | Content::Aseprite) => true,
        Ok(Content::Text) => match contain_panic(|| Atlas::read(path)) {
            Ok(Some(atlas)) if !atlas.exported => {
                owned.extend(atlas.pages.iter().map(|page| paths::identity(&page.image)));
                true
            }
            other => other.is_err(),
        },
        Ok(Content::Other) | Err(_) => false,
    }
}

fn join_numbered(jobs: Vec<Job>) -> Vec<Job> {
    let files = jobs
        .iter()
        .enumerate()
        .filter_map(|(index, job)| match job {
            Job::Found(path) if sniff::open(path).is_ok_and(|opened| is_our_picture(&opened)) => {
                None
            }
            Job::Named(path) | Job::Found(path) if sniff::is_named_as_picture(path) => {
                Some((index, paths::folder_of(path), path.file_name()?.to_str()?))
            }
            _ => None,
        });
    let runs = names::numbered_runs(files);
    let mut jobs: Vec<Option<Job>> = jobs.into_iter().map(Some).collect();
    for (name, members) in runs {
        let files = members.iter().filter_map(|&index| {
            if let Some(Job::Named(path) | Job::Found(path)) = jobs[index].take() {
                Some(path)
            } else {
                None
            }
        });
        let run = Job::Run(name, files.collect());
        jobs[members.into_iter().min().unwrap_or_default()] = Some(run);
    }
    jobs.into_iter().flatten().collect()
}
