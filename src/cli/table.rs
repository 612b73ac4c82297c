//! Tables, as text and as CSV.

use serde_json::{Value, json};
use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anstyle::Style;
use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::cli::console::{BOLD, Console, PLAIN};
use crate::cli::messages::printable;
use crate::files::paths;
use crate::format::number;
use crate::hitboxes::Finding;

/// About a screenful. A result that is no list in itself is summed up past this.
pub const MAX_ROWS: usize = 50;

/// Shows files from the folder that holds them all, which the heading names.
pub struct ShortPaths {
    common: PathBuf,
    /// How many parts of a path from there make a group, for there to be few enough groups.
    group_depth: usize,
}

impl ShortPaths {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a Path>) -> Self {
        let files: HashSet<&Path> = files.into_iter().collect();

        let several = files.iter().copied().filter(|_| files.len() > 1);
        let common = paths::folder_of_all(several);
        let deepest = files.iter().map(|file| file.iter().count()).max();
        let mut paths = Self {
            common: common.into(),
            group_depth: deepest.unwrap_or(0),
        };
        let groups = |paths: &Self| files.iter().unique_by(|file| paths.group_of(file)).count();
        while paths.group_depth > 0 && groups(&paths) > MAX_ROWS {
            paths.group_depth -= 1;
        }
        paths
    }

    pub fn heading(&self, noun: &str) -> String {
        match self.common.display().to_string().as_str() {
            "" | "." => noun.into(),
            folder => format!("{noun} in {folder}"),
        }
    }

    pub fn show(&self, file: &Path) -> String {
        let short = file.strip_prefix(&self.common).unwrap_or(file);
        short.display().to_string()
    }

    /// The file, or if there are many the folder that it is counted under.
    pub fn group_of(&self, file: &Path) -> String {
        let short = file.strip_prefix(&self.common).unwrap_or(file);
        let group: PathBuf = short.iter().take(self.group_depth).collect();
        if group == short {
            self.show(file)
        } else {
            group.join("…").display().to_string()
        }
    }
}

/// A cell of a text table. Its text is safe to print.
pub struct Cell {
    text: String,
    style: Style,
}

impl Cell {
    pub fn styled(text: impl Display, style: Style) -> Self {
        Self {
            text: printable(&text.to_string()),
            style,
        }
    }

    /// A plain cell, or a blank one if it `is_hidden`.
    pub fn unless(is_hidden: bool, text: impl Display) -> Self {
        value((!is_hidden).then_some(text)).into()
    }
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self::styled(text.as_ref(), PLAIN)
    }
}

impl Console {
    /// A heading that starts with `>` aligns its column to the right. Columns with nothing in them
    /// are left out.
    pub fn table(
        &mut self,
        headings: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) {
        let mut rows: Vec<Vec<Cell>> = rows.into_iter().collect();
        let mut columns = Vec::from_iter(headings.iter().map(AsRef::as_ref).enumerate());
        columns.retain(|(index, _)| {
            rows.iter()
                .any(|row| row.get(*index).is_some_and(|cell| !cell.text.is_empty()))
        });
        if columns.is_empty() {
            return;
        }
        let alignment = |heading: &str| {
            if heading.starts_with('>') {
                "{:>}"
            } else {
                "{:<}"
            }
        };
        let mut layout = columns.iter().map(|(_, heading)| alignment(heading));
        let mut table = tabular::Table::new(&layout.join("  "));
        let title = |heading: &str| Cell::styled(heading.trim_start_matches('>'), BOLD);
        rows.insert(0, headings.iter().map(AsRef::as_ref).map(title).collect());
        for row in rows {
            let mut line = tabular::Row::new();
            for (index, _) in &columns {
                let (text, style) = row
                    .get(*index)
                    .map_or(("", PLAIN), |cell| (&cell.text, self.style(cell.style)));
                line.add_ansi_cell(format_args!("{style}{text}{style:#}"));
            }
            table.add_row(line);
        }
        for line in table.to_string().lines() {
            self.print(|out| writeln!(out, "{}", line.trim_end()));
        }
    }

    /// Each record has a field for each heading, or else leaves its cell blank.
    pub fn csv(
        &mut self,
        headings: &[impl AsRef<str>],
        records: impl IntoIterator<Item: Serialize>,
    ) {
        let row = |record| {
            let record = json!(record);
            Vec::from_iter(headings.iter().map(|name| record[name.as_ref()].clone()))
        };
        self.csv_rows(headings, records.into_iter().map(row));
    }

    /// Several times as quick as [`Console::csv`], for lists that may run to millions.
    pub fn csv_rows(
        &mut self,
        headings: &[impl AsRef<str>],
        rows: impl Iterator<Item = Vec<Value>>,
    ) {
        self.print(|out| {
            let mut writer = csv::Writer::from_writer(out);
            let names = headings.iter().map(AsRef::as_ref);
            writer.write_record(names).map_err(into_io_error)?;
            for row in rows {
                writer
                    .write_record(row.iter().map(csv_cell))
                    .map_err(into_io_error)?;
            }
            writer.flush()
        });
    }
}

/// The crate's own conversion hides the kind of error, and so would hide a closed pipe.
fn into_io_error(cause: csv::Error) -> io::Error {
    match cause.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// An apostrophe keeps a spreadsheet from running users' text as a formula.
fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Number(number) if number.is_f64() => self::value(number.as_f64()),
        Value::String(text) => match printable(text) {
            text if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
            text => text,
        },
        other => other.to_string(),
    }
}

/// A value, or a blank.
pub fn value(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A JSON list that is made as it is written.
pub struct Streamed<F>(pub F);

/// The headings of [`measure_cells`].
pub const MEASURES: [&str; 3] = [">IoU", ">overhang", ">exposed"];
pub fn measure_cells(finding: &Finding) -> [Cell; 3] {
    let in_px = |distance: f64| format!("{} px", number(distance, 1));
    let iou = finding.iou.map(|iou| format!("{iou:.3}"));
    let texts = [iou, finding.overhang.map(in_px), finding.exposed.map(in_px)];
    texts.map(|text| value(text).into())
}

/// Paths for a JSON result.
pub fn path_list(files: &[PathBuf]) -> Value {
    files.iter().map(|file| file.to_string_lossy()).collect()
}

impl<F: Fn() -> I, I: IntoIterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((self.0)())
    }
}
