//! How files are read.

use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::rules::{Exclusions, FileRules, ProjectRules, Rules};
use super::{Role, RoleOptions, Source};
use crate::error::{Error, Result};
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::mask::Solid;
use crate::setters::setters;

/// See [`ReadOptions::edition`].
const FIRST_EDITION: u8 = 1;
const LATEST_EDITION: u8 = 2;

/// How a still image is cut into frames. Atlases and animations are never cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Slicing {
    /// The image is one frame.
    #[default]
    Whole,
    /// Cells of this width and height.
    Grid([u32; 2]),
    /// This many columns and rows, which must divide the image evenly.
    Cells([u32; 2]),
    /// The grid is found from the picture.
    Auto,
    /// Each island is a frame. Islands parted by no more than this many clear pixels stay together.
    Islands(u32),
}

impl Slicing {
    /// Reads a grid as flags and scene files give it: a cell's size, or `auto`.
    pub fn parse_grid(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("auto") {
            Ok(Self::Auto)
        } else {
            parse_pair(text).map(Self::Grid)
        }
    }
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The animation's name.
    pub name: String,
    /// The first frame's index.
    pub from: usize,
    /// The last frame's index.
    pub to: usize,
}

/// How files become frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What makes a pixel solid.
    #[serde(flatten)]
    pub solid: Solid,
    /// How still images are cut.
    pub slicing: Slicing,
    /// The border before the first cell, along x and y.
    pub margin: [u32; 2],
    /// The gap between cells, along x and y.
    pub spacing: [u32; 2],
    /// Animations to add to every file of several frames.
    pub animations: Vec<Span>,
    /// Whether frames and loose files whose names differ only in a last number make an animation.
    pub numbered_animations: bool,
    /// The most pixels in one image, canvas or transformed sprite.
    pub max_pixels: u64,
    /// The Aseprite slices to take as hitboxes, by name; `all` takes every one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub slices: Vec<String>,
    /// Only these Aseprite layers or groups are solid, even if they are hidden.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<String>,
    /// These Aseprite layers or groups are not solid.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skipped_layers: Vec<String>,
    /// Joins all of a [`Batch`](crate::Batch) into one sprite of this name. Each file without
    /// animations becomes one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprite: Option<String>,
    /// Which rules turn files into frames. A hitbox file records it, so that its art is always cut as
    /// it was. In the first, a folder's binary property lists, spritemaps and JSON tilesets are
    /// passed over, no animation of one frame is sliced, and a grid is found from pixels alone.
    #[serde(default = "first_edition")]
    pub(crate) edition: u8,
    /// Whether these options come from a hitbox file, and not from the caller.
    #[serde(skip, default = "yes")]
    pub(crate) is_recorded: bool,
    /// The hitboxes to fit.
    #[serde(skip)]
    pub roles: RoleOptions,
    /// Which of a frame's named hitboxes to use, in place of its first.
    #[serde(skip)]
    pub hitbox: Option<String>,
    /// Whether colours are kept.
    #[serde(skip)]
    pub colors: Colors,
    /// If any are named, by name or by index, an animation's other frames may be left empty.
    #[serde(skip)]
    pub(crate) wanted_frames: HashSet<String>,
    #[serde(skip)]
    pub(crate) exclusions: Option<Arc<Exclusions>>,
    /// For each file that they reach, these take the place of the options above.
    #[serde(skip)]
    pub(crate) rules: Option<Rules>,
    /// The rules that these options came from, once they are for one file.
    #[serde(skip)]
    pub(crate) applied_rules: Option<Arc<FileRules>>,
    /// Whether the roles in `rules` are passed over, since nothing needs their hitboxes.
    #[serde(skip)]
    pub(crate) skips_ruled_roles: bool,
}

setters!(ReadOptions {
    with_solid: solid as Solid,
    with_slicing: slicing as Slicing,
    with_margin: margin as [u32; 2],
    with_spacing: spacing as [u32; 2],
    with_animations: animations from Vec<Span>,
    with_numbered_animations: numbered_animations as bool,
    with_max_pixels: max_pixels as u64,
    with_slices: slices from Vec<String>,
    with_layers: layers from Vec<String>,
    with_skipped_layers: skipped_layers from Vec<String>,
    with_sprite: sprite from Option<String>,
    with_role_options: roles as RoleOptions,
    with_hitbox: hitbox from Option<String>,
    with_colors: colors as Colors,
});

fn first_edition() -> u8 {
    FIRST_EDITION
}

