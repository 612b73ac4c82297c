//! How a scene is read.

use std::path::PathBuf;

use crate::geometry::Point;
use crate::load::Loader;
use crate::setters::setters;

/// How a scene is read. A sprite's own fields override these.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneOptions {
    /// How its art is loaded.
    pub loader: Loader,
    /// Where each sprite's origin is, as fractions of its canvas. Levels have their own.
    pub origin: Point,
    /// Two groups that must exist; see [`Scene::between`](super::Scene::between). A hidden layer of
    /// a level counts only if named here.
    pub between: Option<[String; 2]>,
    /// Whether the sprites get hitboxes, for [`Test::Hitbox`](crate::Test::Hitbox). Without them, the
    /// fields `shape` and `box` are passed over in scene files.
    pub has_hitboxes: bool,
    /// A hitbox file, with the stored hitboxes of some or all of the art.
    pub hitbox_file: Option<PathBuf>,
}

setters!(SceneOptions {
    with_loader: loader from Loader,
    with_origin: origin from Point,
    with_between: between from Option<[String; 2]>,
    with_has_hitboxes: has_hitboxes as bool,
    with_hitbox_file: hitbox_file from Option<PathBuf>,
});
