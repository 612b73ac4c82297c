//! The picture of some frames and their shapes.

use std::collections::{BTreeMap, BTreeSet};

use super::card::Card;
use super::gallery::Gallery;
use super::legend::{KeyEntry, Mark, soft_key};
use super::theme::Pen;
use super::{Picture, PictureFormat, PictureOptions, animations, islands, movie};
use crate::accuracy::AreaError;
use crate::format::count;
use crate::geometry::ShapeKind;
use crate::options::Role;
use crate::parallel;
use crate::source::{Frame, Source};

/// More shapes than this on one drawing hide each other, so up to this many frames get one each.
const MAX_SHAPES_TOGETHER: usize = 2;
const MAX_FRAMES_SPREAD_OUT: usize = 8;
/// With more frames, the cards are too small to mark extreme pixels on.
const MAX_FRAMES_WITH_EXTREMES: usize = 40;

impl Picture {
    /// Every frame with its stored hitboxes and its shapes of these `kinds`. Each animation has a
    /// row, or plays if [`PictureOptions::format`] says so. Otherwise the frames are as they lie in
    /// a sheet if there is one source and it is a sheet, or else a contact sheet.
    pub fn of_frames(sources: &[Source], kinds: &[ShapeKind], options: &PictureOptions) -> Self {
        let frames: Vec<&Frame> = sources.iter().flat_map(|source| &source.frames).collect();
        let cards = parallel::map(&frames, |frame| {
            let shapes = kinds.iter().filter_map(|&kind| frame.fit(kind));
            Card::new(frame, shapes.collect(), Vec::new())
        });
        let mut gallery = Gallery::of(cards, options);
        let key_entry =
            |&kind: &ShapeKind| KeyEntry::new(Mark::Line(Pen::for_shape(kind)), kind.name());
        let mut key: Vec<KeyEntry> = kinds.iter().map(key_entry).collect();
        key.extend(add_stored_hitboxes(&mut gallery.cards));
        key.extend(soft_key(frames.iter().copied()));
        let mut title = count(frames.len(), "frame");
        if let [source] = sources {
            title = format!("{}: {title}", name_of(source));
        }

        let has_animations = sources.iter().any(|source| !source.animations.is_empty());
        if has_animations {
            let stable = |&kind: &ShapeKind| {
                KeyEntry::new(Mark::Line(Pen::stable(kind)), format!("stable {kind}"))
            };
            key.extend(kinds.iter().map(stable));
        }
        if has_animations || options.format != PictureFormat::Png {
            return by_animation(sources, &gallery.cards, kinds, &title, &key, options);
        }
        if let [
            Source {
                layout: Some(layout),
                ..
            },
        ] = sources
        {
            let Some(grid) = layout.grid else {
                return islands::draw(layout.size, &gallery.cards, &title, &key, options);
            };
            gallery.sheet_columns = Some(grid.columns as usize);
            return gallery.pages(&format!("{title}, {}", grid.flags()), &key);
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

fn name_of(source: &Source) -> String {
    let name = if source.parts.is_empty() {
        source.file.file_name()
    } else {
        source.file.file_stem()
    };
    name.unwrap_or_default().display().to_string()
}

/// `cards` has one for each frame of each source.
fn by_animation(
    sources: &[Source],
    mut cards: &[Card],
    kinds: &[ShapeKind],

    title: &str,
    key: &[KeyEntry],
    options: &PictureOptions,
) -> Picture {
    let has_animations = sources.iter().any(|source| !source.animations.is_empty());
    let mut sprites = Vec::new();
    let mut loose = Vec::new();
    for source in sources {
        let (own, rest) = cards.split_at(source.frames.len());
        cards = rest;
        if has_animations && source.animations.is_empty() {
            loose.extend_from_slice(own);
        } else {
            sprites.push((name_of(source), animations::clips(source, own, kinds)));
        }
    }
    if options.format != PictureFormat::Png {
        for (_, clips) in sprites.iter_mut().filter(|_| has_animations) {
            clips.retain(|clip| clip.is_animation);
        }
        return movie::draw(&sprites, key, options);
    }
    let mut galleries = Vec::new();
    for (name, clips) in sprites {
        let lead = if sources.len() > 1 {
            format!("{name}, ")
        } else {
            String::new()
        };
        galleries.extend(animations::galleries(clips, &lead, options));
    }
    galleries.push(Gallery {
        heading: Some(format!(
            "Without animations: {}",
            count(loose.len(), "frame")
        )),
        ..Gallery::of(loose, options)
    });
    Gallery::pages_of(&galleries, title, key)
}

/// Gives each card its frame's stored hitboxes, and returns the key to them.
fn add_stored_hitboxes(cards: &mut [Card]) -> Vec<KeyEntry> {
    let boxes: Vec<_> = cards.iter().map(|card| card.frame.boxes()).collect();
    let names: BTreeSet<&String> = boxes.iter().flat_map(|boxes| boxes.keys()).collect();
    let is_role = |name: &String| Role::ALL.iter().any(|role| role.name() == name);
    let (roles, others): (Vec<&String>, Vec<&String>) =
        names.into_iter().partition(|name| is_role(name));
    let placed = others.into_iter().chain(roles).enumerate();
    let pens: BTreeMap<&String, Pen> = placed
        .map(|(place, name)| (name, Pen::for_named(name, place)))
        .collect();
    let mut first_name = None;
    for (card, boxes) in cards.iter_mut().zip(&boxes) {
        let first = card.frame.hitbox().cloned().unwrap_or_default();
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
