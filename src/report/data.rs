//! Frames and animations as the page's script reads them. The types are in `web/data.js`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};

use super::packing::pack_rows;
use crate::accuracy::{AreaError, PlayError};
use crate::command;
use crate::compare::{Comparison, Measured};
use crate::edits::{Preview, shape_value};
use crate::format::round_to;
use crate::load::Loader;
use crate::options::Group::{Choice, Cutting, Fitting, Frames, Poses, Roles, Solid};
use crate::source::{Animation, Frame, Source};

/// Measures are rounded to so many steps to a unit, which is finer than the page shows and keeps it
/// small. Shapes are not, since the playground must agree with `collide`.
const LENGTH_STEPS: f64 = 100.0;
const AREA_SHARE_STEPS: f64 = 1e4;
const ERROR_STEPS: f64 = 1e6;

/// `None` for an empty frame.
pub(super) fn art(
    comparison: &Comparison,
    preview: Option<&Preview>,
    loader: &Loader,
) -> Option<Value> {
    let best = comparison.best()?;
    let frame = &comparison.frame;
    let (recommended, reason) = match &frame.advice {
        Some(advice) => (advice.kind, advice.reason.as_str()),
        None => (best.shape.kind(), "It has the lowest error."),
    };
    let mask = &frame.mask;

    Some(json!({
    "image": preview.map(|preview| BASE64.encode(&preview.png)),
    "tone": preview.map_or("", |preview| preview.tone),
    "content": frame.colored,
    "rect": mask.rect(),
    "pixels": mask.count(),
    "mask": pack_rows(mask.bits(), mask.bounds().x as i32),
    "fits": Value::from_iter(comparison.shapes.iter().map(fitted)),
    "own": comparison.hitbox.as_ref().map(|own| measures(&own.area, &own.play)),
    "badness": round_to(comparison.badness(), AREA_SHARE_STEPS),
    "refit": refit_commands(comparison, loader),

    "recommended": recommended,
    "reason": reason,
    "export": bounding_export(frame, loader),
    "collide": {
        "sprite": command::stored_argument(frame),
        "flags": command::flag_words(&loader.flags.only(&command::shape_groups(&[frame]))),
    }}))
}

/// The start of the command that exports one of the frame's bounding shapes.
fn bounding_export(frame: &Frame, loader: &Loader) -> String {
    let command = command::export(frame, &[Cutting, Solid, Fitting], loader.project.is_some());
    if frame.options.roles.fit.is_some() {
        command
    } else {
        command + " --fit enclose"
    }
}

/// What commands need to fit the frame's hitbox again, if it was fitted and they can.
fn refit_commands(comparison: &Comparison, loader: &Loader) -> Option<Value> {
    let frame = &comparison.frame;
    let groups = [Cutting, Frames, Solid, Choice, Fitting, Roles, Poses];
    let is_first = comparison.hitbox_name.is_none() && frame.options.roles.max_error.is_none();
    (frame.is_fitted() && is_first && command::can_refit(frame)).then(|| {
        json!({
            "export": command::export(frame, &groups, loader.project.is_some()),
            "flags": command::flag_words(&loader.flags.only(&groups)),
        })
    })
}

fn fitted(measured: &Measured) -> Value {
    let mut record = measures(&measured.area, &measured.play);
    record["shape"] = shape_value(&measured.shape);
    record
}

fn measures(area: &AreaError, play: &PlayError) -> Value {
    json!({
        "error": round_to(play.error, ERROR_STEPS),
        "hits": play.hits,
        "falseHits": play.false_hits,
        "missedHits": play.missed_hits,
        "gap": round_to(play.worst_gap, LENGTH_STEPS),

        "depth": round_to(play.worst_depth, LENGTH_STEPS),
        "iou": round_to(area.iou, AREA_SHARE_STEPS),
        "waste": round_to(area.waste, AREA_SHARE_STEPS),
    })
}

/// The animations whose frames are all in the page. `places` has each frame's index there.
pub(super) fn animations(sources: &[Source], places: &[Option<usize>]) -> Vec<Value> {
    let mut found = Vec::new();
    let mut first_frame = 0;
    for source in sources {
        let own_places = places.get(first_frame..).unwrap_or_default();
        let describe = |each| animation(source, each, own_places);
        found.extend(source.animations.iter().filter_map(describe));
        first_frame += source.frames.len();
    }
    found
}

fn animation(source: &Source, animation: &Animation, places: &[Option<usize>]) -> Option<Value> {
    if animation.frames.len() < 2 {
        return None;
    }
    let steps = source.steps_of(animation);
    let frames = steps.iter().map(|step| *places.get(step.frame)?);
    Some(json!({
        "id": format!("{}#{}", source.file.display(), animation.name),
        "name": animation.name,
        "frames": frames.collect::<Option<Vec<usize>>>()?,
        "durations": Value::from_iter(steps.iter().map(|step| step.duration)),
        "jump": source.jump_of(animation),
    }))
}
