//! What `compare` prints.

use std::io;

use anstyle::Style;
use serde_json::{Map, Value, json};
use spritebounds::{Comparison, Contest, Measured, ReadOptions, ShapeKind, Standing};

use crate::console::{BOLD, Console, DIM, GOOD};
use crate::table::{self, Cell, Streamed};
use crate::words::{count, number, percent};

/// Up to this many frames are told in sentences; more make a table.
const FEW: usize = 4;

pub struct Results {
    pub contest: Contest,
    pub read: ReadOptions,
    pub all: Vec<Comparison>,
}

const MEASURES: [&str; 8] = [
    "waste",
    "missed",
    "iou",
    "hits",
    "false_hits",
    "missed_hits",
    "error",
    "worst_gap",
];

fn measures(Measured { area, play, .. }: &Measured) -> [f64; 8] {
    [
        area.waste,
        area.missed,
        area.iou,
        play.hits as f64,
        play.false_hits as f64,
        play.missed_hits as f64,
        play.error,
        play.worst_gap,
    ]
}

/// The file alone where that says it all.
fn title(comparison: &Comparison) -> String {
    let frame = &comparison.frame;
    let is_file = frame
        .file
        .file_stem()
        .is_some_and(|stem| stem.to_string_lossy() == frame.name);
    if is_file {
        frame.file.display().to_string()
    } else {
        format!("{}#{}", frame.file.display(), frame.name)
    }
}

impl Results {
    fn reproduce(&self, comparison: &Comparison, measured: &Measured) -> Option<String> {
        self.contest
            .reproduce(&comparison.frame, measured, &self.read)
    }

    fn by_kind(&self, value: impl Fn(ShapeKind) -> Value) -> Map<String, Value> {
        self.contest
            .kinds()
            .iter()
            .map(|&kind| (kind.name().into(), value(kind)))
            .collect()
    }

    pub fn json(&self, console: &mut Console) -> io::Result<()> {
        #[derive(serde::Serialize)]
        struct Fields<F> {
            frames: F,
            summary: Map<String, Value>,
        }
        let frame = |each: &Comparison| {
            let shape = |measured: &Measured| {
                let mut record: Value = MEASURES.into_iter().zip(measures(measured)).collect();
                record["worst_offset"] = json!(measured.play.worst_offset);
                record["reproduce"] = json!(self.reproduce(each, measured));
                record
            };
            json!({
                "file": each.frame.file.to_string_lossy(),
                "name": each.frame.name,
                "index": each.frame.index,
                "true_hits": each.true_hits,
                "best": each.best().map(|best| best.shape.kind()),
                "shapes": self.by_kind(|kind| each.of(kind).map_or(Value::Null, shape)),
            })
        };
        console.json(&Fields {
            frames: Streamed(|| self.all.iter().map(frame)),
            summary: self.by_kind(|kind| json!(Standing::of(kind, &self.all))),
        })
    }

    pub fn csv(&self, console: &mut Console) -> io::Result<()> {
        let kinds = self.contest.kinds();
        let mut headings: Vec<String> = ["file", "name", "index", "true_hits", "best"]
            .map(String::from)
            .into();
        headings.extend(
            kinds
                .iter()
                .flat_map(|kind| MEASURES.map(|measure| format!("{kind}_{measure}"))),
        );
        let row = |each: &Comparison| {
            let (frame, best) = (
                &each.frame,
                table::value(each.best().map(|best| best.shape.kind())),
            );
            let first = [
                table::text(frame.file.display()),
                table::text(&frame.name),
                frame.index.to_string(),
                each.true_hits.to_string(),
                best,
            ];
            first
                .into_iter()
                .chain(
                    each.shapes
                        .iter()
                        .flat_map(measures)
                        .map(|value| value.to_string()),
                )
                .collect()
        };
        console.csv(&headings, self.all.iter().map(row))
    }

