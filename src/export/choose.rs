//! Chooses each frame's hitbox.
//!
//! Frames that share an animation get the same kind of shape, so that a hitbox does not change its
//! nature in mid-stride. The kind is judged by the worst of those frames.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::ExportOptions;
use super::convert::{Converter, error_of};
use super::format::Format;
use crate::accuracy::Duel;
use crate::error::{Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::format::percent;
use crate::geometry::{Compound, Shape, ShapeKind};
use crate::hitboxes::Per;
use crate::mask::Mask;
use crate::recommend::recommend;
use crate::source::{Frame, Source};
use crate::union_find::UnionFind;

/// The shape chosen for one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hitbox {
    /// `None` for an empty frame. A stored hitbox of several shapes is given as one polygon.
    pub shape: Option<Shape>,
    /// Its error by play against itself; `None` for an empty frame, and for one too large to
    /// measure.
    pub error: Option<f64>,
    /// The frame's further hitboxes, by name.
    pub boxes: BTreeMap<String, Compound>,
    /// What is exported in place of `shape`, if that was not fitted.
    pub(super) stored: Option<Compound>,
}

/// A source with a hitbox for each frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// The art. Its warnings include those about the shapes.
    pub source: Source,
    /// In the order of the source's frames.
    pub hitboxes: Vec<Hitbox>,
    pub(super) is_pixel_art: bool,
}

impl Fitted {
    pub(super) fn new(source: Source, options: &ExportOptions, format: &Format) -> Result<Self> {
        let allowed = format.shapes;
        let kinds = options.shape.as_ref().map_or(allowed, std::slice::from_ref);
        let mut converter = Converter::new(format, options);
        let stored = source.frames.iter().map(|frame| converter.hitbox(frame));
        let mut hitboxes: Vec<Hitbox> = stored.collect::<Result<_>>()?;
        let conversion_warnings = converter.warnings();
        hitboxes
            .par_iter_mut()
            .zip(&source.frames)
            .for_each(|(hitbox, frame)| {
                hitbox.error = hitbox
                    .shape
                    .as_ref()
                    .and_then(|shape| error_of(frame, shape));
            });

        let groups = groups(&source);
        let choose = |indices: &Vec<usize>| {
            let frames = indices.iter().map(|&index| &source.frames[index]);
            Ok(Group::new(frames.collect(), options)?.choose(kinds))
        };
        let chosen: Vec<Result<Vec<Hitbox>>> = groups.par_iter().map(choose).collect();

        for (indices, chosen) in groups.iter().zip(chosen) {
            for (&index, hitbox) in indices.iter().zip(chosen?) {
                hitboxes[index].shape = hitbox.shape;
                hitboxes[index].error = hitbox.error;
            }
        }

        let mut fitted = Self {
            source,
            hitboxes,
            is_pixel_art: false,
        };
        let shapes = fitted
            .fitted_frames()
            .filter_map(|(frame, hitbox)| Some((frame, hitbox.shape.as_ref()?)));
        let warnings = [
            Warning::of_slivers(shapes),
            fitted.shortfall_warning(options, allowed),
        ];
        fitted
            .source
            .warnings
            .extend(warnings.into_iter().flatten().chain(conversion_warnings));
        Ok(fitted)
    }

    /// Names the frames for which no kind was good enough.
    fn shortfall_warning(&self, options: &ExportOptions, allowed: &[ShapeKind]) -> Option<Warning> {
        if options.shape.is_some() {
            return None;
        }
        let is_over = |(_, hitbox): &(&Frame, &Hitbox)| hitbox.error > Some(options.max_error);
        let over: Vec<(&Frame, &Hitbox)> = self.fitted_frames().filter(is_over).collect();
        let worst = over
            .iter()
            .filter_map(|(_, hitbox)| hitbox.error)
            .reduce(f64::max)?;
        let names = list_names(over.iter().map(|(frame, _)| frame.name.as_str()));
        let cause = phrase![
            "no shape is within ",
            Setting::MaxError.to(options.max_error),
            format!(
                " for {names}, so the best was taken, at up to {}",
                percent(worst)
            ),
        ];
        let mut fix = phrase!["try ", Setting::Fit.to("balanced")];
        if allowed.contains(&ShapeKind::Polygon) {
            fix = phrase![fix, " or more ", Setting::MaxVertices];
        }
        Some(Warning::about(WarningKind::Shape, &self.source.file, cause).with_fix(fix))
    }

