//! Gathers the sprite nodes of scenes, each once however often it is instanced.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::clips::Clips;
use super::doubts::doubt;
use super::library::{Library, binary_error};
use super::pairing::{Pair, Pairer};
use super::pose::Pose;
use super::stage::Stage;
use super::tiles;
use super::tree::{NodeId, Tree};
use crate::engines::survey::{Cutter, FrameStore, SpriteNode, Survey, Unpaired};
use crate::error::{Error, Result, Warning, contain_panic};
use crate::files::paths;
use crate::options::ReadOptions;
use crate::parallel;
use crate::source::sniff;

impl Survey {
    /// Nothing if `scene` is some other file of the game.
    pub(crate) fn of_godot(
        scene: Arc<Path>,
        library: &Library,
        cutter: &mut Cutter,
    ) -> Result<Self> {
        let mut survey = Self::default();
        let extension = paths::extension(&scene);
        if extension == "scn" {
            survey.warnings = vec![Warning::from_error(binary_error(&scene), &*scene)];
        }
        if extension != "tscn" && extension != "tres" {
            return Ok(survey);
        }
        let mut tree = Tree::of_scene(&scene, library)?;
        survey.warnings.append(&mut tree.warnings);
        let rest = Pose::at_rest(&tree, library);
        let mut skipped = Vec::new();
        let by_sprite = survey.pair_shapes(&scene, rest, cutter, &mut skipped);
        let clips = if by_sprite.is_empty() {
            Clips::default()
        } else {
            Clips::of(&tree, library)
        };
        for (sprite, mut pairs) in by_sprite {
            let shapes = pairs.iter().map(|&(shape, _)| shape).collect();
            let mut stage = Stage::new(rest, sprite, &clips, shapes);
            let played = stage.clips(&clips, &rest.frame_lists(sprite).unwrap_or_default());
            pairs.retain(|&(shape, _)| {
                let Some(reason) = doubt(rest, shape, &stage.sprites, &clips, &played) else {
                    return true;
                };
                survey.unpaired.push(unpaired(&scene, &tree, shape, reason));
                false
            });
            stage.shapes = pairs.iter().map(|&(shape, _)| shape).collect();
            if pairs.is_empty() {
                continue;
            }
            match stage.sprite_node(&scene, &pairs, &clips, cutter) {
                Ok(sprite_node) => survey.sprite_nodes.push(sprite_node),
                Err(error) => {
                    let error = error.at("its sprite cannot be read");
                    for &shape in &stage.shapes {
                        let reason = error.message().into();
                        survey.unpaired.push(unpaired(&scene, &tree, shape, reason));
                    }
                    skipped.push(error);
                }
            }
        }
        survey
            .sprite_nodes
            .extend(tiles::sprite_nodes(&scene, library, cutter, &mut skipped)?);
        survey.has_broken_art = skipped
            .iter()
            .filter_map(Error::first_file)
            .any(sniff::is_named_as_picture);
        skipped.extend(clips.errors);
        for error in skipped {
            survey.warnings.push(Warning::from_error(error, &*scene));
        }
        survey.drop_repeats();
        Ok(survey)
    }

    /// The sprites that the scenes of a game animate, whether or not they have shapes. What cannot be read is left out.
    pub(crate) fn animated_sprites(library: &Library) -> Vec<SpriteNode> {
        let store = FrameStore::default();
        let options = ReadOptions::default();
        let of_scene = |file: PathBuf| {
            let tree = Tree::of_scene(&file, library)?;
            let clips = Clips::of(&tree, library);
            let rest = Pose::at_rest(&tree, library);
            let mut cutter = Cutter::new(&store, &options);
            let mut found = Vec::new();
            for (sprite, node) in tree.nodes.iter().enumerate() {
                if node.is_sprite() && !tree.is_instanced(sprite) {
                    let stage = Stage::alone(rest, sprite);
                    found.extend(stage.sprite_node(
                        &file.as_path().into(),
                        &[],
                        &clips,
                        &mut cutter,
                    ));
                }
            }
            Ok(found)
        };
        let mut scenes = library.all_files();
        scenes.retain(|file| paths::extension(file) == "tscn");
        let found = parallel::map(scenes, |file| {
            contain_panic(|| of_scene(file)).unwrap_or_default()
        });
        let is_animated = |sprite: &SpriteNode| sprite.animations[0].name.is_some();
        found.into_iter().flatten().filter(is_animated).collect()
    }

    /// The shapes of each sprite. The others go to `unpaired`.
    fn pair_shapes(
        &mut self,
        scene: &Arc<Path>,
        rest: Pose,
        cutter: &mut Cutter,
        skipped: &mut Vec<Error>,
    ) -> BTreeMap<NodeId, Vec<(NodeId, Pair)>> {
        let tree = rest.tree;
        let mut by_sprite: BTreeMap<NodeId, Vec<_>> = BTreeMap::new();
        let mut pairer = Pairer::new(rest, cutter);
        for (body, node) in tree.nodes.iter().enumerate() {
            let mut shapes = node.children.clone();
            shapes.retain(|&child| tree[child].is_shape());
            if shapes.is_empty() {
                continue;
            }
            let pairs = pairer
                .pair(body, &shapes)
                .unwrap_or_else(|reason| vec![Err(reason.into()); shapes.len()]);
            for (shape, pair) in shapes.into_iter().zip(pairs) {
                match pair {
                    Ok(pair) => by_sprite
                        .entry(pair.sprite)
                        .or_default()
                        .push((shape, pair)),
                    Err(reason) => self.unpaired.push(unpaired(scene, tree, shape, reason)),
                }
            }
        }
        skipped.append(&mut pairer.errors);
        by_sprite
    }
}

fn unpaired(scene: &Arc<Path>, tree: &Tree, shape: NodeId, reason: String) -> Unpaired {
    Unpaired {
        scene: scene.clone(),
        node: tree.path_of(shape),
        reason,
        source: tree[shape].source.clone(),
    }
}
