//! Text in whatever encoding it was saved.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};
use crate::limits::MAX_TEXT_BYTES;

pub(crate) fn read(path: &Path) -> Result<String> {
    let unreadable = |cause| Error::reading(path, &cause);
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    read_from(file, length, path)
}

/// `length` is a hint, and may be 0.
pub(crate) fn read_from(reader: impl Read, length: u64, path: &Path) -> Result<String> {
    let too_long = || {
        Error::limit(format!(
            "the file is past the limit of {MAX_TEXT_BYTES} bytes of text; split it"
        ))
        .in_file(path)
    };
    if length > MAX_TEXT_BYTES {
        return Err(too_long());
    }
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(length as usize)
        .map_err(|_| Error::reading(path, &std::io::ErrorKind::OutOfMemory.into()))?;
    reader
        .take(MAX_TEXT_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::reading(path, &cause))?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(too_long());
    }
    Ok(match String::from_utf8(bytes) {
        Ok(text) if encoding(text.as_bytes()) == (UTF_8, 0) => text,
        Ok(text) => decode(text.as_bytes()).into_owned(),
        Err(other) => decode(other.as_bytes()).into_owned(),
    })
}

pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = encoding(bytes);
    encoding.decode_without_bom_handling(&bytes[mark..]).0
}

/// The encoding, and the length of its byte order mark.
fn encoding(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        [1..=255, 0, _, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, ..] => (UTF_16BE, 0),
        _ if std::str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (declared_encoding(bytes).unwrap_or(WINDOWS_1252), 0),
    })
}

/// What an XML declaration names, unless that is Unicode, which the bytes have ruled out.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]);
    let label = head
        .strip_prefix("<?xml")?
        .split_once("encoding")?
        .1
        .split(['"', '\''])
        .nth(1)?;
    Encoding::for_label(label.as_bytes()).filter(|found| found.output_encoding() != UTF_8)
}

/// The line, counted from 1, that holds the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset.min(text.len())];
    let count = |end: u8| before.iter().filter(|&&byte| byte == end).count();
    1 + count(b'\n').max(count(b'\r'))
}
