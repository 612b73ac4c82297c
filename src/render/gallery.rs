//! Cards of one size, in rows and on pages. Lengths here are in picture px.

use super::backdrop::Backdrop;
use super::canvas::Canvas;
use super::card::Card;
use super::legend::{KeyEntry, MARGIN, NEXT_LINE};
use super::text::{Names, Style};
use super::view::{View, scale_to_fit};
use super::{Picture, PictureOptions, legend};
use crate::geometry::{Point, Rect};
use crate::limits::MAX_PICTURE_SIDE;
use crate::parallel;

const GUTTER: f64 = 8.0;
/// Room within a card for arrowheads and line widths.
const INSET: f64 = 8.0;
const NAME_HEIGHT: f64 = 22.0;
const NOTE_HEIGHT: f64 = 17.0;
/// A card must be this wide for its notes to fit, or else this wide for a short name.
const MIN_WIDTH_WITH_NOTES: f64 = 196.0;
const MIN_WIDTH: f64 = 72.0;
/// Narrower cards have no room to mark extreme pixels, and narrower ones still get smaller text.
const MIN_WIDTH_FOR_EXTREMES: f64 = 190.0;
const MIN_WIDTH_FOR_FULL_TEXT: f64 = 120.0;

/// A sheet's cells are not shrunk unless they are larger than this, nor ever zoomed past the
/// second.
const MAX_UNSHRUNK_CELL: f64 = 300.0;
const MAX_ZOOMED_CELL: f64 = 4000.0;

/// A contact sheet aims to be this many times as wide as it is high, up to this width.
const PAGE_ASPECT: f64 = 1.5;
const MAX_CONTACT_SHEET_WIDTH: f64 = 3000.0;
/// Up to this many cards stay in one row.
const MAX_SINGLE_ROW: usize = 4;
/// The rows under a heading wrap at this width.
pub(super) const MAX_SECTION_WIDTH: f64 = 1900.0;
const HEADING_HEIGHT: f64 = 26.0;
const MIN_HEADER_WIDTH: f64 = 680.0;
const MAX_PAGE_HEIGHT: f64 = 6000.0;
const MAX_PAGES: usize = 40;

#[derive(Default)]
pub(super) struct Gallery<'a> {
    pub(super) cards: Vec<Card<'a>>,
    /// For a sheet, whose frames keep their places and share one scale.
    pub(super) sheet_columns: Option<usize>,
    /// Cards to a row, where that has a meaning though they are no sheet.
    pub(super) row_length: Option<usize>,
    pub(super) options: PictureOptions,
    pub(super) mark_extremes: bool,
    /// A line above its cards, if it is one of several on a page.
    pub(super) heading: Option<String>,
    /// A scale that it shares with others on the page.
    pub(super) scale: Option<f64>,
    /// Keeps its cards smaller than the page would have them.
    pub(super) max_card_side: Option<f64>,
}

/// What every card shows, if they are all drawn alike.
#[derive(Clone, Copy)]
struct SharedView {
    subject: Rect,
    scale: f64,
    backdrop: Backdrop,
}

/// The sizes that all of a gallery's cards have.
struct CardLayout {
    /// Where the art is drawn.
    panel: Rect,
    /// With the caption.
    height: f64,
    shared: Option<SharedView>,
}

impl CardLayout {
    fn columns_within(&self, width: f64) -> usize {
        (((width + GUTTER) / (self.panel.w + GUTTER)) as usize).max(1)
    }
}

impl<'a> Gallery<'a> {
    pub(super) fn of(cards: Vec<Card<'a>>, options: &PictureOptions) -> Self {
        Self {
            cards,
            options: *options,
            ..Self::default()
        }
    }

    /// All the cards, for a part of a page that is `width` wide.
    pub(super) fn strip(&self, width: f64) -> Canvas {
        let layout = self.card_layout(MIN_WIDTH_WITH_NOTES);
        self.draw_rows(
            &self.cards,
            &layout,
            layout.columns_within(width - 2.0 * MARGIN),
        )
    }

    /// All the cards, on as many pages as they need.
    pub(super) fn pages(&self, title: &str, key: &[KeyEntry]) -> Picture {
        Self::pages_of(std::slice::from_ref(self), title, key)
    }

