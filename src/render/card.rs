//! One frame with its shapes and a caption, and pages of those.

use rayon::prelude::*;

use super::Picture;
use super::canvas::{Canvas, Style};
use super::legend::{self, LEAST_WIDTH, MARGIN, Mark};
use super::theme::{self, Color, Pen};
use super::view::{View, scale_to_fit};
use crate::geometry::{Point, Rect, Shape};
use crate::limits::MAX_PICTURE_SIDE;
use crate::mask::Region;
use crate::source::Frame;

const GUTTER: f64 = 8.0;
/// Room within a card for arrowheads and line widths.
const INSET: f64 = 8.0;
const MOST_PAGES: usize = 40;
const PAGE_HEIGHT: f64 = 6000.0;

pub(super) struct Card<'a> {
    pub(super) frame: &'a Frame,
    pub(super) shapes: Vec<Shape>,
    /// Outlines that are no shape of ours.
    pub(super) rings: Vec<Vec<Point>>,
    pub(super) spans: Vec<([Point; 2], Color)>,
    pub(super) notes: Vec<String>,
}

impl<'a> Card<'a> {
    pub(super) fn new(frame: &'a Frame, shapes: Vec<Shape>, notes: Vec<String>) -> Self {
        Self {
            frame,
            shapes,
            rings: Vec::new(),
            spans: Vec::new(),
            notes,
        }
    }

    /// The canvas and everything drawn on it.
    fn subject(&self) -> Rect {
        let rings = self
            .rings
            .iter()
            .filter(|points| !points.is_empty())
            .map(|points| Rect::around(points));
        self.shapes
            .iter()
            .map(Shape::bounds)
            .chain(rings)
            .fold(Region::whole(self.frame.mask.size()).into(), Rect::union)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, view: View) {
        let side = view.rect(self.frame.mask.bounds().into());
        let pen = |pen: Pen| {
            if side.w.max(side.h) < 140.0 {
                pen.thin()
            } else {
                pen
            }
        };
        view.frame(canvas, self.frame);
        self.shapes
            .iter()
            .for_each(|shape| view.shape(canvas, shape, pen(Pen::for_shape(shape.kind()))));
        self.rings
            .iter()
            .for_each(|points| view.ring(canvas, points, pen(Pen::solid(theme::SKY, 2.0))));
        self.spans
            .iter()
            .for_each(|&(ends, color)| view.span(canvas, ends, color));
    }
}

/// Cards of one size, in rows.
#[derive(Default)]
pub(super) struct Gallery<'a> {
    pub(super) cards: Vec<Card<'a>>,
    /// For a sheet, whose frames keep their places and share one scale.
    pub(super) columns: Option<usize>,
    /// Cards to a row, where that has a meaning though they are no sheet.
    pub(super) row_length: Option<usize>,
    pub(super) zoom: Option<u32>,
    pub(super) mark_extremes: bool,
}

struct Plan {
    columns: usize,
    /// The drawing's size, and the card's height with its caption.
    art: Point,
    height: f64,
    /// One subject and scale for all cards, if they share them.
    shared: Option<(Rect, f64)>,
}

