//! Changes a JSON text only where its values differ.

use std::borrow::Borrow;
use std::collections::HashMap;

use serde_json::Value;

use super::{Members, parse, span_of, to_line};

/// `text` with the content of `new`. What is the same keeps its bytes, and what is added is laid out
/// like its neighbours.
pub(crate) fn patched(text: &str, new: &Value) -> String {
    within_margins(text, |value| patched_value(value, new))
}

/// As [`patched`], for an object that is too large to hold whole.
pub(crate) fn patched_object(text: &str, members: impl Iterator<Item = (String, Value)>) -> String {
    within_margins(text, |object| patched_children(object, members))
}

fn within_margins(text: &str, change: impl FnOnce(&str) -> String) -> String {
    let value = text.trim_start_matches('\u{feff}').trim();
    let start = text.len() - text.trim_start_matches('\u{feff}').trim_start().len();
    [&text[..start], &change(value), &text[start + value.len()..]].concat()
}

fn patched_value(text: &str, new: &Value) -> String {
    let old: Value = parse(text).unwrap_or_default();
    match (&old, new) {
        _ if to_line(&old) == to_line(new) => text.into(),
        (Value::Object(_), Value::Object(members)) => patched_children(
            text,
            members.iter().map(|(key, value)| (key.clone(), value)),
        ),
        (Value::Array(_), Value::Array(items)) => {
            let keyed = |(index, item)| (item_key(index, item), item);
            patched_children(text, items.iter().enumerate().map(keyed))
        }
        _ => to_line(new),
    }
}

/// `text` is an object or a list.
fn patched_children(
    text: &str,
    children: impl Iterator<Item = (String, impl Borrow<Value>)>,
) -> String {
    let Members(members) = parse(text).unwrap_or_default();

    // Each old child's key, all that leads up to its value, and that value.
    let mut pieces = HashMap::new();
    let mut end = 1;
    let mut indent = String::new();
    for (index, (key, value)) in members.into_iter().enumerate() {
        let span = span_of(text, value);
        let lead = &text[end..span.start];
        let before_key = lead.split('"').next().unwrap_or_default();
        indent = before_key.rsplit(',').next().unwrap_or_default().into();
        pieces
            .entry(key.unwrap_or_else(|| item_key(index, &parse(value.get()).unwrap_or_default())))
            .or_insert((lead, value.get()));
        end = span.end;
    }
    let mut result = String::from(&text[..1]);
    for (place, (key, value)) in children.enumerate() {
        let value = value.borrow();
        let (lead, value) = match pieces.remove(&key) {
            Some((lead, old)) => (lead.to_string(), patched_value(old, value)),
            None if text.starts_with('{') => {
                (format!("{indent}{}: ", to_line(&key)), to_line(value))
            }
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
