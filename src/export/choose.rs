//! Chooses each frame's hitbox.

use rayon::prelude::*;

use super::{ExportOptions, Per};
use crate::accuracy::Duel;
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::geometry::{Shape, ShapeKind};
use crate::mask::Mask;
use crate::mask::islands::Sets;
use crate::source::{Frame, Source};
use crate::words;

/// The shape chosen for one frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hitbox {
    /// `None` for an empty frame.
    pub shape: Option<Shape>,
    /// Its error by play against itself; `None` for an empty frame, and for one too large to measure.
    pub error: Option<f64>,
}

/// A source with a hitbox for each frame.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fitted {
    /// The art. Its warnings include those about the shapes.
    pub source: Source,
    /// In the order of the source's frames.
    pub hitboxes: Vec<Hitbox>,
}

impl Fitted {
    pub(super) fn new(mut source: Source, options: &ExportOptions) -> Result<Self> {
        let groups = groups(&source);
        let choose = |group: &Vec<usize>| {
            choose(
                &group
                    .iter()
                    .map(|&index| &source.frames[index])
                    .collect::<Vec<_>>(),
                options,
            )
        };
        let mut hitboxes = vec![Hitbox::default(); source.frames.len()];
        for (group, chosen) in groups
            .iter()
            .zip(groups.par_iter().map(choose).collect::<Vec<_>>())
        {
            group
                .iter()
                .zip(chosen?)
                .for_each(|(&index, hitbox)| hitboxes[index] = hitbox);
        }
        let frames = || source.frames.iter().zip(&hitboxes);
        let over: Vec<_> = frames()
            .filter(|(_, hitbox)| options.shape.is_none() && hitbox.error > Some(options.max_error))
            .collect();
        let mut warnings = Vec::from_iter(Warning::of_slivers(
            frames().filter_map(|(frame, hitbox)| Some((frame, hitbox.shape.as_ref()?))),
        ));
        if let Some(worst) = over
            .iter()
            .filter_map(|(_, hitbox)| hitbox.error)
            .reduce(f64::max)
        {
            let cure = if options.target.shapes().len() > 2 {
                "try --fit balanced or more --max-vertices"
            } else {
                "try --fit balanced"
            };
            let (names, worst) = (
                list_names(over.iter().map(|(frame, _)| frame.name.as_str())),
                words::percent(worst),
            );
            let message = format!(
                "no shape is within --max-error {} for {names}, so the best was taken, at up to {worst}; {cure}",
                options.max_error
            );
            warnings.push(Warning::new(WarningKind::Shape, &source.file, message));
        }
        source.warnings.extend(warnings);
        Ok(Self { source, hitboxes })
    }

    /// Each frame with its hitbox.
    pub fn frames(&self) -> impl Iterator<Item = (&Frame, &Hitbox)> {
        self.source.frames.iter().zip(&self.hitboxes)
    }
}

impl Warning {
    /// A warning about those of one file's shapes that have pieces under 1 px thick, if any do.
    pub fn of_slivers<'a>(
        shapes: impl IntoIterator<Item = (&'a Frame, &'a Shape)>,
    ) -> Option<Self> {
        let has_slivers = |(_, shape): &(&Frame, &Shape)| matches!(shape, Shape::Polygon(polygon) if polygon.slivers() > 0);
        let frames: Vec<&Frame> = shapes
            .into_iter()
            .filter(has_slivers)
            .map(|(frame, _)| frame)
            .collect();
        let names = list_names(frames.iter().map(|frame| frame.name.as_str()));
        let message = format!(
            "thin art forces polygon pieces under 1 px thick in {names}, which an engine may drop; use a hull or fewer --max-vertices"
        );
        Some(Self::new(
            WarningKind::Sliver,
            &*frames.first()?.file,
            message,
        ))
    }
}

/// The frames that are not empty, those that share an animation together.
fn groups(source: &Source) -> Vec<Vec<usize>> {
    let mut sets = Sets::new(source.frames.len());
    for pair in source
        .animations
        .iter()
        .flat_map(|animation| animation.frames.windows(2))
    {
        sets.join(pair[0], pair[1]);
    }
    let mut groups = vec![Vec::new(); source.frames.len()];
    (0..groups.len())
        .filter(|&index| !source.frames[index].mask.is_empty())
        .for_each(|index| groups[sets.find(index)].push(index));
    groups.retain(|group| !group.is_empty());
    groups
}

/// One kind for the whole group, judged by its worst frame.
fn choose(frames: &[&Frame], options: &ExportOptions) -> Result<Vec<Hitbox>> {
    let duel = |frame: &&Frame| match Duel::new(&frame.mask, &frame.mask) {
        Err(error) if options.shape.is_none() => {
            let advised = Error::limit(format!("{error}, or name a --shape"));
            Err(advised
                .at(format!("frame \"{}\"", frame.name))
                .in_file(&frame.file))
        }
        duel => Ok(duel.ok()),
    };
    let duels = frames
        .par_iter()
        .map(duel)
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let union = (options.per == Per::Animation)
        .then(|| Mask::union(frames.iter().map(|frame| &frame.mask)));
    let try_kind = |kind: ShapeKind| -> Vec<Hitbox> {
        let stable = union
            .as_ref()
            .and_then(|union| union.fit(kind, &options.fit));
        let hitbox = |(frame, duel): (&&Frame, &Option<Duel>)| {
            let shape = stable
                .clone()
                .or_else(|| frame.mask.fit(kind, &options.fit));
            let play = duel
                .as_ref()
                .zip(shape.as_ref())
                .and_then(|(duel, shape)| duel.measure(shape, Some(shape)).ok());
            Hitbox {
                shape,
                error: play.map(|play| play.error),
            }
        };
        frames.par_iter().zip(&duels).map(hitbox).collect()
    };
    let mut best = (f64::INFINITY, Vec::new());
    for &kind in options
        .shape
        .as_ref()
        .map_or(options.target.shapes(), std::slice::from_ref)
    {
        let hitboxes = try_kind(kind);
        let worst = hitboxes
            .iter()
            .map(|hitbox| hitbox.error.unwrap_or(1.0))
            .fold(0.0, f64::max);
        if worst < best.0 {
            best = (worst, hitboxes);
        }
        if worst <= options.max_error {
            break;
        }
    }
    Ok(best.1)
}
