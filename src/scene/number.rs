//! Numbers as people and spreadsheets write them.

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
    let sure = text.matches(mark).count() == 1
        && !could_be_thousands(text)
        && parse(text, || DecimalMark::Point).is_ok();
    sure.then_some(if mark == '.' {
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

fn is_grouped(digits: &str, separators: &[char]) -> bool {
    let mut groups = digits.split(separators);
    let leads = groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    leads
        && groups.all(|group| group.len() == 3)
        && digits
            .chars()
            .all(|letter| letter.is_ascii_digit() || separators.contains(&letter))
}

/// A finite number. `file_mark` is asked only when the text alone leaves its meaning open.
pub(super) fn parse(text: &str, file_mark: impl FnOnce() -> DecimalMark) -> Result<f64> {
    if could_be_thousands(text) && text.contains(',') != (file_mark() == DecimalMark::Comma) {
        let whole = text.replace(['.', ','], "");
        return Err(Error::invalid(format!(
            "\"{text}\" could be a fraction or {whole}; drop the separator, or add a 0 to the fraction"
        )));
    }
    match text
        .parse::<f64>()
        .ok()
        .or_else(|| plain(text)?.parse().ok())
    {
        Some(number) if number.is_finite() => Ok(number),
        Some(_) => Err(Error::invalid(format!(
            "\"{text}\" is not finite; write an ordinary number"
        ))),
        None => Err(Error::invalid(format!(
            "\"{text}\" is no number; write one such as 12 or -3.5"
        ))),
    }
}

/// Without a typographic minus, grouped thousands or a decimal comma.
fn plain(text: &str) -> Option<String> {
    const GROUPERS: [char; 7] = ['.', ',', ' ', '\'', '’', '\u{a0}', '\u{202f}'];
    let (sign, unsigned) = text
        .strip_prefix(['-', '−'])
        .map_or(("", text.strip_prefix('+').unwrap_or(text)), |rest| {
            ("-", rest)
        });
    let mark = unsigned
        .chars()
        .rfind(|letter| matches!(letter, '.' | ','))
        .filter(|&mark| unsigned.matches(mark).count() == 1);
    let (whole, fraction) = mark
        .and_then(|mark| unsigned.split_once(mark))
        .unwrap_or((unsigned, "0"));
    let sound = whole.bytes().all(|byte| byte.is_ascii_digit()) || is_grouped(whole, &GROUPERS);
    (sound && unsigned.contains(|letter: char| letter.is_ascii_digit()))
        .then(|| format!("{sign}{}.{fraction}", whole.replace(GROUPERS, "")))
}
