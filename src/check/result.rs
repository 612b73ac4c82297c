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
}

impl Check {
    /// Whether every frame is [`Status::Ok`].
    pub fn passes(&self) -> bool {
        self.findings
            .iter()
            .all(|finding| finding.status == Status::Ok)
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