    /// Galleries one below another, on as many pages as they need.
    pub(super) fn pages_of(galleries: &[Self], title: &str, key: &[KeyEntry]) -> Picture {
        let cards = galleries.iter().map(|gallery| gallery.cards.len()).sum();
        let layout_of = |gallery: &Self| {
            let most = gallery.max_card_side.unwrap_or(f64::INFINITY);
            gallery.card_layout(preferred_side(cards).min(most))
        };
        let layouts: Vec<CardLayout> = galleries.iter().map(layout_of).collect();
        let pages = paginate(galleries, &layouts);

        let mut picture = Picture::default();
        for (page, number) in pages.iter().take(MAX_PAGES).zip(1..) {
            let mut parts = Vec::new();
            for &Block {
                gallery,
                cards,
                columns,
            } in page
            {
                let drawn = galleries[gallery].draw_rows(cards, &layouts[gallery], columns);
                let heading = galleries[gallery].heading.as_ref();
                parts.extend(heading.map(|text| draw_heading(text)));
                parts.push(drawn);
            }
            let (first_line, others) = title.split_at(title.find(NEXT_LINE).unwrap_or(title.len()));
            let title = match pages.len() {
                1 => title.into(),
                all => format!("{first_line}, page {number} of {all}{others}"),
            };
            let width = parts
                .iter()
                .map(|part| part.bounds().w)
                .fold(MIN_HEADER_WIDTH, f64::max);
            parts.insert(0, legend::header(width, &title, key));
            picture.add_page(
                legend::stack(&parts),
                &galleries
                    .first()
                    .map(|gallery| gallery.options)
                    .unwrap_or_default(),
            );
        }
        let is_under_zoom = |(gallery, layout): (&Self, &CardLayout)| {
            gallery.options.zoom.filter(|&zoom| {
                layout
                    .shared
                    .is_some_and(|shared| shared.scale < zoom.into())
            })
        };
        explain(
            &mut picture,
            pages.len(),
            galleries.iter().zip(&layouts).find_map(is_under_zoom),
        );
        picture
    }

    /// For cards of about `side`, unless they share a scale that calls for another size.
    fn card_layout(&self, side: f64) -> CardLayout {
        let notes = self
            .cards
            .iter()
            .map(|card| card.notes.len())
            .max()
            .unwrap_or(0);
        let min_width = if notes > 0 {
            MIN_WIDTH_WITH_NOTES
        } else {
            MIN_WIDTH
        };
        let side = side.max(min_width);
        let shared = self.shared_view(side);
        let panel = match shared {
            Some(SharedView { subject, scale, .. }) => {
                let with_inset = |length: f64| (length * scale + 2.0 * INSET).ceil();
                Rect::new(
                    0.0,
                    0.0,
                    with_inset(subject.w).max(min_width),
                    with_inset(subject.h),
                )
            }
            None => Rect::new(0.0, 0.0, side, side),
        };
        CardLayout {
            panel,
            height: panel.h + NAME_HEIGHT + NOTE_HEIGHT * notes as f64,
            shared,
        }
    }

    fn shared_view(&self, side: f64) -> Option<SharedView> {
        if self.sheet_columns.is_none() && self.options.zoom.is_none() && self.scale.is_none() {
            return None;
        }
        let subject = Card::subject(&self.cards);
        let scale_within = |side: f64| scale_to_fit(subject, side, side);
        let scale = match (self.options.zoom, self.scale) {
            (None, Some(scale)) => scale,
            (Some(zoom), _) => f64::from(zoom.max(1)).min(scale_within(MAX_ZOOMED_CELL)),
            // A scale is rounded down to a whole number, so it may aim a little high.
            (None, None) => scale_within(side * 1.2).max(scale_within(MAX_UNSHRUNK_CELL).min(1.0)),
        };
        let frames = self.cards.iter().map(|card| card.frame);
        let backdrop = Backdrop::for_art(frames, self.options.background);
        Some(SharedView {
            subject,
            scale,
            backdrop,
        })
    }

    fn columns(&self, layout: &CardLayout) -> usize {
        let max_columns = layout.columns_within(f64::from(MAX_PICTURE_SIDE) - 2.0 * MARGIN);
        let count = self.cards.len();
        if self.heading.is_some() {
            return count.clamp(1, layout.columns_within(MAX_SECTION_WIDTH));
        }
        // A strip that no screen can show is wrapped, though its frames then lose their places.
        let is_strip = |columns: usize| {
            columns > layout.columns_within(MAX_SECTION_WIDTH) && count <= 2 * columns
        };
        match self
            .sheet_columns
            .filter(|&columns| !is_strip(columns))
            .or(self.row_length)
        {
            Some(columns) if columns <= max_columns => columns,
            _ if count <= MAX_SINGLE_ROW => count.clamp(1, max_columns),
            _ => {
                let for_aspect = (count as f64 * PAGE_ASPECT * layout.height / layout.panel.w)
                    .sqrt()
                    .ceil();
                (for_aspect as usize).clamp(1, layout.columns_within(MAX_CONTACT_SHEET_WIDTH))
            }
        }
    }

    fn draw_rows(&self, cards: &[Card], layout: &CardLayout, columns: usize) -> Canvas {
        let pitch = Point::new(layout.panel.w + GUTTER, layout.height + GUTTER);
        let names = Names::of(cards.iter().map(|card| card.frame.name.clone()));
        let rows = cards.len().div_ceil(columns);
        let mut page = Canvas::new(
            columns as f64 * pitch.x - GUTTER + 2.0 * MARGIN,
            rows as f64 * pitch.y + MARGIN - GUTTER,
        );
        // A row at a time, so that few drawn cards are in memory beside the page.
        for (row, cards) in cards.chunks(columns).enumerate() {
            let drawn: Vec<Canvas> =
                parallel::map(cards, |card| self.draw_card(card, layout, &names));
            for (column, card) in drawn.iter().enumerate() {
                page.paste(card, MARGIN + column as f64 * pitch.x, row as f64 * pitch.y);
            }
        }
        page
    }

