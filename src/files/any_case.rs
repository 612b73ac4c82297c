//! Finds a path whose case is wrong, as Windows and macOS would.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::sorting::Sorting;

/// A thread remembers the names in this many folders, and then starts afresh.
const MAX_LISTINGS: usize = 256;

/// A folder's entries by their names in lower case, as they were when it was last changed.
struct Listing {
    modified: SystemTime,
    names: HashMap<String, OsString>,
}

thread_local! {
    /// A scene may misspell thousands of paths in one folder, which is listed only once for all.
    static LISTINGS: RefCell<HashMap<PathBuf, Listing>> = RefCell::default();
}

pub(super) fn find(path: &Path) -> Option<PathBuf> {
    let mut found = PathBuf::new();
    for part in path.components() {
        if found.join(part).exists() {
            found.push(part);
        } else {
            let name = find_entry(&found, part.as_os_str())?;
            found.push(name);
        }
    }
    Some(found)
}

fn find_entry(folder: &Path, name: &OsStr) -> Option<OsString> {
    // The dot stands in for an empty path.
    let folder = std::path::absolute(folder.join(".")).ok()?;
    let modified = folder.metadata().ok()?.modified().ok()?;
    LISTINGS.with_borrow_mut(|listings| {
        if listings
            .get(&folder)
            .is_none_or(|listing| listing.modified != modified)
        {
            if listings.len() >= MAX_LISTINGS {
                listings.clear();
            }
            let names = list(&folder)?;
            listings.insert(folder.clone(), Listing { modified, names });
        }
        listings[&folder].names.get(&lower_case(name)).cloned()
    })
}

/// Of names that differ only in case, the first in order is kept, so that every run agrees.
fn list(folder: &Path) -> Option<HashMap<String, OsString>> {
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    let mut names: Vec<OsString> = entries.map(|entry| entry.file_name()).collect();
    names.order_by(Ord::cmp);
    let last_first = names.into_iter().rev();
    Some(last_first.map(|name| (lower_case(&name), name)).collect())
}

fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}
