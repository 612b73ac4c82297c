//! Chooses each frame's hitbox.
//!
//! Frames that share an animation get the same kind of shape, so that a hitbox does not change its
//! nature in mid-stride. It is the recommended kind, or the cheapest whose worst frame is within a limit.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::ExportOptions;
use super::convert::{Converter, error_of};
use super::format::Subject;
use super::pixel_art::is_pixel_art;
use crate::accuracy::Duel;
use crate::advice::{self, cheapest_within};
use crate::error::{Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::fit::{Fit, Form};
use crate::format::percent;
use crate::geometry::{Compound, Shape, ShapeKind};
use crate::hitboxes::{AnimationEntry, FrameEntry, Sprite};
use crate::mask::Mask;
use crate::roles::{Stack, steadiest};
use crate::source::{Colors, Frame, Per, Role, Source, Stored};

/// The shape chosen for one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hitbox {
    /// `None` for an empty frame. A stored hitbox of several shapes is given as one polygon.
    pub shape: Option<Shape>,
    /// Its error by play against itself; `None` for an empty frame, and for one too large to
    /// measure.
    pub error: Option<f64>,
    /// Why it has this kind, if the kind was left to be chosen.
    pub reason: Option<String>,
    /// The frame's further hitboxes, by name.
    pub boxes: BTreeMap<String, Compound>,
    /// What is exported in place of `shape`, if that was not fitted.
    pub(super) stored: Option<Compound>,
}

impl Hitbox {
    fn as_compound(&self) -> Compound {
        self.stored
            .clone()
            .unwrap_or_else(|| Compound::of(self.shape.clone()))
    }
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
    /// Fits the frames that have no stored hitbox, and measures them all.
    pub(super) fn new(source: Source, options: &ExportOptions) -> Result<Self> {
        let mut fitted = Self::with_stored_unmeasured(source, options)?;
        let frames = fitted.hitboxes.par_iter_mut().zip(&fitted.source.frames);
        frames
            .filter(|(hitbox, _)| hitbox.stored.is_some())
            .for_each(|(hitbox, frame)| {
                hitbox.error = hitbox
                    .shape
                    .as_ref()
                    .and_then(|shape| error_of(frame, shape));
            });
        Ok(fitted)
    }

