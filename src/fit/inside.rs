//! The largest shapes within the art.
//!
//! The largest upright rect is found exactly, row by row, as the largest rect under a histogram of
//! column heights. Every other kind comes from its balanced search, with wasted area made to count
//! many times over. What little then sticks out is shrunk away by bisection.

use super::oriented_box::OrientedBox;
use super::{Fit, FitOptions, Form, Silhouette};
use crate::geometry::{Circle, Point, Polygon, Rect, Shape, ShapeKind, pieces};
use crate::mask::{Mask, Runs};

/// The lighter weight lets a search slide past the corners of pixels. The heavier one keeps it out
/// of thin cracks.
const WASTE_WEIGHTS: [f64; 2] = [12.0, 400.0];
/// In px². A shape with less area than this off the art is inside it.
const MAX_WASTE: f64 = 1e-7;
/// The inset is first tried at this many px, and doubled until it is enough.
const FIRST_INSET: f64 = 1.0 / 64.0;
const BISECTIONS: usize = 5;

/// `mask` must not be empty.
pub(super) fn fit(mask: &Mask, form: Form, options: &FitOptions) -> Shape {
    let filled = mask.with_holes_filled();
    let [largest, squarest] = largest_rects(&filled);
    let mut best = within_rect(largest, form.kind, options.budget(form.kind));
    if form.kind == ShapeKind::Rect {
        return best;
    }
    let mut cores = vec![largest, squarest];
    cores.dedup();
    for core in cores {
        for weight in WASTE_WEIGHTS {
            let art = Silhouette::wary(&filled, weight, core);
            let balanced = super::fitted(&art, form, Fit::Balanced, options);
            let found = shrunk_into(art.runs(), balanced);
            best = found
                .filter(|found| found.area() > best.area())
                .unwrap_or(best);
        }
    }
    best
}

/// The upright rect of the most area, and one that holds the largest square.
fn largest_rects(mask: &Mask) -> [Rect; 2] {
    let bits = mask.bits();
    let area = |rect: &Rect| rect.w * rect.h;
    let shorter_side = |rect: &Rect| rect.w.min(rect.h);
    let mut largest = Rect::default();
    let mut squarest = Rect::default();
    // How far each column is solid from the current row up. The last one is always 0.
    let mut heights = vec![0; bits.width() + 1];
    // The left end and the height of each rect that is still growing to the right, lowest first.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for y in 0..bits.height() {
        for (x, height) in heights.iter_mut().enumerate() {
            *height = if bits.get(x, y) { *height + 1 } else { 0 };
            let mut left = x;
            while let Some((start, tall)) = open.pop_if(|(_, tall)| *tall > *height) {
                let closed = Rect::new(
                    start as f64,
                    (y + 1 - tall) as f64,
                    (x - start) as f64,
                    tall as f64,
                );
                if area(&closed) > area(&largest) {
                    largest = closed;
                }
                if shorter_side(&closed) > shorter_side(&squarest) {
                    squarest = closed;
                }
                left = start;
            }
            if open.last().map_or(0, |&(_, tall)| tall) < *height {
                open.push((left, *height));
            }
        }
    }
    [largest, squarest].map(|rect| rect.moved(mask.bounds().corner()))
}

/// The largest shape of a kind that `rect` holds.
fn within_rect(rect: Rect, kind: ShapeKind, budget: usize) -> Shape {
    let corners: Vec<Point> = rect.corners().into_iter().take(budget).collect();
    match kind {
        ShapeKind::Rect => Shape::Rect(rect),
        ShapeKind::Circle => Shape::Circle(Circle::at(rect.center(), rect.w.min(rect.h) / 2.0)),
        ShapeKind::Capsule => Shape::Capsule(OrientedBox::upright(rect).capsule()),
        ShapeKind::Obb => Shape::turned_box(rect.corners()),
        ShapeKind::Hull => Shape::ring(corners),
        ShapeKind::Polygon => {
            Shape::Polygon(Polygon::from_rings(vec![corners], pieces::MIN_THICKNESS))
        }
    }
}

/// The shape with about the least inset that brings it within the art. `None` if it vanishes first.
fn shrunk_into(art: &Runs, shape: Shape) -> Option<Shape> {
    let is_inside = |shape: &Shape| shape.area() - art.area_inside(shape) < MAX_WASTE;
    if is_inside(&shape) {
        return Some(shape);
    }
    let mut too_little = 0.0;
    let mut enough = FIRST_INSET;
    let mut best = shape.inset(enough)?;
    while !is_inside(&best) {
        too_little = enough;
        enough *= 2.0;
        best = shape.inset(enough)?;
    }
    for _ in 0..BISECTIONS {
        let middle = (too_little + enough) / 2.0;
        match shape.inset(middle).filter(is_inside) {
            Some(larger) => {
                best = larger;
                enough = middle;
            }
            None => too_little = middle,
        }
    }
    Some(best)
}
