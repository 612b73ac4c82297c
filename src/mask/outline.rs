//! Traces the boundary of the solid pixels.
//!
//! The walk follows the cracks between pixels with the solid side on its right. At each corner of
//! the grid, the two pixels ahead decide whether it turns left, goes on or turns right.

use super::Bitmap;
use crate::geometry::{Point, ring};

/// Simple rings that never meet: outlines clockwise, holes anticlockwise.
///
/// Where two solid pixels meet only at a corner, the corner of each clear pixel is cut off to give
/// them a neck.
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
    let (mut x, mut y) = start;
    let mut dx = 1;
    let mut dy = 0;
    let mut points = Vec::new();
    loop {
        // Walking to the right is walking along a pixel's top.
        if dx == 1 {
            traced_tops.set(x as usize, y as usize);
        }
        x += dx;
        y += dy;
        // Each of the four pixels at this corner lies in a diagonal direction, such as 1,-1.
        let is_solid = |across: i32, down: i32| {
            bits.get(
                (x + (across - 1) / 2) as usize,
                (y + (down - 1) / 2) as usize,
            )
        };
        let ahead_left = is_solid(dx + dy, dy - dx);
        let ahead_right = is_solid(dx - dy, dy + dx);

        let corner = Point::new(x.into(), y.into());
        let half_step = Point::new(dx.into(), dy.into()) * 0.5;
        match (ahead_left, ahead_right) {
            (false, true) => {}
            (true, false) => points.extend([corner - half_step, corner + half_step.outward()]),
            _ => points.push(corner),
        }
        if ahead_left {
            (dx, dy) = (dy, -dx);
        } else if !ahead_right {
            (dx, dy) = (-dy, dx);
        }
        if (x, y) == start && dx == 1 {
            return ring::corners(&points);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn areas(bits: &Bitmap) -> Vec<f64> {
        trace(bits)
            .iter()
            .map(|points| ring::area(points))
            .collect()
    }

    #[test]
    fn a_hole_runs_the_other_way() {
        assert_eq!(
            areas(&Bitmap::from_fn(3, 3, |x, y| (x, y) != (1, 1))),
            [9.0, -1.0]
        );
    }

    #[test]
    fn pixels_that_meet_at_a_corner_get_a_neck() {
        assert_eq!(areas(&Bitmap::from_fn(2, 2, |x, y| x == y)), [2.25]);
    }
}
