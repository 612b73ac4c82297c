//! A checksum within a text file that tells whether `export` wrote it and nobody has edited it
//! since.

use std::hash::Hasher;

const MARK: &str = "spritebounds:";
const DIGITS: usize = 16;

/// What a file holds where its checksum goes, until it is signed.
pub(crate) const BLANK: &str = "spritebounds:0000000000000000";

/// FNV-1a. Stored files depend on it, so it must never change.
pub(crate) fn hash(bytes: impl IntoIterator<Item = u8>) -> String {
    let mut hasher = fnv::FnvHasher::default();
    for byte in bytes {
        hasher.write_u8(byte);
    }
    format!("{:016x}", hasher.finish())
}

/// Where the first checksum's digits are.
pub(crate) fn digits(text: &str) -> Option<std::ops::Range<usize>> {
    let is_hex = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let starts = text.match_indices(MARK).map(|(at, _)| at + MARK.len());
    let mut ranges = starts.map(|start| start..start + DIGITS);
    ranges.find(|range| text.get(range.clone()).is_some_and(is_hex))
}

/// Fills in the first checksum. Carriage returns are left out of the sum, since version control may
/// add them.
pub(crate) fn sign(mut text: String) -> String {
    if let Some(digits) = digits(&text) {
        let others = text[..digits.start]
            .bytes()
            .chain(text[digits.end..].bytes());
        text.replace_range(digits, &hash(others.filter(|&byte| byte != b'\r')));
    }
    text
}

/// Whether the text has a checksum, right or wrong.
pub(crate) fn is_present(text: &str) -> bool {
    digits(text).is_some()
}

pub(crate) fn without_its_line(text: &str) -> String {
    let lines = text.split_inclusive('\n');
    lines.filter(|line| !is_present(line)).collect()
}

/// Whether an export made this file: it has a checksum, or the marks of a scene or a tileset.
pub(crate) fn is_export(text: &str) -> bool {
    let marks = [
        "metadata/sprite_name = ",
        "\"sprite_name\": ",
        "metadata/source_ids = ",
        "<property name=\"spritebounds\"",
    ];
    is_present(text) || marks.iter().any(|mark| text.contains(mark))
}

/// Whether the text is as it was when it was signed.
pub(crate) fn is_intact(text: &str) -> bool {
    is_present(text) && sign(text.into()) == text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_breaks_the_checksum_and_a_change_of_line_ends_does_not() {
        let signed = sign(format!("one\n{BLANK}\ntwo\n"));
        assert!(is_intact(&signed.replace('\n', "\r\n")));

        let edited = signed.replace("two", "too");
        assert!(is_present(&edited));
        assert!(!is_intact(&edited));
    }
}
