//! What is printed when a game's own files are changed.

use std::io::Write;

use serde_json::{Value, json};

use super::console::{BAD, BOLD, Console, DIM, Format, GOOD};
use crate::engines::writer::{Refit, ShapeChange, Skipped};
use crate::error::Result;
use crate::files::paths::with_slashes;
use crate::format::count;

/// Writes the files, unless it is a dry run.
pub fn apply(refit: &Refit, is_dry_run: bool, console: &mut Console) -> Result<()> {
    console.collect(&refit.warnings, &refit.errors);
    if !is_dry_run {
        refit.write()?;
    }
    console.note_written(&refit.paths(), is_dry_run);
    if refit.changes.is_empty() && refit.errors.is_empty() {
        console.note("No shape needs a change.");
    }
    Ok(())
}

pub fn print(refit: &Refit, is_dry_run: bool, console: &mut Console) {
    match console.format {
        Format::Json => {
            let files = refit.files.iter().filter(|_| !is_dry_run);
            let written = Value::from_iter(files.map(|file| with_slashes(&file.path)));
            console.json(&json!({"changes": refit.changes, "skipped": refit.skipped, "written": written, "diff": is_dry_run.then(|| refit.diff())}));
        }
        Format::Csv => console.csv(&["file", "node", "old", "new"], &refit.changes),
        Format::Text if is_dry_run => {
            console.print(|out| out.write_all(refit.diff().as_bytes()));
            for Skipped { file, node, reason } in &refit.skipped {
                let file = with_slashes(file);
                console.note(format!("Left alone: {file}#{node}: {reason}"));
            }
        }
        Format::Text => print_text(refit, console),
    }
}

fn print_text(refit: &Refit, console: &mut Console) {
    for change @ ShapeChange { file, node, .. } in &refit.changes {
        console.line(BOLD, format!("{}#{node}", with_slashes(file)));
        for (style, label, value) in [(BAD, "was", &change.old), (GOOD, "now", &change.new)] {
            let value = if value.is_empty() { "none" } else { value };
            console.line(style, format!("  {label} {value}"));
        }
    }
    if !refit.skipped.is_empty() {
        console.blank_line();
        let row = |Skipped { file, node, reason }: &Skipped| {
            let shape = format!("{}#{node}", with_slashes(file));
            vec![shape.into(), reason.into()]
        };
        console.table(&["left alone", "why"], refit.skipped.iter().map(row));
    }
    if !refit.changes.is_empty() {
        console.blank_line();
        let shapes = count(refit.changes.len(), "shape");
        console.line(DIM, format!("{shapes} changed."));
    }
}
