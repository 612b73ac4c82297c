//! Placed sprites, and the searches over them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use rayon::prelude::*;

use super::body::{Body, PixelCache, Pixels};
use super::collider::Colliders;
use super::item::{Bounds, Item, PairSink, Tag};
use super::narrow::{BINS, NarrowPhase, SearchContext, in_pixels};
use super::{Pair, Query, Summary, Test, broad, narrow};
use crate::error::{Error, Result};
use crate::geometry::{Circle, Compound, Point, Rect};
use crate::limits::{MAX_PAIRS, check_sprite_count};

/// The memory for bodies' pixels. Those beyond it are tested without.
const KEPT_BYTES: usize = 128 << 20;
/// Turning all of a body's pixels costs about as much as the tests of this many sprites without them.
const PLACEMENTS_WORTH_PIXELS: u8 = 8;

/// Each body that any world takes gets the next of these, by which a world knows its own. A clone
/// of a world shares the bodies so far.
static NEXT_SERIAL: AtomicU32 = AtomicU32::new(0);

/// A [`Body`] that a [`World`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BodyId {
    pub(super) index: u32,
    serial: u32,
}

/// How near the pixels of two sprites are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The area that they share, in px².
    pub overlap: f64,
    /// The distance between their nearest solid squares, in px.
    pub gap: f64,
}

/// The bodies that belong to one sprite each, since it was turned. They are used again, so that a
/// world does not grow as its sprites go on turning.
#[derive(Clone, Debug, Default)]
pub(super) struct OwnBodies {
    /// Indices among the world's bodies.
    pub(super) by_sprite: HashMap<usize, u32>,
    /// How many have been replaced since the colliders were last made afresh.
    pub(super) replaced: usize,
}

/// Sprites at positions, ready to be searched for collisions on rayon's threads.
///
/// ```
/// use spritebounds::{Body, CircleKind, Mask, Point, Query, Test, Transform, World};
///
/// let block = Mask::from_fn(8, 8, |_, _| true);
/// let mut world = World::new();
/// let body = world.add_body(Body::new(&block, &Transform::default(), CircleKind::Min)?);
/// let wall = world.place(body, 20.0, 0.0)?;
/// let player = world.place(body, 0.0, 0.0)?;
///
/// let pixels = Query::new(&[Test::Pixel]);
/// assert!(world.hits_of(player, &pixels).is_empty());
/// world.move_to(player, 13.5, 0.0)?;
/// assert_eq!(world.hits_of(player, &pixels), [wall]);
/// assert_eq!(world.sprites_at(Point::new(25.0, 4.0), Test::Pixel), [wall]);
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct World {
    pub(super) bodies: Vec<Body>,
    /// Each body's number from [`NEXT_SERIAL`].
    serials: Vec<u32>,
    /// How often each body has been placed, up to [`PLACEMENTS_WORTH_PIXELS`].
    placements: Vec<u8>,
    pub(super) colliders: Colliders,
    pub(super) items: Vec<Item>,
    pub(super) own_bodies: OwnBodies,
    /// The memory that the bodies' pixels take.
    kept_bytes: usize,
    /// Whether any sprite has an empty body. If none has, a search need not filter them out.
    pub(super) has_empty: bool,
}

impl World {
    /// A world with no sprites.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a body, which any number of sprites can then share.
    pub fn add_body(&mut self, body: Body) -> BodyId {
        let id = BodyId {
            index: self.bodies.len() as u32,
            serial: NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
        };
        self.colliders
            .set(self.bodies.len(), body.placed_hitbox(Point::default()));
        self.placements.push(0);
        self.bodies.push(body);
        self.serials.push(id.serial);
        id
    }

    /// Adds a sprite with its origin at `x`, `y`, held to 1/256 px, and returns its index.
    ///
    /// Fails past ±8,000,000 px, past 10,000,000 sprites, and for a body that this world does not
    /// hold.
    #[inline]
    pub fn place(&mut self, body: BodyId, x: f64, y: f64) -> Result<usize> {
        self.check_holds(body)?;
        check_sprite_count(self.items.len() + 1)?;
        let at = self.bodies[body.index as usize].corner_at(x, y)?;
        self.note_placement(body);
        self.items.push(Item {
            at,
            body: body.index,
            tag: Tag::new(self.items.len()),
        });
        Ok(self.items.len() - 1)
    }

    #[inline]
    pub(super) fn check_holds(&self, body: BodyId) -> Result<()> {
        if self.serials.get(body.index as usize) == Some(&body.serial) {
            Ok(())
        } else {
            Err(Error::invalid("the body belongs to another world"))
        }
    }

    /// Gives the body its pixels once they are worth it. An unturned one's cost next to nothing.
    #[inline]
    pub(super) fn note_placement(&mut self, id: BodyId) {
        if self.placements[id.index as usize] < PLACEMENTS_WORTH_PIXELS {
            self.note_early_placement(id);
        }
    }

    fn note_early_placement(&mut self, id: BodyId) {
        let placements = &mut self.placements[id.index as usize];
        let body = &mut self.bodies[id.index as usize];
        self.has_empty |= body.is_empty();
        *placements = if body.art.is_unturned() {
            PLACEMENTS_WORTH_PIXELS
        } else {
            *placements + 1
        };
        if *placements == PLACEMENTS_WORTH_PIXELS
            && self.kept_bytes < KEPT_BYTES
            && !body.is_empty()
        {
            let pixels = Pixels::new(&body.art);
            self.kept_bytes += pixels.bytes();
            body.pixels = Some(pixels.into());
        }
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
        let corner = self.body_of(sprite)?.corner;
        let at = self.items[sprite].at;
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
        let rect = self.rect(sprite)?;
        let circle = self.body_of(sprite)?.circle();
        Some(Circle {
            x: rect.x + circle.x,
            y: rect.y + circle.y,
            r: circle.r,
        })
    }

