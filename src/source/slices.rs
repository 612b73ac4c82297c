//! Aseprite's slices, from its own files or its JSON: as pivots, as hitboxes or as frames.

use std::collections::BTreeMap;
use std::path::Path;

use super::atlas::{Entry, Sheet};
use super::frame::Boxes;
use super::{Frame, Source, SourceKind, Turn};
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::geometry::{Point, Rect, Shape};
use crate::limits::{check_frames, check_parts};
use crate::options::ReadOptions;
use crate::sorting::Sorting;

/// What [`ReadOptions::slices`] holds to take every slice.
pub(crate) const ALL_SLICES: &str = "all";

pub(crate) struct Slice {
    pub(crate) name: String,
    /// In the order of their frames.
    pub(crate) keys: Vec<SliceKey>,
    /// Whether it marks the borders of a nine-patch.
    pub(crate) has_borders: bool,
}

/// A slice's place on the canvas, from one frame until the next key.
pub(crate) struct SliceKey {
    pub(crate) frame: usize,
    pub(crate) bounds: Rect,
    /// From the corner of the bounds.
    pub(crate) pivot: Option<Point>,
}

impl Slice {
    /// `None` before its first key, and where a key of no size hides it.
    fn key_for(&self, frame: usize) -> Option<&SliceKey> {
        let reached = self.keys.partition_point(|key| key.frame <= frame);
        let key = self.keys[..reached].last()?;
        (key.bounds.w > 0.0).then_some(key)
    }

    fn has_pivot(&self) -> bool {
        self.keys.iter().any(|key| key.pivot.is_some())
    }

    fn may_be_hitbox(&self) -> bool {
        let name = self.name.to_lowercase();
        let marks_a_point = ["pivot", "origin", "anchor"]
            .iter()
            .any(|word| name.contains(word));
        !self.has_borders && !marks_a_point
    }
}

/// Gives the frames their pivots, and the hitboxes that `options` ask for.
pub(crate) fn apply(
    mut slices: Vec<Slice>,
    source: &mut Source,
    options: &ReadOptions,
) -> Result<()> {
    for slice in &mut slices {
        slice.keys.order_by_key(|key| key.frame);
    }
    if let Some(slice) = slices.iter().find(|slice| slice.has_pivot()) {
        set_pivots(slice, &mut source.frames);
    }
    source.slice_names = slices.iter().map(|slice| slice.name.clone()).collect();

    let is_wanted = |slice: &&Slice| {
        let mut asked_for = options.slices.iter().chain(&options.hitbox);
        asked_for.any(|name| *name == slice.name)
            || options.slices.iter().any(|name| name == ALL_SLICES)
    };
    let wanted: Vec<&Slice> = slices.iter().filter(is_wanted).collect();
    if !wanted.is_empty() {
        check_parts(wanted.len() as u64 * source.frames.len() as u64)?;
        set_hitboxes(&wanted, &mut source.frames);
        source
            .hitbox_names
            .extend(wanted.iter().map(|slice| slice.name.clone()));
    } else if options.slices.is_empty() && options.hitbox.is_none() {
        source.warnings.extend(hint(&slices, source));
    }
    Ok(())
}

/// A frame for each slice of the one picture of the file at `path`.
pub(crate) fn as_frames(
    slices: &[Slice],
    path: &Path,
    sheet: &Sheet,
    options: &ReadOptions,
) -> Result<Source> {
    let keys = Vec::from_iter(
        slices
            .iter()
            .filter_map(|slice| Some((&slice.name, slice.key_for(0)?))),
    );
    let pixels: f64 = keys
        .iter()
        .map(|(_, key)| key.bounds.w * key.bounds.h)
        .sum();
    check_frames(keys.len() as u64, pixels as u64, options.pixel_limit())?;
    let mut source = Source::new(path, SourceKind::Sheet);
    for (name, SliceKey { bounds, pivot, .. }) in keys {
        let entry = Entry {
            pivot: pivot.map(|pivot| Point::new(pivot.x / bounds.w, pivot.y / bounds.h)),
            may_overhang: true,
            ..Entry::new(name.clone(), 0, *bounds, Turn::Upright)
        };
        source.frames.push(
            sheet
                .cut_entry(&entry, options)
                .map_err(|error| error.at_frame(name))?,
        );
    }
    if source.frames.is_empty() {
        return Err(Error::invalid("all its slices are hidden").with_fix("drop --grid slices"));
    }
    Ok(source)
}

fn set_pivots(slice: &Slice, frames: &mut [Frame]) {
    let first_keyed = slice.keys.first().map_or(0, |key| key.frame);
    for (index, frame) in frames.iter_mut().enumerate().skip(first_keyed) {
        let canvas = Point::of_size(frame.mask.size());
        let as_fractions = |key: &SliceKey| {
            let pivot = key.pivot.filter(|_| canvas.x * canvas.y > 0.0)?;
            Some(Point::new(
                (key.bounds.x + pivot.x) / canvas.x,
                (key.bounds.y + pivot.y) / canvas.y,
            ))
        };
        frame.pivot = slice.key_for(index).and_then(as_fractions);
    }
}

fn set_hitboxes(slices: &[&Slice], frames: &mut [Frame]) {
    for (index, frame) in frames.iter_mut().enumerate() {
        // Slices that share a name make one hitbox.
        let mut named: BTreeMap<String, Vec<Shape>> = BTreeMap::new();
        for slice in slices {
            if let Some(key) = slice.key_for(index).filter(|key| key.bounds.h > 0.0) {
                named
                    .entry(slice.name.clone())
                    .or_default()
                    .push(Shape::Rect(key.bounds));
            }
        }
        frame.stored = Some(Boxes::of_game(None, named));
    }
}

fn hint(slices: &[Slice], source: &Source) -> Option<Warning> {
    let likely = slices.iter().filter(|slice| slice.may_be_hitbox());
    let names: Vec<&str> = likely.map(|slice| slice.name.as_str()).collect();
    if names.is_empty() {
        return None;
    }
    let cause = format!("it has the slices {}", list_names(names.into_iter()));
    let fix = format!("to take them as hitboxes, add --slices {ALL_SLICES}");
    Some(Warning::new(WarningKind::Slices, &source.file, cause).with_fix(fix))
}
