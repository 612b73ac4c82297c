//! Numbers as people and spreadsheets write them.
//!
//! `1,234` is a thousand and more in one country, and barely more than one in another. Such a
//! number is read as a fraction if the rest of its file uses that decimal mark, and is refused
//! otherwise.

use crate::error::{Error, Result};

/// Which of `.` and `,` a file puts before fractions, going by its unmistakable numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

/// The mark that `text` can only be using for a fraction, if any.
pub(super) fn decimal_mark(text: &str) -> Option<DecimalMark> {
    let mark = text.chars().rfind(|letter| matches!(letter, '.' | ','))?;
    let is_unmistakable = text.matches(mark).count() == 1
        && !could_be_thousands(text)
        && parse(text, || DecimalMark::Point).is_ok();
    is_unmistakable.then_some(if mark == '.' {
        DecimalMark::Point
    } else {
        DecimalMark::Comma
    })
}

/// As `1,234` and `1.234` could.
fn could_be_thousands(text: &str) -> bool {
    text.matches(['.', ',']).count() == 1
        && is_grouped(text.trim_start_matches(['-', '+', '−']), &['.', ','])
}

/// Whether `digits` are in groups of three, as in `1 234 567`.
fn is_grouped(digits: &str, separators: &[char]) -> bool {
    let mut groups = digits.split(separators);
    let starts_well = groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    starts_well
        && groups.all(|group| group.len() == 3)
        && digits
            .chars()
            .all(|letter| letter.is_ascii_digit() || separators.contains(&letter))
}

/// A finite number. `file_mark` is asked only when the text alone leaves its meaning open.
pub(super) fn parse(text: &str, file_mark: impl FnOnce() -> DecimalMark) -> Result<f64> {
    let own_mark = if text.contains(',') {
        DecimalMark::Comma
    } else {
        DecimalMark::Point
    };
    if could_be_thousands(text) && own_mark != file_mark() {
        let whole = text.replace(['.', ','], "");
        return Err(
            Error::invalid(format!("\"{text}\" could be a fraction or {whole}"))
                .with_fix("drop the separator, or add a 0 to the fraction"),
        );
    }
    match text
        .parse::<f64>()
        .ok()
        .or_else(|| normalise(text)?.parse().ok())
    {
        Some(number) if number.is_finite() => Ok(number),
        Some(_) => Err(Error::invalid(format!("\"{text}\" is not finite"))
            .with_fix("write an ordinary number")),
        None => Err(Error::invalid(format!("\"{text}\" is no number"))
            .with_fix("write one such as 12 or -3.5")),
    }
}

/// Without a typographic minus, grouped thousands or a decimal comma.
fn normalise(text: &str) -> Option<String> {
    const GROUPERS: [char; 7] = ['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}'];
    let (sign, unsigned) = match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    // The last point or comma is the decimal mark, unless it comes twice and so parts thousands.
    let mark = unsigned
        .chars()
        .rfind(|letter| matches!(letter, '.' | ','))
        .filter(|&mark| unsigned.matches(mark).count() == 1);
    let (whole, fraction) = mark
        .and_then(|mark| unsigned.split_once(mark))
        .unwrap_or((unsigned, "0"));
    let is_whole_number =
        whole.bytes().all(|byte| byte.is_ascii_digit()) || is_grouped(whole, &GROUPERS);
    (is_whole_number && unsigned.contains(|letter: char| letter.is_ascii_digit()))
        .then(|| format!("{sign}{}.{fraction}", whole.replace(GROUPERS, "")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_only_if_it_has_one_meaning() {
        let read = |text: &str, mark: DecimalMark| parse(text, || mark).ok();
        assert_eq!(read("−1.234,5", DecimalMark::Point), Some(-1234.5));
        assert_eq!(read("1 234 567", DecimalMark::Point), Some(1_234_567.0));
        assert_eq!(read("1,234", DecimalMark::Comma), Some(1.234));
        assert_eq!(read("1,234", DecimalMark::Point), None);
        assert_eq!(read("inf", DecimalMark::Point), None);
    }
}
