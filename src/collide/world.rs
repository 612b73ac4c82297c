//! Placed sprites, and the searches over them.

use std::borrow::Cow;

use rayon::prelude::*;

use super::body::{Body, Recent};
use super::broad;
use super::item::{Bounds, Item, Sink};
use super::narrow::{self, BINS, Case, Judge, SIDE_SHIFT};
use super::query::{Pair, Query, Summary};
use crate::error::{Error, Result};
use crate::geometry::{Circle, Point, Rect};
use crate::limits::{MAX_COORDINATE, MAX_PAIRS, check_count, check_position};
use crate::mask::{SUBPIXELS, to_subpixels};

/// The memory for transformed pixels. Bodies beyond it work theirs out again when a test needs them.
const KEPT_BYTES: usize = 128 << 20;

/// A [`Body`] that a [`World`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId(u32);

/// How near the pixels of two sprites are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The area that they share, in px².
    pub overlap: f64,
    /// The distance between their nearest solid squares, in px.
    pub gap: f64,
}

/// Sprites at positions, ready to be searched for collisions on rayon's threads.
#[derive(Clone, Debug, Default)]
pub struct World {
    bodies: Vec<Body>,
    items: Vec<Item>,
    kept_bytes: usize,
    has_empty: bool,
}

impl World {
    /// A world with no sprites.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a body, which any number of sprites can then share.
    pub fn add_body(&mut self, mut body: Body) -> BodyId {
        let bytes = body.pixels.as_ref().map_or(0, |pixels| pixels.bytes());
        // A huge body is kept whatever the total: working it out for every pair would take too long.
        if self.kept_bytes < KEPT_BYTES || bytes > KEPT_BYTES / 8 {
            self.kept_bytes += bytes;
        } else {
            body.pixels = None;
        }
        self.bodies.push(body);
        BodyId(self.bodies.len() as u32 - 1)
    }

    /// Adds a sprite with its origin at `x`, `y`, held to 1/256 px, and returns its index.
    ///
    /// Fails past ±8,000,000 px, past 10,000,000 sprites, and for a body that this world does not hold.
    pub fn place(&mut self, body: BodyId, x: f64, y: f64) -> Result<usize> {
        let held = self
            .bodies
            .get(body.0 as usize)
            .ok_or_else(|| Error::invalid("the body belongs to another world"))?;
        check_position(x, y)?;
        check_count(self.items.len() + 1)?;
        let at = [
            to_subpixels(x) + i64::from(held.corner[0]),
            to_subpixels(y) + i64::from(held.corner[1]),
        ];
        // Twice the body's size leaves room for its circle within 32 bits.
        let room =
            i64::from(i32::MAX) - 2 * held.size_in_subpixels().into_iter().sum::<i64>() - SUBPIXELS;
        if at.iter().any(|at| at.abs() > room) {
            return Err(Error::limit(format!(
                "the sprite reaches past the limit of ±{MAX_COORDINATE} px; move it nearer to 0,0"
            )));
        }
        self.has_empty |= held.is_empty();
        self.items.push(Item {
            at: at.map(|at| at as i32),
            body: body.0,
            tag: self.items.len() as u32,
        });
        Ok(self.items.len() - 1)
    }

    /// Removes every sprite and keeps the bodies, as for a game's next frame.
    pub fn clear_sprites(&mut self) {
        self.items.clear();
        self.has_empty = false;
    }

