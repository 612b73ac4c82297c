//! The findings of a whole check.

use std::path::PathBuf;

use super::{Finding, Status};
use crate::error::{Error, Warning};

/// The result of checking a hitbox file or a Tiled tileset.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Check {
    /// In the order of the art, with frames that are gone last.
    pub findings: Vec<Finding>,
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
                .findings
                .iter()
                .all(|finding| finding.status == Status::Ok)
    }

    /// Whether any hitbox could have failed for how it fits.
    pub fn has_gate(&self) -> bool {
        self.findings.iter().any(|finding| finding.has_gate)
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
