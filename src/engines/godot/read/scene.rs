//! Gathers the sprite nodes of scenes, each once however often it is instanced.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::clips::{Clip, Clips, Keyed};
use super::doubts::doubt;
use super::library::{Library, binary_error};
use super::pairing::{Pair, Pairer, is_dressing};
use super::pictures::FrameList;
use super::pose::Pose;
use super::tiles;
use super::track::Track;
use super::tree::{NodeId, Tree};
use super::value::Value;
use crate::engines::survey::{
    Body, Cutter, FrameStore, Keyframe, PlaceFields, Placed, SceneAnimation, SpriteNode, Survey,
    Unpaired, has_word,
};
use crate::error::{Error, Result, Warning, contain_panic};
use crate::files::paths;
use crate::geometry::{Point, Rect};
use crate::options::ReadOptions;
use crate::parallel;
use crate::sorting::Sorting;
use crate::source::sniff;

/// An area with one of these in its name, or in its scene's, harms whoever touches it.
const HAZARDS: [&str; 6] = ["spike", "hazard", "lava", "saw", "trap", "thorn"];

impl Survey {
    /// Nothing if `scene` is some other file of the game.
    pub(crate) fn of_godot(
        scene: Arc<Path>,
        library: &Library,
        cutter: &mut Cutter,
    ) -> Result<Self> {
        match paths::extension(&scene).as_str() {
            "tscn" | "tres" => {}
            "scn" => {
                return Ok(Self {
                    warnings: vec![Warning::from_error(binary_error(&scene), &*scene)],
                    ..Self::default()
                });
            }
            _ => return Ok(Self::default()),
        }
        let mut tree = Tree::of_scene(&scene, library)?;
        let mut survey = Self {
            warnings: std::mem::take(&mut tree.warnings),
            ..Self::default()
        };
        let keyed = Keyed::new();
        let rest = Pose {
            tree: &tree,
            library,
            keyed: &keyed,
        };
        let mut skipped = Vec::new();
        let by_sprite = survey.pair_shapes(&scene, rest, cutter, &mut skipped);
        let clips = if by_sprite.is_empty() {
            Clips::default()
        } else {
            Clips::of(&tree, library)
        };
        for (sprite, mut pairs) in by_sprite {
            let mut stage = Stage::new(rest, sprite, &pairs, &clips);
            let played = stage.clips(&clips, &rest.frame_lists(sprite).unwrap_or_default());
            pairs.retain(|&(shape, _)| {
                let reason = doubt(rest, shape, &stage.sprites, &clips, &played);
                let is_judged = reason.is_none();
                survey
                    .unpaired
                    .extend(reason.map(|reason| unpaired(&scene, &tree, shape, reason)));
                is_judged
            });
            stage.shapes = pairs.iter().map(|&(shape, _)| shape).collect();
            if pairs.is_empty() {
                continue;
            }
            match stage.sprite_node(&scene, &pairs, &clips, cutter) {
                Ok(sprite_node) => survey.sprite_nodes.push(sprite_node),
                Err(error) => {
                    let error = error.at("its sprite cannot be read");
                    survey.unpaired.extend(
                        stage
                            .shapes
                            .iter()
                            .map(|&shape| unpaired(&scene, &tree, shape, error.message().into())),
                    );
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
        survey.warnings.extend(
            skipped
                .into_iter()
                .map(|error| Warning::from_error(error, &*scene)),
        );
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
            let rest = Pose {
                tree: &tree,
                library,
                keyed: &Keyed::new(),
            };
            let mut found = Vec::new();
            for sprite in (0..tree.nodes.len())
                .filter(|&node| tree.nodes[node].is_sprite() && !tree.is_instanced(node))
            {
                let stage = Stage {
                    rest,
                    sprite,
                    sprites: vec![sprite],
                    shapes: Vec::new(),
                };
                found.extend(stage.sprite_node(
                    &file.as_path().into(),
                    &[],
                    &clips,
                    &mut Cutter::new(&store, &options),
                ));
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
            let shapes: Vec<NodeId> = node
                .children
                .iter()
                .copied()
                .filter(|&child| tree.nodes[child].is_shape())
                .collect();
            let pairs = match node.is_collision_object() && !shapes.is_empty() {
                true => pairer.pair(body, &shapes),
                false => shapes
                    .iter()
                    .map(|_| Err("its parent is no body or area, so Godot ignores it".into()))
                    .collect(),
            };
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
        source: tree.nodes[shape].source.clone(),
    }
}

/// One sprite and its shapes.
struct Stage<'a> {
    rest: Pose<'a>,
    sprite: NodeId,
    /// That one, and then those that an animation shows in its place.
    sprites: Vec<NodeId>,
    shapes: Vec<NodeId>,
}

impl<'a> Stage<'a> {
    fn new(rest: Pose<'a>, sprite: NodeId, pairs: &[(NodeId, Pair)], clips: &Clips) -> Self {
        let mut sprites = vec![sprite];
        for clip in clips.touching(&[sprite].into()) {
            for (time, _) in clip.keyframes() {
                let keyed = clip.keyed_at(time);
                let pose = Pose {
                    keyed: &keyed,
                    ..rest
                };
                let takes_over = |&other: &NodeId| {
                    rest.tree.nodes[other].is_sprite()
                        && pose.is_keyed(other, "visible")
                        && pose.is_set(other, "visible")
                        && !is_dressing(&rest.tree.nodes[other].name)
                };
                if pose.is_keyed(sprite, "visible") && !pose.is_set(sprite, "visible") {
                    sprites.extend(keyed.keys().copied().filter(takes_over));
                }
            }
        }
        sprites[1..].sort_unstable();
        sprites.dedup();
        Self {
            rest,
            sprite,
            sprites,
            shapes: pairs.iter().map(|&(shape, _)| shape).collect(),
        }
    }

    fn sprite_node(
        &self,
        scene: &Arc<Path>,
        pairs: &[(NodeId, Pair)],
        clips: &Clips,
        cutter: &mut Cutter,
    ) -> Result<SpriteNode> {
        let Self { rest, sprite, .. } = *self;
        let tree = rest.tree;
        let lists = rest.frame_lists(sprite)?;
        let clips = self.clips(clips, &lists);
        // A shape that no animation switches on is switched on by a script.
        let switches_on = |shape: NodeId, clip: &Clip| {
            let is_on = |(time, _)| {
                !Pose {
                    keyed: &clip.keyed_at(time),
                    ..rest
                }
                .is_set(shape, "disabled")
            };
            clip.keyframes().into_iter().any(is_on)
        };
        let is_scripted: Vec<bool> = self
            .shapes
            .iter()
            .map(|&shape| !clips.iter().any(|clip| switches_on(shape, clip)))
            .collect();
        let mut animations = Vec::new();
        for clip in &clips {
            animations.extend(self.play(clip, &lists, &is_scripted, cutter)?);
        }
        if animations.is_empty() {
            return Err(Error::invalid("it never shows a picture").with_fix("give it one in Godot"));
        }

        let to_pixels = rest
            .showing(sprite, &lists)?
            .map(|showing| showing.to_pixels);
        let in_pixels = |&(other, bounds): &(NodeId, Rect)| {
            Some((to_pixels? * rest.between(other, sprite)?).bounds_of(bounds))
        };
        let companions = pairs
            .iter()
            .flat_map(|(_, pair)| &pair.companions)
            .filter_map(in_pixels);
        let region = rest.get(sprite, "region_rect").and_then(Value::rect);
        Ok(SpriteNode {
            scene: scene.clone(),
            sprite: tree.path_of(sprite),
            shapes: self
                .shapes
                .iter()
                .map(|&shape| tree.path_of(shape))
                .collect(),
            bodies: self.bodies(scene, pairs, &is_scripted),
            rest: resting_animation(
                &animations,
                rest.get(sprite, "animation").map(Value::string),
            ),
            animations,
            companions: companions.reduce(Rect::union),
            is_automatic: false,
            is_instanced: self.shapes.iter().all(|&shape| tree.is_instanced(shape)),
            unused_region: region.filter(|region| {
                region.w * region.h > 0.0 && !rest.is_set(sprite, "region_enabled")
            }),
            sources: self
                .shapes
                .iter()
                .map(|&shape| tree.nodes[shape].source.clone())
                .collect(),
        })
    }

    /// The object's own body comes first. A shape that only a script switches on stands alone.
    fn bodies(&self, scene: &Path, pairs: &[(NodeId, Pair)], is_scripted: &[bool]) -> Vec<Body> {
        let nodes = &self.rest.tree.nodes;
        let mut bodies: BTreeMap<NodeId, Body> = BTreeMap::new();
        for (index, (shape, pair)) in pairs.iter().enumerate() {
            let owner = nodes[*shape]
                .parent
                .filter(|_| !is_scripted[index])
                .unwrap_or(*shape);
            let body = bodies.entry(owner).or_insert(Body {
                name: nodes[owner].name.clone(),
                shapes: Vec::new(),
                purpose: pair.purpose,
                is_felt: nodes[owner].class.ends_with("Body2D")
                    || has_word(&nodes[owner].name, &HAZARDS)
                    || (owner == 0 && has_word(&paths::stem(scene), &HAZARDS)),
            });
            body.shapes.push(index);
            body.purpose = body.purpose.min(pair.purpose);
        }
        let mut bodies: Vec<Body> = bodies.into_values().collect();
        bodies.order_by_key(|body| body.purpose);
        bodies
    }

    /// Those that change the sprite's picture or a shape, with only the tracks that bear on them.
    fn clips(&self, all: &Clips, lists: &[FrameList]) -> Vec<Clip> {
        let of_shape = |&shape: &NodeId| {
            self.sprites
                .iter()
                .flat_map(move |&sprite| self.rest.apart(shape, sprite))
        };
        let mut concerned: HashSet<NodeId> =
            self.shapes.iter().flat_map(of_shape).flatten().collect();
        concerned.extend(self.sprites.iter().chain(&self.shapes));
        let mut clips: Vec<Clip> = Vec::new();
        for clip in all.touching(&concerned) {
            let mut clip = clip.clone();
            // Only a sprite that another takes over from is ever taken to be hidden.
            let is_swapped = |node: NodeId| self.sprites.len() > 1 && self.sprites.contains(&node);
            clip.tracks.retain(|track| {
                concerned.contains(&track.node)
                    && (track.property != "visible" || is_swapped(track.node))
            });
            // Two players' animations of one name are played together.
            match clips.iter_mut().find(|other| other.name == clip.name) {
                Some(other) => other.fill_from(clip),
                None => clips.push(clip),
            }
        }
        let picks_picture = |clip: &Clip| {
            let picks = |track: &Track| track.picks_picture() || track.property == "visible";
            clip.tracks
                .iter()
                .any(|track| self.sprites.contains(&track.node) && picks(track))
        };
        clips.retain(|clip| {
            picks_picture(clip)
                || clip
                    .tracks
                    .iter()
                    .any(|track| self.shapes.contains(&track.node))
        });

        // A player's animation is played together with the sprite's own that it picks, or that has its name.
        for list in lists {
            let Some((any, _)) = list.frames.first() else {
                continue;
            };
            let own = Clip::of_frames(list, self.sprite, any);
            let mut is_played = false;
            for clip in &mut clips {
                let picked = clip.lists_of(self.sprite);
                is_played |= picked.contains(&list.name);
                if picked.iter().eq([&list.name])
                    || (picked.is_empty() && clip.name.eq_ignore_ascii_case(&list.name))
                {
                    clip.fill_from(own.clone());
                    is_played = true;
                }
            }
            if !is_played {
                clips.push(own);
            }
        }
        if !clips.iter().any(picks_picture) {
            clips.insert(0, Clip::still());
        }
        clips
    }

    /// `None` if the sprite shows nothing in it.
    fn play(
        &self,
        clip: &Clip,
        lists: &[FrameList],
        is_scripted: &[bool],
        cutter: &mut Cutter,
    ) -> Result<Option<SceneAnimation>> {
        let mut keyframes = Vec::new();
        for (time, seconds) in clip.keyframes() {
            let pose = Pose {
                keyed: &clip.keyed_at(time),
                ..self.rest
            };
            let is_shown =
                |&sprite: &NodeId| pose.get(sprite, "visible").is_none_or(Value::is_true);
            let sprite = self
                .sprites
                .iter()
                .copied()
                .find(is_shown)
                .unwrap_or(self.sprite);
            let showing = match sprite == self.sprite {
                true => pose.showing(sprite, lists)?,
                false => pose.showing(sprite, &pose.frame_lists(sprite)?)?,
            };
            let Some(showing) = showing else {
                continue;
            };
            let to_scene = pose.to_scene(sprite);
            let from_pixels = showing.to_pixels.inverse().unwrap_or(showing.to_pixels);
            let mut shapes = Vec::new();
            for (&shape, &is_scripted) in self.shapes.iter().zip(is_scripted) {
                let collider = pose
                    .collider(shape)?
                    .filter(|_| is_scripted || !pose.is_set(shape, "disabled"));
                let own = pose.own_transform(sprite);
                let resource = pose
                    .get(shape, "shape")
                    .and_then(|value| pose.library.resource(value).ok()?);
                let fields = match resource {
                    _ if pose.tree.ancestry(sprite).any(|above| above == shape) => {
                        PlaceFields::OfSprite(own * from_pixels, own.origin)
                    }
                    Some(resource) if resource.is_godot_3 => PlaceFields::Godot3,
                    _ => PlaceFields::Position,
                };
                let place = |collider| {
                    let flaw = pose.flaw(shape, &collider);
                    let placed = Placed::new(
                        collider,
                        showing.to_pixels * pose.between(shape, sprite)?,
                        pose.own_transform(shape),
                    )?;
                    Some(Placed {
                        fields,
                        flaw,
                        to_view: to_scene * from_pixels,
                        ..placed
                    })
                };
                shapes.push(collider.and_then(place));
            }
            keyframes.push(Keyframe {
                frame: cutter.frame_of(&showing.texture)?,
                texture: showing.texture,
                seconds,
                scale: Point::new(to_scene.x_axis.length(), to_scene.y_axis.length()),
                shapes,
            });
        }
        let animation = (!clip.tracks.is_empty()).then(|| clip.name.clone());
        Ok((!keyframes.is_empty()).then_some(SceneAnimation {
            name: animation,
            loops: clip.loops,
            keyframes,
        }))
    }
}

/// The one that is called so, or else the one that the editor shows, or else one that loops.
fn resting_animation(animations: &[SceneAnimation], shown: Option<String>) -> usize {
    let is_idle = |animation: &SceneAnimation| {
        animation
            .name
            .as_ref()
            .is_none_or(|name| name.to_lowercase().contains("idle"))
    };
    let is_shown = |animation: &SceneAnimation| {
        animation.name.as_deref() == Some(shown.as_deref().unwrap_or("default"))
    };
    let first = |is_it: &dyn Fn(&SceneAnimation) -> bool| animations.iter().position(is_it);
    first(&is_idle)
        .or(first(&is_shown))
        .or(first(&|animation| animation.loops))
        .unwrap_or(0)
}
