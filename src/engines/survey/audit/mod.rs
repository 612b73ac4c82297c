//! Audits the collision shapes of a game, or of one of its files.

mod advice;
mod suspicion;

use std::path::{Path, PathBuf};

use itertools::iproduct;
use serde::Serialize;

use suspicion::Verdict;

use super::{Body, Keyframe, Purpose, SceneAnimation, SpriteNode};
use crate::error::Result;
use crate::files::paths::{self, Anchor};
use crate::geometry::{Rect, Shape, check_coordinates};
use crate::hitboxes::{Finding, Status};
use crate::mask::Region;
use crate::options::{Gates, Rules};
use crate::source::Frame;

pub(crate) use suspicion::Fix;
pub use suspicion::Suspicion;

/// One collision shape of a scene, in one animation of its sprite.
///
/// Paths of files start at the project's folder, and those of nodes at the scene's root.
#[derive(Clone, Debug)]
pub struct NodeAudit {
    /// The scene, or the resource that holds a tile set.
    pub scene: PathBuf,
    /// The shape's node.
    pub node: String,
    /// The sprite's node.
    pub sprite: String,
    /// `None` for a sprite that has none.
    pub animation: Option<String>,
    /// The image of the animation's first frame that has the shape.
    pub image: PathBuf,
    /// Where that frame is in it.
    pub region: Region,
    /// The upright box round the shape, in that frame's pixels.
    pub bounds: Rect,
    /// The worst that any frame gives, for all the shapes of its body together. Its status is
    /// [`Status::Failed`] if that fails a gate.
    pub measures: Finding,
    /// Why it looks like an accident, if it does.
    pub suspicion: Option<Suspicion>,
    /// The same in a sentence or two, with the numbers to type into the inspector.
    pub advice: Option<String>,
    /// Whether the project file exempts it from gates and suspicions.
    pub is_exempt: bool,
    pub(crate) is_tile: bool,
    /// Whether the shape is an attack or a sensor, or is switched off. It need not match the art then.
    pub(crate) is_reach: bool,
    /// Whether the sprite may leave its shape in this animation, as when it dies or climbs a ledge.
    pub(crate) is_passing: bool,
    /// The name of the body or area that it is measured with.
    body: String,
    /// In the first frame's pixels: the box that the advice leads to.
    pub(crate) better_box: Option<Rect>,
    /// Only for the animation at rest.
    pub(crate) fix: Option<Fix>,
}

impl NodeAudit {
    pub(crate) fn shares_body_with(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|audit| (&audit.scene, &audit.sprite, &audit.body));
        own == others
    }

    /// Whether two shapes of one scene, each with all its animations, get the same advice.
    pub fn share_advice(first: &[Self], second: &[Self]) -> bool {
        fn advice(audits: &[NodeAudit]) -> Option<(&Path, &str)> {
            audits
                .iter()
                .find_map(|audit| Some((&*audit.scene, audit.advice.as_deref()?)))
        }
        advice(first).is_some() && advice(first) == advice(second)
    }
}

/// One body over the frames of one animation.
struct Measured {
    worst: Finding,
    mean_iou: f64,
}

pub(crate) struct Auditor<'a> {
    /// The game's folder.
    pub(crate) root: Anchor,
    pub(crate) gates: Gates,
    pub(crate) rules: Option<&'a Rules>,
}

