//! Shapes whose convex pieces are all thick enough for a physics engine.
//!
//! The art is fattened wherever a piece came out too thin, and fitted again. If that does not
//! settle, the shape gets fewer corners, and in the end it is a box, which can simply be widened.

use super::{FitOptions, Form, MIN_CORNERS, obb};
use crate::error::{Error, Result};
use crate::geometry::{Point, Polygon, Primitive, Rect, Shape, ShapeKind, convex, pieces, ring};
use crate::mask::{Bitmap, Mask};

/// In px. It is far more than any engine needs.
const MAX_THICKNESS: f64 = 64.0;
/// How often the art is fattened before the shape gives up some corners.
const ROUNDS: usize = 3;
/// Fewer corners are this share of those before.
const CORNER_SHARE: f64 = 0.75;

/// The least width of a convex piece, in px.
///
/// ```
/// use spritebounds::{FitOptions, Mask, ShapeKind, Thickness};
///
/// let mut options = FitOptions::default();
/// options.min_thickness = Some(Thickness::new(2.0)?);
/// let wire = Mask::from_fn(30, 1, |_, _| true);
/// assert!(wire.fit(ShapeKind::Polygon, &options).unwrap().bounds().h >= 2.0);
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thickness(f64);

impl Thickness {
    /// Fails unless `px` is above 0 and at most 64.
    pub fn new(px: f64) -> Result<Self> {
        if px > 0.0 && px <= MAX_THICKNESS {
            return Ok(Self(px));
        }
        let fix = format!("give a number of px above 0 and up to {MAX_THICKNESS}");
        Err(Error::invalid(format!("{px} is no thickness for a piece")).with_fix(fix))
    }

    /// In px.
    pub fn px(self) -> f64 {
        self.0
    }
}

/// A rotated box, a hull or a polygon with no piece under `least` px thick.
pub(super) fn fit(mask: &Mask, kind: ShapeKind, options: &FitOptions, least: f64) -> Option<Shape> {
    let as_it_is = mask.fit_freely(Form::of(kind), options)?;
    if thin_pieces(&as_it_is, least).is_empty() {
        return Some(as_it_is);
    }
    let mut corners = options.budget(kind) as u32;
    while kind != ShapeKind::Obb && corners >= MIN_CORNERS {
        let options = options.with_max_vertices(corners);
        if let Some(shape) = fit_fattened(mask, kind, &options, least) {
            return Some(shape);
        }
        corners = (f64::from(corners) * CORNER_SHARE) as u32;
    }

    let points = widened_box(&as_it_is.rings(0).concat(), least);
    Some(match kind {
        ShapeKind::Polygon => Shape::Polygon(Polygon::from_rings(vec![points], least)),
        ShapeKind::Hull => Shape::ring(points),
        _ => Shape::turned_box(points),
    })
}

fn thin_pieces(shape: &Shape, least: f64) -> Vec<Vec<Point>> {
    let if_thin = |part: Primitive| match part {
        Primitive::Convex(piece) if pieces::is_sliver(&piece, least) => Some(piece),
        _ => None,
    };
    shape.primitives().into_iter().filter_map(if_thin).collect()
}

/// `None` if thin pieces remain.
fn fit_fattened(mask: &Mask, kind: ShapeKind, options: &FitOptions, least: f64) -> Option<Shape> {
    // The art may have to grow past its canvas, so it is copied with room all round.
    let room = (ROUNDS as f64 * least).ceil() as usize + 1;
    let art = mask.bits();
    let mut bits = Bitmap::new(art.width() + 2 * room, art.height() + 2 * room);
    for y in 0..art.height() {
        for run in art.runs(y) {
            bits.fill(y + room, run.start + room..run.end + room);
        }
    }
    let corner = mask.bounds().corner() - Point::new(room as f64, room as f64);

    for _ in 0..=ROUNDS {
        let shape = Mask::from_bitmap(bits.clone()).fit_freely(Form::of(kind), options)?;
        let thin = thin_pieces(&shape, least);
        if thin.is_empty() {
            // A hull is split afresh once it has moved, and rounding may then tip it another way.
            return Some(shape.moved(corner)).filter(|shape| thin_pieces(shape, least).is_empty());
        }
        for piece in thin {
            paint(&mut bits, &widened_box(&piece, least));
        }
    }
    None
}

/// The smallest box round some points, made at least `least` px long and wide.
fn widened_box(points: &[Point], least: f64) -> Vec<Point> {
    let mut around = obb::enclosing(&convex::hull(points.into()));
    let center = around.extent.center();
    let w = around.extent.w.max(least);
    let h = around.extent.h.max(least);
    around.extent = Rect::new(center.x - w / 2.0, center.y - h / 2.0, w, h);
    around.corners()
}

/// Sets the pixels of each row that a convex ring covers at the row's middle.
fn paint(bits: &mut Bitmap, convex: &[Point]) {
    let bounds = Rect::around(convex);
    for y in bounds.y as usize..bits.height().min(bounds.bottom().ceil() as usize) {
        let crossings = || ring::crossings(convex, y as f64 + 0.5);
        let left = crossings().fold(f64::INFINITY, f64::min) as usize;
        let right = crossings().fold(0.0, f64::max).ceil() as usize;
        bits.fill(y, left..right.min(bits.width()));
    }
}
