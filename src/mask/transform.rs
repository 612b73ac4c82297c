//! Flips, scale and rotation.
//!
//! A mask is resampled by its nearest neighbour: each pixel of the result is traced back through
//! the transform to the pixel under its centre.

use super::{Mask, Region};
use crate::error::{Error, Result};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Point, Rect};
use crate::limits;
use crate::limits::MAX_COORDINATE;
use crate::setters::setters;

/// Positions are held to one part in this many of a pixel.
pub(crate) const SUBPIXELS: i64 = 256;

/// Halves round up.
#[inline]
pub(crate) fn to_subpixels(px: f64) -> i64 {
    // This is `floor`, which would be a call into the C library.
    let exact = px * SUBPIXELS as f64 + 0.5;
    let towards_zero = exact as i64;
    towards_zero.saturating_sub(i64::from(towards_zero as f64 > exact))
}

/// How a sprite is turned before it is placed: flips within its canvas, then scale and rotation
/// about its origin.
///
/// Flips, right angles and whole scales move pixels exactly. Any other transform samples the art at
/// the centres of a pixel lattice laid on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transform {
    /// The point that goes to the sprite's position, as fractions of the canvas. The default is the
    /// top-left.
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

setters!(Transform {
    with_origin: origin from Point,
    with_flip_x: flip_x as bool,
    with_flip_y: flip_y as bool,
    with_scale: scale from Point,
    with_rotation: rotation as f64,
});

impl Default for Transform {
    fn default() -> Self {
        Self {
            origin: Point::default(),
            flip_x: false,
            flip_y: false,
            scale: Point::ONE,
            rotation: 0.0,
        }
    }
}

impl Transform {
    pub(crate) fn check(&self) -> Result<()> {
        let Self { origin, scale, .. } = self;
        let numbers = [origin.x, origin.y, scale.x, scale.y, self.rotation];
        if !numbers.iter().all(|value| value.is_finite()) {
            return Err(Error::invalid(
                "origin, scale and rotation must be finite numbers",
            ));
        }
        if scale.x == 0.0 || scale.y == 0.0 {
            return Err(Error::invalid("a scale of 0 leaves nothing")
                .with_fix("use another scale or remove the sprite"));
        }
        Ok(())
    }

    /// The origin in px on a canvas of this size, as a whole number of subpixels.
    pub(super) fn origin_on(&self, canvas: Point) -> Point {
        let snap = |px: f64| to_subpixels(px) as f64 / SUBPIXELS as f64;
        let origin = self.origin.scaled(canvas);
        Point::new(snap(origin.x), snap(origin.y))
    }

    /// Takes a point on a canvas of this size to where it lies from the sprite's position.
    pub(super) fn placing(&self, canvas: (u32, u32)) -> impl Fn(Point) -> Point + Copy {
        let canvas = Point::of_size(canvas);
        let origin = self.origin_on(canvas);
        let turn = self.turn();
        move |point| {
            let x = if self.flip_x {
                canvas.x - point.x
            } else {
                point.x
            };
            let y = if self.flip_y {
                canvas.y - point.y
            } else {
                point.y
            };
            (Point::new(x, y) - origin).scaled(self.scale).turned(turn)
        }
    }

