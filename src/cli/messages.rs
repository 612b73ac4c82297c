//! Warnings and errors as the terminal shows them.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::Warning;
use crate::WarningKind;
use crate::format::count;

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
    let by_kind = warnings.iter().into_group_map_by(|warning| warning.kind);
    let mut lines = Vec::new();
    for (kind, warnings) in BTreeMap::from_iter(by_kind) {
        // A line that counts the rest is not worth it for just one.
        let max_in_full = match kind {
            WarningKind::Dropped => usize::MAX,
            WarningKind::Input => MAX_INPUT_WARNINGS,
            _ => SHOWN_WARNINGS + 1,
        };
        let total = warnings.len();
        if total <= max_in_full {
            lines.extend(warnings.iter().map(ToString::to_string));
            continue;
        }
        lines.extend(warnings[..SHOWN_WARNINGS].iter().map(ToString::to_string));
        let more = total - SHOWN_WARNINGS;
        lines.push(format!(
            "and {more} more like these, {total} in all; --json lists them"
        ));
    }
    lines
}

/// One line about the images that were cut unasked.
pub fn cut_note(cuts: &[Warning]) -> Option<String> {
    let shown = cuts.iter().take(SHOWN_WARNINGS);
    let describe = |cut: &Warning| format!("{} into {}", cut.file.display(), cut.message);
    let mut list = shown.map(describe).join(", ");
    if cuts.len() > SHOWN_WARNINGS {
        list += &format!(", and {}", count(cuts.len() - SHOWN_WARNINGS, "more sheet"));
    }
    (!cuts.is_empty()).then(|| format!("Cut {list}; --grid none keeps an image whole"))
}
