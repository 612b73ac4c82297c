//! A mask under one transform, shared by every sprite that shows it that way.

use std::sync::{Arc, OnceLock};

use super::item::Bounds;
use crate::error::{Error, Result};
use crate::fit::CircleKind;
use crate::geometry::{Circle, Compound, Point, Shape};
use crate::limits::{DEFAULT_MAX_PIXELS, MAX_COORDINATE, check_position};
use crate::mask::{Lattice, Mask, Runs, SUBPIXELS, Strips, Transform, TurnedMask, to_subpixels};

/// A mask under one [`Transform`], ready to be placed any number of times.
///
/// Making one is cheap, also at an angle: its pixels are turned only where a test needs them.
///
/// ```
/// use spritebounds::{Body, CircleKind, Mask, Transform, World};
///
/// let plank = Mask::from_fn(20, 2, |_, _| true);
/// let upright = Transform::default().with_rotation(90.0);
/// let mut world = World::new();
/// let body = world.add_body(Body::new(&plank, &upright, CircleKind::Min)?);
/// let sprite = world.place(body, 0.0, 0.0)?;
/// assert_eq!(world.rect(sprite).unwrap().h, 20.0);
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Body {
    /// The rect's top-left corner from the origin, in subpixels.
    pub(super) corner: [i32; 2],
    /// The rect's size in px; 0 for an empty body.
    pub(super) size: [u32; 2],
    pub(super) art: TurnedMask,
    circle_kind: CircleKind,
    /// Found on first use, since a turned body's takes a look at every row.
    circle: OnceLock<Circle>,
    /// All its pixels, laid out for quick tests. A turned body has them only once it is worth it.
    pub(super) pixels: Option<Arc<Pixels>>,
    /// The box around its hitbox, from the rect's top-left corner.
    pub(super) hitbox_bounds: Option<Bounds>,
    /// The hitbox on the canvas.
    hitbox: Option<Arc<Compound>>,
}

/// The transformed pixels within a body's rect.
#[derive(Debug)]
pub(super) struct Pixels {
    pub(super) strips: Strips,
    mask: Mask,
    /// Made on first use, since only gaps need them.
    runs: OnceLock<Runs>,
}

impl Pixels {
    pub(super) fn new(art: &TurnedMask) -> Self {
        let mask = art.to_mask();
        Self {
            strips: Strips::new(mask.bits()),
            mask,
            runs: OnceLock::new(),
        }
    }

    pub(super) fn runs(&self) -> &Runs {
        self.runs
            .get_or_init(|| Runs::placed(self.mask.bits(), 0, 0))
    }

    /// An estimate. The mask, and the runs of ordinary art, take about three times what the strips
    /// do.
    pub(super) fn bytes(&self) -> usize {
        4 * self.strips.bytes() + size_of::<Self>()
    }
}

impl Body {
    /// Fails if the transform is not finite, has a scale of 0, or makes more than 16384 × 16384
    /// pixels.
    pub fn new(mask: &Mask, transform: &Transform, circle: CircleKind) -> Result<Self> {
        Self::with_limit(mask, transform, circle, DEFAULT_MAX_PIXELS)
    }

    /// As [`Body::new`], with another limit on the transformed sprite's pixels.
    pub(crate) fn with_limit(
        mask: &Mask,
        transform: &Transform,
        circle: CircleKind,
        max_pixels: u64,
    ) -> Result<Self> {
        let art = TurnedMask::new(mask, transform, max_pixels)?;
        let corner = art.lattice.corner + art.bounds.corner();
        Ok(Self {
            corner: [corner.x, corner.y].map(|px| to_subpixels(px) as i32),
            size: [art.bounds.w, art.bounds.h],
            art,
            circle_kind: circle,
            circle: OnceLock::new(),
            pixels: None,
            hitbox_bounds: None,
            hitbox: None,
        })
    }

    /// The same art and hitbox under another transform.
    pub(super) fn with_transform(&self, transform: &Transform) -> Result<Self> {
        let body = Self::new(&self.art.source, transform, self.circle_kind)?;
        match &self.hitbox {
            Some(hitbox) => body.with_hitbox(hitbox.clone()),
            None => Ok(body),
        }
    }

    /// From the rect's top-left corner.
    pub(super) fn circle(&self) -> Circle {
        *self.circle.get_or_init(|| {
            if self.is_empty() {
                return Circle::default();
            }
            let bounds = self.art.bounds;
            let circle = self.circle_kind.around(bounds.into(), || self.art.hull());
            Circle::at(circle.center() - bounds.corner(), circle.r)
        })
    }