    fn draw_card(&self, card: &Card, layout: &CardLayout, names: &Names) -> Canvas {
        let panel = layout.panel;
        let (view, backdrop) = match layout.shared {
            Some(shared) => (
                View::centered(shared.subject, panel, shared.scale),
                shared.backdrop,
            ),
            None => (
                View::fitting(
                    Card::subject(std::slice::from_ref(card)),
                    panel.grown(-INSET),
                ),
                Backdrop::for_art([card.frame], self.options.background),
            ),
        };
        let mut drawn = Canvas::new(panel.w, panel.h);
        let view = card.draw_panel(&mut drawn, panel, view, backdrop);
        let mut canvas = Canvas::new(panel.w, layout.height);
        canvas.paste(&drawn, 0.0, 0.0);
        if self.mark_extremes
            && panel.w >= MIN_WIDTH_FOR_EXTREMES
            && let Some(extremes) = card.frame.mask.extremes()
        {
            view.extremes(&mut canvas, extremes, 6.0);
        }
        draw_caption(&mut canvas, card, panel, names);
        canvas
    }
}

/// Some rows of one gallery.
#[derive(Clone, Copy)]
struct Block<'g, 'a> {
    gallery: usize,
    cards: &'g [Card<'a>],
    columns: usize,
}

/// The blocks of each page. There is at least one page.
fn paginate<'g, 'a>(
    galleries: &'g [Gallery<'a>],
    layouts: &[CardLayout],
) -> Vec<Vec<Block<'g, 'a>>> {
    let mut pages = Vec::new();
    let mut page = Vec::new();
    let mut room = MAX_PAGE_HEIGHT;
    for (index, (gallery, layout)) in galleries.iter().zip(layouts).enumerate() {
        let columns = gallery.columns(layout);
        let row_height = layout.height + GUTTER;
        let mut rest = &gallery.cards[..];
        while !rest.is_empty() {
            if room < row_height && !page.is_empty() {
                pages.push(std::mem::take(&mut page));
                room = MAX_PAGE_HEIGHT;
            }
            let rows = ((room / row_height) as usize).max(1);
            let (cards, later) = rest.split_at(rest.len().min(rows * columns));
            room -= cards.len().div_ceil(columns) as f64 * row_height + HEADING_HEIGHT + MARGIN;
            page.push(Block {
                gallery: index,
                cards,
                columns,
            });
            rest = later;
        }
    }
    pages.push(page);
    pages
}

/// Says what was paged, left out or scaled down from `unmet_zoom`.
fn explain(picture: &mut Picture, pages: usize, unmet_zoom: Option<u32>) {
    if pages > MAX_PAGES {
        let cause = format!("only the first {MAX_PAGES} of {pages} pages were drawn");
        picture.set_notice(cause, Some("give fewer files at a time"));
    } else if pages > 1 {
        let cause = format!("the frames need {pages} pages; the others are numbered from -2");
        picture.set_notice(cause, None);
    } else if let Some(zoom) = unmet_zoom {
        let cause = format!("zoom {zoom} would pass the limit of {MAX_PICTURE_SIDE} px a side");
        picture.set_notice(format!("{cause}, so the picture was scaled down"), None);
    }
}

/// Its first line is bold.
fn draw_heading(text: &str) -> Canvas {
    let line = |(index, text): (usize, &str)| {
        let style = if index == 0 { Style::BOLD } else { Style::BODY };
        let text = style.shortened(text, MAX_SECTION_WIDTH);
        let mut canvas = Canvas::new(style.width(&text) + 2.0 * MARGIN, HEADING_HEIGHT);
        canvas.text(MARGIN, 2.0, style, &text);
        canvas
    };
    legend::stack(&Vec::from_iter(text.split(NEXT_LINE).enumerate().map(line)))
}

/// The fewer the cards, the larger each.
fn preferred_side(cards: usize) -> f64 {
    match cards {
        0..=1 => 560.0,
        2..=6 => 340.0,
        7..=20 => 256.0,
        21..=40 => 196.0,
        41..=200 => 140.0,
        _ => 104.0,
    }
}

fn draw_caption(canvas: &mut Canvas, card: &Card, panel: Rect, names: &Names) {
    let room = panel.w - 2.0;
    let name_style = if card.frame.mask.is_empty() {
        Style::NOTE
    } else {
        Style::BODY
    };
    let name_size = if panel.w < MIN_WIDTH_FOR_FULL_TEXT {
        13.0
    } else {
        15.0
    };
    let name_style = name_style.sized(name_size);
    let name = names.shortened(&card.frame.name, name_style, room);
    canvas.text(1.0, panel.h + 3.0, name_style, &name);
    for (line, note) in card.notes.iter().enumerate() {
        let style = match card.alert.filter(|_| line == 0) {
            Some(color) => Style::BOLD.sized(Style::NOTE.size).colored(color),
            None => Style::NOTE,
        };
        let top = panel.h + NAME_HEIGHT - 1.0 + NOTE_HEIGHT * line as f64;
        canvas.text_within(1.0, top, style, note, room);
    }
}
