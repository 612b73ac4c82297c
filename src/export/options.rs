//! What an export is asked for.

use serde::Serialize;

use crate::advice::{DEFAULT_MAX_ERROR, limit_on_error};
use crate::fit::FitOptions;
use crate::geometry::{Point, ShapeKind};
use crate::setters::setters;
use crate::source::{Per, ReadOptions, Settings, ShapeChoice, Source};

/// A file format to export to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// This crate's own hitbox file, which [`Check`](crate::Check) reads.
    #[default]
    Json,
    /// Godot 4 scenes.
    Godot,
    /// Godot 3 scenes.
    Godot3,
    /// Tiled tilesets.
    Tiled,
    /// Body sizes for Phaser's Arcade physics.
    PhaserArcade,
    /// PhysicsEditor's JSON, for Phaser's Matter physics.
    PhaserMatter,
}

/// The root node of a Godot scene.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GodotBody {
    /// `Area2D`.
    #[default]
    Area,
    /// `StaticBody2D`.
    Static,
    /// `RigidBody2D`.
    Rigid,
    /// `CharacterBody2D`, or in Godot 3 `KinematicBody2D`.
    Character,
    /// A character if the first hitbox is called `body`, a static body if it is called `tile`, and
    /// otherwise an area.
    ByRole,
}

/// How hitboxes are chosen and written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The format.
    #[serde(skip)]
    pub target: Target,
    /// How the art is read, and any roles that it is fitted for.
    #[serde(flatten)]
    pub read: ReadOptions,
    /// How shapes are fitted.
    #[serde(flatten)]
    pub fit: FitOptions,
    /// The kind of shape, or `None` for the recommended one.
    pub shape: Option<ShapeKind>,
    /// The error by play that is good enough; 0.1 by default. With any other value, the cheapest shape
    /// within it is taken in place of the recommended one.
    pub max_error: f64,
    /// Whether that rule holds even for the default value.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_max_error: bool,
    /// What one shape is fitted to.
    pub per: Per,
    /// Every frame's origin as fractions of its canvas, in place of its pivot or the target's own
    /// default.
    pub origin: Option<Point>,
    /// The root node of a Godot scene.
    #[serde(skip)]
    pub body: GodotBody,
    /// The kinds to choose among, if not all that the target has.
    #[serde(skip)]
    pub(crate) kinds: Option<Vec<ShapeKind>>,
}

setters!(ExportOptions {
    with_target: target as Target,
    with_read: read as ReadOptions,
    with_fit: fit as FitOptions,
    with_shape: shape from Option<ShapeKind>,
    with_max_error: max_error as f64,
    with_by_max_error: by_max_error as bool,
    with_per: per as Per,
    with_origin: origin from Option<Point>,
    with_body: body as GodotBody,
});

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            target: Target::default(),
            read: ReadOptions::default(),
            fit: FitOptions::default(),
            shape: None,
            max_error: DEFAULT_MAX_ERROR,
            by_max_error: false,
            per: Per::default(),
            origin: None,
            body: GodotBody::default(),
            kinds: None,
        }
    }
}

impl From<&Settings> for ExportOptions {
    fn from(settings: &Settings) -> Self {
        let choices = settings.choices();
        let options = Self {
            read: choices.read,
            ..Self::default()
        };
        options.choosing(&choices.shapes)
    }
}

impl GodotBody {
    /// The words for each in flags and project files. Godot's own class names are among them.
    pub const NAMES: &[(&str, Self)] = &[
        ("area", Self::Area),
        ("static", Self::Static),
        ("rigid", Self::Rigid),
        ("character", Self::Character),
        ("Area2D", Self::Area),
        ("StaticBody2D", Self::Static),
        ("RigidBody2D", Self::Rigid),
        ("CharacterBody2D", Self::Character),
        ("KinematicBody2D", Self::Character),
    ];
}

impl ExportOptions {
    pub(crate) fn choosing(self, choice: &ShapeChoice) -> Self {
        let ShapeChoice {
            fit,
            shape,
            by_max_error,
            per,
            origin,
            ..
        } = *choice;
        let has_limit = by_max_error || choice.max_error > 0.0;
        let max_error = if has_limit {
            choice.max_error
        } else {
            DEFAULT_MAX_ERROR
        };
        Self {
            fit,
            shape,
            max_error,
            by_max_error,
            per,
            origin,
            ..self
        }
    }

    /// With the source's own rules in place of these, if its shapes are still to be fitted.
    pub(super) fn for_source(&self, source: &Source) -> Self {
        let is_stored = source.frames.iter().any(|frame| frame.entry().is_some());
        let mut options = self.clone();
        if let Some(rules) = source.rules().filter(|_| !is_stored) {
            options = options.choosing(&rules.choices.shapes);
            // A rule may be for another engine.
            options.shape = options
                .shape
                .filter(|kind| self.target.shapes().contains(kind));
        }
        options
    }
    /// The most error that a shape may have, if its kind is chosen by that.
    pub(super) fn error_limit(&self) -> Option<f64> {
        limit_on_error(self.max_error, self.by_max_error).filter(|_| self.shape.is_none())
    }
}
