//! The temporary files through which outputs are written, and those that a killed run left.
//!
//! A run holds a shared lock on each folder in which it has temporary files, and the system lets go
//! of that when the run dies. So whoever can get the lock alone knows that any such file is stale.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, DirEntry, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::paths;

const PREFIX: &str = ".spritebounds-";
const RANDOM_LETTERS: usize = 16;
/// Release 0.1.0 used this many.
const OLD_RANDOM_LETTERS: usize = 6;
/// Each lock is an open file, of which macOS allows 256.
const MAX_LOCKS: usize = 128;
/// Where a folder cannot be locked, as on Windows, a file of this age is taken to be stale.
const STALE_AGE: Duration = Duration::from_secs(3600);

/// The folders that a run writes in.
#[derive(Debug, Default)]
pub(super) struct Workplaces {
    locks: HashMap<PathBuf, Option<File>>,
}

impl Workplaces {
    /// A temporary file in the folder of `target`, so that a rename can put it in place in one step.
    pub(super) fn write_beside(&mut self, target: &Path, content: &[u8]) -> io::Result<TempPath> {
        let folder = paths::or_current(paths::folder_of(target));
        if !self.locks.contains_key(folder) {
            let lock = clear_and_lock(folder).filter(|_| self.locks.len() < MAX_LOCKS);
            self.locks.insert(folder.into(), lock);
        }
        // Opened by hand for the usual permissions: a temporary file's are its owner's alone.
        let create = |name: &Path| File::create_new(name);
        let mut file = tempfile::Builder::new()
            .prefix(PREFIX)
            .rand_bytes(RANDOM_LETTERS)
            .make_in(folder, create)?;
        file.as_file_mut().write_all(content)?;
        if let Ok(old) = fs::metadata(target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file().sync_data()?;
        Ok(file.into_temp_path())
    }
}

/// Nothing here is worth failing a run for, so errors are passed over.
fn clear_and_lock(folder: &Path) -> Option<File> {
    let lock = File::open(folder).ok();
    match lock.as_ref().map(File::try_lock) {
        Some(Ok(())) => remove_temporary_files(folder, |_| true),
        Some(Err(TryLockError::WouldBlock)) => {}
        _ => remove_temporary_files(folder, is_old),
    }
    // This never waits, since the lock may be another program's, held for as long as it likes.
    lock.filter(|lock| lock.unlock().is_ok() && lock.try_lock_shared().is_ok())
}

fn remove_temporary_files(folder: &Path, is_stale: impl Fn(&DirEntry) -> bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_temporary_name(&entry.file_name()) && is_stale(&entry) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_old(entry: &DirEntry) -> bool {
    let modified = entry.metadata().and_then(|file| file.modified());
    modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > STALE_AGE))
}

/// A plain word, as in `.spritebounds-backup`, is far more likely the user's than a random one.
fn is_temporary_name(name: &OsStr) -> bool {
    let Some(letters) = name.to_str().and_then(|name| name.strip_prefix(PREFIX)) else {
        return false;
    };
    [RANDOM_LETTERS, OLD_RANDOM_LETTERS].contains(&letters.len())
        && letters.bytes().all(|letter| letter.is_ascii_alphanumeric())
        && !letters.bytes().all(|letter| letter.is_ascii_lowercase())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_run_leaves_the_files_of_a_live_one_alone() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("out");
        let mut live = Workplaces::default();
        let staged = live.write_beside(&target, b"a").unwrap();
        Workplaces::default().write_beside(&target, b"b").unwrap();
        assert!(staged.exists());
    }
}
