//! Shapes with their errors: on one frame, and over many.

use crate::accuracy::{AreaError, PlayError};
use crate::fit::advice::cheapest_within;
use crate::geometry::{Shape, ShapeKind};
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
    /// Whether the shape is the frame's stored hitbox, and not a fitted one.
    pub is_stored: bool,
}

impl Measured {
    /// `hitbox` for a stored shape, and otherwise its kind: the name used in JSON.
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
    /// Its stored hitbox, if it has one. Several shapes are measured as one polygon.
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

    /// The stored hitbox if there is one, and then the fitted shapes.
    pub fn all(&self) -> impl Iterator<Item = &Measured> {
        self.hitbox.iter().chain(&self.shapes)
    }

    /// What a game would use: the stored hitbox, or else the best shape.
    pub fn in_use(&self) -> Option<&Measured> {
        self.hitbox.as_ref().or_else(|| self.best())
    }
    /// The fitted shape with the lowest error by play; a tie goes to the cheaper one.
    pub fn best(&self) -> Option<&Measured> {
        cheapest_within(&self.shapes, |measured| measured.play.error, 0.0)
    }

    /// The frames that are not empty, ranked by the px by which a player can see
    /// [`Comparison::in_use`] to be wrong, the most first.
    pub fn most_noticeable_first(all: &[Self]) -> Vec<&Self> {
        let distance = |each: &Self| each.in_use().map_or(0.0, |used| used.play.worst_distance());
        let mut ranked = Self::worst_first(all);
        ranked.order_by(|a, b| distance(b).total_cmp(&distance(a)));
        ranked
    }
    /// The frames that are not empty, the one whose best shape is worst first.
    pub fn worst_first(all: &[Self]) -> Vec<&Self> {
        let mut ranked: Vec<(f64, &Self)> = all
            .iter()
            .filter_map(|each| Some((each.best()?.play.error, each)))
            .collect();
        ranked.order_by(|(a_error, _), (b_error, _)| b_error.total_cmp(a_error));
        ranked.into_iter().map(|(_, each)| each).collect()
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
    /// The standing of `kind` in `all`.
    pub fn of(kind: ShapeKind, all: &[Comparison]) -> Self {
        let errors = all
            .iter()
            .filter_map(|each| Some(each.of(kind)?.play.error));
        let winners = all.iter().filter_map(Comparison::best);
        Self {
            median_error: median(errors.collect()),
            wins: winners.filter(|best| best.shape.kind() == kind).count(),
            recommended: all
                .iter()
                .flat_map(|each| &each.frame.advice)
                .filter(|advice| advice.kind == kind)
                .count(),
        }
    }

    /// The standing of the stored hitboxes in `all`, or `None` if there are none. One wins where no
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

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.order_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    let lower = values[(values.len() - 1) / 2];
    Some((upper + lower) / 2.0)
}
