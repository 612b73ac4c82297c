//! Fonts, and how text looks.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};
use std::ops::Range;
use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};

use super::theme;
use super::theme::Color;

static REGULAR: LazyLock<Option<FontRef>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).ok());
static BOLD: LazyLock<Option<FontRef>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::bold()).ok());

/// No picture has room for more letters on a line.
const MAX_LETTERS: usize = 200;
/// With room for fewer letters than this, only the end of a name is kept.
const MIN_LETTERS_FOR_BOTH_ENDS: usize = 8;

/// How text looks. `size` is the height of a line, in px.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) size: f64,
    pub(super) color: Color,
    pub(super) bold: bool,
}

impl Style {
    pub(super) const TITLE: Self = Self {
        size: 20.0,
        color: theme::TEXT,
        bold: true,
    };
    pub(super) const BODY: Self = Self {
        size: 16.0,
        color: theme::TEXT,
        bold: false,
    };
    pub(super) const NOTE: Self = Self {
        size: 14.0,
        color: theme::MUTED,
        bold: false,
    };

    pub(super) const BOLD: Self = Self {
        bold: true,
        ..Self::BODY
    };

    pub(super) fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub(super) fn sized(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// The fonts are built in, so this is never `None`.
    pub(super) fn font(&self) -> Option<&'static FontRef<'static>> {
        if self.bold {
            BOLD.as_ref()
        } else {
            REGULAR.as_ref()
        }
    }

    pub(super) fn width(&self, text: &str) -> f64 {
        let Some(font) = self.font().map(|font| font.as_scaled(self.size as f32)) else {
            return 0.0;
        };
        text.chars()
            .map(|letter| f64::from(font.h_advance(font.glyph_id(letter))))
            .sum::<f64>()
            .ceil()
    }

    /// `text` within `room`. It loses its middle, since names tend to differ at their ends.
    pub(super) fn shortened(&self, text: &str, room: f64) -> String {
        let letters: Vec<char> = text
            .chars()
            .map(|letter| if letter.is_control() { ' ' } else { letter })
            .collect();
        let keeping = |kept: usize| -> String {
            if kept == letters.len() {
                return letters.iter().collect();
            }
            let head = if kept < MIN_LETTERS_FOR_BOTH_ENDS {
                0
            } else {
                kept * 2 / 5
            };
            let tail_start = letters.len() - (kept - head);
            letters[..head]
                .iter()
                .chain(&['…'])
                .chain(&letters[tail_start..])
                .collect()
        };
        let mut longest_first = (0..=letters.len().min(MAX_LETTERS)).rev().map(keeping);
        longest_first
            .find(|short| self.width(short) <= room)
            .unwrap_or_default()
    }
}

/// The names in one picture, which must still tell their owners apart when they are shortened.
pub(super) struct Names(BTreeSet<String>);

impl Names {
    pub(super) fn of(names: impl Iterator<Item = String>) -> Self {
        Self(names.collect())
    }

    /// `name` within `room`. It keeps the letters round where it first differs from the name most like it.
    pub(super) fn shortened(&self, name: &str, style: Style, room: f64) -> String {
        let before = self
            .0
            .range::<str, _>((Unbounded, Excluded(name)))
            .next_back();
        let after = self.0.range::<str, _>((Excluded(name), Unbounded)).next();
        let shared_start = |other: &String| {
            name.chars()
                .zip(other.chars())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let shared = before
            .into_iter()
            .chain(after)
            .map(shared_start)
            .max()
            .unwrap_or(0);
        if shared == 0 || style.width(name) <= room {
            return style.shortened(name, room);
        }
        let letters: Vec<char> = name.chars().take(shared + MAX_LETTERS).collect();
        let mut part = 0..letters.len();
        // Letters go from the end while it has more to spare than the start.
        let spelt = |part: &Range<usize>| {
            let [start, end] = [part.start > 0, part.end < letters.len()]
                .map(|is_cut| if is_cut { "…" } else { "" });
            format!("{start}{}{end}", String::from_iter(&letters[part.clone()]))
        };
        part.start = shared.saturating_sub(MAX_LETTERS);
        while part.len() > 1 && style.width(&spelt(&part)) > room {
            if part.end.saturating_sub(shared) > (2 * (shared - part.start)).max(1) {
                part.end -= 1;
            } else {
                part.start += 1;
            }
        }
        style.shortened(&spelt(&part), room)
    }
}
