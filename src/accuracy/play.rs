//! Error by play: counts over every whole-pixel offset of one sprite against another.

use std::collections::HashMap;

use serde::Serialize;

use super::{Gaps, OffsetSet};
use crate::error::{Error, Result, Setting, phrase};
use crate::format::{percent, two_figures};
use crate::geometry::rounded::Rounded;
use crate::geometry::{Rect, Shape};
use crate::limits::MAX_PLAY_SIDE;
use crate::mask::{Bitmap, Mask, Runs};

/// In px. Offsets within this fit in an `i32` with room to spare.
const MAX_SHAPE_DISTANCE: f64 = 1e8;
/// In offsets. It leaves room for shapes several times the size of the largest sprites.
const MAX_WINDOW_SIDE: u32 = 8 * MAX_PLAY_SIDE;

/// How often a shape decides a collision wrongly: its false positives and false negatives.
///
/// This is a measure, not a failure. One sprite is put at every whole-pixel offset from the other,
/// and at each the shapes' answer is compared with the pixels'. It displays as a sentence.
///
/// ```
/// use spritebounds::{Duel, Mask, Rect, Shape};
///
/// // The rect around two dots also covers the 3 px between them.
/// let dots = Mask::from_fn(5, 1, |x, _| x % 4 == 0);
/// let rect = Shape::Rect(Rect { x: 0.0, y: 0.0, w: 5.0, h: 1.0 });
/// let bullet = Mask::from_fn(1, 1, |_, _| true);
/// let play = Duel::new(&dots, &bullet)?.measure(&rect, None)?;
/// assert_eq!(play.to_string(), "60% of its hits are false, from up to 1 px away");
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[doc(
    alias = "false positives",
    alias = "HitError",
    alias = "CollisionError"
)]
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
        let gap = two_figures(self.worst_gap);
        match self.false_hits {
            0 => write!(out, "none of its hits is false")?,
            wrong if self.worst_gap == 0.0 => write!(
                out,
                "{} of its hits are false, with the sprites touching",
                share(wrong, self.hits)
            )?,
            wrong => write!(
                out,
                "{} of its hits are false, from up to {gap} px away",
                share(wrong, self.hits)
            )?,
        }
        match self.missed_hits {
            0 => Ok(()),
            wrong => write!(
                out,
                "; it misses {} of the real hits",
                share(wrong, self.hits - self.false_hits + wrong)
            ),
        }
    }
}

