//! A mask under one transform, shared by every sprite that shows it that way.

use std::sync::{Arc, OnceLock};

use crate::error::Result;
use crate::fit::CircleKind;
use crate::geometry::Circle;
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::mask::{Lattice, Mask, Runs, SUBPIXELS, Strips, Transform, to_subpixels};

/// A mask under one [`Transform`], ready to be placed any number of times.
#[derive(Clone, Debug)]
pub struct Body {
    /// The rect's top-left corner from the origin, in subpixels.
    pub(super) corner: [i32; 2],
    /// The rect's size in px; 0 for an empty body.
    pub(super) size: [u32; 2],
    /// From the rect's top-left corner.
    pub(super) circle: Circle,
    /// `None` for an empty body, and when the world has no room for them.
    pub(super) pixels: Option<Arc<Pixels>>,
    source: Mask,
    transform: Transform,
}

/// The transformed pixels within a body's rect.
#[derive(Debug)]
pub(super) struct Pixels {
    pub(super) strips: Strips,
    mask: Mask,
    runs: OnceLock<Runs>,
}

impl Pixels {
    fn new(mask: Mask) -> Self {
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

    /// With the mask, and the runs of ordinary art.
    pub(super) fn bytes(&self) -> usize {
        4 * self.strips.bytes() + size_of::<Self>()
    }
}

impl Body {
    /// Fails if the transform is not finite, has a scale of 0, or makes more than 16384 × 16384 pixels.
    pub fn new(mask: &Mask, transform: &Transform, circle: CircleKind) -> Result<Self> {
        Self::within(mask, transform, circle, DEFAULT_MAX_PIXELS)
    }

    pub(crate) fn within(
        mask: &Mask,
        transform: &Transform,
        circle: CircleKind,
        max_pixels: u64,
    ) -> Result<Self> {
        let lattice = Lattice::new(mask, transform, max_pixels)?;
        let turned = lattice.apply(mask);
        let bounds = turned.bounds();
        let corner = lattice.corner + bounds.corner();
        let circle = turned
            .circle(circle)
            .map(|circle| Circle::at(circle.center() - bounds.corner(), circle.r));
        Ok(Self {
            corner: [corner.x, corner.y].map(|px| to_subpixels(px) as i32),
            size: [bounds.w, bounds.h],
            circle: circle.unwrap_or_default(),
            pixels: circle.map(|_| Arc::new(Pixels::new(turned))),
            source: mask.clone(),
            transform: *transform,
        })
    }

    /// Whether no pixel is solid after the transform. An empty body hits nothing.
    pub fn is_empty(&self) -> bool {
        self.size[0] == 0
    }

    pub(super) fn size_in_subpixels(&self) -> [i64; 2] {
        self.size.map(|px| i64::from(px) * SUBPIXELS)
    }

    /// The lattice and the transformed mask on it, worked out anew.
    pub(crate) fn turned(&self) -> Option<(Lattice, Mask)> {
        let lattice = Lattice::new(&self.source, &self.transform, u64::MAX).ok()?;
        let mask = lattice.apply(&self.source);
        Some((lattice, mask))
    }
}

/// The pixels that one thread has lately had to work out again.
#[derive(Default)]
pub(super) struct Recent {
    slots: Vec<Option<(u32, Arc<Pixels>)>>,
    bytes: usize,
}

impl Recent {
    const SLOTS: usize = 4096;
    const MOST_BYTES: usize = 24 << 20;

    pub(super) fn pixels(&mut self, bodies: &[Body], id: u32) -> Option<Arc<Pixels>> {
        let body = &bodies[id as usize];
        if body.pixels.is_some() || body.is_empty() {
            return body.pixels.clone();
        }
        if self.slots.is_empty() || self.bytes > Self::MOST_BYTES {
            *self = Self {
                slots: vec![None; Self::SLOTS],
                bytes: 0,
            };
        }
        let slot = &mut self.slots[id as usize % Self::SLOTS];
        if slot.as_ref().is_none_or(|(held, _)| *held != id) {
            let pixels = Arc::new(Pixels::new(body.turned()?.1));
            self.bytes += pixels.bytes();
            self.bytes -= slot.replace((id, pixels)).map_or(0, |(_, old)| old.bytes());
        }
        slot.as_ref().map(|(_, pixels)| pixels.clone())
    }
}
