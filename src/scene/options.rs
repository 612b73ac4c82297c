//! How a scene is read.

use std::path::PathBuf;

use crate::fit::{CircleKind, FitOptions};
use crate::geometry::{Point, ShapeKind};
use crate::setters::setters;
use crate::source::ReadOptions;

/// How a scene is read. A sprite's own fields override these.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneOptions {
    /// How its art is read.
    pub read: ReadOptions,
    /// Which circle its sprites have.
    pub circle: CircleKind,
    /// Where each sprite's origin is, as fractions of its canvas. Tiled maps have their own.
    pub origin: Point,
    /// Two groups that must exist; see [`Scene::between`](super::Scene::between). A hidden layer of
    /// a Tiled map counts only if named here.
    pub between: Option<[String; 2]>,
    /// Gives the sprites hitboxes, for [`Test::Hitbox`](crate::Test::Hitbox). Without it they have
    /// none, and the fields `shape` and `box` are passed over in scene files.
    pub hitboxes: Option<HitboxOptions>,
}

setters!(SceneOptions {
    with_read: read as ReadOptions,
    with_circle: circle as CircleKind,
    with_origin: origin from Point,
    with_between: between from Option<[String; 2]>,
    with_hitboxes: hitboxes from Option<HitboxOptions>,
});

/// Where a scene's sprites get their hitboxes. Each has its stored one, or else one that is fitted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HitboxOptions {
    /// A hitbox file, with the stored hitboxes of some or all of the art.
    pub file: Option<PathBuf>,
    /// The kind to fit, or `None` for the recommended one.
    pub shape: Option<ShapeKind>,
    /// How shapes are fitted.
    pub fit: FitOptions,
}

setters!(HitboxOptions {
    with_file: file from Option<PathBuf>,
    with_shape: shape from Option<ShapeKind>,
    with_fit: fit as FitOptions,
});
