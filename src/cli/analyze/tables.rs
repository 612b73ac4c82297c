//! What `analyze` prints as text and as CSV.

use std::collections::BTreeSet;

use serde_json::json;

use crate::ShapeKind;
use crate::analyze::{
    Analysis, AnimationBounds, FrameBounds, GridAndFlags, ShapesByKind, SlicedSheet,
};
use crate::cli::console::{BOLD, Console, DIM, PLAIN};
use crate::cli::shapes;
use crate::cli::table::{Cell, ShortPaths};
use crate::format::count;
use crate::source::Grid;

pub fn print_csv(analysis: &Analysis, kinds: &[ShapeKind], console: &mut Console) {
    let fixed = "file name index width height region_x region_y region_w region_h pixels";
    let mut headings: Vec<String> = fixed.split(' ').map(String::from).collect();
    for kind in kinds {
        // A shape with no columns of its own is one cell of JSON.
        let fields: &[&str] = match kind {
            ShapeKind::Rect => &["_x", "_y", "_w", "_h"],
            ShapeKind::Circle => &["_x", "_y", "_r"],
            _ => &[""],
        };
        headings.extend(fields.iter().map(|field| format!("{kind}{field}")));
    }
    let has_hitbox = |frame: &FrameBounds| frame.hitbox.is_some() || !frame.boxes.is_empty();
    if analysis.frames.iter().any(has_hitbox) {
        headings.extend(["hitbox", "boxes"].map(String::from));
    }
    let record = |frame: &FrameBounds| {
        let mut record = json!(frame);
        (record["width"], record["height"]) = (frame.size.0.into(), frame.size.1.into());
        for part in ["region", "rect", "circle"] {
            for field in ["x", "y", "w", "h", "r"] {
                record[format!("{part}_{field}")] = record[part][field].clone();
            }
        }
        record["hitbox"] = json!(frame.hitbox).to_string().into();
        record["boxes"] = json!(frame.boxes);
        record
    };
    // The table has no place for these, so they go to stderr.
    for sheet in &analysis.sheets {
        console.note(describe_sheet(sheet));
    }
    console.csv(&headings, analysis.frames.iter().map(record));
}

pub fn print_text(analysis: &Analysis, kinds: &[ShapeKind], console: &mut Console) {
    let frames = &analysis.frames;
    // Columns that would say nothing are left blank, and so left out.
    let is_one_file = frames.len() > 1 && frames.iter().all(|frame| frame.file == frames[0].file);
    let are_all_loose = frames
        .iter()
        .all(|frame| frame.index == 0 && frame.image.is_none());

    let paths = ShortPaths::of(frames.iter().map(|frame| &*frame.file));
    let file_heading = paths.heading("file");
    let names: BTreeSet<&String> = frames.iter().flat_map(|frame| frame.boxes.keys()).collect();
    let frame_row = |frame: &FrameBounds| {
        let (width, height) = frame.size;
        let mut row = vec![
            Cell::unless(is_one_file, paths.show(&frame.file)),
            Cell::unless(are_all_loose, frame.index),
            Cell::unless(are_all_loose, &frame.name),
            format!("{width}x{height}").into(),
            frame.pixels.to_string().into(),
        ];
        row.extend(shape_cells(kinds, &frame.shapes));
        row.push(shapes::describe_hitbox(frame.hitbox.as_ref()).into());
        for &name in &names {
            row.push(shapes::describe_hitbox(frame.boxes.get(name)).into());
        }
        row
    };
    let mut headings: Vec<&str> =
        with_shape_headings(&[&file_heading, ">#", "frame", ">size", ">pixels"], kinds);
    headings.push("hitbox");
    headings.extend(names.iter().map(|name| name.as_str()));
    console.table(&headings, frames.iter().map(frame_row));

    if !analysis.animations.is_empty() {
        let animation_row = |bounds: &AnimationBounds| {
            let mut row = vec![
                Cell::unless(is_one_file, paths.show(&bounds.file)),
                bounds.name.as_str().into(),
                bounds.frames.len().to_string().into(),
                format!("{} px", bounds.jump).into(),
            ];
            row.extend(shape_cells(kinds, &bounds.shapes));
            row
        };
        console.blank_line();
        let first = [&file_heading, "animation", ">frames", ">rect jumps"];
        let headings = with_shape_headings(&first, kinds);
        console.table(&headings, analysis.animations.iter().map(animation_row));
    }
    if frames.len() > 1 || !analysis.sheets.is_empty() {
        print_totals(analysis, console);
    }
}

fn with_shape_headings<'a>(first: &[&'a str], kinds: &[ShapeKind]) -> Vec<&'a str> {
    let of_shapes = kinds.iter().map(|&kind| -> &str { shapes::heading(kind) });
    first.iter().copied().chain(of_shapes).collect()
}

fn shape_cells(kinds: &[ShapeKind], fitted: &ShapesByKind) -> impl Iterator<Item = Cell> {
    kinds.iter().map(|&kind| match fitted.get(kind) {
        Some(shape) => shapes::describe(shape).into(),
        None => Cell::styled("empty", DIM),
    })
}

fn print_totals(analysis: &Analysis, console: &mut Console) {
    console.blank_line();
    for sheet in &analysis.sheets {
        console.line(PLAIN, describe_sheet(sheet));
    }
    let mut total = count(analysis.frames.len(), "frame");
    let sizes = analysis.frames.iter().map(|frame| frame.pixels);
    let empty = sizes.filter(|&pixels| pixels == 0).count();
    if empty > 0 {
        total += &format!(", {empty} empty");
    }
    console.line(BOLD, &total)
}

fn describe_sheet(sheet: &SlicedSheet) -> String {
    let file = sheet.file.display();
    let Some(GridAndFlags { grid, flags }) = &sheet.grid else {
        return format!("{file}: {}", count(sheet.frames, "island"));
    };
    let doubt = if sheet.confident { "" } else { " (in doubt)" };
    let Grid { columns, rows, .. } = grid;
    format!("{file}: {columns}x{rows} cells{doubt}, {flags}")
}
