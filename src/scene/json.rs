//! Scenes as JSON.

use std::borrow::Cow;
use std::collections::HashSet;

use itertools::Itertools;
use serde_json::Value;
use serde_json::value::RawValue;

use super::field::Field;
use super::number::DecimalMark;
use super::pending::PendingScene;
use super::row::{GROUP_SEPARATOR, Row};
use crate::error::{Error, Result};
use crate::files::json::{self, Members};
use crate::files::text::LineCounter;
use crate::geometry::Point;
use crate::limits::check_sprite_count;

/// Only this many distinct unknown keys are looked at as typos.
const MAX_UNKNOWN_KEYS: usize = 100;

pub(super) fn read(text: &str, origin: Point, scene: &mut PendingScene) -> Result<()> {
    let sprites = sprites(text)?;
    check_sprite_count(sprites.len())?;
    let mut lines = LineCounter::new(text, 1, b'\n');
    let mut unknown_keys = HashSet::new();
    for sprite in sprites {
        let line = lines.line_at(json::span_of(text, sprite).start);
        let row = parse_sprite(sprite, scene.has_hitboxes).map(|(row, ignored_keys)| {
            for key in ignored_keys {
                if unknown_keys.len() < MAX_UNKNOWN_KEYS && unknown_keys.insert(key.clone()) {
                    scene.warn_of_typo(&key, line, |field| row.get(field).is_some());
                }
            }
            row
        });
        if !scene.add_scene_row(row, line, origin, &|| DecimalMark::Point) {
            break;
        }
    }
    Ok(())
}

/// The sprite's fields, and the keys that are no field.
fn parse_sprite(sprite: &RawValue, has_hitboxes: bool) -> Result<(Row<'_>, Vec<String>)> {
    let Members(members) = serde_json::from_str(sprite.get()).map_err(|_| no_sprite())?;
    let mut row = Row::default();
    let mut ignored_keys = Vec::new();
    for (key, value) in members {
        let key = key.ok_or_else(no_sprite)?;
        match Field::in_file(&key, has_hitboxes) {
            Some(field) => row.set(field, as_text(field, value)?),
            None => ignored_keys.push(key),
        }
    }
    Ok((row, ignored_keys))
}

fn no_sprite() -> Error {
    Error::invalid(
        "a sprite must be an object, such as {\"file\": \"ship.png\", \"x\": 0, \"y\": 0}",
    )
}

/// The list of sprites, which is the whole file or its member `sprites`.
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
    if let Some((_, list)) = member("sprites")
        && let Ok(sprites) = serde_json::from_str(list.get())
    {
        return Ok(sprites);
    }
    let fix = if member("tilesets").is_some() {
        "save this Tiled map as .tmx"
    } else {
        "write {\"sprites\": [...]}"
    };
    Err(Error::invalid("there is no list of \"sprites\"")
        .with_fix(fix)
        .at_line(1))
}

/// The value as it would stand in CSV.
fn as_text(field: Field, value: &RawValue) -> Result<Cow<'_, str>> {
    // Numbers and booleans are written the same in both.
    if !value.get().starts_with(['"', '[', '{', 'n']) {
        return Ok(value.get().into());
    }
    match (serde_json::from_str(value.get()), field) {
        (Ok(Value::Null), _) => Ok("".into()),
        (Ok(Value::String(text)), _) if field.is_number() => Ok(text.trim().to_string().into()),
        (Ok(Value::String(text)), _) => Ok(text.into()),
        (Ok(Value::Array(groups)), Field::Group) => Ok(join(&groups, GROUP_SEPARATOR).into()),
        (Ok(Value::Array(pair)), Field::Grid | Field::Margin | Field::Spacing) => {
            Ok(join(&pair, 'x').into())
        }
        _ => Err(Error::invalid(format!(
            "{} must be a plain number or text",
            field.name()
        ))),
    }
}

fn join(values: &[Value], separator: char) -> String {
    let unquoted = |value: &Value| match value {
        Value::String(text) => text.trim().into(),
        other => other.to_string(),
    };
    values.iter().map(unquoted).join(&separator.to_string())
}