impl Gallery<'_> {
    fn plan(&self, width: Option<f64>) -> Plan {
        let count = self.cards.len();
        let notes = self
            .cards
            .iter()
            .map(|card| card.notes.len())
            .max()
            .unwrap_or(0);
        let side: f64 = match count {
            _ if width.is_some() => 196.0,
            0..=1 => 560.0,
            2..=6 => 340.0,
            7..=20 => 256.0,
            21..=40 => 196.0,
            41..=200 => 140.0,
            _ => 104.0,
        };
        let side = if notes > 0 { side.max(196.0) } else { side };
        let widest = f64::from(MAX_PICTURE_SIDE) - 2.0 * MARGIN;
        let all = self
            .cards
            .iter()
            .map(Card::subject)
            .reduce(Rect::union)
            .unwrap_or_default();
        let shared = (self.columns.is_some() || self.zoom.is_some()).then(|| {
            let legible = scale_to_fit(all, side * 1.2, side * 1.2)
                .max(scale_to_fit(all, 300.0, 300.0).min(1.0));
            (
                all,
                self.zoom.map_or(legible, |zoom| {
                    f64::from(zoom.max(1)).min(scale_to_fit(all, 4000.0, 4000.0))
                }),
            )
        });
        let art = shared.map_or(Point::new(side, side), |(all, scale)| {
            Point::new(
                (all.w * scale + 2.0 * INSET)
                    .ceil()
                    .max(if notes > 0 { 196.0 } else { 72.0 }),
                (all.h * scale + 2.0 * INSET).ceil(),
            )
        });
        let height = art.y + 22.0 + 17.0 * notes as f64;
        let fitting = |width: f64| (((width + GUTTER) / (art.x + GUTTER)) as usize).max(1);
        let square = ((count as f64 * 1.5 * height / art.x).sqrt().ceil() as usize)
            .clamp(1, fitting(3000.0));
        let columns = self
            .columns
            .or(self.row_length)
            .filter(|&columns| columns <= fitting(widest))
            .or(width.map(|width| fitting(width - 2.0 * MARGIN)));
        Plan {
            columns: columns.unwrap_or(if count <= 4 {
                count.clamp(1, fitting(widest))
            } else {
                square
            }),
            art,
            height,
            shared,
        }
    }

    fn draw_card(&self, card: &Card, plan: &Plan) -> Canvas {
        let mut canvas = Canvas::new(plan.art.x, plan.height);
        let panel = Rect {
            x: 0.0,
            y: 0.0,
            w: plan.art.x,
            h: plan.art.y,
        };
        let view = plan.shared.map_or_else(
            || View::fitting(card.subject(), panel.grown(-INSET)),
            |(all, scale)| View::centered(all, panel, scale),
        );
        let cell = view.rect(Region::whole(card.frame.mask.size()).into());
        canvas.fill(panel, theme::PANEL);
        canvas.checker(cell);
        card.draw(&mut canvas, view);
        if let Some(extremes) = card
            .frame
            .mask
            .extremes()
            .filter(|_| self.mark_extremes && plan.art.x >= 190.0)
        {
            view.extremes(&mut canvas, extremes, 6.0);
        }
        let style = Style {
            size: if plan.art.x < 120.0 { 13.0 } else { 15.0 },
            ..if card.frame.mask.is_empty() {
                Style::NOTE
            } else {
                Style::BODY
            }
        };
        canvas.text(
            1.0,
            plan.art.y + 3.0,
            style,
            &style.shortened(&card.frame.name, plan.art.x - 2.0),
        );
        for (note, line) in card.notes.iter().zip(0..) {
            canvas.text(
                1.0,
                plan.art.y + 21.0 + 17.0 * f64::from(line),
                Style::NOTE,
                &Style::NOTE.shortened(note, plan.art.x - 2.0),
            );
        }
        canvas
    }

    fn draw_rows(&self, cards: &[Card], plan: &Plan) -> Canvas {
        let (across, down) = (plan.art.x + GUTTER, plan.height + GUTTER);
        let mut page = Canvas::new(
            plan.columns as f64 * across - GUTTER + 2.0 * MARGIN,
            cards.len().div_ceil(plan.columns) as f64 * down + MARGIN - GUTTER,
        );
        for (row, cards) in cards.chunks(plan.columns).enumerate() {
            for (column, card) in cards
                .par_iter()
                .map(|card| self.draw_card(card, plan))
                .collect::<Vec<_>>()
                .iter()
                .enumerate()
            {
                page.paste(card, MARGIN + column as f64 * across, row as f64 * down);
            }
        }
        page
    }

    /// All the cards, for a part of a page that is `width` wide.
    pub(super) fn strip(&self, width: f64) -> Canvas {
        self.draw_rows(&self.cards, &self.plan(Some(width)))
    }

    /// All the cards, on as many pages as they need.
    pub(super) fn pages(&self, title: &str, key: &[(Mark, String)]) -> Picture {
        let plan = self.plan(None);
        let per_page = plan.columns * ((PAGE_HEIGHT / (plan.height + GUTTER)) as usize).max(1);
        let (mut picture, pages) = (
            Picture::default(),
            self.cards.len().div_ceil(per_page).max(1),
        );
        for page in 0..pages.min(MOST_PAGES) {
            let rows = self.draw_rows(
                &self.cards[page * per_page..self.cards.len().min((page + 1) * per_page)],
                &plan,
            );
            let title = if pages > 1 {
                format!("{title}, page {} of {pages}", page + 1)
            } else {
                title.into()
            };
            picture.add_page(&legend::stack(&[
                &legend::header(rows.bounds().w.max(LEAST_WIDTH - 160.0), &title, key),
                &rows,
            ]));
        }
        let shrunk = self
            .zoom
            .zip(plan.shared)
            .filter(|&(zoom, (_, scale))| scale < zoom.into());
        picture.notice = match pages {
            1 => shrunk.map(|(zoom, _)| {
                format!(
                    "zoom {zoom} would pass the limit of {MAX_PICTURE_SIDE} px a side, so the picture was scaled down"
                )
            }),
            2..=MOST_PAGES => Some(format!("the frames need {pages} pages; the others are numbered from -2")),
            _ => Some(format!("only the first {MOST_PAGES} of {pages} pages were drawn; give fewer files at a time")),
        };
        picture
    }
}