/// Two masks and every offset at which their pixels hit, for measuring shapes against.
///
/// Finding the offsets is the slow part, so keep one `Duel` to measure several shapes.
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
#[doc(alias = "HitOffsets", alias = "MaskPair", alias = "minkowski")]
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

    /// Fails if [`Duel::new`] would refuse `mask`.
    pub fn check(mask: &Mask) -> Result<()> {
        if mask.is_empty() {
            return Err(
                Error::invalid("it has no solid pixel, so nothing can hit it")
                    .with_fix(phrase!["pick another frame or lower ", Setting::Threshold]),
            );
        }
        let (width, height) = mask.size();
        if width.max(height) > MAX_PLAY_SIDE {
            let cause = format!(
                "it is {width}x{height}, past the limit of {MAX_PLAY_SIDE} px a side for \
                 error by play"
            );
            return Err(Error::limit(cause).with_fix(phrase![
                "slice it with ",
                Setting::Grid,
                " or shrink it"
            ]));
        }
        Ok(())
    }

    /// At how many offsets the pixels hit.
    pub fn true_hits(&self) -> u64 {
        self.hits.bits.count()
    }

    /// The error when the frame's hitbox is `shape` and the opponent's is `opposing`, or its bare
    /// pixels if that is `None`.
    ///
    /// Fails for a shape that lies far from its sprite.
    pub fn measure(&self, shape: &Shape, opposing: Option<&Shape>) -> Result<PlayError> {
        let claimed = self.shape_hits(shape, opposing)?;
        let real = self.hits.within(claimed.window(), 0).bits;
        let hits = claimed.bits.count();
        let agreed = claimed.bits.count_shared(&real);
        let false_hits = hits - agreed;
        let missed_hits = self.true_hits() - agreed;
        let worst = (false_hits > 0).then(|| self.worst_false_hit(&claimed, &real));
        Ok(PlayError {
            hits,
            false_hits,
            missed_hits,
            error: (false_hits + missed_hits) as f64 / (hits + missed_hits) as f64,
            worst_gap: worst.map_or(0.0, |worst| (worst.squared_gap as f64).sqrt()),
            worst_offset: worst.map(|worst| worst.offset),
        })
    }

    /// The false hit with the widest gap; of several, the last. `real` is in the window of
    /// `claimed`.
    fn worst_false_hit(&self, claimed: &OffsetSet, real: &Bitmap) -> FalseHit {
        let mut gaps = Gaps::new(&self.hits, claimed.window());
        let mut squared_gaps = vec![0; real.width()];
        let mut worst = FalseHit::default();
        for y in 0..real.height() {
            gaps.next_row(&mut squared_gaps);
            for x in claimed.bits.runs(y).flatten() {
                if squared_gaps[x] >= worst.squared_gap && !real.get(x, y) {
                    worst.squared_gap = squared_gaps[x];
                    worst.offset = [claimed.left + x as i32, claimed.top + y as i32];
                }
            }
        }
        worst
    }

    pub(crate) fn pixel_hits(&self) -> &OffsetSet {
        &self.hits
    }

    /// The offsets at which the shapes overlap, in a window that also holds the pixels' hits with
    /// an offset to spare all round.
    pub(crate) fn shape_hits(&self, shape: &Shape, opposing: Option<&Shape>) -> Result<OffsetSet> {
        let ours = shape.bounds();
        let theirs = opposing.map_or(self.opponent.bounds().into(), Shape::bounds);
        let reach = Rect::from_edges(
            (ours.x - theirs.right()).floor(),
            (ours.y - theirs.bottom()).floor(),
            (ours.right() - theirs.x).ceil(),
            (ours.bottom() - theirs.y).ceil(),
        );
        let window = reach.union(self.hits.window().grown(1.0));
        let is_countable = is_well_formed(shape)
            && opposing.is_none_or(is_well_formed)
            && window.longer_side() <= f64::from(MAX_WINDOW_SIDE);
        if !is_countable {
            return Err(Error::limit(
                "the shape is no finite shape near its sprite, so its error by play \
                 cannot be counted",
            ));
        }
        let their_parts = opposing.map_or_else(|| blocks(&self.opponent), Shape::parts);
        Ok(OffsetSet::of_parts(&shape.parts(), &their_parts, window))
    }
}

#[derive(Clone, Copy, Default)]
struct FalseHit {
    offset: [i32; 2],
    squared_gap: u64,
}

/// A caller's shape may hold any numbers. NaN fails every one of these tests.
fn is_well_formed(shape: &Shape) -> bool {
    let bounds = shape.bounds();
    shape.area() >= 0.0
        && bounds.w >= 0.0
        && bounds.x.abs() < MAX_SHAPE_DISTANCE
        && bounds.y.abs() < MAX_SHAPE_DISTANCE
}

/// The solid pixels as rectangles: runs, joined with equal runs below them.
fn blocks(mask: &Mask) -> Vec<Rounded> {
    let mut rects: Vec<Rect> = Vec::new();
    // For each start and end, the last rect that has them.
    let mut latest: HashMap<(i32, i32), usize> = HashMap::new();
    for (y, run) in Runs::of(mask).iter() {
        match latest
            .get(&(run.start, run.end))
            .map(|&index| &mut rects[index])
        {
            Some(rect) if rect.bottom() == f64::from(y) => rect.h += 1.0,
            _ => {
                latest.insert((run.start, run.end), rects.len());
                rects.push(Rect::new(run.start.into(), y.into(), run.len().into(), 1.0));
            }
        }
    }
    rects
        .iter()
        .map(|rect| Rounded::sharp(&rect.corners()))
        .collect()
}
