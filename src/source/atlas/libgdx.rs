//! The `.atlas` text of libGDX and Spine, old and new.
//!
//! A line without a colon names a page or a region, and `key: value` lines below it describe that.
//! A name that follows a blank line is a page's.

use std::path::Path;

use super::entry::{Atlas, Entry, PACK_AGAIN};
use crate::error::{Error, Result};
use crate::files::text::finite_number;
use crate::geometry::{Point, Rect};
use crate::source::frame::Turn;

struct Field<'a> {
    line: usize,
    key: &'a str,
    value: &'a str,
}

/// A name, and the fields below it.
struct Section<'a> {
    name: &'a str,
    line: usize,
    is_page: bool,
    fields: Vec<Field<'a>>,
}

impl Section<'_> {
    fn field(&self, key: &str) -> Option<&Field<'_>> {
        self.fields.iter().find(|field| field.key == key)
    }

    fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>> {
        let Some(Field { line, value, .. }) = self.field(key) else {
            return Ok(None);
        };
        let numbers: Option<Vec<f64>> = value.split(',').map(finite_number).collect();
        match numbers.and_then(|numbers| numbers.try_into().ok()) {
            Some(numbers) => Ok(Some(numbers)),
            None => {
                let cause = format!("\"{key}\" takes {N} numbers, not \"{value}\"");
                Err(Error::invalid(cause).with_fix(PACK_AGAIN).at_line(line))
            }
        }
    }

    /// A position and a size, from the new field of four numbers or from the two old fields of two.
    fn position_and_size(
        &self,
        new_key: &str,
        [position_key, size_key]: [&str; 2],
    ) -> Result<(Point, Option<Point>)> {
        if let Some([x, y, w, h]) = self.numbers(new_key)? {
            return Ok((Point::new(x, y), Some(Point::new(w, h))));
        }
        let position = self.numbers(position_key)?.map(Point::from);
        let size = self.numbers(size_key)?.map(Point::from);
        Ok((position.unwrap_or_default(), size))
    }

    fn turn(&self) -> Result<Turn> {
        let Some(field) = self.field("rotate") else {
            return Ok(Turn::Upright);
        };
        match field.value {
            "false" | "0" => Ok(Turn::Upright),
            "true" | "90" => Ok(Turn::Anticlockwise),
            "180" => Ok(Turn::Half),
            "270" => Ok(Turn::Clockwise),
            other => Err(
                Error::invalid(format!("\"rotate: {other}\" is no quarter turn"))
                    .with_fix("pack the atlas with quarter turns only")
                    .at_line(field.line),
            ),
        }
    }

    /// The packer splits a name such as walk_3 into a name and an index. -1 means that it had none.
    fn frame_name(&self) -> String {
        match self.numbers("index") {
            Ok(Some([index])) if index >= 0.0 => format!("{}_{index}", self.name),
            _ => self.name.into(),
        }
    }

    fn to_entry(&self, page: usize) -> Result<Entry> {
        let turn = self.turn()?;
        let (corner, Some(size)) = self.position_and_size("bounds", ["xy", "size"])? else {
            return Err(Error::invalid("it has no bounds or size")
                .with_fix(PACK_AGAIN)
                .at_line(self.line));
        };
        self.numbers::<1>("index")?;
        let (offset, canvas) = self.position_and_size("offsets", ["offset", "orig"])?;
        let canvas = canvas
            .filter(|canvas| *canvas != Point::default())
            .unwrap_or(size);

        let mut entry = Entry::new(
            self.frame_name(),
            page,
            Rect::new(corner.x, corner.y, size.x, size.y),
            turn,
        );
        entry.canvas = Some(canvas);
        // The offset counts from the bottom.
        entry.offset = Point::new(offset.x, canvas.y - size.y - offset.y);
        Ok(entry)
    }
}

pub(crate) fn parse(text: &str, path: &Path) -> Result<Atlas> {
    let sections = sections(text);
    let has_one_page = sections.iter().filter(|section| section.is_page).count() == 1;
    let mut atlas = Atlas::default();
    let mut page = 0;
    for section in sections {
        if section.is_page {
            page = atlas.add_page(path, section.name, has_one_page);
            atlas.pages[page].declared_size =
                section.numbers("size").ok().flatten().map(Point::from);
        } else {
            atlas.add_entry(&section.frame_name(), section.to_entry(page));
        }
    }
    Ok(atlas)
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    let mut follows_blank = true;
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    for (content, line) in text.split(line_end).map(str::trim).zip(1..) {
        if content.is_empty() {
            follows_blank = true;
        } else if let Some((key, value)) = content.split_once(':') {
            if let Some(section) = sections.last_mut() {
                section.fields.push(Field {
                    line,
                    key: key.trim(),
                    value: value.trim(),
                });
            }
        } else {
            sections.push(Section {
                name: content,
                line,
                is_page: follows_blank,
                fields: Vec::new(),
            });
            follows_blank = false;
        }
    }
    // A stray blank line before a region does not make it a page.
    for section in sections.iter_mut().skip(1) {
        if section.field("xy").or(section.field("bounds")).is_some() {
            section.is_page = false;
        }
    }
    sections
}
