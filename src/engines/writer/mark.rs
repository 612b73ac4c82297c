//! How a later export tells our values in an engine's file from the user's.
//!
//! Beside each part that we write goes a mark: a summary of its values, and of the art that they
//! were for. A part that still matches its mark is ours to replace. Any other was changed by hand.
//!
//! Editors round numbers when they save, so no hash of the text would do. The mark has a hash of the
//! words, and a weighted sum of the numbers, which is compared with some slack.

use itertools::Itertools;

use crate::files::checksum;
use crate::files::text::finite_number;
use crate::format::number;
use crate::hitboxes::fingerprint;
use crate::source::Frame;

/// What marks are called, in every format.
pub(crate) const MARK: &str = "spritebounds";
/// Editors keep at least six digits, so a sum is off by less than this share of its numbers' size.
const RELATIVE_SLACK: f64 = 2e-5;
const ABSOLUTE_SLACK: f64 = 0.002;

/// What the user wants done with a hand-made part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Intent {
    #[default]
    Keep,
    /// Keep it, and take it to suit the art as it is now.
    Accept,
    /// Give it up.
    Refit,
}

/// How a part of a file stands, from the least that needs saying to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    /// It has the values that we would write.
    Current,
    /// It is ours, and is to be written again.
    Stale,
    /// It was hand-made, and is to be written all the same.
    GivenUp,
    HandMade,
    /// It is hand-made, and its art or its fit has changed since.
    InDoubt,
}

impl State {
    pub(crate) fn is_written(self) -> bool {
        matches!(self, Self::Stale | Self::GivenUp)
    }
}

/// One part of a file. Values are any text, of which only the words and the numbers count.
pub(crate) struct Part<'a> {
    /// As the file has them.
    pub(crate) found: &'a str,
    pub(crate) mark: Option<&'a str>,
    /// As we would write them now.
    pub(crate) fresh: &'a str,
    /// From [`art_summary`].
    pub(crate) art: &'a str,
}

impl Part<'_> {
    /// How it stands, and the mark that it is to have.
    pub(crate) fn judge(&self, intent: Intent) -> (State, String) {
        let old = self.mark.unwrap_or_default();
        let old_art = old.splitn(3, ' ').nth(2).unwrap_or(self.art);
        let is_unchanged = is_mark_of(old, self.fresh);
        let state = if are_alike(self.found, self.fresh) {
            State::Current
        } else if is_mark_of(old, self.found) || (self.mark.is_none() && self.found.is_empty()) {
            State::Stale
        } else if intent == Intent::Refit {
            State::GivenUp
        } else if intent == Intent::Accept
            || self.mark.is_none()
            || (is_unchanged && old_art == self.art)
        {
            State::HandMade
        } else {
            State::InDoubt
        };
        // New colours alone are no reason to touch a file.
        let has_same_outline = old_art.split('/').next() == self.art.split('/').next();
        let keeps_mark = state == State::InDoubt
            || (state == State::Current && is_unchanged && has_same_outline);
        match keeps_mark {
            true => (state, old.into()),
            false => (state, mark_of(self.fresh, self.art)),
        }
    }
}

/// A hash of the solid pixels of `frames`. Tiles that are solid all over differ only in their
/// colours, so a hash of those follows a slash.
pub(crate) fn art_summary<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> String {
    let mut outlines = String::new();
    let mut colors = String::new();
    for frame in frames {
        outlines += &fingerprint(&frame.mask);
        if let Some(hash) = frame.color_hash.filter(|_| frame.is_full()) {
            colors += &hash.to_string();
        }
    }
    let texts = [outlines, colors]
        .into_iter()
        .filter(|text| !text.is_empty());
    texts.map(|text| short_hash(&text)).join("/")
}

/// The art that a mark was written for.
pub(crate) fn art_in(mark: &str) -> Option<&str> {
    mark.split(' ').nth(2)
}

/// For a part of a file that has no marks: the mark that it would have been given. `as_before` has
/// the values that the last update wrote.
pub(crate) fn former_mark(
    found: &str,
    is_untouched: bool,
    as_before: impl FnOnce() -> Option<String>,
) -> Option<String> {
    if is_untouched {
        return Some(mark_of(found, ""));
    }
    let written = as_before().filter(|_| !found.is_empty())?;
    Some(mark_of(&written, ""))
}

/// Without `art`, the mark suits any.
pub(crate) fn mark_of(values: &str, art: &str) -> String {
    let Summary { words, sum, .. } = Summary::of(values);
    format!("{words} {} {art}", number(sum, 4))
        .trim_end()
        .into()
}

pub(crate) fn are_alike(a: &str, b: &str) -> bool {
    a == b || is_mark_of(&mark_of(a, ""), b)
}

pub(crate) fn is_mark_of(mark: &str, values: &str) -> bool {
    let summary = Summary::of(values);
    let mut fields = mark.split(' ');
    let has_same_words = fields.next() == Some(&summary.words);
    let sum = fields.next().and_then(|sum| sum.parse::<f64>().ok());
    has_same_words && sum.is_some_and(|sum| (sum - summary.sum).abs() <= summary.slack)
}

struct Summary {
    words: String,
    sum: f64,
    slack: f64,
}

impl Summary {
    fn of(values: &str) -> Self {
        const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

        let mut words = String::new();
        let mut sum = 0.0;
        let mut sum_of_squares = 0.0;
        let mut weight = 0.0_f64;
        let tokens =
            values.split(|letter: char| !letter.is_alphanumeric() && !".-_".contains(letter));
        for token in tokens.filter(|token| !token.is_empty()) {
            match finite_number(token) {
                Some(number) => {
                    // No two weights are alike, so swapped numbers change the sum.
                    weight = (weight + GOLDEN_RATIO).fract();
                    sum += (1.0 + weight) * number;
                    sum_of_squares += number * number;
                    words.push('#');
                }
                None => words += token,
            }
        }
        Self {
            words: short_hash(&words),
            sum,
            slack: ABSOLUTE_SLACK + RELATIVE_SLACK * sum_of_squares.sqrt(),
        }
    }
}

/// Stored files depend on it.
fn short_hash(text: &str) -> String {
    checksum::hash(text.bytes())[8..].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editors_rounding_is_no_edit_and_a_nudge_is() {
        let ours = "points Vector2(23.66099, -6.82074, 120.0)";
        assert!(are_alike(ours, "points Vector2( 23.661, -6.82074, 120 )"));
        assert!(!are_alike(ours, "points Vector2(23.7, -6.82074, 120)"));
        assert!(!are_alike(ours, "points Vector2(-6.82074, 23.66099, 120)"));
        assert!(!are_alike("radius 4", "height 4"));
    }
}
