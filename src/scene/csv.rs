//! Scenes as CSV, as people and spreadsheets save it.

use std::cell::OnceCell;

use csv::{ReaderBuilder, StringRecord};

use super::draft::Draft;
use super::number::{self, DecimalMark};
use super::row::{Field, Row};
use crate::error::{Error, Result};
use crate::files::text;
use crate::geometry::Point;
use crate::limits::{MAX_SPRITES, check_count};

/// Titles and notes may stand above the header, up to this many lines.
const HEADER_WITHIN: usize = 50;

struct Table<'a> {
    /// From the header on.
    text: &'a str,
    first_line: usize,
    delimiter: u8,
    headings: StringRecord,
    fields: Vec<Option<Field>>,
}

pub(super) fn read(text: &str, origin: Point, draft: &mut Draft) -> Result<()> {
    let table = Table::find(text)?;
    // Counting lines is far quicker than reading them, and only a long text can have too many.
    if table.text.len() > 5 * MAX_SPRITES {
        check_count(
            table
                .text
                .lines()
                .skip(1)
                .filter(|line| line.bytes().any(|byte| byte.is_ascii_digit()))
                .count(),
        )?;
    }
    for (heading, _) in table
        .headings
        .iter()
        .zip(&table.fields)
        .filter(|(_, field)| field.is_none())
    {
        draft.warn_of_slip(cell(heading), table.first_line, |field| {
            table.fields.contains(&Some(field))
        });
    }
    let file_mark = OnceCell::new();
    let mark = || *file_mark.get_or_init(|| table.decimal_mark());
    let line_end = if table.text.contains('\n') {
        b'\n'
    } else {
        b'\r'
    };
    let (mut reader, mut record) = (reader(table.text, table.delimiter), StringRecord::new());
    let (mut line, mut counted) = (table.first_line, 0);
    while reader.read_record(&mut record).unwrap_or(false) {
        let raw = &table.text[record.position().map_or(0, |start| start.byte() as usize)
            ..reader.position().byte() as usize];
        let raw = raw.trim_start_matches(['\r', '\n']);
        let start = reader.position().byte() as usize - raw.len();
        line += table.text.as_bytes()[counted..start]
            .iter()
            .filter(|&&byte| byte == line_end)
            .count();
        counted = start;
        if !table.holds_no_sprite(&record)
            && !draft.add_scene_row(table.row(&record, raw), line, origin, &mark)
        {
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
    /// The header is the first line that, split by some delimiter, names the most of the required fields.
    fn find(text: &'a str) -> Result<Self> {
        let mut best: Option<(usize, Self)> = None;
        let mut offset = 0;
        for line in text.split_inclusive(['\n', '\r']).take(2 * HEADER_WITHIN) {
            for delimiter in [b',', b';', b'\t', b'|'] {
                let Some(Ok(headings)) = reader(line, delimiter)
                    .into_records()
                    .next()
                    .filter(|_| line.len() < 1 << 16)
                else {
                    continue;
                };
                let fields: Vec<Option<Field>> = headings.iter().map(Field::named).collect();
                let found = Field::REQUIRED
                    .iter()
                    .filter(|&&field| fields.contains(&Some(field)))
                    .count();
                if found > best.as_ref().map_or(0, |(most, _)| *most) {
                    best = Some((
                        found,
                        Self {
                            text: &text[offset..],
                            first_line: text::line_at(text, offset),
                            delimiter,
                            headings,
                            fields,
                        },
                    ));
                }
            }
            offset += line.len();
        }
        let (_, table) = best.ok_or_else(|| {
            Error::invalid(
                "line 1: there is no header; start the scene with a line such as file,x,y",
            )
        })?;
        table
            .check_header()
            .map_err(|error| error.at(format!("line {}", table.first_line)))
            .map(|()| table)
    }

    fn check_header(&self) -> Result<()> {
        let count = |field: Field| {
            self.fields
                .iter()
                .filter(|&&other| other == Some(field))
                .count()
        };
        if let Some(missing) = Field::REQUIRED.into_iter().find(|&field| count(field) == 0) {
            let slip = self
                .headings
                .iter()
                .find(|heading| Field::meant_by(heading, |field| field != missing).is_some());
            let fix = slip.map_or("add one".into(), |heading| {
                format!("is it \"{}\"? Rename that", cell(heading))
            });
            return Err(Error::invalid(format!(
                "the header has no \"{}\" column; {fix}",
                missing.name()
            )));
        }
        match self
            .fields
            .iter()
            .flatten()
            .find(|&&field| count(field) > 1)
        {
            Some(field) => Err(Error::invalid(format!(
                "the header has two \"{}\" columns; remove one",
                field.name()
            ))),
            None => Ok(()),
        }
    }

    /// A blank row, a header or a comment.
    fn holds_no_sprite(&self, record: &StringRecord) -> bool {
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

    fn row<'r>(&self, record: &'r StringRecord, raw: &str) -> Result<Row<'r>> {
        if record
            .iter()
            .skip(self.fields.len())
            .any(|value| !value.trim().is_empty())
        {
            return Err(Error::invalid(format!(
                "it has {} values for {} columns; put quotes round any value that holds \"{}\"",
                record.len(),
                self.fields.len(),
                char::from(self.delimiter)
            )));
        }
        if raw.trim_end().contains(['\n', '\r']) && raw.matches('"').count() % 2 == 1 {
            return Err(Error::invalid(
                "a quote opens here and swallows the lines below; close it",
            ));
        }
        let mut row = Row::default();
        for (field, value) in self
            .fields
            .iter()
            .zip(record)
            .filter_map(|(field, value)| field.zip(Some(value)))
        {
            row.set(field, cell(value));
        }
        Ok(row)
    }

    /// A file that shows neither mark has the one that goes with its delimiter, if it has commas in numbers at all.
    fn decimal_mark(&self) -> DecimalMark {
        let is_numeric = |field: &Option<Field>| field.is_some_and(Field::is_number);
        let (mut reader, mut record, mut has_comma) = (
            reader(self.text, self.delimiter),
            StringRecord::new(),
            false,
        );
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
