//! What an export is asked for.

use serde::Serialize;

use crate::fit::FitOptions;
use crate::geometry::{Point, ShapeKind};
use crate::source::{Frame, ReadOptions};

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

impl Target {
    pub(super) fn is_phaser(self) -> bool {
        matches!(self, Self::PhaserArcade | Self::PhaserMatter)
    }

    /// The shapes that it can hold, cheapest first.
    pub fn shapes(self) -> &'static [ShapeKind] {
        if self == Self::PhaserArcade {
            &[ShapeKind::Rect, ShapeKind::Circle]
        } else {
            ShapeKind::ALL
        }
    }
}

/// What one shape is fitted to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Per {
    /// Each frame.
    #[default]
    Frame,
    /// All the frames of an animation together.
    Animation,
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
}

/// How hitboxes are chosen and written.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The format.
    #[serde(skip)]
    pub target: Target,
    /// How the art is read.
    #[serde(flatten)]
    pub read: ReadOptions,
    /// How shapes are fitted.
    #[serde(flatten)]
    pub fit: FitOptions,
    /// The kind of shape, or `None` for the cheapest one whose error is at most `max_error`.
    pub shape: Option<ShapeKind>,
    /// The most error by play that a chosen shape may have; 0.1 by default.
    pub max_error: f64,
    /// What one shape is fitted to.
    pub per: Per,
    /// Every frame's origin as fractions of its canvas, in place of its pivot or the target's own default.
    pub origin: Option<Point>,
    /// The root node of a Godot scene.
    #[serde(skip)]
    pub body: GodotBody,
}

impl Default for ExportOptions {
    fn default() -> Self {
        let (target, read, fit, per, body) = Default::default();
        Self {
            target,
            read,
            fit,
            shape: None,
            max_error: 0.1,
            per,
            origin: None,
            body,
        }
    }
}

impl ExportOptions {
    /// As fractions of the canvas. Godot and Phaser centre a sprite unless told otherwise.
    pub(super) fn origin_of(&self, frame: &Frame) -> Point {
        let default = if matches!(self.target, Target::Json | Target::Tiled) {
            0.0
        } else {
            0.5
        };
        self.origin
            .or(frame.pivot)
            .unwrap_or(Point::new(default, default))
    }

    /// In px on the canvas.
    pub(super) fn origin_point(&self, frame: &Frame) -> Point {
        let (origin, (width, height)) = (self.origin_of(frame), frame.mask.size());
        Point::new(origin.x * f64::from(width), origin.y * f64::from(height))
    }
}
