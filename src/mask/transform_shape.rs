//! A hitbox under its sprite's transform. As in an engine, the shape is moved and not fitted again.

use super::Transform;
use crate::geometry::rounded::steps_for;
use crate::geometry::{Circle, Convex, Point, Rect, Shape};

impl Transform {
    /// Where `shape`, which is on a canvas of this size, lies from the sprite's position.
    ///
    /// Scaling one axis more than the other makes a circle an ellipse, which is given as a hull.
    pub(crate) fn apply_to_shape(&self, shape: &Shape, canvas: (u32, u32)) -> Shape {
        let canvas = Point::of_size(canvas);
        let origin = self.origin_on(canvas);
        let turn = self.turn();
        let place = |point: Point| {
            let x = if self.flip_x {
                canvas.x - point.x
            } else {
                point.x
            };
            let y = if self.flip_y {
                canvas.y - point.y
            } else {
                point.y
            };
            (Point::new(x, y) - origin).scaled(self.scale).turned(turn)
        };
        let is_mirrored = self.flip_x ^ self.flip_y ^ (self.scale.x < 0.0) ^ (self.scale.y < 0.0);
        let largest_scale = self.scale.x.abs().max(self.scale.y.abs());
        let is_even = self.scale.x.abs() == self.scale.y.abs();
        let is_upright = turn.x * turn.y == 0.0;

        let mut placed = match shape {
            Shape::Rect(rect) if is_upright => {
                return Shape::Rect(Rect::around(&rect.corners().map(place)));
            }
            Shape::Rect(rect) => Shape::Obb(Convex {
                points: rect.corners().into(),
            }),
            Shape::Circle(circle) if is_even => {
                return Shape::Circle(Circle::at(place(circle.center()), circle.r * largest_scale));
            }
            Shape::Circle(_) | Shape::Capsule(_) | Shape::Obb(_) if !is_even => {
                let part = &shape.parts()[0];
                Shape::Hull(Convex {
                    points: part.flattened(steps_for(part.radius * largest_scale)),
                })
            }
            _ => shape.clone(),
        };
        if let Shape::Capsule(capsule) = &mut placed {
            capsule.a = place(capsule.a);
            capsule.b = place(capsule.b);
            capsule.r *= largest_scale;
        }
        for ring in placed.rings_mut() {
            for point in ring.iter_mut() {
                *point = place(*point);
            }
            if is_mirrored {
                ring.reverse();
            }
        }
        placed
    }
}
