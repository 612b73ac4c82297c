//! The files that a text names, found without parsing it.
//!
//! This works on a broken atlas, and on the parts of a map that we do not read. It may find too
//! much, so it only ever decides which files are left alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{paths, text};

/// Longer text is data, not a path.
const MAX_PATH_BYTES: usize = 1024;

/// The files that exist and that the file at `path` names: in quotes, between tags, or on a line.
pub(crate) fn mentioned_files(path: &Path) -> Vec<PathBuf> {
    let text = text::read(path).unwrap_or_default();
    let mut candidates = BTreeSet::new();
    for part in text.split(['"', '<', '>', '\n', '\r']) {
        // XML may use single quotes, but a name may hold an apostrophe too.
        let readings = part.split('\'').chain([part]).map(str::trim);
        candidates.extend(readings.filter(|reading| looks_like_a_file(reading)));
    }
    let folder = paths::folder_of(path);
    let files = candidates
        .into_iter()
        .map(|written| paths::resolve(folder, &unescape(written)));
    files.filter(|file| file.is_file()).collect()
}

fn looks_like_a_file(text: &str) -> bool {
    let has_extension = text.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|letter: char| letter.is_ascii_alphabetic())
    });
    has_extension && text.len() <= MAX_PATH_BYTES
}

/// Undoes JSON's escapes or XML's, if it has any.
fn unescape(written: &str) -> String {
    if written.contains('&')
        && let Ok(document) = roxmltree::Document::parse(&format!("<a>{written}</a>"))
    {
        return document.root_element().text().unwrap_or(written).into();
    }
    let as_json = serde_json::from_str::<String>(&format!("\"{written}\"")).ok();
    // The `\t` of `art\tiles.png` is no tab.
    let is_plausible = |path: &String| !path.contains(char::is_control);
    as_json
        .filter(is_plausible)
        .unwrap_or_else(|| written.into())
}
