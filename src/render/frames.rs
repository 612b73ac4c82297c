//! The picture of some frames and their shapes.

use std::collections::{BTreeMap, BTreeSet};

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
            let shapes = kinds
                .iter()
                .filter_map(|&kind| frame.mask.fit(kind, frame.fit_or(fit)));
            Card::new(frame, shapes.collect(), Vec::new())
        });
        let mut gallery = Gallery {
            zoom: options.zoom,
            ..Gallery::of(cards.collect())
        };
        let key_entry =
            |&kind: &ShapeKind| KeyEntry::new(Mark::Line(Pen::for_shape(kind)), kind.name());
        let mut key: Vec<KeyEntry> = kinds.iter().map(key_entry).collect();
        key.extend(add_stored_hitboxes(&mut gallery.cards));
        let mut title = count(frames.len(), "frame");

        if let [source] = sources {
            title = format!(
                "{}: {title}",
                if source.parts.is_empty() {
                    source.file.file_name()
                } else {
                    source.file.file_stem()
                }
                .unwrap_or_default()
                .display()
            );
            if let Some(layout) = &source.layout {
                let Some(grid) = layout.grid else {
                    return islands::draw(layout.size, &gallery.cards, &title, &key, options);
                };
                gallery.sheet_columns = Some(grid.columns as usize);
                return gallery.pages(&format!("{title}, {}", grid.flags()), &key);
            }
        }
        let has_stored = gallery.cards.iter().any(|card| !card.stored.is_empty());
        if kinds.len() > MAX_SHAPES_TOGETHER && !has_stored && frames.len() <= MAX_FRAMES_SPREAD_OUT
        {
            gallery.cards = gallery
                .cards
                .into_iter()
                .flat_map(card_for_each_shape)
                .collect();
            gallery.row_length = Some(if frames.len() == 1 { 3 } else { kinds.len() });
        } else if frames.len() <= MAX_FRAMES_WITH_EXTREMES && !kinds.is_empty() {
            gallery.mark_extremes = true;
            key.push(KeyEntry::new(Mark::Extreme, "extreme pixel"));
        }
        gallery.pages(&title, &key)
    }
}

/// Gives each card its frame's stored hitboxes, and returns the key to them.
fn add_stored_hitboxes(cards: &mut [Card]) -> Vec<KeyEntry> {
    let boxes: Vec<_> = cards
        .iter()
        .map(|card| card.frame.requested_boxes().unwrap_or_default())
        .collect();
    let names: BTreeSet<&String> = boxes.iter().flat_map(BTreeMap::keys).collect();
    let pens: BTreeMap<&String, Pen> = names.into_iter().zip((0..).map(Pen::for_named)).collect();
    let mut first_name = None;
    for (card, boxes) in cards.iter_mut().zip(&boxes) {
        let first = card
            .frame
            .requested_hitbox()
            .ok()
            .flatten()
            .unwrap_or_default();
        if !first.is_empty() {
            first_name.get_or_insert(card.frame.hitbox_name().unwrap_or("hitbox"));
        }
        let further = boxes.iter().map(|(name, hitbox)| (hitbox, pens[name]));
        for (hitbox, pen) in further.chain([(&first, Pen::STORED)]) {
            card.stored
                .extend(hitbox.shapes().iter().map(|shape| (shape.clone(), pen)));
        }
    }
    let further = pens.iter().map(|(name, &pen)| (name.as_str(), pen));
    let all = first_name
        .map(|name| (name, Pen::STORED))
        .into_iter()
        .chain(further);
    all.map(|(name, pen)| KeyEntry::new(Mark::Line(pen), name))
        .collect()
}
fn card_for_each_shape(Card { frame, shapes, .. }: Card<'_>) -> impl Iterator<Item = Card<'_>> {
    shapes.into_iter().map(|shape| {
        let iou = AreaError::measure(&frame.mask, &shape).iou;
        let note = format!("{}, IoU {iou:.3}", shape.kind());
        Card::new(frame, vec![shape], vec![note])
    })
}
