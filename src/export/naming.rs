//! Names for exported frames and files that do not clash.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Export;
use crate::files::paths;
use crate::source::make_unique;

impl Export {
    /// Each source's path without its extension, from the deepest folder that holds them all.
    pub(super) fn source_paths(&self) -> Vec<PathBuf> {
        let files: Vec<PathBuf> = self
            .sources
            .iter()
            .map(|fitted| paths::identity(&fitted.source.file))
            .collect();
        let common = files
            .iter()
            .map(|file| paths::folder_of(file))
            .reduce(|common, other| {
                common
                    .ancestors()
                    .find(|folder| other.starts_with(folder))
                    .unwrap_or(Path::new(""))
            });
        files
            .iter()
            .map(|file| {
                file.strip_prefix(common.unwrap_or(file))
                    .unwrap_or(file)
                    .with_extension("")
            })
            .collect()
    }

    /// A key for each frame: its name, led by its source's path if another source has that name too.
    pub(super) fn frame_keys(&self, reserved: &str) -> Vec<String> {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        self.frames()
            .for_each(|(frame, _)| *uses.entry(&frame.name).or_default() += 1);
        let mut keys = vec![reserved.to_string()];
        for (fitted, path) in self.sources.iter().zip(self.source_paths()) {
            keys.extend(fitted.source.frames.iter().map(|frame| {
                let alone =
                    frame.is_whole_file && frame.image.is_none() && fitted.source.frames.len() == 1;
                let path = path
                    .to_string_lossy()
                    .replace(std::path::MAIN_SEPARATOR, "/");
                match uses[frame.name.as_str()] {
                    1 => frame.name.clone(),
                    _ if alone => path,
                    _ => format!("{path}/{}", frame.name),
                }
            }));
        }
        make_unique(keys.iter_mut().collect(), "~");
        keys.split_off(1)
    }
}

/// One part of a path that any file system takes, and that cannot leave its folder.
pub(super) fn file_name(name: &str) -> String {
    const MOST_BYTES: usize = 120;
    let mut safe = String::new();
    for letter in name.chars() {
        if safe.len() < MOST_BYTES {
            safe.push(if letter.is_control() || "<>:\"/\\|?*".contains(letter) {
                '_'
            } else {
                letter
            });
        }
    }
    Some(safe.trim_matches(['.', ' ']))
        .filter(|safe| !safe.is_empty())
        .unwrap_or("_")
        .into()
}

/// Hands out paths that differ by more than case.
#[derive(Default)]
pub(super) struct FreePaths(HashSet<String>);

impl FreePaths {
    /// `stem` with `extension` added, and with a number if that is taken.
    pub(super) fn take(&mut self, stem: &Path, extension: &str) -> PathBuf {
        let numbered = |number: usize| {
            let mut name = stem.as_os_str().to_os_string();
            name.push(if number == 1 {
                format!(".{extension}")
            } else {
                format!("-{number}.{extension}")
            });
            PathBuf::from(name)
        };
        (1..)
            .map(numbered)
            .find(|path| self.0.insert(path.to_string_lossy().to_lowercase()))
            .unwrap_or_default()
    }
}
