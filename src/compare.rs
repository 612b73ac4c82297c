//! Every measure of some shapes on one frame, and what a batch of them comes to.

use crate::accuracy::{AreaError, Duel, PlayError};
use crate::command;
use crate::error::Result;
use crate::fit::{Fit, FitOptions};
use crate::geometry::{Shape, ShapeKind};
use crate::source::{Frame, ReadOptions};

/// What an opponent wears.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wears {
    /// The same kind of shape as the one being judged.
    #[default]
    Same,
    /// This kind, whatever is being judged.
    Shape(ShapeKind),
    /// Its bare pixels.
    Pixels,
}

/// Which shapes are judged, and against whom.
#[derive(Clone, Debug)]
pub struct Contest {
    kinds: Vec<ShapeKind>,
    fit: FitOptions,
    wears: Wears,
    /// With its shape against each of `kinds`.
    opponent: Option<(Frame, Vec<Option<Shape>>)>,
}

impl Contest {
    /// Judges `kinds` against `opponent`, or each frame against itself. Fails for an empty or oversized opponent.
    pub fn new(
        kinds: &[ShapeKind],
        fit: &FitOptions,
        opponent: Option<Frame>,
        wears: Wears,
    ) -> Result<Self> {
        let kinds = ShapeKind::ALL
            .iter()
            .copied()
            .filter(|kind| kinds.contains(kind))
            .collect();
        let mut contest = Self {
            kinds,
            fit: *fit,
            wears,
            opponent: None,
        };
        if let Some(opponent) = opponent {
            Duel::check(&opponent.mask).map_err(|error| {
                error
                    .at(format!("the opponent \"{}\"", opponent.name))
                    .in_file(&opponent.file)
            })?;
            let shapes = contest.worn_by(&opponent, |kind| opponent.mask.fit(kind, fit));
            contest.opponent = Some((opponent, shapes));
        }
        Ok(contest)
    }

    fn worn_by(
        &self,
        opponent: &Frame,
        same: impl Fn(ShapeKind) -> Option<Shape>,
    ) -> Vec<Option<Shape>> {
        match self.wears {
            Wears::Same => self.kinds.iter().map(|&kind| same(kind)).collect(),
            Wears::Shape(kind) => vec![opponent.mask.fit(kind, &self.fit); self.kinds.len()],
            Wears::Pixels => vec![None; self.kinds.len()],
        }
    }

    /// The kinds that are judged, cheapest first.
    pub fn kinds(&self) -> &[ShapeKind] {
        &self.kinds
    }

    /// The frame that `frame` is played against.
    pub fn opponent<'a>(&'a self, frame: &'a Frame) -> &'a Frame {
        self.opponent
            .as_ref()
            .map_or(frame, |(opponent, _)| opponent)
    }

    /// The `collide` command line that shows the worst false hit of `measured`, whose frame was read with `read`.
    ///
    /// `None` if it has no false hit, or if `collide` cannot test those shapes.
    pub fn reproduce(
        &self,
        frame: &Frame,
        measured: &Measured,
        read: &ReadOptions,
    ) -> Option<String> {
        let kind = measured.shape.kind();
        let testable =
            matches!(kind, ShapeKind::Rect | ShapeKind::Circle) && self.fit.fit == Fit::Enclose;
        let offset = measured
            .play
            .worst_offset
            .filter(|_| testable && measured.opposing.as_ref().map(Shape::kind) == Some(kind))?;
        Some(command::collide(
            frame,
            self.opponent(frame),
            offset,
            read,
            &self.fit,
        ))
    }

    /// Fits and measures every shape. An empty frame gets none. Fails, by name, for an oversized frame.
    pub fn judge(&self, frame: Frame) -> Result<Comparison> {
        if frame.mask.is_empty() {
            return Ok(Comparison {
                frame,
                true_hits: 0,
                shapes: Vec::new(),
            });
        }
        let named = |error: crate::Error| {
            error
                .at(format!("frame \"{}\"", frame.name))
                .in_file(&frame.file)
        };
        let duel = Duel::new(&frame.mask, &self.opponent(&frame).mask).map_err(named)?;
        let fitted: Vec<Shape> = self
            .kinds
            .iter()
            .filter_map(|&kind| frame.mask.fit(kind, &self.fit))
            .collect();
        let opposing = match &self.opponent {
            Some((_, shapes)) => shapes.clone(),
            None => self.worn_by(&frame, |kind| {
                fitted.iter().find(|shape| shape.kind() == kind).cloned()
            }),
        };
        let measure = |(shape, opposing): (Shape, Option<Shape>)| {
            let play = duel.measure(&shape, opposing.as_ref()).map_err(named)?;
            Ok(Measured {
                area: AreaError::measure(&frame.mask, &shape),
                play,
                shape,
                opposing,
            })
        };
        let shapes = fitted
            .into_iter()
            .zip(opposing)
            .map(measure)
            .collect::<Result<_>>()?;
        Ok(Comparison {
            true_hits: duel.true_hits(),
            shapes,
            frame,
        })
    }
}

/// One shape on one frame, with its errors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measured {
    /// The shape.
    pub shape: Shape,
    /// What the opponent wore; `None` for its bare pixels.
    pub opposing: Option<Shape>,
    /// The error by area.
    pub area: AreaError,
    /// The error by play.
    pub play: PlayError,
}

/// One frame's shapes, measured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The frame.
    pub frame: Frame,
    /// At how many offsets its pixels hit the opponent's.
    pub true_hits: u64,
    /// Cheapest first; none for an empty frame.
    pub shapes: Vec<Measured>,
}

impl Comparison {
    /// The measures of one kind of shape.
    pub fn of(&self, kind: ShapeKind) -> Option<&Measured> {
        self.shapes
            .iter()
            .find(|measured| measured.shape.kind() == kind)
    }

    /// The shape with the lowest error by play; a tie goes to the cheaper one.
    pub fn best(&self) -> Option<&Measured> {
        self.shapes
            .iter()
            .min_by(|a, b| a.play.error.total_cmp(&b.play.error))
    }

    /// The frames that are not empty, the one whose best shape is worst first.
    pub fn worst_first(all: &[Self]) -> Vec<&Self> {
        let mut ranked: Vec<(f64, &Self)> = all
            .iter()
            .filter_map(|each| Some((each.best()?.play.error, each)))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, each)| each).collect()
    }
}

/// How one kind of shape fares over a batch, empty frames aside.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The median error by play, or `None` if every frame is empty.
    pub median_error: Option<f64>,
    /// On how many frames it is the best.
    pub wins: usize,
}

impl Standing {
    /// The standing of `kind` in `all`.
    pub fn of(kind: ShapeKind, all: &[Comparison]) -> Self {
        let mut errors: Vec<f64> = all
            .iter()
            .filter_map(|each| Some(each.of(kind)?.play.error))
            .collect();
        errors.sort_by(f64::total_cmp);
        Self {
            median_error: errors
                .get(errors.len() / 2)
                .map(|upper| (upper + errors[(errors.len() - 1) / 2]) / 2.0),
            wins: all
                .iter()
                .filter_map(Comparison::best)
                .filter(|best| best.shape.kind() == kind)
                .count(),
        }
    }
}
