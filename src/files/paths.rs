//! Paths that one file gives for another.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};

use super::any_case;

/// A chain of more links than this is a loop. It is Linux's own limit.
const MAX_LINKS: usize = 40;
/// The file that `written` means in `folder`. Paths that work only on Windows are forgiven their
/// backslashes and their case.
pub(crate) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let exact = folder.join(written);
    if exact.exists() {
        return exact;
    }
    let slashed = folder.join(written.replace('\\', "/"));
    any_case::find(&slashed).unwrap_or(slashed)
}

/// The same, for a path that the file `holder` gives.
pub(crate) fn beside(holder: &Path, written: &str) -> PathBuf {
    resolve(folder_of(holder), written)
}

/// The folder that holds `file`; empty for the current one.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The folder, and then each above it, all spelt from the same place as the folder.
pub(crate) fn folders_from(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let levels = identity(folder).components().count();
    (0..levels).map(move |steps| tidy(&folder.join("../".repeat(steps))))
}

/// The files in `top` and in the folders below it that `is_open` lets in, in the order of their
/// paths. Hidden ones are left out.
pub(crate) fn files_in(top: &Path, is_open: &dyn Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut linked = std::collections::HashSet::new();
    let root = identity(top);
    let is_seen = |entry: &walkdir::DirEntry| {
        // Links can lead to one folder in countless ways, so each is entered once.
        if entry.depth() > 0 && entry.path_is_symlink() && entry.file_type().is_dir() {
            let target = identity(entry.path());
            if target.starts_with(&root) || root.starts_with(&target) || !linked.insert(target) {
                return false;
            }
        }
        let is_shut = entry.file_type().is_dir() && !is_open(entry.path());
        entry.depth() == 0 || !(is_hidden(entry.path()) || is_shut)
    };
    let entries = walkdir::WalkDir::new(or_current(top))
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let files = entries
        .filter_entry(is_seen)
        .flatten()
        .filter(|entry| !entry.file_type().is_dir());
    files.map(|entry| tidy(entry.path())).collect()
}

/// Those in `folder` and below it, hidden or not, in the order of their paths.
pub(crate) fn all_with_extension(folder: &Path, wanted: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1);
    let entries = entries.sort_by_file_name().into_iter().flatten();
    let paths = entries.map(walkdir::DirEntry::into_path);
    paths.filter(|path| extension(path) == wanted).collect()
}

/// The file's whole name with one more extension, as engines name what they keep beside it.
pub(crate) fn with_added_extension(file: &Path, extension: &str) -> PathBuf {
    let mut longer = file.as_os_str().to_owned();
    longer.push(format!(".{extension}"));
    longer.into()
}

/// The deepest folder that holds all of `files`.
pub(crate) fn folder_of_all<'a>(files: impl IntoIterator<Item = &'a Path>) -> &'a Path {
    let shared = |a: &'a Path, b: &'a Path| {
        let common = a.ancestors().find(|folder| b.starts_with(folder));
        common.unwrap_or(Path::new(""))
    };
    let folders = files.into_iter().map(folder_of);
    folders.reduce(shared).unwrap_or(Path::new(""))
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
    file.file_stem().unwrap_or_default().display().to_string()
}

pub(crate) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

/// The file's extension, in lower case.
pub(crate) fn extension(file: &Path) -> String {
    let extension = file.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// One spelling for a file or folder, even if its last parts do not exist yet. A link stands for
/// what it points to, even if that does not exist yet.
pub(crate) fn identity(path: &Path) -> PathBuf {
    let mut links_left = MAX_LINKS;
    follow_links(path, &mut links_left)
}

fn follow_links(path: &Path, links_left: &mut usize) -> PathBuf {
    if let Ok(canonical) = dunce::canonicalize(or_current(path)) {
        return canonical;
    }
    let name = match path.components().next_back() {
        Some(Component::Normal(name)) => name,
        Some(Component::ParentDir) => {
            return folder_of(&follow_links(folder_of(path), links_left)).into();
        }
        _ => return path.into(),
    };
    let folder = follow_links(folder_of(path), links_left);
    match folder.join(name).read_link() {
        Ok(target) if *links_left > 0 => {
            *links_left -= 1;
            follow_links(&folder.join(target), links_left)
        }
        _ => folder.join(name),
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

/// A folder from which paths are worked out by their spelling alone. That takes no system calls,
/// and art in a linked folder keeps the name by which a project knows it.
#[derive(Clone, Debug)]
pub(crate) struct Anchor {
    current: PathBuf,
    folder: PathBuf,
}

impl Anchor {
    pub(crate) fn new(folder: &Path) -> Self {
        let current = std::env::current_dir().unwrap_or_default();
        Self {
            folder: tidy(&current.join(folder)),
            current,
        }
    }

    /// Whether `target` is the folder or lies in it.
    pub(crate) fn holds(&self, target: &Path) -> bool {
        tidy(&self.current.join(target)).starts_with(&self.folder)
    }

    /// The path from the folder to `target`, or its whole path if it is on another drive.
    pub(crate) fn path_to(&self, target: &Path) -> PathBuf {
        let target = tidy(&self.current.join(target));
        pathdiff::diff_paths(&target, &self.folder).unwrap_or(target)
    }
}

/// The path without `.`, and without any `..` that follows a name.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidied.file_name().is_some() => drop(tidied.pop()),
            _ => tidied.push(part),
        }
    }
    tidied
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

/// For `serialize_with`: a path that is no Unicode must not fail a whole result.
pub(crate) fn lossy<S: serde::Serializer>(
    path: &impl AsRef<Path>,
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_str(&path.as_ref().display())
}

/// The file and the frame of `FILE#FRAME`. Anything else is a file, even if there is none such.
pub(crate) fn split_frame(path: &Path) -> (PathBuf, Option<String>) {
    let has_mark = path.as_os_str().as_encoded_bytes().contains(&b'#');
    match has_mark.then(|| file_and_frame(path.as_os_str())).flatten() {
        Some((file, frame)) => (file.into(), Some(frame).filter(|frame| !frame.is_empty())),
        None => (path.into(), None),
    }
}

/// As [`lossy`], with forward slashes.
pub(crate) fn slashed<S: serde::Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&with_slashes(path))
}
