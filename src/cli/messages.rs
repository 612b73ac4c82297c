//! Warnings and errors as the terminal shows them.

use std::collections::BTreeMap;

use crate::format::count;
use crate::{Warning, WarningKind};

/// Of many warnings of one kind, this many are shown.
const SHOWN_WARNINGS: usize = 3;
/// Warnings about odd input each say something different, so more of those are worth reading.
const MAX_INPUT_WARNINGS: usize = 10;

/// Users' text with its control codes spelt out, so that it cannot steer the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        let changes_direction = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || changes_direction {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}

/// A few of each kind, and a count of the rest.
pub fn warning_lines(warnings: &[Warning]) -> Vec<String> {
    let mut by_kind: BTreeMap<WarningKind, Vec<&Warning>> = BTreeMap::new();
    for warning in warnings {
        by_kind.entry(warning.kind).or_default().push(warning);
    }
    let mut lines = Vec::new();
    for (kind, warnings) in by_kind {
        // A line that counts the rest is not worth it for just one.
        let max_in_full = match kind {
            WarningKind::Dropped => usize::MAX,
            WarningKind::Input => MAX_INPUT_WARNINGS,
            _ => SHOWN_WARNINGS + 1,
        };
        let total = warnings.len();
        let shown = if total <= max_in_full {
            total
        } else {
            SHOWN_WARNINGS
        };
        for warning in &warnings[..shown] {
            lines.push(warning.to_string());
        }
        if shown < total {
            lines.push(format!(
                "and {} more like these, {total} in all; --json lists them",
                total - shown
            ));
        }
    }
    lines
}

/// One line about the images that were cut unasked.
pub fn cut_note(cuts: &[Warning]) -> Option<String> {
    let shown = cuts.iter().take(SHOWN_WARNINGS);
    let describe = |cut: &Warning| format!("{} into {}", cut.file.display(), cut.message);
    let mut list = Vec::from_iter(shown.map(describe)).join(", ");
    if cuts.len() > SHOWN_WARNINGS {
        list += &format!(", and {}", count(cuts.len() - SHOWN_WARNINGS, "more sheet"));
    }
    (!cuts.is_empty()).then(|| format!("Cut {list}; --grid none keeps an image whole"))
}
