//! A game's own hitboxes on the sprites that they stand for, whichever engine it is made in.
//!
//! An engine supplies a [`Game`], which reads one file as [`SpriteNode`]s, and a `GameFile`, which
//! writes one shape. The audit, the frames for other commands, refits and edits are all done here.

#[cfg(feature = "tools")]
pub(crate) mod audit;
mod frames;
#[cfg(feature = "tools")]
pub(crate) mod in_place;
mod sprite_node;
mod texture;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use frames::frames_of;
pub(crate) use sprite_node::{
    Body, Collider, Keyframe, NodeSource, PlaceFields, Placed, Purpose, SceneAnimation, SpriteNode,
    Unpaired, contains_any,
};
pub(crate) use texture::{Cutter, FrameStore, Texture};

use crate::error::{Error, Result, Warning, contain_panic};
use crate::files::paths;
use crate::options::ReadOptions;
use crate::parallel;
use crate::sorting::Sorting;

/// The files of one game. A scene is any of them that holds shapes, such as a prefab.
pub(crate) trait Game: Sync {
    /// The game's folder.
    fn root(&self) -> &Path;
    /// Those that the engine would see, in the order of their paths.
    fn all_files(&self) -> Vec<PathBuf>;
    /// Nothing if the file is no scene.
    fn survey(&self, file: Arc<Path>, cutter: &mut Cutter) -> Result<Survey>;
    /// Those that the surveys so far have needed, other than images.
    fn files_read(&self) -> Vec<PathBuf> {
        Vec::new()
    }
    /// The files of the tile sets that a scene's own maps use.
    fn tile_sets_of(&self, _scene: &Path) -> Result<Vec<PathBuf>> {
        Ok(Vec::new())
    }
    #[cfg(feature = "tools")]
    fn open(&self, scene: &Path) -> Result<Box<dyn in_place::GameFile + '_>>;
}

/// Whether the name is that of the file that stands for a whole game.
pub(crate) fn is_project_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name == "project.godot" || name == "ProjectVersion.txt" || paths::extension(path) == "yyp"
}

/// All that some scenes hold.
#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) sprite_nodes: Vec<SpriteNode>,
    pub(crate) unpaired: Vec<Unpaired>,
    pub(crate) warnings: Vec<Warning>,
    /// Whether a picture is damaged or missing. The warnings say which.
    pub(crate) has_broken_art: bool,
    pub(crate) errors: Vec<Error>,
}

impl Survey {
    /// `path` is a project file, a folder or a scene. Only `solid`, `colors` and `max_pixels` of the
    /// options are used.
    pub(crate) fn of(path: &Path, game: &dyn Game, options: &ReadOptions) -> Self {
        let mut files = vec![paths::tidy(path)];
        if is_project_file(path) {
            files = game.all_files();
        } else if path.is_dir() {
            let folder = paths::identity(path);
            files = game.all_files();
            files.retain(|file| paths::identity(file).starts_with(&folder));
        }
        let store = FrameStore::default();
        let read = |file: &PathBuf| {
            let mut cutter = Cutter::new(&store, options);
            let survey = contain_panic(|| game.survey(file.as_path().into(), &mut cutter));
            survey.unwrap_or_else(|error| Self {
                errors: vec![error.in_file(file)],
                ..Self::default()
            })
        };
        let mut all = Self::default();
        for mut survey in parallel::map(&files, read) {
            all.sprite_nodes.append(&mut survey.sprite_nodes);
            all.unpaired.append(&mut survey.unpaired);
            all.warnings.append(&mut survey.warnings);
            all.errors.append(&mut survey.errors);
            all.has_broken_art |= survey.has_broken_art;
        }
        all.drop_repeats();
        all
    }

    /// An instance that is just as its own scene has it is no news.
    pub(crate) fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        let is_at_home = |sprite_node: &SpriteNode| {
            sprite_node
                .sources
                .iter()
                .all(|source| source.scene == sprite_node.scene)
        };
        let mut sprite_nodes: Vec<(usize, SpriteNode)> = std::mem::take(&mut self.sprite_nodes)
            .into_iter()
            .enumerate()
            .collect();
        sprite_nodes.order_by_key(|(_, sprite_node)| {
            (
                !is_at_home(sprite_node),
                sprite_node.sprite.matches('/').count(),
            )
        });
        sprite_nodes.retain(|(_, sprite_node)| {
            sprite_node.sources.is_empty()
                || seen.insert((sprite_node.sources.clone(), sprite_node.outline()))
        });
        sprite_nodes.order_by_key(|&(place, _)| place);
        self.sprite_nodes = sprite_nodes
            .into_iter()
            .map(|(_, sprite_node)| sprite_node)
            .collect();

        // A shape that gets its sprite where it is instanced is not missing one.
        let mut listed: HashSet<_> = self
            .sprite_nodes
            .iter()
            .flat_map(|sprite_node| sprite_node.sources.clone())
            .collect();
        self.unpaired
            .order_by_key(|shape| shape.source.scene != shape.scene);
        self.unpaired
            .retain(|shape| listed.insert(shape.source.clone()));
        let mut said = HashSet::new();
        self.warnings
            .retain(|warning| said.insert(warning.message.clone()));
        let mut said = HashSet::new();
        self.errors.retain(|error| said.insert(error.to_string()));
    }
}
