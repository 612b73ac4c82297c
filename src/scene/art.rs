//! Reads the art that a scene's sprites name. Each file is read once for each way that it is cut.

use std::collections::HashMap;
use std::path::PathBuf;

use rayon::prelude::*;

use super::pending::{ArtRef, NamedArt, PendingScene};
use super::row::HitboxChoice;
use crate::advice;
use crate::error::{Error, Result, Setting, Warning, WarningKind, phrase};
use crate::files::paths;
use crate::hitboxes::FrameEntry;
use crate::input::{HitboxInput, NameCheck};
use crate::mask::Mask;
use crate::source::{Frame, ReadOptions, Slicing, Source};

/// The frames of a scene, one for each of its arts.
pub(super) struct SceneArt {
    pub(super) frames: Vec<Frame>,
    /// For each, the frames by which its kind of shape is recommended. Empty if that is itself alone.
    pub(super) samples: Vec<Vec<Mask>>,
    pub(super) names: NameCheck,
}

/// A file to read.
struct Reading {
    file: PathBuf,
    options: ReadOptions,
}

/// How one named art is found.
struct Lookup<'a> {
    /// An index into the readings.
    reading: usize,
    /// The hitbox file and its entry, if the sprite names one of those.
    entry: Option<(&'a HitboxInput, &'a FrameEntry)>,
}

#[derive(Default)]
struct Readings {
    all: Vec<Reading>,
    indices: HashMap<ReadingKey, usize>,
    /// A frame's hitbox may depend on the others of its animation.
    needs_all_frames: bool,
}

#[derive(PartialEq, Eq, Hash)]
struct ReadingKey {
    file: PathBuf,
    /// The hitbox file whose options it is read with.
    hitbox_file: Option<PathBuf>,
    slicing: Slicing,
    gutters: [[u32; 2]; 2],
}

impl Readings {
    /// Makes sure that the art will be read. `hitboxes` is the hitbox file that the sprite names,
    /// and `scenes_file` the one for the whole scene.
    fn add<'a>(
        &mut self,
        art: &NamedArt,
        hitboxes: Option<&'a HitboxInput>,
        options: &ReadOptions,
        scenes_file: Option<&HitboxInput>,
    ) -> Result<Lookup<'a>> {
        let (reading, frame, entry) = match hitboxes {
            Some(hitboxes) => {
                let entry = hitboxes.entry(art.frame.as_deref())?;
                let file = hitboxes.art_of(entry);
                let options = hitboxes.read.for_file(&file)?.into_owned();
                let reading = Reading { file, options };
                (reading, entry.name.as_str(), Some((hitboxes, entry)))
            }
            None => {
                let mut options = options.for_file(&art.file)?.into_owned();
                // Sheets are cut as they were for the hitbox file, unless the caller says how.
                if let Some(file) = scenes_file.filter(|_| options.slicing == Slicing::Whole) {
                    let recorded = file.read.for_file(&art.file)?;
                    options.slicing = recorded.slicing;
                    options.margin = recorded.margin;
                    options.spacing = recorded.spacing;
                }
                let reading = Reading {
                    file: art.file.clone(),
                    options: art.cut.applied(&options, art.frame.is_some()),
                };
                (reading, art.frame.as_deref().unwrap_or_default(), None)
            }
        };
        let key = ReadingKey {
            file: paths::identity(&reading.file),
            hitbox_file: hitboxes.map(|hitboxes| hitboxes.path.to_path_buf()),
            slicing: reading.options.slicing,
            gutters: [reading.options.margin, reading.options.spacing],
        };
        let index = *self.indices.entry(key).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(reading);
        }
        let options = &mut self.all[index].options;
        if !self.needs_all_frames {
            options.wanted_frames.insert(frame.into());
        }
        if let HitboxChoice::Named(name) = &art.hitbox {
            options.slices.push(name.clone());
        }
        Ok(Lookup {
            reading: index,
            entry,
        })
    }
}

