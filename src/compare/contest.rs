//! Fits some kinds of shape to a frame, and measures each against an opponent.

use std::sync::{Arc, Mutex};

use super::measures::{Comparison, Measured};
use crate::accuracy::Duel;
use crate::cache::locked;
use crate::error::{Context, Error, Result};
use crate::fit::{CircleKind, Fit, FitOptions};
use crate::geometry::{Compound, Shape, ShapeKind};
use crate::hitboxes::sliver_warning;
use crate::parallel;
use crate::source::{Frame, Source};

/// Which hitbox the opponent has while a frame's shapes are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpponentShape {
    /// Its own hitbox if it has one, and otherwise the kind of shape that is being judged.
    #[default]
    Same,
    /// This kind, whatever is being judged.
    Shape(ShapeKind),
    /// Its bare pixels.
    Pixels,
}

/// Which kinds of shape are fitted to a frame, and what they are tested against.
///
/// ```
/// use spritebounds::{Contest, OpponentShape, ReadOptions, ShapeKind, Source};
///
/// let contest = Contest::new(&[ShapeKind::Rect, ShapeKind::Capsule], None, OpponentShape::Same)?;
/// let sword = Source::read("samples/sword.png", &ReadOptions::default())?;
/// let comparison = contest.judge(&sword.frames[0])?;
/// assert_eq!(comparison.best().unwrap().shape.kind(), ShapeKind::Capsule);
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Contest {
    /// Cheapest first.
    pub(crate) kinds: Vec<ShapeKind>,
    opponent_has: OpponentShape,
    /// `None` if each frame is its own opponent.
    opponent: Option<Frame>,
    /// Whether each kind is also fitted as well as it can be, and the whole canvas is measured.
    pub(crate) has_best_fits: bool,
    /// The opponent's shapes, each fitted when it is first needed.
    opposing: Arc<Mutex<Vec<OpposingShape>>>,
}

type OpposingShape = ((ShapeKind, FitOptions), Option<Shape>);

impl Contest {
    /// Judges `kinds` against `opponent`, or each frame against itself. Fails for an empty or
    /// oversized opponent, and for one that goes without its hitbox.
    pub fn new(
        kinds: &[ShapeKind],
        opponent: Option<Frame>,
        opponent_has: OpponentShape,
    ) -> Result<Self> {
        let scaled = opponent.map(|frame| frame.at_game_scale().in_file(&frame.file));
        let opponent = scaled.transpose()?;
        if let Some(opponent) = &opponent {
            let place = format!("the opponent \"{}\"", opponent.name);
            let checked = Duel::check(&opponent.mask).map_err(|error| error.at(place));
            checked.in_file(&opponent.file)?;
            if opponent_has == OpponentShape::Same
                && opponent.hitbox().is_some_and(Compound::is_empty)
            {
                let error = Error::invalid("it has no such hitbox, so nothing can hit it")
                    .with_fix("pick another frame as the opponent");
                return Err(error
                    .at_hitbox(&opponent.name, opponent.hitbox_name())
                    .in_file(opponent.hitbox_file()));
            }
        }
        let mut ordered = ShapeKind::ALL.to_vec();
        ordered.retain(|kind| kinds.contains(kind));
        Ok(Self {
            kinds: ordered,
            opponent_has,
            opponent,
            has_best_fits: false,
            opposing: Arc::default(),
        })
    }

    /// The frame that `frame` is played against.
    pub(crate) fn opponent<'a>(&'a self, frame: &'a Frame) -> &'a Frame {
        self.opponent.as_ref().unwrap_or(frame)
    }

    pub(crate) fn opponent_name(&self) -> &str {
        self.opponent.as_ref().map_or("itself", |own| &own.name)
    }

