//! Finds the art in a folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::atlas_format::{Format, Standing};
use super::loader::Loader;
use crate::engines::gamemaker;
use crate::engines::games::{is_scene, is_sprite_file, read_scene};
use crate::error::{Error, Result, Warning, WarningKind, contain_panic};
use crate::files::{checksum, mentioned_files, paths, text};
use crate::options::{ReadOptions, Slicing};
use crate::sorting::Sorting;
use crate::source::atlas::image_named_like;
use crate::source::sniff::Content;
use crate::source::{Source, SourceKind, decode, foreign, sniff};

/// What a search does with a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Admission {
    Take,
    /// It is taken even if it is of a kind that counts only when it is named.
    Named,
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

/// A file that says how an image is cut, and that a search did not take.
#[derive(Clone, Debug)]
pub(crate) struct Slicer {
    pub(crate) file: PathBuf,
    /// What to call it.
    what: &'static str,
    /// Whether it is read when it is named.
    pub(crate) is_readable: bool,
}

/// By the path of the image, as the search found it.
#[derive(Debug, Default)]
pub(crate) struct Slicers(pub(crate) HashMap<PathBuf, Slicer>);

impl Slicers {
    /// Warns if the source is an image that was read whole, though it has a slicer.
    pub(crate) fn warn(&self, source: &mut Source) {
        let slicer = self.0.get(&source.file);
        let Some(slicer) = slicer.filter(|_| source.kind == SourceKind::Still) else {
            return;
        };
        let (file, what) = (slicer.file.display(), slicer.what);
        let rest = match slicer.is_readable {
            true => format!("a {what} cuts it into frames; to get those, name {file}"),
            false => format!(
                "{file} cuts it up, and is {what}, which is not read; {}",
                foreign::slicer_fix()
            ),
        };
        let message = format!("it is read as one sprite, but {rest}");
        let warning = Warning::new(WarningKind::Layout, &source.file, message);
        // It says more than the guess that the image is a sheet.
        source.drop_warnings(&[WarningKind::Layout]);
        source.warnings.push(warning);
    }
}

/// The art in `folder` and below it, and what could not be searched, in the order of their paths.
///
/// Hidden files, files that are no art, exported atlases and the images of other atlases are left
/// out. `admit` is given each other path, and whether it is a folder.
pub(crate) fn search(
    folder: &Path,
    loader: &Loader,
    admit: &dyn Fn(&Path, bool) -> Admission,
) -> (Vec<Result<PathBuf>>, Slicers) {
    let mut search = Search {
        loader,
        slicers: HashMap::new(),
        root: folder,
        admit,
        found: Vec::new(),
        atlas_images: HashSet::new(),
        linked_folders: HashSet::new(),
    };
    search.walk();

    let Search {
        mut found,
        slicers,
        atlas_images,
        ..
    } = search;
    let is_taken = |file: &PathBuf| {
        let is_atlas_image =
            !atlas_images.is_empty() && atlas_images.contains(&paths::identity(file));
        is_atlas_image || is_source_of_sheet(file, &atlas_images, loader)
    };
    found.retain(|entry| !entry.as_ref().is_ok_and(is_taken));
    found.order_by_key(|entry| match entry {
        Ok(path) => path.clone(),
        Err(error) => error.file().unwrap_or(folder).into(),
    });
    let sliced = found.iter().flatten().filter(|_| !slicers.is_empty());
    let with_slicer =
        |image: &PathBuf| Some((image.clone(), slicers.get(&paths::identity(image))?.clone()));
    let slicers = Slicers(sliced.filter_map(with_slicer).collect());
    (found, slicers)
}

/// Whether it is the Aseprite file that a sheet beside it was saved from, which the game cuts up.
fn is_source_of_sheet(file: &Path, atlas_images: &HashSet<PathBuf>, loader: &Loader) -> bool {
    if !matches!(paths::extension(file).as_str(), "ase" | "aseprite") || loader.knows(file) {
        return false;
    }
    let is_cut = |image: &PathBuf| {
        atlas_images.contains(&paths::identity(image)) || loader.games.cut_of(image).is_some()
    };
    let is_left_whole = is_left_open(file, loader);
    let sheet = image_named_like(file).filter(is_cut);
    is_left_whole
        && sheet
            .is_some_and(|sheet| decode::dimensions(&sheet).ok() == decode::dimensions(file).ok())
}

struct Search<'a> {
    root: &'a Path,
    loader: &'a Loader,
    admit: &'a dyn Fn(&Path, bool) -> Admission,
    found: Vec<Result<PathBuf>>,
    /// These three go by [`paths::identity`].
    slicers: HashMap<PathBuf, Slicer>,
    atlas_images: HashSet<PathBuf>,
    linked_folders: HashSet<PathBuf>,
}