    pub fn text(&self, console: &mut Console) -> io::Result<()> {
        if self.all.len() <= FEW {
            for (index, each) in self.all.iter().enumerate() {
                if index > 0 {
                    console.line(DIM, "")?;
                }
                self.sentences(each, console)?;
            }
        } else {
            self.table(console)?;
        }
        if self.all.len() > 1 && self.all.iter().any(|each| each.best().is_some()) {
            self.totals(console)
        } else {
            Ok(())
        }
    }

    fn sentences(&self, each: &Comparison, console: &mut Console) -> io::Result<()> {
        let Some(best) = each.best() else {
            return console.line(BOLD, &format!("{}: empty", title(each)));
        };
        let opponent = self.contest.opponent(&each.frame);
        console.line(
            BOLD,
            &format!(
                "{} against {}",
                title(each),
                if std::ptr::eq(opponent, &each.frame) {
                    "itself"
                } else {
                    &opponent.name
                }
            ),
        )?;
        for measured in &each.shapes {
            console.line(
                Style::new(),
                &format!(
                    "  {}: {} (IoU {:.3})",
                    measured.shape.kind(),
                    measured.play,
                    measured.area.iou
                ),
            )?;
        }
        if each.shapes.len() > 1 {
            console.line(GOOD, &format!("  Best: {}", best.shape.kind()))?;
        }
        each.shapes
            .iter()
            .try_for_each(|measured| self.show_command(each, measured, console))
    }

    fn show_command(
        &self,
        each: &Comparison,
        measured: &Measured,
        console: &mut Console,
    ) -> io::Result<()> {
        let Some(command) = self.reproduce(each, measured) else {
            return Ok(());
        };
        console.line(
            DIM,
            &format!("  To see the {}'s worst false hit:", measured.shape.kind()),
        )?;
        console.line(Style::new(), &format!("    {command}"))
    }

    fn table(&self, console: &mut Console) -> io::Result<()> {
        let kinds = self.contest.kinds();
        let mut headings = vec!["frame".to_string()];
        headings.extend(
            kinds
                .iter()
                .flat_map(|kind| [format!(">{kind} error"), ">from".into()])
                .chain(["best".into()]),
        );
        let row = |each: &Comparison| {
            let cells = |kind: &ShapeKind| {
                let gap =
                    |measured: &Measured| format!("{} px", number(measured.play.worst_gap, 0));
                let shown = each.of(*kind).map(|measured| {
                    [
                        percent(measured.play.error),
                        if kinds.len() <= 3 {
                            gap(measured)
                        } else {
                            String::new()
                        },
                    ]
                });
                shown.unwrap_or_default().map(Cell::from)
            };
            let best = each.best().map_or(Cell("empty".into(), DIM), |best| {
                Cell(best.shape.kind().name().into(), GOOD)
            });
            std::iter::once(title(each).into())
                .chain(kinds.iter().flat_map(cells))
                .chain([best])
                .collect()
        };
        console.table(&headings, self.all.iter().map(row))
    }

    fn totals(&self, console: &mut Console) -> io::Result<()> {
        let ranked = Comparison::worst_first(&self.all);
        console.line(DIM, "")?;
        console.line(BOLD, &format!("Over {}:", count(ranked.len(), "frame")))?;
        for &kind in self.contest.kinds() {
            let Standing {
                median_error, wins, ..
            } = Standing::of(kind, &self.all);
            console.line(
                Style::new(),
                &format!(
                    "  {kind}: median error {}%, best on {wins}",
                    number(100.0 * median_error.unwrap_or(0.0), 1)
                ),
            )?;
        }
        let worst: Vec<_> = ranked
            .iter()
            .filter_map(|&each| Some((each, each.best().filter(|best| best.play.error > 0.0)?)))
            .take(5)
            .collect();
        if self.all.len() > FEW && !worst.is_empty() {
            console.line(DIM, "")?;
            console.line(BOLD, "The worst, even with their best shape:")?;
            worst.iter().try_for_each(|(each, best)| {
                console.line(
                    Style::new(),
                    &format!("  {}, {}: {}", title(each), best.shape.kind(), best.play),
                )
            })?;
            self.show_command(worst[0].0, worst[0].1, console)?;
        }
        Ok(())
    }
}
