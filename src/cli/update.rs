//! `spritebounds update`.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::flags::no_project_error;
use crate::Change;
use crate::ChangeKind;
use crate::Project;
use crate::UpdateOptions;
use crate::cli::console::{BOLD, Console, DOUBTFUL, Format, PLAIN};
use crate::cli::table::{self, Cell, MAX_ROWS, ShortPaths};
use crate::cli::{flags, update_edits};
use crate::error::Result;
use crate::files::paths;
use crate::format::count;
use crate::project::FrameName;
use crate::render::Picture;
use crate::source::{Frame, Source};

/// A row names this many frames, and counts any more.
const MAX_NAMED_FRAMES: usize = 3;

/// Bring the project's hitbox file and exports up to date, keeping every hand-made hitbox
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds update --dry-run
  spritebounds update --accept art/hero.png
  spritebounds update --refit art/hero.png#hero_3")]
pub struct Update {
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take the hand-made hitboxes of this art to be right, though it has changed [default: all]
    #[arg(long, value_name = "PATH", num_args = 0..)]
    accept: Option<Vec<PathBuf>>,
    /// Give up the hand-made hitboxes of this art, and fit new ones
    #[arg(long, value_name = "PATH", num_args = 1..)]
    refit: Vec<PathBuf>,
    /// Drop the edits in these exports, or replace them if they are not ours [default: all]
    #[arg(long, value_name = "PATH", num_args = 0..)]
    force: Option<Vec<PathBuf>>,
    /// Take in the edits that were downloaded from a report. With --accept, also those that conflict
    #[arg(long, value_name = "FILE", conflicts_with_all = ["refit", "force", "picture"])]
    edits: Option<PathBuf>,
    #[command(flatten)]
    picture: flags::ExtraDrawing,
}

impl Update {
    pub fn run(self, console: &mut Console) -> Result<()> {
        let mut accept = self.accept;
        if let Some(paths) = accept.as_mut().filter(|paths| paths.is_empty()) {
            // Art may lie outside the project's folder, so "all" is all that is on its disk.
            let here = paths::identity("".as_ref());
            paths.extend(here.ancestors().last().map(PathBuf::from));
        }
        let accept = flags::expand_wildcards(accept.unwrap_or_default());
        if let Some(edits) = &self.edits {
            return update_edits::run(edits, &accept, self.dry_run, console);
        }
        let project =
            Project::find("")?.ok_or_else(|| no_project_error("run spritebounds init"))?;
        let force = self.force.as_ref().is_some_and(Vec::is_empty);
        let drawing = self.picture.drawing(force);
        let options = UpdateOptions {
            accept,
            refit: flags::expand_wildcards(self.refit),
            force,
            force_paths: flags::expand_wildcards(self.force.unwrap_or_default()),
            colors: drawing.colors(true)?,
            edits: Vec::new(),
        };
        let update = console.with_progress(|progress| project.plan(&options, progress))?;
        console.collect(&update.warnings, &update.errors);
        console.collect(&update.reminders, &update.refusals);

        let files = update.files();
        let is_quiet =
            update.errors.is_empty() && update.refusals.is_empty() && update.reminders.is_empty();
        if files.is_empty() && is_quiet {
            console.note("All is up to date.");
        }
        if !files.is_empty() && !self.dry_run {
            update.write()?;
        }
        console.note_written(&files, self.dry_run);
        let inputs = || [update.batch.protected_files(), files.clone()].concat();
        drawing.save(console, &inputs, &|options| {
            Picture::of_frames(&changed_sprites(&update), &[], &options)
        });
        match console.format {
            Format::Json => {
                let stale = table::path_list(&files);
                let written = table::path_list(if self.dry_run { &[] } else { &files });
                console
                    .json(&json!({"changes": update.changes, "stale": stale, "written": written}));
            }
            Format::Csv => console.csv(&["file", "name", "change"], &update.changes),
            Format::Text => print_text(&update.changes, console),
        }
        Ok(())
    }
}

/// The sprites that change, or all if none does.
fn changed_sprites(update: &crate::Update) -> Vec<Source> {
    let changes = update.changes.iter();
    let files: HashSet<&PathBuf> = changes.map(|change| &change.frame.file).collect();
    let is_listed = |frame: &Frame| files.contains(&paths::tidy(&frame.file));
    let has_changed = |source: &Source| source.frames.iter().any(is_listed);
    let mut sources = update.sources.clone();
    if sources.iter().any(has_changed) {
        sources.retain(has_changed);
    }
    sources
}

/// Whether it is about something that a person made.
fn is_personal(kind: ChangeKind) -> bool {
    matches!(
        kind,
        ChangeKind::Edited | ChangeKind::Kept | ChangeKind::Accepted | ChangeKind::Orphaned
    )
}

fn print_text(changes: &[Change], console: &mut Console) {
    let paths = ShortPaths::of(changes.iter().map(|change| change.frame.file.as_path()));
    // What is about hand-made hitboxes is never lumped in with a folder.
    let mut groups: BTreeMap<(ChangeKind, String), Vec<&Change>> = BTreeMap::new();
    for change in changes {
        let place = if is_personal(change.kind) {
            paths.show(&change.frame.file)
        } else {
            paths.group_of(&change.frame.file)
        };
        groups.entry((change.kind, place)).or_default().push(change);
    }
    let row = |((kind, place), changes): (&(ChangeKind, String), &Vec<&Change>)| {
        let frames = match changes.len() {
            ..=MAX_NAMED_FRAMES => changes.iter().map(|each| &each.frame.name).join(", "),
            many => count(many, "frame"),
        };
        let style = if matches!(kind, ChangeKind::Kept | ChangeKind::Orphaned) {
            DOUBTFUL
        } else {
            PLAIN
        };
        vec![
            Cell::styled(kind.name(), style),
            place.into(),
            frames.into(),
            explain(changes).into(),
        ]
    };
    let headings = ["change", &paths.heading("file"), "frames", ""];
    console.table(&headings, groups.iter().map(row));
    if changes.len() > MAX_ROWS {
        let totals = changes.iter().counts_by(|change| change.kind).into_iter();
        let describe = |(kind, frames): (ChangeKind, usize)| {
            format!("{} {}", count(frames, "frame"), kind.name())
        };
        console.blank_line();
        console.line(BOLD, totals.sorted().map(describe).join(", "));
    }
}

/// What the word for some changes of one kind leaves unsaid.
fn explain(changes: &[&Change]) -> String {
    let first = changes[0];
    let is_one_file = changes.iter().map(|each| &each.frame.file).all_equal();
    let and_on = if changes.len() > 1 { " and on" } else { "" };
    match (first.kind, &first.from) {
        (_, Some(_)) if !is_one_file => String::new(),
        (_, Some(from)) if from.file == first.frame.file => format!("from {}{and_on}", from.name),
        (_, Some(FrameName { file, .. })) => format!("from {}", file.display()),
        (ChangeKind::Noted, _) => "new art or rules, the same hitboxes".into(),
        (ChangeKind::Edited, _) => "hand-made from now on".into(),
        (ChangeKind::Kept, _) => "hand-made, and the art has changed".into(),
        (ChangeKind::Orphaned, _) => "hand-made, and the art is gone".into(),
        _ => String::new(),
    }
}
