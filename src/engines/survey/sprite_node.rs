//! What is found in a scene: sprites with their collision shapes, keyframe by keyframe.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::texture::{Cutter, Texture};
use crate::error::Result;
use crate::geometry::ring::{self, segments_cross};
use crate::geometry::{Affine, Capsule, Circle, Point, Rect, Shape};
use crate::limits::MAX_COORDINATE;
use crate::source::Frame;

/// Shapes that differ by less than one part in this many of a pixel are the same.
const STEPS_PER_PIXEL: f64 = 100.0;

/// Areas and shapes with these in their names are meant to reach past the art, or to test one spot.
const REACHING: [&str; 27] = [
    "attack",
    "sword",
    "weapon",
    "melee",
    "punch",
    "kick",
    "slash",
    "swing",
    "stomp",
    "detect",
    "range",
    "vision",
    "sight",
    "aggro",
    "chase",
    "sensor",
    "radar",
    "check",
    "interact",
    "trigger",
    "magnet",
    "ledge",
    "reach",
    "blast",
    "explosion",
    "talk",
    "grab",
];

/// A sprite, or a tile, and the shapes that stand for it.
pub(crate) struct SpriteNode {
    pub(crate) scene: Arc<Path>,
    /// Its node's path.
    pub(crate) sprite: String,
    /// The paths of the shapes' nodes.
    pub(crate) shapes: Vec<String>,
    pub(crate) bodies: Vec<Body>,
    /// There is at least one.
    pub(crate) animations: Vec<SceneAnimation>,
    /// The index of the animation that shows it at rest.
    pub(crate) rest: usize,
    /// The box round its object's other sprites that the shapes lie on, in the pixels of the first
    /// frame at rest.
    pub(crate) companions: Option<Rect>,
    /// A region that the sprite has, though it is switched off.
    pub(crate) unused_region: Option<Rect>,
    /// Whether all its shapes belong to scenes that this one instances.
    pub(crate) is_instanced: bool,
    /// Whether the engine fits its shapes to the art by itself.
    pub(crate) is_automatic: bool,
    /// One for each shape; none for a tile.
    pub(crate) sources: Vec<NodeSource>,
}

/// The scene that first made a node, and the node's place among that one's.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct NodeSource {
    pub(crate) scene: Arc<Path>,
    pub(crate) place: usize,
}

/// Shapes that make one hitbox together.
pub(crate) struct Body {
    pub(crate) name: String,
    /// Indices into the sprite node's.
    pub(crate) shapes: Vec<usize>,
    pub(crate) purpose: Purpose,
    /// Whether it stops things or harms them, so that a player notices where it is larger than its art.
    pub(crate) is_felt: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    /// It is the object's own body.
    Own,
    /// It is a further area of an object that has a body, such as a hurtbox.
    Further,
    /// It is an attack, a sensor or the like, which is not meant to match the art.
    Reach,
}

impl Purpose {
    pub(crate) fn is_named_to_reach(name: &str) -> bool {
        contains_any(name, &REACHING)
    }
}

/// In any case, and as any part of the name. `words` are in lower case.
pub(crate) fn contains_any(name: &str, words: &[&str]) -> bool {
    /// Common names that hold "up", "range", "hit" or the like by chance.
    const LOOKALIKES: [&str; 7] = [
        "pickup", "powerup", "orange", "strange", "white", "sledge", "stalk",
    ];

    let mut name = name.to_lowercase();
    for lookalike in LOOKALIKES {
        name = name.replace(lookalike, " ");
    }
    words.iter().any(|word| name.contains(word))
}

/// One animation, or the sprite as it stands.
pub(crate) struct SceneAnimation {
    pub(crate) name: Option<String>,
    pub(crate) loops: bool,
    /// There is at least one.
    pub(crate) keyframes: Vec<Keyframe>,
}

pub(crate) struct Keyframe {
    pub(crate) frame: Arc<Frame>,
    pub(crate) texture: Texture,
    pub(crate) seconds: f64,
    /// From the frame's pixels to the scene's.
    pub(crate) scale: Point,
    /// One for each of the sprite node's shapes. `None` while it is switched off.
    pub(crate) shapes: Vec<Option<Placed>>,
}

