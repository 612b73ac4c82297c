//! Shapes with their errors: on one frame, and over many.

use itertools::Itertools;

use crate::accuracy::{AreaError, Duel, PlayError};
use crate::error::Result;
use crate::fit::advice::cheapest_within;
use crate::fit::{Fit, FitOptions};
use crate::geometry::{Shape, ShapeKind};
use crate::mask::{Mask, Region};
use crate::sorting::Sorting;
use crate::source::Frame;

/// One shape on one frame, with its errors.
#[derive(Clone, Debug)]
pub struct Measured {
    /// The shape.
    pub shape: Shape,
    /// The opponent's shape; `None` for its bare pixels.
    pub opposing: Option<Shape>,
    /// The error by area.
    pub area: AreaError,
    /// The error by play.
    pub play: PlayError,
    /// Whether the shape is the frame's hitbox, and not one of the kinds that were asked for.
    pub is_stored: bool,
    /// How it was fitted, if it is the best fit of its kind.
    pub(crate) best_fit: Option<FitOptions>,
    /// Whether it was measured on the visible pixels alone, since it leaves out a glow.
    pub(crate) is_without_glow: bool,
}

impl Measured {
    pub(super) fn new(
        art: &Mask,
        duel: &Duel,
        shape: Shape,
        opposing: Option<Shape>,
    ) -> Result<Self> {
        Ok(Self {
            play: duel.measure(&shape, opposing.as_ref())?,
            area: AreaError::measure(art, &shape),
            shape,
            opposing,
            is_stored: false,
            best_fit: None,
            is_without_glow: false,
        })
    }

    /// `hitbox` for the hitbox, and otherwise its kind: the name used in JSON.
    pub fn name(&self) -> &'static str {
        if self.is_stored {
            "hitbox"
        } else {
            self.shape.kind().name()
        }
    }
}

/// One frame's shapes, measured.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The frame.
    pub frame: Frame,
    /// At how many offsets its pixels hit the opponent's.
    pub true_hits: u64,
    /// Cheapest first; none for an empty frame.
    pub shapes: Vec<Measured>,
    /// For each of those kinds, the fit with the least error, if the contest looks for them.
    pub(crate) best_fits: Vec<Measured>,
    /// The rect of the whole canvas, on the same terms.
    pub(crate) baseline: Option<Measured>,
    /// Its hitbox, if it has one. Several shapes are measured as one polygon.
    pub hitbox: Option<Measured>,
    /// That hitbox's name, if it is not the frame's first.
    pub(crate) hitbox_name: Option<String>,
}

impl Comparison {
    /// The measures of one kind of shape.
    pub fn of(&self, kind: ShapeKind) -> Option<&Measured> {
        self.shapes
            .iter()
            .find(|measured| measured.shape.kind() == kind)
    }

    /// The hitbox if there is one, and then the fitted shapes.
    pub fn all(&self) -> impl Iterator<Item = &Measured> {
        self.hitbox.iter().chain(&self.shapes)
    }

    /// What a game would use: the hitbox, or else the best shape.
    pub fn in_use(&self) -> Option<&Measured> {
        self.hitbox.as_ref().or_else(|| self.best())
    }

    /// The fitted shape with the lowest error by play; a tie goes to the cheaper one.
    pub fn best(&self) -> Option<&Measured> {
        least_wrong(&self.shapes)
    }

    /// How plainly a player would see [`Comparison::in_use`] to be wrong: its widest gap or its deepest
    /// miss, as a share of the art's longer side. Nobody sees the first px.
    pub(crate) fn badness(&self) -> f64 {
        let Region { w, h, .. } = self.frame.mask.bounds();
        let distance = self.in_use().map_or(0.0, |used| used.play.worst_distance());
        (distance - 1.0).max(0.0) / f64::from(w.max(h).max(1))
    }

