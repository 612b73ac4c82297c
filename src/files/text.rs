//! Text in whatever encoding it was saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::limits::MAX_TEXT_BYTES;

pub(crate) fn read(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::reading(path, cause);
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    read_from(file, length, path)
}

/// Reads and decodes all of `reader`. `length` is a hint, and may be 0. `path` is for messages.
pub(crate) fn read_from(reader: impl Read, length: u64, path: &Path) -> Result<String> {
    check_length(length, path)?;
    let mut bytes = Vec::new();
    if bytes.try_reserve_exact(length as usize).is_err() {
        return Err(Error::reading(path, std::io::ErrorKind::OutOfMemory.into()));
    }
    // A pipe has no length, so the limit is checked again on what it gives.
    let mut limited = reader.take(MAX_TEXT_BYTES + 1);
    limited
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::reading(path, cause))?;
    check_length(bytes.len() as u64, path)?;

    Ok(match String::from_utf8(bytes) {
        // The usual case needs no copy.
        Ok(text) if encoding(text.as_bytes()) == (UTF_8, 0) => text,
        Ok(text) => decode(text.as_bytes()).into_owned(),
        Err(other) => decode(other.as_bytes()).into_owned(),
    })
}

fn check_length(length: u64, path: &Path) -> Result<()> {
    if length > MAX_TEXT_BYTES {
        let cause = format!("the file is past the limit of {MAX_TEXT_BYTES} bytes of text");
        return Err(Error::limit(cause).with_fix("split it").in_file(path));
    }
    Ok(())
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = encoding(bytes);
    encoding.decode_without_bom_handling(&bytes[mark..]).0
}

/// The encoding, and the length of its byte order mark.
fn encoding(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        // Every format starts in ASCII, where UTF-16 has a zero in every other byte.
        [1..=255, 0, _, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, ..] => (UTF_16BE, 0),
        _ if std::str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        // Spreadsheets on Windows save in this code page.
        _ => (declared_encoding(bytes).unwrap_or(WINDOWS_1252), 0),
    })
}

/// What an XML declaration names, unless that is Unicode, which the bytes have ruled out.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]);
    let declaration = head.strip_prefix("<?xml")?;
    let (_, value) = declaration.split_once("encoding")?;
    let label = value.split(['"', '\'']).nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|found| found.output_encoding() != UTF_8)
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    let count = |end: u8| before.iter().filter(|&&byte| byte == end).count();
    // Lines may end in either of these, or in both.
    1 + count(b'\n').max(count(b'\r'))
}

/// Gives the lines of offsets that only ever rise, in one pass over the text.
pub(crate) struct LineCounter<'a> {
    text: &'a [u8],
    line_end: u8,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub(crate) fn new(text: &'a str, first_line: usize, line_end: u8) -> Self {
        Self {
            text: text.as_bytes(),
            line_end,
            offset: 0,
            line: first_line,
        }
    }

    pub(crate) fn line_at(&mut self, offset: usize) -> usize {
        let passed = &self.text[self.offset..offset];
        self.line += passed.iter().filter(|&&byte| byte == self.line_end).count();
        self.offset = offset;
        self.line
    }
}

/// The number in `text`, unless it is infinite or NaN, which `parse` would accept.
pub(crate) fn finite_number(text: &str) -> Option<f64> {
    let number: f64 = text.trim().parse().ok()?;
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_are_told_apart_without_a_mark() {
        assert_eq!(decode("é,x".as_bytes()), "é,x");
        assert_eq!(decode(b"\xe9,x"), "é,x");
        assert_eq!(decode(b"\xe9\0,\0x\0"), "é,x");
        assert_eq!(decode(b"\0\xe9\0,\0x"), "é,x");
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        for text in ["a\nb\nc", "a\r\nb\r\nc", "a\rb\rc"] {
            assert_eq!(line_at(text, text.len() - 1), 3);
        }
    }
}
