//! This crate's own hitbox file. Its format is in docs/hitbox-file.md.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::Export;
use super::file::File;
use crate::error::{Error, Result};
use crate::files::{json, paths, stamp};
use crate::geometry::{Capsule, Circle, Point, Rect, Shape};
use crate::mask::{Mask, Runs};
use crate::source::ReadOptions;

const FORMAT: &str = "spritebounds-hitboxes";
const VERSION: u64 = 1;

/// A hash of the canvas's size and of each run of solid pixels. Stored files depend on it, so it must never change.
pub(crate) fn fingerprint(mask: &Mask) -> String {
    let runs = Runs::of(mask);
    let numbers = runs
        .iter()
        .flat_map(|(y, run)| [y, run.start, run.end].map(|number| number as u32));
    stamp::hash(
        [mask.size().0, mask.size().1]
            .into_iter()
            .chain(numbers)
            .flat_map(u32::to_le_bytes),
    )
}

pub(super) fn write(export: &Export, path: PathBuf) -> File {
    let relative = |file: &Path| paths::relative(file, paths::folder_of(&path));
    let input = |input: &PathBuf| match paths::file_and_frame(input.as_os_str()) {
        Some((file, frame)) if !frame.is_empty() => format!("{}#{frame}", relative(file.as_ref())),
        _ => relative(input),
    };
    let frames = export.frames().map(|(frame, hitbox)| {
        let mut record = json!({
            "file": relative(&frame.file),
            "name": frame.name,
            "index": frame.index,
            "size": frame.mask.size(),
            "origin": export.options.origin_point(frame),
            "fingerprint": fingerprint(&frame.mask),
            "error": hitbox.error,
            "shape": hitbox.shape.as_ref().map(Shape::kind),
        });
        if let Some(shape) = &hitbox.shape {
            record[shape.kind().name()] = json!(shape);
        }
        record
    });
    let animations = export.sources.iter().flat_map(|fitted| {
        let file = relative(&fitted.source.file);
        fitted
            .source
            .animations
            .iter()
            .map(move |animation| json!({"file": file, "name": animation.name, "frames": animation.frames}))
    });
    let document = json!({
        "format": FORMAT,
        "version": VERSION,
        "checksum": stamp::BLANK,
        "inputs": export.inputs.iter().map(input).collect::<Vec<_>>(),
        "options": export.options,
        "frames": frames.collect::<Vec<_>>(),
        "animations": animations.collect::<Vec<_>>(),
    });
    File::text(path, json::to_string(&document))
}

#[derive(Deserialize)]
pub(crate) struct Stored {
    pub(crate) inputs: Vec<String>,
    #[serde(default)]
    pub(crate) options: ReadOptions,
    pub(crate) frames: Vec<StoredFrame>,
}

#[derive(Deserialize)]
pub(crate) struct StoredFrame {
    pub(crate) file: String,
    pub(crate) name: String,
    pub(crate) fingerprint: Option<String>,
    rect: Option<Rect>,
    circle: Option<Circle>,
    capsule: Option<Capsule>,
    obb: Option<StoredRing>,
    hull: Option<StoredRing>,
    polygon: Option<StoredPolygon>,
}

#[derive(Deserialize)]
struct StoredRing {
    points: Vec<Point>,
    #[serde(default)]
    holes: Vec<Vec<Point>>,
}

#[derive(Deserialize)]
struct StoredPolygon {
    #[serde(default)]
    outlines: Vec<StoredRing>,
    #[serde(default)]
    pieces: Vec<Vec<Point>>,
}

/// An outline and its holes.
pub(crate) type Part = Vec<Vec<Point>>;

/// Chords to a full turn when a curve is audited: within 0.002 px at a radius of 100.
pub(crate) const CURVE_STEPS: usize = 512;

impl StoredFrame {
    /// The hitbox as parts to unite. A polygon is stored twice and either copy may be edited, so it has two readings.
    pub(crate) fn readings(&self) -> Vec<Vec<Part>> {
        let part = |ring: &StoredRing| -> Part {
            std::iter::once(&ring.points)
                .chain(&ring.holes)
                .cloned()
                .collect()
        };
        let plain = [
            self.rect.map(Shape::Rect),
            self.circle.map(Shape::Circle),
            self.capsule.map(Shape::Capsule),
        ];
        let mut common: Vec<Part> = plain
            .iter()
            .flatten()
            .map(|shape| shape.rings(CURVE_STEPS))
            .collect();
        common.extend(self.obb.iter().chain(&self.hull).map(part));
        let copies = self.polygon.iter().flat_map(|polygon| {
            [
                polygon.outlines.iter().map(part).collect::<Vec<_>>(),
                polygon
                    .pieces
                    .iter()
                    .map(|piece| vec![piece.clone()])
                    .collect(),
            ]
        });
        let readings: Vec<Vec<Part>> = copies
            .filter(|copy| !copy.is_empty())
            .map(|copy| [common.clone(), copy].concat())
            .collect();
        if readings.is_empty() {
            vec![common]
        } else {
            readings
        }
    }
}

pub(crate) fn parse(text: &str) -> Result<Stored> {
    #[derive(Deserialize)]
    struct Header {
        format: Option<serde_json::Value>,
        version: Option<serde_json::Value>,
    }
    let Header { format, version } = json::parse(text)?;
    if format != Some(json!(FORMAT)) {
        return Err(Error::invalid(
            "this is no hitbox file; make one with export --to json, or name a Tiled .tsx",
        ));
    }
    let Some(version) = version.and_then(|version| version.as_f64()) else {
        return Err(Error::invalid(format!(
            "its \"version\" is no number; set it to {VERSION}, or export the hitboxes again"
        )));
    };
    if version != VERSION as f64 {
        return Err(Error::invalid(format!(
            "its version is {version}, and this release reads version {VERSION}; install a newer spritebounds"
        )));
    }
    json::parse(text)
}