impl Search<'_> {
    fn walk(&mut self) {
        let admit = self.admit;
        let is_visible = |entry: &DirEntry| {
            let is_hidden = paths::is_hidden(entry.path());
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
                self.loader.games.note(entry.path());
                let admission = admit(entry.path(), false);
                let is_art = admission != Admission::Ignore
                    && self.is_art(entry.path(), admission == Admission::Named);
                if is_art && admission != Admission::Exclude {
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
    fn is_art(&mut self, path: &Path, is_named: bool) -> bool {
        if sniff::is_named_as_picture(path) {
            return true;
        }
        match sniff::open(path).map(|opened| opened.content) {
            Ok(Content::Image(_) | Content::Aseprite) => true,
            Ok(Content::Text) => contain_panic(|| self.is_atlas(path, is_named)).unwrap_or(true),
            Ok(Content::Other) => {
                if foreign::may_be_slicer(path) {
                    self.note_if_foreign(path, &text::read(path).unwrap_or_default());
                }
                is_emptied_atlas(path)
            }
            Err(_) => sniff::is_named_as_atlas(path),
        }
    }

    fn is_atlas(&mut self, path: &Path, is_named: bool) -> Result<bool> {
        let format = Format::of(path)?;
        if is_sprite_file(path) {
            let images = gamemaker::images_of(path, format.text())?;
            // A project that has the images as its art keeps them.
            let images = images.filter(|images| !self.loader.knows(&images[0]));
            self.atlas_images
                .extend(images.iter().flatten().map(|image| paths::identity(image)));
            return Ok(images.is_some());
        }
        let has_shapes = || {
            read_scene(path, &self.loader.options_for(path).unwrap_or_default())
                .map(|source| source.is_some())
        };
        if is_named
            && format.standing() == Standing::Never
            && is_scene(path)
            && !checksum::is_export(format.text())
        {
            return has_shapes();
        }
        let standing = match format.standing() {
            Standing::Never => return Ok(false),
            _ if is_named => Standing::Always,
            standing => standing,
        };
        if foreign::refusal(path, format.text()).is_some() {
            self.note_if_foreign(path, format.text());
            return Ok(false);
        }
        let atlas = match (format.parse(path), standing) {
            (Ok(Some(atlas)), _) if !atlas.exported => atlas,
            (Err(error), Standing::Always) => return Err(error),
            (Err(error), Standing::Usually) if !is_told_how_to_cut(&self.loader.flag_options()) => {
                return Err(error);
            }
            _ => return Ok(false),
        };
        let is_left_to_it = |image: &Path| is_left_open(image, self.loader);
        let is_undecided = |image: &PathBuf| {
            let options = self.loader.options_for(image);
            options.is_ok_and(|own| own.slicing == Slicing::IfSheet)
        };
        let cut_up = atlas.images_cut_up();
        // A scene or a map may use an image in passing, while these files exist to cut it up.
        let is_believed = matches!(paths::extension(path).as_str(), "meta" | "tres")
            && !cut_up.is_empty()
            && cut_up.iter().all(is_undecided);
        match standing {
            Standing::IfNamed(what) if !is_believed => {
                self.note(cut_up, path, what, true);
                Ok(false)
            }
            Standing::Usually if !atlas.pages.iter().all(|page| is_left_to_it(&page.image)) => {
                Ok(false)
            }
            _ => {
                self.atlas_images
                    .extend(atlas.pages.iter().map(|page| paths::identity(&page.image)));
                Ok(true)
            }
        }
    }

    fn note_if_foreign(&mut self, path: &Path, text: &str) {
        if let Some(what) = foreign::slicer(path, text) {
            let mut images = mentioned_files(path);
            images.extend(image_named_like(path));
            self.note(images, path, what, false);
        }
    }

    /// Of an image's slicers, one that can be read is kept, and then the first by its path.
    fn note(&mut self, images: Vec<PathBuf>, file: &Path, what: &'static str, is_readable: bool) {
        let slicer = &Slicer {
            file: file.into(),
            what,
            is_readable,
        };
        for image in images {
            let kept = self
                .slicers
                .entry(paths::identity(&image))
                .or_insert_with(|| slicer.clone());
            if (!slicer.is_readable, &slicer.file) < (!kept.is_readable, &kept.file) {
                kept.clone_from(slicer);
            }
        }
    }
}

/// What a failed save leaves: an empty file, beside an image of its name.
fn is_emptied_atlas(path: &Path) -> bool {
    sniff::is_named_as_atlas(path)
        && path.metadata().is_ok_and(|file| file.len() == 0)
        && image_named_like(path).is_some()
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

fn is_told_how_to_cut(options: &ReadOptions) -> bool {
    options.given.has("grid") || !matches!(options.slicing, Slicing::Whole | Slicing::IfSheet)
}

fn is_left_open(file: &Path, loader: &Loader) -> bool {
    let options = loader.options_for(file);
    options.is_ok_and(|own| !is_told_how_to_cut(&own))
}
