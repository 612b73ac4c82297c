//! How one frame's hitbox stands against its art.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::accuracy::Audit;
use crate::files::paths;
use crate::geometry::{Point, Shape};
use crate::options::Gates;
use crate::source::Frame;

/// Chords to a full turn when a curve is audited: within 0.002 px at a radius of 100.
const CURVE_STEPS: usize = 512;

/// An outline and its holes.
pub(crate) type Part = Vec<Vec<Point>>;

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
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The frame's file.
    #[serde(serialize_with = "paths::lossy")]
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
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub hitbox: Option<String>,
    /// What a picture shows of it.
    #[serde(skip)]
    pub(crate) evidence: Option<Evidence>,
}

/// A frame, and its hitbox as outlines.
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
            evidence: None,
        }
    }

    /// For a frame that has no entry.
    pub(crate) fn of_new_frame(frame: Frame) -> Self {
        let mut finding = Self::without_art(&frame.file, &frame.name, Status::New);
        finding.evidence = Some(Evidence::new(frame, Vec::new()));
        finding
    }

    /// Holds the union of `shapes` against the frame's art.
    /// A first hitbox `must_touch` it, while a further one may be a sensor.
    pub(crate) fn measured(
        mut frame: Frame,
        shapes: &[Shape],
        gates: Gates,
        must_touch: bool,
    ) -> Self {
        let mut finding = Self::without_art(&frame.file, &frame.name, Status::Ok);
        let mut parts: Vec<Part> = Vec::new();
        for shape in shapes {
            let Shape::Polygon(polygon) = shape else {
                parts.push(shape.rings(CURVE_STEPS));
                continue;
            };
            for outline in polygon.outlines.iter() {
                parts.push(outline.rings().cloned().collect());
            }
        }
        if frame.has_glow_outside(shapes) {
            frame = frame.without_glow();
        }
        let evidence = Evidence::new(frame, parts);
        // An empty frame with no hitbox is as it should be.
        if !(evidence.frame.mask.is_empty() && shapes.is_empty()) {
            finding.iou = Some(evidence.iou());
            finding.overhang = evidence.audit.map(|audit| audit.overhang.distance);
            finding.exposed = evidence.audit.map(|audit| audit.exposed.distance);
            let is_apart = evidence.audit.is_some_and(|audit| audit.iou == 0.0);
            if !evidence.passes(gates) || (must_touch && is_apart) {
                finding.status = Status::Failed;
            }
        }
        finding.evidence = Some(evidence);
        finding
    }
}
