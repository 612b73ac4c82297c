//! One hitbox as the file has it: `shape` names the kind, and a field of that name holds it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::record::Fields;
use crate::error::{Error, Result};
use crate::geometry::{Compound, Shape, ShapeFields, ShapeKind};

/// Takes the fields of a hitbox out of a record, or out of one of its `boxes`.
pub(crate) fn take_shape_fields(fields: &mut Fields) -> Fields {
    let is_ours =
        |name: &str| name == "shape" || ShapeKind::ALL.iter().any(|kind| kind.name() == name);
    let (mut ours, others): (Fields, Fields) = std::mem::take(fields)
        .into_iter()
        .partition(|(name, _)| is_ours(name));
    *fields = others;
    ours.retain(|_, value| !value.is_null());
    ours
}

pub(crate) struct StoredShape {
    pub(crate) hitbox: Compound,
    /// The fields as they were typed, but for what had to be mended.
    pub(crate) fields: Fields,
    /// What was mended, if the user should know.
    pub(crate) note: Option<&'static str>,
}

impl StoredShape {
    /// `is_as_fitted` says whether some fields are those that `update` last wrote.
    pub(crate) fn parse(
        mut fields: Fields,
        is_as_fitted: &dyn Fn(&Fields) -> bool,
    ) -> Result<Self> {
        let typed = ShapeFields::deserialize(&fields).map_err(|cause| {
            Error::invalid(format!("its shape cannot be used: {cause}")).with_fix("correct it")
        })?;
        let label = typed.shape;
        let shapes = typed.into_shapes();
        if let (Some(kind), []) = (label, &shapes[..]) {
            let cause =
                format!("its \"shape\" is \"{kind}\", but it has no whole \"{kind}\" field");
            return Err(Error::invalid(cause)
                .with_fix("correct the field's spelling, or set \"shape\" to null"));
        }
        let hitbox = Compound::new(shapes.clone())?;
        let mut note = None;

        if label.is_none_or(|kind| !fields.contains_key(kind.name())) {
            let present = ShapeKind::ALL
                .iter()
                .find(|kind| fields.contains_key(kind.name()));
            fields.extend(present.map(|kind| ("shape".into(), json!(kind))));
            note = label.map(
                |_| "\"shape\" names a field that is not there, so the one that is there was used",
            );
        }
        // A polygon is stored twice, as outlines and as convex pieces, and a game may load either.
        if let (Some(Shape::Polygon(typed)), Some(Shape::Polygon(sound))) =
            (shapes.last(), hitbox.shapes().last())
            && fields.get("polygon").is_some_and(Value::is_object)
            && (typed.pieces != sound.pieces || typed.outlines.is_empty())
        {
            fields["polygon"]["pieces"] = json!(sound.pieces);
            if typed.outlines.is_empty() {
                fields["polygon"]["outlines"] = json!(sound.outlines);
            } else if typed.has_stale_pieces() && is_as_fitted(&fields) {
                // The outlines are untouched, so the pieces are what was edited.
                fields["polygon"] = json!({"pieces": typed.pieces});
                return Self::parse(fields, is_as_fitted);
            } else if typed.has_stale_pieces() {
                note = Some(
                    "a polygon's \"pieces\" differ from its \"outlines\", so they were cut again from the outlines",
                );
            }
        }

        Ok(Self {
            hitbox,
            fields,
            note,
        })
    }
}
