//! Stored hitboxes as an engine can have them. Nothing is fitted to the art here.

use super::format::Format;
use super::{ExportOptions, Hitbox};
use crate::accuracy::{AreaError, Duel};
use crate::error::{Result, Setting, Warning, WarningKind, list_names, phrase};
use crate::fit::Fit;
use crate::geometry::{Circle, Compound, Shape, ShapeKind};
use crate::source::Frame;

/// Converts the stored hitboxes of one source's frames, and notes what the engine could not take.
pub(super) struct Converter<'a> {
    format: &'a Format,
    options: &'a ExportOptions,
    /// The frames with a hitbox that the engine lacks, and what it lacks.
    replaced: Vec<(&'a Frame, &'static str)>,
    /// The frames with a hitbox whose numbers the engine cannot hold.
    rounded: Vec<&'a Frame>,
}

impl<'a> Converter<'a> {
    pub(super) fn new(format: &'a Format, options: &'a ExportOptions) -> Self {
        Self {
            format,
            options,
            replaced: Vec::new(),
            rounded: Vec::new(),
        }
    }

    /// The frame's stored hitboxes. Its first is left to be fitted unless the user asked for it.
    pub(super) fn hitbox(&mut self, frame: &'a Frame) -> Result<Hitbox> {
        let mut hitbox = Hitbox::default();
        if let Some(stored) = frame.requested_hitbox()? {
            let converted = self.convert(stored, frame);
            hitbox.shape = converted.merged();
            hitbox.stored = Some(converted);
        }
        for (name, stored) in frame.requested_boxes()? {
            hitbox.boxes.insert(name, self.convert(stored, frame));
        }
        Ok(hitbox)
    }

    fn convert(&mut self, stored: Compound, frame: &'a Frame) -> Compound {
        let is_lacking = |kind: &ShapeKind| !self.format.shapes.contains(kind);
        let lacking = match stored.shapes() {
            [_, _, ..] if !self.format.unites_shapes => Some("hitbox of several shapes"),
            shapes => shapes
                .iter()
                .map(Shape::kind)
                .find(is_lacking)
                .map(ShapeKind::name),
        };
        let shapes = match lacking {
            Some(what) => {
                self.replaced.push((frame, what));
                vec![self.stand_in(&stored)]
            }
            None => stored.shapes().to_vec(),
        };
        let adapt = |shape: &Shape| {
            // A circle that holds all the art must go on doing so when it is rounded.
            let encloses = shape.kind() == ShapeKind::Circle
                && AreaError::measure(&frame.mask, shape).missed == 0.0;
            let fit = if encloses || lacking.is_some() {
                Fit::Enclose
            } else {
                Fit::Balanced
            };
            (self.format.adapt)(shape.clone(), fit)
        };
        let converted = Compound::of(shapes.iter().map(adapt));
        if lacking.is_none() && !frame.has_role_hitboxes() && converted.shapes() != shapes {
            self.rounded.push(frame);
        }
        converted
    }

    /// The rect or the circle around the hitbox: the kind that was asked for, or else the smaller.
    fn stand_in(&self, stored: &Compound) -> Shape {
        let bounds = stored.bounds().unwrap_or_default();
        let mut radius: f64 = 0.0;
        for part in stored.parts() {
            for corner in part.core {
                radius = radius.max((corner - bounds.center()).length() + part.radius);
            }
        }
        let rect = Shape::Rect(bounds);
        let circle = Shape::Circle(Circle::at(bounds.center(), radius));
        let takes_circle = match self.options.shape {
            Some(kind) => kind == ShapeKind::Circle,
            None => circle.area() < rect.area(),
        };
        if takes_circle { circle } else { rect }
    }

    pub(super) fn warnings(mut self) -> Vec<Warning> {
        let title = self.format.title;
        let about = |frames: &mut Vec<&Frame>, cause: &dyn Fn(String) -> String| {
            frames.dedup_by_key(|frame| frame.index);
            let names = list_names(frames.iter().map(|frame| frame.name.as_str()));
            Some(Warning::new(
                WarningKind::Shape,
                frames.first()?.hitbox_file(),
                cause(names),
            ))
        };
        let (mut frames, mut lacking): (Vec<&Frame>, Vec<&str>) = self.replaced.into_iter().unzip();
        lacking.sort_unstable();
        lacking.dedup();
        let replaced = about(&mut frames, &|names| {
            format!(
                "{title} has no {}, so {names} got the rect or circle around it",
                lacking.join(" or ")
            )
        });
        let fix = phrase![
            "store a rect or a circle, or use ",
            Setting::Target.to("phaser-matter")
        ];
        let rounded = about(&mut self.rounded, &|names| {
            format!("{title} has radii of whole px only, so the circle of {names} was rounded")
        });
        replaced
            .map(|warning| warning.with_fix(fix))
            .into_iter()
            .chain(rounded)
            .collect()
    }
}

/// The error by play of a stored hitbox against itself, if it can be measured.
pub(super) fn error_of(frame: &Frame, shape: &Shape) -> Option<f64> {
    Duel::new(&frame.mask, &frame.mask)
        .ok()?
        .error(shape, Some(shape))
        .ok()
}
