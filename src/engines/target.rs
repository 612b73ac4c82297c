//! The list of export formats.

use std::path::Path;

use super::godot::read::Library;
use super::writer::Format;
use super::{godot, json, phaser, tiled};
use crate::error::{Error, Result};
use crate::geometry::ShapeKind;

/// A file format to export to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// This crate's own hitbox file.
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
    /// Every format. An engine's formats stand together.
    pub const ALL: &[Self] = &[
        Self::Json,
        Self::Godot,
        Self::Godot3,
        Self::Tiled,
        Self::PhaserArcade,
        Self::PhaserMatter,
    ];

    pub(crate) fn format(self) -> &'static Format {
        match self {
            Self::Json => &json::FORMAT,
            Self::Godot => &godot::write::GODOT_4,
            Self::Godot3 => &godot::write::GODOT_3,
            Self::Tiled => &tiled::write::FORMAT,
            Self::PhaserArcade => &phaser::arcade::FORMAT,
            Self::PhaserMatter => &phaser::matter::FORMAT,
        }
    }

    /// The Godot that the game around `file` is for.
    pub(crate) fn godot_for(file: &Path) -> Self {
        if Library::around(file).is_godot_3() {
            Self::Godot3
        } else {
            Self::Godot
        }
    }

    /// The name used in flags.
    pub fn name(self) -> &'static str {
        self.format().name
    }

    /// Fails if the format cannot hold the kind of shape that was asked for.
    pub(crate) fn check_shape(self, shape: Option<ShapeKind>) -> Result<()> {
        let format = self.format();
        let Some(kind) = shape.filter(|kind| !format.shapes.contains(kind)) else {
            return Ok(());
        };
        let kinds: Vec<&str> = format.shapes.iter().map(|kind| kind.name()).collect();
        let mut fix = format!("use --shape {}", kinds.join(" or "));
        let mut later = Self::ALL.iter().skip_while(|&&target| target != self);
        if let Some(other) = later.find(|target| target.format().shapes.contains(&kind)) {
            fix += &format!(", or --to {}", other.name());
        }
        Err(Error::invalid(format!("{} has no {kind}", format.title)).with_fix(fix))
    }
}
