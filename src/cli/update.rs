//! `spritebounds update`.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::flags::no_project_error;
use crate::cli::console::{BOLD, Console, DOUBTFUL, Format, PLAIN, Stop};
use crate::cli::table::{Cell, MAX_ROWS, ShortPaths};
use crate::cli::{flags, table, update_edits};
use crate::files::paths;
use crate::format::count;
use crate::project::FrameName;
use crate::render::Picture;
use crate::source::Source;
use crate::{Change, ChangeKind, Project, UpdateOptions};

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
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let mut accept = self.accept;
        if let Some(paths) = accept.as_mut().filter(|paths| paths.is_empty()) {
            // Art may lie outside the project's folder, so "all" is all that is on its disk.
            paths.extend(
                paths::identity("".as_ref())
                    .ancestors()
                    .last()
                    .map(PathBuf::from),
            );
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
        if files.is_empty() {
            if update.errors.is_empty() && update.refusals.is_empty() && update.reminders.is_empty()
            {
                console.note("All is up to date.".into());
            }
        } else if self.dry_run {
            console.note_files("Would write", &files);
        } else {
            update.write()?;
            console.note_written(&files);
        }
        let inputs = || [update.batch.protected_files(), files.clone()].concat();
        drawing.save(console, &inputs, &|options| {
            Picture::of_frames(&changed_sprites(&update), &[], &options)
        });
        match console.format {
            Format::Json => {
                let files = Value::from_iter(files.iter().map(|file| file.to_string_lossy()));

                let written = if self.dry_run {
                    json!([])
                } else {
                    files.clone()
                };
                console.json(
                    &json!({"changes": update.changes, "stale": files, "written": written}),
                )?;
            }
            Format::Csv => console.csv(
                &["file", "name", "change"],
                update.changes.iter().map(csv_row),
            )?,
            Format::Text => print_text(&update.changes, console)?,
        }
        Ok(())
    }
}

/// The sprites that change, or all if none does.
fn changed_sprites(update: &crate::Update) -> Vec<Source> {
    let files: HashSet<&PathBuf> = update
        .changes
        .iter()
        .map(|change| &change.frame.file)
        .collect();
    let has_changed = |source: &Source| {
        source
            .frames
            .iter()
            .any(|frame| files.contains(&paths::tidy(&frame.file)))
    };
    let mut sources = update.sources.clone();
    if sources.iter().any(has_changed) {
        sources.retain(has_changed);
    }
    sources
}

fn csv_row(change: &Change) -> Vec<String> {
    vec![
        table::text(change.frame.file.display()),
        table::text(&change.frame.name),
        change.kind.name().into(),
    ]
}

/// Whether it is about something that a person made.
fn is_personal(kind: ChangeKind) -> bool {
    matches!(
        kind,
        ChangeKind::Edited | ChangeKind::Kept | ChangeKind::Accepted | ChangeKind::Orphaned
    )
}

fn print_text(changes: &[Change], console: &mut Console) -> io::Result<()> {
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
        let names: Vec<&str> = changes
            .iter()
            .map(|change| change.frame.name.as_str())
            .collect();
        let frames = if names.len() <= MAX_NAMED_FRAMES {
            names.join(", ")
        } else {
            count(names.len(), "frame")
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
    console.table(
        &["change", &paths.heading("file"), "frames", ""],
        groups.iter().map(row),
    )?;
    if changes.len() > MAX_ROWS {
        let mut totals: BTreeMap<ChangeKind, usize> = BTreeMap::new();
        for change in changes {
            *totals.entry(change.kind).or_default() += 1;
        }
        let totals: Vec<String> = totals
            .iter()
            .map(|(kind, &frames)| format!("{} {}", count(frames, "frame"), kind.name()))
            .collect();
        console.blank_line()?;
        console.line(BOLD, &totals.join(", "))?;
    }
    Ok(())
}

/// What the word for some changes of one kind leaves unsaid.
fn explain(changes: &[&Change]) -> String {
    let first = changes[0];
    match (first.kind, &first.from) {
        (_, Some(_))
            if changes
                .iter()
                .any(|change| change.frame.file != first.frame.file) =>
        {
            String::new()
        }
        (_, Some(FrameName { file, name })) if *file == first.frame.file => format!(
            "from {name}{}",
            if changes.len() > 1 { " and on" } else { "" }
        ),
        (_, Some(FrameName { file, .. })) => format!("from {}", file.display()),
        (ChangeKind::Noted, _) => "new art or rules, the same hitboxes".into(),
        (ChangeKind::Edited, _) => "hand-made from now on".into(),
        (ChangeKind::Kept, _) => "hand-made, and the art has changed".into(),
        (ChangeKind::Orphaned, _) => "hand-made, and the art is gone".into(),
        _ => String::new(),
    }
}
