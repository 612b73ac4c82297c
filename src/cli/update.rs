//! `spritebounds update`.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use serde_json::{Value, json};
use spritebounds::format::count;
use spritebounds::{Change, ChangeKind, Colors, Hint, Project, UpdateOptions};

use crate::console::{BOLD, Console, DOUBTFUL, Format, PLAIN, Stop};
use crate::flags;
use crate::scope::no_project_error;
use crate::table::{self, Cell, MAX_ROWS, ShortPaths};

/// A row names this many frames, and counts any more.
const MAX_NAMED_FRAMES: usize = 3;

/// Bring the project's hitbox file and exports up to date, keeping every hand-made hitbox
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds update --dry-run
  spritebounds update --accept art/hero.png
  spritebounds update --refit 'art/hero.png#hero_3'")]
pub struct Update {
    /// Say what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take the hand-made hitboxes of this art to be right, though it has changed [default: all]
    #[arg(long, value_name = "PATH", num_args = 0.., default_missing_value = ".")]
    accept: Vec<PathBuf>,
    /// Give up the hand-made hitboxes of this art, and fit new ones
    #[arg(long, value_name = "PATH", num_args = 1..)]
    refit: Vec<PathBuf>,
    /// Replace exports that were edited or that spritebounds did not write
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    picture: flags::ExtraDrawing,
}

impl Update {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        console.spell = Hint::as_key;
        let project = Project::find()?.ok_or_else(|| no_project_error("run spritebounds init"))?;
        let mut options = UpdateOptions::default();
        options.accept = self.accept;
        options.refit = self.refit;
        options.force = self.force;
        let drawing = self.picture.drawing();
        options.keeps_art = drawing.colors_for_frames()? != Colors::Drop;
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
        if options.keeps_art {
            drawing.save_hitboxes(
                console,
                &[update.inputs(), files.clone()].concat(),
                &update.sources,
            );
        }
        match console.format {
            Format::Json => {
                let files = Value::from_iter(files.iter().map(|file| file.to_string_lossy()));
                let changes = Value::from_iter(update.changes.iter().map(json_record));
                let written = if self.dry_run {
                    json!([])
                } else {
                    files.clone()
                };
                console.json(&json!({"changes": changes, "stale": files, "written": written}))?;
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

fn json_record(change: &Change) -> Value {
    let mut record =
        json!({"file": change.file.to_string_lossy(), "name": change.name, "change": change.kind});
    if let Some((file, name)) = &change.from {
        record["from"] = json!({"file": file.to_string_lossy(), "name": name});
    }
    record
}

fn csv_row(change: &Change) -> Vec<String> {
    vec![
        table::text(change.file.display()),
        table::text(&change.name),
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
    let paths = ShortPaths::of(changes.iter().map(|change| change.file.as_path()));
    // What is about hand-made hitboxes is never lumped in with a folder.
    let mut groups: BTreeMap<(ChangeKind, String), Vec<&Change>> = BTreeMap::new();
    for change in changes {
        let place = if is_personal(change.kind) {
            paths.show(&change.file)
        } else {
            paths.group_of(&change.file)
        };
        groups.entry((change.kind, place)).or_default().push(change);
    }
    let row = |((kind, place), changes): (&(ChangeKind, String), &Vec<&Change>)| {
        let names: Vec<&str> = changes.iter().map(|change| change.name.as_str()).collect();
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
        (_, Some(_)) if changes.iter().any(|change| change.file != first.file) => String::new(),
        (_, Some((file, name))) if *file == first.file => format!(
            "from {name}{}",
            if changes.len() > 1 { " and on" } else { "" }
        ),
        (_, Some((file, _))) => format!("from {}", file.display()),
        (ChangeKind::Noted, _) => "new art or rules, the same hitboxes".into(),
        (ChangeKind::Edited, _) => "hand-made from now on".into(),
        (ChangeKind::Kept, _) => "hand-made, and the art has changed".into(),
        (ChangeKind::Orphaned, _) => "hand-made, and the art is gone".into(),
        _ => String::new(),
    }
}