fn yes() -> bool {
    true
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self {
            solid: Solid::default(),
            slicing: Slicing::Whole,
            margin: [0; 2],
            spacing: [0; 2],
            animations: Vec::new(),
            numbered_animations: false,
            max_pixels: DEFAULT_MAX_PIXELS,
            slices: Vec::new(),
            layers: Vec::new(),
            skipped_layers: Vec::new(),
            sprite: None,
            edition: LATEST_EDITION,
            is_recorded: false,
            roles: RoleOptions::default(),
            hitbox: None,
            colors: Colors::Drop,
            wanted_frames: HashSet::new(),
            exclusions: None,
            rules: None,
            applied_rules: None,
            skips_ruled_roles: false,
        }
    }
}

impl ReadOptions {
    /// Sets the hitboxes to fit. Roles go by what a player sees, so this also sets
    /// [`Solid::auto_threshold`].
    pub fn with_roles(mut self, roles: &[Role]) -> Self {
        self.roles.roles = roles.into();
        self.solid.auto_threshold |= !roles.is_empty();
        self
    }

    pub(super) fn is_first_edition(&self) -> bool {
        self.edition == FIRST_EDITION
    }

    /// Whether an image may be cut by whatever atlas is found for it.
    pub(super) fn leaves_cutting_to_files(&self) -> bool {
        self.slicing == Slicing::Whole && !self.is_first_edition()
    }

    /// Whether an animated file of one frame is cut like a still image.
    pub(super) fn slices_lone_frames(&self) -> bool {
        self.slicing != Slicing::Whole && !self.is_first_edition()
    }

    pub(crate) fn has_roles(&self) -> bool {
        !self.roles.roles.is_empty()
    }

    /// Leaves the art that matches any of these globs out of a [`Batch`](crate::Batch). A glob may
    /// match from any folder of the art's path. Fails for one that is malformed.
    pub fn with_exclusions(mut self, globs: &[String]) -> Result<Self> {
        self.exclusions = Some(Arc::new(Exclusions::new(globs.into())?));
        Ok(self)
    }

    /// Whether the exclusions cover a file that was named by itself.
    pub(crate) fn excludes(&self, file: &Path) -> bool {
        let exclusions = self.exclusions.as_ref();
        exclusions.is_some_and(|globs| globs.cover(file, Path::new(""), false))
    }
    pub(crate) fn project_rules(&self) -> Option<&ProjectRules> {
        match &self.rules {
            Some(Rules::Project(rules)) => Some(rules),
            _ => None,
        }
    }

    /// The options for one file. Fails if its rules clash.
    pub(crate) fn for_file(&self, file: &Path) -> Result<Cow<'_, Self>> {
        let Some(rules) = &self.rules else {
            return Ok(Cow::Borrowed(self));
        };
        Ok(Cow::Owned(self.under(rules.of(file)?.as_ref())))
    }

    /// The options by which `source` was read.
    pub(crate) fn for_source(&self, source: &Source) -> Cow<'_, Self> {
        match &self.rules {
            Some(_) => Cow::Owned(self.under(source.rules())),
            None => Cow::Borrowed(self),
        }
    }

    /// Rules say how art is read and fitted. What the caller wants of it stays.
    fn under(&self, rules: Option<&Arc<FileRules>>) -> Self {
        let Some(rules) = rules else {
            return Self {
                rules: None,
                ..self.clone()
            };
        };
        let mut options = Self {
            edition: self.edition,
            is_recorded: self.is_recorded,
            hitbox: self.hitbox.clone(),
            colors: self.colors,
            wanted_frames: self.wanted_frames.clone(),
            applied_rules: Some(rules.clone()),
            ..rules.choices.read.clone()
        };
        options.roles.kinds = self.roles.kinds;
        if self.skips_ruled_roles {
            options.roles.roles.clear();
        }
        options
    }
    /// Whether [`Source::frame`](super::Source::frame) may give this frame for one that is wanted.
    pub(super) fn wants_frame(&self, index: usize, name: &str) -> bool {
        let is_its_index = |wanted: &String| wanted.parse() == Ok(index as f64);
        // The first is what a name that matches no better falls back on.
        self.wanted_frames.is_empty()
            || self.has_roles()
            || index == 0
            || self.wanted_frames.contains(name)
            || self.wanted_frames.iter().any(is_its_index)
    }
}

/// Reads `16x24`, or `16` for both, as flags and scene files write sizes.
pub fn parse_pair(text: &str) -> Result<[u32; 2]> {
    let (x, y) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    // Spreadsheets write 16 as 16.0.
    let whole = |part: &str| {
        let value: f64 = part.trim().parse().ok()?;
        let truncated = value as u32;
        (f64::from(truncated) == value).then_some(truncated)
    };
    let pair = whole(x).zip(whole(y)).map(|(x, y)| [x, y]);
    pair.ok_or_else(|| {
        Error::invalid(format!("\"{text}\" is no size"))
            .with_fix("write whole numbers, such as 16 or 16x24")
    })
}