    /// The kind that the opponent has against a shape, or `None` for its own hitbox or its pixels.
    pub(crate) fn opposing_kind(&self, kind: ShapeKind, is_hitbox: bool) -> Option<ShapeKind> {
        let has_own = self.opponent.as_ref().map_or(is_hitbox, |opponent| {
            opponent.hitbox().is_some() && (is_hitbox || has_chosen_hitbox(opponent))
        });
        match self.opponent_has {
            OpponentShape::Shape(other) => Some(other),
            OpponentShape::Same if !has_own => Some(kind),
            OpponentShape::Same | OpponentShape::Pixels => None,
        }
    }

    /// `None` for the opponent's pixels. `best_fit` is how `shape` was fitted, if not as the options say.
    fn opposing_shape(
        &self,
        frame: &Frame,
        shape: &Shape,
        is_hitbox: bool,
        best_fit: Option<FitOptions>,
    ) -> Option<Shape> {
        let fit = best_fit.unwrap_or(self.opponent(frame).options.fit_options());
        match (self.opposing_kind(shape.kind(), is_hitbox), &self.opponent) {
            _ if self.opponent_has == OpponentShape::Pixels => None,
            (None, Some(opponent)) => opponent.hitbox()?.merged(),
            (Some(kind), Some(opponent)) => {
                let mut known = locked(&self.opposing);
                if known.iter().all(|(key, _)| *key != (kind, fit)) {
                    known.push(((kind, fit), opponent.mask.fit(kind, &fit)));
                }
                known.iter().find(|(key, _)| *key == (kind, fit))?.1.clone()
            }
            (Some(kind), None) if is_hitbox || kind != shape.kind() => frame.mask.fit(kind, &fit),
            (_, None) => Some(shape.clone()),
        }
    }

    /// Fits and measures every kind, and the frame's hitbox if it has one. An
    /// empty frame gets none. Fails, by name, for an oversized frame.
    pub fn judge(&self, frame: &Frame) -> Result<Comparison> {
        self.judge_box(frame, None)
    }

    /// With the further hitbox called `slice` in place of one that nobody asked for.
    pub(crate) fn judge_box(&self, frame: &Frame, slice: Option<&String>) -> Result<Comparison> {
        self.compare(frame, slice)
            .map_err(|error| error.at_frame(&frame.name).in_file(frame.hitbox_file()))
    }

    fn compare(&self, frame: &Frame, slice: Option<&String>) -> Result<Comparison> {
        // Against itself a sprite's scale changes nothing.
        let frame = &match self.opponent {
            Some(_) => frame.at_game_scale()?,
            None => frame.clone(),
        };
        let (hitbox, hitbox_name) = match slice.filter(|_| !has_chosen_hitbox(frame)) {
            Some(name) => (frame.boxes().get(name), Some(name)),
            None => (frame.hitbox(), frame.options.hitbox.as_ref()),
        };
        let mut comparison = Comparison {
            frame: frame.clone(),
            true_hits: 0,
            shapes: Vec::new(),
            best_fits: Vec::new(),
            baseline: None,
            hitbox: None,
            hitbox_name: hitbox_name.cloned(),
        };
        if frame.mask.is_empty() {
            return Ok(comparison);
        }
        let duel = Duel::new(&frame.mask, &self.opponent(frame).mask)?;
        comparison.true_hits = duel.true_hits();
        for shape in self.kinds.iter().filter_map(|&kind| frame.fit(kind)) {
            let opposing = self.opposing_shape(frame, &shape, false, None);
            let bounding = Measured::new(&frame.mask, &duel, shape, opposing)?;
            if self.has_best_fits {
                comparison
                    .best_fits
                    .push(self.best_fit(frame, &duel, &bounding)?);
            }
            comparison.shapes.push(bounding);
        }
        if self.has_best_fits {
            comparison.baseline = Some(self.baseline(frame, &duel)?);
        }
        if let Some(shape) = hitbox.and_then(Compound::merged) {
            comparison.hitbox = Some(self.measure_hitbox(frame, &duel, shape)?);
        }
        Ok(comparison)
    }

