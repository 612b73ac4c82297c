//! Error by play: counts over every whole-pixel offset of one sprite against another.

use std::collections::HashMap;

use serde::Serialize;

use super::{Gaps, OffsetSet};
use crate::error::{Error, Result};
use crate::geometry::rounded::Rounded;
use crate::geometry::{Rect, Shape};
use crate::limits::MAX_PLAY_SIDE;
use crate::mask::{Mask, Runs};
use crate::words::{number, percent};

/// How often a shape decides a collision wrongly.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlayError {
    /// Offsets where the shapes overlap. Touching does not count.
    pub hits: u64,
    /// Those of `hits` that the pixels deny.
    pub false_hits: u64,
    /// Real hits that the shapes fail to report.
    pub missed_hits: u64,
    /// The false and missed hits, as a share of all offsets where shapes or pixels hit.
    pub error: f64,
    /// The widest distance in px between the sprites while their shapes overlap.
    pub worst_gap: f64,
    /// Where the opponent's canvas lies at the worst false hit, if there is a false hit.
    pub worst_offset: Option<[i32; 2]>,
}

impl std::fmt::Display for PlayError {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let share = |part: u64, whole: u64| percent(part as f64 / whole as f64);
        let gap = number(self.worst_gap, usize::from(self.worst_gap < 10.0));
        match self.false_hits {
            0 => write!(out, "none of its hits is false")?,
            some if self.worst_gap == 0.0 => write!(
                out,
                "{} of its hits are false, with the sprites touching",
                share(some, self.hits)
            )?,
            some => write!(
                out,
                "{} of its hits are false, from up to {gap} px away",
                share(some, self.hits)
            )?,
        }
        match self.missed_hits {
            0 => Ok(()),
            some => write!(
                out,
                "; it misses {} of the real hits",
                share(some, self.hits - self.false_hits + some)
            ),
        }
    }
}

/// A frame and an opponent, with every offset at which their pixels hit.
///
/// ```
/// use spritebounds::{Duel, FitOptions, Mask, ShapeKind};
///
/// let wedge = Mask::from_fn(32, 32, |x, y| x <= y);
/// let rect = wedge.fit(ShapeKind::Rect, &FitOptions::default()).unwrap();
/// let play = Duel::new(&wedge, &wedge)?.measure(&rect, Some(&rect))?;
/// assert_eq!((play.hits, play.false_hits), (63 * 63, 31 * 32));
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Duel {
    opponent: Mask,
    hits: OffsetSet,
}

impl Duel {
    /// Fails if either mask is empty, or over 4096 px a side.
    pub fn new(frame: &Mask, opponent: &Mask) -> Result<Self> {
        Self::check(frame)?;
        Self::check(opponent)?;
        Ok(Self {
            opponent: opponent.clone(),
            hits: OffsetSet::of_pixels(frame, opponent),
        })
    }

    /// Whether `mask` can take part in a duel.
    pub fn check(mask: &Mask) -> Result<()> {
        let (width, height) = mask.size();
        match mask.rect() {
            None => Err(Error::invalid(
                "it has no solid pixel, so nothing can hit it; pick another frame or lower --threshold",
            )),
            Some(_) if width.max(height) > MAX_PLAY_SIDE => Err(Error::limit(format!(
                "it is {width}x{height}, past the limit of {MAX_PLAY_SIDE} px a side for error by play; slice it with --grid or shrink it"
            ))),
            Some(_) => Ok(()),
        }
    }

    /// At how many offsets the pixels hit.
    pub fn true_hits(&self) -> u64 {
        self.hits.bits.count()
    }

    /// The error when the frame wears `shape` and the opponent wears `opposing`, or its bare pixels if that is `None`.
    ///
    /// Fails for a shape that lies far from its sprite.
    pub fn measure(&self, shape: &Shape, opposing: Option<&Shape>) -> Result<PlayError> {
        let claimed = self.shape_hits(shape, opposing)?;
        let real = self.hits.within(claimed.window(), 0).bits;
        let (hits, agreed) = (claimed.bits.count(), claimed.bits.count_shared(&real));
        let (false_hits, missed_hits) = (hits - agreed, self.true_hits() - agreed);

        let mut worst: Option<(u64, [i32; 2])> = None;
        if false_hits > 0 {
            let (mut gaps, mut squared) = (
                Gaps::new(&self.hits, claimed.window()),
                vec![0; real.width()],
            );
            for y in 0..real.height() {
                gaps.next_row(&mut squared);
                for x in claimed.bits.runs(y).flatten() {
                    if worst.is_none_or(|(widest, _)| squared[x] >= widest) && !real.get(x, y) {
                        worst = Some((
                            squared[x],
                            [claimed.left + x as i32, claimed.top + y as i32],
                        ));
                    }
                }
            }
        }
        Ok(PlayError {
            hits,
            false_hits,
            missed_hits,
            error: (false_hits + missed_hits) as f64 / (hits + missed_hits) as f64,
            worst_gap: worst.map_or(0.0, |(squared, _)| (squared as f64).sqrt()),
            worst_offset: worst.map(|(_, offset)| offset),
        })
    }

    pub(crate) fn pixel_hits(&self) -> &OffsetSet {
        &self.hits
    }

    /// In a window that also holds the pixels' hits, with an offset to spare all round.
    pub(crate) fn shape_hits(&self, shape: &Shape, opposing: Option<&Shape>) -> Result<OffsetSet> {
        let (ours, theirs) = (
            shape.bounds(),
            opposing.map_or(self.opponent.bounds().into(), Shape::bounds),
        );
        let (x, y) = (
            (ours.x - theirs.right()).floor(),
            (ours.y - theirs.bottom()).floor(),
        );
        let reach = Rect {
            x,
            y,
            w: (ours.right() - theirs.x).ceil() - x,
            h: (ours.bottom() - theirs.y).ceil() - y,
        };
        let window = reach.union(self.hits.window().grown(1.0));
        let sound = |shape: &Shape| {
            shape.area() >= 0.0
                && shape.bounds().w >= 0.0
                && shape.bounds().x.abs() < 1e8
                && shape.bounds().y.abs() < 1e8
        };
        if !(sound(shape)
            && opposing.is_none_or(sound)
            && window.w.max(window.h) <= f64::from(8 * MAX_PLAY_SIDE))
        {
            return Err(Error::limit(
                "the shape is no finite shape near its sprite, so its error by play cannot be counted",
            ));
        }
        let theirs = opposing.map_or_else(|| blocks(&self.opponent), Shape::parts);
        Ok(OffsetSet::of_parts(&shape.parts(), &theirs, window))
    }
}

/// The solid pixels as rectangles: runs, joined with equal runs below them.
fn blocks(mask: &Mask) -> Vec<Rounded> {
    let mut rects: Vec<Rect> = Vec::new();
    let mut latest: HashMap<(i32, i32), usize> = HashMap::new();
    for (y, run) in Runs::of(mask).iter() {
        match latest
            .get(&(run.start, run.end))
            .map(|&index| &mut rects[index])
        {
            Some(rect) if rect.bottom() == f64::from(y) => rect.h += 1.0,
            _ => {
                latest.insert((run.start, run.end), rects.len());
                rects.push(Rect {
                    x: run.start.into(),
                    y: y.into(),
                    w: (run.end - run.start).into(),
                    h: 1.0,
                });
            }
        }
    }
    rects
        .iter()
        .map(|rect| Rounded::sharp(&rect.corners()))
        .collect()
}
