//! The list of export formats.

use super::format::Format;
use super::{Target, godot, hitbox_file, phaser, tiled};
use crate::geometry::ShapeKind;
use crate::source::Colors;

impl Target {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Json,
        Self::Godot,
        Self::Godot3,
        Self::Tiled,
        Self::PhaserArcade,
        Self::PhaserMatter,
    ];

    pub(super) fn format(self) -> &'static Format {
        match self {
            Self::Json => &hitbox_file::FORMAT,
            Self::Godot => &godot::GODOT_4,
            Self::Godot3 => &godot::GODOT_3,
            Self::Tiled => &tiled::FORMAT,
            Self::PhaserArcade => &phaser::arcade::FORMAT,
            Self::PhaserMatter => &phaser::matter::FORMAT,
        }
    }

    /// The name used in flags.
    pub fn name(self) -> &'static str {
        self.format().name
    }

    /// What a sentence calls it.
    pub(crate) fn title(self) -> &'static str {
        self.format().title
    }

    /// The extension of its main files.
    pub fn extension(self) -> &'static str {
        self.format().extension
    }

    /// The colours that frames must keep for it.
    pub(crate) fn colors(self) -> Colors {
        match self.format().needs_images {
            Some(_) => Colors::Full,
            None => Colors::Drop,
        }
    }
    /// The shapes that it can hold, cheapest first.
    pub fn shapes(self) -> &'static [ShapeKind] {
        self.format().shapes
    }
}
