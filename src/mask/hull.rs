//! The convex hull of a mask.
//!
//! A row's end can be on the hull only if it reaches farther than every row above it, or than every
//! row below. Those few corners come out already sorted, so the monotone chain takes them as they
//! are, and the whole costs one look at each row.

use std::ops::Range;

use super::{Bitmap, Mask};
use crate::geometry::{Point, convex};

/// The corners that may be on each side of the hull.
struct Sides {
    left: Vec<Point>,
    right: Vec<Point>,
}

impl Sides {
    /// Adds the ends of each row that reaches farther than all rows before it. A row comes with the
    /// y of its edge that faces the earlier rows.
    fn add_records<'a>(
        &mut self,
        origin: Point,
        rows: impl Iterator<Item = (usize, &'a Range<usize>)>,
    ) {
        // Going through `i32` makes the conversion one instruction.
        let corner = |x: usize, y: usize| origin + Point::new(x as i32 as f64, y as i32 as f64);
        let mut leftmost = usize::MAX;
        let mut rightmost = 0;
        for (y, row) in rows {
            if row.end > rightmost {
                rightmost = row.end;
                self.right.push(corner(rightmost, y));
            }
            if row.start < leftmost {
                leftmost = row.start;
                self.left.push(corner(leftmost, y));
            }
        }
    }
}

impl Mask {
    /// The clockwise convex hull of the solid squares.
    pub(crate) fn hull(&self) -> Vec<Point> {
        of_bits(&self.bits, self.bounds.corner())
    }
}

/// The same for bits whose top-left corner is at `origin`.
pub(super) fn of_bits(bits: &Bitmap, origin: Point) -> Vec<Point> {
    let extent = |y: usize| Some((y, bits.row_extent(y)?));
    let rows: Vec<_> = (0..bits.height()).filter_map(extent).collect();
    of_rows(&rows, origin)
}

/// The same for each row's y and its stretch from the first solid pixel to the last.
pub(super) fn of_rows(rows: &[(usize, Range<usize>)], origin: Point) -> Vec<Point> {
    let mut sides = Sides {
        left: Vec::with_capacity(rows.len() + 2),
        right: Vec::with_capacity(rows.len() + 2),
    };
    sides.add_records(origin, rows.iter().map(|(y, row)| (*y, row)));
    let upper_left = sides.left.len();
    let upper_right = sides.right.len();
    sides.add_records(origin, rows.iter().rev().map(|(y, row)| (y + 1, row)));

    // The second pass ran upwards, and both sides must run down.
    let Sides {
        mut left,
        mut right,
    } = sides;
    left[upper_left..].reverse();
    right[upper_right..].reverse();

    let mut hull = Vec::with_capacity(right.len() + left.len());
    let down_the_right = left.first().into_iter().chain(&right);
    convex::add_chain(&mut hull, down_the_right.copied());
    let up_the_left = right.last().into_iter().chain(left.iter().rev());
    convex::add_chain(&mut hull, up_the_left.copied());
    hull
}
