//! Changes a JSON text only where its values differ.

use std::collections::HashMap;

use serde_json::Value;

use super::{Members, offset_of, parse, to_line};

/// `text` with the content of `new`. What is the same keeps its bytes, and what is added is laid out
/// like its neighbours.
pub(crate) fn patched(text: &str, new: &Value) -> String {
    let value = text.trim_start_matches('\u{feff}').trim();
    let start = text.find(value).unwrap_or(0);
    format!(
        "{}{}{}",
        &text[..start],
        patched_value(value, new),
        &text[start + value.len()..]
    )
}

fn patched_value(text: &str, new: &Value) -> String {
    let old: Value = parse(text).unwrap_or_default();
    let children: Vec<(String, &Value)> = match (&old, new) {
        _ if to_line(&old) == to_line(new) => return text.into(),
        (Value::Object(_), Value::Object(members)) => members
            .iter()
            .map(|(key, value)| (key.clone(), value))
            .collect(),
        (Value::Array(_), Value::Array(items)) => items
            .iter()
            .enumerate()
            .map(|(index, item)| (item_key(index, item), item))
            .collect(),
        _ => return to_line(new),
    };
    let Ok(Members(members)) = parse(text) else {
        return to_line(new);
    };

    // Each old child's key, all that leads up to its value, and that value.
    let mut pieces = HashMap::new();
    let mut end = 1;
    let mut indent = String::new();
    for (index, (key, value)) in members.into_iter().enumerate() {
        let start = offset_of(text, value);
        let lead = &text[end..start];
        let before_key = lead.split('"').next().unwrap_or_default();
        indent = before_key.rsplit(',').next().unwrap_or_default().into();
        pieces
            .entry(key.unwrap_or_else(|| item_key(index, &old[index])))
            .or_insert((lead, value.get()));
        end = start + value.get().len();
    }
    let mut result = String::from(&text[..1]);
    for (place, (key, value)) in children.into_iter().enumerate() {
        let (lead, value) = match pieces.remove(&key) {
            Some((lead, old)) => (lead.to_string(), patched_value(old, value)),
            None if new.is_object() => (format!("{indent}{}: ", to_line(&key)), to_line(value)),
            None => (indent.clone(), to_line(value)),
        };
        result += &match (place, lead.trim_start().strip_prefix(',')) {
            (0, Some(rest)) => rest.into(),
            (1.., None) => format!(",{lead}"),
            _ => lead,
        };
        result += &value;
    }
    result + &text[end..]
}

/// Items are matched by their ids if they have some.
fn item_key(index: usize, item: &Value) -> String {
    item.get("id").map_or(format!("#{index}"), to_line)
}
