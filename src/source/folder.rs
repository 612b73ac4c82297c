//! Finds the art in a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::atlas::{self, Atlas};
use super::sniff::{self, Content};
use crate::error::{Error, Result, contain_panic};
use crate::files::paths;

/// What a search does with a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Admission {
    Take,
    /// It is left out, and if it is an atlas so are its images.
    Exclude,
    /// It is as if it were not there.
    Ignore,
}

impl Admission {
    pub(crate) fn unless(is_excluded: bool) -> Self {
        if is_excluded {
            Self::Exclude
        } else {
            Self::Take
        }
    }
}
/// The art in `folder` and below it, and what could not be searched, in the order of their paths.
///
/// Hidden files, files that are no art, exported atlases and the images of other atlases are left
/// out. `admit` is given each other path, and whether it is a folder.
pub(crate) fn search(
    folder: &Path,
    admit: &dyn Fn(&Path, bool) -> Admission,
) -> Vec<Result<PathBuf>> {
    let mut search = Search {
        root: folder,
        admit,
        found: Vec::new(),
        atlas_images: HashSet::new(),
        linked_folders: HashSet::new(),
    };
    search.walk();

    let Search {
        mut found,
        atlas_images,
        ..
    } = search;
    if !atlas_images.is_empty() {
        let is_atlas_image = |path: &PathBuf| atlas_images.contains(&paths::identity(path));
        found.retain(|entry| !entry.as_ref().is_ok_and(is_atlas_image));
    }
    found.sort_by_cached_key(|entry| match entry {
        Ok(path) => sort_key(path),
        Err(error) => sort_key(error.file().unwrap_or(folder)),
    });
    found
}

/// With separators sorting first, the bytes compare as the parts of the path would, only faster.
fn sort_key(path: &Path) -> Vec<u8> {
    let lower_separator = |&byte: &u8| {
        if std::path::is_separator(byte.into()) {
            0
        } else {
            byte
        }
    };
    path.as_os_str()
        .as_encoded_bytes()
        .iter()
        .map(lower_separator)
        .collect()
}

struct Search<'a> {
    root: &'a Path,
    admit: &'a dyn Fn(&Path, bool) -> Admission,
    found: Vec<Result<PathBuf>>,
    /// These two hold [`paths::identity`]s.
    atlas_images: HashSet<PathBuf>,
    linked_folders: HashSet<PathBuf>,
}

impl Search<'_> {
    fn walk(&mut self) {
        let admit = self.admit;
        let is_visible = |entry: &DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_shut =
                || entry.file_type().is_dir() && admit(entry.path(), true) != Admission::Take;
            entry.depth() == 0 || !(is_hidden || is_shut())
        };
        let mut entries = WalkDir::new(self.root)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_visible);
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(cause) => {
                    let is_wanted = cause
                        .path()
                        .is_none_or(|path| admit(path, path.is_dir()) == Admission::Take);
                    if is_wanted {
                        self.found.extend(walk_failure(cause, self.root).map(Err));
                    }
                    continue;
                }
            };
            let is_linked_folder =
                entry.file_type().is_dir() && entry.path_is_symlink() && entry.depth() > 0;
            if is_linked_folder && !self.should_follow(entry.path()) {
                entries.skip_current_dir();
            } else if entry.file_type().is_file() {
                let admission = admit(entry.path(), false);
                let is_art = admission != Admission::Ignore && self.is_art(entry.path());
                if is_art && admission == Admission::Take {
                    self.found.push(Ok(entry.into_path()));
                }
            }
        }
    }

    /// Links can lead to one folder in more ways than there is time to walk, so each is entered
    /// once.
    fn should_follow(&mut self, link: &Path) -> bool {
        let target = paths::identity(link);
        if paths::identity(paths::folder_of(link)).starts_with(&target) {
            self.found.push(Err(link_loop(link)));
            return false;
        }
        let is_walked_anyway = target.starts_with(paths::identity(self.root));
        !is_walked_anyway && self.linked_folders.insert(target)
    }

    /// A broken or unreadable atlas counts as art, so that its error is reported.
    fn is_art(&mut self, path: &Path) -> bool {
        if sniff::is_named_as_picture(path) {
            return true;
        }
        match sniff::open(path).map(|opened| opened.content) {
            Ok(Content::Image(_) | Content::Aseprite) => true,
            Ok(Content::Text) => match contain_panic(|| Atlas::read(path)) {
                Ok(Some(atlas)) if !atlas.exported => {
                    let images = atlas.pages.iter().map(|page| paths::identity(&page.image));
                    self.atlas_images.extend(images);
                    true
                }
                Ok(_) => false,
                Err(_) => true,
            },
            Ok(Content::Other) => is_emptied_atlas(path),
            Err(_) => sniff::is_named_as_atlas(path),
        }
    }
}

/// What a failed save leaves: an empty file, beside an image of its name.
fn is_emptied_atlas(path: &Path) -> bool {
    sniff::is_named_as_atlas(path)
        && path.metadata().is_ok_and(|file| file.len() == 0)
        && atlas::image_named_like(path).is_some()
}
fn link_loop(link: &Path) -> Error {
    Error::limit("this link leads back to a folder above it, and the limit is one visit to each")
        .with_fix("remove the link")
        .in_file(link)
}

/// `None` for a broken link that does not claim to be art.
fn walk_failure(cause: walkdir::Error, folder: &Path) -> Option<Error> {
    let path = cause.path().unwrap_or(folder).to_path_buf();
    match cause.into_io_error() {
        None => Some(link_loop(&path)),
        Some(_)
            if path.is_symlink()
                && !sniff::is_named_as_picture(&path)
                && paths::extension(&path) != "atlas" =>
        {
            None
        }
        Some(cause) => Some(Error::reading(&path, cause)),
    }
}