    /// Measuring takes far longer than all else that a stored hitbox needs.
    pub(super) fn with_stored_unmeasured(
        mut source: Source,
        options: &ExportOptions,
    ) -> Result<Self> {
        let format = options.target.format();
        let is_pixel_art = is_pixel_art(&source);
        let needs_no_images = format
            .needs_images
            .is_some_and(|needs_images| !needs_images(&source));
        if needs_no_images && options.read.colors == Colors::Drop {
            for frame in &mut source.frames {
                frame.colors = None;
            }
        }
        let options = &options.for_source(&source);
        let allowed = options.kinds.as_deref().unwrap_or(format.shapes);
        let kinds = options.shape.as_ref().map_or(allowed, std::slice::from_ref);
        let mut converter = Converter::new(format, options);
        let stored = source.frames.iter().map(|frame| converter.hitbox(frame));
        let mut hitboxes: Vec<Hitbox> = stored.collect::<Result<_>>()?;
        let conversion_warnings = converter.warnings();

        let groups = groups(&source, options.per);
        let choose = |indices: &Vec<usize>| {
            let frames = indices.iter().map(|&index| &source.frames[index]);
            Ok(Group::new(frames.collect(), options)?.choose(kinds))
        };
        let chosen: Vec<Result<Vec<Hitbox>>> = groups.par_iter().map(choose).collect();

        for (indices, chosen) in groups.iter().zip(chosen) {
            for (&index, hitbox) in indices.iter().zip(chosen?) {
                hitboxes[index].shape = hitbox.shape;
                hitboxes[index].error = hitbox.error;
                hitboxes[index].reason = hitbox.reason;
            }
        }

        let mut fitted = Self {
            source,
            hitboxes,
            is_pixel_art,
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

    /// What a format's writer is given of it.
    pub(super) fn subject(&self, options: &ExportOptions) -> Subject<'_> {
        let format = options.target.format();
        let entry = |(frame, hitbox): (&Frame, &Hitbox)| {
            let origin = format.origin_of(frame, options);
            let mut entry = FrameEntry::new(frame, origin, hitbox.as_compound(), hitbox.error);
            entry.hitbox_name = frame.hitbox_name().map(String::from);
            entry.boxes = hitbox.boxes.clone();
            if format.leads_with_body {
                entry.lead_with(Role::Body.name());
            }
            entry
        };
        let art = &self.source;
        let animations = art
            .animations
            .iter()
            .map(|animation| AnimationEntry::new(art, animation));
        let sprite = Sprite {
            frames: self.frames().map(entry).collect(),
            animations: animations.collect(),
        };
        Subject {
            art,
            sprite,
            is_pixel_art: self.is_pixel_art,
        }
    }
    /// Names the frames for which no kind was good enough.
    fn shortfall_warning(&self, options: &ExportOptions, allowed: &[ShapeKind]) -> Option<Warning> {
        options.error_limit()?;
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

    /// The art, with the chosen hitboxes as its frames' stored ones, for drawing. Its frames have
    /// the colours that [`ExportOptions::read`] asked for.
    pub fn with_hitboxes(&self) -> Source {
        let mut source = self.source.clone();
        for (frame, hitbox) in source.frames.iter_mut().zip(&self.hitboxes) {
            frame.stored = Some(Arc::new(Stored {
                first: Some(hitbox.as_compound()),
                first_name: frame.hitbox_name().map(String::from),
                further: hitbox.boxes.clone(),
                is_by_role: true,
                ..Stored::default()
            }));
        }
        source
    }
    /// Each frame with its hitbox.
    pub fn frames(&self) -> impl Iterator<Item = (&Frame, &Hitbox)> {
        self.source.frames.iter().zip(&self.hitboxes)
    }
}

/// The indices of the frames to be fitted, with those that get one kind together.
fn groups(source: &Source, per: Per) -> Vec<Vec<usize>> {
    let mut groups = match per {
        Per::Sprite => vec![Vec::from_iter(0..source.frames.len())],
        Per::Frame | Per::Animation => source.groups(),
    };
    let needs_fitting = |&index: &usize| {
        let frame = &source.frames[index];
        !frame.mask.is_empty() && !frame.has_requested_hitbox()
    };
    for group in &mut groups {
        group.retain(needs_fitting);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

/// Frames that get one kind of shape.
struct Group<'a> {
    frames: Vec<&'a Frame>,
    /// Each frame against itself, unless it is too large to measure.
    duels: Vec<Option<Duel>>,
    /// The frames laid over each other and their pixels together, if one shape is to serve them all.
    shared: Option<(Stack, Mask)>,
    options: &'a ExportOptions,
}

impl<'a> Group<'a> {
    /// Fails for a frame that is too large to measure, if the kind is chosen by its error.
    fn new(frames: Vec<&'a Frame>, options: &'a ExportOptions) -> Result<Self> {
        if options.error_limit().is_some() {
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
        let shared = (options.per != Per::Frame).then(|| {
            let stack = Stack::new(frames.iter().copied(), |frame| {
                options.target.format().origin_of(frame, options)
            });
            // A shape within the union could lie outside every one of the frames.
            let pixels = if options.fit.fit == Fit::Inside {
                steadiest(&stack.masks)
            } else {
                stack.union_of(&stack.masks)
            };
            (stack, pixels)
        });
        Ok(Self {
            frames,
            duels,
            shared,
            options,
        })
    }

    fn choose(&self, kinds: &[ShapeKind]) -> Vec<Hitbox> {
        let (mut hitboxes, advice) = match (self.options.shape, self.options.error_limit()) {
            (Some(kind), _) => (self.fit(Form::of(kind)), None),
            (None, Some(limit)) => {
                let worst_error = |(_, hitboxes): &(ShapeKind, Vec<Hitbox>)| {
                    let errors = hitboxes.iter().map(|hitbox| hitbox.error.unwrap_or(1.0));
                    errors.fold(0.0, f64::max)
                };
                let candidates = kinds.iter().map(|&kind| (kind, self.fit(Form::of(kind))));
                let Some(chosen) = cheapest_within(candidates, worst_error, limit) else {
                    return Vec::new();
                };
                let advice = advice::by_max_error(chosen.0, worst_error(&chosen), limit);
                (chosen.1, Some(advice))
            }
            (None, None) => {
                let sample = match &self.shared {
                    Some((_, pixels)) => advice::sample([pixels]),
                    None => advice::sample(self.frames.iter().map(|frame| frame.as_seen())),
                };
                let advice = advice::advise(&sample, &advice::forms_of(kinds), &self.options.fit);
                (
                    advice
                        .as_ref()
                        .map(|advice| self.fit(advice.form))
                        .unwrap_or_default(),
                    advice,
                )
            }
        };
        for hitbox in &mut hitboxes {
            hitbox.reason = advice.as_ref().map(|advice| advice.reason.clone());
        }
        hitboxes
    }

    fn fit(&self, form: Form) -> Vec<Hitbox> {
        let adapt = self.options.target.format().adapt;
        let fit = |mask: &Mask| {
            Some(adapt(
                mask.fit_form(form, &self.options.fit)?,
                self.options.fit.fit,
            ))
        };
        let shared = self
            .shared
            .as_ref()
            .and_then(|(stack, pixels)| Some((stack, fit(pixels)?)));
        let hitbox = |(index, duel): (usize, &Option<Duel>)| {
            let shape = match &shared {
                Some((stack, shape)) => Some(stack.on_own_canvas(shape.clone(), index)),
                None => fit(&self.frames[index].mask),
            };
            let measurable = duel.as_ref().zip(shape.as_ref());
            let error = measurable.and_then(|(duel, shape)| duel.error(shape, Some(shape)).ok());
            Hitbox {
                shape,
                error,
                ..Hitbox::default()
            }
        };
        self.duels.par_iter().enumerate().map(hitbox).collect()
    }
}
