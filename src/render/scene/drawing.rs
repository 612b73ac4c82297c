//! What is in view, and each shape's verdict.

use crate::collide::{Pair, Query, Test, Verdict};
use crate::render::view::View;
use crate::scene::Scene;

/// From the least telling to the most. A shape in several pairs shows its most telling verdict.
pub(super) const RANKED: [Verdict; 5] = [
    Verdict::Miss,
    Verdict::Touching,
    Verdict::FalseHit,
    Verdict::Hit,
    Verdict::MissedHit,
];

pub(super) fn rank(verdict: Verdict) -> u8 {
    RANKED.iter().position(|&each| each == verdict).unwrap_or(0) as u8
}

pub(super) fn is_false(pair: &Pair) -> bool {
    Test::ALL
        .iter()
        .any(|&test| pair.verdict(test) == Some(Verdict::FalseHit))
}

pub(super) struct Drawing<'a> {
    pub(super) scene: &'a Scene,
    pub(super) query: &'a Query,
    pub(super) view: View,
    pub(super) sprites: Vec<usize>,
    pub(super) pairs: Vec<Pair>,
    /// For each sprite of the scene and each test, an index into [`RANKED`].
    pub(super) ranks: Vec<[u8; 3]>,
    pub(super) label: &'a dyn Fn(usize) -> String,
}
