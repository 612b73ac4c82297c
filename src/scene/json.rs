//! Scenes as JSON.

use std::collections::HashSet;

use serde_json::Value;
use serde_json::value::RawValue;

use super::draft::Draft;
use super::number::DecimalMark;
use super::row::{Field, GROUP_SEPARATOR, Row};
use crate::error::{Error, Result};
use crate::files::json::{self, Members};
use crate::geometry::Point;
use crate::limits::check_count;

pub(super) fn read(text: &str, origin: Point, draft: &mut Draft) -> Result<()> {
    let (mut line, mut counted, mut unknown) = (1, 0, HashSet::new());
    let sprites = sprites(text)?;
    check_count(sprites.len())?;
    for sprite in sprites {
        let start = sprite.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let row = serde_json::from_str(sprite.get())
            .map_err(|_| no_sprite())
            .and_then(|Members(members)| {
                let mut row = Row::default();
                let mut ignored = Vec::new();
                for (key, value) in members {
                    let key = key.ok_or_else(no_sprite)?;
                    match Field::named(&key) {
                        Some(field) => row.set(field, as_text(field, value)?),
                        None => ignored.push(key),
                    }
                }
                for key in ignored {
                    if unknown.len() < 100 && unknown.insert(key.clone()) {
                        draft.warn_of_slip(&key, line, |field| row.get(field).is_some());
                    }
                }
                Ok(row)
            });
        if !draft.add_scene_row(row, line, origin, &|| DecimalMark::Point) {
            break;
        }
    }
    Ok(())
}

fn no_sprite() -> Error {
    Error::invalid(
        "a sprite must be an object, such as {\"file\": \"ship.png\", \"x\": 0, \"y\": 0}",
    )
}

fn sprites(text: &str) -> Result<Vec<&RawValue>> {
    if text.trim_start().starts_with('[') {
        return json::parse(text);
    }
    let Members(members) = json::parse(text)?;
    let member = |name: &str| {
        members.iter().find(|(key, _)| {
            key.as_ref()
                .is_some_and(|key| key.eq_ignore_ascii_case(name))
        })
    };
    member("sprites")
        .and_then(|(_, list)| serde_json::from_str(list.get()).ok())
        .ok_or_else(|| {
            let fix = if member("tilesets").is_some() {
                "save this Tiled map as .tmx"
            } else {
                "write {\"sprites\": [...]}"
            };
            Error::invalid(format!("line 1: there is no list of \"sprites\"; {fix}"))
        })
}

/// The value as it would stand in CSV.
fn as_text(field: Field, value: &RawValue) -> Result<std::borrow::Cow<'_, str>> {
    let plain = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), |text| text.trim().into())
    };
    if !value.get().starts_with(['"', '[', '{', 'n']) {
        return Ok(value.get().into());
    }
    match (serde_json::from_str(value.get()), field) {
        (Ok(Value::Null), _) => Ok("".into()),
        (Ok(Value::String(text)), _) if field.is_number() => Ok(text.trim().to_string().into()),
        (Ok(Value::String(text)), _) => Ok(text.into()),
        (Ok(Value::Array(groups)), Field::Group) => Ok(groups
            .iter()
            .map(plain)
            .collect::<Vec<_>>()
            .join(&GROUP_SEPARATOR.to_string())
            .into()),
        (Ok(Value::Array(pair)), Field::Grid | Field::Margin | Field::Spacing) => {
            Ok(pair.iter().map(plain).collect::<Vec<_>>().join("x").into())
        }
        _ => Err(Error::invalid(format!(
            "{} must be a plain number or text",
            field.name()
        ))),
    }
}