/// The frames are all there only if no error is added.
pub(super) fn read(
    arts: &[ArtRef],
    pending: &mut PendingScene,
    options: &ReadOptions,
    hitbox_file: Option<&HitboxInput>,
) -> SceneArt {
    let named: Vec<&NamedArt> = arts.iter().filter_map(ArtRef::named).collect();
    let mut hitbox_files = HashMap::new();
    for art in &named {
        hitbox_files
            .entry(&art.file)
            .or_insert_with(|| HitboxInput::open(&art.file, options));
    }
    let mut readings = Readings {
        needs_all_frames: pending.has_hitboxes,
        ..Readings::default()
    };
    let look_up = |art: &&NamedArt| {
        let hitboxes = hitbox_files[&art.file].as_ref().map_err(Error::clone)?;
        readings.add(art, hitboxes.as_ref(), options, hitbox_file)
    };
    let lookups: Vec<Result<Lookup>> = named.iter().map(look_up).collect();
    let read = |reading: &Reading| Source::read_with_roles(&reading.file, &reading.options);
    let mut sources: Vec<Result<Source>> = readings.all.par_iter().map(read).collect();

    let mut found = SceneArt {
        frames: Vec::new(),
        samples: Vec::new(),
        names: NameCheck::new(options),
    };
    for source in sources.iter_mut().flatten() {
        found.names.add_source(source);
        pending.files.extend(source.files());
        // Of a file's many frames, only those in use are worth a warning when they are empty.
        let is_idle = |warning: &Warning| match warning.kind {
            WarningKind::Empty => source.frames.len() != 1,
            kind => kind == WarningKind::Slices,
        };
        pending.warnings.extend(
            source
                .warnings
                .iter()
                .filter(|warning| !is_idle(warning))
                .cloned(),
        );
    }
    let samples_of = |source: &Result<Source>| match source {
        Ok(source) if pending.has_hitboxes => samples_by_frame(source),
        _ => Vec::new(),
    };
    let samples: Vec<Vec<Vec<Mask>>> = sources.iter().map(samples_of).collect();
    let mut lookups = lookups.into_iter();
    for art in arts {
        let (frame, sample) = match art {
            ArtRef::Loaded(frame) => (Frame::clone(frame), Vec::new()),
            ArtRef::Named(art) => {
                let Some(lookup) = lookups.next() else { break };
                let pick = |lookup: Lookup| {
                    let frame = pick_frame(&sources[lookup.reading], &lookup, art, pending)?;
                    let sample = samples[lookup.reading].get(frame.index).cloned();
                    Ok((frame, sample.unwrap_or_default()))
                };
                match lookup.and_then(pick) {
                    Ok(picked) => picked,
                    Err(error) => {
                        pending.errors.push(pending.locate(error, art.location));
                        continue;
                    }
                }
            }
        };
        found.frames.push(frame);
        found.samples.push(sample);
    }
    found
}

fn samples_by_frame(source: &Source) -> Vec<Vec<Mask>> {
    let mut samples = vec![Vec::new(); source.frames.len()];
    for group in source.groups().into_iter().filter(|group| group.len() > 1) {
        let sample = advice::sample(group.iter().map(|&frame| source.frames[frame].as_seen()));
        for frame in group {
            samples[frame].clone_from(&sample);
        }
    }
    samples
}
fn pick_frame(
    source: &Result<Source>,
    lookup: &Lookup,
    art: &NamedArt,
    pending: &mut PendingScene,
) -> Result<Frame> {
    if let Some((hitboxes, entry)) = lookup.entry {
        let source = source
            .as_ref()
            .map_err(|error| hitboxes.art_error(error.clone()))?;
        let (frame, warnings) = hitboxes.frame_of(entry, source)?;
        pending.files.push(art.file.clone());
        pending.warnings.extend(warnings);
        return Ok(frame);
    }
    let source = source.as_ref().map_err(Error::clone)?;
    let frame = source.frame(art.frame.as_deref())?;
    if frame.mask.is_empty() && source.frames.len() > 1 {
        let cause = format!("the frame \"{}\" is empty, so it hits nothing", frame.name);
        let fix = phrase!["check its index and ", Setting::Threshold];
        pending
            .warnings
            .push(Warning::new(WarningKind::Empty, &art.file, cause).with_fix(fix));
    }
    // The source may have been read under another spelling of the file.
    Ok(Frame {
        file: art.file.as_path().into(),
        ..frame.clone()
    })
}
