//! What `compare` found, and how it prints that as JSON and as CSV.

use std::io;

use serde::Serialize;
use serde_json::{Map, Value, json};
use spritebounds::{Comparison, Contest, Measured, ReadOptions, ShapeKind, Standing};

use crate::console::Console;
use crate::table::{self, Streamed};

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

#[derive(Serialize)]
struct Fields<F> {
    frames: F,
    summary: Map<String, Value>,
}

pub struct Results {
    pub contest: Contest,
    pub read: ReadOptions,
    pub all: Vec<Comparison>,
}

impl Results {
    pub fn reproduce(&self, comparison: &Comparison, measured: &Measured) -> Option<String> {
        self.contest
            .reproduce(&comparison.frame, measured, &self.read)
    }

    pub fn print_json(&self, console: &mut Console) -> io::Result<()> {
        console.json(&Fields {
            frames: Streamed(|| self.all.iter().map(|each| self.frame_record(each))),
            summary: self.by_kind(|kind| json!(Standing::of(kind, &self.all))),
        })
    }

    fn by_kind(&self, value: impl Fn(ShapeKind) -> Value) -> Map<String, Value> {
        let kinds = self.contest.kinds().iter();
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
            record["reproduce"] = json!(self.reproduce(comparison, measured));
            record
        };
        json!({
            "file": comparison.frame.file.to_string_lossy(),
            "name": comparison.frame.name,
            "index": comparison.frame.index,
            "true_hits": comparison.true_hits,
            "best": comparison.best().map(|best| best.shape.kind()),
            "shapes": self.by_kind(|kind| comparison.of(kind).map(shape_record).into()),
        })
    }

    pub fn print_csv(&self, console: &mut Console) -> io::Result<()> {
        let mut headings =
            Vec::from(["file", "name", "index", "true_hits", "best"].map(String::from));
        for kind in self.contest.kinds() {
            headings.extend(MEASURES.map(|measure| format!("{kind}_{}", measure.name)));
        }
        console.csv(&headings, self.all.iter().map(csv_row))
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
    for measured in &comparison.shapes {
        row.extend(MEASURES.map(|measure| (measure.value)(measured).to_string()));
    }
    row
}
