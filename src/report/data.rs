//! Frames and animations as the page's script reads them. The types are in `web/data.js`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use image::{Pixel, RgbaImage};
use serde_json::{Value, json};

use super::ReportOptions;
use super::homes::Home;
use super::names::Names;
use super::packing::pack_rows;
use crate::accuracy::{AreaError, Duel, PlayError};
use crate::command;
use crate::compare::{Comparison, Measured};
use crate::error::Result;
use crate::files::encode_png;
use crate::fit::{FitOptions, Form};
use crate::format::round_to;
use crate::geometry::Shape;
use crate::source::{Animation, Source};

/// Measures are rounded to so many steps to a unit, which is finer than the page shows and keeps it
/// small. Shapes are not, since the playground must agree with `collide`.
const LENGTH_STEPS: f64 = 100.0;
const AREA_SHARE_STEPS: f64 = 1e4;
const ERROR_STEPS: f64 = 1e6;

/// Art of a mean brightness beyond these would vanish on light checks, or on dark ones.
const PALE: u64 = 180;
const DARK: u64 = 75;

/// Where a frame belongs.
pub(super) struct Setting {
    pub(super) names: Names,
    /// The index of its source.
    pub(super) sprite: usize,
    pub(super) home: Option<Home>,
}

pub(super) fn frame(
    comparison: &Comparison,
    setting: &Setting,
    options: &ReportOptions,
) -> Result<Value> {
    let frame = &comparison.frame;
    let mut record = json!(setting.names);
    record["name"] = frame.name.as_str().into();
    record["size"] = json!(frame.mask.size());
    record["sprite"] = setting.sprite.into();
    record["home"] = json!(setting.home);
    record["box"] = json!(frame.measured_name());
    record["art"] = art(comparison, options)?.into();
    Ok(record)
}

/// `None` for an empty frame.
fn art(comparison: &Comparison, options: &ReportOptions) -> Result<Option<Value>> {
    let Some(best) = comparison.best() else {
        return Ok(None);
    };
    let frame = &comparison.frame;
    let (recommended, reason) = match &comparison.advice {
        Some(advice) => (advice.kind, advice.reason.as_str()),
        None => (best.shape.kind(), "It has the lowest error."),
    };
    let mask = &frame.mask;
    let fit = frame.fit_or(&options.fit);
    let colors = frame.colors.as_deref();
    Ok(Some(json!({
        "image": colors.map(|colors| BASE64.encode(encode_png(colors, ""))),
        "tone": colors.map_or("", tone),
        "content": frame.colored,
        "rect": mask.rect(),
        "pixels": mask.count(),
        "mask": pack_rows(mask.bits(), mask.bounds().x as i32),
        "fits": Value::from_iter(comparison.shapes.iter().map(fitted)),
        "own": own_measures(comparison, fit)?,
        "isByRole": frame.has_role_hitboxes() && comparison.hitbox.is_some(),
        "recommended": recommended,
        "reason": reason,
        "export": command::export(frame, &options.read, fit),
        "collide": command::CollideWords::of(frame, &options.read, &options.fit),
    })))
}

/// Of the hitbox that the frame comes with, or that a draft gives it, unless that is one of its
/// fitted shapes. A draft keeps a capsule upright, where the fitted one may tilt.
fn own_measures(comparison: &Comparison, fit: &FitOptions) -> Result<Option<Value>> {
    if let Some(stored) = &comparison.hitbox {
        return Ok(Some(measures(&stored.area, &stored.play)));
    }
    let mask = &comparison.frame.mask;
    let form = comparison.advice.as_ref().map(|advice| advice.form);
    let special = form.filter(|&form| form != Form::of(form.kind));
    let Some(shape) = special.and_then(|form| mask.fit_form(form, fit)) else {
        return Ok(None);
    };
    let play = Duel::new(mask, mask)?.measure(&shape, Some(&shape))?;
    Ok(Some(measures(&AreaError::measure(mask, &shape), &play)))
}

fn tone(colors: &RgbaImage) -> &'static str {
    let mut brightness = 0;
    let mut opacity = 0;
    for pixel in colors.pixels() {
        brightness += u64::from(pixel.to_luma()[0]) * u64::from(pixel[3]);
        opacity += u64::from(pixel[3]);
    }
    match brightness / opacity.max(1) {
        PALE.. => "pale",
        ..=DARK => "dark",
        _ => "",
    }
}

fn fitted(measured: &Measured) -> Value {
    let mut shape = match &measured.shape {
        // The page has no use for the pieces.
        Shape::Polygon(polygon) => json!({"outlines": polygon.outlines}),
        other => json!(other),
    };
    shape["kind"] = json!(measured.shape.kind());
    let mut record = measures(&measured.area, &measured.play);
    record["shape"] = shape;
    record
}

fn measures(area: &AreaError, play: &PlayError) -> Value {
    json!({
        "error": round_to(play.error, ERROR_STEPS),
        "hits": play.hits,
        "falseHits": play.false_hits,
        "missedHits": play.missed_hits,
        "gap": round_to(play.worst_gap, LENGTH_STEPS),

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
