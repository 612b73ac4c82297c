//! The `.atlas` text of libGDX and Spine, old and new.

use std::path::Path;

use super::{Atlas, Entry, frame_place};
use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::source::Turn;
use crate::source::sniff::is_named_as_picture;

/// An image's name, then a page's field.
pub(crate) fn looks_like_libgdx(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_page_field = |line: &str| {
        ["size:", "format:", "filter:"]
            .iter()
            .any(|field| line.starts_with(field))
    };
    lines
        .next()
        .is_some_and(|line| is_named_as_picture(Path::new(line)))
        && lines.next().is_some_and(is_page_field)
}

/// A line without a colon, and the fields below it with their line numbers.
struct Section<'a> {
    name: &'a str,
    line: usize,
    is_page: bool,
    fields: Vec<(usize, &'a str, &'a str)>,
}

impl Section<'_> {
    fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>> {
        let parse = |&(line, _, value): &(usize, &str, &str)| {
            let numbers = value.split(',').map(|part| {
                part.trim()
                    .parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite())
            });
            let numbers = numbers
                .collect::<Option<Vec<f64>>>()
                .and_then(|numbers| numbers.try_into().ok());
            numbers.ok_or_else(|| {
                Error::invalid(format!(
                    "line {line}: \"{key}\" takes {N} numbers, not \"{value}\"; pack the atlas again"
                ))
            })
        };
        self.fields
            .iter()
            .find(|field| field.1 == key)
            .map(parse)
            .transpose()
    }

    /// The new field of four numbers, or the two old fields of two.
    fn quad(&self, new: &str, old: [&str; 2]) -> Result<(Point, Option<Point>)> {
        Ok(match self.numbers(new)? {
            Some([x, y, w, h]) => (Point::new(x, y), Some(Point::new(w, h))),
            None => (
                self.numbers(old[0])?.map(Point::from).unwrap_or_default(),
                self.numbers(old[1])?.map(Point::from),
            ),
        })
    }

    fn entry(&self, page: usize) -> Result<Entry> {
        let turn = match self.fields.iter().find(|field| field.1 == "rotate") {
            None | Some((_, _, "false" | "0")) => Turn::Upright,
            Some((_, _, "true" | "90")) => Turn::Anticlockwise,
            Some((_, _, "180")) => Turn::Half,
            Some((_, _, "270")) => Turn::Clockwise,
            Some((line, _, other)) => {
                return Err(Error::invalid(format!(
                    "line {line}: \"rotate: {other}\" is no quarter turn; pack the atlas with quarter turns only"
                )));
            }
        };
        let (corner, Some(size)) = self.quad("bounds", ["xy", "size"])? else {
            return Err(Error::invalid(format!(
                "line {}: it has no bounds or size; pack the atlas again",
                self.line
            )));
        };
        let name = match self.numbers("index")? {
            Some([index]) if index >= 0.0 => format!("{}_{index}", self.name),
            _ => self.name.into(),
        };
        let (offset, canvas) = self.quad("offsets", ["offset", "orig"])?;
        let canvas = canvas
            .filter(|canvas| *canvas != Point::default())
            .unwrap_or(size);
        let entry = Entry::new(
            name,
            page,
            Rect {
                x: corner.x,
                y: corner.y,
                w: size.x,
                h: size.y,
            },
            turn,
        );
        // The offset counts from the bottom.
        Ok(Entry {
            offset: Point::new(offset.x, canvas.y - size.y - offset.y),
            canvas: Some(canvas),
            ..entry
        })
    }
}

pub(super) fn parse(text: &str, path: &Path) -> Result<Atlas> {
    let (mut sections, mut after_blank) = (Vec::<Section>::new(), true);
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
    for (content, line) in lines.map(str::trim).zip(1..) {
        match content.split_once(':') {
            _ if content.is_empty() => after_blank = true,
            Some((key, value)) => sections
                .last_mut()
                .into_iter()
                .for_each(|section| section.fields.push((line, key.trim(), value.trim()))),
            None => sections.push(Section {
                name: content,
                line,
                is_page: std::mem::take(&mut after_blank),
                fields: Vec::new(),
            }),
        }
    }
    // A stray blank line before a region does not make it a page.
    for section in sections.iter_mut().skip(1) {
        section.is_page &= !section
            .fields
            .iter()
            .any(|field| matches!(field.1, "xy" | "bounds"));
    }
    let only_page = sections.iter().filter(|section| section.is_page).count() == 1;
    let (mut atlas, mut page) = (Atlas::default(), 0);
    for section in sections {
        if section.is_page {
            page = atlas.add_page(path, section.name, only_page);
        } else {
            atlas.entries.push(
                section
                    .entry(page)
                    .map_err(|error| error.at(frame_place(section.name)))?,
            );
        }
    }
    Ok(atlas)
}
