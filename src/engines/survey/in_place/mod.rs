//! Changes the shapes in a game's own files, and nothing else in them.
//!
//! `target` refits shapes, `edit` makes a person's changes, and [`fix`] those that an audit advises.

mod edit;
mod target;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::audit::{Fix, NodeAudit};
use super::{Game, Survey, is_project_file};
use crate::engines::writer::{Refit, Skipped, Supply};
use crate::error::{Context, Error, Result, list_names};
use crate::files::paths;
use crate::geometry::{Affine, Compound, ShapeKind};
use crate::options::ReadOptions;

pub(crate) use edit::{BodyEdit, describe_bodies, edit_bodies};
pub(crate) use target::Target;

/// One of a game's files as it is changed. Nodes go by the paths that its survey gives them.
pub(crate) trait GameFile {
    /// `to_parent` takes the hitbox to the coordinates of the nodes' parent. Fails with the reason if
    /// they cannot take it.
    fn write(
        &mut self,
        target: &Target,
        hitbox: &Compound,
        to_parent: Affine,
    ) -> Result<(), String>;
    /// Adds the changed file and a list of its changes to `refit`.
    fn finish(self: Box<Self>, refit: &mut Refit);

    /// The kind that a refit keeps.
    fn kind_of(&self, target: &Target) -> ShapeKind {
        target.kind()
    }

    /// Whether it is the body of something that walks.
    fn walks(&self, _target: &Target) -> bool {
        false
    }

    /// Why this file cannot change the node, if it cannot.
    fn obstacle(&self, _node: &str) -> Option<String> {
        None
    }

    /// Whether the node is another scene's, and this one leaves it as it is there.
    fn belongs_elsewhere(&self, _node: &str) -> bool {
        false
    }

    /// The node itself, unless it was added as a further piece of another.
    fn first_piece(&self, node: &str) -> String {
        node.into()
    }

    /// For tiles and slices, which need have no shape yet. The picks that name some go to `met`.
    fn refit_tiles<'p>(
        &mut self,
        _request: &Request<'p>,
        _met: &mut BTreeSet<&'p String>,
    ) -> Result<()> {
        Ok(())
    }

    /// Makes the advised changes in the engine's own way. `None` has the shapes written anew.
    fn fix(&mut self, _audits: &[NodeAudit]) -> Option<Result<()>> {
        None
    }
}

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

/// `path` is a project file, a folder or a scene.
pub(crate) fn refit(
    path: &Path,
    game: &dyn Game,
    request: &Request,
    refit: &mut Refit,
) -> Result<()> {
    std::fs::metadata(path).map_err(|cause| Error::reading(path, cause))?;
    let survey = Survey::of(path, game, request.for_sprites);
    let is_whole_game = is_project_file(path) || path.is_dir();
    let is_own = |file: &PathBuf| !file.starts_with(paths::tidy(&game.root().join("addons")));
    let scenes = survey
        .sprite_nodes
        .iter()
        .map(|node| node.scene.to_path_buf());
    let mut files: BTreeSet<PathBuf> = scenes.filter(is_own).collect();
    if !is_whole_game {
        files.insert(paths::tidy(path));
        // A level that has only a painted map stands for the map's tile set.
        if survey.sprite_nodes.iter().all(|node| node.is_instanced) && survey.errors.is_empty() {
            files.extend(game.tile_sets_of(&paths::tidy(path))?);
        }
    }
    let mut met = BTreeSet::new();
    if !is_whole_game && !survey.errors.is_empty() {
        files.clear();
    }
    for file in &files {
        let result = game.open(file).and_then(|mut scene| {
            let mut nodes = survey.sprite_nodes.iter().collect_vec();
            nodes.retain(|node| *node.scene == **file && !node.is_tile());
            let skipped = target::refit(&mut *scene, &nodes, request, &mut met)?;
            scene.refit_tiles(request, &mut met)?;
            refit.skipped.extend(skipped);
            scene.finish(refit);
            Ok(())
        });
        refit.errors.extend(result.in_file(file).err());
    }
    for shape in survey.unpaired {
        let picked = request
            .picks
            .iter()
            .find(|pick| is_picked(&shape.node, pick));
        if shape.source.scene == shape.scene && (request.picks.is_empty() || picked.is_some()) {
            met.extend(picked);
            refit
                .skipped
                .push(Skipped::new(&shape.scene, &shape.node, shape.reason));
        }
    }
    let unmet = request.picks.iter().find(|pick| !met.contains(pick));
    if let Some(pick) = unmet.filter(|_| survey.errors.is_empty()) {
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
    let below_root = |path: &str| path.split_once('/').map_or(".", |(_root, below)| below) == pick;
    [node, parent]
        .iter()
        .any(|path| *path == pick || below_root(path))
}

/// Makes the changes that `audits` advise.
pub(crate) fn fix(game: &dyn Game, audits: &[NodeAudit]) -> Refit {
    let mut refit = Refit::default();
    let of_scenes = audits.chunk_by(|a, b| a.scene == b.scene);
    for audits in of_scenes.filter(|audits| audits.iter().any(|audit| audit.suspicion.is_some())) {
        let file = paths::tidy(&game.root().join(&audits[0].scene));
        let result = fix_scene(&file, game, audits, &mut refit);
        refit.errors.extend(result.in_file(&file).err());
    }
    refit
}

fn fix_scene(file: &Path, game: &dyn Game, audits: &[NodeAudit], refit: &mut Refit) -> Result<()> {
    let mut scene = game.open(file)?;
    if let Some(result) = scene.fix(audits) {
        return result.map(|()| scene.finish(refit));
    }
    for sprite_node in &Survey::of(file, game, &ReadOptions::default()).sprite_nodes {
        let keyframe = &sprite_node.animations[sprite_node.rest].keyframes[0];
        for body in &sprite_node.bodies {
            let node = &sprite_node.shapes[body.shapes[0]];
            let advised = audits.iter().find(|audit| audit.node == *node);
            let Some(Fix::Move(shift)) = advised.and_then(|audit| audit.fix) else {
                continue;
            };
            let Some(first) = keyframe.shapes_of(body).next() else {
                continue;
            };
            let to_parent = first.pixels_to_parent();
            let shift = to_parent.undone().apply(to_parent.origin + shift);
            let moved = Compound::of(keyframe.hitbox_of(body)).moved(shift);
            if let Err(reason) = target::set(&mut *scene, sprite_node, body, keyframe, &moved) {
                refit.skipped.push(Skipped::new(file, node, reason));
            }
        }
    }
    scene.finish(refit);
    Ok(())
}
