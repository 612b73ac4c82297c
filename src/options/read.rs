//! What the options come to for one file: how it is read, and how its hitboxes are chosen and judged.

use std::collections::BTreeMap;

use super::choices::{Colors, Per, Role, Slicing, Span, View};
use super::given::Options;
use crate::fit::{Fit, FitOptions};
use crate::geometry::{Point, ShapeKind};
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::mask::{Solid, Threshold};
use crate::setters::setters;

/// How one file is read, and how its hitboxes are chosen and judged.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What makes a pixel solid.
    pub solid: Solid,
    /// How still images are cut.
    pub slicing: Slicing,
    /// Islands with up to this many clear pixels between them stay together.
    pub merge: u32,
    /// The border before the first cell, along x and y.
    pub margin: [u32; 2],
    /// The gap between cells, along x and y.
    pub spacing: [u32; 2],
    /// Animations to add to every file of several frames.
    pub animations: Vec<Span>,
    /// Whether frames and loose files whose names differ only in a last number make an animation.
    pub numbered_animations: bool,
    /// Frames a second, for frames whose file gives them no duration; 10 by default.
    pub fps: Option<f64>,
    /// The most pixels in one image, canvas or transformed sprite; 16384² by default.
    pub max_pixels: Option<u64>,
    /// The Aseprite slices to take as hitboxes, by name; `all` takes every one.
    pub slices: Vec<String>,
    /// Only these Aseprite layers or groups are solid, even if they are hidden.
    pub layers: Vec<String>,
    /// These Aseprite layers or groups are not solid.
    pub skipped_layers: Vec<String>,
    /// Joins the files of a [`Batch`](crate::Batch) into one sprite of this name.
    pub sprite: Option<String>,
    /// Every frame's origin as fractions of its canvas, in place of its pivot.
    pub origin: Option<Point>,
    /// The hitboxes to fit.
    pub roles: RoleOptions,
    /// Which of a frame's named hitboxes to use, in place of its first.
    pub hitbox: Option<String>,
    /// Whether colours are kept.
    pub colors: Colors,
    /// The limits for the first hitbox, and those of named ones.
    pub(crate) gates: Gates,
    pub(crate) gates_by_box: BTreeMap<String, Gates>,
    /// The size of its cells and their number, if a hitbox file shows what a search once found.
    pub(crate) known_cells: Option<([u32; 2], usize)>,
    /// Whether the grid comes from the image or from the game's files, and not from a flag or a rule.
    pub(crate) is_grid_found: bool,
    /// Whether the game takes the image as one sprite, however it looks.
    pub(crate) is_one_sprite: bool,
    /// Whether the command fits or judges hitboxes even if no option asks for them.
    pub(crate) has_hitboxes: bool,
    /// Whether a Godot scene is read without the scenes that it instances, as a project has those too.
    pub(crate) skips_instances: bool,
    /// The flags and rules that these came from.
    pub(crate) given: Options,
}

setters!(ReadOptions {
    with_solid: solid as Solid,
    with_slicing: slicing as Slicing,
    with_merge: merge as u32,
    with_margin: margin as [u32; 2],
    with_spacing: spacing as [u32; 2],
    with_animations: animations from Vec<Span>,
    with_numbered_animations: numbered_animations as bool,
    with_fps: fps from Option<f64>,
    with_max_pixels: max_pixels from Option<u64>,
    with_slices: slices from Vec<String>,
    with_layers: layers from Vec<String>,
    with_skipped_layers: skipped_layers from Vec<String>,
    with_sprite: sprite from Option<String>,
    with_origin: origin from Option<Point>,
    with_role_options: roles as RoleOptions,
    with_hitbox: hitbox from Option<String>,
    with_colors: colors as Colors,
});

impl ReadOptions {
    /// Sets the hitboxes to fit. Roles go by what a player sees, so this also sets
    /// [`Threshold::Auto`].
    pub fn with_roles(mut self, roles: &[Role]) -> Self {
        self.roles.roles = roles.into();
        if self.has_roles() {
            self.solid.threshold = Threshold::Auto;
        }
        self
    }

    pub(crate) fn has_roles(&self) -> bool {
        !self.roles.roles.is_empty()
    }

    /// Whether frames need to know their visible pixels, beside their solid ones.
    pub(crate) fn needs_visible_pixels(&self) -> bool {
        let has_own_threshold =
            self.given.has("threshold") || self.solid.threshold != Threshold::default();
        !has_own_threshold && (self.has_hitboxes || self.roles.is_asked_for())
    }

