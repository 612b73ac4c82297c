//! The key by which a game finds each frame, kept the same from one export to the next.
//!
//! A key is the frame's name, led by its path if that name is not enough. Which names are enough
//! changes as art comes and goes, so the earlier output is read, and a frame in it keeps its key.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::format::{Job, Subject};
use super::mark::art_summary;
use crate::files::paths;
use crate::hitboxes::frame_key;
use crate::sorting::Sorting;
use crate::source::Frame;
use crate::source::names::make_unique;

/// PhysicsEditor's name for the one key that is no body.
pub(crate) const RESERVED_KEY: &str = "generator_info";
/// An entry of the earlier output.
pub(crate) struct EarlierEntry {
    pub(crate) key: String,
    /// As [`frame_key`] gives it, if the entry says.
    pub(crate) source: Option<String>,
    /// From its mark.
    pub(crate) art: Option<String>,
}

impl EarlierEntry {
    pub(crate) fn new(key: &str, source: Option<&str>, art: Option<&str>) -> Self {
        Self {
            key: key.into(),
            source: source.map(String::from),
            art: art.map(String::from),
        }
    }
}

/// How this export's frames carry on from the earlier output.
pub(crate) struct Succession {
    /// One for each frame.
    pub(crate) keys: Vec<String>,
    /// For each frame, the index of its earlier entry.
    pub(crate) predecessors: Vec<Option<usize>>,
    /// For each earlier entry, whether it must stay as it is, since its art could not be read.
    pub(crate) stays: Vec<bool>,
}

/// A frame that needs a key.
pub(crate) struct Applicant<'a> {
    name: &'a str,
    /// Its name, led by its path.
    long_name: String,
    pub(crate) source: String,
    /// Its source at the last update, if it has moved since, and whether that is in the same file.
    former_source: Option<(String, bool)>,
    /// From [`art_summary`].
    pub(crate) art: String,
}

/// The frames of some subjects. Each comes with its path among them, and `folder` holds the output.
pub(crate) fn applicants<'a>(
    job: &Job,
    subjects: impl Iterator<Item = (&'a Subject, PathBuf)>,
    folder: &Path,
) -> Vec<Applicant<'a>> {
    let mut all = Vec::new();
    for (Subject { art, .. }, stem) in subjects {
        let stem = paths::with_slashes(&stem);
        // Working a path out takes system calls, and most frames share their file.
        for frames in art.frames_by_file() {
            let file = paths::relative(&frames[0].file, folder);
            let applicant = |frame: &'a Frame| Applicant {
                name: &frame.name,
                // A lone image is named after its file, so its path says it all.
                long_name: match art.frames.len() {
                    1 if frame.is_lone_image() => stem.clone(),
                    _ => format!("{stem}/{}", frame.name),
                },
                source: frame_key(frame, &file),
                former_source: former_source(job, frame, folder),
                art: art_summary([frame]),
            };
            all.extend(frames.iter().map(applicant));
        }
    }
    all
}

fn former_source(job: &Job, frame: &Frame, folder: &Path) -> Option<(String, bool)> {
    let (file, name) = job.past(frame).former?;
    let mut source = paths::relative(&file, folder);
    if !frame.is_lone_image() {
        source += &format!("#{name}");
    }
    Some((source, file == paths::tidy(&frame.file)))
}

impl Succession {
    pub(crate) fn staying(&self) -> usize {
        self.stays.iter().filter(|&&stays| stays).count()
    }

    /// `likeness(entry, frame)` decides between frames that could each be an entry's successor. With
    /// `follows_cells`, an entry goes along with art that moves within its file.
    pub(crate) fn new(
        job: &Job,
        folder: &Path,
        earlier: &[EarlierEntry],
        frames: &[Applicant],
        follows_cells: bool,
        likeness: impl Fn(usize, usize) -> usize,
    ) -> Self {
        let mut predecessors = match_sources(earlier, frames, follows_cells);
        let matched: HashSet<usize> = predecessors.iter().flatten().copied().collect();
        let by_name = (0..frames.len()).into_group_map_by(|&frame| frames[frame].name);
        let by_art = (0..frames.len()).into_group_map_by(|&frame| &*frames[frame].art);
        let mut stays = vec![false; earlier.len()];
        for (index, entry) in earlier.iter().enumerate() {
            if matched.contains(&index) {
                continue;
            }
            let source = entry.source.as_ref();
            if source.is_some_and(|source| job.unread.contains(&file_of(source, folder))) {
                stays[index] = true;
                continue;
            }
            // Its art has moved, or it does not say what its art was.
            let namesakes = names_in(&entry.key)
                .filter_map(|name| by_name.get(name))
                .flatten();
            let is_free = |&frame: &usize| predecessors[frame].is_none();
            let suitability = |&frame: &usize| {
                let is_alike = share_a_path(&entry.key, &frames[frame].long_name);
                (is_alike, likeness(index, frame))
            };
            // Reversed, so that a tie goes to the first.
            let mut free: Vec<usize> = namesakes.copied().filter(is_free).collect();
            if free.is_empty() && source.is_some_and(|source| !file_of(source, folder).exists()) {
                let twins = entry.art.as_deref().and_then(|art| by_art.get(art));
                free.extend(twins.into_iter().flatten().copied().filter(is_free));
            }
            match free.into_iter().rev().max_by_key(suitability) {
                Some(frame) => predecessors[frame] = Some(index),
                None => stays[index] = source.is_none() && job.unread.has_errors(),
            }
        }

        let staying = earlier.iter().zip(&stays).filter(|(_, stays)| **stays);
        let staying_keys = staying.map(|(entry, _)| entry.key.clone()).collect();
        let inherited = predecessors
            .iter()
            .map(|&entry| Some(earlier[entry?].key.clone()));
        let keys = assign_keys(frames, inherited.collect(), staying_keys);
        Self {
            keys,
            predecessors,
            stays,
        }
    }
}

