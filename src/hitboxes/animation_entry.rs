//! One animation's entry in a hitbox file, and the frame entries that it plays.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::json;

use super::frame_entry::FrameEntry;
use super::record::{Fields, Listed, Record, content_hash, fields_of};
use crate::error::{Error, Result};
use crate::files::paths;
use crate::source::{Animation, DEFAULT_MILLISECONDS, Source, Step, names};

#[derive(Clone, Debug, Default)]
pub(crate) struct AnimationEntry {
    /// Its art, or the folder of a run of numbered files.
    pub(crate) file: String,
    pub(crate) name: String,
    /// The indices of the frames that belong to it, whatever order they play in.
    pub(crate) frames: Vec<usize>,
    /// One pass, in the order in which it plays.
    pub(crate) steps: Vec<Step>,
    /// How many passes it makes, or `None` if it loops for ever.
    pub(crate) repeat: Option<NonZeroU32>,
    /// Whether the file gives no steps, so that the art may say how it plays.
    pub(crate) has_default_steps: bool,
    pub(crate) is_hand_made: bool,
    /// The hash of what `update` last wrote.
    provenance: Option<String>,
    /// The user's own.
    pub(crate) own_fields: Fields,
    pub(crate) span: Option<Range<usize>>,
}

impl AnimationEntry {
    pub(crate) fn new(source: &Source, animation: &Animation) -> Self {
        Self {
            name: animation.name.clone(),
            frames: animation.frames.clone(),
            steps: source.steps_of(animation),
            repeat: animation.repeat,
            ..Self::default()
        }
    }

    pub(crate) fn parse(mut record: Record) -> Result<Self> {
        let hash = playback_hash(&record.fields);
        let provenance = record.take("provenance")?;
        let mut entry = Self {
            file: record.required("file")?,
            name: record.required("name")?,
            frames: record.required("frames")?,
            steps: record.take("steps")?.unwrap_or_default(),
            repeat: record.take("repeat")?,
            is_hand_made: provenance != Some(hash),
            provenance,
            span: Some(record.span.clone()),
            ..Self::default()
        };
        if let Some(step) = entry.steps.iter().find(|step| step.duration <= 0.0) {
            let error = Error::invalid(format!("a step lasts {} ms", step.duration));
            return Err(record.at("steps", error.with_fix("make it more than 0")));
        }
        if entry.steps.is_empty() {
            entry.has_default_steps = true;
            let step = |&frame: &usize| Step {
                frame,
                duration: DEFAULT_MILLISECONDS,
            };
            entry.steps = entry.frames.iter().map(step).collect();
        }
        entry.own_fields = record.fields;
        Ok(entry)
    }

    /// Gives each frame its new index. A frame without one is left out, unless no step would be left.
    pub(crate) fn follow(&mut self, new_index: &dyn Fn(usize) -> Option<usize>) {
        let frames = self
            .frames
            .iter()
            .copied()
            .filter_map(new_index)
            .collect_vec();
        let steps = Step::renumbered(&self.steps, new_index);
        if !steps.is_empty() && (frames != self.frames || steps != self.steps) {
            self.frames = frames;
            self.steps = steps;
            self.span = None;
        }
    }

    pub(crate) fn has_user_edits(&self) -> bool {
        self.is_hand_made || !self.own_fields.is_empty()
    }

    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        let has_same_steps = self.steps == other.steps && self.repeat == other.repeat;
        self.frames == other.frames && (has_same_steps || self.has_default_steps)
    }
}

fn playback_hash(fields: &Fields) -> String {
    let playback = ["frames", "steps", "repeat"].map(|name| fields.get(name));
    content_hash(json!([fields.get("name"), playback]))
}

impl Listed for AnimationEntry {
    fn file(&self) -> &str {
        &self.file
    }

    fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    fn fields(&self, has_provenance: bool) -> Fields {
        let mut fields =
            fields_of(json!({"file": self.file, "name": self.name, "frames": self.frames}));
        if !self.has_default_steps {
            fields.insert("steps".into(), json!(self.steps));
        }
        fields.insert("repeat".into(), json!(self.repeat));
        if has_provenance && !self.is_hand_made {
            fields.insert("provenance".into(), playback_hash(&fields).into());
        } else if has_provenance && let Some(mark) = &self.provenance {
            fields.insert("provenance".into(), json!(mark));
        }
        fields.extend(self.own_fields.clone());
        fields
    }
}

/// For each of `animations`, the places in `frames` that its indices stand for.
pub(crate) fn frame_places(
    animations: &[AnimationEntry],
    frames: &[FrameEntry],
) -> Vec<Arc<HashMap<usize, usize>>> {
    if animations.is_empty() {
        return Vec::new();
    }
    let by_index = |places: &[usize]| {
        let with_index = |&place: &usize| (frames[place].index, place);
        Arc::new(HashMap::from_iter(places.iter().map(with_index)))
    };
    let files = (0..frames.len()).into_group_map_by(|&place| plain_path(&frames[place].file));
    let lone_frames = files.iter().filter(|(_, places)| places.len() == 1);
    let numbered = lone_frames.filter_map(|(file, places)| {
        let name = file.file_name()?.to_str()?;
        Some((places[0], paths::folder_of(file), name))
    });
    // Each run of numbered files, by its folder and what its names have in common.
    let mut runs: HashMap<PathBuf, Vec<(String, _)>> = HashMap::new();
    for run in names::numbered_runs(numbered) {
        let folder = paths::folder_of(&plain_path(&frames[run.first()].file)).to_path_buf();
        runs.entry(folder)
            .or_default()
            .push((run.name, by_index(&run.members)));
    }
    let files: HashMap<&PathBuf, _> = files
        .iter()
        .map(|(file, places)| (file, by_index(places)))
        .collect();

    let places_of = |animation: &AnimationEntry| {
        let file = plain_path(&animation.file);
        let runs = runs.get(&file).map_or(&[][..], Vec::as_slice);
        // A name that came twice was given a suffix, and a run of bare numbers may go by its folder.
        let unsuffixed = animation.name.rsplit_once('~').map_or("", |(name, _)| name);
        let run_names = [&animation.name, unsuffixed, names::UNNAMED_RUN];
        let namesake = run_names
            .iter()
            .find_map(|name| runs.iter().find(|run| run.0 == *name));
        let run = namesake.or(runs.first().filter(|_| runs.len() == 1));
        files
            .get(&file)
            .or(run.map(|(_, places)| places))
            .cloned()
            .unwrap_or_default()
    };
    animations.iter().map(places_of).collect()
}

/// People and their tools write `./` and backslashes.
fn plain_path(written: &str) -> PathBuf {
    paths::tidy(written.replace('\\', "/").as_ref())
}
