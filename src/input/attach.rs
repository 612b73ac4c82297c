//! Gives frames the hitboxes, origins and animations that a hitbox file has for them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::HitboxInput;
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::files::paths;
use crate::geometry::Point;
use crate::hitboxes::{AnimationEntry, FrameEntry};
use crate::mask::Solid;
use crate::source::{Animation, EntryRef, Frame, Source, Step, Stored};

const EXPORT_AGAIN: &str = "export this art's hitboxes again";

impl HitboxInput {
    /// The frame of `art` that `entry` is for, with its hitboxes, and what looks wrong in those.
    pub(crate) fn frame_of(
        &self,
        entry: &FrameEntry,
        art: &Source,
    ) -> Result<(Frame, Vec<Warning>)> {
        let found = art.frames.iter().find(|frame| frame.name == entry.name);
        let mut frame = found.ok_or_else(|| self.frame_gone(entry))?.clone();
        self.attach_entry(entry, &mut frame)?;
        let warnings = self.warnings(&[(entry, &frame)], &self.read.solid);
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
        self.attach_entry(entry, frame)?;
        Ok(Some(self.warnings(&[(entry, frame)], solid)))
    }

    /// Leaves `source` with the frames that have an entry, and with the file's animations.
    pub(super) fn attach(&self, source: &mut Source) -> Result<()> {
        let mut entries: Vec<&FrameEntry> = Vec::new();
        let mut kept: Vec<Frame> = Vec::new();
        for frames in source.frames.chunk_by(|a, b| a.file == b.file) {
            let Some(art) = self.entries.of_file(&frames[0].file) else {
                continue;
            };
            let names: HashSet<&String> = frames.iter().map(|frame| &frame.name).collect();
            let mut of_art = art.entries.iter().map(|&index| &self.file.frames[index]);
            if let Some(entry) = of_art.find(|entry| !names.contains(&entry.name)) {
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
            self.attach_entry(entry, frame)?;
        }
        let pairs: Vec<(&FrameEntry, &Frame)> = entries.iter().copied().zip(&kept).collect();
        let warnings = self.warnings(&pairs, &self.read.solid);
        let animations = self.animations_of(source, &pairs);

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
        source.warnings.extend(warnings);
        Ok(())
    }

    fn attach_entry(&self, entry: &FrameEntry, frame: &mut Frame) -> Result<()> {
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
                read: self.read.clone(),
            }),
        }));
        Ok(())
    }

    /// `solid` is what made the frames' masks.
    fn warnings(&self, pairs: &[(&FrameEntry, &Frame)], solid: &Solid) -> Vec<Warning> {
        let about = |matches: &dyn Fn(&FrameEntry, &Frame) -> bool, cause: &str, fix: &str| {
            let found = pairs.iter().filter(|(entry, frame)| matches(entry, frame));
            let names: Vec<&str> = found.map(|(entry, _)| entry.name.as_str()).collect();
            (!names.is_empty()).then(|| {
                let cause = format!("in {}, {cause}", list_names(names.into_iter()));
                Warning::new(WarningKind::Input, &*self.path, cause).with_fix(fix)
            })
        };
        // A fingerprint says nothing of a mask that was made by another rule.
        let has_same_rule = *solid == self.file.options.read.solid;
        let changed = about(
            &|entry, frame| has_same_rule && entry.is_outdated_by(&frame.mask),
            "the art has changed since its hitbox was made",
            &format!("see that the hitbox still fits, or {EXPORT_AGAIN}"),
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
            "remove the copy that you did not edit",
        );
        changed.into_iter().chain(stale).collect()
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
            !is_run || art.animations.iter().any(|own| own.name == entry.name)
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
