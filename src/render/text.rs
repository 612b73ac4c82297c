//! Fonts, and how text looks.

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
