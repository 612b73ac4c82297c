//! Tables, as text and as CSV.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::Style;
use serde::{Serialize, Serializer};
use unicode_width::UnicodeWidthStr;

use crate::console::{BOLD, Console, printable};

/// A cell of a text table.
pub struct Cell(pub String, pub Style);

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self(text.into(), Style::new())
    }
}

impl Console {
    /// A heading that starts with `>` aligns its column to the right. Columns with nothing in them are left out.
    pub fn table(
        &mut self,
        headings: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> io::Result<()> {
        let head = headings
            .iter()
            .map(|heading| Cell(heading.as_ref().trim_start_matches('>').into(), BOLD))
            .collect();
        let mut rows: Vec<Vec<Cell>> = std::iter::once(head).chain(rows).collect();
        rows.iter_mut()
            .flatten()
            .for_each(|cell| cell.0 = printable(&cell.0));
        let widest = |column: usize, rows: &[Vec<Cell>]| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(|cell| cell.0.width())
                .max()
                .unwrap_or(0)
        };
        let shown = (0..headings.len()).filter(|&column| widest(column, &rows[1..]) > 0);
        let columns: Vec<(usize, usize)> = shown
            .map(|column| (column, widest(column, &rows).min(80)))
            .collect();
        for row in rows.iter().filter(|_| !columns.is_empty()) {
            // Spaces are owed until more text follows, so that no line ends in them.
            let mut owed = 0;
            for &(column, width) in &columns {
                let (text, style) = row.get(column).map_or(("", Style::new()), |cell| {
                    (cell.0.as_str(), self.style(cell.1))
                });
                let padding = width.saturating_sub(text.width());
                let before = if headings[column].as_ref().starts_with('>') {
                    padding
                } else {
                    0
                };
                owed += before;
                if !text.is_empty() {
                    write!(
                        self.out,
                        "{:1$}{style}{text}{style:#}",
                        "",
                        std::mem::take(&mut owed)
                    )?;
                }
                owed += padding - before + 2;
            }
            writeln!(self.out)?;
        }
        Ok(())
    }

    /// Users' text must come through [`text`]. Short rows are filled out.
    pub fn csv(
        &mut self,
        headings: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(&mut self.out);
        for mut row in std::iter::once(
            headings
                .iter()
                .map(|heading| heading.as_ref().into())
                .collect(),
        )
        .chain(rows)
        {
            row.resize(headings.len(), String::new());
            writer
                .write_record(row)
                .map_err(|cause| match cause.into_kind() {
                    csv::ErrorKind::Io(cause) => cause,
                    other => io::Error::other(format!("{other:?}")),
                })?;
        }
        writer.flush()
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