    /// The unit vector of the rotation, exact for quarter turns.
    pub(super) fn turn(&self) -> Point {
        let degrees = self.rotation.rem_euclid(360.0);
        if degrees % 90.0 == 0.0 {
            let quarter_turns = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
            quarter_turns[(degrees / 90.0) as usize % 4].into()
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
    /// Where the centre of the first pixel falls on the flipped canvas, and the steps to its
    /// neighbours.
    first: Point,
    across: Point,
    down: Point,
    flip_x: bool,
    flip_y: bool,
    canvas: (u32, u32),
}

impl Lattice {
    /// Fails if the transform is not valid, or if the result would be too large or too far away.
    pub(crate) fn new(mask: &Mask, transform: &Transform, max_pixels: u64) -> Result<Self> {
        transform.check()?;
        let canvas = Point::of_size(mask.size());
        let origin = transform.origin_on(canvas);
        let scale = transform.scale;
        let turn = transform.turn();
        let forward = |point: Point| (point - origin).scaled(scale).turned(turn);
        let backward = |step: Point| {
            let upright = step.turned_back(turn);
            upright.unscaled(scale)
        };

        let mut solid = Rect::from(mask.bounds());
        if transform.flip_x {
            solid.x = canvas.x - solid.right();
        }
        if transform.flip_y {
            solid.y = canvas.y - solid.bottom();
        }
        let covered = Rect::around(&solid.corners().map(forward));
        // When pixels move exactly, the lattice moves with them. Otherwise it is laid on the
        // origin.
        let is_exact = turn.x * turn.y == 0.0 && scale.x.fract() == 0.0 && scale.y.fract() == 0.0;
        let corner = if is_exact {
            Point::new(covered.x, covered.y)
        } else {
            Point::new(covered.x.floor(), covered.y.floor())
        };
        let columns = (covered.right() - corner.x).ceil();
        let rows = (covered.bottom() - corner.y).ceil();

        limits::check_pixels(
            "the transformed sprite",
            columns as u64,
            rows as u64,
            max_pixels,
        )?;
        let edges = [corner.x, corner.y, corner.x + columns, corner.y + rows];
        if !edges.iter().all(|edge| edge.abs() <= MAX_COORDINATE) {
            let cause =
                format!("the sprite lies past the limit of {MAX_COORDINATE} px from its origin");
            return Err(Error::limit(cause).with_fix("the origin is a fraction of the canvas"));
        }
        // The nudge sends a centre that falls on a pixel's edge the same way, whatever the
        // rounding.
        let nudge = Point::new(ROUNDING, ROUNDING);
        Ok(Self {
            corner,
            size: (columns as u32, rows as u32),
            first: backward(corner + Point::new(0.5, 0.5)) + origin + nudge,
            across: backward(Point::X_AXIS),
            down: backward(Point::Y_AXIS),
            flip_x: transform.flip_x,
            flip_y: transform.flip_y,
            canvas: mask.size(),
        })
    }

    /// The canvas pixel that shows at `x`, `y`. It may lie off the canvas.
    #[inline]
    pub(crate) fn source(&self, x: u32, y: u32) -> (u32, u32) {
        let [x, y] = self
            .source_anywhere(x, y)
            .map(|px| u32::try_from(px).unwrap_or(u32::MAX));
        (x, y)
    }

    /// The same, telling how far off the canvas it is.
    #[inline]
    pub(super) fn source_anywhere(&self, x: u32, y: u32) -> [i64; 2] {
        let at = self.first + self.down * f64::from(y) + self.across * f64::from(x);
        let pixel = |at: f64, flip: bool, side: u32| {
            // This is several times as quick as `floor`.
            let pixel = i64::from(at as i32) - i64::from(at < 0.0);
            if flip {
                i64::from(side) - 1 - pixel
            } else {
                pixel
            }
        };
        [
            pixel(at.x, self.flip_x, self.canvas.0),
            pixel(at.y, self.flip_y, self.canvas.1),
        ]
    }

    /// The steps on the canvas that lead to the next pixel in a row, and in a column.
    #[inline]
    pub(super) fn steps(&self) -> (Point, Point) {
        (self.across, self.down)
    }

    /// Whether the lattice is just the mask's rect, so that the mask's bits can be shared.
    pub(super) fn only_crops(&self, mask: &Mask) -> bool {
        let Region { x, y, w, h } = mask.bounds;
        let is_upright = self.across == Point::X_AXIS && self.down == Point::Y_AXIS;
        is_upright
            && !self.flip_x
            && !self.flip_y
            && self.size == (w, h)
            && self.source(0, 0) == (x, y)
    }
}
