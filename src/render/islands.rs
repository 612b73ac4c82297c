//! The picture of a sheet that was cut into islands. They stay where they are, each tagged with the
//! index that ends its name. Lengths here are in picture px.

use super::backdrop::Backdrop;
use super::canvas::Canvas;
use super::card::Card;
use super::legend::{self, KeyEntry, MARGIN, MIN_WIDTH};
use super::text::Style;
use super::view::{View, scale_to_fit};
use super::{Picture, PictureOptions, theme};
use crate::geometry::Rect;
use crate::mask::Region;
use crate::sorting::middle;

/// The sheet is enlarged to about this size, or further until a typical island has the second.
const PREFERRED_SHEET_SIDE: f64 = 900.0;
const LEGIBLE_ISLAND_SIDE: u32 = 72;
/// What is left of the largest page beside the header.
const MAX_SHEET_SIDE: f64 = 7800.0;
/// A tag would hide a smaller island.
const MIN_TAGGED_SIDE: f64 = 12.0;

pub(super) fn draw(
    size: (u32, u32),
    cards: &[Card],
    title: &str,
    key: &[KeyEntry],
    options: &PictureOptions,
) -> Picture {
    let image = Rect::from(Region::whole(size));
    let mut subject = image;
    for card in cards {
        for shape in &card.shapes {
            subject = subject.union(shape.bounds().moved(card.frame.region.corner()));
        }
    }
    let wanted_scale = match options.zoom {
        Some(zoom) => zoom.max(1).into(),
        None => scale_to_fit(subject, PREFERRED_SHEET_SIDE, PREFERRED_SHEET_SIDE)
            .max(legible_scale(cards)),
    };
    let scale = wanted_scale.min(scale_to_fit(subject, MAX_SHEET_SIDE, MAX_SHEET_SIDE));

    let mut canvas = Canvas::new(
        (subject.w * scale + 2.0 * MARGIN).max(MIN_WIDTH),
        subject.h * scale + 2.0 * MARGIN,
    );
    let backdrop = Backdrop::for_art(cards.iter().map(|card| card.frame), options.background);
    let view = View::centered(subject, canvas.bounds(), scale).on(backdrop);
    canvas.checker(view.rect(image), backdrop);
    for card in cards {
        card.draw(&mut canvas, view.moved(card.frame.region.corner()));
    }
    for card in cards {
        draw_tag(
            &mut canvas,
            view.rect(card.frame.region.into()),
            card.frame.index,
        );
    }

    let mut picture = Picture::default();
    picture.add_page(
        legend::stack(&[legend::header(canvas.bounds().w, title, key), canvas]),
        options,
    );
    if scale < wanted_scale {
        picture.set_notice("the sheet was scaled down to fit the picture", None);
    }
    picture
}

/// The scale at which the median island can be made out.
fn legible_scale(cards: &[Card]) -> f64 {
    let regions = cards.iter().map(|card| card.frame.region);
    let median =
        middle(regions.map(|region| region.w.max(region.h))).unwrap_or(LEGIBLE_ISLAND_SIDE);
    LEGIBLE_ISLAND_SIDE.div_ceil(median.max(1)).into()
}

fn draw_tag(canvas: &mut Canvas, island: Rect, index: usize) {
    if island.longer_side() < MIN_TAGGED_SIDE {
        return;
    }
    let style = Style::BODY.sized(13.0);
    let tag = index.to_string();
    let plate = Rect::new(
        island.x,
        island.y,
        style.width(&tag) + 5.0,
        style.size + 1.0,
    );
    canvas.shade(plate, |_, _| theme::faded(theme::PAGE, 210));
    canvas.text(island.x + 2.0, island.y, style, &tag);
}
