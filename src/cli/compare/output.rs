//! What `compare` found, and how it prints that as JSON and as CSV.

use std::io;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::cli::console::Console;
use crate::cli::table;
use crate::cli::table::Streamed;
use crate::command::Collider;
use crate::compare::{OpponentShape, Standing, baseline_error, contests};
use crate::fit::CircleKind;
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

/// What the hitbox is called, where the other shapes have their kinds.
pub const HITBOX: &str = "hitbox";
#[derive(Serialize)]
struct Fields<F> {
    frames: F,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Serialize)]
pub struct Summary {
    summary: Map<String, Value>,
    best_fit: Map<String, Value>,
    baseline: Value,
    /// On how many frames the fitted hitbox has each kind.
    recommended: Map<String, Value>,
}

pub struct Results {
    pub contest: Contest,
    pub opponent_has: OpponentShape,
    pub flags: Options,
    pub all: Vec<Comparison>,
}

impl Results {
    pub fn print_json(&self, console: &mut Console) -> io::Result<()> {
        let frames = Streamed(|| self.all.iter().map(|each| self.frame_record(each)));
        console.json(&Fields {
            frames,
            summary: self.summary(),
        })
    }

    pub fn summary(&self) -> Summary {
        let [mut summary, best_fit] = contests(&self.all).map(|(_, rivals)| {
            self.by_kind(|kind| json!(Standing::among(kind, &self.all, rivals)))
        });
        summary.extend(
            Standing::of_stored(&self.all).map(|standing| (HITBOX.into(), json!(standing))),
        );
        let counts = ShapeKind::ALL
            .iter()
            .map(|&kind| (kind, Standing::of(kind, &self.all).recommended));
        let recommended = counts
            .filter(|&(_, frames)| frames > 0)
            .map(|(kind, frames)| (kind.name().into(), frames.into()));
        Summary {
            summary,
            best_fit,
            baseline: json!({"median_error": baseline_error(&self.all)}),
            recommended: recommended.collect(),
        }
    }

    /// Each shape's name, its median error, and on how many frames it beats its rivals if it has any.
    pub fn summary_rows(&self) -> Vec<(String, Option<f64>, Option<usize>)> {
        let mut rows = vec![("whole image".into(), baseline_error(&self.all), None)];
        for (contest, rivals) in contests(&self.all) {
            for &kind in &self.contest.kinds {
                let standing = Standing::among(kind, &self.all, rivals);
                rows.push((
                    format!("{contest} {kind}"),
                    standing.median_error,
                    Some(standing.wins),
                ));
            }
        }
        rows.extend(
            Standing::of_stored(&self.all)
                .map(|standing| (HITBOX.into(), standing.median_error, None)),
        );
        rows
    }

    pub fn print_summary_csv(&self, console: &mut Console) -> io::Result<()> {
        let rows = self
            .summary_rows()
            .into_iter()
            .map(|(name, median, wins)| vec![name, table::value(median), table::value(wins)]);
        console.csv(&["shape", "median_error", "wins"], rows)
    }

    /// The `collide` command that shows `measured` with its opponent at `offset`.
    pub fn command(
        &self,
        comparison: &Comparison,
        measured: &Measured,
        offset: Option<[i32; 2]>,
    ) -> Option<String> {
        let frame = &comparison.frame;

        let ours = match measured.is_stored {
            true if frame.is_fitted() && !command::can_refit(frame) => return None,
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
        let mut flags = self.flags.clone();
        if let Some(fit) = measured.best_fit {
            flags = flags
                .with("inset", false)
                .ok()?
                .with("circle", false)
                .ok()?
                .with("fit", fit.fit.name())
                .ok()?;
            if fit.circle == CircleKind::Side {
                flags = flags.with("circle", "side").ok()?;
            }
        }
        if measured.is_without_glow {
            flags = flags.with("threshold", "auto").ok()?;
        }
        let fit = measured.best_fit.unwrap_or(frame.options.fit_options());
        Some(command::collide(
            [(frame, ours), (opponent, theirs)],
            offset?,
            fit,
            &flags,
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
            let mut record = measures(measured);
            record["reproduce"] =
                json!(self.command(comparison, measured, measured.play.worst_offset));
            record["reproduce_missed"] =
                json!(self.command(comparison, measured, measured.play.worst_missed_offset));
            record
        };
        let [mut shapes, best_fit] = contests(&self.all).map(|(_, rivals)| {
            self.by_kind(|kind| {
                rivals(comparison)
                    .iter()
                    .find(|each| each.shape.kind() == kind)
                    .map(shape_record)
                    .into()
            })
        });
        shapes.insert(
            HITBOX.into(),
            comparison.hitbox.as_ref().map(shape_record).into(),
        );
        json!({
            "file": comparison.frame.file.to_string_lossy(),
            "name": comparison.frame.name,
            "index": comparison.frame.index,
            "true_hits": comparison.true_hits,
            "best": comparison.best().map(|best| best.shape.kind()),
            "recommended": comparison.frame.advice.as_ref().map(|advice| advice.kind),
            "reason": comparison.frame.advice.as_ref().map(|advice| &advice.reason),
            "shapes": shapes,
            "best_fit": best_fit,
            "baseline": comparison.baseline.as_ref().map(measures),
        })
    }

    pub fn print_csv(&self, console: &mut Console) -> io::Result<()> {
        let mut headings =
            Vec::from(["file", "name", "index", "true_hits", "best"].map(String::from));
        let kinds = self.contest.kinds.iter().map(|kind| kind.name());
        for name in kinds.chain([HITBOX]) {
            headings.extend(MEASURES.map(|measure| format!("{name}_{}", measure.name)));
        }
        let width = headings.len();
        headings.push("recommended".into());
        headings.extend(
            self.contest
                .kinds
                .iter()
                .map(|kind| format!("best_fit_{kind}_error")),
        );
        headings.push("baseline_error".into());
        let row = |comparison: &Comparison| {
            let mut row = csv_row(comparison);
            row.resize(width, String::new());
            row.push(table::value(
                comparison.frame.advice.as_ref().map(|advice| advice.kind),
            ));
            row.extend(
                comparison
                    .best_fits
                    .iter()
                    .chain(&comparison.baseline)
                    .map(|each| each.play.error.to_string()),
            );
            row.resize(headings.len(), String::new());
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

fn measures(measured: &Measured) -> Value {
    let mut record: Value = MEASURES
        .iter()
        .map(|measure| (measure.name, (measure.value)(measured)))
        .collect();
    record["worst_offset"] = json!(measured.play.worst_offset);
    record["worst_depth"] = json!(measured.play.worst_depth);
    record["worst_missed_offset"] = json!(measured.play.worst_missed_offset);
    if measured.is_stored {
        record["shape"] = json!(measured.shape.kind());
        record["without_glow"] = measured.is_without_glow.into();
    }
    record
}
