//! Gives frames the hitboxes, origins and animations that a hitbox file has for them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::hitbox_input::drop_slice_hints;
use super::{HitboxInput, Parts};
use crate::error::{Error, Phrase, Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::files::paths;
use crate::geometry::Point;
use crate::hitboxes::{AnimationEntry, FrameEntry};
use crate::mask::Solid;
use crate::source::{Animation, EntryRef, Frame, ReadOptions, Source, Step, Stored};

const EXPORT_AGAIN: &str = "export this art's hitboxes again, or in a project run update";

impl HitboxInput {
    /// Gives art that a project's rules have read its hitboxes, unless they were made for other art
    /// or by other rules.
    pub(super) fn attach_if_current(&self, parts: &mut Parts) {
        let is_stored = |source: &Source| source.frames.iter().any(|frame| frame.entry().is_some());
        let has_entries = |source: &Source| {
            let first = source.frames.first();
            first.is_some_and(|frame| self.entries.of_file(&frame.file).is_some())
        };
        if parts.sources.iter().any(is_stored) || !parts.sources.iter().any(has_entries) {
            return;
        }
        if !parts
            .sources
            .iter()
            .all(|source| self.is_current_for(source))
        {
            let cause = format!(
                "{} is out of date for it, so it was fitted afresh",
                self.path.display()
            );
            let first = &mut parts.sources[0];
            let warning = Warning::new(WarningKind::Input, &first.file, cause);
            return first.warnings.push(warning.with_fix("run update"));
        }
        for source in &mut parts.sources {
            if let Err(error) = self.attach(source) {
                parts.errors.push(error);
            }
        }
    }

    fn is_current_for(&self, source: &Source) -> bool {
        let is_current = |frames: &[Frame]| {
            let art = self.entries.of_file(&frames[0].file)?;
            let recorded = self.read.rules.as_ref()?.of(&frames[0].file).ok()??;
            let has_entry = |frame: &Frame| {
                let mut entries = art.entries_named(&frame.name).iter();
                entries.any(|&index| self.file.frames[index].was_updated_for(&frame.mask))
            };
            let has_same_rules =
                recorded.settings.to_record() == frames[0].rules.as_ref()?.settings.to_record();
            let has_same_frames = source.is_picked || art.entries.len() == frames.len();
            Some(has_same_rules && has_same_frames && frames.iter().all(has_entry))
        };
        let mut files = source.frames.chunk_by(|a, b| a.file == b.file);
        files.all(|frames| is_current(frames) == Some(true))
    }
    /// The frame of `art` that `entry` is for, with its hitboxes, and what looks wrong in those.
    pub(crate) fn frame_of(
        &self,
        entry: &FrameEntry,
        art: &Source,
    ) -> Result<(Frame, Vec<Warning>)> {
        let found = art.frames.iter().find(|frame| frame.name == entry.name);
        let mut frame = found.ok_or_else(|| self.frame_gone(entry))?.clone();
        let read = Arc::new(self.read.for_source(art).into_owned());
        self.attach_entry(entry, &mut frame, &read)?;
        let warnings = self.warnings(&[(entry, &frame)], &read.solid);
        Ok((frame, warnings))
    }

    /// Gives a frame that was read by other means its hitboxes, if this file is for its art.
    /// Returns what looks wrong in them, or `None` if it is not.
    pub(crate) fn attach_to(
        &self,
        frame: &mut Frame,
        solid: &Solid,
    ) -> Result<Option<Vec<Warning>>> {
        let Some(art) = self.entries.of_file(&frame.file) else {
            return Ok(None);
        };
        let Some(&index) = art.entries_named(&frame.name).first() else {
            let names = art
                .entries
                .iter()
                .map(|&index| self.file.frames[index].name.as_str());
            let cause = format!("it has no entry for this frame of {}", frame.file.display());
            let fix = format!("pick one of {}, or {EXPORT_AGAIN}", list_names(names));
            return Err(Error::invalid(cause)
                .with_fix(fix)
                .at_frame(&frame.name)
                .in_file(&self.path));
        };
        let entry = &self.file.frames[index];
        let read = Arc::new(self.read.for_file(&frame.file)?.into_owned());
        self.attach_entry(entry, frame, &read)?;
        Ok(Some(self.warnings(&[(entry, frame)], solid)))
    }

    /// Leaves `source` with the frames that have an entry, and with the file's animations.
    pub(crate) fn attach(&self, source: &mut Source) -> Result<()> {
        let read = Arc::new(self.read.for_source(source).into_owned());
        let mut entries: Vec<&FrameEntry> = Vec::new();
        let mut kept: Vec<Frame> = Vec::new();
        for frames in source.frames.chunk_by(|a, b| a.file == b.file) {
            let Some(art) = self.entries.of_file(&frames[0].file) else {
                continue;
            };
            let names: HashSet<&String> = frames.iter().map(|frame| &frame.name).collect();
            let mut of_art = art.entries.iter().map(|&index| &self.file.frames[index]);
            // A source that was reduced to one frame has lost the others on purpose.
            if let Some(entry) = of_art
                .find(|entry| !names.contains(&entry.name))
                .filter(|_| !source.is_picked)
            {
                return Err(self.frame_gone(entry));
            }
            for frame in frames {
                if let Some(&index) = art.entries_named(&frame.name).first() {
                    entries.push(&self.file.frames[index]);
                    kept.push(frame.clone());
                }
            }
        }
        for (entry, frame) in entries.iter().zip(&mut kept) {
            self.attach_entry(entry, frame, &read)?;
        }
        let pairs: Vec<(&FrameEntry, &Frame)> = entries.iter().copied().zip(&kept).collect();
        let warnings = self.warnings(&pairs, &read.solid);
        let animations = if source.is_picked {
            Vec::new()
        } else {
            self.animations_of(source, &pairs)
        };

        if kept.len() == source.frames.len() {
            source.frames = kept;
        } else {
            source.reduce_to(kept);
            // Animations go by place. Without any, a frame keeps the index that it has in its art.
            if !animations.is_empty() {
                source.number_frames();
            }
        }
        source.animations = animations;
        drop_slice_hints(source);
        source.warnings.extend(warnings);
        Ok(())
    }

    /// `read` is how the file has that art read.
    fn attach_entry(
        &self,
        entry: &FrameEntry,
        frame: &mut Frame,
        read: &Arc<ReadOptions>,
    ) -> Result<()> {
        let (width, height) = frame.mask.size();
        // A file that does not give the size has it as 0.
        if entry.size != (0, 0) && entry.size != (width, height) {
            let cause = format!(
                "its hitbox was made for other art, of {}x{} px, and {} is {width}x{height}",
                entry.size.0,
                entry.size.1,
                frame.file.display()
            );
            return Err(Error::invalid(cause)
                .with_fix(EXPORT_AGAIN)
                .at_frame(&entry.name)
                .in_file(&self.path));
        }
        // The top-left is what a file holds when nobody chose an origin, so each engine keeps its own.
        let was_chosen = entry.origin != Point::default()
            || self.file.options.choice.origin.or(frame.pivot).is_some();
        if was_chosen && width.min(height) > 0 {
            frame.pivot = Some(Point::new(
                entry.origin.x / f64::from(width),
                entry.origin.y / f64::from(height),
            ));
        }
        frame.stored = Some(Arc::new(Stored {
            first: Some(entry.hitbox.clone()),
            first_name: entry.hitbox_name.clone(),
            further: entry.boxes.clone(),
            known_names: self.known_names.clone(),
            picked: self.read.hitbox.clone(),
            is_by_role: false,
            entry: Some(EntryRef {
                file: self.path.clone(),
                key: entry.key_or_default(),
                read: read.clone(),
            }),
        }));
        Ok(())
    }

    /// `solid` is what made the frames' masks.
    fn warnings(&self, pairs: &[(&FrameEntry, &Frame)], solid: &Solid) -> Vec<Warning> {
        let about = |matches: &dyn Fn(&FrameEntry, &Frame) -> bool, cause: &str, fix: &Phrase| {
            let found = pairs.iter().filter(|(entry, frame)| matches(entry, frame));
            let names: Vec<&str> = found.map(|(entry, _)| entry.name.as_str()).collect();
            (!names.is_empty()).then(|| {
                let cause = format!("in {}, {cause}", list_names(names.into_iter()));
                Warning::new(WarningKind::Input, &*self.path, cause).with_fix(fix.clone())
            })
        };
        // A fingerprint says nothing of a mask that was made by another rule.
        let first = pairs.first().map(|(entry, _)| entry);
        let has_same_rule = first.is_some_and(|entry| *solid == self.recorded_solid(entry));
        let changed = about(
            &|entry, frame| has_same_rule && entry.is_outdated_by(&frame.mask),
            "the art has changed since its hitbox was made",
            &if self.file.art_rules.is_empty() {
                phrase!["see that the hitbox still fits, or export this art's hitboxes again"]
            } else {
                phrase![
                    "see that the hitbox still fits, and run ",
                    Setting::Accept,
                    " or ",
                    Setting::Refit
                ]
            },
        );
        let stale = about(
            &|entry, _| {
                entry
                    .boxes
                    .values()
                    .chain([&entry.hitbox])
                    .any(|each| each.has_stale_pieces())
            },
            "a polygon's \"pieces\" differ from its \"outlines\", so the outlines were used",
            &"remove the copy that you did not edit".into(),
        );
        changed.into_iter().chain(stale).collect()
    }

    /// What made the pixels solid when the entry was written.
    fn recorded_solid(&self, entry: &FrameEntry) -> Solid {
        let own = self.solids.get(&entry.file);
        own.copied().unwrap_or(self.file.options.read.solid)
    }
    /// The file's animations for `art`, as indices into `kept`.
    fn animations_of(&self, art: &Source, kept: &[(&FrameEntry, &Frame)]) -> Vec<Animation> {
        let places_by = |index_of: fn(&(&FrameEntry, &Frame)) -> usize| -> HashMap<usize, usize> {
            kept.iter().map(index_of).zip(0..).collect()
        };
        let by_art_index = places_by(|(_, frame)| frame.index);
        let mut places = places_by(|(entry, _)| entry.index);
        // Entries that were written without an index all have 0.
        if places.len() < kept.len() {
            places = by_art_index;
        }

        let animation = |entry: &AnimationEntry| {
            let mut steps = entry.steps.clone();
            let mut repeat = entry.repeat;
            // The first files had no steps, so their art says how they play.
            let own = art
                .animations
                .iter()
                .find(|own| own.name == entry.name && own.frames == entry.frames);
            if let Some(own) = own.filter(|_| steps.is_empty()) {
                steps = art.steps_of(own);
                repeat = own.repeat;
            }
            let place_step = |step: &Step| {
                Some(Step {
                    frame: *places.get(&step.frame)?,
                    ..*step
                })
            };
            let steps: Vec<Step> = steps.iter().filter_map(place_step).collect();
            let frames = entry
                .frames
                .iter()
                .filter_map(|index| places.get(index).copied());
            let animation = Animation::new(&entry.name, frames).with_steps(&steps, repeat);
            (!animation.frames.is_empty()).then_some(animation)
        };
        let indices = self.animations.get(&paths::identity(&art.file));
        let entries = indices
            .into_iter()
            .flatten()
            .map(|&index| &self.file.animations[index]);
        // Runs of numbered files in one folder all have that folder as their file.
        let is_run = art.file.is_dir();
        let is_ours = |entry: &&AnimationEntry| {
            // Within a sprite, a name that came twice was given a suffix.
            let unsuffixed = entry.name.rsplit_once('~').map(|(name, _)| name);
            let is_namesake =
                |own: &Animation| own.name == entry.name || Some(own.name.as_str()) == unsuffixed;
            !is_run || art.animations.iter().any(is_namesake)
        };
        entries.filter(is_ours).filter_map(animation).collect()
    }

    fn frame_gone(&self, entry: &FrameEntry) -> Error {
        let cause = format!(
            "its hitbox was made for other art, as {} has no such frame",
            self.art_of(entry).display()
        );
        Error::invalid(cause)
            .with_fix(EXPORT_AGAIN)
            .at_frame(&entry.name)
            .in_file(&self.path)
    }
}
