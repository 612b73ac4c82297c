//! Fits some kinds of shape to a frame, and measures each against an opponent.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{Comparison, Measured};
use crate::accuracy::{AreaError, Duel};
use crate::advice::{self, Advice};
use crate::command::{self, Worn};
use crate::error::{Error, Result, Warning};
use crate::fit::{FitOptions, Form};
use crate::geometry::{Shape, ShapeKind};
use crate::source::{Frame, ReadOptions, Source};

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
    /// The same kind of shape as the one being judged. An opponent from a hitbox file has its
    /// stored hitbox.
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
    /// Those that may be recommended.
    forms: Vec<Form>,
    opponent_has: Wears,
    /// `None` if each frame is its own opponent.
    opponent: Option<Opponent>,
}

#[derive(Clone, Debug)]
struct Opponent {
    frame: Frame,
    /// Its stored hitbox, if it has that whatever is being judged.
    stored: Option<Shape>,
    /// Its shape of each of [`ShapeKind::ALL`], fitted when it is first needed.
    fitted: Vec<OnceLock<Option<Shape>>>,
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
            forms: advice::forms_of(ShapeKind::ALL),
            opponent_has,
            opponent: None,
        };
        if let Some(opponent) = opponent {
            Duel::check(&opponent.mask).map_err(|error| {
                error
                    .at(format!("the opponent \"{}\"", opponent.name))
                    .in_file(&opponent.file)
            })?;
            let stored = match opponent_has {
                Wears::Same => stored_shape_of_opponent(&opponent)?,
                _ => None,
            };
            let fitted = vec![OnceLock::new(); ShapeKind::ALL.len()];
            contest.opponent = Some(Opponent {
                frame: opponent,
                stored,
                fitted,
            });
        }
        Ok(contest)
    }

    /// Recommends only among these kinds. Otherwise any kind may be recommended, judged or not.
    pub fn advising_among(self, kinds: &[ShapeKind]) -> Self {
        Self {
            forms: advice::forms_of(kinds),
            ..self
        }
    }

    /// For each frame of `source`. The frames of an animation all get the same.
    pub(crate) fn advice_for(&self, source: &Source) -> Vec<Option<Advice>> {
        let groups = source.groups();
        let advise =
            |group: &Vec<usize>| self.advise(group.iter().map(|&frame| &source.frames[frame]));
        let of_groups: Vec<Option<Advice>> = groups.par_iter().map(advise).collect();
        let mut all = vec![None; source.frames.len()];
        for (group, advice) in groups.iter().zip(&of_groups) {
            for &frame in group {
                all[frame].clone_from(advice);
            }
        }
        all
    }

    /// A frame that is too large to judge gets none, and nor does one whose role has chosen.
    fn advise<'a>(&self, frames: impl Iterator<Item = &'a Frame>) -> Option<Advice> {
        let needs_advice =
            |frame: &&Frame| !frame.has_role_hitboxes() && Duel::check(&frame.mask).is_ok();
        let sample = advice::sample(frames.filter(needs_advice).map(Frame::as_seen));
        advice::advise(&sample, &self.forms, &self.fit)
    }
    /// The hitbox that the opponent has against `shape`.
    fn opponent_wears(&self, shape: &Shape, is_stored: bool) -> Worn {
        match (self.opponent_has, &self.opponent) {
            (Wears::Pixels, _) => Worn::Pixels,
            (Wears::Shape(kind), _) => Worn::Fitted(kind),
            (Wears::Same, None) if is_stored => Worn::Stored,
            (Wears::Same, Some(opponent)) if opponent.stored.is_some() => Worn::Stored,
            (Wears::Same, _) => Worn::Fitted(shape.kind()),
        }
    }

    /// That hitbox as a shape, or `None` for the opponent's pixels.
    fn opposing_shape(&self, frame: &Frame, shape: &Shape, is_stored: bool) -> Option<Shape> {
        match (self.opponent_wears(shape, is_stored), &self.opponent) {
            (Worn::Pixels, _) => None,
            (Worn::Stored, Some(opponent)) => opponent.stored.clone(),
            (Worn::Fitted(kind), Some(opponent)) => {
                let fit = || opponent.frame.mask.fit(kind, &self.fit);
                opponent.fitted[kind as usize].get_or_init(fit).clone()
            }
            (Worn::Fitted(kind), None) if is_stored || kind != shape.kind() => {
                frame.mask.fit(kind, frame.fit_or(&self.fit))
            }
            (_, None) => Some(shape.clone()),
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
    /// read with `read`. `None` if it has no false hit.
    pub fn reproduce(
        &self,
        frame: &Frame,
        measured: &Measured,
        read: &ReadOptions,
    ) -> Option<String> {
        self.command(frame, measured, measured.play.worst_offset?, read)
    }

    /// As [`Contest::reproduce`], for the worst missed hit.
    pub fn reproduce_missed(
        &self,
        frame: &Frame,
        measured: &Measured,
        read: &ReadOptions,
    ) -> Option<String> {
        self.command(frame, measured, measured.play.worst_missed_offset?, read)
    }

    fn command(
        &self,
        frame: &Frame,
        measured: &Measured,
        offset: [i32; 2],
        read: &ReadOptions,
    ) -> Option<String> {
        // A scene's sprites are one file each, so a role that went by several cannot be fitted there.
        let own = frame.read_or(read);
        let went_by_several_files =
            own.sprite.is_some() || (own.numbered_animations && frame.is_whole_file);
        if measured.is_stored && frame.has_role_hitboxes() && went_by_several_files {
            return None;
        }
        let ours = if measured.is_stored {
            Worn::Stored
        } else {
            Worn::Fitted(measured.shape.kind())
        };
        let theirs = self.opponent_wears(&measured.shape, measured.is_stored);
        Some(command::collide(
            [(frame, ours), (self.opponent(frame), theirs)],
            offset,
            read,
            frame.fit_or(&self.fit),
        ))
    }

    /// Fits and measures every shape, and the frame's stored hitbox. An empty frame gets none.
    /// Fails, by name, for an oversized frame and for a stored hitbox that makes no sense.
    pub fn judge(&self, frame: Frame) -> Result<Comparison> {
        let advice = self.advise([&frame].into_iter());
        self.judge_with(frame, advice)
    }

    /// As [`Contest::judge`], with the advice for the frame's whole animation.
    pub(crate) fn judge_with(&self, frame: Frame, advice: Option<Advice>) -> Result<Comparison> {
        let (stored, warning) = match frame.hitbox_named(frame.measured_name()) {
            Ok(stored) => (stored.and_then(|stored| stored.merged()), None),
            Err(error) if frame.has_requested_hitbox() => return Err(error),
            Err(error) => (None, Some(Warning::from_error(error, &*frame.file))),
        };
        if frame.mask.is_empty() {
            return Ok(Comparison {
                frame,
                true_hits: 0,
                shapes: Vec::new(),
                hitbox: None,
                advice: None,
                warning,
            });
        }
        let named = |error: Error| error.at_frame(&frame.name).in_file(frame.hitbox_file());
        let duel = Duel::new(&frame.mask, &self.opponent(&frame).mask).map_err(named)?;
        let measure = |shape: Shape, is_stored: bool| {
            let opposing = self.opposing_shape(&frame, &shape, is_stored);
            Ok(Measured {
                play: duel.measure(&shape, opposing.as_ref()).map_err(named)?,
                area: AreaError::measure(&frame.mask, &shape),
                shape,
                opposing,
                is_stored,
            })
        };
        let fitted = self
            .kinds
            .iter()
            .filter_map(|&kind| frame.mask.fit(kind, frame.fit_or(&self.fit)));
        let by_role = stored
            .as_ref()
            .filter(|_| frame.has_role_hitboxes())
            .map(|shape| {
                let role = frame.hitbox_name().unwrap_or_default();
                Advice::new(
                    Form::of(shape.kind()),
                    format!("It is the shape that suits the role \"{role}\"."),
                )
            });
        Ok(Comparison {
            advice: by_role.or(advice),
            true_hits: duel.true_hits(),
            shapes: fitted
                .map(|shape| measure(shape, false))
                .collect::<Result<_>>()?,
            hitbox: stored.map(|shape| measure(shape, true)).transpose()?,
            frame,
            warning,
        })
    }
}

/// `None` unless the user asked for it. Fails if the frame goes without.
fn stored_shape_of_opponent(opponent: &Frame) -> Result<Option<Shape>> {
    let Some(hitbox) = opponent.requested_hitbox()? else {
        return Ok(None);
    };
    let missing = || {
        let error = Error::invalid("it has no such hitbox, so nothing can hit it")
            .with_fix("pick another frame as the opponent");
        error
            .at_hitbox(&opponent.name, opponent.picked_name())
            .in_file(opponent.hitbox_file())
    };
    hitbox.merged().ok_or_else(missing).map(Some)
}
