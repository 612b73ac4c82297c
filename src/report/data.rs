//! One frame as the page's script reads it. The types are in `web/data.js`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};

use super::ReportOptions;
use crate::accuracy::{Duel, OffsetSet};
use crate::command;
use crate::compare::{Comparison, Measured};
use crate::error::Result;
use crate::files::encode_png;
use crate::fit::Fit;
use crate::geometry::Shape;
use crate::mask::Bitmap;

pub(super) fn frame(comparison: &Comparison, options: &ReportOptions) -> Result<Value> {
    let (frame, mask) = (&comparison.frame, &comparison.frame.mask);
    let mut record = json!({"name": frame.name, "file": frame.file.to_string_lossy(), "size": mask.size(), "duration": frame.shown_for(), "art": null});
    let good_enough = comparison
        .shapes
        .iter()
        .find(|measured| measured.play.error <= options.max_error);
    let Some(recommended) = good_enough
        .or(comparison.best())
        .map(|measured| measured.shape.kind())
    else {
        return Ok(record);
    };
    let duel = Duel::new(mask, mask)?;
    let shapes = comparison
        .shapes
        .iter()
        .map(|measured| shape(measured, &duel))
        .collect::<Result<Vec<_>>>()?;
    record["art"] = json!({
        "image": frame.colors.as_ref().map(|colors| BASE64.encode(encode_png(colors, ""))),
        "content": frame.content,
        "rect": mask.rect(),
        "circle": mask.circle(options.fit.circle),
        "enclosing": options.fit.fit == Fit::Enclose,
        "pixels": mask.count(),
        "mask": pack_rows(mask.bits(), 0, 0),
        "trueHits": comparison.true_hits,
        "hits": pack_offsets(duel.pixel_hits()),
        "shapes": shapes,
        "recommended": recommended,
        "command": command::export(frame, &options.read, &options.fit),
    });
    Ok(record)
}

fn shape(
    Measured {
        shape, area, play, ..
    }: &Measured,
    duel: &Duel,
) -> Result<Value> {
    let round = |value: f64, steps: f64| (value * steps).round() / steps;
    let parts = shape.parts();
    let (rings, radius) = match (shape, &parts[..]) {
        (Shape::Polygon(polygon), _) => (polygon.rings().collect::<Vec<_>>(), 0.0),
        (_, parts) => (
            parts.iter().map(|part| &part.core).collect(),
            parts[0].radius,
        ),
    };
    let rings: Vec<Vec<f64>> = rings
        .iter()
        .map(|ring| {
            ring.iter()
                .flat_map(|point| [point.x, point.y].map(|value| round(value, 100.0)))
                .collect()
        })
        .collect();
    Ok(json!({
        "kind": shape.kind(),
        "rings": rings,
        "radius": round(radius, 100.0),
        "error": round(play.error, 1e6),
        "iou": round(area.iou, 1e4),
        "waste": round(area.waste, 1e4),
        "counts": [play.hits, play.false_hits, play.missed_hits],
        "gap": round(play.worst_gap, 100.0),
        "worst": play.worst_offset,
        "hits": pack_offsets(&duel.shape_hits(shape, Some(shape))?),
    }))
}

/// A sprite against itself hits alike at opposite offsets, so only the rows from 0 down are stored.
fn pack_offsets(offsets: &OffsetSet) -> String {
    pack_rows(&offsets.bits, offsets.left, -offsets.top as usize)
}

/// For each row, its number of run ends and then each end, less the same end in the row above. Each number is a
/// zigzag varint, so that most take a byte.
fn pack_rows(bits: &Bitmap, left: i32, first_row: usize) -> String {
    let (mut bytes, mut above) = (Vec::new(), Vec::new());
    for y in first_row..bits.height() {
        let ends: Vec<i32> = bits
            .runs(y)
            .flat_map(|run| [run.start, run.end])
            .map(|x| left + x as i32)
            .collect();
        let changes = ends
            .iter()
            .enumerate()
            .map(|(index, end)| end - above.get(index).unwrap_or(&0));
        for number in std::iter::once(ends.len() as i32).chain(changes) {
            let mut zigzag = (number << 1 ^ number >> 31) as u32;
            while zigzag >= 128 {
                bytes.push(zigzag as u8 | 128);
                zigzag >>= 7;
            }
            bytes.push(zigzag as u8);
        }
        above = ends;
    }
    BASE64.encode(bytes)
}
