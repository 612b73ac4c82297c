//! Text in whatever encoding it was saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::error::{Context, Error, Result};
use crate::limits::MAX_TEXT_BYTES;
use crate::memory::check_available;

pub(crate) fn read(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::reading(path, cause);
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    read_from(file, length, path)
}

/// Reads and decodes all of `reader`. `length` is a hint, and may be 0. `path` is for messages.
pub(crate) fn read_from(reader: impl Read, length: u64, path: &Path) -> Result<String> {
    check_length(length, path)?;
    // The bytes, and the text that they come to.
    check_available(2 * length).in_file(path)?;
    let mut bytes = Vec::with_capacity(length as usize);
    // A pipe has no length, so the limit is checked again on what it gives.
    let mut limited = reader.take(MAX_TEXT_BYTES + 1);
    limited
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::reading(path, cause))?;
    check_length(bytes.len() as u64, path)?;

    let text = decode(&bytes);
    if text.chars().take(2).any(|letter| letter == '\0') {
        let cause = "this is no text, or is UTF-16 without a byte order mark";
        return Err(Error::invalid(cause)
            .with_fix("save it as UTF-8")
            .in_file(path));
    }
    Ok(text.into_owned())
}

fn check_length(length: u64, path: &Path) -> Result<()> {
    if length > MAX_TEXT_BYTES {
        let cause = format!("the file is past the limit of {MAX_TEXT_BYTES} bytes of text");
        return Err(Error::limit(cause).with_fix("split it").in_file(path));
    }
    Ok(())
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    /// The detector reads only some MB a second, and needs no more than this.
    const SAMPLE_BYTES: usize = 1 << 16;

    let end = bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    // Among encodings that fit equally well, a western domain makes it prefer Windows-1252.
    detector
        .guess(Some(b"fr"), Utf8Detection::Allow)
        .decode(bytes)
        .0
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
    fn text_is_read_as_editors_and_spreadsheets_save_it() {
        assert_eq!(decode("é,x".as_bytes()), "é,x");
        assert_eq!(decode(b"\xff\xfe\xe9\0,\0x\0"), "é,x");
        for name in ["niño", "flèche", "café", "Bär", "søl", "pão", "così", "été"] {
            let text = format!("file,x,y\n{name}.png,1,2\n");
            assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(&text).0), text);
        }
    }

    #[test]
    fn a_long_text_is_read_whole_wherever_its_sample_ends() {
        for lead in ["", "é", &"x".repeat(100_000)] {
            let text = lead.to_string() + &"café €\n".repeat(20_000);
            assert!(decode(text.as_bytes()) == text);
            assert!(decode(&encoding_rs::WINDOWS_1252.encode(&text).0) == text);
        }
    }

    #[test]
    fn utf_16_without_a_mark_is_named_as_the_cause() {
        for bytes in [b"x\0,\0y\0", b"\0x\0,\0y"] {
            let error = read_from(&bytes[..], 0, Path::new("scene.csv")).unwrap_err();
            assert!(error.message().contains("UTF-16"), "{error}");
        }
    }

    #[test]
    fn every_kind_of_line_end_counts_once() {
        for text in ["a\nb\nc", "a\r\nb\r\nc", "a\rb\rc"] {
            assert_eq!(line_at(text, text.len() - 1), 3);
        }
    }
}
