//! The bounds and the shapes of every frame in a batch. They serialise as `analyze --json` prints them.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::error::{Error, Warning, keep_errors};
use crate::files::paths;
use crate::geometry::{Compound, Shape, ShapeKind};
use crate::hitboxes::sliver_warning;
use crate::load::Batch;
use crate::mask::{Extremes, Mask, Region};
use crate::options::Colors;
use crate::parallel;
use crate::parallel::Progress;
use crate::source::{Grid, Layout, Source, Step};

/// The bounds of all the art in a batch, in input order.
#[derive(Default, Serialize)]
pub(crate) struct Analysis {
    pub(crate) sheets: Vec<SlicedSheet>,
    pub(crate) frames: Vec<FrameBounds>,
    pub(crate) animations: Vec<AnimationBounds>,
    /// The art itself, for a picture. It is kept only if the batch keeps colours.
    #[serde(skip)]
    pub(crate) sources: Vec<Source>,
    #[serde(skip)]
    pub(crate) warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) errors: Vec<Error>,
}

/// What is known of a [`Frame`] once its pixels are dropped.
#[derive(Serialize)]
pub(crate) struct FrameBounds {
    #[serde(serialize_with = "paths::lossy")]
    pub(crate) file: Arc<Path>,
    pub(crate) name: String,
    pub(crate) index: usize,
    pub(crate) size: (u32, u32),
    pub(crate) region: Region,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) image: Option<String>,
    /// How many are solid.
    pub(crate) pixels: u64,
    extremes: Option<Extremes>,
    #[serde(flatten)]
    pub(crate) shapes: ShapesByKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hitbox: Option<Compound>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) boxes: BTreeMap<String, Compound>,
}

/// The shapes that hold all of an animation's frames.
#[derive(Serialize)]
pub(crate) struct AnimationBounds {
    #[serde(serialize_with = "paths::lossy")]
    pub(crate) file: PathBuf,
    pub(crate) name: String,
    pub(crate) frames: Vec<usize>,
    steps: Vec<Step>,
    repeat: Option<NonZeroU32>,
    #[serde(flatten)]
    pub(crate) shapes: ShapesByKind,
    pub(crate) jump: u32,
}

/// An image that was sliced.
#[derive(Serialize)]
pub(crate) struct SlicedSheet {
    #[serde(serialize_with = "paths::lossy")]
    pub(crate) file: PathBuf,
    layout: &'static str,
    #[serde(flatten)]
    pub(crate) grid: Option<GridAndFlags>,
    pub(crate) confident: bool,
    runners_up: Vec<GridAndFlags>,
    #[serde(skip)]
    pub(crate) frames: usize,
}

#[derive(Serialize)]
pub(crate) struct GridAndFlags {
    #[serde(flatten)]
    pub(crate) grid: Grid,
    pub(crate) flags: String,
}

/// Each kind that was asked for. An empty frame has no shape of any.
pub(crate) struct ShapesByKind(Vec<(ShapeKind, Option<Shape>)>);

impl ShapesByKind {
    pub(crate) fn get(&self, kind: ShapeKind) -> Option<&Shape> {
        self.0.iter().find(|(other, _)| *other == kind)?.1.as_ref()
    }
}

impl Serialize for ShapesByKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(kind, shape)| (kind, shape)))
    }
}

impl Analysis {
    /// Reads the batch in parallel and fits `kinds`, calling `progress(file count)` as each file is done.
    pub(crate) fn new(batch: &Batch, kinds: &[ShapeKind], progress: Progress) -> Self {
        let results = batch.read(|source| {
            let mut analysis = Self::of_source(&source, kinds);
            if batch.loader.base.colors != Colors::Drop {
                analysis.sources.push(source);
            }
            progress(batch.size_hint());
            analysis
        });
        let mut all = Self::default();
        for one in keep_errors(results, &mut all.errors) {
            all.sheets.extend(one.sheets);
            all.frames.extend(one.frames);
            all.animations.extend(one.animations);
            all.sources.extend(one.sources);
            all.warnings.extend(one.warnings);
        }
        all
    }

    fn of_source(source: &Source, kinds: &[ShapeKind]) -> Self {
        let fit = source.options().fit_options();
        let fit_all = |mask: &Mask| {
            let shapes = kinds.iter().map(|&kind| (kind, mask.fit(kind, &fit)));
            ShapesByKind(shapes.collect())
        };
        let frames = parallel::map(&source.frames, |frame| FrameBounds {
            file: frame.file.clone(),
            name: frame.name.clone(),
            index: frame.index,
            size: frame.mask.size(),
            region: frame.region,
            image: frame.image.as_ref().map(|own| own.display().to_string()),
            pixels: frame.mask.count(),
            extremes: frame.mask.extremes(),
            shapes: fit_all(&frame.mask),
            hitbox: frame.hitbox().cloned(),
            boxes: frame.boxes().clone(),
        });
        let animations = parallel::map(&source.animations, |animation| AnimationBounds {
            file: source.file.clone(),
            name: animation.name.clone(),
            frames: animation.frames.clone(),
            steps: source.steps_of(animation),
            repeat: animation.repeat,
            shapes: fit_all(&source.union_of(animation)),
            jump: source.jump_of(animation),
        });
        let with_flags = |&grid: &Grid| GridAndFlags {
            grid,
            flags: grid.flags(),
        };
        let of_sheet = |layout: &Layout| SlicedSheet {
            file: source.file.clone(),
            layout: if layout.grid.is_some() {
                "grid"
            } else {
                "islands"
            },
            grid: layout.grid.as_ref().map(with_flags),
            confident: layout.confident,
            runners_up: layout.runners_up.iter().map(with_flags).collect(),
            frames: source.frames.len(),
        };
        let pairs = source.frames.iter().zip(&frames);
        let polygons =
            pairs.filter_map(|(frame, own)| Some((frame, own.shapes.get(ShapeKind::Polygon)?)));
        let mut warnings = source.warnings.clone();
        warnings.extend(sliver_warning(polygons));
        Self {
            sheets: source.layout.iter().map(of_sheet).collect(),
            animations,
            frames,
            warnings,
            ..Self::default()
        }
    }
}