    /// A character's hurtbox and its attack go by its colours, so those are kept for them.
    pub(crate) fn kept_colors(&self) -> Colors {
        let goes_by_colors = |role: &Role| matches!(role, Role::Hurt | Role::Attack);
        match self.colors {
            Colors::Drop if self.roles.roles.iter().any(goes_by_colors) => Colors::Preview,
            colors => colors,
        }
    }

    pub(crate) fn pixel_limit(&self) -> u64 {
        self.max_pixels.unwrap_or(DEFAULT_MAX_PIXELS)
    }

    /// How a shape is fitted where no role says otherwise.
    pub(crate) fn fit_options(&self) -> FitOptions {
        self.roles
            .fitting
            .with_fit(self.roles.fit.unwrap_or_default())
    }
}

/// The hitboxes that frames are given. A role is a set of defaults, and each option here that is
/// set overrides it.
///
/// ```
/// use spritebounds::{ReadOptions, Role, ShapeKind, Source};
///
/// let options = ReadOptions::default().with_roles(&[Role::Object]);
/// let coin = Source::read("samples/coin.png", &options)?;
/// let hitbox = coin.frames[0].hitbox().unwrap();
/// assert_eq!(hitbox.shapes()[0].kind(), ShapeKind::Circle);
/// # Ok::<(), spritebounds::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RoleOptions {
    /// The first gives [`Frame::hitbox`](crate::Frame::hitbox), and the others its further ones.
    pub roles: Vec<Role>,
    /// The kind of shape.
    pub shape: Option<ShapeKind>,
    /// The fit.
    pub fit: Option<Fit>,
    /// The inset and the other details of fitting. Its own `fit` is not used.
    pub fitting: FitOptions,
    /// What one shape is fitted to.
    pub per: Option<Per>,
    /// Without a role, takes the cheapest kind with at most this error by play.
    pub max_error: Option<f64>,
    /// The animations that are attacks. Otherwise they are known by their names.
    pub attacks: Vec<String>,
    /// The animation that is the resting pose. Otherwise it is known by its name.
    pub rest: Option<String>,
    /// From where characters are seen. Otherwise it is known by the names of their animations.
    pub view: Option<View>,
    /// The tiles that are solid, each as a name, an index or a range such as `4-9`. Otherwise all are.
    pub solid_tiles: Vec<String>,
    /// The kinds that the engine has, if it lacks some.
    pub(crate) kinds: Option<&'static [ShapeKind]>,

    /// Where the engine puts the origin of a frame that has no pivot.
    pub(crate) default_origin: Point,
    /// The roles that have options of their own.
    pub(crate) by_role: Vec<(Role, RoleOptions)>,
}

setters!(RoleOptions {
    with_roles: roles from Vec<Role>,
    with_shape: shape from Option<ShapeKind>,
    with_fit: fit from Option<Fit>,
    with_fitting: fitting as FitOptions,
    with_per: per from Option<Per>,
    with_attacks: attacks from Vec<String>,
    with_rest: rest from Option<String>,
    with_view: view from Option<View>,
    with_solid_tiles: solid_tiles from Vec<String>,
});

impl RoleOptions {
    /// Whether the user has asked for a hitbox, so that every command shows one.
    pub(crate) fn is_asked_for(&self) -> bool {
        !self.roles.is_empty() || self.shape.is_some() || self.per.is_some()
    }

    /// The role that a hitbox has if none is named. One that must enclose every solid pixel has
    /// none, and nor has one that goes by its error on them.
    pub(crate) fn default_role(&self) -> Option<Role> {
        (self.fit != Some(Fit::Enclose) && self.max_error.is_none()).then_some(Role::Object)
    }

    pub(crate) fn of_role(&self, role: Role) -> &Self {
        let own = self.by_role.iter().find(|(other, _)| *other == role);
        own.map_or(self, |(_, options)| options)
    }
}

/// The limits that a hitbox must meet in a check. The distances are in px.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Gates {
    pub(crate) min_iou: Option<f64>,
    /// For each of the two distances that has no limit of its own.
    pub(crate) max_distance: Option<f64>,
    pub(crate) max_overhang: Option<f64>,
    pub(crate) max_exposed: Option<f64>,
}
