//! Labels that keep clear of each other, and of the art where they can.

use super::canvas::{Canvas, Style};
use super::theme::{self, Pen};
use crate::geometry::{Point, Rect};

#[derive(Default)]
pub(super) struct Labels {
    placed: Vec<Rect>,
    /// What a label should rather not cover.
    pub(super) art: Vec<Rect>,
}

impl Labels {
    /// Draws `text` beside `subject`, or not at all if there is no free place.
    pub(super) fn place(&mut self, canvas: &mut Canvas, subject: Rect, style: Style, text: &str) {
        let page = canvas.bounds().grown(-2.0);
        let text = style.shortened(text, (page.w - 8.0).min(260.0));
        let (w, h, middle) = (
            style.width(&text) + 10.0,
            style.size + 5.0,
            subject.center(),
        );
        let places = [12.0, 36.0].into_iter().flat_map(|away| {
            let (above, below, left, right) = (
                subject.y - h - away,
                subject.bottom() + away,
                subject.x - w - away,
                subject.right() + away,
            );
            let (centered, level, flush) =
                (middle.x - w / 2.0, middle.y - h / 2.0, subject.right() - w);
            [
                (centered, above),
                (centered, below),
                (subject.x, above),
                (flush, above),
                (subject.x, below),
                (flush, below),
                (right, level),
                (left, level),
            ]
        });
        let plates = places.map(|(x, y)| Rect {
            x: x.min(page.right() - w).max(page.x).round(),
            y: y.min(page.bottom() - h).max(page.y).round(),
            w,
            h,
        });
        let covered = |plate: &Rect| {
            let shared = |art: &Rect| {
                (plate.right().min(art.right()) - plate.x.max(art.x))
                    * (plate.bottom().min(art.bottom()) - plate.y.max(art.y))
            };
            self.art
                .iter()
                .filter(|art| art.overlaps(plate))
                .map(shared)
                .sum::<f64>() as u64
        };
        let free = plates.filter(|plate| {
            !self
                .placed
                .iter()
                .any(|other| other.overlaps(&plate.grown(3.0)))
        });
        let Some(plate) = free.min_by_key(covered) else {
            return;
        };
        // In a crowd, a label that would hide mostly art is left out.
        if self.art.len() > 12 && covered(&plate) as f64 > 0.6 * w * h {
            return;
        }
        let nearest = |rect: Rect, to: Point| {
            Point::new(
                to.x.clamp(rect.x, rect.right()),
                to.y.clamp(rect.y, rect.bottom()),
            )
        };
        let foot = nearest(subject, plate.center());
        canvas.line(
            nearest(plate, foot),
            foot,
            Pen::solid(theme::faded(style.color, 170), 1.0),
        );
        canvas.shade(plate, |_, _| theme::faded(theme::PAGE, 225));
        canvas.text(plate.x + 5.0, plate.y + 2.0, style, &text);
        self.placed.push(plate);
    }
}
