//! One piece of a batch's work.

use std::path::PathBuf;
use std::sync::Arc;

use super::job::Job;
use super::{HitboxInput, read_frame};
use crate::error::Result;
use crate::files::paths;
use crate::source::{ReadOptions, Source};

/// A job, and how it is read.
#[derive(Debug)]
pub(super) enum Task {
    Art(Job),
    /// `FILE#FRAME`.
    Frame(PathBuf),
    /// Some of the art of a hitbox file.
    Stored(Arc<HitboxInput>, Job),
    /// One frame of a hitbox file.
    StoredFrame(Arc<HitboxInput>, String),
}

impl Task {
    /// The job's one task, or those of the art of the hitbox file that it names.
    pub(super) fn all_for(job: Job, options: &ReadOptions) -> Vec<Self> {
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
            (Ok(Some(hitboxes)), None) => {
                let hitboxes = Arc::new(hitboxes);
                let jobs = hitboxes.jobs().into_iter();
                let jobs =
                    jobs.filter(|job| !job.path().is_some_and(|file| options.excludes(file)));
                jobs.map(|job| Self::Stored(hitboxes.clone(), job))
                    .collect()
            }
        }
    }

    pub(super) fn hitbox_file(&self) -> Option<&HitboxInput> {
        match self {
            Self::Stored(hitboxes, _) | Self::StoredFrame(hitboxes, _) => Some(hitboxes),
            Self::Art(_) | Self::Frame(_) => None,
        }
    }

    /// The name of the sprite that it is a part of.
    pub(super) fn sprite(&self, options: &ReadOptions) -> Option<String> {
        match self {
            _ if options.sprite.is_some() => options.sprite.clone(),
            Self::Art(job) => job.sprite(options),
            Self::Stored(hitboxes, job) => job.sprite(&hitboxes.read),
            Self::Frame(_) | Self::StoredFrame(..) => None,
        }
    }

    pub(super) fn art_files(&self) -> Vec<PathBuf> {
        match self {
            Self::Art(job) | Self::Stored(_, job) => job.art_files().into(),
            Self::Frame(path) => vec![path.clone()],
            Self::StoredFrame(hitboxes, frame) => {
                let entry = hitboxes.entry(Some(frame));
                entry.iter().map(|entry| hitboxes.art_of(entry)).collect()
            }
        }
    }

    /// Only a single frame comes with its roles, since those go by the rest of its file.
    pub(super) fn read(&self, options: &ReadOptions) -> Vec<Result<Source>> {
        match self {
            Self::Art(job) => job.read(options),
            Self::Frame(path) => vec![read_frame(path, options)],
            Self::Stored(hitboxes, job) => hitboxes.read_job(job),
            Self::StoredFrame(hitboxes, frame) => vec![hitboxes.read_frame(Some(frame))],
        }
    }
}
