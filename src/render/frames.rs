//! The picture of some frames and their shapes.

use rayon::prelude::*;

use super::canvas::{Canvas, Style};
use super::card::{Card, Gallery};
use super::legend::{self, LEAST_WIDTH, MARGIN, Mark};
use super::theme::{self, Pen};
use super::view::{View, scale_to_fit};
use super::{Picture, PictureOptions};
use crate::accuracy::AreaError;
use crate::fit::FitOptions;
use crate::geometry::{Rect, Shape, ShapeKind};
use crate::mask::Region;
use crate::source::{Frame, Layout, Source};
use crate::words;

pub(super) fn shape_key(kinds: &[ShapeKind]) -> Vec<(Mark, String)> {
    kinds
        .iter()
        .map(|&kind| (Mark::Line(Pen::for_shape(kind)), kind.name().into()))
        .collect()
}

impl Picture {
    /// Every frame with its shapes of these `kinds`: as they lie in a sheet if there is one source and it is a sheet,
    /// and otherwise as a contact sheet.
    pub fn of_frames(
        sources: &[Source],
        kinds: &[ShapeKind],
        fit: &FitOptions,
        options: &PictureOptions,
    ) -> Self {
        let frames: Vec<&Frame> = sources.iter().flat_map(|source| &source.frames).collect();
        let shapes = |frame: &Frame| -> Vec<Shape> {
            kinds
                .iter()
                .filter_map(|&kind| frame.mask.fit(kind, fit))
                .collect()
        };
        let mut cards: Vec<Card> = frames
            .par_iter()
            .map(|frame| Card::new(frame, shapes(frame), Vec::new()))
            .collect();
        let (mut title, mut key) = (words::count(frames.len(), "frame"), shape_key(kinds));
        let mut columns = None;
        if let [source] = sources {
            title = format!(
                "{}: {title}",
                source.file.file_name().unwrap_or_default().display()
            );
            match &source.layout {
                Some(Layout {
                    grid: Some(grid), ..
                }) => {
                    (title, columns) = (
                        format!("{title}, {}", grid.flags()),
                        Some(grid.columns as usize),
                    )
                }
                Some(layout) => return islands(layout, &cards, &title, &key, options),
                None => {}
            }
        }
        // Many shapes on one drawing hide each other, so a few frames get a drawing for each.
        if kinds.len() > 2 && frames.len() <= 8 && columns.is_none() {
            cards = cards.into_iter().flat_map(one_card_a_shape).collect();
            return Gallery {
                cards,
                columns: None,
                zoom: options.zoom,
                mark_extremes: false,
                row_length: Some(if frames.len() == 1 { 3 } else { kinds.len() }),
            }
            .pages(&title, &key);
        }
        let mark_extremes = frames.len() <= 40 && columns.is_none();
        key.extend(mark_extremes.then(|| (Mark::Extreme, "extreme pixel".into())));
        Gallery {
            cards,
            columns,
            zoom: options.zoom,
            mark_extremes,
            row_length: None,
        }
        .pages(&title, &key)
    }
}

fn one_card_a_shape(Card { frame, shapes, .. }: Card<'_>) -> impl Iterator<Item = Card<'_>> {
    shapes.into_iter().map(|shape| {
        let note = format!(
            "{}, IoU {:.3}",
            shape.kind(),
            AreaError::measure(&frame.mask, &shape).iou
        );
        Card::new(frame, vec![shape], vec![note])
    })
}

/// Islands stay where they are, each tagged with the index that ends its name.
fn islands(
    layout: &Layout,
    cards: &[Card],
    title: &str,
    key: &[(Mark, String)],
    options: &PictureOptions,
) -> Picture {
    let reaches = cards.iter().flat_map(|card| {
        card.shapes
            .iter()
            .map(|shape| shape.bounds().moved(card.frame.region.corner()))
    });
    let sheet = reaches.fold(Region::whole(layout.size).into(), Rect::union);
    let mut sides: Vec<u32> = cards
        .iter()
        .map(|card| card.frame.region.w.max(card.frame.region.h))
        .collect();
    sides.sort_unstable();
    let legible = 72u32.div_ceil(sides.get(sides.len() / 2).map_or(72, |&side| side.max(1)));
    let wanted = options.zoom.map_or(
        scale_to_fit(sheet, 900.0, 900.0).max(legible.into()),
        |zoom| zoom.max(1).into(),
    );
    let scale = wanted.min(scale_to_fit(sheet, 7800.0, 7800.0));
    let mut stage = Canvas::new(
        (sheet.w * scale + 2.0 * MARGIN).max(LEAST_WIDTH),
        sheet.h * scale + 2.0 * MARGIN,
    );
    let view = View::centered(sheet, stage.bounds(), scale);
    stage.checker(view.rect(Region::whole(layout.size).into()));
    cards
        .iter()
        .for_each(|card| card.draw(&mut stage, view.moved(card.frame.region.corner())));
    let style = Style {
        size: 13.0,
        ..Style::BODY
    };
    for card in cards {
        let (tag, cell) = (
            card.frame.index.to_string(),
            view.rect(card.frame.region.into()),
        );
        if cell.w.max(cell.h) >= 12.0 {
            stage.shade(
                Rect {
                    w: style.width(&tag) + 5.0,
                    h: 14.0,
                    ..cell
                },
                |_, _| theme::faded(theme::PAGE, 210),
            );
            stage.text(cell.x + 2.0, cell.y, style, &tag);
        }
    }
    let page = legend::stack(&[&legend::header(stage.bounds().w, title, key), &stage]);
    Picture::from_page(
        &page,
        (scale < wanted).then(|| "the sheet was scaled down to fit the picture".into()),
    )
}
