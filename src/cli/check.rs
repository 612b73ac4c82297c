//! `spritebounds check`.

use std::path::PathBuf;

use serde_json::json;

use super::flags::no_project_error;
use super::in_place;
use super::table::MEASURES;
use crate::Finding;
use crate::Picture;
use crate::Project;
use crate::Status;
use crate::cli::console::{BAD, Console, DIM, Format, GOOD};
use crate::cli::table::{self, Cell, MAX_ROWS, ShortPaths};
use crate::cli::{audit, flags};
use crate::engines::games::game_of;
use crate::engines::survey::in_place::fix;
use crate::error::{Error, Result};
use crate::files::paths;
use crate::format::count;
use crate::options::{Gates, Options};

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
    pub fn run(self, flags: Options, console: &mut Console) -> Result<()> {
        flags.check()?;
        let game = self
            .file
            .as_deref()
            .and_then(|file| Some((file, game_of(file)?)));
        // A game's own project file says which of its nodes are exempt.
        let mut project = None;
        if let Some((file, _)) = game {
            let folder = if file.is_dir() {
                file
            } else {
                paths::folder_of(file)
            };
            project = self.loading.project(folder)?;
        }
        if project.is_none() {
            project = self.loading.project("".as_ref())?;
        }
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
                in_place::print(&refit, self.dry_run, console);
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
                return Err(no_project_error(
                    "name a hitbox file, or run spritebounds init",
                ));
            }
        };
        console.collect(&check.warnings, &check.errors);
        let draw = |options| Picture::of_check(&check, &options);
        self.drawing.save(console, &|| check.files.clone(), &draw);
        if game.is_some() {
            if is_gate && check.is_incomplete {
                console.failed_gate =
                    Some("some collision shapes could not be checked; see the warnings".into());
            }
            audit::report(&check, fixed.as_ref(), self.fail_on_findings, console);
            return Ok(());
        }
        if self.fail_on_findings {
            console
                .note("--fail-on-findings has no effect, as only the audit of a game has findings");
        }
        if check.count(Status::Ok) < check.findings.len()
            || check.has_doubtful_exports
            || !check.stale_exports.is_empty()
        {
            console.failed_gate = Some(describe_failure(&check, project.is_some()));
        }
        match console.format {
            Format::Json => {
                let mut result = json!({"frames": check.findings});
                if project.is_some() {
                    result["stale_exports"] = table::path_list(&check.stale_exports);
                }
                console.json(&result);
            }
            Format::Csv => {
                let headings = ["file", "name", "status", "iou", "overhang", "exposed"];
                console.csv(&headings, &check.findings);
            }
            Format::Text => print_text(&check, console),
        }
        Ok(())
    }
}

fn describe_failure(check: &crate::Check, is_of_project: bool) -> String {
    let mut faults = Vec::new();
    if let Some(tally) = check.tally() {
        faults.push(format!(
            "{tally} of {}",
            count(check.findings.len(), "frame")
        ));
    }
    if !check.stale_exports.is_empty() {
        let files = count(check.stale_exports.len(), "file");
        faults.push(format!("{files} of exports out of date"));
    }
    if check.has_doubtful_exports {
        faults.push("hand-made shapes in exports whose art has changed".into());
    }
    let has_only_failed = !check.has_doubtful_exports
        && check.count(Status::Ok) + check.count(Status::Failed) == check.findings.len();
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

fn print_text(check: &crate::Check, console: &mut Console) {
    // A fault must not be lost among rows that are fine.
    let faulty = check.findings.len() - check.count(Status::Ok);
    let shown = &check.worst_first()[..faulty.min(MAX_ROWS)];
    let paths = ShortPaths::of(shown.iter().map(|finding| finding.file.as_path()));
    let row = |finding: &&Finding| {
        let hitbox = finding.hitbox.as_deref().unwrap_or_default();
        let mut row = vec![Cell::styled(finding.status.name(), BAD)];
        row.extend([&paths.show(&finding.file), &finding.name, hitbox].map(Cell::from));
        row.extend(table::measure_cells(finding));
        row
    };
    let file = paths.heading("file");
    let headings = [["status", &file, "frame", "box"].as_slice(), &MEASURES].concat();
    console.table(&headings, shown.iter().map(row));
    if (1..check.findings.len()).contains(&shown.len()) {
        let hidden = check.findings.len() - shown.len();
        let which = if faulty == shown.len() {
            " that are ok"
        } else {
            ""
        };
        console.line(
            DIM,
            format!("and {hidden} more{which}; --csv and --json list them all"),
        );
    }
    if faulty > 0 && !check.stale_exports.is_empty() {
        console.blank_line();
    }
    let stale = check.stale_exports.iter().take(FEW_ROWS);
    let rows = stale.map(|file| vec![Cell::styled(file.display(), BAD)]);
    console.table(&["stale export"], rows);
    if check.passes() {
        let frames = count(check.findings.len(), "frame");
        console.line(GOOD, format!("{frames} checked, all ok."));
    }
}