impl Auditor<'_> {
    pub(crate) fn audit(&self, node: &SpriteNode) -> Result<Vec<NodeAudit>> {
        let mut audits = Vec::new();
        for body in &node.bodies {
            let measure = |animation| self.measure(node, body, animation);
            let measured = node.animations.iter().map(measure);
            let measured: Vec<Measured> = measured.collect::<Result<_>>()?;
            let at_rest = measured[node.rest].mean_iou;
            let mut judged = Vec::new();
            for (animation, measured) in node.animations.iter().zip(measured) {
                let verdict = suspicion::judge(node, body, animation, measured.mean_iou / at_rest);
                judged.push((animation, measured.worst, verdict));
            }
            for (&shape, (animation, worst, verdict)) in iproduct!(&body.shapes, &judged) {
                let findings = (worst, verdict.as_ref());
                audits.extend(self.audit_shape(node, (body, shape), animation, findings));
            }
        }
        Ok(audits)
    }

    /// `None` if the shape is switched off throughout the animation.
    fn audit_shape(
        &self,
        sprite_node: &SpriteNode,
        (body, shape): (&Body, usize),
        animation: &SceneAnimation,
        (measures, verdict): (&Finding, Option<&Verdict>),
    ) -> Option<NodeAudit> {
        let (keyframe, placed) = animation
            .keyframes
            .iter()
            .find_map(|keyframe| Some((keyframe, keyframe.shapes[shape].as_ref()?)))?;
        let node = &sprite_node.shapes[shape];
        let is_exempt = self
            .rules
            .is_some_and(|rules| rules.exempts(&sprite_node.scene, node));
        let verdict = verdict.filter(|_| !is_exempt);
        let is_at_rest = std::ptr::eq(animation, &sprite_node.animations[sprite_node.rest]);
        let overhang = measures.overhang.unwrap_or_default();
        let mut measures = measures.clone();
        if is_exempt {
            measures.status = Status::Ok;
        }
        Some(NodeAudit {
            scene: self.root.path_to(&sprite_node.scene),
            node: node.clone(),
            sprite: sprite_node.sprite.clone(),
            animation: animation.name.clone(),
            image: self.root.path_to(keyframe.image()),
            region: keyframe.frame.region,
            bounds: placed.shape.bounds(),
            measures,
            suspicion: verdict.map(|verdict| verdict.suspicion),
            advice: verdict.map(|verdict| {
                verdict.sentence(placed, body.shapes.len() == 1, animation, overhang)
            }),
            is_tile: sprite_node.is_tile(),
            is_reach: body.purpose == Purpose::Reach,
            is_passing: !is_at_rest && (!animation.loops || suspicion::is_passing(animation)),
            body: body.name.clone(),
            better_box: verdict.and_then(|verdict| verdict.better_box()),
            fix: verdict
                .filter(|_| is_at_rest)
                .and_then(|verdict| verdict.fix(placed)),
            is_exempt,
        })
    }

    /// The evidence is that of the first frame, unless a later one fails a gate.
    fn measure(
        &self,
        sprite_node: &SpriteNode,
        body: &Body,
        animation: &SceneAnimation,
    ) -> Result<Measured> {
        let first = &animation.keyframes[0];
        let name = animation.name.clone().or(first.texture.own_name());
        let name = name.unwrap_or_else(|| paths::stem(first.image()));
        let measure = |keyframe: &Keyframe| {
            let shapes: Vec<Shape> = keyframe.hitbox_of(body);
            for shape in &shapes {
                check_coordinates(shape).map_err(|error| error.at_frame(&name))?;
            }
            let frame = Frame {
                name: name.clone(),
                file: sprite_node.scene.clone(),
                ..Frame::clone(&keyframe.frame)
            };
            Ok(Finding::measured(frame, &shapes, self.gates, false))
        };
        // An empty frame is a blink, and no fault of the shape's.
        let counts = |keyframe: &&Keyframe| {
            keyframe.shapes_of(body).next().is_some() && !keyframe.frame.mask.is_empty()
        };
        let counted = animation.keyframes.iter().filter(counts);
        let findings: Vec<Finding> = counted.map(measure).collect::<Result<_>>()?;
        let shown = findings.iter().min_by_key(|each| each.status == Status::Ok);
        let worst = |measure: fn(&Finding) -> Option<f64>, worse: fn(f64, f64) -> f64| {
            findings.iter().filter_map(measure).reduce(worse)
        };
        let total_iou: f64 = findings.iter().filter_map(|finding| finding.iou).sum();
        let worst = Finding {
            iou: worst(|finding| finding.iou, f64::min),
            overhang: worst(|finding| finding.overhang, f64::max),
            exposed: worst(|finding| finding.exposed, f64::max),
            ..shown
                .cloned()
                .unwrap_or_else(|| Finding::without_art(&sprite_node.scene, &name, Status::Ok))
        };
        Ok(Measured {
            worst,
            mean_iou: total_iou / findings.len().max(1) as f64,
        })
    }
}

/// A collision shape of a scene that was not judged.
#[derive(Clone, Debug, Serialize)]
pub struct UnpairedNode {
    /// The scene, from the project's folder.
    #[serde(serialize_with = "paths::slashed")]
    pub scene: PathBuf,
    /// The shape's node.
    pub node: String,
    /// Why not.
    pub reason: String,
}
