//! Changes the shapes in a game's own scenes and tile sets, and nothing else in them.
//!
//! `scene` is one file as it is changed, and `node` one collision node in it. `sprites` and `tiles`
//! refit its shapes, `fix` makes the changes that an audit advises, and `edit` those of a person.

mod edit;
mod fix;
mod node;
mod scene;
mod sprites;
mod tiles;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::read::{Library, Survey};
use crate::engines::writer::{Refit, Skipped, Supply};
use crate::error::{Error, Result, list_names};
use crate::files::paths;
use crate::options::ReadOptions;
pub(crate) use edit::{BodyEdit, describe_bodies, edit_bodies};
pub(crate) use fix::fix;
use scene::Scene;

/// What is to be refitted, and how.
pub(crate) struct Request<'a> {
    pub(crate) supply: &'a Supply,
    pub(crate) for_sprites: &'a ReadOptions,
    pub(crate) for_tiles: &'a ReadOptions,
    /// Nodes and tiles as the user named them. Without any, all that stand for their art.
    pub(crate) picks: &'a [String],
    /// Whether a node of a scene is to be left alone unless it is picked.
    pub(crate) is_exempt: &'a dyn Fn(&Path, &str) -> bool,
}

/// `path` is a project file, a scene or a resource.
pub(crate) fn refit(path: &Path, request: &Request, refit: &mut Refit) -> Result<()> {
    std::fs::metadata(path).map_err(|cause| Error::reading(path, cause))?;
    let library = Library::around(path);
    let survey = Survey::of(path, &library, request.for_sprites);
    let is_whole_game = Library::is_project_file(path);
    let is_own = |file: &PathBuf| !file.starts_with(paths::tidy(&library.root.join("addons")));
    let mut files: BTreeSet<PathBuf> = survey
        .sprite_nodes
        .iter()
        .map(|node| node.scene.to_path_buf())
        .filter(is_own)
        .collect();
    if !is_whole_game {
        files.insert(paths::tidy(path));
        // A level that has only a painted map stands for the map's tile set.
        if survey.sprite_nodes.iter().all(|node| node.is_instanced) && survey.errors.is_empty() {
            files.extend(library.tile_sets_of(&paths::tidy(path))?);
        }
    }
    let mut met = BTreeSet::new();
    for file in files
        .iter()
        .filter(|_| is_whole_game || survey.errors.is_empty())
    {
        let mut refit_file = || {
            let mut scene = Scene::open(file, &library)?;
            let sprite_nodes = survey
                .sprite_nodes
                .iter()
                .filter(|node| *node.scene == **file && !node.is_tile());
            sprites::refit(&mut scene, &Vec::from_iter(sprite_nodes), request, &mut met)?;
            tiles::refit(&mut scene, request, &mut met)?;
            scene.finish(refit);
            Ok(())
        };
        let result: Result<()> = refit_file();
        refit
            .errors
            .extend(result.err().map(|error| error.in_file(file)));
    }
    for shape in survey
        .unpaired
        .into_iter()
        .filter(|shape| shape.source.scene == shape.scene)
    {
        let picked = request
            .picks
            .iter()
            .find(|pick| is_picked(&shape.node, pick));
        if request.picks.is_empty() || picked.is_some() {
            met.extend(picked);
            refit.skipped.push(Skipped {
                file: shape.scene.to_path_buf(),
                node: shape.node,
                reason: shape.reason,
            });
        }
    }
    if let Some(pick) = request
        .picks
        .iter()
        .find(|pick| !met.contains(pick) && survey.errors.is_empty())
    {
        let shapes = survey.sprite_nodes.iter().flat_map(|node| &node.shapes);
        return Err(
            Error::invalid(format!("it has no collision shape or tile \"{pick}\""))
                .with_fix(format!("choose from {}", list_names(shapes))),
        );
    }
    refit.warnings.extend(survey.warnings);
    refit.errors.extend(survey.errors);
    Ok(())
}

/// Whether `pick` is the path of a shape's node or of its parent, with or without the root.
fn is_picked(node: &str, pick: &str) -> bool {
    let parent = node.rsplit_once('/').map_or("", |(parent, _)| parent);
    [node, parent]
        .iter()
        .any(|path| *path == pick || below_root(path) == pick)
}

fn below_root(path: &str) -> &str {
    path.split_once('/').map_or(".", |(_root, below)| below)
}
