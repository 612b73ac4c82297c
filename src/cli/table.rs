//! Tables, as text and as CSV.

use std::collections::HashSet;
use std::fmt::Display;
use std::io;
use std::io::Write;
use std::path::{Path, PathBuf};

use anstyle::Style;
use serde::{Serialize, Serializer};

use crate::cli::console::{BOLD, Console, PLAIN};
use crate::cli::messages::printable;
use crate::files::paths;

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

        let common = files
            .iter()
            .filter_map(|file| file.parent())
            .reduce(paths::common_folder);
        let common = common.filter(|_| files.len() > 1).unwrap_or(Path::new(""));
        let deepest = files
            .iter()
            .map(|file| file.iter().count())
            .max()
            .unwrap_or(0);
        let mut paths = Self {
            common: common.into(),
            group_depth: deepest,
        };
        let groups = |paths: &Self| {
            files
                .iter()
                .map(|file| paths.group_of(file))
                .collect::<HashSet<_>>()
                .len()
        };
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
        file.strip_prefix(&self.common)
            .unwrap_or(file)
            .display()
            .to_string()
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
        if is_hidden {
            "".into()
        } else {
            Self::styled(text, PLAIN)
        }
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
    ) -> io::Result<()> {
        let mut rows: Vec<Vec<Cell>> = rows.into_iter().collect();
        let mut columns = Vec::from_iter(headings.iter().map(AsRef::as_ref).enumerate());
        columns.retain(|(index, _)| {
            rows.iter()
                .any(|row| row.get(*index).is_some_and(|cell| !cell.text.is_empty()))
        });
        if columns.is_empty() {
            return Ok(());
        }
        let alignments = columns.iter().map(|(_, heading)| {
            if heading.starts_with('>') {
                "{:>}"
            } else {
                "{:<}"
            }
        });
        let mut table = tabular::Table::new(&Vec::from_iter(alignments).join("  "));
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
        table
            .to_string()
            .lines()
            .try_for_each(|line| writeln!(self.out, "{}", line.trim_end()))
    }

    /// Users' text must come through [`text`]. Short rows are filled out.
    pub fn csv(
        &mut self,
        headings: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(&mut self.out);
        writer
            .write_record(headings.iter().map(AsRef::as_ref))
            .map_err(into_io_error)?;
        for mut row in rows {
            row.resize(headings.len(), String::new());
            writer.write_record(row).map_err(into_io_error)?;
        }
        writer.flush()
    }
}

/// The crate's own conversion hides the kind of error, and so would hide a closed pipe.
fn into_io_error(cause: csv::Error) -> io::Error {
    match cause.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Users' text for CSV. An apostrophe keeps a spreadsheet from running it as a formula.
pub fn text(text: impl Display) -> String {
    let text = printable(&text.to_string());
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}")
    } else {
        text
    }
}

/// A value for CSV, or a blank.
pub fn value(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A JSON list that is made as it is written.
pub struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: IntoIterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((self.0)())
    }
}
