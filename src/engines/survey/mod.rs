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

use itertools::Itertools;

use crate::error::{Error, Result, Warning, contain_panic};
use crate::files::paths;
use crate::options::ReadOptions;
use crate::parallel;
use crate::sorting::Sorting;

pub(crate) use frames::frames_of;
pub(crate) use sprite_node::{
    Body, Collider, Keyframe, NodeSource, PlaceFields, Placed, Purpose, SceneAnimation, SpriteNode,
    Unpaired, contains_any,
};
pub(crate) use texture::{Cutter, FrameStore, Texture};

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

    /// Notes a shape of `scene` that no other scene has, and that is not judged.
    pub(crate) fn unjudged(&mut self, scene: &Arc<Path>, node: &str, reason: &str) {
        let source = NodeSource {
            scene: scene.clone(),
            place: usize::MAX - self.unpaired.len(),
        };
        self.unpaired.push(Unpaired {
            scene: scene.clone(),
            node: node.into(),
            reason: reason.into(),
            source,
        });
    }

    /// An instance that is just as its own scene has it is no news.
    pub(crate) fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        let nodes = &self.sprite_nodes;
        let mut nearest_first = (0..nodes.len()).collect_vec();
        nearest_first.order_by_key(|&place| {
            let node = &nodes[place];
            let is_away = node.sources.iter().any(|own| own.scene != node.scene);
            (is_away, node.sprite.matches('/').count())
        });
        let mut is_news = vec![false; nodes.len()];
        for place in nearest_first {
            let node = &nodes[place];
            is_news[place] = node.is_tile() || seen.insert((node.sources.clone(), node.outline()));
        }
        let mut is_news = is_news.into_iter();
        self.sprite_nodes.retain(|_| is_news.next() == Some(true));
        // A shape that gets its sprite where it is instanced is not missing one.
        let nodes = self.sprite_nodes.iter();
        let mut listed: HashSet<_> = nodes.flat_map(|node| node.sources.clone()).collect();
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
