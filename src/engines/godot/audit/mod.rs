//! Audits the collision shapes of a Godot project, scene or tile set.

mod suspicion;

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::read::{Body, Figure, Moment, Take};
use crate::error::Result;
use crate::files::paths;
use crate::files::paths::Anchor;
use crate::geometry::{Rect, Shape, check_coordinates};
use crate::hitboxes::{Finding, Status};
use crate::mask::Region;
use crate::options::{Gates, Rules};
use crate::source::Frame;
use suspicion::Verdict;

pub use suspicion::Suspicion;

/// One collision shape of a Godot scene, in one animation of its sprite.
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
    /// The name of the body or area that it is measured with.
    body: String,
    /// In the first frame's pixels: the box that the advice leads to.
    pub(crate) better_box: Option<Rect>,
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

/// One body over the frames of one take.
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
    pub(crate) fn audit(&self, figure: &Figure) -> Result<Vec<NodeAudit>> {
        let mut audits = Vec::new();
        for body in &figure.bodies {
            let measured = figure
                .takes
                .iter()
                .map(|take| self.measure(figure, body, take));
            let measured: Vec<Measured> = measured.collect::<Result<_>>()?;
            let at_rest = measured[figure.rest].mean_iou;
            let judge = |(take, measured): (&Take, &Measured)| {
                suspicion::judge(figure, body, take, measured.mean_iou / at_rest)
            };
            let verdicts: Vec<Option<Verdict>> =
                figure.takes.iter().zip(&measured).map(judge).collect();
            for &shape in &body.shapes {
                for ((take, measured), verdict) in figure.takes.iter().zip(&measured).zip(&verdicts)
                {
                    audits.extend(self.audit_shape(
                        figure,
                        (body, shape),
                        take,
                        (&measured.worst, verdict.as_ref()),
                    ));
                }
            }
        }
        Ok(audits)
    }

    /// `None` if the shape is switched off throughout the take.
    fn audit_shape(
        &self,
        figure: &Figure,
        (body, shape): (&Body, usize),
        take: &Take,
        (measures, verdict): (&Finding, Option<&Verdict>),
    ) -> Option<NodeAudit> {
        let (moment, placed) = take
            .moments
            .iter()
            .find_map(|moment| Some((moment, moment.shapes[shape].as_ref()?)))?;
        let node = &figure.shapes[shape];
        let is_exempt = self
            .rules
            .is_some_and(|rules| rules.exempts(&figure.scene, node));
        let verdict = verdict.filter(|_| !is_exempt);
        let overhang = measures.overhang.unwrap_or_default();
        let mut measures = measures.clone();
        if is_exempt {
            measures.status = Status::Ok;
        }
        Some(NodeAudit {
            scene: self.root.path_to(&figure.scene),
            node: node.clone(),
            sprite: figure.sprite.clone(),
            animation: take.animation.clone(),
            image: self.root.path_to(moment.image()),
            region: moment.frame.region,
            bounds: placed.shape.bounds(),
            measures,
            suspicion: verdict.map(|verdict| verdict.suspicion),
            advice: verdict
                .map(|verdict| verdict.sentence(placed, body.shapes.len() == 1, take, overhang)),
            body: body.name.clone(),
            better_box: verdict.and_then(|verdict| verdict.better_box()),
            is_exempt,
        })
    }

    /// The evidence is that of the first frame, unless a later one fails a gate.
    fn measure(&self, figure: &Figure, body: &Body, take: &Take) -> Result<Measured> {
        let name = take
            .animation
            .clone()
            .unwrap_or_else(|| paths::stem(take.moments[0].image()));

        let measure = |moment: &Moment| {
            let shapes: Vec<Shape> = moment
                .shapes_of(body)
                .map(|placed| placed.shape.clone())
                .collect();
            for shape in &shapes {
                check_coordinates(shape).map_err(|error| error.at_frame(&name))?;
            }
            let frame = Frame {
                name: name.clone(),
                file: figure.scene.clone(),
                ..Frame::clone(&moment.frame)
            };
            Ok(Finding::measured(frame, &shapes, self.gates))
        };
        // An empty frame is a blink, and no fault of the shape's.
        let counts = |moment: &&Moment| {
            moment.shapes_of(body).next().is_some() && !moment.frame.mask.is_empty()
        };
        let findings: Vec<Finding> = take
            .moments
            .iter()
            .filter(counts)
            .map(measure)
            .collect::<Result<_>>()?;
        let shown = findings
            .iter()
            .find(|finding| finding.status != Status::Ok)
            .or(findings.first());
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
                .unwrap_or_else(|| Finding::without_art(&figure.scene, &name, Status::Ok))
        };
        Ok(Measured {
            worst,
            mean_iou: total_iou / findings.len().max(1) as f64,
        })
    }
}

/// A collision shape of a Godot scene for which no sprite was found.
#[derive(Clone, Debug, Serialize)]
pub struct UnpairedNode {
    /// The scene, from the project's folder.
    #[serde(serialize_with = "paths::slashed")]
    pub scene: PathBuf,
    /// The shape's node.
    pub node: String,
    /// Why it has no sprite.
    pub reason: String,
}