    /// How many sprites are placed.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether no sprite is placed.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub(crate) fn body_of(&self, sprite: usize) -> Option<&Body> {
        self.items
            .get(sprite)
            .map(|item| &self.bodies[item.body as usize])
    }

    /// Where a sprite's origin is, or `None` if there is no such sprite.
    pub fn position(&self, sprite: usize) -> Option<Point> {
        let (corner, at) = (self.body_of(sprite)?.corner, self.items[sprite].at);
        Some(in_pixels(
            [0, 1].map(|axis| i64::from(at[axis]) - i64::from(corner[axis])),
        ))
    }

    /// A sprite's rect in the world, or `None` if it is empty or there is no such sprite.
    pub fn rect(&self, sprite: usize) -> Option<Rect> {
        let [w, h] = self
            .body_of(sprite)
            .filter(|body| !body.is_empty())?
            .size
            .map(f64::from);
        let Point { x, y } = in_pixels(self.items[sprite].at.map(i64::from));
        Some(Rect { x, y, w, h })
    }

    /// A sprite's circle in the world, or `None` if it is empty or there is no such sprite.
    pub fn circle(&self, sprite: usize) -> Option<Circle> {
        let (rect, circle) = (self.rect(sprite)?, self.body_of(sprite)?.circle);
        Some(Circle {
            x: rect.x + circle.x,
            y: rect.y + circle.y,
            r: circle.r,
        })
    }

    /// Counts the hits, in memory that does not grow with their number.
    pub fn summary(&self, query: &Query) -> Summary {
        self.summarise(
            query,
            &self.search(query, &Case::new(&self.bodies, query, None)),
        )
    }

    /// Every pair that some test of `query` calls a hit, sorted, and their summary. Fails past 20,000,000 pairs.
    pub fn pairs(&self, query: &Query) -> Result<(Vec<Pair>, Summary)> {
        let case = Case::new(&self.bodies, query, Some(self.len()));
        let judge = self.search(query, &case);
        if judge.is_full() {
            return Err(Error::limit(format!(
                "there are more pairs than the limit of {MAX_PAIRS} to list or draw; count them with --summary and no -o"
            )));
        }
        let summary = self.summarise(query, &judge);
        Ok((sorted(&judge.bins), summary))
    }

    /// The overlap and the gap of each pair. The gap is infinite for a pair that is not of this world.
    pub fn contacts(&self, pairs: &[Pair]) -> Vec<Contact> {
        let contact = |recent: &mut Recent, pair: &Pair| {
            let (a, b) = (
                self.items.get(pair.sprites().0)?,
                self.items.get(pair.sprites().1)?,
            );
            let (ours, theirs) = (
                recent.pixels(&self.bodies, a.body)?,
                recent.pixels(&self.bodies, b.body)?,
            );
            let [dx, dy] = [0, 1].map(|axis| i64::from(b.at[axis]) - i64::from(a.at[axis]));
            let overlap = ours.strips.shared_area(&theirs.strips, dx, dy);
            if overlap > 0.0 {
                return Some(Contact { overlap, gap: 0.0 });
            }
            let [from, to] = ours.runs().nearest(theirs.runs(), in_pixels([dx, dy]))?;
            Some(Contact {
                overlap,
                gap: (to - from).length(),
            })
        };
        let nowhere = Contact {
            overlap: 0.0,
            gap: f64::INFINITY,
        };
        pairs
            .par_iter()
            .map_init(Recent::default, |recent, pair| {
                contact(recent, pair).unwrap_or(nowhere)
            })
            .collect()
    }

    fn summarise(&self, query: &Query, judge: &Judge) -> Summary {
        let outcomes = judge
            .counts
            .iter()
            .enumerate()
            .map(|(findings, &pairs)| (narrow::outcome(findings, query), pairs));
        Summary::new(self.len(), query, outcomes)
    }

    fn search<'a>(&'a self, query: &Query, case: &'a Case<'a>) -> Judge<'a> {
        let mut items = Cow::from(&self.items);
        if let Some(sides) = &query.between {
            for (side, sprites) in (SIDE_SHIFT..).zip(sides) {
                sprites
                    .iter()
                    .filter(|&&sprite| sprite < self.len())
                    .for_each(|&sprite| items.to_mut()[sprite].tag |= 1 << side);
            }
            items.to_mut().retain(|item| item.tag >> SIDE_SHIFT != 0);
        }
        if self.has_empty {
            items
                .to_mut()
                .retain(|item| !self.bodies[item.body as usize].is_empty());
        }
        let reach: Vec<Bounds> = self
            .bodies
            .iter()
            .map(|body| narrow::reach(body, query))
            .collect();
        broad::search(&items, &reach, Judge::new(case))
    }
}

fn in_pixels(subpixels: [i64; 2]) -> Point {
    subpixels
        .map(|value| value as f64 / SUBPIXELS as f64)
        .into()
}

/// `bins` is one set of [`BINS`] after another.
fn sorted(bins: &[Vec<Pair>]) -> Vec<Pair> {
    let parts = |bin: usize| bins[bin..].iter().step_by(BINS);
    let mut pairs: Vec<Pair> =
        rayon::iter::repeat_n(Pair::BLANK, bins.iter().map(Vec::len).sum()).collect();
    let mut rest = &mut pairs[..];
    let places: Vec<_> = (0..BINS)
        .filter_map(|bin| rest.split_off_mut(..parts(bin).map(Vec::len).sum()))
        .collect();
    places.into_par_iter().enumerate().for_each(|(bin, place)| {
        place
            .iter_mut()
            .zip(parts(bin).flatten())
            .for_each(|(slot, pair)| *slot = *pair);
        place.sort_unstable();
    });
    pairs
}
