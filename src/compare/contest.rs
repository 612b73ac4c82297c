//! Fits some kinds of shape to a frame, and measures each against an opponent.

use super::{Comparison, Measured};
use crate::accuracy::{AreaError, Duel};
use crate::command;
use crate::error::{Error, Result};
use crate::fit::{Fit, FitOptions};
use crate::geometry::{Shape, ShapeKind};
use crate::source::{Frame, ReadOptions};

/// Which hitbox the opponent has while a frame's shapes are measured.
///
/// ```
/// use spritebounds::{Contest, FitOptions, ShapeKind, Wears};
///
/// // Every kind of shape is measured against an opponent with a round hitbox.
/// let opponent_has = Wears::Shape(ShapeKind::Circle);
/// let contest = Contest::new(ShapeKind::ALL, &FitOptions::default(), None, opponent_has)?;
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[doc(alias = "OpponentShape", alias = "against_shape")]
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

/// The settings for comparing hitboxes: which kinds are fitted, and what they are tested against.
///
/// ```
/// use spritebounds::{Contest, FitOptions, ReadOptions, ShapeKind, Source, Wears};
///
/// let kinds = [ShapeKind::Rect, ShapeKind::Capsule];
/// let contest = Contest::new(&kinds, &FitOptions::default(), None, Wears::Same)?;
/// let mut sword = Source::read("samples/sword.png", &ReadOptions::default())?;
/// let comparison = contest.judge(sword.frames.remove(0))?;
/// assert_eq!(comparison.best().unwrap().shape.kind(), ShapeKind::Capsule);
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[doc(alias = "CompareOptions", alias = "Comparer")]
#[derive(Clone, Debug)]
pub struct Contest {
    kinds: Vec<ShapeKind>,
    fit: FitOptions,
    opponent_has: Wears,
    /// `None` if each frame is its own opponent.
    opponent: Option<Opponent>,
}

#[derive(Clone, Debug)]
struct Opponent {
    frame: Frame,
    /// Its shape against each of the kinds.
    shapes: Vec<Option<Shape>>,
}

impl Contest {
    /// Judges `kinds` against `opponent`, or each frame against itself. Fails for an empty or
    /// oversized opponent.
    pub fn new(
        kinds: &[ShapeKind],
        fit: &FitOptions,
        opponent: Option<Frame>,
        opponent_has: Wears,
    ) -> Result<Self> {
        let kinds = ShapeKind::ALL
            .iter()
            .copied()
            .filter(|kind| kinds.contains(kind))
            .collect();
        let mut contest = Self {
            kinds,
            fit: *fit,
            opponent_has,
            opponent: None,
        };
        if let Some(opponent) = opponent {
            Duel::check(&opponent.mask).map_err(|error| {
                error
                    .at(format!("the opponent \"{}\"", opponent.name))
                    .in_file(&opponent.file)
            })?;
            let shapes = contest.opposing_shapes(&opponent, |kind| opponent.mask.fit(kind, fit));
            contest.opponent = Some(Opponent {
                frame: opponent,
                shapes,
            });
        }
        Ok(contest)
    }

    /// The opponent's shape against each kind, or `None` for its pixels. `of_kind` gives its own
    /// fitted shape of a kind.
    fn opposing_shapes(
        &self,
        opponent: &Frame,
        of_kind: impl Fn(ShapeKind) -> Option<Shape>,
    ) -> Vec<Option<Shape>> {
        match self.opponent_has {
            Wears::Same => self.kinds.iter().map(|&kind| of_kind(kind)).collect(),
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
            .map_or(frame, |opponent| &opponent.frame)
    }

    /// The `collide` command line that shows the worst false hit of `measured`, whose frame was
    /// read with `read`.
    ///
    /// `None` if it has no false hit, or if `collide` cannot test those shapes.
    pub fn reproduce(
        &self,
        frame: &Frame,
        measured: &Measured,
        read: &ReadOptions,
    ) -> Option<String> {
        let kind = measured.shape.kind();
        // `collide` tests enclosing rects and circles, each against its own kind.
        let is_testable = matches!(kind, ShapeKind::Rect | ShapeKind::Circle)
            && self.fit.fit == Fit::Enclose
            && measured.opposing.as_ref().map(Shape::kind) == Some(kind);
        let offset = measured.play.worst_offset?;
        is_testable.then(|| command::collide(frame, self.opponent(frame), offset, read, &self.fit))
    }

    /// Fits and measures every shape. An empty frame gets none. Fails, by name, for an oversized
    /// frame.
    pub fn judge(&self, frame: Frame) -> Result<Comparison> {
        if frame.mask.is_empty() {
            return Ok(Comparison {
                frame,
                true_hits: 0,
                shapes: Vec::new(),
            });
        }
        let named = |error: Error| error.at_frame(&frame.name).in_file(&frame.file);
        let duel = Duel::new(&frame.mask, &self.opponent(&frame).mask).map_err(named)?;
        let fitted: Vec<Shape> = self
            .kinds
            .iter()
            .filter_map(|&kind| frame.mask.fit(kind, &self.fit))
            .collect();
        let opposing = match &self.opponent {
            Some(opponent) => opponent.shapes.clone(),
            None => self.opposing_shapes(&frame, |kind| {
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