impl Keyframe {
    pub(crate) fn image(&self) -> &Path {
        &self.texture.image
    }

    /// It has no shapes yet.
    pub(crate) fn new(texture: Texture, seconds: f64, cutter: &mut Cutter) -> Result<Self> {
        Ok(Self {
            frame: cutter.frame_of(&texture)?,
            texture,
            seconds,
            scale: Point::ONE,
            shapes: Vec::new(),
        })
    }

    /// Its picture and its shapes' boxes, in a form that can be hashed.
    pub(crate) fn outline(&self) -> impl std::hash::Hash + Eq + use<> {
        let rounded = |placed: &Option<Placed>| {
            let Rect { x, y, w, h } = placed.as_ref()?.shape.bounds();
            Some([x, y, w, h].map(|px| (px * STEPS_PER_PIXEL).round() as i64))
        };
        let boxes = self.shapes.iter().map(rounded).collect_vec();
        (self.texture.key(), boxes)
    }

    /// The box round the body. `None` while it is switched off.
    pub(crate) fn bounds_of(&self, body: &Body) -> Option<Rect> {
        self.shapes_of(body)
            .map(|placed| placed.shape.bounds())
            .reduce(Rect::union)
    }

    /// Those of the body's shapes that are switched on.
    pub(crate) fn shapes_of<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = &'a Placed> {
        body.shapes
            .iter()
            .filter_map(|&shape| self.shapes[shape].as_ref())
    }

    /// The same, in the frame's pixels.
    pub(crate) fn hitbox_of(&self, body: &Body) -> Vec<Shape> {
        let shapes = self.shapes_of(body);
        shapes.map(|placed| placed.shape.clone()).collect()
    }
}

/// A collision shape in its own node's coordinates, as the inspector gives it.
#[derive(Clone, Debug)]
pub(crate) enum Collider {
    Rectangle {
        size: Point,
    },
    Circle {
        radius: f64,
    },
    /// It stands upright, and its height takes in its caps.
    Capsule {
        radius: f64,
        height: f64,
    },
    Polygon(Vec<Point>),
}

impl Collider {
    /// The advice for a polygon that crosses itself, which Godot cannot cut into convex pieces.
    pub(crate) fn crossing(&self) -> Option<&'static str> {
        const MAX_CORNERS: usize = 1000;
        let Self::Polygon(points) = self else {
            return None;
        };
        let edges = ring::edges(points).collect_vec();
        let mut pairs = edges.iter().tuple_combinations();
        let crosses = edges.len() <= MAX_CORNERS
            && pairs.any(|(&(a, b), &(c, d))| segments_cross(a, b, c, d));
        crosses.then_some("Its outline crosses itself, so Godot gives it no shape. Move a point until no two edges cross.")
    }

    /// `None` if it has no area.
    pub(crate) fn to_shape(&self) -> Option<Shape> {
        let shape = match *self {
            Self::Rectangle { size } => Shape::Rect(Rect::around(&[size * -0.5, size * 0.5])),
            Self::Circle { radius } => Shape::Circle(Circle::at(Point::default(), radius.abs())),
            Self::Capsule { radius, height } => {
                let end = Point::new(0.0, (height / 2.0 - radius).max(0.0));
                Shape::Capsule(Capsule {
                    a: -end,
                    b: end,
                    r: radius.abs(),
                })
            }
            Self::Polygon(ref points) if points.len() < 3 => return None,
            Self::Polygon(ref points) => Shape::ring(points.clone()),
        };
        let Rect { w, h, .. } = shape.bounds();
        (w > 0.0 && h > 0.0).then_some(shape)
    }
}

/// The fields in which an editor gives a shape's place.
#[derive(Clone, Copy)]
pub(crate) enum PlaceFields {
    Position,
    /// The same, with half sizes and with capsules that leave out their caps.
    Godot3,
    /// The sprite moves with the shape, so it is the sprite that must move. This takes the frame's pixels to
    /// its parent, in which it has that position.
    OfSprite(Affine, Point),
    /// In its object's units, which the game draws at this scale.
    Offset(Point),
    /// The first and last column and row of pixels.
    Edges,
    /// Each corner has its own.
    Corners,
}