    /// A sprite's hitbox in the world, or `None` if its body was given none or there is no such
    /// sprite.
    pub fn hitbox(&self, sprite: usize) -> Option<Compound> {
        let body = self.body_of(sprite)?;
        body.placed_hitbox(in_pixels(self.items[sprite].at.map(i64::from)))
    }
    /// Counts the hits, in memory that does not grow with their number.
    pub fn summary(&self, query: &Query) -> Summary {
        let context = SearchContext::counting(&self.bodies, &self.colliders, query);
        let found = self.search(query, &context);
        Summary::new(self.len(), query, &found.counts)
    }

    /// Every pair that some test of `query` calls a hit, sorted, and their summary. Fails past
    /// 20,000,000 pairs.
    pub fn pairs(&self, query: &Query) -> Result<(Vec<Pair>, Summary)> {
        let context = SearchContext::listing(&self.bodies, &self.colliders, query, self.len());
        let found = self.search(query, &context);
        if found.is_full() {
            let cause =
                format!("there are more pairs than the limit of {MAX_PAIRS} to list or draw");
            return Err(Error::limit(cause).with_fix("count them with --summary and no -o"));
        }
        let summary = Summary::new(self.len(), query, &found.counts);
        Ok((merge_bins(&found.bins), summary))
    }

    /// The overlap and the gap of each pair. The gap is infinite if a sprite has no solid pixel, or
    /// the pair is not of this world.
    pub fn contacts(&self, pairs: &[Pair]) -> Vec<Contact> {
        let nowhere = Contact {
            overlap: 0.0,
            gap: f64::INFINITY,
        };
        let contact =
            |cache: &mut PixelCache, pair: &Pair| self.contact(pair, cache).unwrap_or(nowhere);
        pairs
            .par_iter()
            .map_init(PixelCache::default, contact)
            .collect()
    }

    fn contact(&self, pair: &Pair, cache: &mut PixelCache) -> Option<Contact> {
        let (first, second) = pair.sprites();
        let a = self.items.get(first)?;
        let b = self.items.get(second)?;
        let ours = cache.pixels(&self.bodies, a.body)?;
        let theirs = cache.pixels(&self.bodies, b.body)?;
        let [dx, dy] = a.offset_to(b);
        let overlap = ours.strips.shared_area(&theirs.strips, dx, dy);
        if overlap > 0.0 {
            return Some(Contact { overlap, gap: 0.0 });
        }
        let [from, to] = ours.runs().nearest(theirs.runs(), in_pixels([dx, dy]))?;
        Some(Contact {
            overlap,
            gap: (to - from).length(),
        })
    }

    fn search<'a>(&self, query: &Query, context: &'a SearchContext<'a>) -> NarrowPhase<'a> {
        let reach: Vec<Bounds> = self
            .bodies
            .iter()
            .map(|body| narrow::reach(body, query))
            .collect();
        broad::search(
            &self.items_to_search(query),
            &reach,
            NarrowPhase::new(context),
        )
    }

    /// The sprites that can hit anything under `query`, each tagged with its groups. Usually that
    /// is all of them, and nothing is copied.
    pub(super) fn items_to_search(&self, query: &Query) -> Cow<'_, [Item]> {
        let mut items = Cow::from(&self.items);
        if let Some(groups) = &query.between {
            let items = items.to_mut();
            for (group, sprites) in groups.iter().enumerate() {
                for &sprite in sprites {
                    if let Some(item) = items.get_mut(sprite) {
                        item.tag.join_group(group);
                    }
                }
            }
            items.retain(|item| item.tag.is_in_any_group());
        }
        if self.has_empty {
            let can_hit = |body: &Body| {
                !body.is_empty() || (query.runs(Test::Hitbox) && body.hitbox_bounds.is_some())
            };
            items
                .to_mut()
                .retain(|item| can_hit(&self.bodies[item.body as usize]));
        }
        items
    }
}

/// All the pairs in order, from one set of [`BINS`] after another. The bins are in order already,
/// so each is gathered into its own stretch of the result and sorted there.
fn merge_bins(bins: &[Vec<Pair>]) -> Vec<Pair> {
    let parts_of = |bin: usize| bins[bin..].iter().step_by(BINS);
    let total = bins.iter().map(Vec::len).sum();
    // Filled in parallel, since touching fresh memory is much of the cost.
    let mut pairs: Vec<Pair> = rayon::iter::repeat_n(Pair::BLANK, total).collect();
    let mut rest = &mut pairs[..];
    let stretches: Vec<&mut [Pair]> = (0..BINS)
        .filter_map(|bin| rest.split_off_mut(..parts_of(bin).map(Vec::len).sum()))
        .collect();
    stretches
        .into_par_iter()
        .enumerate()
        .for_each(|(bin, stretch)| {
            for (slot, pair) in stretch.iter_mut().zip(parts_of(bin).flatten()) {
                *slot = *pair;
            }
            stretch.sort_unstable();
        });
    pairs
}
