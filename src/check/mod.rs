//! Checks stored hitboxes against the art as it is now.

mod stored;
mod tileset;

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::accuracy::Audit;
use crate::error::{Error, Result, Warning};
use crate::export::hitbox_file::Part;
use crate::files::text;
use crate::limits::MAX_COORDINATE;
use crate::source::{Frame, ReadOptions};

/// What a hitbox must meet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// How a tileset's art is read. A hitbox file records its own options; only `colors` is taken from here.
    pub read: ReadOptions,
    /// The least IoU that passes.
    pub min_iou: Option<f64>,
    /// The most px of overhang, and of exposed art, that pass.
    pub max_distance: Option<f64>,
}

/// How a frame stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Unchanged, and within the gates.
    Ok,
    /// Its solid pixels or its canvas have changed.
    Changed,
    /// It is in the art and not in the file.
    New,
    /// It is in the file and no longer in the art.
    Gone,
    /// It fails a gate, or its art cannot be read.
    Failed,
}

impl Status {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        ["ok", "changed", "new", "gone", "failed"][self as usize]
    }
}

/// One frame's result. A measure is `None` when there is no art or no hitbox to take it from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The frame's file.
    pub file: PathBuf,
    /// The frame's name.
    pub name: String,
    /// How it stands.
    pub status: Status,
    /// The intersection of hitbox and solid area over their union.
    pub iou: Option<f64>,
    /// The distance to the art from the hitbox's remotest point, in px.
    pub overhang: Option<f64>,
    /// The distance to the hitbox from the art's remotest point, in px.
    pub exposed: Option<f64>,
    /// What a picture shows of it.
    pub(crate) evidence: Option<(Frame, Vec<Part>, Option<Audit>)>,
}

impl Finding {
    fn unmeasured(file: &Path, name: &str, status: Status) -> Self {
        Self {
            file: file.into(),
            name: name.into(),
            status,
            iou: None,
            overhang: None,
            exposed: None,
            evidence: None,
        }
    }

    /// Judges the worst of a hitbox's `readings`.
    fn measured(frame: Frame, readings: Vec<Vec<Part>>, options: &CheckOptions) -> Result<Self> {
        if !readings
            .iter()
            .flatten()
            .flatten()
            .flatten()
            .all(|point| point.x.abs() <= MAX_COORDINATE && point.y.abs() <= MAX_COORDINATE)
        {
            let message = format!(
                "its hitbox reaches past the limit of ±{MAX_COORDINATE} px; correct its numbers"
            );
            return Err(Error::limit(message).at(format!("frame \"{}\"", frame.name)));
        }
        let iou = |audit: &Option<Audit>| audit.map_or(0.0, |audit| audit.iou);
        let audits = readings
            .into_iter()
            .map(|parts| (Audit::measure(&frame.mask, &parts), parts));
        let (audit, parts) = audits
            .reduce(|worst, other| {
                if iou(&other.0) < iou(&worst.0) - 1e-5 {
                    other
                } else {
                    worst
                }
            })
            .unwrap_or_default();
        let both_empty = frame.mask.is_empty() && parts.is_empty();
        let distance = audit.map_or(f64::INFINITY, |audit| audit.overhang.max(audit.exposed));
        let fails = !both_empty
            && (options.min_iou > Some(iou(&audit))
                || options.max_distance.is_some_and(|most| distance > most));
        Ok(Self {
            iou: (!both_empty).then(|| iou(&audit)),
            overhang: audit.map(|audit| audit.overhang),
            exposed: audit.map(|audit| audit.exposed),
            evidence: Some((frame.clone(), parts, audit)),
            ..Self::unmeasured(
                &frame.file,
                &frame.name,
                if fails { Status::Failed } else { Status::Ok },
            )
        })
    }
}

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
    /// Checks the file at `path`, known by its content.
    pub fn run(path: impl AsRef<Path>, options: &CheckOptions) -> Result<Self> {
        let path = path.as_ref();
        let text = text::read(path)?;
        let check = match text.trim_start().chars().next() {
            Some('{') => stored::check(path, &text, options),
            Some('<') if text.contains("<tileset") && !text.contains("<map") => {
                tileset::check(path, options)
            }
            _ => Err(Error::invalid(
                "this is no hitbox file or Tiled tileset; make one with export --to json",
            )),
        };
        let mut check = check.map_err(|error| error.in_file(path))?;
        check.files.push(path.into());
        Ok(check)
    }

    /// Whether every frame is [`Status::Ok`].
    pub fn passes(&self) -> bool {
        self.findings
            .iter()
            .all(|finding| finding.status == Status::Ok)
    }

    /// The findings that are not ok first, then by IoU from the lowest.
    pub fn worst_first(&self) -> Vec<&Finding> {
        let mut ranked: Vec<&Finding> = self.findings.iter().collect();
        ranked.sort_by(|a, b| a.iou.unwrap_or(2.0).total_cmp(&b.iou.unwrap_or(2.0)));
        ranked.sort_by_key(|finding| finding.status == Status::Ok);
        ranked
    }
}
