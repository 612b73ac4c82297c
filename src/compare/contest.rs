//! Fits some kinds of shape to a frame, and measures each against an opponent.

use std::sync::OnceLock;

use super::measures::{Comparison, Measured};
use crate::accuracy::{AreaError, Duel};
use crate::error::{Error, Result};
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
    /// The opponent's shape of each of [`ShapeKind::ALL`], fitted when it is first needed.
    opposing: Vec<OnceLock<Option<Shape>>>,
}

impl Contest {
    /// Judges `kinds` against `opponent`, or each frame against itself. Fails for an empty or
    /// oversized opponent, and for one that goes without its hitbox.
    pub fn new(
        kinds: &[ShapeKind],
        opponent: Option<Frame>,
        opponent_has: OpponentShape,
    ) -> Result<Self> {
        if let Some(opponent) = &opponent {
            Duel::check(&opponent.mask).map_err(|error| {
                error
                    .at(format!("the opponent \"{}\"", opponent.name))
                    .in_file(&opponent.file)
            })?;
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
            opposing: vec![OnceLock::new(); ShapeKind::ALL.len()],
        })
    }

    /// The frame that `frame` is played against.
    pub(crate) fn opponent<'a>(&'a self, frame: &'a Frame) -> &'a Frame {
        self.opponent.as_ref().unwrap_or(frame)
    }

    /// The kind that the opponent has against a shape, or `None` for its own hitbox or its pixels.
    pub(crate) fn opposing_kind(&self, kind: ShapeKind, is_hitbox: bool) -> Option<ShapeKind> {
        let has_own = self
            .opponent
            .as_ref()
            .map_or(is_hitbox, |opponent| opponent.hitbox().is_some());
        match self.opponent_has {
            OpponentShape::Shape(other) => Some(other),
            OpponentShape::Same if !has_own => Some(kind),
            OpponentShape::Same | OpponentShape::Pixels => None,
        }
    }

    /// `None` for the opponent's pixels.
    fn opposing_shape(&self, frame: &Frame, shape: &Shape, is_hitbox: bool) -> Option<Shape> {
        match (self.opposing_kind(shape.kind(), is_hitbox), &self.opponent) {
            _ if self.opponent_has == OpponentShape::Pixels => None,
            (None, Some(opponent)) => opponent.hitbox()?.merged(),
            (Some(kind), Some(opponent)) => self.opposing[kind as usize]
                .get_or_init(|| opponent.fit(kind))
                .clone(),
            (Some(kind), None) if is_hitbox || kind != shape.kind() => frame.fit(kind),
            (_, None) => Some(shape.clone()),
        }
    }

    /// Fits and measures every kind, and the frame's hitbox if it is stored or was asked for. An
    /// empty frame gets none. Fails, by name, for an oversized frame.
    pub fn judge(&self, frame: &Frame) -> Result<Comparison> {
        self.judge_box(frame, None)
    }

    /// With the further hitbox called `slice` in place of one that nobody asked for.
    pub(crate) fn judge_box(&self, frame: &Frame, slice: Option<&String>) -> Result<Comparison> {
        let is_shown = !frame.is_fitted() || frame.options.roles.is_asked_for();
        let (hitbox, hitbox_name) = match slice.filter(|_| !is_shown) {
            Some(name) => (frame.boxes().get(name), Some(name)),
            None => (
                frame.hitbox().filter(|_| is_shown),
                frame.options.hitbox.as_ref(),
            ),
        };
        let mut comparison = Comparison {
            frame: frame.clone(),
            true_hits: 0,
            shapes: Vec::new(),
            hitbox: None,
            hitbox_name: hitbox_name.cloned(),
        };
        if frame.mask.is_empty() {
            return Ok(comparison);
        }
        let named = |error: Error| error.at_frame(&frame.name).in_file(frame.hitbox_file());
        let duel = Duel::new(&frame.mask, &self.opponent(frame).mask).map_err(named)?;
        let measure = |shape: Shape, is_stored: bool| {
            let opposing = self.opposing_shape(frame, &shape, is_stored);
            Ok(Measured {
                play: duel.measure(&shape, opposing.as_ref()).map_err(named)?,
                area: AreaError::measure(&frame.mask, &shape),
                shape,
                opposing,
                is_stored,
            })
        };
        comparison.true_hits = duel.true_hits();
        for shape in self.kinds.iter().filter_map(|&kind| frame.fit(kind)) {
            comparison.shapes.push(measure(shape, false)?);
        }
        comparison.hitbox = hitbox
            .and_then(Compound::merged)
            .map(|shape| measure(shape, true))
            .transpose()?;
        Ok(comparison)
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
