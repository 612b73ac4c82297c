//! What a game's own files say about how an image is cut. That is believed before any guess.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::atlas_format::{Format, Standing};
use crate::engines::godot::read::{Content, Library, SheetUses};
use crate::error::contain_panic;
use crate::files::paths;
use crate::source::Grid;

/// What an atlas has in place of its image's extension, or after it.
const ATLAS_EXTENSIONS: [&str; 9] = [
    "json",
    "xml",
    "plist",
    "atlas",
    "atlas.txt",
    "tsx",
    "tsj",
    "tres",
    "meta",
];

/// The games that images lie in. Each is read once, when it is first needed.
#[derive(Debug, Default)]
pub(crate) struct Games {
    /// For each folder that has been asked about, and for each game's own.
    by_folder: Mutex<HashMap<PathBuf, Option<Arc<SheetUses>>>>,
}

impl Games {
    /// The grid that the game gives `image`, and what is in its cells.
    pub(crate) fn cut_of(&self, image: &Path) -> Option<(Grid, Content)> {
        self.around(image)?.cut_of(image)
    }

    fn around(&self, image: &Path) -> Option<Arc<SheetUses>> {
        let mut known = self
            .by_folder
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let folder = paths::folder_of(image);
        if let Some(uses) = known.get(folder) {
            return uses.clone();
        }
        let library = Library::around(image);
        let mut uses = None;
        if library.has_project_file {
            let of_game = known.entry(library.root.clone());
            uses = of_game
                .or_insert_with(|| Some(Arc::new(SheetUses::of(&library))))
                .clone();
        }
        known.insert(folder.into(), uses.clone());
        uses
    }
}

/// The atlas of the same name that cuts `image` into frames.
pub(super) fn atlas_beside(image: &Path) -> Option<PathBuf> {
    let cuts_it = |path: &PathBuf| {
        let format = Format::of(path)
            .ok()
            .filter(|format| format.standing() != Standing::Never)?;
        let atlas = contain_panic(|| format.parse(path)).ok()??;
        let is_it = |page: &PathBuf| paths::identity(page) == paths::identity(image);
        Some(!atlas.exported && atlas.images_cut_up().iter().any(is_it))
    };
    let names = ATLAS_EXTENSIONS.into_iter().flat_map(|extension| {
        let mut longer = image.as_os_str().to_owned();
        longer.push(format!(".{extension}"));
        [image.with_extension(extension), longer.into()]
    });
    names
        .filter(|path| path.is_file())
        .find(|path| cuts_it(path) == Some(true))
}
