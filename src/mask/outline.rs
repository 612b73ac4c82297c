//! Traces the boundary of the solid pixels.

use super::Bitmap;
use crate::geometry::{Point, ring};

/// Simple rings that never meet: outlines clockwise, holes anticlockwise.
///
/// Where two solid pixels meet only at a corner, the corner of each clear pixel is cut off to give them a neck.
pub(crate) fn trace(bits: &Bitmap) -> Vec<Vec<Point>> {
    let mut traced_tops = Bitmap::new(bits.width(), bits.height());
    let mut rings = Vec::new();
    for y in 0..bits.height() {
        for x in bits.runs(y).flatten() {
            if !bits.get(x, y.wrapping_sub(1)) && !traced_tops.get(x, y) {
                rings.push(follow(bits, &mut traced_tops, (x as i32, y as i32)));
            }
        }
    }
    rings
}

/// Walks from the top-left corner of the pixel `start`, keeping solid pixels on the right.
fn follow(bits: &Bitmap, traced_tops: &mut Bitmap, start: (i32, i32)) -> Vec<Point> {
    let ((mut x, mut y), (mut dx, mut dy)) = (start, (1, 0));
    let mut points = Vec::new();
    loop {
        if dx == 1 {
            traced_tops.set(x as usize, y as usize);
        }
        (x, y) = (x + dx, y + dy);
        let solid = |way_x: i32, way_y: i32| {
            bits.get(
                (x + (way_x - 1) / 2) as usize,
                (y + (way_y - 1) / 2) as usize,
            )
        };
        let (ahead_left, ahead_right) = (solid(dx + dy, dy - dx), solid(dx - dy, dy + dx));
        let corner = Point::new(x.into(), y.into());
        let half_step = Point::new(dx.into(), dy.into()) * 0.5;
        match (ahead_left, ahead_right) {
            (false, true) => {}
            (true, false) => points.extend([corner - half_step, corner + half_step.outward()]),
            _ => points.push(corner),
        }
        (dx, dy) = match (ahead_left, ahead_right) {
            (true, _) => (dy, -dx),
            (false, true) => (dx, dy),
            (false, false) => (-dy, dx),
        };
        if (x, y) == start && dx == 1 {
            return ring::corners(&points);
        }
    }
}