    fn fitted_frames(&self) -> impl Iterator<Item = (&Frame, &Hitbox)> {
        self.frames().filter(|(_, hitbox)| hitbox.stored.is_none())
    }
    /// Each frame with its hitbox.
    pub fn frames(&self) -> impl Iterator<Item = (&Frame, &Hitbox)> {
        self.source.frames.iter().zip(&self.hitboxes)
    }
}

/// The indices of the frames to be fitted, with those that share an animation together.
fn groups(source: &Source) -> Vec<Vec<usize>> {
    let mut sets = UnionFind::new(source.frames.len());
    for animation in &source.animations {
        for pair in animation.frames.windows(2) {
            sets.join(pair[0], pair[1]);
        }
    }
    let mut groups = vec![Vec::new(); source.frames.len()];
    for (index, frame) in source.frames.iter().enumerate() {
        if !frame.mask.is_empty() && !frame.has_requested_hitbox() {
            groups[sets.find(index)].push(index);
        }
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Frames that get one kind of shape.
struct Group<'a> {
    frames: Vec<&'a Frame>,
    /// Each frame against itself, unless it is too large to measure.
    duels: Vec<Option<Duel>>,
    /// All the frames together, if one shape is to serve them all.
    union: Option<Mask>,
    options: &'a ExportOptions,
}

impl<'a> Group<'a> {
    /// Fails for a frame that is too large to measure, unless the kind is given and need not be
    /// chosen.
    fn new(frames: Vec<&'a Frame>, options: &'a ExportOptions) -> Result<Self> {
        if options.shape.is_none() {
            for frame in &frames {
                Duel::check(&frame.mask).map_err(|error| {
                    let error = error.with_longer_fix(phrase![", or name a ", Setting::Shape]);
                    error.at_frame(&frame.name).in_file(&frame.file)
                })?;
            }
        }
        let duels = frames
            .par_iter()
            .map(|frame| Duel::new(&frame.mask, &frame.mask).ok())
            .collect();
        let masks = frames.iter().map(|frame| &frame.mask);
        let union = (options.per == Per::Animation).then(|| Mask::union(masks));
        Ok(Self {
            frames,
            duels,
            union,
            options,
        })
    }

    fn choose(&self, kinds: &[ShapeKind]) -> Vec<Hitbox> {
        let worst_error = |hitboxes: &Vec<Hitbox>| {
            let errors = hitboxes.iter().map(|hitbox| hitbox.error.unwrap_or(1.0));
            errors.fold(0.0, f64::max)
        };
        let candidates = kinds.iter().map(|&kind| self.fit(kind));
        recommend(candidates, worst_error, self.options.max_error).unwrap_or_default()
    }

    fn fit(&self, kind: ShapeKind) -> Vec<Hitbox> {
        let adapt = self.options.target.format().adapt;
        let fit = |mask: &Mask| {
            Some(adapt(
                mask.fit(kind, &self.options.fit)?,
                self.options.fit.fit,
            ))
        };
        let shared = self.union.as_ref().and_then(fit);
        let hitbox = |(frame, duel): (&&Frame, &Option<Duel>)| {
            let shape = shared.clone().or_else(|| fit(&frame.mask));
            let measurable = duel.as_ref().zip(shape.as_ref());
            let error = measurable.and_then(|(duel, shape)| duel.error(shape, Some(shape)).ok());
            Hitbox {
                shape,
                error,
                ..Hitbox::default()
            }
        };
        self.frames
            .par_iter()
            .zip(&self.duels)
            .map(hitbox)
            .collect()
    }
}
