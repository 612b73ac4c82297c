//! A scene's shapes for an editor: what the inspector has for each, and new shapes for them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{GameFile, target};
use crate::engines::survey::audit::{Auditor, NodeAudit};
use crate::engines::survey::{Body, Game, Keyframe, SpriteNode, Survey};
use crate::engines::writer::Refit;
use crate::error::Result;
use crate::files::paths::Anchor;
use crate::geometry::{Affine, Compound, Point};
use crate::options::{Gates, Rules};
use crate::source::Source;

/// One body on one frame.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BodyFacts {
    /// One for each of its shapes that is switched on.
    nodes: Vec<NodeFacts>,
    /// What the audit says, if it looks like an accident.
    finding: Option<String>,
    /// Why this scene cannot change it, if it cannot.
    obstacle: Option<String>,
}

/// The transforms go from the frame's pixels. Each is its two axes, and then its origin.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeFacts {
    path: String,
    to_node: [Point; 3],
    to_parent: [Point; 3],
}

/// For each frame of the scene's source by its index, its bodies by name.
pub(crate) fn describe_bodies(
    source: &Source,
    game: &dyn Game,
    rules: Option<&Rules>,
) -> Result<Vec<BTreeMap<String, BodyFacts>>> {
    let scene = game.open(&source.file)?;
    let auditor = Auditor {
        root: Anchor::new(game.root()),
        gates: Gates::default(),
        rules,
    };
    let mut frames = Vec::new();
    for sprite_node in &Survey::of_frames(&source.file, game, &source.options())?.sprite_nodes {
        let audits = auditor.audit(sprite_node)?;
        for keyframe in sprite_node.frames() {
            let of_body = |body: &Body| {
                let facts = describe(&*scene, sprite_node, body, keyframe, &audits);
                (body.name.clone(), facts)
            };
            frames.push(sprite_node.bodies.iter().map(of_body).collect());
        }
    }
    Ok(frames)
}

fn describe(
    scene: &dyn GameFile,
    sprite_node: &SpriteNode,
    body: &Body,
    keyframe: &Keyframe,
    audits: &[NodeAudit],
) -> BodyFacts {
    let columns = |affine: Affine| [affine.x_axis, affine.y_axis, affine.origin];
    let mut nodes = Vec::new();
    for &shape in &body.shapes {
        nodes.extend(keyframe.shapes[shape].as_ref().map(|placed| NodeFacts {
            path: sprite_node.shapes[shape].clone(),
            to_node: columns(placed.to_pixels.undone()),
            to_parent: columns(placed.pixels_to_parent()),
        }));
    }
    let shows_frame = |audit: &&NodeAudit| {
        let animations = sprite_node.animations.iter();
        let own = animations.filter(|animation| animation.name == audit.animation);
        let mut keyframes = own.flat_map(|animation| &animation.keyframes);
        nodes.iter().any(|node| node.path == audit.node)
            && keyframes.any(|other| other.outline() == keyframe.outline())
    };
    let mut own_audits = audits.iter().filter(shows_frame);
    BodyFacts {
        finding: own_audits.find_map(|audit| audit.advice.clone()),
        obstacle: obstacle(scene, sprite_node, body, keyframe),
        nodes,
    }
}

fn obstacle(
    scene: &dyn GameFile,
    sprite_node: &SpriteNode,
    body: &Body,
    keyframe: &Keyframe,
) -> Option<String> {
    if keyframe.shapes_of(body).next().is_none() {
        return Some("it is switched off on this frame".into());
    }
    let shapes = body.shapes.iter().filter(|_| !sprite_node.is_tile());
    let mut paths = shapes.map(|&shape| &sprite_node.shapes[shape]);
    paths.find_map(|path| scene.obstacle(path))
}

/// A new hitbox for a body, in the pixels of the frame that has this index.
pub(crate) struct BodyEdit {
    pub(crate) frame: usize,
    pub(crate) body: String,
    pub(crate) hitbox: Compound,
}

/// For each edit, the reason if the scene of `source` cannot take it.
pub(crate) fn edit_bodies(
    source: &Source,
    game: &dyn Game,
    edits: &[BodyEdit],
    refit: &mut Refit,
) -> Result<Vec<Result<(), String>>> {
    let mut scene = game.open(&source.file)?;
    let survey = Survey::of_frames(&source.file, game, &source.options())?;
    let mut frames = Vec::new();
    for sprite_node in &survey.sprite_nodes {
        frames.extend(sprite_node.frames().map(|keyframe| (sprite_node, keyframe)));
    }

    let mut changed: Vec<&String> = Vec::new();
    let mut write = |edit: &BodyEdit| {
        let missing = "the scene has no such shape";
        let &(sprite_node, keyframe) = frames.get(edit.frame).ok_or(missing)?;
        let mut bodies = sprite_node.bodies.iter();
        let body = bodies.find(|body| body.name == edit.body).ok_or(missing)?;
        let path = &sprite_node.shapes[body.shapes[0]];
        if let Some(reason) = obstacle(&*scene, sprite_node, body, keyframe) {
            return Err(reason);
        }
        if changed.contains(&path) {
            return Err(format!("an edit on another frame changes {path} too"));
        }
        changed.push(path);
        target::set(&mut *scene, sprite_node, body, keyframe, &edit.hitbox)
    };
    let outcomes = edits.iter().map(&mut write).collect();
    scene.finish(refit);
    Ok(outcomes)
}
