//! The picture of some frames and their shapes.

use rayon::prelude::*;

use super::card::Card;
use super::gallery::Gallery;
use super::legend::{KeyEntry, Mark};
use super::theme::Pen;
use super::{Picture, PictureOptions, islands};
use crate::accuracy::AreaError;
use crate::fit::FitOptions;
use crate::format::count;
use crate::geometry::ShapeKind;
use crate::source::{Frame, Source};

/// More shapes than this on one drawing hide each other, so up to this many frames get one each.
const MAX_SHAPES_TOGETHER: usize = 2;
const MAX_FRAMES_SPREAD_OUT: usize = 8;
/// With more frames, the cards are too small to mark extreme pixels on.
const MAX_FRAMES_WITH_EXTREMES: usize = 40;

impl Picture {
    /// Every frame with its shapes of these `kinds`: as they lie in a sheet if there is one source
    /// and it is a sheet, and otherwise as a contact sheet.
    pub fn of_frames(
        sources: &[Source],
        kinds: &[ShapeKind],
        fit: &FitOptions,
        options: &PictureOptions,
    ) -> Self {
        let frames: Vec<&Frame> = sources.iter().flat_map(|source| &source.frames).collect();
        let cards = frames.par_iter().map(|frame| {
            let shapes = kinds.iter().filter_map(|&kind| frame.mask.fit(kind, fit));
            Card::new(frame, shapes.collect(), Vec::new())
        });
        let mut gallery = Gallery {
            zoom: options.zoom,
            ..Gallery::of(cards.collect())
        };
        let key_entry =
            |&kind: &ShapeKind| KeyEntry::new(Mark::Line(Pen::for_shape(kind)), kind.name());
        let mut key: Vec<KeyEntry> = kinds.iter().map(key_entry).collect();
        let mut title = count(frames.len(), "frame");

        if let [source] = sources {
            title = format!(
                "{}: {title}",
                source.file.file_name().unwrap_or_default().display()
            );
            if let Some(layout) = &source.layout {
                let Some(grid) = layout.grid else {
                    return islands::draw(layout.size, &gallery.cards, &title, &key, options);
                };
                gallery.sheet_columns = Some(grid.columns as usize);
                return gallery.pages(&format!("{title}, {}", grid.flags()), &key);
            }
        }
        if kinds.len() > MAX_SHAPES_TOGETHER && frames.len() <= MAX_FRAMES_SPREAD_OUT {
            gallery.cards = gallery
                .cards
                .into_iter()
                .flat_map(card_for_each_shape)
                .collect();
            gallery.row_length = Some(if frames.len() == 1 { 3 } else { kinds.len() });
        } else if frames.len() <= MAX_FRAMES_WITH_EXTREMES {
            gallery.mark_extremes = true;
            key.push(KeyEntry::new(Mark::Extreme, "extreme pixel"));
        }
        gallery.pages(&title, &key)
    }
}

fn card_for_each_shape(Card { frame, shapes, .. }: Card<'_>) -> impl Iterator<Item = Card<'_>> {
    shapes.into_iter().map(|shape| {
        let iou = AreaError::measure(&frame.mask, &shape).iou;
        let note = format!("{}, IoU {iou:.3}", shape.kind());
        Card::new(frame, vec![shape], vec![note])
    })
}
