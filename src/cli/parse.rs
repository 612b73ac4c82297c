//! Parsers for the values of flags. An error is the advice that clap shows after the bad value.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::{Rect, ShapeKind};

type Parsed<T> = Result<T, &'static str>;

/// In px. A crop must be able to span a whole scene, which is 16,000,000 wide.
const MAX_CROP_NUMBER: f64 = 2e7;

/// A parser that takes one of these words; in any case, if the flag sets `ignore_case`.
pub fn choice<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices = Vec::from_iter(choices);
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
    choice(kinds.chain([(other, None)]))
}

/// The kinds that a `--shapes` list means, cheapest first. `None` in the list is "all".
pub fn kinds(listed: &[Option<ShapeKind>]) -> Vec<ShapeKind> {
    let is_listed = |&kind: &ShapeKind| listed.contains(&None) || listed.contains(&Some(kind));
    ShapeKind::ALL.iter().copied().filter(is_listed).collect()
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
