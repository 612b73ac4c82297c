//! Gives each art of a scene its hitbox: a stored one, or else one that is fitted.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::art::SceneArt;
use super::pending::{ArtRef, PendingScene};
use super::row::HitboxChoice;
use super::{HitboxOptions, SceneOptions};
use crate::advice;
use crate::error::{Error, Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::geometry::{Compound, Shape, ShapeKind};
use crate::input::HitboxInput;
use crate::mask::Mask;
use crate::source::{Frame, unknown_hitbox};

/// One for each art, or `None` for one that no sprite shows. They are all there only if no error is
/// added.
pub(super) fn choose(
    arts: &[ArtRef],
    found: &mut SceneArt,
    file: Option<&HitboxInput>,
    pending: &mut PendingScene,
    options: &SceneOptions,
) -> Vec<Option<Arc<Compound>>> {
    let Some(wanted) = &options.hitboxes else {
        return vec![None; arts.len()];
    };
    // A tileset brings all its tiles, and each art is blamed on the first sprite that shows it.
    let mut locations = vec![None; arts.len()];
    for transformed in &pending.transformed {
        locations[transformed.art as usize].get_or_insert(transformed.location);
    }
    let shown = found
        .frames
        .iter_mut()
        .zip(&locations)
        .filter(|(_, location)| location.is_some());
    if let Some(file) = file {
        attach_file(
            file,
            shown.map(|(frame, _)| frame).collect(),
            pending,
            options,
        );
    }
    for frame in &found.frames {
        found.names.add_frame(frame);
    }
    pending.errors.extend(found.names.result().err());
    if !pending.errors.is_empty() {
        return Vec::new();
    }

    // As in the game, a bush among solid tiles is walked through, unless it is given a hitbox now.
    let is_passable = |&index: &usize| {
        let frame = &found.frames[index];
        let has_none = matches!(frame.hitbox(), Ok(None)) && asked_kind(frame, wanted).is_none();
        locations[index].is_some() && has_none
    };
    let tiles = pending.passable_tiles.iter().map(|&art| art as usize);
    let passable: BTreeSet<usize> = tiles.filter(is_passable).collect();
    let passable_frames: Vec<&Frame> = passable.iter().map(|&art| &found.frames[art]).collect();
    pending.warnings.extend(passable_warning(&passable_frames));

    let hitbox = |index: usize| {
        let Some(location) = locations[index] else {
            return Ok(None);
        };
        if passable.contains(&index) {
            return Ok(Some(Arc::default()));
        }
        let choice = arts[index]
            .named()
            .map_or(&HitboxChoice::Usual, |art| &art.hitbox);
        match hitbox_of(&found.frames[index], &found.samples[index], choice, wanted) {
            Ok(hitbox) => Ok(Some(Arc::new(hitbox))),
            Err(error) => Err(pending.locate(error, location)),
        }
    };
    let results: Vec<Result<_>> = (0..arts.len()).into_par_iter().map(hitbox).collect();
    let keep_error = |result: Result<_>| result.map_err(|error| pending.errors.push(error)).ok();
    results.into_iter().filter_map(keep_error).collect()
}

/// Gives the frames that `file` is for its hitboxes, in place of any that their art has.
fn attach_file(
    file: &HitboxInput,
    frames: Vec<&mut Frame>,
    pending: &mut PendingScene,
    options: &SceneOptions,
) {
    let mut left_out = BTreeSet::new();
    let mut is_used = false;
    let was_named = options
        .hitboxes
        .as_ref()
        .is_some_and(|hitboxes| hitboxes.file.is_some());
    for frame in frames.into_iter().filter(|frame| frame.entry().is_none()) {
        let solid = frame.read_or(&options.read).solid;
        match file.attach_to(frame, &solid) {
            Ok(Some(warnings)) => pending.warnings.extend(warnings),
            Ok(None) => {
                left_out.insert(frame.file.display().to_string());
                continue;
            }
            // A project's hitbox file need not be for this use of its art.
            Err(_) if !was_named => {}
            Err(error) => pending.errors.push(error),
        }
        is_used = true;
    }
    if left_out.is_empty() || !was_named {
        return;
    }
    let names = list_names(left_out.iter().map(String::as_str));
    if is_used {
        let cause = format!("it has no hitboxes for {names}, so theirs were not taken from it");
        pending
            .warnings
            .push(Warning::new(WarningKind::Input, &*file.path, cause));
    } else {
        let art: Vec<String> = file
            .art_files()
            .iter()
            .map(|art| art.display().to_string())
            .collect();
        let cause = format!(
            "it is for other art, {}, and has no frame of {names}",
            list_names(art.iter().map(String::as_str))
        );
        let fix = phrase!["export this art's hitboxes, or drop ", Setting::Hitboxes];
        pending
            .errors
            .push(Error::invalid(cause).with_fix(fix).in_file(&file.path));
    }
}

/// A gate could pass only because these tiles hit nothing.
fn passable_warning(tiles: &[&Frame]) -> Option<Warning> {
    let first = tiles.first()?;
    let cause = format!(
        "tiles without collision shapes hit nothing by their hitbox: {}",
        list_names(tiles.iter().map(|tile| tile.name.as_str()))
    );
    let fix = phrase!["if they are solid, fit them one with ", Setting::Shape];
    Some(Warning::new(WarningKind::Input, &*first.file, cause).with_fix(fix))
}

/// The kind of shape that the options or a project's rule ask for.
fn asked_kind(frame: &Frame, options: &HitboxOptions) -> Option<ShapeKind> {
    let ruled = frame.rules.as_ref().filter(|rules| rules.fits_plain_shapes);
    options
        .shape
        .or(ruled.and_then(|rules| rules.choices.shapes.shape))
}

fn hitbox_of(
    frame: &Frame,
    sample: &[Mask],
    choice: &HitboxChoice,
    options: &HitboxOptions,
) -> Result<Compound> {
    let fit = frame.fit_or(&options.fit);
    let kind = asked_kind(frame, options);
    let fitted = |kind| Compound::of(frame.mask.fit(kind, fit));
    match choice {
        HitboxChoice::Fitted(kind) => Ok(fitted(*kind)),
        HitboxChoice::Pixels => Ok(Compound::of(
            frame.mask.blocks().into_iter().map(Shape::Rect),
        )),
        HitboxChoice::Named(name) => named_hitbox(frame, name),
        HitboxChoice::Usual => Ok(match (frame.hitbox()?, kind) {
            (Some(stored), _) => stored,
            (None, Some(kind)) => fitted(kind),
            (None, None) => {
                let sample = advice::sample(if sample.is_empty() {
                    std::slice::from_ref(frame.as_seen())
                } else {
                    sample
                });
                let advice = advice::advise(&sample, &advice::forms_of(ShapeKind::ALL), fit);
                Compound::of(advice.and_then(|advice| frame.mask.fit_form(advice.form, fit)))
            }
        }),
    }
}

/// It is empty if the frame goes without, and an error if every frame of its file does.
fn named_hitbox(frame: &Frame, name: &str) -> Result<Compound> {
    let no_names = BTreeSet::new();
    let known = frame.known_hitbox_names().unwrap_or(&no_names);
    if !known.contains(name) {
        let mut error = unknown_hitbox(name, known);
        if known.is_empty() {
            error = error.with_fix(phrase![
                "drop the field box, or give a file that has one as ",
                Setting::Hitboxes
            ]);
        }
        return Err(error.at_frame(&frame.name).in_file(frame.hitbox_file()));
    }
    Ok(frame.hitbox_named(Some(name))?.unwrap_or_default())
}
