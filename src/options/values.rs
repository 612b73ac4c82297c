//! Reads the values of options.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;

use super::choices::{Slicing, Span};
use crate::error::{Error, Result, unknown_name};
use crate::files::text::finite_number;
use crate::fit::Thickness;
use crate::geometry::{Point, ShapeKind};
use crate::mask::Threshold;

/// The error for `text` that is no `noun`.
pub(crate) fn refusal(text: &str, noun: &str, fix: &str) -> Error {
    Error::invalid(format!("\"{text}\" is no {noun}")).with_fix(fix)
}

/// The one of `all` that has the name `text`.
pub(crate) fn choice<T: Copy>(text: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let found = all.iter().copied().find(|&each| name(each) == text);
    let names = || all.iter().copied().map(name).collect_vec();
    found.ok_or_else(|| unknown_name("value", text, &names()))
}

pub(crate) fn kind_or_auto(text: &str) -> Result<Option<ShapeKind>> {
    match text {
        "auto" => Ok(None),
        _ => choice(text, ShapeKind::ALL, ShapeKind::name).map(Some),
    }
}

pub(crate) fn thickness(text: &str) -> Result<Thickness> {
    Thickness::new(distance(text)?)
}

pub(crate) fn threshold(text: &str) -> Result<Threshold> {
    match text.parse() {
        Ok(alpha @ 1..) => Ok(Threshold::Alpha(alpha)),
        _ if text == "auto" => Ok(Threshold::Auto),
        _ => Err(refusal(
            text,
            "threshold",
            "give an alpha from 1 to 255, or auto",
        )),
    }
}

/// A cell's size, `auto` or `none`.
pub(crate) fn grid(text: &str) -> Result<Slicing> {
    match text.to_lowercase().as_str() {
        "auto" => Ok(Slicing::Auto),
        "none" => Ok(Slicing::Whole),
        "slices" => Ok(Slicing::Slices),
        _ => pair(text).map(Slicing::Grid),
    }
}

/// Reads `16x24`, or `16` for both, as flags and scene files write sizes.
pub(crate) fn pair(text: &str) -> Result<[u32; 2]> {
    let (x, y) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    // Spreadsheets write 16 as 16.0.
    let whole = |part: &str| {
        let value: f64 = part.trim().parse().ok()?;
        let truncated = value as u32;
        (f64::from(truncated) == value).then_some(truncated)
    };
    let pair = whole(x).zip(whole(y)).map(|(x, y)| [x, y]);
    pair.ok_or_else(|| refusal(text, "size", "write whole numbers, such as 16 or 16x24"))
}

pub(crate) fn name(text: &str) -> Result<String> {
    match text {
        "" => Err(refusal(text, "name", "give one, such as hero")),
        _ => Ok(text.into()),
    }
}

pub(crate) fn whole<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    let noun = format!("whole number from {} to {}", range.start(), range.end());
    number.ok_or_else(|| refusal(text, &noun, "give one that is"))
}

pub(crate) fn share(text: &str) -> Result<f64> {
    let share = text.parse().ok().filter(|own| (0.0..=1.0).contains(own));
    share.ok_or_else(|| refusal(text, "share", "give a number from 0 to 1, such as 0.1"))
}

pub(crate) fn distance(text: &str) -> Result<f64> {
    let px = finite_number(text).filter(|&px| px >= 0.0);
    px.ok_or_else(|| refusal(text, "distance", "give a distance in px, such as 2.5"))
}

pub(crate) fn parse_color(text: &str) -> Result<[u8; 3]> {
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

pub(crate) fn pixel_count(text: &str) -> Result<u64> {
    let from_size = || pair(text).ok().map(|[w, h]| u64::from(w) * u64::from(h));
    let count = text.parse().ok().or_else(from_size).filter(|&own| own > 0);
    let fix = "give a number of pixels, or a size such as 20000x20000";
    count.ok_or_else(|| refusal(text, "limit", fix))
}

/// `NAME=FROM-TO`.
pub(crate) fn span(text: &str) -> Result<Span> {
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
pub(crate) fn parse_origin(text: &str) -> Result<Point> {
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

/// Frames a second.
pub(super) fn rate(text: &str) -> Result<f64> {
    let rate = finite_number(text).filter(|rate| (0.01..=1000.0).contains(rate));
    rate.ok_or_else(|| Error::invalid("a frame rate is a number from 0.01 to 1000, such as 12"))
}
