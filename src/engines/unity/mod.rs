//! Unity: the sprites in `.meta` files with their physics shapes, and the 2D colliders of prefabs.

mod guids;
pub(crate) mod meta;
mod pairing;
mod prefab;
#[cfg(feature = "tools")]
pub(crate) mod write;
mod yaml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use meta::Importer;

use super::survey::{Cutter, Game, Survey};
use crate::cache::Cache;
use crate::error::{Context, Result};
use crate::files::{paths, text};

#[cfg(feature = "tools")]
use super::survey::in_place::GameFile;

pub(crate) struct UnityGame {
    root: PathBuf,
    /// By the path of the `.meta` file.
    importers: Cache<PathBuf, Result<Arc<Importer>>>,
}

impl UnityGame {
    /// The folder of the game that `folder` is or lies in.
    pub(crate) fn root_of(folder: &Path) -> Option<PathBuf> {
        let has = |above: &Path, name: &str| above.join(name).is_dir();
        let whole = paths::identity(folder);
        let holds_it = |above: &PathBuf| {
            has(above, "Assets")
                && (paths::identity(above) == whole
                    || whole.starts_with(paths::identity(&above.join("Assets"))))
        };
        let with_settings = paths::folders_from(folder)
            .find(|above| has(above, "Assets") && has(above, "ProjectSettings"));
        with_settings.or_else(|| paths::folders_from(folder).filter(holds_it).last())
    }

    pub(crate) fn around(folder: &Path) -> Self {
        Self {
            root: Self::root_of(folder).unwrap_or(folder.into()),
            importers: Cache::default(),
        }
    }

    /// `None` if no file of the game has this guid.
    fn importer(&self, guid: &str) -> Option<Result<Arc<Importer>>> {
        let meta = guids::meta_file(&self.root, guid, &|| self.all_files())?;
        let read = || Importer::parse(&text::read(&meta)?, &meta).in_file(&meta);
        Some(self.importers.get(meta.clone(), || read().map(Arc::new)))
    }
}

impl Game for UnityGame {
    fn root(&self) -> &Path {
        &self.root
    }

    fn all_files(&self) -> Vec<PathBuf> {
        let assets = self.root.join("Assets");
        let top = if assets.is_dir() { &assets } else { &self.root };
        // Unity passes over a name that ends in a tilde.
        paths::files_in(top, &|folder| !folder.to_string_lossy().ends_with('~'))
    }

    fn survey(&self, file: Arc<Path>, cutter: &mut Cutter) -> Result<Survey> {
        match paths::extension(&file).as_str() {
            "prefab" | "unity" => pairing::of_prefab(&file, self, cutter),
            "meta" => pairing::of_meta(&file, cutter),
            _ => Ok(Survey::default()),
        }
    }

    fn files_read(&self) -> Vec<PathBuf> {
        self.importers.keys()
    }

    #[cfg(feature = "tools")]
    fn open(&self, scene: &Path) -> Result<Box<dyn GameFile + '_>> {
        write::open(scene)
    }
}
