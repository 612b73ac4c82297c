//! GameMaker's sprites: each is a `.yy` file, with a PNG for each frame and one mask for them all.

mod sprite;
#[cfg(feature = "tools")]
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sprite::Sprite;

#[cfg(feature = "tools")]
use super::survey::in_place::GameFile;
use super::survey::{Cutter, Game, Survey};
use crate::error::Result;
use crate::files::{paths, text};

pub(crate) struct GameMakerGame {
    root: PathBuf,
}

impl GameMakerGame {
    /// The project file in `folder`.
    pub(crate) fn project_file(folder: &Path) -> Option<PathBuf> {
        let entries = paths::or_current(folder).read_dir().ok()?.flatten();
        entries
            .map(|entry| entry.path())
            .filter(|file| paths::extension(file) == "yyp")
            .min()
    }

    /// The folder of the game that `folder` is or lies in. A sprite is two folders down.
    pub(crate) fn root_of(folder: &Path) -> Option<PathBuf> {
        paths::folders_from(folder)
            .take(3)
            .find(|above| Self::project_file(above).is_some())
    }

    pub(crate) fn around(folder: &Path) -> Self {
        Self {
            root: Self::root_of(folder).unwrap_or(folder.into()),
        }
    }
}

impl Game for GameMakerGame {
    fn root(&self) -> &Path {
        &self.root
    }

    fn all_files(&self) -> Vec<PathBuf> {
        paths::files_in(&self.root.join("sprites"), &|_| true)
    }

    fn survey(&self, file: Arc<Path>, cutter: &mut Cutter) -> Result<Survey> {
        if paths::extension(&file) != "yy" {
            return Ok(Survey::default());
        }
        Sprite::parse(&text::read(&file)?)?
            .map_or(Ok(Survey::default()), |sprite| sprite.survey(&file, cutter))
    }

    #[cfg(feature = "tools")]
    fn open(&self, scene: &Path) -> Result<Box<dyn GameFile + '_>> {
        Ok(Box::new(write::SpriteFile::open(scene)?))
    }
}

/// The images that the `.yy` file at `path` takes the place of: its frames, and the editor's copies of
/// their layers. `None` if it is no sprite made of images.
pub(crate) fn images_of(path: &Path, text: &str) -> Result<Option<Vec<PathBuf>>> {
    let sprite = Sprite::parse(text)?.filter(Sprite::has_images);
    Ok(sprite.map(|sprite| {
        let folder = paths::folder_of(path);
        // The editor leaves the images of deleted frames behind.
        let is_own_folder = paths::identity(folder).ends_with(paths::stem(path));
        let others = if is_own_folder {
            folder.into()
        } else {
            folder.join("layers")
        };
        let mut images = sprite.images(path);
        images.extend(
            paths::files_in(&others, &|_| true)
                .into_iter()
                .filter(|file| paths::extension(file) == "png"),
        );
        images
    }))
}
