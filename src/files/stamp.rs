//! A checksum within a text file that tells whether `export` wrote it and nobody has edited it since.

const MARK: &str = "spritebounds:";
const DIGITS: usize = 16;

/// What a file holds where its stamp goes, until it is sealed.
pub(crate) const BLANK: &str = "spritebounds:0000000000000000";

/// FNV-1a. Stored files depend on it, so it must never change.
pub(crate) fn hash(bytes: impl IntoIterator<Item = u8>) -> String {
    let hash = bytes
        .into_iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
    format!("{hash:016x}")
}

/// Where the first stamp's digits are.
pub(crate) fn digits(text: &str) -> Option<std::ops::Range<usize>> {
    let starts = text.match_indices(MARK).map(|(at, _)| at + MARK.len());
    starts.map(|at| at..at + DIGITS).find(|digits| {
        text.get(digits.clone())
            .is_some_and(|text| text.bytes().all(|byte| byte.is_ascii_hexdigit()))
    })
}

/// Fills in the first stamp. Carriage returns are left out of the sum, since version control may add them.
pub(crate) fn seal(mut text: String) -> String {
    if let Some(digits) = digits(&text) {
        let others = text[..digits.start]
            .bytes()
            .chain(text[digits.end..].bytes());
        text.replace_range(digits, &hash(others.filter(|&byte| byte != b'\r')));
    }
    text
}

pub(crate) fn is_present(text: &str) -> bool {
    digits(text).is_some()
}

pub(crate) fn is_intact(text: &str) -> bool {
    is_present(text) && seal(text.into()) == text
}
