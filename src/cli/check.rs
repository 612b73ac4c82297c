//! `spritebounds check`.

use std::io;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};
use spritebounds::format::{count, number};
use spritebounds::{CheckOptions, Finding, Hint, Picture, Project, Status};

use crate::console::{BAD, Console, DIM, DOUBTFUL, Format, GOOD, Stop};
use crate::parse::setting;
use crate::scope::{ProjectChoice, no_project_error, read_options, settings_of};
use crate::table::{self, Cell, MAX_ROWS, ShortPaths};
use crate::{check_godot, flags};

/// How many of the worst frames are listed when all are ok, and how many stale exports.
const FEW_ROWS: usize = 20;

/// Catch hitboxes that the art has left behind, and audit hand-made ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds check
  spritebounds check hitboxes.json
  spritebounds check game/project.godot -o audit.png
  spritebounds check tiles.tsx --min-iou 0.8 --max-distance 4 -o audit.png

A hitbox file records how its art is read, so the flags for solid pixels apply to Tiled and Godot only.")]
pub struct Check {
    /// A file from export --to json, a Tiled tileset or map, or a project.godot or .tscn [default: the whole project]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    #[command(flatten)]
    gates: Gates,
    /// Fail a Godot shape that looks like an accident
    #[arg(long)]
    fail_on_findings: bool,
    #[command(flatten)]
    project: ProjectChoice,
    #[command(flatten)]
    named: flags::NamedHitbox,
    #[command(flatten)]
    drawing: flags::Drawing,
    #[command(flatten)]
    solid: flags::Solid,
}