    /// Gives it a hitbox for [`Test::Hitbox`](crate::Test::Hitbox), in px on the mask's canvas. The
    /// hitbox is flipped, scaled and rotated with the mask.
    ///
    /// Fails if the hitbox then lies over 4,000,000 px from the art.
    ///
    /// ```
    /// use spritebounds::{Body, CircleKind, Compound, Mask, Query, Rect, Shape, Test, Transform, World};
    ///
    /// let art = Mask::from_fn(8, 8, |_, _| true);
    /// let core = Compound::new([Shape::Rect(Rect { x: 2.0, y: 2.0, w: 4.0, h: 4.0 })])?;
    /// let body = Body::new(&art, &Transform::default(), CircleKind::Min)?.with_hitbox(core)?;
    ///
    /// let mut world = World::new();
    /// let body = world.add_body(body);
    /// world.place(body, 0.0, 0.0)?;
    /// world.place(body, 6.0, 0.0)?;
    /// let summary = world.summary(&Query::new(&[Test::Hitbox, Test::Pixel]));
    /// assert_eq!((summary.pixel, summary.hitbox), (Some(1), Some(0)));
    /// # Ok::<(), spritebounds::Error>(())
    /// ```
    pub fn with_hitbox(mut self, hitbox: impl Into<Arc<Compound>>) -> Result<Self> {
        /// In px. The bounds must fit in 32 bits of subpixels, with room to be placed.
        const MAX_REACH: f64 = MAX_COORDINATE / 2.0;

        self.hitbox = Some(hitbox.into());
        let placed = self.placed_hitbox(Point::default()).unwrap_or_default();
        self.hitbox_bounds = None;
        if let Some(bounds) = placed.bounds() {
            let edges = [bounds.x, bounds.y, bounds.right(), bounds.bottom()];
            if !edges.iter().all(|edge| edge.abs() <= MAX_REACH) {
                let cause =
                    format!("its hitbox lies past the limit of {MAX_REACH} px from its art");
                return Err(Error::limit(cause).with_fix("correct its numbers or the scale"));
            }
            self.hitbox_bounds = Some(Bounds::around(bounds));
        }

        Ok(self)
    }

    /// The transformed hitbox, when the rect's top-left corner is at `corner`.
    pub(super) fn placed_hitbox(&self, corner: Point) -> Option<Compound> {
        let own_corner = Point::from(self.corner.map(|value| f64::from(value) / SUBPIXELS as f64));
        let place = |shape: &Shape| {
            let from_origin = self
                .art
                .transform
                .apply_to_shape(shape, self.art.source.size());
            from_origin.moved(corner - own_corner)
        };
        Some(Compound::of(
            self.hitbox.as_ref()?.shapes().iter().map(place),
        ))
    }

    /// Whether no pixel is solid after the transform. An empty body hits nothing, except by its
    /// hitbox.
    pub fn is_empty(&self) -> bool {
        self.size[0] == 0
    }

    /// Where its rect's corner is, in subpixels, when its origin is at `x`, `y`.
    #[inline(always)]
    pub(super) fn corner_at(&self, x: f64, y: f64) -> Result<[i32; 2]> {
        check_position(x, y)?;
        let at = [
            to_subpixels(x) + i64::from(self.corner[0]),
            to_subpixels(y) + i64::from(self.corner[1]),
        ];
        // Its circle and its hitbox must fit in 32 bits too. Twice its size holds the circle.
        let circle_reach = 2 * self.size_in_subpixels().into_iter().sum::<i64>();
        let reach = circle_reach.max(self.hitbox_bounds.map_or(0, Bounds::farthest));
        let room = i64::from(i32::MAX) - reach - SUBPIXELS;
        if at.iter().any(|at| at.abs() > room) {
            let cause = format!("the sprite reaches past the limit of ±{MAX_COORDINATE} px");
            return Err(Error::limit(cause).with_fix("move it nearer to 0,0"));
        }
        Ok(at.map(|at| at as i32))
    }

    pub(super) fn size_in_subpixels(&self) -> [i64; 2] {
        self.size.map(|px| i64::from(px) * SUBPIXELS)
    }

    /// The lattice and the transformed mask on it, worked out anew.
    pub(crate) fn turned(&self) -> (Lattice, Mask) {
        (self.art.lattice.clone(), self.art.to_mask())
    }
}

/// One thread's cache of the pixels that bodies do not hold, for overlaps and gaps. Each body has one slot that
/// it can be in, and the whole cache is emptied when it grows too large.
#[derive(Default)]
pub(super) struct PixelCache {
    slots: Vec<Option<Cached>>,
    bytes: usize,
}

#[derive(Clone)]
struct Cached {
    body: u32,
    pixels: Arc<Pixels>,
}

impl PixelCache {
    const SLOTS: usize = 4096;
    /// Eight threads' caches together stay near the world's own allowance.
    const MAX_BYTES: usize = 24 << 20;

    /// The pixels of the body `id`, or `None` if it is empty.
    pub(super) fn pixels(&mut self, bodies: &[Body], id: u32) -> Option<Arc<Pixels>> {
        let body = &bodies[id as usize];
        if body.pixels.is_some() || body.is_empty() {
            return body.pixels.clone();
        }
        if self.slots.is_empty() || self.bytes > Self::MAX_BYTES {
            self.slots = vec![None; Self::SLOTS];
            self.bytes = 0;
        }
        let slot = &mut self.slots[id as usize % Self::SLOTS];
        if let Some(cached) = slot
            && cached.body == id
        {
            return Some(cached.pixels.clone());
        }
        let pixels = Arc::new(Pixels::new(&body.art));
        self.bytes += pixels.bytes();
        if let Some(evicted) = slot.replace(Cached {
            body: id,
            pixels: pixels.clone(),
        }) {
            self.bytes -= evicted.pixels.bytes();
        }
        Some(pixels)
    }
}
