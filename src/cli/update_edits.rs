//! `spritebounds update --edits`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::console::{Console, DOUBTFUL, Format, GOOD};
use super::table::Cell;
use crate::command::{art_argument, quote};
use crate::edits::{EditList, Saved, Workspace};
use crate::error::{Context, Result};
use crate::files::{paths, text};
use crate::format::count;
use crate::source::Frame;

/// Takes in the list of edits at `path`. Those of the art in `accept` are taken even if they conflict.
pub fn run(path: &Path, accept: &[PathBuf], is_dry_run: bool, console: &mut Console) -> Result<()> {
    let list = EditList::parse(&text::read(path)?).in_file(path)?;
    let workspace = Workspace::of_scope(&list.scope).in_file(path)?;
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
    console.note_written(&saved.files, is_dry_run);
    if saved.conflicts.is_empty() && saved.files.is_empty() {
        console.note("All these edits are in the files already.");
    }
    if workspace.sources.is_empty() {
        console.collect(&[], &workspace.errors);
        console.note("Run this in the folder in which the report was made.");
    }
    if !saved.conflicts.is_empty() {
        let left_out = count(saved.conflicts.len(), "edit");
        let path = quote(&path.to_string_lossy());
        console.failed_gate = Some(format!(
            "{left_out} could not be merged; to take the side of the edits, run update --edits {path} --accept"
        ));
    }
    print(&list, &saved, is_dry_run, console);
    Ok(())
}

fn print(list: &EditList, saved: &Saved, is_dry_run: bool, console: &mut Console) {
    let rows = list.edits.iter().enumerate().map(|(index, edit)| {
        let conflict = saved.conflicts.get(&index).map(String::as_str);
        (&edit.file, &edit.name, edit.part.as_str(), conflict)
    });
    let edits = rows.clone().map(|(file, name, part, conflict)| json!({"file": file, "name": name, "part": part, "conflict": conflict}));
    match console.format {
        Format::Json => {
            let written = saved.files.iter().filter(|_| !is_dry_run);
            let written = Value::from_iter(written.map(|file| paths::with_slashes(file)));
            console.json(&json!({"edits": Value::from_iter(edits), "written": written}));
        }
        Format::Csv => console.csv(&["file", "name", "part", "conflict"], edits),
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
            console.table(&["edit", "file", "frame", "part", ""], rows);
        }
    }
}
