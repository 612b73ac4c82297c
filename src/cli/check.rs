//! `spritebounds check`.

use std::io;
use std::path::PathBuf;

use serde_json::{Value, json};
use spritebounds::format::{count, number};
use spritebounds::{CheckOptions, Finding, Picture, Status};

use crate::console::{BAD, Console, DIM, DOUBTFUL, Format, GOOD, Stop};
use crate::table::{self, Cell};
use crate::{flags, parse};

/// The text lists every frame that is not ok, and this many of the worst of the others.
const MAX_OK_ROWS: usize = 20;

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
    #[arg(long, value_name = "SHARE", value_parser = parse::share)]
    min_iou: Option<f64>,
    /// Fail a hitbox that reaches farther than this past the art, or the art past it
    #[arg(long, value_name = "PX", value_parser = parse::distance)]
    max_distance: Option<f64>,
    /// Fail a hitbox that reaches farther than this past the art
    #[arg(long, value_name = "PX", value_parser = parse::distance)]
    max_overhang: Option<f64>,
    /// Fail a hitbox that leaves art farther out than this
    #[arg(long, value_name = "PX", value_parser = parse::distance)]
    max_exposed: Option<f64>,
    #[command(flatten)]
    named: flags::NamedHitbox,
    #[command(flatten)]
    drawing: flags::Drawing,
    #[command(flatten)]
    solid: flags::Solid,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let mut options = CheckOptions::default();
        options.read = self.solid.options()?.with_colors(self.drawing.colors()?);
        options.min_iou = self.min_iou;
        options.max_distance = self.max_distance;
        options.max_overhang = self.max_overhang;
        options.max_exposed = self.max_exposed;
        options.read.hitbox = self.named.hitbox;
        let check = spritebounds::Check::run(&self.file, &options)?;
        console.collect(&check.warnings, &check.errors);
        self.drawing
            .save(console, &check.files, || Picture::of_check(&check));
        if !check.passes() {
            console.failed_gate = Some(describe_failure(&check));
        }
        match console.format {
            Format::Json => console.json(
                &json!({"frames": Value::from_iter(check.findings.iter().map(json_record))}),
            )?,
            Format::Csv => {
                let headings = ["file", "name", "status", "iou", "overhang", "exposed"];
                console.csv(&headings, check.findings.iter().map(csv_row))?;
            }
            Format::Text => print_text(&check, options.has_gate(), console)?,
        }
        Ok(())
    }
}

fn count_of(check: &spritebounds::Check, status: Status) -> usize {
    check
        .findings
        .iter()
        .filter(|finding| finding.status == status)
        .count()
}

fn describe_failure(check: &spritebounds::Check) -> String {
    let mut counts = Vec::new();
    let mut fix = "correct those hitboxes";
    for status in [Status::Changed, Status::New, Status::Gone, Status::Failed] {
        let frames = count_of(check, status);
        if frames > 0 {
            counts.push(format!("{frames} {}", status.name()));
            if status != Status::Failed {
                fix = "export the hitboxes again";
            }
        }
    }
    format!(
        "{} of {}; {fix}",
        counts.join(", "),
        count(check.findings.len(), "frame")
    )
}

fn json_record(finding: &Finding) -> Value {
    json!({
        "file": finding.file.to_string_lossy(),
        "name": finding.name,
        "status": finding.status,
        "iou": finding.iou,
        "overhang": finding.overhang,
        "exposed": finding.exposed,
    })
}

fn csv_row(finding: &Finding) -> Vec<String> {
    vec![
        table::text(finding.file.display()),
        table::text(&finding.name),
        finding.status.name().into(),
        table::value(finding.iou),
        table::value(finding.overhang),
        table::value(finding.exposed),
    ]
}

fn print_text(
    check: &spritebounds::Check,
    has_gate: bool,
    console: &mut Console,
) -> io::Result<()> {
    let mut ranked = check.worst_first();
    let hidden = count_of(check, Status::Ok).saturating_sub(MAX_OK_ROWS);
    ranked.truncate(ranked.len() - hidden);
    let headings = ["status", "file", "frame", ">IoU", ">overhang", ">exposed"];
    console.table(&headings, ranked.into_iter().map(text_row))?;
    if hidden > 0 {
        console.line(
            DIM,
            &format!("and {hidden} more that are ok; --csv and --json list them all"),
        )?;
    }
    if !check.passes() || !check.errors.is_empty() {
        return Ok(());
    }
    console.blank_line()?;
    let frames = count(check.findings.len(), "frame");
    if has_gate || !check.findings.iter().any(Finding::passed_without_overlap) {
        console.line(GOOD, &format!("{frames} checked, all ok."))?;
    } else {
        console.line(
            DOUBTFUL,
            &format!("{frames} checked, and some hitboxes miss their art."),
        )?;
    }
    if !has_gate {
        console.line(
            DIM,
            "Nothing was judged by its fit: set a gate such as --max-overhang or --min-iou.",
        )?;
    }
    Ok(())
}

fn text_row(finding: &Finding) -> Vec<Cell> {
    let style = if finding.status == Status::Ok {
        GOOD
    } else {
        BAD
    };
    let in_px = |distance: f64| format!("{} px", number(distance, 1));
    vec![
        Cell::styled(finding.status.name(), style),
        finding.file.display().to_string().into(),
        finding.name.as_str().into(),
        table::value(finding.iou.map(|iou| format!("{iou:.3}"))).into(),
        table::value(finding.overhang.map(in_px)).into(),
        table::value(finding.exposed.map(in_px)).into(),
    ]
}
