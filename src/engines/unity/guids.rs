//! Finds the file that a guid stands for.
//!
//! That takes a look into every `.meta` file, and each prefab of a game is read by itself. So what was
//! seen is kept for the whole run, and a game is looked through again only for a guid that is new or
//! has moved.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::cache::locked;
use crate::files::{paths, text};

/// By each game's folder, the `.meta` file of each guid from there. `None` if it was looked for in vain.
static KNOWN: Mutex<BTreeMap<PathBuf, BTreeMap<String, Option<PathBuf>>>> =
    Mutex::new(BTreeMap::new());

/// `all_files` lists the game in `root`.
pub(super) fn meta_file(
    root: &Path,
    guid: &str,
    all_files: &dyn Fn() -> Vec<PathBuf>,
) -> Option<PathBuf> {
    let mut games = locked(&KNOWN);
    let known = games.entry(paths::identity(root)).or_default();
    let is_current = |meta: &PathBuf| guid_in(&root.join(meta)).as_deref() == Some(guid);
    let is_stale = |meta: &Option<PathBuf>| !meta.iter().all(is_current);
    if known.get(guid).is_none_or(is_stale) {
        known.insert(guid.into(), None);
        let anchor = paths::Anchor::new(root);
        let is_meta = |file: &&PathBuf| paths::extension(file) == "meta";
        for meta in all_files().iter().filter(is_meta) {
            known.extend(guid_in(meta).map(|guid| (guid, Some(anchor.path_to(meta)))));
        }
    }
    Some(paths::tidy(&root.join(known.get(guid)?.as_ref()?)))
}

/// It is on the second line.
fn guid_in(meta: &Path) -> Option<String> {
    const HEAD_BYTES: u64 = 512;
    let mut reader = BufReader::new(std::fs::File::open(meta).ok()?.take(HEAD_BYTES));
    let head = text::decode(reader.fill_buf().ok()?);
    let (_, rest) = head.split_once("guid:")?;
    rest.split_whitespace().next().map(String::from)
}
