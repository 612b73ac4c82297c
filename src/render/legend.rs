//! The title above a picture, and the key to its marks.

use super::canvas::{Canvas, Style};
use super::theme::{self, Color, Pen};
use crate::geometry::{Point, Rect};

pub(super) const MARGIN: f64 = 20.0;
pub(super) const LINE: f64 = 24.0;
/// Narrower pictures would have no room for their words.
pub(super) const LEAST_WIDTH: f64 = 760.0;

#[derive(Clone, Copy)]
pub(super) enum Mark {
    Line(Pen),
    Area(Color, Color),
    Extreme,
}

pub(super) const SAMPLE_WIDTH: f64 = 36.0;

impl Mark {
    /// Draws a sample at the start of a line of text.
    pub(super) fn draw(self, canvas: &mut Canvas, x: f64, y: f64) {
        let (x, middle) = (x.round(), (y + 8.0).round());
        match self {
            Self::Line(pen) => {
                canvas.line(Point::new(x, middle), Point::new(x + 28.0, middle), pen)
            }
            Self::Area(first, second) => canvas.shade(
                Rect {
                    x,
                    y: y + 1.0,
                    w: 28.0,
                    h: 14.0,
                },
                |x, y| theme::stripes(x, y, first, second),
            ),
            Self::Extreme => canvas.arrowhead(
                Point::new(x + 20.0, middle + 4.0),
                Point::new(0.0, 1.0),
                8.0,
                theme::TEXT,
            ),
        }
    }
}

/// The title and the key, as a strip `width` wide.
pub(super) fn header(width: f64, title: &str, key: &[(Mark, String)]) -> Canvas {
    let (mut places, mut x, mut y) = (Vec::new(), MARGIN, MARGIN + 30.0);
    for (_, meaning) in key {
        let needed = SAMPLE_WIDTH + Style::BODY.width(meaning);
        if x > MARGIN && x + needed > width - MARGIN {
            (x, y) = (MARGIN, y + LINE);
        }
        places.push((x, y));
        x += needed + 24.0;
    }
    let mut canvas = Canvas::new(width, y + if key.is_empty() { 0.0 } else { LINE + 6.0 });
    canvas.text(
        MARGIN,
        MARGIN - 4.0,
        Style::TITLE,
        &Style::TITLE.shortened(title, width - 2.0 * MARGIN),
    );
    for ((mark, meaning), (x, y)) in key.iter().zip(places) {
        mark.draw(&mut canvas, x, y);
        canvas.text(
            x + SAMPLE_WIDTH,
            y,
            Style::BODY.colored(theme::MUTED),
            meaning,
        );
    }
    canvas
}

/// The parts one below another.
pub(super) fn stack(parts: &[&Canvas]) -> Canvas {
    let sizes = parts.iter().map(|part| part.bounds());
    let mut page = Canvas::new(
        sizes.clone().fold(0.0, |widest, size| size.w.max(widest)),
        sizes.map(|size| size.h).sum(),
    );
    let mut y = 0.0;
    for part in parts {
        page.paste(part, 0.0, y);
        y += part.bounds().h;
    }
    page
}
