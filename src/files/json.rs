//! JSON in and out.

use std::fmt;
use std::io::{self, Write};

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

use super::text;
use crate::error::{Error, Result};
use crate::limits::MAX_NESTING;

pub(crate) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    let (mut depth, mut quoted, mut escaped) = (0usize, false, false);
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            _ if std::mem::take(&mut escaped) => {}
            b'\\' => escaped = quoted,
            b'"' => quoted = !quoted,
            b'[' | b'{' if !quoted => depth += 1,
            b']' | b'}' if !quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            let line = text::line_at(text, offset);
            return Err(Error::limit(format!(
                "line {line}: the JSON is nested past the limit of {MAX_NESTING} levels; flatten it"
            )));
        }
    }
    serde_json::from_str(text).map_err(|cause| {
        let kind = if cause.is_data() {
            "unexpected"
        } else {
            "broken"
        };
        Error::invalid(format!(
            "line {}: {kind} JSON: {}; correct it or save the file again",
            cause.line(),
            reason(&cause)
        ))
    })
}

/// The complaint without its position.
pub(crate) fn reason(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    message
        .rsplit_once(" at line ")
        .map_or(message.as_str(), |(reason, _)| reason)
        .into()
}

/// The line of `text` on which `value`, a part of it, starts.
pub(crate) fn line_of(text: &str, value: &RawValue) -> usize {
    text::line_at(
        text,
        value
            .get()
            .as_ptr()
            .addr()
            .wrapping_sub(text.as_ptr().addr()),
    )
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

/// Writes `value` as this crate's files and commands do: a record to a line, whole numbers without a fraction.
pub fn write_json(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut out,
        RecordPerLine::default(),
    ))?;
    out.write_all(b"\n")
}

pub(crate) fn to_string(value: &impl Serialize) -> String {
    in_memory(value, 0) + "\n"
}

pub(crate) fn to_line(value: &impl Serialize) -> String {
    in_memory(value, RecordPerLine::BROKEN_LEVELS)
}

fn in_memory(value: &impl Serialize, depth: usize) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail, and every key in this crate is a string.
    let _ = value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut bytes,
        RecordPerLine {
            depth,
            has_members: false,
        },
    ));
    String::from_utf8_lossy(&bytes).into_owned()
}

#[derive(Default)]
struct RecordPerLine {
    depth: usize,
    has_members: bool,
}

impl RecordPerLine {
    const BROKEN_LEVELS: usize = 2;

    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        (self.depth, self.has_members) = (self.depth + 1, false);
        out.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        if std::mem::replace(&mut self.has_members, true) && self.depth < Self::BROKEN_LEVELS {
            out.write_all(&b"\n    "[..1 + 2 * self.depth])?;
        }
        out.write_all(bracket)
    }

    fn member<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.has_members = true;
        let lead: &[u8] = if self.depth <= Self::BROKEN_LEVELS {
            &b",\n    "[..2 + 2 * self.depth]
        } else {
            b", "
        };
        out.write_all(if first {
            lead[1..].strip_prefix(b" ").unwrap_or(&lead[1..])
        } else {
            lead
        })
    }
}

impl Formatter for RecordPerLine {
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if value.fract() == 0.0 && value.abs() < 1e15 {
            self.write_i64(out, value as i64)
        } else {
            serde_json::ser::CompactFormatter.write_f64(out, value)
        }
    }

    /// JSON lets these control codes through, and a terminal would obey them.
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        mut fragment: &str,
    ) -> io::Result<()> {
        while let Some((at, code)) = fragment
            .char_indices()
            .find(|(_, letter)| letter.is_control())
        {
            write!(out, "{}\\u{:04x}", &fragment[..at], u32::from(code))?;
            fragment = &fragment[at + code.len_utf8()..];
        }
        out.write_all(fragment.as_bytes())
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"[")
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.member(out, first)
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open(out, b"{")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.member(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
