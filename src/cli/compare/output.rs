//! What `compare` found, and how it prints that as JSON and as CSV.

use std::io;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::cli::console::Console;
use crate::cli::table;
use crate::cli::table::Streamed;
use crate::command::Collider;
use crate::compare::{OpponentShape, Standing};
use crate::options::Options;
use crate::{Comparison, Contest, Measured, ShapeKind, command};

/// A field in JSON and a column in CSV, for each shape.
struct Measure {
    name: &'static str,
    value: fn(&Measured) -> f64,
}

impl Measure {
    const fn new(name: &'static str, value: fn(&Measured) -> f64) -> Self {
        Self { name, value }
    }
}

const MEASURES: [Measure; 8] = [
    Measure::new("waste", |shape| shape.area.waste),
    Measure::new("missed", |shape| shape.area.missed),
    Measure::new("iou", |shape| shape.area.iou),
    Measure::new("hits", |shape| shape.play.hits as f64),
    Measure::new("false_hits", |shape| shape.play.false_hits as f64),
    Measure::new("missed_hits", |shape| shape.play.missed_hits as f64),
    Measure::new("error", |shape| shape.play.error),
    Measure::new("worst_gap", |shape| shape.play.worst_gap),
];

/// What a stored hitbox is called, where a fitted shape has its kind.
pub const STORED: &str = "hitbox";
#[derive(Serialize)]
struct Fields<F> {
    frames: F,
    summary: Map<String, Value>,
    /// On how many frames each kind is recommended, whether or not it was judged.
    recommended: Map<String, Value>,
}

pub struct Results {
    pub contest: Contest,
    pub opponent_has: OpponentShape,
    pub flags: Options,
    pub all: Vec<Comparison>,
    /// Whether any frame has a stored hitbox.
    pub has_stored: bool,
}

impl Results {
    pub fn print_json(&self, console: &mut Console) -> io::Result<()> {
        let mut summary = self.by_kind(|kind| json!(Standing::of(kind, &self.all)));
        if let Some(standing) = Standing::of_stored(&self.all) {
            summary.insert(STORED.into(), json!(standing));
        }
        console.json(&Fields {
            frames: Streamed(|| self.all.iter().map(|each| self.frame_record(each))),
            summary,
            recommended: self
                .recommendations()
                .map(|(kind, frames)| (kind.name().into(), frames.into()))
                .collect(),
        })
    }

    /// Each kind that is recommended, and on how many frames.
    pub fn recommendations(&self) -> impl Iterator<Item = (ShapeKind, usize)> {
        let counts = ShapeKind::ALL
            .iter()
            .map(|&kind| (kind, Standing::of(kind, &self.all).recommended));
        counts.filter(|&(_, frames)| frames > 0)
    }
    /// The `collide` command that shows `measured` with its opponent at `offset`.
    pub fn command(
        &self,
        comparison: &Comparison,
        measured: &Measured,
        offset: Option<[i32; 2]>,
    ) -> Option<String> {
        let frame = &comparison.frame;
        // A scene's sprites are one file each, so a hitbox that went by several cannot be fitted there.
        let went_by_several_files = frame.options.sprite.is_some()
            || (frame.options.numbered_animations && frame.is_whole_file);
        let ours = match measured.is_stored {
            true if frame.is_fitted() && went_by_several_files => return None,
            true => Collider::Hitbox(comparison.hitbox_name.as_deref()),
            false => Collider::Fitted(measured.shape.kind()),
        };
        let opponent = self.contest.opponent(frame);
        let theirs = match self
            .contest
            .opposing_kind(measured.shape.kind(), measured.is_stored)
        {
            Some(kind) => Collider::Fitted(kind),
            None if self.opponent_has == OpponentShape::Pixels => Collider::Pixels,
            None if std::ptr::eq(opponent, frame) => ours,
            None => Collider::Hitbox(opponent.options.hitbox.as_deref()),
        };
        Some(command::collide(
            [(frame, ours), (opponent, theirs)],
            offset?,
            &self.flags,
        ))
    }

    fn by_kind(&self, value: impl Fn(ShapeKind) -> Value) -> Map<String, Value> {
        let kinds = self.contest.kinds.iter();
        kinds
            .map(|&kind| (kind.name().into(), value(kind)))
            .collect()
    }

    fn frame_record(&self, comparison: &Comparison) -> Value {
        let shape_record = |measured: &Measured| {
            let mut record: Value = MEASURES
                .iter()
                .map(|measure| (measure.name, (measure.value)(measured)))
                .collect();
            record["worst_offset"] = json!(measured.play.worst_offset);
            record["reproduce"] =
                json!(self.command(comparison, measured, measured.play.worst_offset));
            record["worst_depth"] = json!(measured.play.worst_depth);
            record["worst_missed_offset"] = json!(measured.play.worst_missed_offset);
            record["reproduce_missed"] =
                json!(self.command(comparison, measured, measured.play.worst_missed_offset));
            if measured.is_stored {
                record["shape"] = json!(measured.shape.kind());
            }
            record
        };
        let mut shapes = self.by_kind(|kind| comparison.of(kind).map(shape_record).into());
        if self.has_stored {
            shapes.insert(
                STORED.into(),
                comparison.hitbox.as_ref().map(shape_record).into(),
            );
        }
        json!({
            "file": comparison.frame.file.to_string_lossy(),
            "name": comparison.frame.name,
            "index": comparison.frame.index,
            "true_hits": comparison.true_hits,
            "best": comparison.best().map(|best| best.shape.kind()),
            "recommended": comparison.frame.advice.as_ref().map(|advice| advice.kind),
            "reason": comparison.frame.advice.as_ref().map(|advice| &advice.reason),
            "shapes": shapes,
        })
    }

    pub fn print_csv(&self, console: &mut Console) -> io::Result<()> {
        let mut headings =
            Vec::from(["file", "name", "index", "true_hits", "best"].map(String::from));
        let kinds = self.contest.kinds.iter().map(|kind| kind.name());
        for name in kinds.chain(self.has_stored.then_some(STORED)) {
            headings.extend(MEASURES.map(|measure| format!("{name}_{}", measure.name)));
        }
        headings.push("recommended".into());
        let row = |comparison: &Comparison| {
            let mut row = csv_row(comparison);
            row.resize(headings.len() - 1, String::new());
            row.push(table::value(
                comparison.frame.advice.as_ref().map(|advice| advice.kind),
            ));
            row
        };
        console.csv(&headings, self.all.iter().map(row))
    }
}

fn csv_row(comparison: &Comparison) -> Vec<String> {
    let frame = &comparison.frame;
    let mut row = vec![
        table::text(frame.file.display()),
        table::text(&frame.name),
        frame.index.to_string(),
        comparison.true_hits.to_string(),
        table::value(comparison.best().map(|best| best.shape.kind())),
    ];
    for measured in comparison.shapes.iter().chain(&comparison.hitbox) {
        row.extend(MEASURES.map(|measure| (measure.value)(measured).to_string()));
    }
    row
}
