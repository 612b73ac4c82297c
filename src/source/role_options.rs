//! What hitboxes are for.

use serde::{Deserialize, Serialize};

use crate::fit::{Fit, FitOptions};
use crate::geometry::{Point, ShapeKind};
use crate::setters::setters;

/// What a hitbox is for, and so how it is fitted. It also names the hitbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The simplest shape that matches what a player sees.
    Object,
    /// One upright shape for the whole sprite, on the feet of its resting pose.
    Body,
    /// Where the sprite can be hit: one shape for each animation, within the art.
    Hurt,
    /// On the striking frames of an attack, the art that reaches out past the resting pose.
    Attack,
    /// Terrain: flush with its cell, with slopes that meet their neighbours.
    Tile,
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] = &[
        Self::Object,
        Self::Body,
        Self::Hurt,
        Self::Attack,
        Self::Tile,
    ];

    /// The name used in flags, and that of the hitbox.
    pub fn name(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Body => "body",
            Self::Hurt => "hurt",
            Self::Attack => "attack",
            Self::Tile => "tile",
        }
    }
}

/// What one shape is fitted to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Per {
    /// Each frame.
    #[default]
    Frame,
    /// All the frames of an animation together.
    Animation,
    /// All the frames of a sprite together.
    Sprite,
}

impl Per {
    /// Every choice.
    pub const ALL: &[Self] = &[Self::Frame, Self::Animation, Self::Sprite];
    /// The name used in flags and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Frame => "frame",
            Self::Animation => "animation",
            Self::Sprite => "sprite",
        }
    }
}

/// The hitboxes that frames are given as they are read. A role is a set of defaults, and each option
/// here that is set overrides it.
///
/// ```
/// use spritebounds::{ReadOptions, Role, ShapeKind, Source};
///
/// let options = ReadOptions::default().with_roles(&[Role::Object]);
/// let coin = Source::read("samples/coin.png", &options)?;
/// let hitbox = coin.frames[0].hitbox()?.unwrap();
/// assert_eq!(hitbox.shapes()[0].kind(), ShapeKind::Circle);
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct RoleOptions {
    /// The first gives [`Frame::hitbox`](super::Frame::hitbox), and the others its further ones.
    pub roles: Vec<Role>,
    /// The kind of shape.
    pub shape: Option<ShapeKind>,
    /// The fit.
    pub fit: Option<Fit>,
    /// The inset and the other details of fitting. Its own `fit` is not used.
    pub fitting: FitOptions,
    /// What one shape is fitted to.
    pub per: Option<Per>,
    /// Where frames of different sizes meet, as fractions of their canvases. Otherwise it is their
    /// pivots, or their centres.
    pub origin: Option<Point>,
    /// The animations that are attacks. Otherwise they are known by their names.
    pub attacks: Vec<String>,
    /// The animation that is the resting pose. Otherwise it is known by its name.
    pub rest: Option<String>,
    /// The tiles that are solid, each as a name, an index or a range such as `4-9`. Otherwise all are.
    pub solid_tiles: Vec<String>,
    /// The kinds that the engine has, if it lacks some.
    #[serde(skip)]
    pub(crate) kinds: Option<&'static [ShapeKind]>,
    /// The roles that have options of their own.
    #[serde(skip)]
    pub(crate) overrides: Vec<(Role, RoleOptions)>,
}

setters!(RoleOptions {
    with_roles: roles from Vec<Role>,
    with_shape: shape from Option<ShapeKind>,
    with_fit: fit from Option<Fit>,
    with_fitting: fitting as FitOptions,
    with_per: per from Option<Per>,
    with_origin: origin from Option<Point>,
    with_attacks: attacks from Vec<String>,
    with_rest: rest from Option<String>,
    with_solid_tiles: solid_tiles from Vec<String>,
});

impl RoleOptions {
    /// The options that hold for one role.
    pub(crate) fn of_role(&self, role: Role) -> Self {
        let own = self.overrides.iter().find(|(other, _)| *other == role);
        Self {
            kinds: self.kinds,
            ..own.map_or(self, |(_, options)| options).clone()
        }
    }
}

// An origin that is NaN means nothing, and is refused wherever it is used.
impl Eq for RoleOptions {}
