//! Tells which engine a file is for, by its name.

use std::path::Path;

use super::gamemaker::GameMakerGame;
use super::godot::read::Library;
use super::survey::{Game, frames_of, is_project_file};
use super::unity::UnityGame;
use crate::error::Result;
use crate::files::paths;
use crate::options::ReadOptions;
use crate::source::Source;

/// The game that `path` is a folder, the project file or a file with shapes of.
pub(crate) fn game_of(path: &Path) -> Option<Box<dyn Game>> {
    if path.is_dir() {
        let library = Library::around(&path.join("project.godot"));
        return match library.has_project_file {
            true => Some(Box::new(library)),
            _ if GameMakerGame::root_of(path).is_some() => {
                Some(Box::new(GameMakerGame::around(path)))
            }
            _ if UnityGame::root_of(path).is_some() => Some(Box::new(UnityGame::around(path))),
            _ => None,
        };
    }
    let folder = paths::folder_of(path);
    match paths::extension(path).as_str() {
        _ if Library::is_named_as_godots(path) => Some(Box::new(Library::around(path))),
        "yy" | "yyp" => Some(Box::new(GameMakerGame::around(folder))),
        "prefab" | "unity" | "meta" => Some(Box::new(UnityGame::around(folder))),
        _ if is_project_file(path) => Some(Box::new(UnityGame::around(folder))),
        _ => None,
    }
}

/// Whether the name is that of a file whose frames are its sprites with their shapes.
pub(crate) fn is_scene(path: &Path) -> bool {
    matches!(
        paths::extension(path).as_str(),
        "tscn" | "tres" | "prefab" | "yy"
    )
}

/// Whether it is a scene that is the art itself, and not one use of that among others.
pub(crate) fn is_sprite_file(path: &Path) -> bool {
    paths::extension(path) == "yy"
}

/// `None` if it is no scene, or if no shape in it has a sprite.
pub(crate) fn read_scene(path: &Path, options: &ReadOptions) -> Result<Option<Source>> {
    match is_scene(path).then(|| game_of(path)).flatten() {
        Some(game) => frames_of(path, &*game, options),
        None => Ok(None),
    }
}
