//! What can be changed in one frame, by the names and in the form that the page has.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::geometry::{Compound, Point, Shape, ShapeFields};
use crate::source::Boxes;

/// The first hitbox, whatever it is called. Each further one goes by its own name.
pub(super) const FIRST: &str = "";
/// The first hitbox's name.
pub(super) const NAME: &str = "@name";
pub(super) const ORIGIN: &str = "@origin";

/// In px. Files and engines round numbers, so a shape that they give back is only this near.
const SLACK: f64 = 0.006;

#[derive(Clone, Default)]
pub(crate) struct Parts {
    pub(crate) boxes: Boxes,
    /// In px on the canvas. Without one, each engine has its default.
    pub(crate) origin: Option<Point>,
}

impl Parts {
    pub(crate) fn to_json(&self) -> BTreeMap<&str, Value> {
        let shapes = |hitbox: &Compound| Value::from_iter(hitbox.shapes().iter().map(shape_value));
        let mut parts = BTreeMap::from([
            (FIRST, shapes(&self.hitbox(FIRST))),
            (NAME, json!(self.boxes.first_name)),
            (ORIGIN, json!(self.origin)),
        ]);
        for (name, hitbox) in &self.boxes.further {
            parts.insert(name, shapes(hitbox));
        }
        parts
    }

    /// It is empty if the frame goes without.
    pub(super) fn hitbox(&self, part: &str) -> Compound {
        let hitbox = match part {
            FIRST => self.boxes.first.as_ref(),
            name => self.boxes.further.get(name),
        };
        hitbox.cloned().unwrap_or_default()
    }

    /// Whether `part` has this value already.
    pub(super) fn has(&self, part: &str, value: &Value) -> bool {
        match part {
            NAME => self.boxes.first_name.as_deref() == value.as_str(),
            ORIGIN => Option::<Point>::deserialize(value).is_ok_and(|origin| {
                (origin.unwrap_or_default() - self.origin.unwrap_or_default()).length() <= SLACK
            }),
            _ => read_hitbox(value).is_ok_and(|hitbox| hitbox.is_near(&self.hitbox(part), SLACK)),
        }
    }

    /// Fails for a value that makes no sense, and for a name that is taken.
    pub(super) fn set(&mut self, part: &str, value: &Value) -> Result<()> {
        let boxes = &mut self.boxes;
        let taken = |name: &str| Error::invalid(format!("another hitbox is called \"{name}\""));
        match part {
            NAME => match value.as_str() {
                Some(name) if boxes.further.contains_key(name) => return Err(taken(name)),
                name => boxes.first_name = name.map(String::from),
            },
            ORIGIN => self.origin = Deserialize::deserialize(value).map_err(unusable)?,
            FIRST => boxes.first = Some(read_hitbox(value)?),
            name if boxes.first_name.as_deref() == Some(name) => return Err(taken(name)),
            name => {
                boxes.further.insert(name.into(), read_hitbox(value)?);
                boxes.further.retain(|_, hitbox| !hitbox.is_empty());
            }
        }
        Ok(())
    }
}

/// A shape's fields in the hitbox file, and its `kind`.
pub(crate) fn shape_value(shape: &Shape) -> Value {
    let mut value = match shape {
        // The page has no use for the pieces.
        Shape::Polygon(polygon) => json!({"outlines": polygon.outlines}),
        other => json!(other),
    };
    value["kind"] = json!(shape.kind());
    value
}

fn read_hitbox(value: &Value) -> Result<Compound> {
    let mut shapes = Vec::new();
    for shape in Vec::<Value>::deserialize(value).map_err(unusable)? {
        let kind = shape["kind"].as_str().unwrap_or_default();
        let fields = ShapeFields::deserialize(json!({"shape": kind, kind: shape}));
        shapes.extend(fields.map_err(unusable)?.into_shapes());
    }
    Compound::new(shapes)
}

fn unusable(cause: serde_json::Error) -> Error {
    Error::invalid(format!("its value cannot be used: {cause}"))
}
