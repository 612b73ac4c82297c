//! A Tiled tile's collision objects, as hitboxes.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::sync::Arc;

use super::object::{Object, Outline};
use super::orientation::Lattice;
use super::tileset::Tileset;
use crate::error::Result;
use crate::geometry::rounded::steps_for;
use crate::geometry::{Capsule, Circle, Convex, Point, Rect, Shape};
use crate::source::Boxes;

/// The class of an object that is a further hitbox, and no part of the tile's own.
pub(crate) const FURTHER_HITBOX_CLASS: &str = "named-hitbox";

/// What a tile's collision objects are drawn on: its own pixels, or an isometric floor.
pub(crate) struct Plane {
    /// The floor's diamond, and how far below the tile's top that starts.
    floor: Option<(Lattice, f64)>,
}

impl Plane {
    pub(crate) fn of(tileset: &Tileset, tile_height: f64) -> Self {
        let floor = |diamond: Point| (Lattice::of_diamond(diamond), tile_height - diamond.y);
        Self {
            floor: tileset.isometric_grid.map(floor),
        }
    }

    fn project(&self, point: Point) -> Point {
        self.floor.map_or(point, |(diamond, top)| {
            diamond.project(point) + Point::new(0.0, top)
        })
    }

    /// The point that is shown at this one of the tile's pixels.
    pub(crate) fn unproject(&self, shown: Point) -> Point {
        self.floor.map_or(shown, |(diamond, top)| {
            diamond.unproject(shown - Point::new(0.0, top))
        })
    }

    /// All the objects with an area make the tile's first hitbox. Those with a name can also be picked
    /// by it. `None` if no object has an area.
    pub(crate) fn hitboxes(&self, objects: &[Object]) -> Option<Result<Arc<Boxes>>> {
        let mut own = Vec::new();
        let mut named: BTreeMap<String, Vec<Shape>> = BTreeMap::new();
        for object in objects {
            let Some(shape) = self.shape_of(object) else {
                continue;
            };
            if !object.name.is_empty() {
                let namesakes = named.entry(object.name.clone()).or_default();
                namesakes.push(shape.clone());
            }
            if object.class != FURTHER_HITBOX_CLASS {
                own.push(shape);
            }
        }
        if own.is_empty() && named.is_empty() {
            return None;
        }
        Some(Boxes::of_game(Some((None, own)), named))
    }

    /// In the tile's pixels, or `None` for an object with no area. An object turns about its own x, y.
    pub(crate) fn shape_of(&self, object: &Object) -> Option<Shape> {
        let pivot = self.project(object.position);
        let turn = Point::heading(object.rotation.to_radians());
        let place = |point: Point| match self.floor {
            Some(_) => pivot + (self.project(object.position + point) - pivot).turned(turn),
            None => pivot + point.turned(turn),
        };
        // A ring that proves to be concave becomes a polygon when it is validated.
        let ring = |points: Vec<Point>| Convex {
            points: points.into_iter().map(place).collect(),
        };
        // On the floor a rect is a diamond, and nothing round stays so.
        let is_flat = self.floor.is_none();
        let area = || box_of(object.size);

        Some(match &object.outline {
            Outline::Rect if !is_flat => Shape::Hull(ring(area()?.corners().into())),
            Outline::Rect if object.rotation == 0.0 => Shape::Rect(area()?.moved(pivot)),
            Outline::Rect => Shape::Obb(ring(area()?.corners().into())),
            Outline::Ellipse if is_flat && object.size.x.abs() == object.size.y.abs() => {
                Shape::Circle(Circle::at(place(area()?.center()), area()?.w / 2.0))
            }
            Outline::Ellipse => Shape::Hull(ring(ellipse_in(area()?))),
            Outline::Capsule => {
                let rect = area()?;
                let r = rect.w.min(rect.h) / 2.0;
                let [a, _, b, _] = rect.grown(-r).corners();
                if is_flat {
                    let [a, b] = [a, b].map(place);
                    return Some(Shape::Capsule(Capsule { a, b, r }));
                }
                let rings = Shape::Capsule(Capsule { a, b, r }).rings(steps_for(r));
                Shape::Hull(ring(rings.concat()))
            }
            // A line that ends where it began is meant as a polygon.
            Outline::Polyline(points) if points.first() != points.last() => return None,
            Outline::Polygon(points) | Outline::Polyline(points) if points.len() >= 3 => {
                Shape::Hull(ring(points.clone()))
            }
            _ => return None,
        })
    }
}

/// `None` if it has no area. A negative side runs left or up.
fn box_of(size: Point) -> Option<Rect> {
    (size.x * size.y != 0.0).then(|| Rect::around(&[Point::default(), size]))
}

fn ellipse_in(rect: Rect) -> Vec<Point> {
    let radii = rect.size() * 0.5;
    let steps = steps_for(radii.x.max(radii.y));
    let point = |step: usize| {
        rect.center() + Point::heading(step as f64 * TAU / steps as f64).scaled(radii)
    };
    (0..steps).map(point).collect()
}
