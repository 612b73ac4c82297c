//! Reading JSON, with errors that give the line.

use std::fmt;
use std::ops::Range;

use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::files::text;
use crate::limits::MAX_NESTING;

pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    check_nesting(text)?;
    serde_json::from_str(text).map_err(|cause| {
        if is_at_comment(text, &cause) {
            let error = Error::invalid("there is a comment here, and JSON has none");
            return error.with_fix("remove it").at_line(cause.line());
        }
        let fault = if cause.is_data() {
            "unexpected"
        } else {
            "broken"
        };
        Error::invalid(format!("{fault} JSON: {}", reason(&cause)))
            .with_fix("correct it or save the file again")
            .at_line(cause.line())
    })
}

fn is_at_comment(text: &str, cause: &serde_json::Error) -> bool {
    let line = text
        .split('\n')
        .nth(cause.line().saturating_sub(1))
        .unwrap_or_default();
    let rest = line.as_bytes().get(cause.column().saturating_sub(1)..);
    cause.is_syntax() && matches!(rest, Some([b'/', b'/' | b'*', ..] | [b'#', ..]))
}

/// The parser's own limit does not cover values that it skips or keeps raw, so brackets are counted
/// here.
fn check_nesting(text: &str) -> Result<()> {
    let mut depth = 0usize;
    let mut in_string = false;
    let mut is_escaped = false;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            let cause = format!("the JSON is nested past the limit of {MAX_NESTING} levels");
            let line = text::line_at(text, offset);
            return Err(Error::limit(cause).with_fix("flatten it").at_line(line));
        }
    }
    Ok(())
}

/// The parser's complaint without its position.
pub(crate) fn reason(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    match message.rsplit_once(" at line ") {
        Some((reason, _position)) => reason.into(),
        None => message,
    }
}

/// The bytes of `text` that `value`, a part of it, has.
pub(crate) fn span_of(text: &str, value: &RawValue) -> Range<usize> {
    let address = value.get().as_ptr().addr();
    let start = address.wrapping_sub(text.as_ptr().addr());
    start..start.wrapping_add(value.get().len())
}

/// The line of `text` on which `value`, a part of it, starts.
pub(crate) fn line_of(text: &str, value: &RawValue) -> usize {
    text::line_at(text, span_of(text, value).start)
}

/// The members of an object or an array, unparsed and in order. Repeated keys are all kept.
#[derive(Default)]
pub(crate) struct Members<'a>(pub(crate) Vec<(Option<String>, &'a RawValue)>);

impl<'de: 'a, 'a> Deserialize<'de> for Members<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Members::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Members<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object or a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push((None, item));
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = entries.next_entry()? {
            self.0.push((Some(key), value));
        }
        Ok(self)
    }
}

/// For `deserialize_with`: a field that only informs falls back on its default if it is malformed.
pub(crate) fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: DeserializeOwned + Default,
{
    let value = serde_json::Value::deserialize(deserializer)?;
    Ok(T::deserialize(value).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_strings_are_not_nesting() {
        let brackets = "[".repeat(MAX_NESTING + 1);
        assert!(check_nesting(&format!(r#"["\"{brackets}"]"#)).is_ok());
        assert!(check_nesting(&format!(r#"["\\", {brackets}"#)).is_err());
    }
}
