//! One frame as the page's script reads it. The types are in `web/data.js`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};

use super::ReportOptions;
use super::packing::{pack_offsets, pack_rows};
use crate::accuracy::Duel;
use crate::command;
use crate::compare::{Comparison, Measured};
use crate::error::Result;
use crate::files::encode_png;
use crate::fit::Fit;
use crate::format::round_to;
use crate::geometry::{Point, Shape};

/// Numbers are rounded to so many steps to a unit, which is finer than the page shows and keeps it
/// small.
const LENGTH_STEPS: f64 = 100.0;
const AREA_SHARE_STEPS: f64 = 1e4;
const ERROR_STEPS: f64 = 1e6;

pub(super) fn frame(comparison: &Comparison, options: &ReportOptions) -> Result<Value> {
    let frame = &comparison.frame;
    Ok(json!({
        "name": frame.name,
        "file": frame.file.to_string_lossy(),
        "size": frame.mask.size(),
        "art": art(comparison, options)?,
    }))
}

/// `None` for an empty frame.
fn art(comparison: &Comparison, options: &ReportOptions) -> Result<Option<Value>> {
    let Some(best) = comparison.best() else {
        return Ok(None);
    };
    let frame = &comparison.frame;
    // A role's own shape is what it recommends, and a frame may go without.
    let (recommended, reason) = match &comparison.advice {
        Some(advice) if frame.has_role_hitboxes() && comparison.hitbox.is_some() => {
            ("hitbox", advice.reason.as_str())
        }
        Some(advice) => (advice.kind.name(), advice.reason.as_str()),
        None => (best.name(), "It has the lowest error."),
    };
    let mask = &frame.mask;
    let duel = Duel::new(mask, mask)?;
    let shapes = comparison.all().map(|measured| shape(measured, &duel));
    let shapes: Vec<Value> = shapes.collect::<Result<_>>()?;
    Ok(Some(json!({
        "image": frame.colors.as_ref().map(|colors| BASE64.encode(encode_png(colors, ""))),
        "content": frame.colored,
        "rect": mask.rect(),
        "circle": mask.circle(options.fit.circle),
        "enclosing": options.fit.fit == Fit::Enclose,
        "pixels": mask.count(),
        "mask": pack_rows(mask.bits(), 0, 0),
        "trueHits": comparison.true_hits,
        "hits": pack_offsets(duel.pixel_hits()),
        "shapes": shapes,
        "recommended": recommended, "reason": reason,
        "command": command::export(frame, &options.read, frame.fit_or(&options.fit)),
        "storedCommand": comparison.hitbox.as_ref().and_then(|_| command::export_stored(frame)),
    })))
}

fn shape(measured: &Measured, duel: &Duel) -> Result<Value> {
    let Measured {
        shape, area, play, ..
    } = measured;
    // The page draws every kind as rings that are grown by a radius.
    let (rings, radius): (Vec<Vec<f64>>, f64) = match shape {
        Shape::Polygon(polygon) => (polygon.rings().map(|ring| coordinates(ring)).collect(), 0.0),
        _ => {
            let convex = &shape.parts()[0];
            (vec![coordinates(&convex.core)], convex.radius)
        }
    };
    Ok(json!({
        "kind": measured.name(),
        "rings": rings,
        "radius": round_to(radius, LENGTH_STEPS),
        "error": round_to(play.error, ERROR_STEPS),
        "iou": round_to(area.iou, AREA_SHARE_STEPS),
        "waste": round_to(area.waste, AREA_SHARE_STEPS),
        "counts": [play.hits, play.false_hits, play.missed_hits],
        "gap": round_to(play.worst_gap, LENGTH_STEPS),
        "worst": play.worst_offset,
        "hits": pack_offsets(&duel.shape_hits(shape, Some(shape))?),
    }))
}

/// x, y, x, y and so on.
fn coordinates(ring: &[Point]) -> Vec<f64> {
    let numbers = ring.iter().flat_map(|point| [point.x, point.y]);
    numbers.map(|value| round_to(value, LENGTH_STEPS)).collect()
}
