//! The warning about polygons that an engine may not keep whole.

use super::Frame;
use crate::error::{Setting, Warning, WarningKind, list_names, phrase};
use crate::geometry::Shape;

impl Warning {
    /// A warning about those of one file's shapes that have pieces under 1 px thick, if any do.
    pub fn of_slivers<'a>(
        shapes: impl IntoIterator<Item = (&'a Frame, &'a Shape)>,
    ) -> Option<Self> {
        let mut frames: Vec<&Frame> = Vec::new();
        for (frame, shape) in shapes {
            if matches!(shape, Shape::Polygon(polygon) if polygon.slivers() > 0) {
                frames.push(frame);
            }
        }
        let file = &*frames.first()?.file;
        let names = list_names(frames.iter().map(|frame| frame.name.as_str()));
        let cause = format!(
            "thin art forces polygon pieces under 1 px thick in {names}, which an engine may drop"
        );
        Some(
            Self::new(WarningKind::Sliver, file, cause).with_fix(phrase![
                "set ",
                Setting::MinThickness.to(1),
                ", or use a hull"
            ]),
        )
    }
}
