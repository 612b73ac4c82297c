//! What is found in a scene: sprites with their collision shapes, keyframe by keyframe.

use std::path::Path;
use std::sync::Arc;

use super::pictures::Texture;
use super::pose::Collider;
use super::tree::NodeSource;
use crate::geometry::Point;
use crate::geometry::{Affine, Rect, Shape};
use crate::limits::MAX_COORDINATE;
use crate::source::Frame;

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
    /// One for each shape; none for a tile.
    pub(crate) sources: Vec<NodeSource>,
}

/// Shapes that make one hitbox together.
pub(crate) struct Body {
    pub(crate) name: String,
    /// Indices into the sprite node's.
    pub(crate) shapes: Vec<usize>,
    pub(crate) purpose: Purpose,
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

    /// Those of the body's shapes that are switched on.
    pub(crate) fn shapes_of<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = &'a Placed> {
        body.shapes
            .iter()
            .filter_map(|&shape| self.shapes[shape].as_ref())
    }
}

/// A collision shape on a frame.
pub(crate) struct Placed {
    /// In the frame's pixels.
    pub(crate) shape: Shape,
    pub(crate) collider: Collider,
    /// From its node's coordinates to the frame's pixels, and to its parent's coordinates.
    pub(crate) to_pixels: Affine,
    pub(crate) to_parent: Affine,
}

impl Placed {
    /// `None` if it has no area, or lies past the limit on coordinates.
    pub(crate) fn new(collider: Collider, to_pixels: Affine, to_parent: Affine) -> Option<Self> {
        let shape = to_pixels.apply_to_shape(&collider.to_shape()?);
        let bounds = shape.bounds();
        let edges = [bounds.x, bounds.y, bounds.right(), bounds.bottom()];
        edges
            .iter()
            .all(|edge| edge.abs() <= MAX_COORDINATE)
            .then_some(Self {
                shape,
                collider,
                to_pixels,
                to_parent,
            })
    }
}

/// A collision shape for which there is no sprite.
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
