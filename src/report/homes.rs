//! The hitbox files that the page lets its reader adjust and save, and each frame's entry in them.
//!
//! A file that exists is held as its text, so that saving changes nothing but what was adjusted. Art
//! that has none gets a draft.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::engines::Target;
use crate::engines::json::hitbox_file;
use crate::engines::writer::{Job, Subject, WriteOptions};
use crate::error::Result;
use crate::files::{checksum, paths, text};
use crate::load::Batch;
use crate::parallel;
use crate::source::names::make_unique;
use crate::source::{Frame, Source};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct HomeFile {
    path: String,
    text: String,
    is_draft: bool,
}

/// An index into the files, and the key of an entry in that one.
pub(super) type Home = (usize, String);

/// The files, and the home of each frame of each source in turn. `inputs` are the batch's paths, and
/// `draft_path` is where a draft should go.
pub(super) fn homes(
    sources: &[Source],
    batch: &Batch,
    inputs: &[PathBuf],
    draft_path: &Path,
) -> Result<(Vec<HomeFile>, Vec<Option<Home>>)> {
    let is_unsaved = |source: &Source| source.frames.iter().all(|frame| frame.entry().is_none());
    let format = Target::Json.format();
    let options = WriteOptions::default();
    let subjects = parallel::map(
        sources.iter().filter(|source| is_unsaved(source)),
        |source| {
            let mut subject = Subject::new(source.clone(), format, &options);
            subject.measure();
            subject
        },
    );
    let path = unused_path(draft_path);
    let mut art = inputs.to_vec();
    art.retain(|input| {
        batch
            .hitbox_files()
            .iter()
            .all(|stored| *stored.path != paths::split_frame(input).0)
    });
    let job = Job::new(format, &options, &subjects, &path).of_batch(batch, &art);
    let mut draft = hitbox_file(&job, paths::folder_of(&path));
    make_unique(
        draft
            .frames
            .iter_mut()
            .map(|entry| &mut entry.key)
            .collect(),
        "~",
    );

    let mut files = Vec::new();
    if !subjects.is_empty() {
        files.push(HomeFile {
            path: paths::with_slashes(&path),
            text: checksum::sign(draft.to_text()),
            is_draft: true,
        });
    }
    let mut drafted = draft.frames.into_iter().map(|entry| Some((0, entry.key)));
    let mut homes = Vec::new();
    let mut places: HashMap<&Path, usize> = HashMap::new();
    for source in sources {
        if is_unsaved(source) {
            homes.extend(drafted.by_ref().take(source.frames.len()));
            continue;
        }
        for entry in source.frames.iter().map(Frame::entry) {
            if let Some((file, _)) = entry.filter(|(file, _)| !places.contains_key(file)) {
                places.insert(file, files.len());
                files.push(HomeFile {
                    path: paths::with_slashes(file),
                    text: text::read(file)?,
                    is_draft: false,
                });
            }
            homes.push(entry.map(|(file, key)| (places[file], key.into())));
        }
    }
    Ok((files, homes))
}

/// The reader must not be told to save a draft over a file that holds other hitboxes.
fn unused_path(wanted: &Path) -> PathBuf {
    let numbered =
        |number: u32| wanted.with_file_name(format!("{}-{number}.json", paths::stem(wanted)));
    let mut choices = std::iter::once(wanted.into()).chain((2..).map(numbered));
    choices
        .find(|path: &PathBuf| !path.exists())
        .unwrap_or_default()
}
