//! Tells which engine a file is for, by its name.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::gamemaker::GameMakerGame;
use super::godot::read::{Library, PROJECT_FILE};
use super::survey::{Game, Survey, frames_of, is_project_file};
use super::unity::UnityGame;
use crate::error::Result;
use crate::files::paths;
use crate::options::ReadOptions;
use crate::source::Source;

/// The game that `path` is a folder, the project file or a file with shapes of.
pub(crate) fn game_of(path: &Path) -> Option<Box<dyn Game>> {
    if path.is_dir() {
        let library = Library::around(&path.join(PROJECT_FILE));
        if library.has_project_file {
            return Some(Box::new(library));
        }
        if GameMakerGame::root_of(path).is_some() {
            return Some(Box::new(GameMakerGame::around(path)));
        }
        UnityGame::root_of(path)?;
        return Some(Box::new(UnityGame::around(path)));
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

/// The scenes and tile sets of a game that have collision shapes on some art, and then its errors.
pub(crate) fn scenes_with_shapes(
    project_file: &Path,
    options: &ReadOptions,
    counts_instances: bool,
) -> Vec<Result<PathBuf>> {
    let of_game = |game: Box<dyn Game>| Survey::of(project_file, &*game, options);
    let survey = game_of(project_file).map(of_game).unwrap_or_default();
    let nodes = survey.sprite_nodes.iter();
    let counted = nodes.filter(|node| counts_instances || !node.is_instanced);
    let scenes = counted.map(|node| Ok(node.scene.to_path_buf())).dedup();
    scenes.chain(survey.errors.into_iter().map(Err)).collect()
}

/// `None` if it is no scene, or if no shape in it has a sprite.
pub(crate) fn read_scene(path: &Path, options: &ReadOptions) -> Result<Option<Source>> {
    match is_scene(path).then(|| game_of(path)).flatten() {
        Some(game) => frames_of(path, &*game, options),
        None => Ok(None),
    }
}
