//! What a game does with a world from frame to frame: it moves single sprites, and asks about them.

use super::collider::Colliders;
use super::narrow::{NarrowPhase, SearchContext};
use super::{BodyId, Query, Test, World};
use crate::error::{Error, Result};
use crate::geometry::{Point, Shape};
use crate::mask::Transform;

impl World {
    /// Puts a sprite's origin at `x`, `y`. Fails as [`World::place`] does, and if there is no such
    /// sprite.
    pub fn move_to(&mut self, sprite: usize, x: f64, y: f64) -> Result<()> {
        let body = self.body_of(sprite).ok_or_else(|| no_sprite(sprite))?;
        self.items[sprite].at = body.corner_at(x, y)?;
        Ok(())
    }

    /// Gives a sprite another body where it stands, as for the next step of its animation. It then
    /// has that body's transform.
    pub fn set_body(&mut self, sprite: usize, body: BodyId) -> Result<()> {
        self.check_holds(body)?;
        let Point { x, y } = self.position(sprite).ok_or_else(|| no_sprite(sprite))?;
        self.items[sprite].at = self.bodies[body.index as usize].corner_at(x, y)?;
        self.items[sprite].body = body.index;
        self.note_placement(body);
        Ok(())
    }

    /// Turns, scales or flips one sprite where it stands, with its hitbox. `transform` takes the
    /// place of the one that it had. Fails as [`Body::new`](super::Body::new) does.
    pub fn set_transform(&mut self, sprite: usize, transform: &Transform) -> Result<()> {
        let Point { x, y } = self.position(sprite).ok_or_else(|| no_sprite(sprite))?;
        let body = self.bodies[self.items[sprite].body as usize].with_transform(transform)?;
        self.items[sprite].at = body.corner_at(x, y)?;
        self.has_empty |= body.is_empty();

        let index = match self.own_bodies.by_sprite.get(&sprite).copied() {
            Some(index) => {
                self.colliders
                    .set(index as usize, body.placed_hitbox(Point::default()));
                self.bodies[index as usize] = body;
                self.forget_replaced_colliders();
                index
            }
            None => self.add_body(body).index,
        };
        self.own_bodies.by_sprite.insert(sprite, index);
        self.items[sprite].body = index;
        Ok(())
    }

    /// Makes the colliders afresh once about half of them are out of use.
    fn forget_replaced_colliders(&mut self) {
        self.own_bodies.replaced += 1;
        if self.own_bodies.replaced > 2 * self.bodies.len() {
            self.own_bodies.replaced = 0;
            self.colliders = Colliders::default();
            for (index, body) in self.bodies.iter().enumerate() {
                self.colliders
                    .set(index, body.placed_hitbox(Point::default()));
            }
        }
    }

    /// The other sprites that some test of `query` says this one hits, in order.
    ///
    /// It looks at every sprite, so [`World::pairs`] is quicker for asking about many.
    pub fn hits_of(&self, sprite: usize, query: &Query) -> Vec<usize> {
        let items = self.items_to_search(query);
        let Some(ours) = items
            .iter()
            .find(|item| item.tag.sprite() as usize == sprite)
        else {
            return Vec::new();
        };
        let context = SearchContext::counting(&self.bodies, &self.colliders, query);
        let tests = NarrowPhase::new(&context);
        items
            .iter()
            .filter(|theirs| theirs.tag.sprite() != ours.tag.sprite())
            .filter(|theirs| query.between.is_none() || ours.tag.opposes(theirs.tag))
            .filter(|theirs| tests.are_hit(ours, theirs))
            .map(|theirs| theirs.tag.sprite() as usize)
            .collect()
    }

    /// The sprites that have `point` in their rect, their circle, their hitbox or a solid pixel, in
    /// order. A shape holds its edges, and a pixel its top and its left edge.
    pub fn sprites_at(&self, point: Point, test: Test) -> Vec<usize> {
        let holds = |sprite: usize| {
            Some(match test {
                Test::Rect => Shape::Rect(self.rect(sprite)?).contains(point),
                Test::Circle => Shape::Circle(self.circle(sprite)?).contains(point),
                Test::Hitbox => self.hitbox(sprite)?.contains(point),
                Test::Pixel => {
                    let rect = self.rect(sprite)?;
                    self.body_of(sprite)?
                        .art
                        .covers(point - Point::new(rect.x, rect.y))
                }
            })
        };
        (0..self.len())
            .filter(|&sprite| holds(sprite) == Some(true))
            .collect()
    }
}

fn no_sprite(sprite: usize) -> Error {
    Error::invalid(format!("the world has no sprite {sprite}"))
        .with_fix("use an index that `place` returned")
}