    /// The frames that are not empty. The one whose hitbox is off by the most, for its size, comes first.
    pub fn worst_first(all: &[Self]) -> Vec<&Self> {
        let error = |each: &Self| each.in_use().map_or(0.0, |used| used.play.error);
        let mut ranked: Vec<&Self> = all.iter().filter(|each| each.in_use().is_some()).collect();
        ranked.order_by(|a, b| {
            b.badness()
                .total_cmp(&a.badness())
                .then(error(b).total_cmp(&error(a)))
        });
        ranked
    }
}

/// How one kind of shape fares over a batch, empty frames aside.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Standing {
    /// The median error by play, or `None` if every frame is empty.
    pub median_error: Option<f64>,
    /// On how many frames it is the best.
    pub wins: usize,
    /// On how many frames it is recommended.
    pub recommended: usize,
}

impl Standing {
    /// Its standing against the other kinds in one of the two contests.
    pub(crate) fn among(kind: ShapeKind, all: &[Comparison], rivals: Rivals) -> Self {
        let is_it = |measured: &&Measured| measured.shape.kind() == kind;
        let of_kind = all.iter().flat_map(rivals).filter(is_it);
        let errors = of_kind.map(|measured| measured.play.error);
        let winners = all.iter().filter_map(|each| least_wrong(rivals(each)));
        let hitboxes = all.iter().flat_map(|each| &each.frame.advice);
        Self {
            median_error: median(errors.collect()),
            wins: winners.filter(is_it).count(),
            recommended: hitboxes.filter(|advice| advice.kind == kind).count(),
        }
    }

    /// The standing of the hitboxes in `all`, or `None` if there are none. One wins where no
    /// fitted shape has a lower error.
    pub fn of_stored(all: &[Comparison]) -> Option<Self> {
        let error = |each: &Comparison| Some(each.hitbox.as_ref()?.play.error);
        let wins = |each: &&Comparison| {
            error(each).is_some_and(|own| each.shapes.iter().all(|fitted| own <= fitted.play.error))
        };
        let median_error = median(all.iter().filter_map(error).collect())?;
        Some(Self {
            median_error: Some(median_error),
            wins: all.iter().filter(wins).count(),
            recommended: 0,
        })
    }
}

/// Picks a frame's bounding shapes, or its best fits.
pub(crate) type Rivals = fn(&Comparison) -> &[Measured];

/// A tie goes to the first.
fn least_wrong(shapes: &[Measured]) -> Option<&Measured> {
    cheapest_within(shapes, |measured| measured.play.error, 0.0)
}

/// The median error of the whole canvas as a hitbox.
pub(crate) fn baseline_error(all: &[Comparison]) -> Option<f64> {
    let baselines = all.iter().flat_map(|each| &each.baseline);
    median(baselines.map(|measured| measured.play.error).collect())
}

/// The two contests, each with what its shapes are called.
pub(crate) fn contests(all: &[Comparison]) -> [(&'static str, Rivals); 2] {
    let name = match all.first().map(|each| each.frame.options.fit_options().fit) {
        None | Some(Fit::Enclose) => "bounding",
        Some(other) => other.name(),
    };
    [
        (name, |each| &each.shapes),
        ("best-fit", |each| &each.best_fits),
    ]
}

pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.order_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    let lower = values[(values.len() - 1) / 2];
    Some((upper + lower) / 2.0)
}

/// How many there are of each kind that there is, the cheapest first.
pub(crate) fn kind_counts(
    kinds: impl Iterator<Item = ShapeKind>,
) -> impl Iterator<Item = (ShapeKind, usize)> {
    kinds.counts().into_iter().sorted()
}

/// The same in words, such as `3 rect, 1 circle`.
pub(crate) fn kind_tally(kinds: impl Iterator<Item = ShapeKind>) -> String {
    let describe = |(kind, found)| format!("{found} {kind}");
    kind_counts(kinds).map(describe).join(", ")
}

pub(crate) fn hitbox_kinds(all: &[Comparison]) -> String {
    let hitboxes = all.iter().flat_map(|each| &each.hitbox);
    kind_tally(hitboxes.map(|each| each.shape.kind()))
}
