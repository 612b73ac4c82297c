//! A scene's sprite nodes as a source, whose frames have the game's own shapes as stored hitboxes.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::sprite_node::{Body, Keyframe, SpriteNode};
use super::{Game, Survey};
use crate::error::Result;
use crate::files::paths;
use crate::options::ReadOptions;
use crate::source::{Animation, Boxes, Frame, Source, SourceKind, Step};

impl Survey {
    /// The sprite nodes whose frames a scene has as a source.
    pub(crate) fn of_frames(path: &Path, game: &dyn Game, options: &ReadOptions) -> Result<Self> {
        let mut survey = Self::of(path, game, options);
        survey
            .sprite_nodes
            .retain(|sprite_node| !(options.skips_instances && sprite_node.is_instanced));
        match survey.errors.first() {
            Some(error) => Err(error.clone()),
            None => Ok(survey),
        }
    }
}

impl SpriteNode {
    /// The keyframes that become frames, in their order.
    pub(crate) fn frames(&self) -> impl Iterator<Item = &Keyframe> {
        let mut seen = HashSet::new();
        self.keyframes()
            .filter(move |keyframe| seen.insert(keyframe.outline()))
    }

    pub(crate) fn is_tile(&self) -> bool {
        self.sources.is_empty()
    }
}

/// `None` if no shape in the file has a sprite.
pub(crate) fn frames_of(
    path: &Path,
    game: &dyn Game,
    options: &ReadOptions,
) -> Result<Option<Source>> {
    let survey = Survey::of_frames(path, game, options)?;
    let mut source = Source::new(path, SourceKind::Scene);
    for sprite_node in &survey.sprite_nodes {
        let path = &sprite_node.sprite;
        let (_root, within) = path.split_once('/').unwrap_or(("", path));
        let is_alone = survey.sprite_nodes.len() == 1;
        add_sprite_node(&mut source, sprite_node, if is_alone { "" } else { within });
    }
    source.has_automatic_shapes = survey.sprite_nodes.iter().all(|node| node.is_automatic);
    source.warnings = survey.warnings;
    source.pages = game.files_read();
    let images = source
        .frames
        .iter()
        .filter_map(|frame| frame.image.as_deref());
    source.pages.extend(images.map(Path::to_path_buf));
    source.pages.dedup();
    Ok((!source.frames.is_empty()).then_some(source))
}

/// The names of its frames and animations start with `lead`.
fn add_sprite_node(source: &mut Source, sprite_node: &SpriteNode, lead: &str) {
    let led = |name: &str| {
        [lead, name]
            .iter()
            .filter(|part| !part.is_empty())
            .join("/")
    };
    let file: Arc<Path> = source.file.as_path().into();

    let mut indices = HashMap::new();
    for animation in &sprite_node.animations {
        let mut steps = Vec::new();
        for (place, keyframe) in animation.keyframes.iter().enumerate() {
            let index = *indices
                .entry(keyframe.outline())
                .or_insert(source.frames.len());
            let duration = (1000.0 * keyframe.seconds).round() as u32;
            steps.push(Step {
                frame: index,
                duration: duration.into(),
            });
            if index < source.frames.len() {
                continue;
            }
            let name = match (&animation.name, keyframe.texture.own_name()) {
                (None, _) if !lead.is_empty() => lead.into(),
                (_, Some(own)) => led(&own),
                (Some(animation), None) => led(&format!("{animation}_{place}")),
                (None, None) => paths::stem(&file),
            };

            source.frames.push(Frame {
                file: file.clone(),
                name,
                scale: keyframe.scale,
                duration: (duration > 0).then_some(duration),
                stored: (!sprite_node.bodies.is_empty())
                    .then(|| stored_at(keyframe, &sprite_node.bodies)),
                ..Frame::clone(&keyframe.frame)
            });
        }
        if let Some(name) = &animation.name {
            let repeat = (!animation.loops).then_some(NonZeroU32::MIN);
            let played = Animation::of_steps(led(name), &steps, repeat);
            source.animations.push(played);
        }
    }
}

fn stored_at(keyframe: &Keyframe, bodies: &[Body]) -> Result<Arc<Boxes>> {
    let named = |body: &Body| (body.name.clone(), keyframe.hitbox_of(body));
    let mut hitboxes = bodies.iter().map(named);
    let first = hitboxes.next().map(|(name, shapes)| (Some(name), shapes));
    Boxes::of_game(first, hitboxes)
}
