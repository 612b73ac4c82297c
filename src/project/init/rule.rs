//! The parts of a project file that is being drafted.

use serde_json::{Value, json};

use crate::files::globs::Glob;
use crate::source::Grid;

/// Keys of the project file, in the order in which they are written.
pub(super) type Keys = Vec<(&'static str, Value)>;

/// One `[[art]]` entry.
#[derive(Clone, Debug, Default)]
pub(super) struct Rule {
    pub(super) comment: String,
    /// Globs.
    pub(super) paths: Vec<String>,
    pub(super) keys: Keys,
}

impl Rule {
    pub(super) fn new(comment: &str, paths: Vec<String>, keys: Keys) -> Self {
        Self {
            comment: comment.into(),
            paths,
            keys,
        }
    }
}

/// A file that is to get hitboxes.
#[derive(Default)]
pub(super) struct ArtFile {
    pub(super) path: String,
    /// The size of an image that can be cut.
    pub(super) size: Option<(u32, u32)>,
    pub(super) cut: Option<Grid>,
    /// Whether Godot's scenes gave the cut.
    pub(super) is_declared: bool,
    /// The other grids that may be right, if the cut is in doubt.
    pub(super) doubt: Option<Vec<Grid>>,
    /// Those that say which pixels are solid.
    pub(super) solid_keys: Keys,
    /// Whether its cells are known to be frames of one thing.
    pub(super) is_animated: bool,
    /// Those that name its animations or its solid tiles.
    pub(super) frame_keys: Keys,
    /// Empty for the usual one.
    pub(super) roles: Vec<&'static str>,
    /// Whether it is a tileset with collision shapes of its own.
    pub(super) has_shapes: bool,
    /// Whether it may be one of several files of a character.
    pub(super) may_join: bool,
    /// If it was exported before, the keys that read and fit it as it was then.
    pub(super) exported_with: Option<Keys>,
}

impl ArtFile {
    /// Those that say how it is read.
    pub(super) fn reading_keys(&self) -> Keys {
        let cut = self.cut.map(grid_keys).unwrap_or_default();
        [cut, self.solid_keys.clone()].concat()
    }

    /// Those of its own rule.
    pub(super) fn keys(&self) -> Keys {
        let mut keys = [self.reading_keys(), self.frame_keys.clone()].concat();
        keys.extend(self.is_animated.then(|| ("animation", json!("auto"))));
        match self.roles[..] {
            [] if self.has_shapes => keys.push(("role", json!(false))),
            [] => {}
            [only] => keys.push(("role", json!(only))),
            _ => keys.push(("role", json!(self.roles))),
        }
        keys
    }
}

/// The glob for just this path.
pub(super) fn glob_of(path: &str) -> String {
    // In the project file a backslash parts folders, so it cannot spell these.
    let unspellable = |letter: char| letter.is_control() || "\"\\".contains(letter);
    Glob::escape(path)
        .replace(unspellable, "*")
        .replace(char::REPLACEMENT_CHARACTER, "*")
}

/// The keys that cut a sheet into this grid.
pub(super) fn grid_keys(grid: Grid) -> Keys {
    let as_value = |text: String| text.parse::<u32>().map_or(text.into(), Value::from);
    grid.keys()
        .into_iter()
        .map(|(key, text)| (key, as_value(text)))
        .collect()
}