    /// Of the ways to fit the kind that `bounding` has, the one with the least error.
    fn best_fit(&self, frame: &Frame, duel: &Duel, bounding: &Measured) -> Result<Measured> {
        let kind = bounding.shape.kind();
        let asked = frame.options.fit_options();
        let enclosing = FitOptions {
            fit: Fit::Enclose,
            circle: CircleKind::Min,
            inset: None,
            ..asked
        };
        let mut ways = vec![enclosing, enclosing.with_fit(Fit::Balanced)];
        if kind == ShapeKind::Circle {
            ways.push(enclosing.with_circle(CircleKind::Side));
        }
        let mut least_error = bounding.play.error;
        let mut winner = None;
        for fit in ways.into_iter().filter(|&fit| fit != asked) {
            let Some(shape) = frame.mask.fit(kind, &fit).filter(|_| least_error > 0.0) else {
                continue;
            };
            let opposing = self.opposing_shape(frame, &shape, false, Some(fit));
            let error = duel.error(&shape, opposing.as_ref())?;
            if error < least_error {
                least_error = error;
                winner = Some((fit, shape, opposing));
            }
        }
        let Some((fit, shape, opposing)) = winner else {
            return Ok(bounding.clone());
        };
        Ok(Measured {
            best_fit: Some(fit),
            ..Measured::new(&frame.mask, duel, shape, opposing)?
        })
    }

    /// An opponent that has no shape of its own is taken whole too.
    fn baseline(&self, frame: &Frame, duel: &Duel) -> Result<Measured> {
        let whole = |frame: &Frame| Shape::Rect(frame.canvas().into());
        let opposing = match self.opposing_kind(ShapeKind::Rect, false) {
            Some(_) if self.opponent_has == OpponentShape::Same => {
                Some(whole(self.opponent(frame)))
            }
            _ => {
                let rect = frame.fit(ShapeKind::Rect).unwrap_or(whole(frame));
                self.opposing_shape(frame, &rect, false, None)
            }
        };
        Measured::new(&frame.mask, duel, whole(frame), opposing)
    }

    /// To miss a glow is no fault of a hitbox that was made to leave it out.
    fn measure_hitbox(&self, frame: &Frame, duel: &Duel, shape: Shape) -> Result<Measured> {
        let opponent = self.opponent(frame);
        let opposing = self.opposing_shape(frame, &shape, true, None);
        let is_without_glow = frame.has_glow_outside(std::slice::from_ref(&shape))
            || opponent.has_glow_outside(opposing.as_slice());
        let measured = if is_without_glow {
            let duel = Duel::new(frame.visible(), opponent.visible())?;
            Measured::new(frame.visible(), &duel, shape, opposing)?
        } else {
            Measured::new(&frame.mask, duel, shape, opposing)?
        };
        Ok(Measured {
            is_stored: true,
            is_without_glow,
            ..measured
        })
    }

    /// Judges each frame in parallel, and adds what looks wrong in their shapes to the warnings.
    pub(crate) fn judge_source(
        &self,
        source: &mut Source,
        frame_done: &(dyn Fn() + Sync),
    ) -> Vec<Result<Comparison>> {
        let results = parallel::map(&source.frames, |frame| {
            let comparison = self.judge_box(frame, only_slice(source));
            frame_done();
            comparison
        });
        let shapes = results.iter().flatten().flat_map(|each| {
            each.shapes
                .iter()
                .map(|measured| (&each.frame, &measured.shape))
        });
        source.warnings.extend(sliver_warning(shapes));
        results
    }
}

/// A file's only slice is measured without being picked.
pub(crate) fn only_slice(source: &Source) -> Option<&String> {
    source
        .hitbox_names
        .first()
        .filter(|&name| source.hitbox_names.len() == 1 && source.slice_names.contains(name))
}

/// Whether its hitbox is a stored one or was asked for, and is not merely the one that it would get.
fn has_chosen_hitbox(frame: &Frame) -> bool {
    !frame.is_fitted() || frame.options.roles.is_asked_for()
}
