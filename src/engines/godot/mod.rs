//! Godot 3 and 4: its scenes and tile sets are read, written and changed in place.

mod format;
#[cfg(feature = "tools")]
mod in_place;
pub(crate) mod read;
#[cfg(feature = "tools")]
pub(crate) mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use read::Library;

#[cfg(feature = "tools")]
use super::survey::in_place::GameFile;
use super::survey::{Cutter, Game, Survey};
use crate::error::Result;

impl Game for Library {
    fn root(&self) -> &Path {
        &self.root
    }

    fn all_files(&self) -> Vec<PathBuf> {
        Self::all_files(self)
    }

    fn survey(&self, file: Arc<Path>, cutter: &mut Cutter) -> Result<Survey> {
        Survey::of_godot(file, self, cutter)
    }

    fn files_read(&self) -> Vec<PathBuf> {
        Self::files_read(self)
    }

    fn tile_sets_of(&self, scene: &Path) -> Result<Vec<PathBuf>> {
        Self::tile_sets_of(self, scene)
    }

    #[cfg(feature = "tools")]
    fn open(&self, scene: &Path) -> Result<Box<dyn GameFile + '_>> {
        Ok(Box::new(in_place::Scene::open(scene, self)?))
    }
}
