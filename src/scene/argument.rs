//! Sprites as they are typed on the command line.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::field::Field;
use super::row::Row;
use crate::error::{Context, Error, Result};
use crate::files::paths::{file_and_frame, splits};
use crate::options::values::parse_origin;

/// `FILE[#FRAME][@X,Y[,FIELD[=VALUE]]...]`, where the fields are those of a scene file.
///
/// File names may hold `@` and `#` themselves, so the text is split where that leaves the name of a
/// file that exists.
#[derive(Clone, Debug)]
pub(super) struct SpriteArgument {
    pub(super) file: PathBuf,
    pub(super) row: Row<'static>,
}

impl SpriteArgument {
    /// Fails for a malformed position or an unknown field.
    pub(super) fn parse(text: &OsStr) -> Result<Self> {
        let (art, placement) = split_off_placement(text)?;
        let (file, frame) = split_off_frame(art);
        let mut row = parse_fields(&placement).in_file(&file)?;
        if !frame.is_empty() {
            row.set(Field::Frame, frame);
        }
        Ok(Self {
            file: file.into(),
            row,
        })
    }
}

/// The art, and what follows its `@`.
fn split_off_placement(text: &OsStr) -> Result<(OsString, String)> {
    let starts_with_position = |tail: &str| {
        let parts = tail.split(',').take(2);
        parts
            .filter(|part| part.trim().parse::<f64>().is_ok())
            .count()
            == 2
    };
    if !Path::new(text).is_file()
        && let Some(split) = splits(text, b'@').find(|(_, tail)| starts_with_position(tail))
    {
        return Ok(split);
    }
    // If only the part before the `@` is a file, the rest was meant as a position.
    if file_and_frame(text).is_none()
        && let Some((head, tail)) = splits(text, b'@').next()
        && let Some((file, _)) = file_and_frame(&head)
    {
        let fix = format!("write it as X,Y, as in {}@10,-4", head.display());
        return Err(Error::invalid(format!("\"{tail}\" is no position"))
            .with_fix(fix)
            .in_file(file));
    }
    Ok((text.into(), "0,0".into()))
}

/// The file, and its frame or nothing. For a file that is missing, the split only shapes the error.
fn split_off_frame(art: OsString) -> (OsString, String) {
    let looks_like_a_file = |(head, _): &(OsString, String)| Path::new(head).extension().is_some();
    let split =
        file_and_frame(&art).or_else(|| splits(&art, b'#').next().filter(looks_like_a_file));
    split.unwrap_or((art, String::new()))
}

fn parse_fields(placement: &str) -> Result<Row<'static>> {
    let mut row = Row::default();
    let parts = split_at_single_commas(placement);
    let mut parts = parts.iter().map(|part| part.trim());
    for field in [Field::X, Field::Y] {
        row.set(field, parts.next().unwrap_or_default().to_string());
    }
    while let Some(part) = parts.next() {
        let (key, value) = part.split_once('=').unwrap_or((part, ""));
        match Field::named(key) {
            Some(field @ (Field::FlipX | Field::FlipY)) if value.is_empty() => {
                row.set(field, "true")
            }
            Some(field) if !Field::REQUIRED.contains(&field) && !value.is_empty() => {
                row.set(field, value.to_string())
            }
            None if key == "origin" => {
                // An origin given as two numbers has a comma of its own.
                let mut written = value.to_string();
                if value.parse::<f64>().is_ok()
                    && let Some(y) = parts.next()
                {
                    written = format!("{value},{y}");
                }
                let origin = parse_origin(&written)?;
                row.set(Field::OriginX, origin.x.to_string());
                row.set(Field::OriginY, origin.y.to_string());
            }
            _ => return Err(not_understood(part, key)),
        }
    }
    Ok(row)
}

/// Two commas stand for one in a value, such as the name of a hitbox.
fn split_at_single_commas(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let ends_the_part = letter == ',' && letters.next_if_eq(&',').is_none();
        if ends_the_part {
            parts.push(std::mem::take(&mut part));
        } else {
            part.push(letter);
        }
    }
    parts.push(part);
    parts
}

fn not_understood(part: &str, key: &str) -> Error {
    let fix = match Field::meant_by(key, |_| false) {
        Some(field) => format!("did you mean {}=VALUE?", field.name()),
        None => "follow X,Y with fields such as rotation=45, scale=2, flip_x".into(),
    };
    Error::invalid(format!("\"{part}\" after the position is not understood")).with_fix(fix)
}
