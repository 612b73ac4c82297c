//! Writing JSON with a record to a line, so that people can read it and diffs stay small.

use std::io;
use std::io::Write;

use serde::Serialize;
use serde_json::Serializer;
use serde_json::Value;
use serde_json::ser::{CompactFormatter, Formatter};

/// Members down to this depth each get a line. Deeper ones stay on their record's line.
const BROKEN_LEVELS: usize = 2;
/// An `f64` holds every whole number below this exactly.
const MAX_WHOLE_NUMBER: f64 = 1e15;

/// Writes `value` as this crate's files and commands do: a record to a line, whole numbers without
/// a fraction.
pub(crate) fn write_json(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    write_at_depth(&mut out, value, 0)?;
    out.write_all(b"\n")
}

/// What [`write_json`] writes.
pub(crate) fn to_string(value: &impl Serialize) -> String {
    in_memory(value, 0) + "\n"
}

/// The whole value on one line.
pub(crate) fn to_line(value: &impl Serialize) -> String {
    in_memory(value, BROKEN_LEVELS)
}

/// The same, but text goes without its quotes.
pub(crate) fn to_word(value: &Value) -> String {
    value.as_str().map_or_else(|| to_line(value), String::from)
}

fn in_memory(value: &impl Serialize, depth: usize) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail, and every key in this crate is a string.
    let _ = write_at_depth(&mut bytes, value, depth);
    String::from_utf8_lossy(&bytes).into_owned()
}

fn write_at_depth(out: impl Write, value: &impl Serialize, depth: usize) -> io::Result<()> {
    let formatter = RecordPerLine {
        depth,
        has_members: false,
    };
    Ok(value.serialize(&mut Serializer::with_formatter(out, formatter))?)
}

struct RecordPerLine {
    /// How many lists and objects are open.
    depth: usize,
    /// Whether the innermost of them has a member yet. An empty one closes on the same line.
    has_members: bool,
}

impl RecordPerLine {
    fn open<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.has_members = false;
        out.write_all(bracket)
    }

    fn close<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth -= 1;
        if self.has_members && self.depth < BROKEN_LEVELS {
            self.new_line(out)?;
        }
        // What has just closed is a member of its parent.
        self.has_members = true;
        out.write_all(bracket)
    }

    fn member<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.has_members = true;
        if self.depth > BROKEN_LEVELS {
            return if first { Ok(()) } else { out.write_all(b", ") };
        }
        if !first {
            out.write_all(b",")?;
        }
        self.new_line(out)
    }

    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        let deepest = b"\n    ";
        out.write_all(&deepest[..1 + 2 * self.depth])
    }
}

impl Formatter for RecordPerLine {
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if value.fract() == 0.0 && value.abs() < MAX_WHOLE_NUMBER {
            self.write_i64(out, value as i64)
        } else {
            CompactFormatter.write_f64(out, value)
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
