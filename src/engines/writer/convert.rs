//! A sprite's hitboxes as an engine can have them. Nothing is fitted to the art here.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::format::{Format, Subject, WriteOptions};
use super::pixel_art::is_pixel_art;
use crate::accuracy::{AreaError, Duel};
use crate::error::{Result, Warning, WarningKind, list_names};
use crate::fit::Fit;
use crate::geometry::{Circle, Compound, Point, Shape, ShapeKind};
use crate::hitboxes::{FrameEntry, Need, Sprite, assign};
use crate::options::{ReadOptions, Role};
use crate::parallel;
use crate::source::{Frame, Source};

impl Subject {
    /// `art` has its hitboxes. What the engine cannot take is replaced, with a warning.
    pub(crate) fn new(mut art: Source, format: &Format, options: &WriteOptions) -> Self {
        let mut converter = Converter {
            format,
            options,
            replaced: Vec::new(),
            lacking: BTreeSet::new(),
            rounded: Vec::new(),
        };
        for frame in &mut art.frames {
            let mut boxes = frame.hitboxes.as_deref().cloned().unwrap_or_default();
            for hitbox in boxes.first.iter_mut().chain(boxes.further.values_mut()) {
                *hitbox = converter.convert(hitbox, frame);
            }
            frame.hitboxes = Some(Arc::new(boxes));
        }
        let file = art.frames.first().map_or(&*art.file, Frame::hitbox_file);
        art.warnings.extend(converter.warnings(file));

        let mut sprite = Sprite::new(&art, &|frame| format.origin_of(frame, options));
        if format.leads_with_body {
            sprite.frames.iter_mut().for_each(lead_with_body);
        }
        Self {
            is_pixel_art: is_pixel_art(&art),
            art,
            sprite,
        }
    }

    /// For each tile that the options leave out of the solid ones, the entry that it would have had.
    pub(crate) fn entries_if_solid(&self) -> Result<Vec<Option<FrameEntry>>> {
        if self.art.options().roles.solid_tiles.is_empty() {
            return Ok(vec![None; self.art.frames.len()]);
        }
        let mut all = self.art.clone();
        let mut options = ReadOptions::clone(&all.options());
        options.roles.solid_tiles.clear();
        all.frames[0].options = options.into();
        all.frames.iter_mut().for_each(|frame| frame.stored = None);
        assign(&mut all, Need::Export)?;
        let entry = |(frame, own): (&Frame, &FrameEntry)| {
            (!own.has_any_hitbox()).then(|| FrameEntry::new(frame, "", Point::default()))
        };
        let pairs = all.frames.iter().zip(&self.sprite.frames);
        Ok(pairs.map(entry).collect())
    }

    /// Gives each entry its first hitbox's error by play, which takes far longer than all else.
    pub(crate) fn measure(&mut self) {
        let error_of = |frame: &Frame| {
            let shape = frame.hitbox()?.merged()?;
            let has_glow = frame.has_glow_outside(std::slice::from_ref(&shape));
            let art = if has_glow {
                frame.visible()
            } else {
                &frame.mask
            };
            Duel::new(art, art).ok()?.error(&shape, Some(&shape)).ok()
        };
        let pairs = self.art.frames.iter().zip(&mut self.sprite.frames);
        parallel::map(pairs, |(frame, entry)| entry.error = error_of(frame));
    }
}

pub(super) fn lead_with_body(entry: &mut FrameEntry) {
    let body = Role::Body.name();
    if let Some(old_name) = &mut entry.hitbox_name
        && let Some(new_first) = entry.boxes.remove(body)
    {
        let old_first = std::mem::replace(&mut entry.hitbox, new_first);
        entry
            .boxes
            .insert(std::mem::replace(old_name, body.into()), old_first);
    }
}

struct Converter<'a> {
    format: &'a Format,
    options: &'a WriteOptions,
    /// The frames with a hitbox that the engine lacks, and what it lacks.
    replaced: Vec<String>,
    lacking: BTreeSet<&'static str>,
    /// The frames with a stored hitbox whose numbers the engine cannot hold.
    rounded: Vec<String>,
}

impl Converter<'_> {
    fn convert(&mut self, hitbox: &Compound, frame: &Frame) -> Compound {
        let is_lacking = |kind: &ShapeKind| !self.format.shapes.contains(kind);
        let lacking = match hitbox.shapes() {
            [_, _, ..] if !self.format.unites_shapes => Some("hitbox of several shapes"),
            shapes => shapes
                .iter()
                .map(Shape::kind)
                .find(is_lacking)
                .map(ShapeKind::name),
        };
        if let Some(what) = lacking {
            self.replaced.push(frame.name.clone());
            self.lacking.insert(what);
            return Compound::of([(self.format.adapt)(self.stand_in(hitbox), Fit::Enclose)]);
        }
        let adapt = |shape: &Shape| {
            // A circle that holds all the art, or lies within it, must go on doing so when it is rounded.
            let fit = match shape {
                _ if frame.is_fitted() && frame.options.roles.fit == Some(Fit::Inside) => {
                    Fit::Inside
                }
                Shape::Circle(_) if AreaError::measure(&frame.mask, shape).missed == 0.0 => {
                    Fit::Enclose
                }
                _ => Fit::Balanced,
            };
            (self.format.adapt)(shape.clone(), fit)
        };
        let converted = Compound::of(hitbox.shapes().iter().map(adapt));
        if !frame.is_fitted() && converted != *hitbox {
            self.rounded.push(frame.name.clone());
        }
        converted
    }

    /// The rect or the circle around the hitbox: the kind that was asked for, or else the smaller.
    fn stand_in(&self, hitbox: &Compound) -> Shape {
        let bounds = hitbox.bounds().unwrap_or_default();
        let mut radius: f64 = 0.0;
        for part in hitbox.parts() {
            for corner in part.core {
                radius = radius.max((corner - bounds.center()).length() + part.radius);
            }
        }
        let rect = Shape::Rect(bounds);
        let circle = Shape::Circle(Circle::at(bounds.center(), radius));
        match self.options.shape {
            Some(ShapeKind::Circle) => circle,
            None if circle.area() < rect.area() => circle,
            _ => rect,
        }
    }

    fn warnings(self, file: &Path) -> Vec<Warning> {
        let title = self.format.title;
        let mut warnings = Vec::new();
        let mut warn = |cause: String| warnings.push(Warning::new(WarningKind::Shape, file, cause));
        if !self.replaced.is_empty() {
            let lacking = self.lacking.iter().join(" or ");
            let names = list_names(self.replaced.iter().dedup());
            warn(format!(
                "{title} has no {lacking}, so {names} got the rect or circle around it; \
                 store a rect or a circle, or use --to phaser-matter"
            ));
        }
        if !self.rounded.is_empty() {
            let names = list_names(self.rounded.iter().dedup());
            warn(format!(
                "{title} has radii of whole px only, so the circle of {names} was rounded"
            ));
        }
        warnings
    }
}
