//! Reads the values of settings.

use std::ops::RangeInclusive;

use crate::error::{Error, Result, unknown_name};
use crate::files::text::finite_number;
use crate::geometry::{Point, ShapeKind};
use crate::source::{Span, parse_pair};

/// The error for `text` that is no `noun`.
pub(super) fn refusal(text: &str, noun: &str, fix: &str) -> Error {
    Error::invalid(format!("\"{text}\" is no {noun}")).with_fix(fix)
}

/// The value that goes with the word `text`.
pub(super) fn choice<T>(
    text: &str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T> {
    let mut words = Vec::new();
    for (word, value) in choices {
        if word == text {
            return Ok(value);
        }
        words.push(word);
    }
    Err(unknown_name("value", text, words.into_iter()))
}

pub(super) fn kind_or_auto(text: &str) -> Result<Option<ShapeKind>> {
    let kinds = ShapeKind::ALL.iter().map(|&kind| (kind.name(), Some(kind)));
    choice(text, kinds.chain([("auto", None)]))
}

pub(super) fn name(text: &str) -> Result<String> {
    match text {
        "" => Err(refusal(text, "name", "give one, such as hero")),
        _ => Ok(text.into()),
    }
}

pub(super) fn whole(text: &str, range: RangeInclusive<u32>) -> Result<u32> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        let cause = format!(
            "\"{text}\" is no whole number from {} to {}",
            range.start(),
            range.end()
        );
        Error::invalid(cause).with_fix("give one that is")
    })
}

pub(super) fn share(text: &str) -> Result<f64> {
    match text.parse() {
        Ok(share @ 0.0..=1.0) => Ok(share),
        _ => Err(refusal(
            text,
            "share",
            "give a number from 0 to 1, such as 0.1",
        )),
    }
}

pub(super) fn distance(text: &str) -> Result<f64> {
    match text.parse() {
        Ok(px @ 0.0..f64::INFINITY) => Ok(px),
        _ => Err(refusal(
            text,
            "distance",
            "give a distance in px, such as 2.5",
        )),
    }
}

pub(crate) fn color(text: &str) -> Result<[u8; 3]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_six_digits = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if is_six_digits => Ok([red, green, blue]),
        _ => Err(refusal(
            text,
            "colour",
            "give six hex digits, such as ff00ff",
        )),
    }
}

pub(super) fn pixel_count(text: &str) -> Result<u64> {
    let from_size = || {
        parse_pair(text)
            .ok()
            .map(|[w, h]| u64::from(w) * u64::from(h))
    };
    match text.parse().ok().or_else(from_size) {
        Some(count @ 1..) => Ok(count),
        _ => Err(refusal(
            text,
            "limit",
            "give a number of pixels, or a size such as 20000x20000",
        )),
    }
}

/// `NAME=FROM-TO`.
pub(super) fn span(text: &str) -> Result<Span> {
    let read = || {
        let (name, range) = text.rsplit_once('=').filter(|(name, _)| !name.is_empty())?;
        let (from, to) = range.split_once('-').unwrap_or((range, range));
        Some(Span {
            name: name.into(),
            from: from.trim().parse().ok()?,
            to: to.trim().parse().ok()?,
        })
    };
    let fix = "give a name and two frame indices, such as walk=0-7, or auto";
    read().ok_or_else(|| refusal(text, "animation", fix))
}

/// Reads an origin: `center`, `top-left`, or `FX,FY` as fractions of the canvas.
pub fn parse_origin(text: &str) -> Result<Point> {
    let word = text.replace(|letter: char| !letter.is_alphanumeric(), "");
    let origin = match word.to_lowercase().as_str() {
        "center" | "centre" => Some(Point::new(0.5, 0.5)),
        "topleft" => Some(Point::default()),
        _ => text
            .split_once(',')
            .and_then(|(x, y)| Some(Point::new(finite_number(x)?, finite_number(y)?))),
    };
    let fix = "write center, or fractions of the canvas such as 0.5,1";
    origin.ok_or_else(|| refusal(text, "origin", fix))
}
