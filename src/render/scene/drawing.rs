//! What is in view, and each shape's verdict.

use crate::collide::{Pair, Query, Test, Verdict};
use crate::geometry::{Point, Rect};
use crate::mask::{Lattice, Mask};
use crate::render::view::View;
use crate::scene::Scene;

/// Among more sprites than this, details are left out.
const MAX_UNCROWDED: usize = 100;

/// One for each test.
type Verdicts = [Verdict; Test::ALL.len()];
/// Higher for a more telling verdict. A shape in several pairs shows its most telling one.
pub(super) fn rank(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Miss => 0,
        Verdict::Touching => 1,
        Verdict::FalseHit => 2,
        Verdict::Hit => 3,
        Verdict::MissedHit => 4,
    }
}

/// Whether the verdict says that something overlaps.
pub(super) fn is_notable(verdict: Verdict) -> bool {
    rank(verdict) > rank(Verdict::Touching)
}

pub(super) fn has_false_hit(pair: &Pair) -> bool {
    Test::ALL
        .iter()
        .any(|&test| pair.verdict(test) == Some(Verdict::FalseHit))
}

/// For each of so many `sprites` and each test, the most telling verdict among `pairs`.
pub(super) fn most_telling_verdicts(sprites: usize, pairs: &[Pair]) -> Vec<Verdicts> {
    let mut verdicts = vec![[Verdict::Miss; Test::ALL.len()]; sprites];
    for pair in pairs {
        let (a, b) = pair.sprites();
        for test in Test::ALL {
            let verdict = pair.verdict(test).unwrap_or(Verdict::Miss);
            for sprite in [a, b] {
                let shown = &mut verdicts[sprite][test as usize];
                *shown = std::cmp::max_by_key(*shown, verdict, |&each| rank(each));
            }
        }
    }
    verdicts
}

/// A sprite's transformed pixels, and where their canvas lies in the scene.
pub(super) struct PlacedPixels {
    pub(super) lattice: Lattice,
    pub(super) mask: Mask,
    pub(super) corner: Point,
}

pub(super) struct Drawing<'a> {
    pub(super) scene: &'a Scene,
    pub(super) query: &'a Query,
    pub(super) view: View,
    /// The sprites and the pairs that are in view.
    pub(super) sprites: Vec<usize>,
    pub(super) pairs: Vec<Pair>,
    /// From [`most_telling_verdicts`], for all the scene's sprites.
    pub(super) verdicts: Vec<Verdicts>,
    pub(super) label: &'a dyn Fn(usize) -> String,
}

impl Drawing<'_> {
    pub(super) fn is_crowded(&self) -> bool {
        self.sprites.len() > MAX_UNCROWDED
    }

    /// Extreme pixels set the rect and the circle, and have no bearing on a hitbox.
    pub(super) fn marks_extremes(&self) -> bool {
        let has_own_shapes = self.query.runs(Test::Rect) || self.query.runs(Test::Circle);
        !self.is_crowded() && (has_own_shapes || !self.query.runs(Test::Hitbox))
    }
    pub(super) fn tests(&self) -> impl Iterator<Item = Test> {
        // The pixel test comes last, as it has the longest text.
        let tests = [Test::Rect, Test::Circle, Test::Hitbox, Test::Pixel];
        tests.into_iter().filter(|&test| self.query.runs(test))
    }

    /// A sprite's most telling verdict by any test.
    pub(super) fn verdict(&self, sprite: usize) -> Verdict {
        self.verdicts[sprite]
            .into_iter()
            .max_by_key(|&verdict| rank(verdict))
            .unwrap_or(Verdict::Miss)
    }

    /// A sprite's rect in the picture, or that of its hitbox if it has no art.
    pub(super) fn drawn_rect(&self, sprite: usize) -> Rect {
        let world = self.scene.world();
        let rect = world
            .rect(sprite)
            .or_else(|| world.hitbox(sprite)?.bounds());
        self.view.rect(rect.unwrap_or_default())
    }

    pub(super) fn drawn_side(&self, sprite: usize) -> f64 {
        self.drawn_rect(sprite).longer_side()
    }

    pub(super) fn pixels(&self, sprite: usize) -> Option<PlacedPixels> {
        let world = self.scene.world();
        let (lattice, mask) = world.body_of(sprite)?.turned()?;
        Some(PlacedPixels {
            corner: world.position(sprite)? + lattice.corner,
            lattice,
            mask,
        })
    }
}
