//! The findings of a whole check.

use std::path::PathBuf;

use super::{Finding, NodeAudit, Status, UnpairedNode};
use crate::error::{Error, Warning};

/// The result of checking a hitbox file, a Tiled tileset or a Godot project.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Check {
    /// In the order of the art, with frames that are gone last.
    pub findings: Vec<Finding>,
    /// For Godot: each collision shape in each animation of its sprite, in the order of the scenes.
    pub nodes: Vec<NodeAudit>,
    /// For Godot: the collision shapes that have no sprite.
    pub unpaired: Vec<UnpairedNode>,
    /// What looks wrong.
    pub warnings: Vec<Warning>,
    /// Art that could not be read.
    pub errors: Vec<Error>,
    /// Every file that was read.
    pub files: Vec<PathBuf>,
    /// The files of a project's exports that are missing, or differ from what an update would write.
    pub stale_exports: Vec<PathBuf>,
    /// Whether an update would change some entry of a project's hitbox file.
    pub is_outdated: bool,
}

impl Check {
    /// Whether every frame is [`Status::Ok`], and no export is stale.
    pub fn passes(&self) -> bool {
        self.stale_exports.is_empty()
            && self
                .all_findings()
                .all(|finding| finding.status == Status::Ok)
    }

    fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .chain(self.nodes.iter().map(|node| &node.measures))
    }

    /// [`Check::nodes`] by their shape, each with all its animations. Those that look like
    /// accidents come first, and then those that fail a gate.
    pub fn by_node(&self) -> Vec<&[NodeAudit]> {
        let mut shapes: Vec<_> = self
            .nodes
            .chunk_by(|a, b| (&a.scene, &a.node) == (&b.scene, &b.node))
            .collect();
        let looks_meant =
            |audits: &[NodeAudit]| audits.iter().all(|audit| audit.suspicion.is_none());
        let passes = |audits: &[NodeAudit]| {
            audits
                .iter()
                .all(|audit| audit.measures.status == Status::Ok)
        };
        shapes.sort_by_key(|audits| (looks_meant(audits), passes(audits)));
        shapes
    }

    /// Whether any hitbox could have failed for how it fits.
    pub fn has_gate(&self) -> bool {
        self.all_findings().any(|finding| finding.has_gate)
    }
    /// The findings that are not ok first, then by IoU from the lowest.
    pub fn worst_first(&self) -> Vec<&Finding> {
        let iou_or_last = |finding: &Finding| finding.iou.unwrap_or(f64::INFINITY);
        let mut ranked: Vec<&Finding> = self.findings.iter().collect();
        ranked.sort_by(|a, b| iou_or_last(a).total_cmp(&iou_or_last(b)));
        ranked.sort_by_key(|finding| finding.status == Status::Ok);
        ranked
    }
}
