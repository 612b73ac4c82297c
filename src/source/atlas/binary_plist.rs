//! Apple's binary property lists, which Xcode makes of the XML ones when it builds a game.
//!
//! The file is a heap of objects, then a table of their offsets, then a trailer. Lists refer to their
//! items by index into that table. Numbers are big-endian. It is turned back into XML, so that one
//! reader serves both forms.

use crate::error::{Error, Result};
use crate::files::xml;
use crate::limits::MAX_NESTING;

pub(in crate::source) const SIGNATURE: &[u8] = b"bplist00";
const TRAILER_BYTES: usize = 32;
/// Objects can be shared, so a small file could spell out text without end. A real atlas grows by
/// less than this factor.
const MAX_GROWTH: usize = 200;

pub(super) fn to_xml(bytes: &[u8]) -> Result<String> {
    let converted = || {
        let trailer = bytes.last_chunk::<TRAILER_BYTES>()?;
        let mut writer = Writer {
            bytes,
            offset_bytes: trailer[6].into(),
            reference_bytes: usize::from(trailer[7]).max(1),
            table: number(&trailer[24..]),
            xml: "<plist>".into(),
        };
        writer.write(number(&trailer[16..24]), "string", 0)?;
        Some(writer.xml + "</plist>")
    };
    let damaged = || {
        Error::invalid("the binary property list is damaged or cut short").with_fix("save it again")
    };
    converted().ok_or_else(damaged)
}

fn number(bytes: &[u8]) -> usize {
    bytes
        .iter()
        .fold(0, |number, &byte| number << 8 | usize::from(byte))
}

struct Writer<'a> {
    bytes: &'a [u8],
    offset_bytes: usize,
    reference_bytes: usize,
    /// Where the table of offsets starts.
    table: usize,
    xml: String,
}

impl<'a> Writer<'a> {
    /// `count` items of `size` bytes each.
    fn slice(&self, start: usize, count: usize, size: usize) -> Option<&'a [u8]> {
        self.bytes.get(start..)?.get(..count.checked_mul(size)?)
    }

    /// The length that the object at `start` states, and where its content begins.
    fn length(&self, start: usize) -> Option<(usize, usize)> {
        match self.bytes.get(start)? & 0xf {
            0xf => {
                let size = 1 << (self.bytes.get(start + 1)? & 0x3);
                Some((number(self.slice(start + 2, 1, size)?), start + 2 + size))
            }
            short => Some((short.into(), start + 1)),
        }
    }

    /// Writes the object at `index` of the table. If it is text, it gets `text_tag`.
    fn write(&mut self, index: usize, text_tag: &str, depth: usize) -> Option<()> {
        if depth > MAX_NESTING || self.xml.len() > MAX_GROWTH * self.bytes.len() {
            return None;
        }
        let place = self
            .table
            .checked_add(index.checked_mul(self.offset_bytes)?)?;
        let start = number(self.slice(place, 1, self.offset_bytes)?);
        let marker = *self.bytes.get(start)?;
        let (tag, text) = match marker {
            0x08 => ("false", String::new()),
            0x09 => ("true", String::new()),
            // Only the eight-byte form has a sign.
            0x10..=0x13 => (
                "integer",
                (number(self.slice(start + 1, 1, 1 << (marker & 3))?) as i64).to_string(),
            ),
            0x22 => (
                "real",
                f32::from_be_bytes(*self.slice(start + 1, 1, 4)?.first_chunk()?).to_string(),
            ),
            0x23 => (
                "real",
                f64::from_be_bytes(*self.slice(start + 1, 1, 8)?.first_chunk()?).to_string(),
            ),
            0x50..=0x5f => {
                let (length, content) = self.length(start)?;
                (
                    text_tag,
                    String::from_utf8_lossy(self.slice(content, length, 1)?).into(),
                )
            }
            0x60..=0x6f => {
                let (length, content) = self.length(start)?;
                let units = self.slice(content, length, 2)?;
                (
                    text_tag,
                    encoding_rs::UTF_16BE
                        .decode_without_bom_handling(units)
                        .0
                        .into(),
                )
            }
            0xa0..=0xaf => return self.write_array(start, depth),
            0xd0..=0xdf => return self.write_dict(start, depth),
            _ => ("data", String::new()),
        };
        self.xml += &format!("<{tag}>{}</{tag}>", xml::escape(&text));
        Some(())
    }

    fn write_array(&mut self, start: usize, depth: usize) -> Option<()> {
        let (length, content) = self.length(start)?;
        self.xml += "<array>";
        for item in self
            .slice(content, length, self.reference_bytes)?
            .chunks(self.reference_bytes)
        {
            self.write(number(item), "string", depth + 1)?;
        }
        self.xml += "</array>";
        Some(())
    }

    /// All of its keys come first, and then all of its values.
    fn write_dict(&mut self, start: usize, depth: usize) -> Option<()> {
        let (length, content) = self.length(start)?;
        let size = self.reference_bytes;
        let (keys, values) = self
            .slice(content, length, 2 * size)?
            .split_at(length * size);
        self.xml += "<dict>";
        for (key, value) in keys.chunks(size).zip(values.chunks(size)) {
            self.write(number(key), "key", depth + 1)?;
            self.write(number(value), "string", depth + 1)?;
        }
        self.xml += "</dict>";
        Some(())
    }
}
