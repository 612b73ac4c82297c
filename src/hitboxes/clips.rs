//! Finds the frames that each animation of a hitbox file plays, without reading the art.

use std::collections::HashMap;
use std::path::Path;

use super::{AnimationEntry, FrameEntry, HitboxFile};
use crate::files::paths;
use crate::source::{DEFAULT_MILLISECONDS, Step, names};

#[derive(Clone, Debug)]
pub(super) struct StoredClip {
    /// Its steps have indices into all the file's frames, and there is at least one.
    pub(super) entry: AnimationEntry,
    /// What its sprite may be called, the likeliest first.
    pub(super) sprite_names: Vec<String>,
}

/// An animation none of whose frames is in the file is left out.
pub(super) fn stored_clips(file: &HitboxFile) -> Vec<StoredClip> {
    let members = Members::of(&file.frames);
    let sprite_of = |art: &super::ArtEntry| {
        Some((
            art.file.clone(),
            art.rules.get("sprite")?.as_str()?.to_string(),
        ))
    };
    let joined_as: HashMap<String, String> = file.art_rules.iter().filter_map(sprite_of).collect();

    let clip = |written: &AnimationEntry| {
        let places: HashMap<usize, usize> = members
            .of_animation(written)?
            .iter()
            .map(|&place| (file.frames[place].index, place))
            .collect();
        let placed = |step: &Step| {
            Some(Step {
                frame: *places.get(&step.frame)?,
                ..*step
            })
        };
        let steps: Vec<Step> = steps_of(written).iter().filter_map(placed).collect();

        let first_file = &file.frames[steps.first()?.frame].file;
        let joined = joined_as
            .get(first_file)
            .or(file.options.read.sprite.as_ref());
        let own_names = [paths::stem(Path::new(&written.file)), written.file.clone()];
        Some(StoredClip {
            entry: AnimationEntry {
                steps,
                ..written.clone()
            },
            sprite_names: joined.cloned().into_iter().chain(own_names).collect(),
        })
    };
    file.animations.iter().filter_map(clip).collect()
}

/// The first release wrote an animation's frames, and no steps.
fn steps_of(animation: &AnimationEntry) -> Vec<Step> {
    if !animation.steps.is_empty() {
        return animation.steps.clone();
    }
    let step = |&frame: &usize| Step {
        frame,
        duration: DEFAULT_MILLISECONDS,
    };
    animation.frames.iter().map(step).collect()
}

/// The places of the entries that an animation's indices may refer to.
struct Members<'a> {
    by_file: HashMap<&'a str, Vec<usize>>,
    /// Numbered files, by their folder and what their names have in common.
    by_run: HashMap<(&'a str, String), Vec<usize>>,
}

impl<'a> Members<'a> {
    fn of(frames: &'a [FrameEntry]) -> Self {
        let mut by_file: HashMap<&str, Vec<usize>> = HashMap::new();
        for (place, frame) in frames.iter().enumerate() {
            by_file.entry(&frame.file).or_default().push(place);
        }
        let folder_and_name = |place: usize| {
            frames[place]
                .file
                .rsplit_once('/')
                .unwrap_or((".", &frames[place].file))
        };
        let lone_frames =
            (0..frames.len()).filter(|&place| by_file[frames[place].file.as_str()].len() == 1);
        let runs = names::numbered_runs(lone_frames.map(|place| {
            let (folder, name) = folder_and_name(place);
            (place, folder, name)
        }));
        let by_run = runs.into_iter().map(|run| {
            let (folder, _) = folder_and_name(run.first());
            ((folder, run.name), run.members)
        });
        Self {
            by_run: by_run.collect(),
            by_file,
        }
    }

    fn of_animation(&self, animation: &'a AnimationEntry) -> Option<&Vec<usize>> {
        let file = animation.file.as_str();
        // A name that came twice was given a suffix, and a run of bare numbers may go by its folder.
        let unsuffixed = animation.name.rsplit_once('~').map_or("", |(name, _)| name);
        let run_names = [&animation.name, unsuffixed, names::UNNAMED_RUN];
        let run = || {
            run_names
                .iter()
                .find_map(|&name| self.by_run.get(&(file, name.into())))
        };
        self.by_file.get(file).or_else(run)
    }
}
