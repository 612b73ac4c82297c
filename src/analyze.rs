//! The bounds and the shapes of every frame in a batch.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Error, Result, Warning};
use crate::fit::FitOptions;
use crate::geometry::{Compound, Shape, ShapeKind};
use crate::input::Batch;
use crate::mask::{Extremes, Mask, Region};
use crate::source::{Animation, Colors, Frame, Layout, Source, Step};

/// What is known of a frame once its pixels are dropped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FrameBounds {
    /// As in [`Frame::file`].
    pub file: Arc<Path>,
    /// As in [`Frame::name`].
    pub name: String,
    /// As in [`Frame::index`].
    pub index: usize,
    /// The canvas's width and height.
    pub size: (u32, u32),
    /// As in [`Frame::region`].
    pub region: Region,
    /// As in [`Frame::image`].
    pub image: Option<Arc<Path>>,
    /// How many pixels are solid.
    pub pixels: u64,
    /// `None` for an empty frame.
    pub extremes: Option<Extremes>,
    /// One of each kind that was asked for, or none for an empty frame.
    pub shapes: Vec<Shape>,
    /// Its hitbox from a hitbox file, or the one that was picked by name.
    pub hitbox: Option<Compound>,
    /// As in [`Frame::boxes`], if it comes from a hitbox file or has slices.
    pub boxes: BTreeMap<String, Compound>,
}

/// The shapes that hold all of an animation's frames.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnimationBounds {
    /// Its source's file.
    pub file: PathBuf,
    /// Its name and its frames.
    pub animation: Animation,
    /// As in [`Source::steps_of`].
    pub steps: Vec<Step>,
    /// One of each kind that was asked for, or none if every frame is empty.
    pub shapes: Vec<Shape>,
    /// As in [`Source::jump_of`].
    pub jump: u32,
}

/// An image that was sliced.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SlicedSheet {
    /// Its source's file.
    pub file: PathBuf,
    /// How it was cut.
    pub layout: Layout,
    /// How many frames that made.
    pub frames: usize,
}

/// The bounds of all the art in a batch, in input order.
///
/// ```
/// use spritebounds::{Analysis, Batch, FitOptions, ReadOptions, ShapeKind};
///
/// let batch = Batch::find(&["samples/coin.png"], &ReadOptions::default());
/// let analysis = Analysis::new(&batch, &[ShapeKind::Circle], &FitOptions::default(), |_| {});
/// let coin = &analysis.frames[0];
/// assert!(coin.shapes[0].area() > coin.pixels as f64);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Analysis {
    /// The images that were sliced.
    pub sheets: Vec<SlicedSheet>,
    /// Every frame.
    pub frames: Vec<FrameBounds>,
    /// Every animation.
    pub animations: Vec<AnimationBounds>,
    /// The art itself, for a picture. It is kept only if the batch keeps colours.
    pub sources: Vec<Source>,
    /// What looks wrong in the art or in its shapes.
    pub warnings: Vec<Warning>,
    /// Files that could not be read.
    pub errors: Vec<Error>,
}

impl Analysis {
    /// Reads the batch in parallel and fits `kinds`, calling `progress(file count)` as each file is
    /// done.
    pub fn new(
        batch: &Batch,
        kinds: &[ShapeKind],
        fit: &FitOptions,
        progress: impl Fn(usize) + Sync,
    ) -> Self {
        let keeps_art = batch.options().colors != Colors::Drop;
        let results = batch.read(|source| {
            let fit = source.frames.first().map_or(fit, |frame| frame.fit_or(fit));
            let fit_all = |mask: &Mask| {
                kinds
                    .iter()
                    .filter_map(|&kind| mask.fit(kind, fit))
                    .collect()
            };
            let analysis = Self::of_source(&source, &fit_all);
            progress(batch.size_hint());
            let sources = Vec::from_iter(keeps_art.then_some(source));
            Ok(Self {
                sources,
                ..analysis?
            })
        });
        let mut all = Self::default();
        for result in results {
            match result.flatten() {
                Ok(analysis) => all.append(analysis),
                Err(error) => all.errors.push(error),
            }
        }
        all
    }

    fn of_source(source: &Source, fit_all: &(impl Fn(&Mask) -> Vec<Shape> + Sync)) -> Result<Self> {
        let of_frame = |frame: &Frame| {
            Ok(FrameBounds {
                file: frame.file.clone(),
                name: frame.name.clone(),
                index: frame.index,
                size: frame.mask.size(),
                region: frame.region,
                image: frame.image.clone(),
                pixels: frame.mask.count(),
                extremes: frame.mask.extremes(),
                shapes: fit_all(&frame.mask),
                hitbox: frame.requested_hitbox()?,
                boxes: frame.requested_boxes()?,
            })
        };
        let of_animation = |animation: &Animation| AnimationBounds {
            file: source.file.clone(),
            animation: animation.clone(),
            steps: source.steps_of(animation),
            shapes: fit_all(&source.union_of(animation)),
            jump: source.jump_of(animation),
        };
        let of_sheet = |layout: &Layout| SlicedSheet {
            file: source.file.clone(),
            layout: layout.clone(),
            frames: source.frames.len(),
        };
        let frames: Vec<Result<FrameBounds>> = source.frames.par_iter().map(of_frame).collect();
        let frames: Vec<FrameBounds> = frames.into_iter().collect::<Result<_>>()?;

        let fitted = source.frames.iter().zip(&frames);
        let shapes = fitted
            .flat_map(|(frame, bounds)| bounds.shapes.iter().map(move |shape| (frame, shape)));
        let mut warnings = source.warnings.clone();
        warnings.extend(Warning::of_slivers(shapes));
        Ok(Self {
            sheets: source.layout.iter().map(of_sheet).collect(),
            animations: source.animations.par_iter().map(of_animation).collect(),
            frames,
            warnings,
            ..Self::default()
        })
    }

    fn append(&mut self, other: Self) {
        self.sheets.extend(other.sheets);
        self.frames.extend(other.frames);
        self.animations.extend(other.animations);
        self.sources.extend(other.sources);
        self.warnings.extend(other.warnings);
    }
}
