//! What is printed when a game's own files are changed.

use std::io::Write;

use serde_json::{Value, json};

use super::console::{BAD, BOLD, Console, DIM, Format, GOOD, Stop};
use super::table;
use crate::engines::writer::{Refit, ShapeChange, Skipped};
use crate::files::paths::with_slashes;
use crate::format::count;

/// Writes the files, unless it is a dry run.
pub fn apply(refit: &Refit, is_dry_run: bool, console: &mut Console) -> Result<(), Stop> {
    console.collect(&refit.warnings, &refit.errors);
    if !is_dry_run {
        refit.write()?;
    }
    console.note_files(
        if is_dry_run { "Would write" } else { "Wrote" },
        &refit.paths(),
    );
    if refit.changes.is_empty() && refit.errors.is_empty() {
        console.note("No shape needs a change.".into());
    }
    Ok(())
}

pub fn print(refit: &Refit, is_dry_run: bool, console: &mut Console) -> Result<(), Stop> {
    match console.format {
        Format::Json => {
            let written = Value::from_iter(
                refit
                    .paths()
                    .iter()
                    .filter(|_| !is_dry_run)
                    .map(|file| with_slashes(file)),
            );
            console.json(&json!({"changes": refit.changes, "skipped": refit.skipped, "written": written, "diff": is_dry_run.then(|| refit.diff())}))?;
        }
        Format::Csv => {
            let row = |change: &ShapeChange| {
                Vec::from(
                    [
                        &with_slashes(&change.file),
                        &change.node,
                        &change.old,
                        &change.new,
                    ]
                    .map(table::text),
                )
            };
            console.csv(
                &["file", "node", "old", "new"],
                refit.changes.iter().map(row),
            )?;
        }
        Format::Text if is_dry_run => {
            console.out.write_all(refit.diff().as_bytes())?;
            for skipped in &refit.skipped {
                console.note(format!(
                    "Left alone: {}#{}: {}",
                    with_slashes(&skipped.file),
                    skipped.node,
                    skipped.reason
                ));
            }
        }
        Format::Text => print_text(refit, console)?,
    }
    Ok(())
}

fn print_text(refit: &Refit, console: &mut Console) -> std::io::Result<()> {
    for change in &refit.changes {
        console.line(
            BOLD,
            &format!("{}#{}", with_slashes(&change.file), change.node),
        )?;
        for (style, label, value) in [(BAD, "was", &change.old), (GOOD, "now", &change.new)] {
            console.line(
                style,
                &format!(
                    "  {label} {}",
                    if value.is_empty() { "none" } else { value }
                ),
            )?;
        }
    }
    if !refit.skipped.is_empty() {
        console.blank_line()?;
        let row = |skipped: &Skipped| {
            vec![
                format!("{}#{}", with_slashes(&skipped.file), skipped.node).into(),
                skipped.reason.as_str().into(),
            ]
        };
        console.table(&["left alone", "why"], refit.skipped.iter().map(row))?;
    }
    if !refit.changes.is_empty() {
        console.blank_line()?;
        console.line(
            DIM,
            &format!("{} changed.", count(refit.changes.len(), "shape")),
        )?;
    }
    Ok(())
}