/// A collision shape on a frame.
#[derive(Clone)]
pub(crate) struct Placed {
    /// In the frame's pixels.
    pub(crate) shape: Shape,
    pub(crate) collider: Collider,
    /// From its node's coordinates to the frame's pixels, and to its parent's coordinates.
    pub(crate) to_pixels: Affine,
    pub(crate) to_parent: Affine,
    pub(crate) fields: PlaceFields,
    /// From the frame's pixels to the editor's view.
    pub(crate) to_view: Affine,
    /// The advice for a shape that the engine cannot use.
    pub(crate) flaw: Option<&'static str>,
}

impl Placed {
    /// `None` if it has no area, or lies past the limit on coordinates.
    pub(crate) fn new(
        collider: Collider,
        [to_pixels, to_parent]: [Affine; 2],
        fields: PlaceFields,
    ) -> Option<Self> {
        let shape = to_pixels.apply_to_shape(&collider.to_shape()?);
        let bounds = shape.bounds();
        let edges = [bounds.x, bounds.y, bounds.right(), bounds.bottom()];
        let is_near = edges.iter().all(|edge| edge.abs() <= MAX_COORDINATE);
        is_near.then_some(Self {
            shape,
            collider,
            to_pixels,
            to_parent,
            fields,
            to_view: Affine::IDENTITY,
            flaw: None,
        })
    }

    pub(crate) fn pixels_to_parent(&self) -> Affine {
        self.to_parent * self.to_pixels.undone()
    }
}

/// A collision shape that is not judged, as when there is no sprite for it.
pub(crate) struct Unpaired {
    pub(crate) scene: Arc<Path>,
    pub(crate) node: String,
    pub(crate) reason: String,
    pub(crate) source: NodeSource,
}

impl Unpaired {
    /// Whether a file is to blame, and not the lack of a sprite.
    pub(crate) fn is_unread(&self) -> bool {
        self.reason.contains("cannot be read")
    }
}

impl SpriteNode {
    /// A sprite that has one animation, and no shapes yet. Until it is given sources, it counts as a tile.
    pub(crate) fn new(
        scene: &Arc<Path>,
        sprite: &str,
        name: Option<String>,
        keyframes: Vec<Keyframe>,
    ) -> Self {
        Self {
            scene: scene.clone(),
            sprite: sprite.into(),
            shapes: Vec::new(),
            bodies: Vec::new(),
            animations: vec![SceneAnimation {
                name,
                loops: true,
                keyframes,
            }],
            rest: 0,
            companions: None,
            unused_region: None,
            is_instanced: false,
            is_automatic: false,
            sources: Vec::new(),
        }
    }

    /// Adds a shape that is the same on every frame to the body of this name, and returns that body.
    pub(crate) fn add_shape(
        &mut self,
        node: &str,
        (name, purpose): (&str, Purpose),
        placed: &Placed,
    ) -> &mut Body {
        for keyframe in &mut self.animations[0].keyframes {
            keyframe.shapes.push(Some(placed.clone()));
        }
        let place = self.bodies.iter().position(|body| body.name == name);
        let place = place.unwrap_or(self.bodies.len());
        if place == self.bodies.len() {
            self.bodies.push(Body {
                name: name.into(),
                shapes: Vec::new(),
                purpose,
                is_felt: false,
            });
        }
        self.bodies[place].shapes.push(self.shapes.len());
        self.shapes.push(node.into());
        &mut self.bodies[place]
    }

    pub(crate) fn keyframes(&self) -> impl Iterator<Item = &Keyframe> {
        self.animations.iter().flat_map(|each| &each.keyframes)
    }

    /// Its pictures and its shapes' boxes, in a form that can be hashed.
    pub(super) fn outline(&self) -> impl std::hash::Hash + Eq + use<> {
        self.keyframes().map(Keyframe::outline).collect_vec()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_orange_is_no_range() {
        let names = ["AttackRange", "playerdetector", "Orange", "OrangeSight"];
        assert_eq!(
            names.map(Purpose::is_named_to_reach),
            [true, true, false, true]
        );
    }
}
