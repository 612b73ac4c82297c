//! Parsers for the values of flags. An error is the advice that clap shows after the bad value.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spritebounds::{Rect, ShapeKind, Span, parse_pair};

type Parsed<T> = Result<T, &'static str>;

/// `None` is "auto". The alias keeps clap from taking the flag to be optional.
pub type KindOrAuto = Option<ShapeKind>;
/// The same for a threshold.
pub type AlphaOrAuto = Option<u8>;
/// In px. A crop must be able to span a whole scene, which is 16,000,000 wide.
const MAX_CROP_NUMBER: f64 = 2e7;

/// A parser that takes one of these words; in any case, if the flag sets `ignore_case`.
pub fn choice<T: Clone + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let words = PossibleValuesParser::new(choices.iter().map(|&(word, _)| word));
    words.map(move |typed| {
        // Clap has already refused any other word.
        let chosen = choices
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(&typed));
        let (_, value) = chosen.unwrap_or(&choices[0]);
        value.clone()
    })
}

/// A parser for a kind of shape, or for the word `other`, which gives `None`.
pub fn shape_or(other: &'static str) -> impl TypedValueParser<Value = Option<ShapeKind>> {
    let kinds = ShapeKind::ALL.iter().map(|&kind| (kind.name(), Some(kind)));
    choice(kinds.chain([(other, None)]).collect())
}

/// The kinds that a `--shapes` list means, cheapest first. `None` in the list is "all".
pub fn kinds(listed: &[Option<ShapeKind>]) -> Vec<ShapeKind> {
    let is_listed = |&kind: &ShapeKind| listed.contains(&None) || listed.contains(&Some(kind));
    ShapeKind::ALL.iter().copied().filter(is_listed).collect()
}

pub fn threshold(text: &str) -> Parsed<AlphaOrAuto> {
    match text.parse() {
        Ok(alpha @ 1..) => Ok(Some(alpha)),
        _ if text == "auto" => Ok(None),
        _ => Err("give an alpha from 1 to 255, or auto"),
    }
}
pub fn share(text: &str) -> Parsed<f64> {
    match text.parse() {
        Ok(share @ 0.0..=1.0) => Ok(share),
        _ => Err("give a number from 0 to 1, such as 0.1"),
    }
}

pub fn distance(text: &str) -> Parsed<f64> {
    match text.parse() {
        Ok(px @ 0.0..f64::INFINITY) => Ok(px),
        _ => Err("give a distance in px, such as 2.5"),
    }
}

pub fn color(text: &str) -> Parsed<[u8; 3]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_six_digits = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if is_six_digits => Ok([red, green, blue]),
        _ => Err("give six hex digits, such as ff00ff"),
    }
}

pub fn pixel_count(text: &str) -> Parsed<u64> {
    let from_size = || {
        parse_pair(text)
            .ok()
            .map(|[w, h]| u64::from(w) * u64::from(h))
    };
    match text.parse().ok().or_else(from_size) {
        Some(count @ 1..) => Ok(count),
        _ => Err("give a number of pixels, or a size such as 20000x20000"),
    }
}

/// `NAME=FROM-TO`, or `None` for `auto`.
pub fn animation(text: &str) -> Parsed<Option<Span>> {
    if text == "auto" {
        return Ok(None);
    }
    span(text)
        .map(Some)
        .ok_or("give a name and two frame indices, such as walk=0-7, or auto")
}

fn span(text: &str) -> Option<Span> {
    let (name, range) = text.rsplit_once('=').filter(|(name, _)| !name.is_empty())?;
    let (from, to) = range.split_once('-').unwrap_or((range, range));
    Some(Span {
        name: name.into(),
        from: from.trim().parse().ok()?,
        to: to.trim().parse().ok()?,
    })
}

pub fn groups(text: &str) -> Parsed<[String; 2]> {
    let (first, second) = text.split_once(',').unwrap_or_default();
    let groups = [first, second].map(|group| group.trim().to_string());
    if groups.iter().any(String::is_empty) {
        return Err("give two groups, such as player,enemy or coin,coin");
    }
    Ok(groups)
}

pub fn crop(text: &str) -> Parsed<Rect> {
    let number = |part: &str| {
        let number: f64 = part.trim().parse().ok()?;
        (number.abs() <= MAX_CROP_NUMBER).then_some(number)
    };
    let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
    match numbers.as_deref() {
        Some(&[x, y, w, h]) if w > 0.0 && h > 0.0 => Ok(Rect { x, y, w, h }),
        _ => Err("give a corner and a size in px, such as 0,0,640,360"),
    }
}
