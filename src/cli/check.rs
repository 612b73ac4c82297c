//! `spritebounds check`.

use std::io;
use std::path::PathBuf;

use serde_json::json;
use spritebounds::{CheckOptions, Finding, Picture, Status};

use crate::console::{BAD, Console, DIM, Format, GOOD, Stop};
use crate::flags;
use crate::table::{self, Cell};
use crate::words::{count, number};

/// Catch hitboxes that the art has left behind, and audit hand-made ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds check hitboxes.json
  spritebounds check tiles.tsx --min-iou 0.8 --max-distance 4 -o audit.png

A hitbox file records how its art is read, so the flags for solid pixels apply to tilesets only.")]
pub struct Check {
    /// A file from export --to json, or a Tiled .tsx
    #[arg(value_name = "HITBOX_FILE")]
    file: PathBuf,
    /// Fail a hitbox whose overlap with the art is less than this
    #[arg(long, value_name = "SHARE", value_parser = flags::share)]
    min_iou: Option<f64>,
    /// Fail a hitbox that reaches farther than this past the art, or the art past it
    #[arg(long, value_name = "PX", value_parser = distance)]
    max_distance: Option<f64>,
    #[command(flatten)]
    drawing: flags::Drawing,
    #[command(flatten)]
    solid: flags::Solid,
}

fn distance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|px| (0.0..f64::INFINITY).contains(px))
        .ok_or("give a distance in px, such as 2.5")
}

impl Check {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let mut options = CheckOptions::default();
        (options.read, options.min_iou, options.max_distance) = (
            self.solid.options(self.drawing.wanted()?),
            self.min_iou,
            self.max_distance,
        );
        let check = spritebounds::Check::run(&self.file, &options)?;
        console.warnings.extend_from_slice(&check.warnings);
        console.errors.extend_from_slice(&check.errors);
        console.save(&self.drawing, &check.files, || Picture::of_check(&check));
        if !check.passes() {
            let of = |status: Status| {
                check
                    .findings
                    .iter()
                    .filter(|finding| finding.status == status)
                    .count()
            };
            let counts = [Status::Changed, Status::New, Status::Gone, Status::Failed]
                .map(|status| (of(status), status.name()));
            let told: Vec<String> = counts
                .iter()
                .filter(|(count, _)| *count > 0)
                .map(|(count, status)| format!("{count} {status}"))
                .collect();
            let fix = if told.len() > usize::from(of(Status::Failed) > 0) {
                "export the hitboxes again"
            } else {
                "correct those hitboxes"
            };
            console.failed_gate = Some(format!(
                "{} of {}; {fix}",
                told.join(", "),
                count(check.findings.len(), "frame")
            ));
        }
        Ok(match console.format {
            Format::Json => {
                let record = |Finding {
                                  file,
                                  name,
                                  status,
                                  iou,
                                  overhang,
                                  exposed,
                                  ..
                              }: &Finding| json!({"file": file.to_string_lossy(), "name": name, "status": status, "iou": iou, "overhang": overhang, "exposed": exposed});
                console
                    .json(&json!({"frames": check.findings.iter().map(record).collect::<Vec<_>>()}))
            }
            Format::Csv => {
                let row = |finding: &Finding| {
                    let first = [
                        table::text(finding.file.display()),
                        table::text(&finding.name),
                        finding.status.name().into(),
                    ];
                    first
                        .into_iter()
                        .chain([finding.iou, finding.overhang, finding.exposed].map(table::value))
                        .collect()
                };
                console.csv(
                    &["file", "name", "status", "iou", "overhang", "exposed"],
                    check.findings.iter().map(row),
                )
            }
            Format::Text => text(&check, console),
        }?)
    }
}

/// Every frame that is not ok, and the worst of the others.
fn text(check: &spritebounds::Check, console: &mut Console) -> io::Result<()> {
    const MOST_OK: usize = 20;
    let ranked = check.worst_first();
    let hidden = ranked
        .iter()
        .filter(|finding| finding.status == Status::Ok)
        .count()
        .saturating_sub(MOST_OK);
    let row = |finding: &&Finding| {
        let status = Cell(
            finding.status.name().into(),
            if finding.status == Status::Ok {
                GOOD
            } else {
                BAD
            },
        );
        let px = |distance: Option<f64>| {
            Cell::from(table::value(
                distance.map(|px| format!("{} px", number(px, 1))),
            ))
        };
        let iou = table::value(finding.iou.map(|iou| format!("{iou:.3}")));
        vec![
            status,
            finding.file.display().to_string().into(),
            finding.name.as_str().into(),
            iou.into(),
            px(finding.overhang),
            px(finding.exposed),
        ]
    };
    console.table(
        &["status", "file", "frame", ">IoU", ">overhang", ">exposed"],
        ranked[..ranked.len() - hidden].iter().map(row),
    )?;
    if hidden > 0 {
        console.line(
            DIM,
            &format!("and {hidden} more that are ok; --csv and --json list them all"),
        )?;
    }
    if check.passes() && check.errors.is_empty() {
        console.line(DIM, "")?;
        console.line(
            GOOD,
            &format!("{} checked, all ok.", count(ranked.len(), "frame")),
        )?;
    }
    Ok(())
}
