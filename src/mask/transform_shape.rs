//! A hitbox under its sprite's transform. As in an engine, the shape is moved and not fitted again.

use super::Transform;
use crate::error::Result;
use crate::geometry::rounded::steps_for;
use crate::geometry::{Circle, Rect, Shape};

impl Transform {
    /// Where `shape`, which is on a canvas of this width and height, lies from the sprite's position.
    ///
    /// A turned rect becomes a rotated box. Scaling one axis more than the other makes a circle an
    /// ellipse, which is given as a hull. Fails for a number that is not finite, and a scale of 0.
    ///
    /// ```
    /// use spritebounds::{Point, Shape, Transform};
    ///
    /// // A sword on the right of a 32 px frame, for a hero who faces left and stands at 100, 50.
    /// let sword = Shape::rect(24.0, 8.0, 8.0, 2.0)?;
    /// let facing_left = Transform::default().with_origin([0.5, 1.0]).with_flip_x(true);
    /// let placed = facing_left.apply(&sword, (32, 32))?.moved(Point::new(100.0, 50.0));
    /// assert_eq!(placed, Shape::rect(84.0, 26.0, 8.0, 2.0)?);
    /// # Ok::<(), spritebounds::Error>(())
    /// ```
    pub fn apply(&self, shape: &Shape, canvas: (u32, u32)) -> Result<Shape> {
        self.check()?;
        Ok(self.apply_to_shape(shape, canvas))
    }

    /// As [`Transform::apply`], for a transform that has been checked.
    pub(crate) fn apply_to_shape(&self, shape: &Shape, canvas: (u32, u32)) -> Shape {
        let turn = self.turn();
        let place = self.placing(canvas);
        let is_mirrored = self.flip_x ^ self.flip_y ^ (self.scale.x < 0.0) ^ (self.scale.y < 0.0);
        let largest_scale = self.scale.x.abs().max(self.scale.y.abs());
        let is_even = self.scale.x.abs() == self.scale.y.abs();
        let is_upright = turn.x * turn.y == 0.0;

        let mut placed = match shape {
            Shape::Rect(rect) if is_upright => {
                return Shape::Rect(Rect::around(&rect.corners().map(place)));
            }
            Shape::Rect(rect) => Shape::turned_box(rect.corners()),
            Shape::Circle(circle) if is_even => {
                return Shape::Circle(Circle::at(place(circle.center()), circle.r * largest_scale));
            }
            Shape::Circle(_) | Shape::Capsule(_) | Shape::Obb(_) if !is_even => {
                let part = &shape.parts()[0];
                Shape::ring(part.flattened(steps_for(part.radius * largest_scale)))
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
