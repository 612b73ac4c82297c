//! How a scene is read.

use crate::fit::CircleKind;
use crate::geometry::Point;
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
}
