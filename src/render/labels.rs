//! Labels that keep clear of each other, and of the art where they can.
//!
//! Placement is greedy. Each label tries eight places round its subject, near and then farther off,
//! and takes the free one that covers the least art. Lengths here are in picture px.

use super::canvas::Canvas;
use super::text::Style;
use super::theme;
use super::theme::Pen;
use crate::geometry::{Point, Rect};

pub(super) const MAX_TEXT_WIDTH: f64 = 260.0;
/// Between a label's text and the sides of its plate.
const PADDING: f64 = 5.0;
/// From a plate to its subject.
const DISTANCES: [f64; 2] = [12.0, 36.0];
/// Between two plates, and between a plate and the picture's edge.
const PLATE_GAP: f64 = 3.0;
const EDGE_GAP: f64 = 2.0;
/// Among more sprites than this, a label is left out if more than this share of it would hide art.
const CROWD: usize = 12;
const MAX_COVERED_SHARE: f64 = 0.6;

pub(super) struct Labels {
    plates: Vec<Rect>,
    art: Vec<Rect>,
    /// For labels that matter more than the art under them.
    pub(super) may_hide_art: bool,
}

impl Labels {
    /// `art` is what a label should rather not cover.
    pub(super) fn avoiding(art: Vec<Rect>) -> Self {
        Self {
            plates: Vec::new(),
            art,
            may_hide_art: false,
        }
    }

    /// Draws `text` beside `subject`, or not at all if there is no free place or it would hide too much.
    pub(super) fn place(&mut self, canvas: &mut Canvas, subject: Rect, style: Style, text: &str) {
        let page = canvas.bounds().grown(-EDGE_GAP);
        let text = style.shortened(text, (page.w - 8.0).min(MAX_TEXT_WIDTH));
        let size = Point::new(style.width(&text) + 2.0 * PADDING, style.size + PADDING);
        let spares_art = !self.may_hide_art && self.art.len() > CROWD;
        let hides_too_much = |plate: &Rect| {
            spares_art && self.art_under(plate) as f64 > MAX_COVERED_SHARE * size.x * size.y
        };
        let best = self.best_plate(subject, size, page);
        let Some(plate) = best.filter(|plate| !hides_too_much(plate)) else {
            return;
        };
        let foot = subject.nearest_to(plate.center());
        let pen = Pen::solid(theme::faded(style.color, 170), 1.0);
        canvas.line(plate.nearest_to(foot), foot, pen);
        canvas.shade(plate, |_, _| theme::faded(theme::PAGE, 225));
        canvas.text(plate.x + PADDING, plate.y + 2.0, style, &text);
        self.plates.push(plate);
    }

    fn best_plate(&self, subject: Rect, size: Point, page: Rect) -> Option<Rect> {
        let onto_page = |(x, y): (f64, f64)| {
            let x = x.min(page.right() - size.x).max(page.x);
            let y = y.min(page.bottom() - size.y).max(page.y);
            Rect::new(x.round(), y.round(), size.x, size.y)
        };
        let is_free = |plate: &Rect| {
            !self
                .plates
                .iter()
                .any(|other| other.overlaps(&plate.grown(PLATE_GAP)))
        };
        let corners = DISTANCES
            .into_iter()
            .flat_map(|distance| corners_around(subject, size, distance));
        corners
            .map(onto_page)
            .filter(is_free)
            .min_by_key(|plate| self.art_under(plate))
    }

    /// In whole px², so that near ties go to the earlier place.
    fn art_under(&self, plate: &Rect) -> u64 {
        self.art
            .iter()
            .map(|art| art.shared_area(plate))
            .sum::<f64>() as u64
    }
}

/// The top-left corners of plates of `size` round `subject`, the best-looking first.
fn corners_around(subject: Rect, size: Point, distance: f64) -> [(f64, f64); 8] {
    let above = subject.y - size.y - distance;
    let below = subject.bottom() + distance;
    let left = subject.x - size.x - distance;
    let right = subject.right() + distance;
    let centered = subject.center() - size * 0.5;
    let flush_right = subject.right() - size.x;
    [
        (centered.x, above),
        (centered.x, below),
        (subject.x, above),
        (flush_right, above),
        (subject.x, below),
        (flush_right, below),
        (right, centered.y),
        (left, centered.y),
    ]
}
