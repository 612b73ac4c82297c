//! The settings that a message can ask the user to change.

use std::fmt;

/// Something that the caller chose, and could choose differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// The least alpha that is solid.
    Threshold,
    /// The colour that counts as clear.
    ColorKey,
    /// The size below which a group of pixels is dropped.
    MinIsland,
    /// The limit on an image's size.
    MaxPixels,
    /// Slicing a sheet by the size of its cells.
    Grid,
    /// Finding a sheet's grid from its pixels.
    AutoGrid,
    /// Slicing a sheet by the number of its cells.
    Cells,
    /// Slicing a sheet by its groups of solid pixels.
    Islands,
    /// The space before a sheet's first cell.
    Margin,
    /// The space between a sheet's cells.
    Spacing,
    /// A named range of frames.
    Animation,
    /// Reading a file as a scene.
    Scene,
    /// The two groups of sprites to test against each other.
    Between,
    /// Counting pairs without listing them.
    Summary,
    /// Whether shapes enclose the art or are balanced on it.
    Fit,
    /// The most corners that a shape may have.
    MaxVertices,
    /// The least thickness of a convex piece.
    MinThickness,
    /// The least IoU that passes a check.
    MinIou,
    /// The most overhang or exposed art that passes a check.
    MaxDistance,
    /// The format to export to.
    Target,
    /// The kind of shape to export.
    Shape,
    /// The error by play that is good enough.
    MaxError,
    /// The point of a frame that exported shapes are measured from.
    Origin,
    /// The part of a scene to draw.
    Crop,
    /// Where to write.
    Output,
    /// Leave to replace a file that is not ours.
    Force,
    /// The Aseprite slices to take as hitboxes.
    Slices,
    /// Which of a frame's named hitboxes to use.
    Hitbox,
    /// The hitbox file for a scene's sprites.
    Hitboxes,
    /// By how much a colour may differ from a key.
    ColorTolerance,
    /// The one colour that is solid.
    OnlyColor,
    /// The Aseprite layers that count.
    Layers,
    /// What a hitbox is for.
    Role,
    /// The animations that are attacks.
    Attacks,
    /// The globs for art to leave out.
    Exclude,
    /// The art whose hand-made hitboxes still fit, though it has changed.
    Accept,
    /// The art whose hand-made hitboxes are given up.
    Refit,
    /// The Aseprite layers that do not count.
    SkippedLayers,
}

impl Setting {
    /// This setting at a suggested value.
    pub(crate) fn to(self, value: impl fmt::Display) -> Hint {
        Hint {
            setting: self,
            value: Some(value.to_string()),
        }
    }

    /// What a program calls the setting, and what the command line calls it.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Threshold => ("`Solid::threshold`", "--threshold"),
            Self::ColorKey => ("`Solid::color_key`", "--color-key"),
            Self::MinIsland => ("`Solid::min_island`", "--min-island"),
            Self::MaxPixels => ("`ReadOptions::max_pixels`", "--max-pixels"),
            Self::Grid => ("`Slicing::Grid`", "--grid"),
            Self::AutoGrid => ("`Slicing::Auto`", "--grid auto"),
            Self::Cells => ("`Slicing::Cells`", "--cells"),
            Self::Islands => ("`Slicing::Islands`", "--islands"),
            Self::Margin => ("`ReadOptions::margin`", "--margin"),
            Self::Spacing => ("`ReadOptions::spacing`", "--spacing"),
            Self::Animation => ("`ReadOptions::animations`", "--animation"),
            Self::Scene => ("`SceneBuilder::add_file`", "collide --scene"),
            Self::Between => ("`Scene::between`", "--between"),
            Self::Summary => ("`World::summary`", "--summary and no -o"),
            Self::Fit => ("`FitOptions::fit`", "--fit"),
            Self::MaxVertices => ("`FitOptions::max_vertices`", "--max-vertices"),
            Self::MinThickness => ("`FitOptions::min_thickness`", "--min-thickness"),
            Self::MinIou => ("`CheckOptions::min_iou`", "--min-iou"),
            Self::MaxDistance => ("`CheckOptions::max_distance`", "--max-distance"),
            Self::Target => ("`Target`", "--to"),
            Self::Shape => ("`ExportOptions::shape`", "--shape"),
            Self::MaxError => ("`ExportOptions::max_error`", "--max-error"),
            Self::Origin => ("`ExportOptions::origin`", "--origin"),
            Self::Crop => ("`PictureOptions::crop`", "--crop"),
            Self::Output => ("the output", "-o"),
            Self::Force => ("`force`", "--force"),
            Self::Slices => ("`ReadOptions::slices`", "--slices"),
            Self::ColorTolerance => ("`Solid::color_tolerance`", "--color-tolerance"),
            Self::OnlyColor => ("`Solid::only_color`", "--only-color"),
            Self::Layers => ("`ReadOptions::layers`", "--layer"),
            Self::SkippedLayers => ("`ReadOptions::skipped_layers`", "--skip-layer"),
            Self::Role => ("`RoleOptions::roles`", "--role"),
            Self::Attacks => ("`RoleOptions::attacks`", "--attack"),
            Self::Exclude => ("`ReadOptions::with_exclusions`", "--exclude"),
            Self::Accept => ("`UpdateOptions::accept`", "update --accept"),
            Self::Refit => ("`UpdateOptions::refit`", "update --refit"),
            Self::Hitbox => ("`ReadOptions::hitbox`", "--box"),
            Self::Hitboxes => ("`HitboxOptions::file`", "--hitboxes"),
        }
    }
}

/// A setting that a message names, perhaps with a value to try.
///
/// It displays with the library's name for the setting.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The setting.
    pub setting: Setting,
    /// The value, as it would be typed.
    pub value: Option<String>,
}

impl Hint {
    /// The hint as the command line spells it, such as `--threshold 16`.
    pub fn as_flag(&self) -> String {
        let (_, flag) = self.setting.names();
        match &self.value {
            Some(value) => format!("{flag} {value}"),
            None => flag.into(),
        }
    }

    /// The hint as a project file spells it, such as `threshold = 16`. One that is no key there
    /// is spelt as a flag.
    pub fn as_key(&self) -> String {
        use Setting::{Accept, AutoGrid, ColorKey, Crop, Force, Hitbox, Output, Refit, Scene};

        let (_, flag) = self.setting.names();
        let key = flag.trim_start_matches('-');
        match (self.setting, &self.value) {
            (Accept | Crop | Force | Hitbox | Refit | Scene, _) => self.as_flag(),
            (AutoGrid, _) => "grid = \"auto\"".into(),
            (Output, _) => "\"output\"".into(),
            (setting, Some(value)) if setting != ColorKey && value.parse::<f64>().is_ok() => {
                format!("{key} = {value}")
            }
            (_, Some(value)) => format!("{key} = \"{value}\""),
            (_, None) => format!("\"{key}\""),
        }
    }
}

impl From<Setting> for Hint {
    fn from(setting: Setting) -> Self {
        Self {
            setting,
            value: None,
        }
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, _) = self.setting.names();
        match &self.value {
            Some(value) => write!(out, "{name} = {value}"),
            None => out.write_str(name),
        }
    }
}
