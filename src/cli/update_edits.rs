//! `spritebounds update --edits`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::console::{Console, DOUBTFUL, Format, GOOD, Stop};
use super::table::{self, Cell};
use crate::command::{art_argument, quote};
use crate::edits::{EditList, Saved, Workspace};
use crate::files::{paths, text};
use crate::format::count;
use crate::source::Frame;

/// Takes in the list of edits at `path`. Those of the art in `accept` are taken even if they conflict.
pub fn run(
    path: &Path,
    accept: &[PathBuf],
    is_dry_run: bool,
    console: &mut Console,
) -> Result<(), Stop> {
    let list = EditList::parse(&text::read(path)?).map_err(|error| error.in_file(path))?;
    let workspace = Workspace::of_scope(&list.scope).map_err(|error| error.in_file(path))?;
    let is_accepted = |frame: &Frame| {
        let names = [frame.file.to_path_buf(), art_argument(frame).into()];
        let holds = |place: &PathBuf| {
            let place = paths::identity(place);
            (names.iter()).any(|name| paths::identity(name).starts_with(&place))
        };
        accept.iter().any(holds)
    };
    let saved = workspace.save(&list.edits, &is_accepted, is_dry_run)?;

    console.collect(&saved.warnings, &saved.errors);
    let verb = if is_dry_run { "Would write" } else { "Wrote" };
    console.note_files(verb, &saved.files);
    if saved.conflicts.is_empty() && saved.files.is_empty() {
        console.note("All these edits are in the files already.".into());
    }
    if workspace.sources.is_empty() {
        console.collect(&[], &workspace.errors);
        console.note("Run this in the folder in which the report was made.".into());
    }
    if !saved.conflicts.is_empty() {
        let left_out = count(saved.conflicts.len(), "edit");
        let path = quote(&path.to_string_lossy());
        console.failed_gate = Some(format!(
            "{left_out} could not be merged; to take the side of the edits, run update --edits {path} --accept"
        ));
    }
    print(&list, &saved, is_dry_run, console)
}

fn print(
    list: &EditList,
    saved: &Saved,
    is_dry_run: bool,
    console: &mut Console,
) -> Result<(), Stop> {
    let headings = ["file", "name", "part", "conflict"];
    let rows = list.edits.iter().enumerate().map(|(index, edit)| {
        let conflict = saved.conflicts.get(&index).map(String::as_str);
        (&edit.file, &edit.name, edit.part.as_str(), conflict)
    });
    match console.format {
        Format::Json => {
            let edits = rows.map(|(file, name, part, conflict)| {
                json!({"file": file, "name": name, "part": part, "conflict": conflict})
            });
            let written = saved.files.iter().filter(|_| !is_dry_run);
            let written = Value::from_iter(written.map(|file| paths::with_slashes(file)));
            console.json(&json!({"edits": Value::from_iter(edits), "written": written}))?;
        }
        Format::Csv => {
            let rows = rows.map(|(file, name, part, conflict)| {
                Vec::from([file, name, part, conflict.unwrap_or_default()].map(table::text))
            });
            console.csv(&headings, rows)?;
        }
        Format::Text => {
            let rows = rows.map(|(file, name, part, conflict)| {
                let part = if part.is_empty() { "hitbox" } else { part };
                let outcome = match conflict {
                    Some(_) => Cell::styled("conflict", DOUBTFUL),
                    None => Cell::styled("merged", GOOD),
                };
                let part = part.trim_start_matches('@');
                let texts = [file, name, part, conflict.unwrap_or_default()];
                Vec::from_iter([outcome].into_iter().chain(texts.map(Cell::from)))
            });
            console.table(&["edit", "file", "frame", "part", ""], rows)?;
        }
    }
    Ok(())
}
