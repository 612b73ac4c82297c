//! A Tiled tile's collision objects, as hitboxes.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use tiled::{ObjectData, ObjectShape};

use crate::geometry::rounded::steps_for;
use crate::geometry::{Capsule, Circle, Compound, Convex, Point, Rect, Shape};
use crate::source::Stored;

/// The class of an object that is a further hitbox, and no part of the tile's own.
pub(crate) const FURTHER_HITBOX_CLASS: &str = "named-hitbox";

/// All the objects with an area make the tile's first hitbox. Those with a name can also be picked
/// by it. `None` if no object has an area.
pub(super) fn hitboxes(objects: &[ObjectData]) -> Option<Stored> {
    let mut own = Vec::new();
    let mut named: BTreeMap<String, Vec<Shape>> = BTreeMap::new();
    for object in objects {
        let Some(shape) = object_shape(object) else {
            continue;
        };
        if !object.name.is_empty() {
            named
                .entry(object.name.clone())
                .or_default()
                .push(shape.clone());
        }
        if object.user_type != FURTHER_HITBOX_CLASS {
            own.push(shape);
        }
    }
    if own.is_empty() && named.is_empty() {
        return None;
    }
    let further = named
        .into_iter()
        .map(|(name, shapes)| (name, Compound::as_written(shapes)));
    Some(Stored {
        first: Some(Compound::as_written(own)),
        further: further.collect(),
        ..Stored::default()
    })
}

/// In the tile's pixels, or `None` for an object with no area. An object turns about its own x, y.
pub(crate) fn object_shape(object: &ObjectData) -> Option<Shape> {
    let position = Point::new(object.x.into(), object.y.into());
    let turn = Point::heading(f64::from(object.rotation).to_radians());
    let place = |point: Point| position + point.turned(turn);
    // A ring that proves to be concave becomes a polygon when it is validated.
    let ring = |points: Vec<Point>| Convex {
        points: points.into_iter().map(place).collect(),
    };

    match object.shape {
        ObjectShape::Rect { width, height } => {
            let rect = box_of(width, height)?;
            Some(if object.rotation == 0.0 {
                Shape::Rect(rect.moved(position))
            } else {
                Shape::Obb(ring(rect.corners().into()))
            })
        }
        ObjectShape::Ellipse { width, height } => {
            let rect = box_of(width, height)?;
            Some(if rect.w == rect.h {
                Shape::Circle(Circle::at(place(rect.center()), rect.w / 2.0))
            } else {
                Shape::Hull(ring(ellipse_in(rect)))
            })
        }
        ObjectShape::Capsule { width, height } => {
            let rect = box_of(width, height)?;
            let r = rect.w.min(rect.h) / 2.0;
            let [a, _, b, _] = rect.grown(-r).corners().map(place);
            Some(Shape::Capsule(Capsule { a, b, r }))
        }
        // A line that ends where it began is meant as a polygon.
        ObjectShape::Polyline { ref points } if points.first() != points.last() => None,
        ObjectShape::Polygon { ref points } | ObjectShape::Polyline { ref points } => {
            let corners = points.iter().map(|&(x, y)| Point::new(x.into(), y.into()));
            (points.len() >= 3).then(|| Shape::Hull(ring(corners.collect())))
        }
        _ => None,
    }
}

/// `None` if it has no area. A negative side runs left or up.
fn box_of(width: f32, height: f32) -> Option<Rect> {
    let far_corner = Point::new(width.into(), height.into());
    (width * height != 0.0).then(|| Rect::around(&[Point::default(), far_corner]))
}

fn ellipse_in(rect: Rect) -> Vec<Point> {
    let radii = Point::new(rect.w, rect.h) * 0.5;
    let steps = steps_for(radii.x.max(radii.y));
    let point = |step: usize| {
        rect.center() + Point::heading(step as f64 * TAU / steps as f64).scaled(radii)
    };
    (0..steps).map(point).collect()
}
