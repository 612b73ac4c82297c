//! Paths that one file gives for another.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

/// The file that `written` means in `folder`, forgiving Windows's backslashes and its blindness to case.
pub(crate) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let exact = folder.join(written);
    if exact.exists() {
        return exact;
    }
    let slashed = folder.join(written.replace('\\', "/"));
    let mut found = PathBuf::new();
    for part in slashed.components() {
        let next = found.join(part);
        let same_but_for_case = || {
            let wanted = part.as_os_str().to_string_lossy().to_lowercase();
            let entries = std::fs::read_dir(or_current(&found))
                .ok()?
                .flatten()
                .map(|entry| entry.file_name());
            entries
                .filter(|name| name.to_string_lossy().to_lowercase() == wanted)
                .min()
                .map(|name| found.join(name))
        };
        match if next.exists() {
            Some(next)
        } else {
            same_but_for_case()
        } {
            Some(next) => found = next,
            None => return slashed,
        }
    }
    found
}

/// The folder that holds `file`; empty for the current one.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

pub(crate) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}

pub(crate) fn stem(file: &Path) -> String {
    file.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// In lower case.
pub(crate) fn extension(file: &Path) -> String {
    file.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// One spelling for a file or folder, even if its last parts do not exist yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    or_current(path)
        .canonicalize()
        .unwrap_or_else(|_| match path.components().next_back() {
            Some(Component::Normal(name)) => identity(folder_of(path)).join(name),
            Some(Component::ParentDir) => folder_of(&identity(folder_of(path))).into(),
            _ => path.into(),
        })
}

/// The way from `folder` to `target`, with forward slashes. A link's own name is kept.
pub(crate) fn relative(target: &Path, folder: &Path) -> String {
    let target = match target.file_name() {
        Some(name) if !target.is_dir() => identity(folder_of(target)).join(name),
        _ => identity(target),
    };
    let way = pathdiff::diff_paths(&target, identity(folder)).unwrap_or(target);
    or_current(&way)
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// The file and the frame, if `art` or its part before some `#` is a file.
pub(crate) fn file_and_frame(art: &OsStr) -> Option<(OsString, String)> {
    std::iter::once((art.into(), String::new()))
        .chain(splits(art, b'#'))
        .find(|(file, _)| Path::new(file).is_file())
}

/// The text split at each `mark`, last one first.
pub(crate) fn splits(text: &OsStr, mark: u8) -> impl Iterator<Item = (OsString, String)> + '_ {
    let bytes = text.as_encoded_bytes();
    let places = (1..bytes.len()).rev().filter(move |&at| bytes[at] == mark);
    places.map(|at| {
        (
            os_string(&bytes[..at]),
            String::from_utf8_lossy(&bytes[at + 1..]).into(),
        )
    })
}

#[cfg(unix)]
fn os_string(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

#[cfg(not(unix))]
fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}