/// For each frame, the entry that names it as its source.
fn match_sources(
    earlier: &[EarlierEntry],
    frames: &[Applicant],
    follows_cells: bool,
) -> Vec<Option<usize>> {
    // A frame that was exported twice has two entries. The first is popped first.
    let with_source = |index: usize| Some((earlier[index].source.as_deref()?, index));
    let last_first = (0..earlier.len()).rev().filter_map(with_source);
    let mut by_source = last_first.into_group_map();
    // Art that has moved comes first, since other art may have its old place by now.
    let of_former = |frame: &Applicant| {
        let (source, is_same_file) = frame.former_source.as_ref()?;
        let has_its_art =
            |entry: &mut usize| follows_cells && earlier[*entry].art.as_ref() == Some(&frame.art);
        by_source
            .get_mut(source.as_str())?
            .pop_if(|entry| !is_same_file || has_its_art(entry))
    };
    let moved: Vec<Option<usize>> = frames.iter().map(of_former).collect();
    let mut take = |source: &str| by_source.get_mut(source)?.pop();
    moved
        .into_iter()
        .zip(frames)
        .map(|(entry, frame)| entry.or_else(|| take(&frame.source)))
        .collect()
}

/// The file of a `FILE#FRAME`, even if it is missing.
fn file_of(source: &str, folder: &Path) -> PathBuf {
    let whole = folder.join(source);
    let split = paths::file_and_frame(whole.as_os_str());
    let split = split.or_else(|| paths::splits(whole.as_os_str(), b'#').last());
    split.map_or(whole, |(file, _frame)| file.into())
}

/// The names that a key may have been made from: itself, and what follows each slash, with or
/// without the number that made it unique.
fn names_in(key: &str) -> impl Iterator<Item = &str> {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    let unnumbered = key.rsplit_once('~').filter(|(_, number)| is_number(number));
    [key]
        .into_iter()
        .chain(unnumbered.map(|(stem, _)| stem))
        .flat_map(|key| {
            let tails = key.match_indices('/').map(|(slash, _)| &key[slash + 1..]);
            [key].into_iter().chain(tails)
        })
}

/// Whether a key that holds a path agrees with a long name, which may start higher up or lower.
fn share_a_path(key: &str, long_name: &str) -> bool {
    let [key_path, long_path] = [key, long_name].map(Path::new);
    key.contains('/') && (key_path.ends_with(long_path) || long_path.ends_with(key_path))
}

/// Frames that inherit no key get one that is not among the inherited ones, nor in `taken`.
fn assign_keys(
    frames: &[Applicant],
    inherited: Vec<Option<String>>,
    mut taken: Vec<String>,
) -> Vec<String> {
    let names = frames.iter().map(|frame| frame.name);
    let uses = names.chain(taken.iter().map(String::as_str)).counts();
    let mut old_keys = Vec::new();
    let mut new_keys = Vec::new();
    for (index, (frame, key)) in frames.iter().zip(inherited).enumerate() {
        match key {
            Some(key) => old_keys.push((index, key)),
            None if uses[frame.name] == 1 => new_keys.push((index, frame.name.into())),
            None => new_keys.push((index, frame.long_name.clone())),
        }
    }
    // Of keys that still clash, the one that comes first here is left as it is.
    taken.push(RESERVED_KEY.into());
    let mut keys = [old_keys, new_keys].concat();
    let all = taken.iter_mut().chain(keys.iter_mut().map(|(_, key)| key));
    make_unique(all, "~");
    keys.order_by(Ord::cmp);
    keys.into_iter().map(|(_, key)| key).collect()
}
