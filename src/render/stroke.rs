//! Smooth lines of any width, with dashes.
//!
//! The lines of `imageproc` are one pixel wide and unbroken. Here each pixel is shaded by its
//! distance from the line. A line is drawn in short pieces, so that only pixels near it are looked
//! at.

use super::canvas::Canvas;
use super::theme;
use super::theme::Pen;
use crate::geometry::{Point, Rect, convex, ring};

/// In px. Longer pieces cover more pixels that the line misses, and shorter ones overlap more.
const PIECE_LENGTH: f64 = 12.0;

impl Canvas {
    pub(super) fn line(&mut self, from: Point, to: Point, pen: Pen) {
        self.stroke(from, to, pen, 0.0);
    }

    /// The dashes run on round the corners.
    pub(super) fn ring(&mut self, points: &[Point], pen: Pen) {
        let mut travelled = 0.0;
        for (from, to) in ring::edges(points) {
            travelled += self.stroke(from, to, pen, travelled);
        }
    }

    /// Draws one segment, starting `travelled` px into the dashes. Returns its length.
    fn stroke(&mut self, from: Point, to: Point, pen: Pen, travelled: f64) -> f64 {
        // An odd width is sharp only on pixel centres.
        let shift = Point::new(0.5, 0.5) * (pen.width % 2.0);
        let from = from + shift;
        let to = to + shift;
        let length = (to - from).length();
        let direction = (to - from).unit();
        // A pixel whose centre is this far from the line is not covered at all.
        let radius = pen.width / 2.0 + 0.5;

        // Only the stretch that passes the canvas is walked, however long the line is.
        let (enters, leaves) = convex::extent(&self.bounds().moved(-from).corners(), direction);
        let mut start = (enters - PIECE_LENGTH).max(0.0);
        while start < length.min(leaves + PIECE_LENGTH) {
            let end = length.min(start + PIECE_LENGTH);
            // Each pixel belongs to one piece, and the first and last pieces take the round caps.
            let own_start = if start == 0.0 { -radius } else { start };
            let own_end = if end == length { end + radius } else { end };
            let piece = Rect::around(&[from + direction * start, from + direction * end]);
            self.shade(piece.grown(radius + 1.0), |x, y| {
                let center = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
                let along = (center - from).dot(direction);
                if !(own_start..own_end).contains(&along) || !is_in_dash(pen, travelled + along) {
                    return theme::CLEAR;
                }
                let coverage = (radius - center.distance_to_segment(from, to)).clamp(0.0, 1.0);
                theme::faded(pen.color, (coverage * f64::from(pen.color[3])) as u8)
            });
            start = end;
        }
        length
    }
}

fn is_in_dash(pen: Pen, distance: f64) -> bool {
    let period: f64 = pen.dashes.iter().sum();
    let within_period = distance.rem_euclid(period);
    let mut end = 0.0;
    for (index, length) in pen.dashes.iter().enumerate() {
        end += length;
        if within_period < end {
            return index % 2 == 0;
        }
    }
    true
}
