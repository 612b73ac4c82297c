//! `spritebounds check`.

use std::io;
use std::path::PathBuf;

use serde_json::json;

use super::flags::no_project_error;
use super::in_place;
use crate::cli::console::{BAD, Console, DIM, Format, GOOD, Stop};
use crate::cli::table::{Cell, MAX_ROWS, ShortPaths};
use crate::cli::{audit, flags, table};
use crate::engines::games::game_of;
use crate::engines::survey::in_place::fix;
use crate::error::Error;
use crate::files::paths;
use crate::format::{count, number};
use crate::options::{Gates, Options};
use crate::{Finding, Picture, Project, Status};

/// How many stale exports are listed.
const FEW_ROWS: usize = 20;

/// Catch hitboxes that the art has left behind, and audit hand-made ones
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds check
  spritebounds check hitboxes.json
  spritebounds check game/project.godot -o audit.png
  spritebounds check tiles.tsx --min-iou 0.8 --max-distance 4 -o audit.png

A hitbox file records how its art is read, so the flags for solid pixels apply to a game's own files only.")]
pub struct Check {
    /// A file from export --to json, a Tiled tileset or map, or the folder or a file of a Godot, Unity or GameMaker game [default: the whole project]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,

    /// Fail a game's shape that looks like an accident
    #[arg(long)]
    fail_on_findings: bool,

    /// Make the changes that the audit of a game advises, and audit again
    #[arg(long, requires = "file")]
    fix: bool,

    /// With --fix, print the diff and write nothing
    #[arg(long, requires = "fix")]
    dry_run: bool,
    #[command(flatten)]
    loading: flags::Loading,
    #[command(flatten)]
    drawing: flags::Drawing,
}

impl Check {
    pub fn run(self, flags: Options, console: &mut Console) -> Result<(), Stop> {
        flags.check()?;
        let game = self
            .file
            .as_deref()
            .and_then(|file| Some((file, game_of(file)?)));
        // A game's own project file says which of its nodes are exempt.
        let project = match game
            .as_ref()
            .map(|&(file, _)| {
                self.loading.project(if file.is_dir() {
                    file
                } else {
                    paths::folder_of(file)
                })
            })
            .transpose()?
            .flatten()
        {
            Some(project) => Some(project),
            None => self.loading.project("".as_ref())?,
        };
        let is_gate = self.fail_on_findings || flags.resolve().gates != Gates::default();
        let mut loader = self.loading.loader(flags, project.as_ref());
        loader.base.colors = self.drawing.colors(false)?;

        let is_projects_file = |project: &Project| {
            self.file.as_ref().is_none_or(|file| {
                file.exists()
                    && paths::identity(file) == paths::identity(&project.rules.hitbox_file)
            })
        };
        let project = project.filter(is_projects_file);
        let mut fixed = None;
        if self.fix {
            let (file, game) = game.as_ref().ok_or_else(|| {
                Error::invalid("--fix is for the audit of a game")
                    .with_fix("name the game's folder, or one of its scenes, prefabs or sprites")
            })?;
            let refit = fix(&**game, &crate::Check::run(file, loader.clone())?.nodes);
            in_place::apply(&refit, self.dry_run, console)?;
            if self.dry_run || console.format == Format::Text {
                in_place::print(&refit, self.dry_run, console)?;
            }
            if self.dry_run {
                return Ok(());
            }
            fixed = Some(refit);
        }
        let check = match (&project, &self.file) {
            (Some(project), _) => {
                console.with_progress(|progress| project.check(loader, progress))?
            }
            (None, Some(file)) => crate::Check::run(file, loader)?,
            (None, None) => {
                return Err(
                    no_project_error("name a hitbox file, or run spritebounds init").into(),
                );
            }
        };
        console.collect(&check.warnings, &check.errors);
        self.drawing
            .save(console, &|| check.files.clone(), &|options| {
                Picture::of_check(&check, &options)
            });
        if game.is_some() {
            if is_gate && check.is_incomplete {
                console.failed_gate =
                    Some("some collision shapes could not be checked; see the warnings".into());
            }
            return Ok(audit::report(
                &check,
                fixed.as_ref(),
                self.fail_on_findings,
                console,
            )?);
        }
        if self.fail_on_findings {
            console.note(
                "--fail-on-findings has no effect, as only the audit of a game has findings".into(),
            );
        }
        if count_of(&check, Status::Ok) < check.findings.len()
            || check.has_doubtful_exports
            || !check.stale_exports.is_empty()
        {
            console.failed_gate = Some(describe_failure(&check, project.is_some()));
        }
        match console.format {
            Format::Json => {
                let mut result = json!({"frames": check.findings});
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

fn count_of(check: &crate::Check, status: Status) -> usize {
    check
        .findings
        .iter()
        .filter(|finding| finding.status == status)
        .count()
}

fn describe_failure(check: &crate::Check, is_of_project: bool) -> String {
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
    if check.has_doubtful_exports {
        faults.push("hand-made shapes in exports whose art has changed".into());
    }
    let has_only_failed =
        !check.has_doubtful_exports && found[..3].iter().all(|(frames, _)| *frames == 0);
    let fix = if check.is_outdated || !check.stale_exports.is_empty() {
        "run spritebounds update"
    } else if has_only_failed {
        "correct those hitboxes"
    } else if is_of_project {
        "decide on the hand-made ones, as the warnings say"
    } else {
        "export the hitboxes again"
    };
    format!("{}; {fix}", faults.join(", and "))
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

fn print_text(check: &crate::Check, console: &mut Console) -> io::Result<()> {
    let has_stale_exports = !check.stale_exports.is_empty();
    let faulty = check.findings.len() - count_of(check, Status::Ok);
    // A fault must not be lost among rows that are fine.
    if faulty > 0 {
        print_worst_frames(check, faulty.min(MAX_ROWS), console)?;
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
    if !check.passes() {
        return Ok(());
    }
    console.line(
        GOOD,
        &format!("{} checked, all ok.", count(check.findings.len(), "frame")),
    )
}

fn print_worst_frames(check: &crate::Check, shown: usize, console: &mut Console) -> io::Result<()> {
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
