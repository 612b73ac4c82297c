//! Paths that one file gives for another.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

/// The file that `written` means in `folder`. Paths that work only on Windows are forgiven their
/// backslashes and their case.
pub(crate) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let exact = folder.join(written);
    if exact.exists() {
        return exact;
    }
    let slashed = folder.join(written.replace('\\', "/"));
    find_in_any_case(&slashed).unwrap_or(slashed)
}

/// As [`resolve`], for a path that another crate has already joined to its folder.
pub(crate) fn resolve_joined(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(written) => resolve(Path::new(""), written),
        None => path.into(),
    }
}

fn find_in_any_case(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path.components() {
        if found.join(part).exists() {
            found.push(part);
        } else {
            let name = entry_in_any_case(&found, part.as_os_str())?;
            found.push(name);
        }
    }
    Some(found)
}

/// If several entries match, the first by name is taken, so that every run agrees.
fn entry_in_any_case(folder: &Path, name: &OsStr) -> Option<OsString> {
    let lower_case = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let wanted = lower_case(name);
    let entries = std::fs::read_dir(or_current(folder)).ok()?;
    let names = entries.flatten().map(|entry| entry.file_name());
    names.filter(|name| lower_case(name) == wanted).min()
}

/// The folder that holds `file`; empty for the current one.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// `.` in place of an empty path, which the system does not accept.
pub(crate) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}

/// The file's name without its extension.
pub(crate) fn stem(file: &Path) -> String {
    file.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The file's extension, in lower case.
pub(crate) fn extension(file: &Path) -> String {
    file.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// One spelling for a file or folder, even if its last parts do not exist yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    if let Ok(canonical) = or_current(path).canonicalize() {
        return canonical;
    }
    match path.components().next_back() {
        Some(Component::Normal(name)) => identity(folder_of(path)).join(name),
        Some(Component::ParentDir) => folder_of(&identity(folder_of(path))).into(),
        _ => path.into(),
    }
}

/// The path from `folder` to `target`, with forward slashes. A link's own name is kept.
pub(crate) fn relative(target: &Path, folder: &Path) -> String {
    let target = match target.file_name() {
        Some(name) if !target.is_dir() => identity(folder_of(target)).join(name),
        _ => identity(target),
    };
    let path = pathdiff::diff_paths(&target, identity(folder)).unwrap_or(target);
    with_slashes(or_current(&path))
}

/// The path as text, with forward slashes on every system.
pub(crate) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}

/// Splits `FILE#FRAME`. A file's own name may hold a `#`, so the longest part that is a file wins.
/// The frame is empty if there is none.
pub(crate) fn file_and_frame(art: &OsStr) -> Option<(OsString, String)> {
    let whole = (art.into(), String::new());
    let mut readings = std::iter::once(whole).chain(splits(art, b'#'));
    readings.find(|(file, _frame)| Path::new(file).is_file())
}

/// The text split at each `mark`, last one first.
pub(crate) fn splits(text: &OsStr, mark: u8) -> impl Iterator<Item = (OsString, String)> + '_ {
    let bytes = text.as_encoded_bytes();
    let places = (1..bytes.len()).rev().filter(move |&at| bytes[at] == mark);
    places.map(|at| {
        let after = String::from_utf8_lossy(&bytes[at + 1..]);
        (os_string(&bytes[..at]), after.into())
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
