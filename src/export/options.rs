//! What an export is asked for.

use serde::Serialize;

use crate::fit::FitOptions;
use crate::geometry::{Point, ShapeKind};
use crate::hitboxes::Per;
use crate::recommend::DEFAULT_MAX_ERROR;
use crate::source::ReadOptions;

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
    /// Every frame's origin as fractions of its canvas, in place of its pivot or the target's own
    /// default.
    pub origin: Option<Point>,
    /// The root node of a Godot scene.
    #[serde(skip)]
    pub body: GodotBody,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            target: Target::default(),
            read: ReadOptions::default(),
            fit: FitOptions::default(),
            shape: None,
            max_error: DEFAULT_MAX_ERROR,
            per: Per::default(),
            origin: None,
            body: GodotBody::default(),
        }
    }
}
