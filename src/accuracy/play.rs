//! Error by play: counts over every whole-pixel offset of one sprite against another.

use std::sync::OnceLock;

use serde::Serialize;

use super::{Gaps, OffsetSet};
use crate::error::{Error, Result};
use crate::format::{percent, two_figures};
use crate::geometry::rounded::Rounded;
use crate::geometry::{Rect, Shape};
use crate::limits::MAX_PLAY_SIDE;
use crate::mask::Mask;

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
    /// How far in px the sprites can sink into each other while their shapes miss: the shortest move
    /// that would part their pixels again.
    pub worst_depth: f64,
    /// Where the opponent's canvas lies at the worst missed hit, if there is a missed hit.
    pub worst_missed_offset: Option<[i32; 2]>,
}

impl PlayError {
    /// The most px by which a player can see the shape to be wrong, as a gap or as a depth.
    pub fn worst_distance(&self) -> f64 {
        self.worst_gap.max(self.worst_depth)
    }

    /// What a player would notice, and then how often.
    ///
    /// For instance: "hits across a gap of up to 5.1 px (18% of its hits are false)".
    pub fn as_seen(&self) -> String {
        let share = |part: u64, whole: u64| percent(part as f64 / whole as f64);
        let mut faults = Vec::new();
        if self.false_hits > 0 {
            let when = match self.worst_gap {
                0.0 => "hits a little early, but only with the sprites touching".into(),
                gap => format!("hits across a gap of up to {} px", two_figures(gap)),
            };
            faults.push(format!(
                "{when} ({} of its hits are false)",
                share(self.false_hits, self.hits)
            ));
        }
        if self.missed_hits > 0 {
            let real_hits = self.hits - self.false_hits + self.missed_hits;
            faults.push(format!(
                "lets art sink in by up to {} px ({} of real hits are missed)",
                two_figures(self.worst_depth),
                share(self.missed_hits, real_hits)
            ));
        }
        if self.worst_depth > self.worst_gap {
            faults.reverse();
        }
        if faults.is_empty() {
            "hits exactly when the pixels do".into()
        } else {
            faults.join("; ")
        }
    }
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
pub struct Duel {
    opponent: Mask,
    hits: OffsetSet,
    /// From the hits, and from what lies outside them. Each is made on first use.
    gaps: OnceLock<Gaps>,
    depths: OnceLock<Gaps>,
}

impl Duel {
    /// Fails if either mask is empty, or over 4096 px a side.
    pub fn new(frame: &Mask, opponent: &Mask) -> Result<Self> {
        Self::check(frame)?;
        Self::check(opponent)?;
        Ok(Self {
            opponent: opponent.clone(),
            hits: OffsetSet::of_pixels(frame, opponent),
            gaps: OnceLock::new(),
            depths: OnceLock::new(),
        })
    }

    /// Fails if [`Duel::new`] would refuse `mask`.
    pub fn check(mask: &Mask) -> Result<()> {
        if mask.is_empty() {
            return Err(
                Error::invalid("it has no solid pixel, so nothing can hit it")
                    .with_fix("pick another frame or lower --threshold"),
            );
        }
        let (width, height) = mask.size();
        if width.max(height) > MAX_PLAY_SIDE {
            let cause = format!(
                "it is {width}x{height}, past the limit of {MAX_PLAY_SIDE} px a side for \
                 error by play"
            );
            return Err(Error::limit(cause).with_fix("slice it with --grid or shrink it"));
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
        let real = self.hits.within(claimed.window(), 0);
        let denied = claimed.clone().without(&real);
        let mut play = self.count(claimed.bits.count(), denied.bits.count());
        if play.false_hits > 0 {
            let worst = self.gaps().farthest(&denied);
            play.worst_gap = worst.distance();
            play.worst_offset = Some(worst.offset());
        }
        if play.missed_hits > 0 {
            let depths = self.depths.get_or_init(|| Gaps::outside(&self.hits));
            let worst = depths.farthest(&real.without(&claimed));
            play.worst_depth = worst.distance();
            play.worst_missed_offset = Some(worst.offset());
        }
        Ok(play)
    }

    /// [`PlayError::error`] alone, which is quicker to find.
    pub(crate) fn error(&self, shape: &Shape, opposing: Option<&Shape>) -> Result<f64> {
        let claimed = self.shape_hits(shape, opposing)?;
        let real = self.hits.within(claimed.window(), 0);
        let hits = claimed.bits.count();
        Ok(self.count(hits, claimed.without(&real).bits.count()).error)
    }

    /// All but the worst cases.
    fn count(&self, hits: u64, false_hits: u64) -> PlayError {
        let missed_hits = self.true_hits() + false_hits - hits;
        PlayError {
            hits,
            false_hits,
            missed_hits,
            error: (false_hits + missed_hits) as f64 / (hits + missed_hits) as f64,
            worst_gap: 0.0,
            worst_offset: None,
            worst_depth: 0.0,
            worst_missed_offset: None,
        }
    }

    pub(crate) fn gaps(&self) -> &Gaps {
        self.gaps.get_or_init(|| Gaps::around(&self.hits))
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
            )
            .with_fix("correct its numbers"));
        }
        let as_part = |block: Rect| Rounded::sharp(&block.corners());
        let their_parts = match opposing {
            Some(shape) => shape.parts(),
            None => self.opponent.blocks().into_iter().map(as_part).collect(),
        };
        Ok(OffsetSet::of_parts(&shape.parts(), &their_parts, window))
    }
}

/// A caller's shape may hold any numbers. NaN fails every one of these tests.
fn is_well_formed(shape: &Shape) -> bool {
    let bounds = shape.bounds();
    shape.area() >= 0.0
        && bounds.w >= 0.0
        && bounds.x.abs() < MAX_SHAPE_DISTANCE
        && bounds.y.abs() < MAX_SHAPE_DISTANCE
}
