//! The choices that some options offer.

/// How a still image is cut into frames. Atlases and animations are never cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Slicing {
    /// The image is one frame.
    #[default]
    Whole,
    /// Cells of this width and height.
    Grid([u32; 2]),
    /// This many columns and rows, which must divide the image evenly.
    Cells([u32; 2]),
    /// The image is a sheet, and its grid is found from the picture.
    Auto,
    /// The image is cut only if it is plainly a sheet. The commands do this unless told otherwise.
    IfSheet,
    /// Each island is a frame.
    Islands,
    /// Each slice of an Aseprite file of one frame is a frame. Other images stay whole.
    Slices,
}

/// Whether frames keep their colours, which only pictures, reports and some exports need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colors {
    /// Masks only. A picture then shows silhouettes.
    #[default]
    Drop,
    /// Colours, scaled down to at most 1024 px a side.
    Preview,
    /// Colours at full size.
    Full,
}

/// An animation that the user names: the frames `from` to `to` of each file, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    /// The animation's name.
    pub name: String,
    /// The first frame's index.
    pub from: usize,
    /// The last frame's index.
    pub to: usize,
}

/// What a hitbox is for, and so how it is fitted. It also names the hitbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The simplest shape that matches what a player sees.
    Object,
    /// One upright shape for the whole sprite, on the feet of its resting pose.
    Body,
    /// Where the sprite can be hit: a character's head and trunk, or else a shape within the art.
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

    /// The one that a hitbox of this name is for.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.name() == name)
    }

    pub(crate) fn is_of_characters(self) -> bool {
        matches!(self, Self::Body | Self::Hurt | Self::Attack)
    }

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// From where a game shows its characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// As in a platformer. A body is as tall as the character.
    Side,
    /// From above. A body is the character's footprint.
    Top,
}

impl View {
    /// Every view.
    pub const ALL: &[Self] = &[Self::Side, Self::Top];
    /// The name used in flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Side => "side",
            Self::Top => "top",
        }
    }
}
