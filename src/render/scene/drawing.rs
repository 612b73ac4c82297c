//! What is in view, and each shape's verdict.

use std::collections::{HashMap, HashSet};

use crate::collide::{Pair, Query, Test, Verdict};
use crate::geometry::{Point, Rect};
use crate::mask::{Lattice, Mask};
use crate::render::text::{Names, Style};
use crate::render::theme::{self, Pen};
use crate::render::view::View;
use crate::scene::Scene;

/// Among more sprites than this, details are left out.
const MAX_UNCROWDED: usize = 100;

/// By the sprite, and then by the test. Sprites in no pair are left out.
type Verdicts = HashMap<usize, [Verdict; Test::ALL.len()]>;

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

/// For each sprite and each test, the most telling verdict among `pairs`.
pub(super) fn most_telling_verdicts(pairs: &[Pair]) -> Verdicts {
    let mut verdicts = Verdicts::new();
    for pair in pairs {
        let (a, b) = pair.sprites();
        for test in Test::ALL {
            let verdict = pair.verdict(test).unwrap_or(Verdict::Miss);
            for sprite in [a, b] {
                let shown = &mut verdicts
                    .entry(sprite)
                    .or_insert([Verdict::Miss; Test::ALL.len()])[test as usize];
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
    /// The sprites that are in view, and the pairs there that are marked.
    pub(super) sprites: Vec<usize>,
    pub(super) pairs: Vec<Pair>,
    /// The sprites that stand out, if the others recede.
    pub(super) focus: Option<HashSet<usize>>,
    /// The pairs that have a number, from 1.
    pub(super) numbered: Vec<Pair>,
    /// From [`most_telling_verdicts`].
    pub(super) verdicts: Verdicts,
    pub(super) label: &'a dyn Fn(usize) -> String,
    pub(super) names: &'a Names,
}

impl Drawing<'_> {
    /// The sprite's label within `room`.
    pub(super) fn name(&self, sprite: usize, style: Style, room: f64) -> String {
        self.names.shortened(&(self.label)(sprite), style, room)
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.sprites.len() > MAX_UNCROWDED
    }

    pub(super) fn pen_for(&self, verdict: Verdict) -> Pen {
        match verdict {
            // Thin dots would be lost in a crowd.
            Verdict::Miss if !self.numbered.is_empty() || self.is_crowded() => {
                Pen::solid(theme::SKY, 1.0)
            }
            _ => Pen::for_verdict(verdict),
        }
    }

    /// Extreme pixels set the rect and the circle, and have no bearing on a hitbox.
    pub(super) fn marks_extremes(&self) -> bool {
        let has_own_shapes = self.query.runs(Test::Rect) || self.query.runs(Test::Circle);
        !self.is_crowded()
            && self.focus.is_none()
            && (has_own_shapes || !self.query.runs(Test::Hitbox))
    }
    pub(super) fn tests(&self) -> impl Iterator<Item = Test> {
        // The pixel test comes last, as it has the longest text.
        let tests = [Test::Rect, Test::Circle, Test::Hitbox, Test::Pixel];
        tests.into_iter().filter(|&test| self.query.runs(test))
    }

    pub(super) fn verdict_by(&self, sprite: usize, test: Test) -> Verdict {
        self.verdicts
            .get(&sprite)
            .map_or(Verdict::Miss, |verdicts| verdicts[test as usize])
    }

    /// A sprite's most telling verdict by any test.
    pub(super) fn verdict(&self, sprite: usize) -> Verdict {
        let verdicts = self.verdicts.get(&sprite).into_iter().flatten().copied();
        verdicts
            .max_by_key(|&verdict| rank(verdict))
            .unwrap_or(Verdict::Miss)
    }

    pub(super) fn recedes(&self, sprite: usize) -> bool {
        self.focus
            .as_ref()
            .is_some_and(|focus| !focus.contains(&sprite))
    }

    pub(super) fn drawn_rect(&self, sprite: usize) -> Rect {
        self.view.rect(self.scene.bounds(sprite))
    }

    pub(super) fn drawn_side(&self, sprite: usize) -> f64 {
        self.drawn_rect(sprite).longer_side()
    }

    pub(super) fn pixels(&self, sprite: usize) -> Option<PlacedPixels> {
        let world = self.scene.world();
        let (lattice, mask) = world.body_of(sprite)?.turned();
        Some(PlacedPixels {
            corner: world.position(sprite)? + lattice.corner,
            lattice,
            mask,
        })
    }
}