#[derive(clap::Args, Serialize)]
#[serde(rename_all = "kebab-case")]
struct Gates {
    /// Fail a hitbox whose overlap with the art is less than this
    #[arg(long, value_name = "SHARE", value_parser = setting("min-iou"))]
    min_iou: Option<String>,
    /// Fail a hitbox that reaches farther than this past the art, or the art past it
    #[arg(long, value_name = "PX", value_parser = setting("max-distance"))]
    max_distance: Option<String>,
    /// Fail a hitbox that reaches farther than this past the art
    #[arg(long, value_name = "PX", value_parser = setting("max-overhang"))]
    max_overhang: Option<String>,
    /// Fail a hitbox that leaves art farther out than this
    #[arg(long, value_name = "PX", value_parser = setting("max-exposed"))]
    max_exposed: Option<String>,
}
impl Check {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let settings = settings_of(&(&self.gates, &self.solid))?;
        settings.check()?;
        let godot_file = self
            .file
            .as_deref()
            .filter(|file| spritebounds::Check::is_for_godot(file));
        let project = match godot_file {
            Some(file) => self.project.project_around(file)?,
            None => self.project.project()?,
        };
        let mut options = CheckOptions::from(&settings);
        options.read =
            read_options(project.as_ref(), &settings).with_colors(self.drawing.colors()?);
        options.read.hitbox = self.named.hitbox;
        let is_projects_file = |project: &Project| {
            let file = self.file.as_deref().unwrap_or(project.hitbox_file());
            file.canonicalize().ok() == project.hitbox_file().canonicalize().ok()
                && (self.file.is_none() || file.exists())
        };
        let project = project.filter(is_projects_file);
        let check = match (&project, &self.file) {
            (Some(project), _) => {
                console.spell = Hint::as_key;
                console.with_progress(|progress| project.check(&options, progress))?
            }
            (None, Some(file)) => spritebounds::Check::run(file, &options)?,
            (None, None) => {
                return Err(
                    no_project_error("name a hitbox file, or run spritebounds init").into(),
                );
            }
        };
        console.collect(&check.warnings, &check.errors);
        self.drawing.save(console, &check.files, || {
            Picture::of_check_with(&check, &self.drawing.options())
        });
        if godot_file.is_some() {
            return Ok(check_godot::report(&check, self.fail_on_findings, console)?);
        }
        if self.fail_on_findings {
            console.note(
                "--fail-on-findings has no effect, as only a Godot audit has findings".into(),
            );
        }
        if !check.passes() {
            console.failed_gate = Some(describe_failure(&check, project.is_some()));
        }
        match console.format {
            Format::Json => {
                let mut result =
                    json!({"frames": Value::from_iter(check.findings.iter().map(json_record))});
                if project.is_some() {
                    result["stale_exports"] = check
                        .stale_exports
                        .iter()
                        .map(|file| file.to_string_lossy())
                        .collect();
                }
                console.json(&result)?;
            }
            Format::Csv => {
                let headings = ["file", "name", "status", "iou", "overhang", "exposed"];
                console.csv(&headings, check.findings.iter().map(csv_row))?;
            }
            Format::Text => print_text(&check, console)?,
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

fn describe_failure(check: &spritebounds::Check, is_of_project: bool) -> String {
    let statuses = [Status::Changed, Status::New, Status::Gone, Status::Failed];
    let found = statuses.map(|status| (count_of(check, status), status.name()));
    let counts = found.iter().filter(|(frames, _)| *frames > 0);
    let counts: Vec<String> = counts
        .map(|(frames, status)| format!("{frames} {status}"))
        .collect();
    let mut faults = Vec::new();
    if !counts.is_empty() {
        faults.push(format!(
            "{} of {}",
            counts.join(", "),
            count(check.findings.len(), "frame")
        ));
    }
    if !check.stale_exports.is_empty() {
        faults.push(format!(
            "{} of exports out of date",
            count(check.stale_exports.len(), "file")
        ));
    }
    let has_only_failed = found[..3].iter().all(|(frames, _)| *frames == 0);
    let fix = if check.is_outdated || !check.stale_exports.is_empty() {
        "run spritebounds update"
    } else if has_only_failed {
        "correct those hitboxes"
    } else if is_of_project {
        "decide on the hand-made ones, with update --accept or --refit"
    } else {
        "export the hitboxes again"
    };
    format!("{}; {fix}", faults.join(", and "))
}

fn json_record(finding: &Finding) -> Value {
    let mut record = json!({
        "file": finding.file.to_string_lossy(),
        "name": finding.name,
        "status": finding.status,
        "iou": finding.iou,
        "overhang": finding.overhang,
        "exposed": finding.exposed, });
    if let Some(name) = &finding.hitbox {
        record["box"] = name.as_str().into();
    }
    record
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

fn print_text(check: &spritebounds::Check, console: &mut Console) -> io::Result<()> {
    let has_gate = check.has_gate();
    let has_stale_exports = !check.stale_exports.is_empty();
    let faulty = check.findings.len() - count_of(check, Status::Ok);
    // A fault must not be lost among rows that are fine.
    if faulty > 0 {
        print_worst_frames(check, faulty.min(MAX_ROWS), console)?;
    } else if !has_stale_exports {
        print_worst_frames(check, FEW_ROWS, console)?;
    }
    if has_stale_exports {
        if faulty > 0 {
            console.blank_line()?;
        }
        let files = check.stale_exports.iter().take(FEW_ROWS);
        console.table(
            &["stale export"],
            files.map(|file| vec![Cell::styled(file.display(), BAD)]),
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

fn print_worst_frames(
    check: &spritebounds::Check,
    shown: usize,
    console: &mut Console,
) -> io::Result<()> {
    let mut ranked = check.worst_first();
    let hidden = ranked.split_off(shown.min(ranked.len()));
    let paths = ShortPaths::of(ranked.iter().map(|finding| finding.file.as_path()));
    let headings = [
        "status",
        &paths.heading("file"),
        "frame",
        "box",
        ">IoU",
        ">overhang",
        ">exposed",
    ];
    console.table(
        &headings,
        ranked.into_iter().map(|finding| text_row(finding, &paths)),
    )?;
    if hidden.is_empty() {
        return Ok(());
    }
    let are_all_ok = hidden.iter().all(|finding| finding.status == Status::Ok);
    let which = if are_all_ok { " that are ok" } else { "" };
    console.line(
        DIM,
        &format!(
            "and {} more{which}; --csv and --json list them all",
            hidden.len()
        ),
    )
}

fn text_row(finding: &Finding, paths: &ShortPaths) -> Vec<Cell> {
    let style = if finding.status == Status::Ok {
        GOOD
    } else {
        BAD
    };
    let in_px = |distance: f64| format!("{} px", number(distance, 1));
    vec![
        Cell::styled(finding.status.name(), style),
        paths.show(&finding.file).into(),
        finding.name.as_str().into(),
        table::value(finding.hitbox.as_ref()).into(),
        table::value(finding.iou.map(|iou| format!("{iou:.3}"))).into(),
        table::value(finding.overhang.map(in_px)).into(),
        table::value(finding.exposed.map(in_px)).into(),
    ]
}
