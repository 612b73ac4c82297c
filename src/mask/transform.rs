//! Flips, scale and rotation.

use super::{Bitmap, Mask};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::limits::{self, MAX_COORDINATE};

/// Positions are held to one part in this many of a pixel.
pub(crate) const SUBPIXELS: i64 = 256;

/// Halves round up.
pub(crate) fn to_subpixels(px: f64) -> i64 {
    (px * SUBPIXELS as f64 + 0.5).floor() as i64
}

/// How a sprite is turned before it is placed: flips within its canvas, then scale and rotation about its origin.
///
/// Flips, right angles and whole scales move pixels exactly. Any other transform samples the art at the centres of a
/// pixel lattice laid on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// The point that goes to the sprite's position, as fractions of the canvas. The default is the top-left.
    pub origin: Point,
    /// Mirrors left and right.
    pub flip_x: bool,
    /// Mirrors top and bottom.
    pub flip_y: bool,
    /// The factor along each axis. A negative one mirrors about the origin.
    pub scale: Point,
    /// Degrees, clockwise on screen.
    pub rotation: f64,
}

impl Default for Transform {
    fn default() -> Self {
        Self {
            origin: Point::default(),
            flip_x: false,
            flip_y: false,
            scale: Point::new(1.0, 1.0),
            rotation: 0.0,
        }
    }
}

impl Transform {
    pub(crate) fn check(&self) -> Result<()> {
        let Self {
            origin,
            scale,
            rotation,
            ..
        } = self;
        if ![origin.x, origin.y, scale.x, scale.y, *rotation]
            .iter()
            .all(|value| value.is_finite())
        {
            return Err(Error::invalid(
                "origin, scale and rotation must be finite numbers",
            ));
        }
        if scale.x == 0.0 || scale.y == 0.0 {
            return Err(Error::invalid(
                "a scale of 0 leaves nothing; use another scale or remove the sprite",
            ));
        }
        Ok(())
    }

    /// The unit vector of the rotation, exact for quarter turns.
    fn turn(&self) -> Point {
        let degrees = self.rotation.rem_euclid(360.0);
        if degrees % 90.0 == 0.0 {
            Point::from(
                [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]][(degrees / 90.0) as usize % 4],
            )
        } else {
            Point::heading(degrees.to_radians())
        }
    }
}

/// The pixels that a transformed mask may cover, and where each of them comes from.
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    /// The top-left corner, in px from the origin; always a whole number of subpixels.
    pub(crate) corner: Point,
    pub(crate) size: (u32, u32),
    /// Where the centre of the first pixel falls on the flipped canvas, and the steps to its neighbours.
    first: Point,
    across: Point,
    down: Point,
    flips: (bool, bool),
    canvas: (u32, u32),
}

impl Lattice {
    pub(crate) fn new(mask: &Mask, transform: &Transform, max_pixels: u64) -> Result<Self> {
        transform.check()?;
        let (width, height) = (f64::from(mask.size().0), f64::from(mask.size().1));
        let snap = |px: f64| to_subpixels(px) as f64 / SUBPIXELS as f64;
        let origin = Point::new(
            snap(transform.origin.x * width),
            snap(transform.origin.y * height),
        );
        let (scale, turn) = (transform.scale, transform.turn());
        let forward = |p: Point| {
            Point::new((p.x - origin.x) * scale.x, (p.y - origin.y) * scale.y).turned(turn)
        };
        let backward = |p: Point| {
            let upright = p.turned(Point::new(turn.x, -turn.y));
            Point::new(upright.x / scale.x, upright.y / scale.y)
        };

        let mut solid = Rect::from(mask.bounds());
        solid.x = if transform.flip_x {
            width - solid.right()
        } else {
            solid.x
        };
        solid.y = if transform.flip_y {
            height - solid.bottom()
        } else {
            solid.y
        };
        let reach = Rect::around(&solid.corners().map(forward));
        let exact = turn.x * turn.y == 0.0 && scale.x.fract() == 0.0 && scale.y.fract() == 0.0;
        let corner = if exact {
            Point::new(reach.x, reach.y)
        } else {
            Point::new(reach.x.floor(), reach.y.floor())
        };
        let (columns, rows) = (
            (reach.right() - corner.x).ceil(),
            (reach.bottom() - corner.y).ceil(),
        );
        limits::check_pixels(
            "the transformed sprite",
            columns as u64,
            rows as u64,
            max_pixels,
        )?;
        if ![corner.x, corner.y, corner.x + columns, corner.y + rows]
            .iter()
            .all(|edge| edge.abs() <= MAX_COORDINATE)
        {
            return Err(Error::limit(format!(
                "the sprite lies past the limit of {MAX_COORDINATE} px from its origin; the origin is a fraction of the canvas"
            )));
        }
        // The nudge sends a centre that falls on a pixel's edge the same way, whatever the rounding.
        let first = backward(corner + Point::new(0.5, 0.5)) + origin + Point::new(1e-9, 1e-9);
        Ok(Self {
            corner,
            size: (columns as u32, rows as u32),
            first,
            across: backward(Point::new(1.0, 0.0)),
            down: backward(Point::new(0.0, 1.0)),
            flips: (transform.flip_x, transform.flip_y),
            canvas: mask.size(),
        })
    }

    /// The canvas pixel that shows at `x`, `y`. It may lie off the canvas.
    #[inline]
    pub(crate) fn source(&self, x: u32, y: u32) -> (u32, u32) {
        let at = self.first + self.down * f64::from(y) + self.across * f64::from(x);
        let pixel = |at: f64, flip: bool, side: u32| match (at >= 0.0, flip) {
            (false, _) => u32::MAX,
            (true, false) => at as u32,
            (true, true) => side.wrapping_sub(1).wrapping_sub(at as u32),
        };
        (
            pixel(at.x, self.flips.0, self.canvas.0),
            pixel(at.y, self.flips.1, self.canvas.1),
        )
    }

    /// The transformed mask, on a canvas that is this lattice.
    pub(crate) fn apply(&self, mask: &Mask) -> Mask {
        let unturned = (self.across, self.down, self.flips)
            == (Point::new(1.0, 0.0), Point::new(0.0, 1.0), (false, false));
        if unturned
            && self.size == (mask.bounds.w, mask.bounds.h)
            && self.source(0, 0) == (mask.bounds.x, mask.bounds.y)
        {
            return Mask {
                size: self.size,
                bounds: super::Region::whole(self.size),
                bits: mask.bits.clone(),
            };
        }
        Mask::from_bitmap(Bitmap::from_fn(
            self.size.0 as usize,
            self.size.1 as usize,
            |x, y| {
                let (x, y) = self.source(x as u32, y as u32);
                mask.get(x, y)
            },
        ))
    }
}
