//! Reads the values in Godot's text scenes and resources.

use itertools::Itertools;

use crate::geometry::Point;

/// The items of a list such as `[1, 2]`. `None` if it is no list.
pub(crate) fn items(list: &str) -> Option<Vec<&str>> {
    let inner = list.strip_prefix('[')?.strip_suffix(']')?;
    Some(split_outside_brackets(inner, ','))
}

/// How one resource names another: whether that is in a file of its own, and its id.
pub(crate) type ResourceId = (bool, String);

/// The id in a value such as `ExtResource("1_abc")`.
pub(crate) fn resource_id(value: &str) -> Option<ResourceId> {
    let id = arguments(value)?.trim().trim_matches('"').into();
    match value.split_once('(')?.0.trim() {
        "SubResource" => Some((false, id)),
        "ExtResource" => Some((true, id)),
        _ => None,
    }
}

/// The line of the statement that swallows the rest of the text, if one does.
pub(crate) fn unclosed_line(text: &str) -> Option<usize> {
    let with_end = format!("{text}\nend");
    let last = split_outside_brackets(&with_end, '\n').pop()?;
    (last != "end").then(|| crate::files::text::line_at(text, with_end.len() - last.len()))
}

/// The keys and values of a dictionary such as `{"speed": 5.0}`.
pub(crate) fn members(dictionary: &str) -> Vec<(String, &str)> {
    let inner = dictionary
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    let pairs = split_outside_brackets(inner.unwrap_or_default(), ',').into_iter();
    let parted = pairs.map(|pair| split_outside_brackets(pair, ':'));
    parted
        .filter_map(|parts| Some((string(parts.first()?), *parts.get(1)?)))
        .collect()
}

pub(crate) fn member<'a>(dictionary: &'a str, key: &str) -> Option<&'a str> {
    members(dictionary)
        .into_iter()
        .find(|(other, _)| other == key)
        .map(|(_, value)| value)
}

/// The numbers in a value such as `3` or `Vector2i(16, 24)`. `None` if it holds anything else.
pub(crate) fn numbers(value: &str) -> Option<Vec<f64>> {
    let listed = arguments(value).unwrap_or(value);
    let parts = listed.split(',').filter(|part| !part.trim().is_empty());
    parts.map(crate::files::text::finite_number).collect()
}

pub(crate) fn points(value: &str) -> Vec<Point> {
    let pairs = numbers(value).unwrap_or_default().into_iter().tuples();
    pairs.map(|(x, y)| Point::new(x, y)).collect()
}

/// The text of a value such as `"idle"`, `&"idle"` or `NodePath("idle")`.
pub(crate) fn string(value: &str) -> String {
    let value = value
        .strip_prefix("NodePath")
        .and_then(arguments)
        .unwrap_or(value)
        .trim();
    let quoted = value.trim_start_matches(['&', '@', '^']);
    if !quoted.contains('\\') {
        return quoted.trim_matches('"').into();
    }
    serde_json::from_str(&quoted.replace("\\'", "'"))
        .unwrap_or_else(|_| quoted.trim_matches('"').into())
}

fn arguments(call: &str) -> Option<&str> {
    call.split_once('(')?.1.strip_suffix(')')
}

/// The trimmed pieces between each `mark` that is in no string and no brackets. Comments are left out.
pub(crate) fn split_outside_brackets(text: &str, mark: char) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    let mut in_string = false;
    let mut in_comment = false;
    let mut is_escaped = false;
    // All that matters here is ASCII, so no other letter need be decoded.
    for (at, letter) in text.bytes().map(char::from).enumerate() {
        match letter {
            '\n' if in_comment => (in_comment, start) = (false, at),
            _ if in_comment => {}
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = in_string,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && (letter == mark || letter == ';') => {
                pieces.push(text[start..at].trim());
                start = at + 1;
                in_comment = letter == ';';
            }
            _ => {}
        }
    }
    pieces.extend((!in_comment).then(|| text[start..].trim()));
    pieces.retain(|piece| !piece.is_empty());
    pieces
}
