//! The title above a picture, and the key to its marks. Lengths here are in picture px.

use super::canvas::Canvas;
use super::text::Style;
use super::theme::{Color, Pen};
use super::{backdrop, theme};
use crate::geometry::{Point, Rect};
use crate::source::Frame;

pub(super) const MARGIN: f64 = 20.0;
pub(super) const LINE_HEIGHT: f64 = 24.0;
/// Narrower pictures would have no room for their words.
pub(super) const MIN_WIDTH: f64 = 760.0;
/// A sample of a mark is this long, and its words start at the second.
const SAMPLE_LENGTH: f64 = 28.0;
pub(super) const SAMPLE_WIDTH: f64 = 36.0;
const TITLE_HEIGHT: f64 = 30.0;
const ENTRY_GAP: f64 = 24.0;
/// Parts a title's lines. Unlike a line feed, it is in no file's name.
pub(super) const NEXT_LINE: &str = "\0";

/// Something that a picture draws, and its key explains.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Line(Pen),
    /// Stripes of two colours.
    Area([Color; 2]),
    Extreme,
}

impl Mark {
    /// Draws a sample at the start of a line of text.
    pub(super) fn draw(self, canvas: &mut Canvas, x: f64, y: f64) {
        let x = x.round();
        let middle = (y + Style::BODY.size / 2.0).round();
        match self {
            Self::Line(pen) => canvas.line(
                Point::new(x, middle),
                Point::new(x + SAMPLE_LENGTH, middle),
                pen,
            ),
            Self::Area(colors) => canvas
                .shade(Rect::new(x, y + 1.0, SAMPLE_LENGTH, 14.0), |x, y| {
                    theme::stripes(x, y, colors)
                }),
            Self::Extreme => canvas.arrowhead(
                Point::new(x + 20.0, middle + 4.0),
                Point::Y_AXIS,
                8.0,
                theme::TEXT,
            ),
        }
    }
}

#[derive(Clone)]
pub(super) struct KeyEntry {
    mark: Mark,
    meaning: String,
}

impl KeyEntry {
    pub(super) fn new(mark: Mark, meaning: impl Into<String>) -> Self {
        Self {
            mark,
            meaning: meaning.into(),
        }
    }
}

/// The title and the key, as a strip `width` wide. Any further lines of `title` are set smaller.
pub(super) fn header(width: f64, title: &str, key: &[KeyEntry]) -> Canvas {
    let mut lines = title.split(NEXT_LINE);
    let title = lines.next().unwrap_or_default();
    let notes: Vec<&str> = lines.collect();
    let key_top = MARGIN + TITLE_HEIGHT + notes.len() as f64 * LINE_HEIGHT;
    let places = flow(key, width, key_top);
    let height = places
        .last()
        .map_or(key_top, |last| last.y + LINE_HEIGHT + 6.0);
    let mut canvas = Canvas::new(width, height);
    let room = width - 2.0 * MARGIN;
    canvas.text_within(MARGIN, MARGIN - 4.0, Style::TITLE, title, room);
    for (line, note) in notes.iter().enumerate() {
        let top = MARGIN + TITLE_HEIGHT - 3.0 + line as f64 * LINE_HEIGHT;
        canvas.text_within(MARGIN, top, Style::BODY, note, room);
    }
    for (entry, Point { x, y }) in key.iter().zip(places) {
        entry.mark.draw(&mut canvas, x, y);
        canvas.text(
            x + SAMPLE_WIDTH,
            y,
            Style::BODY.colored(theme::MUTED),
            &entry.meaning,
        );
    }
    canvas
}

/// Where each entry starts, when they are set like words in lines.
fn flow(key: &[KeyEntry], width: f64, top: f64) -> Vec<Point> {
    let mut places = Vec::new();
    let mut next = Point::new(MARGIN, top);
    for entry in key {
        let needed = SAMPLE_WIDTH + Style::BODY.width(&entry.meaning);
        if next.x > MARGIN && next.x + needed > width - MARGIN {
            next = Point::new(MARGIN, next.y + LINE_HEIGHT);
        }
        places.push(next);
        next.x += needed + ENTRY_GAP;
    }
    places
}

/// The parts one below another.
pub(super) fn stack(parts: &[Canvas]) -> Canvas {
    let width = parts.iter().map(|part| part.bounds().w).fold(0.0, f64::max);
    let height = parts.iter().map(|part| part.bounds().h).sum();
    let mut page = Canvas::new(width, height);
    let mut y = 0.0;
    for part in parts {
        page.paste(part, 0.0, y);
        y += part.bounds().h;
    }
    page
}

/// For the key of a picture that has soft art.
pub(super) fn soft_key<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> Option<KeyEntry> {
    let entry = KeyEntry::new(
        Mark::Area([backdrop::SOLID_TINT; 2]),
        "see-through, but solid",
    );
    frames.into_iter().any(backdrop::is_soft).then_some(entry)
}
