//! Sprites as they are typed on the command line.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::row::{Field, Row, parse_origin};
use crate::error::{Error, Result};
use crate::files::paths::{file_and_frame, splits};

/// `FILE[#FRAME][@X,Y[,FIELD[=VALUE]]...]`, where the fields are those of a scene file.
///
/// File names may hold `@` and `#` themselves, so the text is split where that leaves the name of a file that exists.
#[derive(Clone, Debug)]
pub(super) struct SpriteArgument {
    pub(super) file: PathBuf,
    pub(super) row: Row<'static>,
}

impl SpriteArgument {
    /// Fails for a malformed position or an unknown field.
    pub(super) fn parse(text: impl AsRef<OsStr>) -> Result<Self> {
        let text = text.as_ref();
        let is_position = |tail: &str| {
            let numbers = tail
                .split(',')
                .take(2)
                .filter(|part| part.trim().parse::<f64>().is_ok());
            numbers.count() == 2
        };
        let positioned = splits(text, b'@')
            .find(|(_, tail)| is_position(tail))
            .filter(|_| !Path::new(text).is_file());
        let (art, placing) = positioned
            .clone()
            .unwrap_or_else(|| (text.into(), "0,0".into()));
        let found = file_and_frame(&art);
        if let (None, None, Some((head, tail))) = (&found, &positioned, splits(text, b'@').next())
            && let Some((file, _)) = file_and_frame(&head)
        {
            let message = format!(
                "\"{tail}\" is no position; write it as X,Y, as in {}@10,-4",
                head.display()
            );
            return Err(Error::invalid(message).in_file(file));
        }
        let guessed = || {
            splits(&art, b'#')
                .next()
                .filter(|(head, _)| Path::new(head).extension().is_some())
        };
        let (file, frame) = found
            .or_else(guessed)
            .unwrap_or((art.clone(), String::new()));
        let mut row = fields(&placing).map_err(|error| error.in_file(&file))?;
        if !frame.is_empty() {
            row.set(Field::Frame, frame);
        }
        Ok(Self {
            file: file.into(),
            row,
        })
    }
}

fn fields(placing: &str) -> Result<Row<'static>> {
    let (mut row, mut parts) = (Row::default(), placing.split(',').map(str::trim));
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
                let second = value.parse::<f64>().ok().and_then(|_| parts.next());
                let origin =
                    parse_origin(&second.map_or_else(|| value.into(), |y| format!("{value},{y}")))?;
                row.set(Field::OriginX, origin.x.to_string());
                row.set(Field::OriginY, origin.y.to_string());
            }
            _ => {
                let fix = Field::meant_by(key, |_| false).map_or(
                    "follow X,Y with fields such as rotation=45, scale=2, flip_x".into(),
                    |field| format!("did you mean {}=VALUE?", field.name()),
                );
                return Err(Error::invalid(format!(
                    "\"{part}\" after the position is not understood; {fix}"
                )));
            }
        }
    }
    Ok(row)
}
