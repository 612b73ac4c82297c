//! What `compare` found, and how it prints that as JSON and as CSV.

use itertools::iproduct;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::Comparison;
use crate::Contest;
use crate::Measured;
use crate::ShapeKind;
use crate::cli::console::Console;
use crate::cli::table::Streamed;
use crate::command::{self, Collider};
use crate::compare::{OpponentShape, Standing, baseline_error, contests, kind_counts};
use crate::fit::CircleKind;
use crate::options::Options;

/// Each shape's columns in CSV.
const MEASURES: &str = "waste missed iou hits false_hits missed_hits error worst_gap";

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
    pub fn print_json(&self, console: &mut Console) {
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
        if let Some(standing) = Standing::of_stored(&self.all) {
            summary.insert(HITBOX.into(), json!(standing));
        }
        let advice = self.all.iter().flat_map(|each| &each.frame.advice);
        let counts = kind_counts(advice.map(|advice| advice.kind));
        let recommended = counts.map(|(kind, frames)| (kind.name().into(), frames.into()));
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
                let name = format!("{contest} {kind}");
                rows.push((name, standing.median_error, Some(standing.wins)));
            }
        }
        if let Some(standing) = Standing::of_stored(&self.all) {
            rows.push((HITBOX.into(), standing.median_error, None));
        }
        rows
    }

    pub fn print_summary_csv(&self, console: &mut Console) {
        let record =
            |(shape, median, wins)| json!({"shape": shape, "median_error": median, "wins": wins});
        let records = self.summary_rows().into_iter().map(record);
        console.csv(&["shape", "median_error", "wins"], records);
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
        let kind = measured.shape.kind();
        let theirs = match self.contest.opposing_kind(kind, measured.is_stored) {
            Some(kind) => Collider::Fitted(kind),
            None if self.opponent_has == OpponentShape::Pixels => Collider::Pixels,
            None if std::ptr::eq(opponent, frame) => ours,
            None => Collider::Hitbox(opponent.options.hitbox.as_deref()),
        };
        let mut flags = self.flags.clone();
        if let Some(fit) = measured.best_fit {
            let circle = (fit.circle == CircleKind::Side).then_some("side");
            flags = flags
                .with("inset", false)
                .ok()?
                .with("circle", circle)
                .ok()?;
            flags = flags.with("fit", fit.fit.name()).ok()?;
        }
        if measured.is_without_glow {
            flags = flags.with("threshold", "auto").ok()?;
        }
        let fit = measured.best_fit.unwrap_or(frame.options.fit_options());
        let sprites = [(frame, ours), (opponent, theirs)];
        Some(command::collide(sprites, offset?, fit, &flags))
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
            let mut found = self.by_kind(|_| Value::Null);
            for measured in rivals(comparison) {
                found[measured.shape.kind().name()] = shape_record(measured);
            }
            found
        });
        let hitbox = comparison.hitbox.as_ref().map(shape_record);
        shapes.insert(HITBOX.into(), hitbox.into());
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

    pub fn print_csv(&self, console: &mut Console) {
        let kinds = || self.contest.kinds.iter().map(|kind| kind.name());
        let mut headings =
            Vec::from(["file", "name", "index", "true_hits", "best"].map(String::from));
        for (shape, measure) in iproduct!(kinds().chain([HITBOX]), MEASURES.split(' ')) {
            headings.push(format!("{shape}_{measure}"));
        }
        headings.push("recommended".into());
        headings.extend(kinds().map(|kind| format!("best_fit_{kind}_error")));
        headings.push("baseline_error".into());
        let record = |comparison: &Comparison| {
            let mut record = self.frame_record(comparison);
            for (shape, measure) in iproduct!(kinds().chain([HITBOX]), MEASURES.split(' ')) {
                record[format!("{shape}_{measure}")] = record["shapes"][shape][measure].clone();
            }
            for kind in kinds() {
                record[format!("best_fit_{kind}_error")] =
                    record["best_fit"][kind]["error"].clone();
            }
            record["baseline_error"] = record["baseline"]["error"].clone();
            record
        };
        console.csv(&headings, self.all.iter().map(record));
    }
}

fn measures(measured @ Measured { area, play, .. }: &Measured) -> Value {
    let mut record = json!({
        "waste": area.waste,
        "missed": area.missed,
        "iou": area.iou,
        "hits": play.hits,
        "false_hits": play.false_hits,
        "missed_hits": play.missed_hits,
        "error": play.error,
        "worst_gap": play.worst_gap,
        "worst_offset": play.worst_offset,
        "worst_depth": play.worst_depth,
        "worst_missed_offset": play.worst_missed_offset,
    });
    if measured.is_stored {
        record["shape"] = json!(measured.shape.kind());
        record["without_glow"] = measured.is_without_glow.into();
    }
    record
}
