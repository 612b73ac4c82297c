//! How one frame's hitbox stands against its art.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::readings::Part;
use crate::accuracy::Audit;
use crate::error::{Error, Result};

use crate::limits::MAX_COORDINATE;
use crate::setters::setters;
use crate::source::{FileRules, Frame, Gates, ReadOptions, Settings};

/// The two copies of an unedited polygon differ in IoU by less than this.
const SAME_IOU: f64 = 1e-5;

/// What a hitbox must meet.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// How a tileset's art is read. A hitbox file records its own options; only `colors` and `hitbox`
    /// are taken from here.
    pub read: ReadOptions,
    /// The least IoU that passes.
    pub min_iou: Option<f64>,
    /// The most px of overhang, and of exposed art, that pass.
    pub max_distance: Option<f64>,
    /// The most px of overhang that pass, in place of `max_distance`.
    pub max_overhang: Option<f64>,
    /// The most px of exposed art that pass, in place of `max_distance`.
    pub max_exposed: Option<f64>,
}

setters!(CheckOptions {
    with_read: read as ReadOptions,
    with_min_iou: min_iou from Option<f64>,
    with_max_distance: max_distance from Option<f64>,
    with_max_overhang: max_overhang from Option<f64>,
    with_max_exposed: max_exposed from Option<f64>,
});

impl From<&Settings> for CheckOptions {
    fn from(settings: &Settings) -> Self {
        let choices = settings.choices();
        let Gates {
            min_iou,
            max_distance,
            max_overhang,
            max_exposed,
        } = choices.gates;
        Self {
            read: choices.read,
            min_iou,
            max_distance,
            max_overhang,
            max_exposed,
        }
    }
}

impl CheckOptions {
    /// Whether any hitbox can fail by these options for how it fits.
    pub fn has_gate(&self) -> bool {
        self.gates_over(Gates::default()) != Gates::default()
    }

    pub(super) fn gates_over(&self, ruled: Gates) -> Gates {
        Gates {
            min_iou: self.min_iou.or(ruled.min_iou),
            max_distance: self.max_distance.or(ruled.max_distance),
            max_overhang: self.max_overhang.or(ruled.max_overhang),
            max_exposed: self.max_exposed.or(ruled.max_exposed),
        }
    }

    fn project_rules_of(&self, frame: &Frame) -> Option<Arc<FileRules>> {
        self.read.project_rules()?.of(&frame.file).ok()?
    }

    /// The gates for the hitbox that is measured, which is called `name`: these, and then its
    /// project's.
    pub(super) fn gates_for(&self, frame: &Frame, name: Option<&str>) -> Gates {
        let Some(rules) = self.project_rules_of(frame) else {
            return self.gates_over(Gates::default());
        };
        let own = name.and_then(|name| rules.box_gates.get(name));
        self.gates_over(own.copied().unwrap_or(rules.choices.gates))
    }

    /// The hitboxes for which the frame's project has gates of their own.
    pub(super) fn box_gates(&self, frame: &Frame) -> BTreeMap<String, Gates> {
        let rules = self.project_rules_of(frame);
        rules
            .map(|rules| rules.box_gates.clone())
            .unwrap_or_default()
    }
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
        match self {
            Self::Ok => "ok",
            Self::Changed => "changed",
            Self::New => "new",
            Self::Gone => "gone",
            Self::Failed => "failed",
        }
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
    /// The hitbox that was measured, if it is a further one that failed a gate of its own.
    pub hitbox: Option<String>,
    pub(super) has_gate: bool,
    /// What a picture shows of it.
    pub(crate) evidence: Option<Evidence>,
}

/// A frame, and one reading of its hitbox.
#[derive(Clone, Debug)]
pub(crate) struct Evidence {
    pub(crate) frame: Frame,
    pub(crate) parts: Vec<Part>,
    /// `None` if the art or the hitbox has no area.
    pub(crate) audit: Option<Audit>,
}

impl Evidence {
    fn new(frame: Frame, parts: Vec<Part>) -> Self {
        Self {
            audit: Audit::measure(&frame.mask, &parts),
            frame,
            parts,
        }
    }

    fn iou(&self) -> f64 {
        self.audit.map_or(0.0, |audit| audit.iou)
    }

    fn passes(&self, gates: Gates) -> bool {
        let (overhang, exposed) = match self.audit {
            Some(audit) => (audit.overhang.distance, audit.exposed.distance),
            // A hitbox that is missing sticks out nowhere, and art that is missing is not exposed.
            None if self.parts.is_empty() => (0.0, f64::INFINITY),
            None if self.frame.mask.is_empty() => (f64::INFINITY, 0.0),
            None => (f64::INFINITY, f64::INFINITY),
        };
        let is_within = |distance: f64, own_gate: Option<f64>| {
            own_gate
                .or(gates.max_distance)
                .is_none_or(|most| distance <= most)
        };
        gates.min_iou.is_none_or(|min_iou| self.iou() >= min_iou)
            && is_within(overhang, gates.max_overhang)
            && is_within(exposed, gates.max_exposed)
    }
}

impl Finding {
    /// Whether it passed although its hitbox and its art share no area at all.
    pub fn passed_without_overlap(&self) -> bool {
        self.status == Status::Ok && self.iou == Some(0.0)
    }

    /// For a frame whose art is not there.
    pub(crate) fn without_art(file: &Path, name: &str, status: Status) -> Self {
        Self {
            file: file.into(),
            name: name.into(),
            status,
            iou: None,
            overhang: None,
            exposed: None,
            hitbox: None,
            has_gate: false,
            evidence: None,
        }
    }

    /// For a frame that has no entry.
    pub(super) fn of_new_frame(frame: Frame) -> Self {
        let mut finding = Self::without_art(&frame.file, &frame.name, Status::New);
        finding.evidence = Some(Evidence::new(frame, Vec::new()));
        finding
    }

    /// Judges the worst of a hitbox's `readings`.
    pub(super) fn measured(frame: Frame, readings: Vec<Vec<Part>>, gates: Gates) -> Result<Self> {
        check_coordinates(&readings).map_err(|error| error.at_frame(&frame.name))?;
        let mut finding = Self::without_art(&frame.file, &frame.name, Status::Ok);
        finding.has_gate = gates != Gates::default();
        let each_reading = readings
            .into_iter()
            .map(|parts| Evidence::new(frame.clone(), parts));
        let worse = |worst: Evidence, other: Evidence| {
            if other.iou() < worst.iou() - SAME_IOU {
                other
            } else {
                worst
            }
        };
        let Some(worst) = each_reading.reduce(worse) else {
            return Ok(finding);
        };

        // An empty frame with no hitbox is as it should be.
        if !(frame.mask.is_empty() && worst.parts.is_empty()) {
            finding.iou = Some(worst.iou());
            finding.overhang = worst.audit.map(|audit| audit.overhang.distance);
            finding.exposed = worst.audit.map(|audit| audit.exposed.distance);
            if !worst.passes(gates) {
                finding.status = Status::Failed;
            }
        }
        finding.evidence = Some(worst);
        Ok(finding)
    }
}

fn check_coordinates(readings: &[Vec<Part>]) -> Result<()> {
    let rings = readings.iter().flatten().flatten();
    if rings
        .flatten()
        .all(|point| point.x.abs() <= MAX_COORDINATE && point.y.abs() <= MAX_COORDINATE)
    {
        return Ok(());
    }
    let cause = format!("its hitbox reaches past the limit of ±{MAX_COORDINATE} px");
    Err(Error::limit(cause).with_fix("correct its numbers"))
}
