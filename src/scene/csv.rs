//! Scenes as CSV, as people and spreadsheets save it.
//!
//! Nothing about the dialect is assumed. The header and the delimiter are found together, and the
//! decimal mark is worked out from the numbers when one of them could mean two things.

use std::cell::OnceCell;

use csv::{ReaderBuilder, StringRecord};

use super::field::Field;
use super::number::{self, DecimalMark};
use super::pending::PendingScene;
use super::row::Row;
use crate::error::{Context, Error, Result};
use crate::files::text::{self, LineCounter};
use crate::geometry::Point;
use crate::limits::{MAX_SPRITES, check_sprite_count};

/// Titles and notes may stand above the header, up to this many lines.
const MAX_LINES_ABOVE_HEADER: usize = 50;
/// A longer line is not tried as a header.
const MAX_HEADER_BYTES: usize = 1 << 16;
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// No row is shorter than `a,0,0`.
const MIN_ROW_BYTES: usize = 5;

struct Table<'a> {
    /// From the header on.
    text: &'a str,
    first_line: usize,
    delimiter: u8,
    headings: StringRecord,
    /// What each column holds, if it is a field that we know.
    fields: Vec<Option<Field>>,
}

pub(super) fn read(text: &str, origin: Point, scene: &mut PendingScene) -> Result<()> {
    let table = Table::find(text, scene.has_hitboxes)?;
    table.check_length()?;
    for (heading, field) in table.headings.iter().zip(&table.fields) {
        if field.is_none() {
            scene.warn_of_typo(cell(heading), table.first_line, |field| {
                table.count(field) > 0
            });
        }
    }
    // Finding the mark takes a pass of its own, which most files never need.
    let known_mark = OnceCell::new();
    let mark = || *known_mark.get_or_init(|| table.decimal_mark());

    let line_end = if table.text.contains('\n') {
        b'\n'
    } else {
        b'\r'
    };
    let mut lines = LineCounter::new(table.text, table.first_line, line_end);
    let mut reader = reader(table.text, table.delimiter);
    let mut record = StringRecord::new();
    while reader.read_record(&mut record).unwrap_or(false) {
        if table.holds_no_sprite(&record) {
            continue;
        }
        // The reader counts blank lines before a record as part of it.
        let start = record.position().map_or(0, |start| start.byte() as usize);
        let end = reader.position().byte() as usize;
        let raw = table.text[start..end].trim_start_matches(['\r', '\n']);
        let line = lines.line_at(end - raw.len());
        if !scene.add_scene_row(table.row(&record, raw), line, origin, &mark) {
            break;
        }
    }
    Ok(())
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

/// Without padding, and without quotes that padding has kept from being seen as such.
fn cell(written: &str) -> &str {
    let trimmed = written.trim();
    trimmed
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'))
        .filter(|_| !written.starts_with('"'))
        .unwrap_or(trimmed)
}

impl<'a> Table<'a> {
    /// The header is the first line that, split by some delimiter, names the most of the required
    /// fields.
    fn find(text: &'a str, has_hitboxes: bool) -> Result<Self> {
        let mut best = None;
        let mut most_found = 0;
        let mut offset = 0;
        // A line that ends in both codes counts twice here.
        for line in text
            .split_inclusive(['\n', '\r'])
            .take(2 * MAX_LINES_ABOVE_HEADER)
        {
            for delimiter in DELIMITERS {
                let Some(table) = Self::with_header(text, offset, line, delimiter, has_hitboxes)
                else {
                    continue;
                };
                let found = Field::REQUIRED
                    .into_iter()
                    .filter(|&field| table.count(field) > 0)
                    .count();
                if found > most_found {
                    most_found = found;
                    best = Some(table);
                }
            }
            offset += line.len();
        }
        let Some(table) = best else {
            return Err(Error::invalid("there is no header")
                .with_fix("start the scene with a line such as file,x,y")
                .at_line(1));
        };
        table.check_header().at_line(table.first_line)?;
        Ok(table)
    }

    /// The table if `line`, at `offset` in `text`, were its header. `None` if that names no field.
    fn with_header(
        text: &'a str,
        offset: usize,
        line: &str,
        delimiter: u8,
        has_hitboxes: bool,
    ) -> Option<Self> {
        if line.len() >= MAX_HEADER_BYTES {
            return None;
        }
        let headings = reader(line, delimiter).into_records().next()?.ok()?;
        let fields: Vec<Option<Field>> = headings
            .iter()
            .map(|heading| Field::in_file(heading, has_hitboxes))
            .collect();
        fields.iter().any(Option::is_some).then(|| Self {
            text: &text[offset..],
            first_line: text::line_at(text, offset),
            delimiter,
            headings,
            fields,
        })
    }

    /// How many columns hold `field`.
    fn count(&self, field: Field) -> usize {
        self.fields
            .iter()
            .filter(|&&other| other == Some(field))
            .count()
    }

    fn check_header(&self) -> Result<()> {
        if let Some(missing) = Field::REQUIRED
            .into_iter()
            .find(|&field| self.count(field) == 0)
        {
            let is_typo =
                |heading: &&str| Field::meant_by(heading, |field| field != missing).is_some();
            let fix = match self.headings.iter().find(is_typo) {
                Some(heading) => format!("is it \"{}\"? Rename that", cell(heading)),
                None => "add one".into(),
            };
            let cause = format!("the header has no \"{}\" column", missing.name());
            return Err(Error::invalid(cause).with_fix(fix));
        }
        if let Some(repeated) = self
            .fields
            .iter()
            .flatten()
            .find(|&&field| self.count(field) > 1)
        {
            let cause = format!("the header has two \"{}\" columns", repeated.name());
            return Err(Error::invalid(cause).with_fix("remove one"));
        }
        Ok(())
    }

    /// Refuses too many rows early. Counting lines is far quicker than reading them.
    fn check_length(&self) -> Result<()> {
        if self.text.len() <= MIN_ROW_BYTES * MAX_SPRITES {
            return Ok(());
        }
        let has_digit = |line: &&str| line.bytes().any(|byte| byte.is_ascii_digit());
        check_sprite_count(self.text.lines().skip(1).filter(has_digit).count())
    }

    /// A blank row, a header or a comment.
    fn holds_no_sprite(&self, record: &StringRecord) -> bool {
        // A file's name may start with a hash too, but then numbers follow it.
        let is_comment = || {
            record[0].starts_with('#')
                && record
                    .iter()
                    .skip(1)
                    .all(|value| cell(value).parse::<f64>().is_err())
        };
        record.iter().all(|value| value.trim().is_empty())
            || *record == self.headings
            || is_comment()
    }

    /// `raw` is the record as it was written.
    fn row<'r>(&self, record: &'r StringRecord, raw: &str) -> Result<Row<'r>> {
        let mut surplus = record.iter().skip(self.fields.len());
        if surplus.any(|value| !value.trim().is_empty()) {
            let cause = format!(
                "it has {} values for {} columns",
                record.len(),
                self.fields.len()
            );
            let fix = format!(
                "put quotes round any value that holds \"{}\"",
                char::from(self.delimiter)
            );
            return Err(Error::invalid(cause).with_fix(fix));
        }
        if raw.trim_end().contains(['\n', '\r']) && raw.matches('"').count() % 2 == 1 {
            return Err(
                Error::invalid("a quote opens here and swallows the lines below")
                    .with_fix("close it"),
            );
        }
        let mut row = Row::default();
        for (field, value) in self.fields.iter().zip(record) {
            if let Some(field) = field {
                row.set(*field, cell(value));
            }
        }
        Ok(row)
    }

    /// The mark that the first unmistakable number shows. If there is none, commas in numbers are
    /// decimal marks where semicolons part the columns.
    fn decimal_mark(&self) -> DecimalMark {
        let is_numeric = |field: &Option<Field>| field.is_some_and(Field::is_number);
        let mut reader = reader(self.text, self.delimiter);
        let mut record = StringRecord::new();
        let mut has_comma = false;
        while reader.read_record(&mut record).unwrap_or(false) {
            for (value, _) in record
                .iter()
                .zip(&self.fields)
                .filter(|(_, field)| is_numeric(field))
            {
                has_comma |= value.contains(',');
                if let Some(mark) = number::decimal_mark(cell(value)) {
                    return mark;
                }
            }
        }
        if has_comma && self.delimiter == b';' {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        }
    }
}
