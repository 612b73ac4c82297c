//! The hitbox file.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{AnimationEntry, FrameEntry, Sprite};
use crate::error::{Error, Result, Setting, phrase};
use crate::files::json::{self, or_default};
use crate::files::{paths, stamp};
use crate::source::{FileRules, ReadOptions, Rules, Settings, ShapeChoice};

pub(crate) const FORMAT: &str = "spritebounds-hitboxes";
/// It stays 1 while every change is an added field.
pub(crate) const VERSION: u32 = 1;

/// Sprites with their hitboxes, and how to make those again. Paths in it are relative to the file.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct HitboxFile {
    #[serde(flatten)]
    header: Header,
    /// A project's file has none, since every change to it would then touch one line.
    #[serde(default, deserialize_with = "or_default")]
    #[serde(skip_serializing_if = "String::is_empty")]
    checksum: String,
    /// Whether some hitboxes were taken from a hitbox file that may have been edited.
    #[serde(default, deserialize_with = "or_default")]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_copies: bool,
    /// The paths that were exported. A project's file has none.
    pub(crate) inputs: Vec<String>,
    /// The globs for art in them that was left out.
    #[serde(default, deserialize_with = "or_default")]
    #[serde(rename = "excluded_inputs", skip_serializing_if = "Vec::is_empty")]
    pub(crate) exclude: Vec<String>,
    #[serde(default)]
    pub(crate) options: Recipe,
    /// For art that has rules of its own, in place of `options`.
    #[serde(default, deserialize_with = "or_default")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) art_rules: Vec<ArtEntry>,
    /// Those of each sprite in turn.
    pub(crate) frames: Vec<FrameEntry>,
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) animations: Vec<AnimationEntry>,
}

/// The settings by which one file of art was read and fitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ArtEntry {
    pub(crate) file: String,
    /// A hash of all in the art that its sprite's hitboxes depend on.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) digest: String,
    /// As [`Settings::to_record`] gives them.
    pub(crate) rules: Map<String, Value>,
}

impl ArtEntry {
    pub(crate) fn settings(&self) -> Settings {
        Settings::from_record(&self.rules)
    }
}
/// What says that a file is ours. It takes any values, so that other JSON gets a plain answer.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Header {
    format: Value,
    version: Value,
}

/// How the art was read, and how its hitboxes were chosen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Recipe {
    #[serde(flatten)]
    pub(crate) read: ReadOptions,
    #[serde(flatten, deserialize_with = "or_default")]
    pub(crate) choice: ShapeChoice,
}

impl HitboxFile {
    /// A file with no sprites yet. Its checksum is filled in when its text is sealed.
    pub(crate) fn new(inputs: Vec<String>, options: Recipe) -> Self {
        Self {
            header: Header {
                format: FORMAT.into(),
                version: VERSION.into(),
            },
            checksum: stamp::BLANK.into(),
            has_copies: false,
            inputs,
            exclude: Vec::new(),
            options,
            art_rules: Vec::new(),
            frames: Vec::new(),
            animations: Vec::new(),
        }
    }

    /// Whether `update` keeps it.
    pub(crate) fn is_of_project(&self) -> bool {
        self.inputs.is_empty() && self.checksum.is_empty()
    }

    /// Whether it is known to hold nothing hand-made. `text` is what it was read from.
    pub(crate) fn is_all_fitted(&self, text: &str) -> bool {
        stamp::is_intact(text) && !self.has_copies
    }
    /// The paths that hold its art.
    pub(crate) fn art_inputs(&self) -> Vec<&String> {
        if self.inputs.is_empty() {
            self.art_rules.iter().map(|art| &art.file).collect()
        } else {
            self.inputs.iter().collect()
        }
    }

    /// The rules of the art that has its own, with `adjust` applied to their way of reading.
    /// `folder` holds the file.
    pub(crate) fn rules(
        &self,
        folder: &Path,
        adjust: impl Fn(&ReadOptions) -> ReadOptions,
    ) -> Option<Rules> {
        let mut shared: HashMap<String, Arc<FileRules>> = HashMap::new();
        let mut by_file = HashMap::new();
        for art in &self.art_rules {
            let rules = shared.entry(json::to_line(&art.rules)).or_insert_with(|| {
                let mut rules = FileRules::new(art.settings());
                rules.choices.read = adjust(&rules.choices.read);
                Arc::new(rules)
            });
            by_file.insert(
                paths::identity(&paths::resolve(folder, &art.file)),
                rules.clone(),
            );
        }
        (!by_file.is_empty()).then(|| Rules::Listed(Arc::new(by_file)))
    }
    pub(crate) fn add(&mut self, sprite: Sprite) {
        self.frames.extend(sprite.frames);
        self.animations.extend(sprite.animations);
    }

    /// Whether `text` is meant as a hitbox file, even if it is broken. An atlas may mention the
    /// format's name, but not as the value of `format`.
    pub(crate) fn is_meant_by(text: &str) -> bool {
        let follows_format_key = |(at, _): (usize, &str)| {
            let before = text[..at].trim_end_matches(['"', ':', ' ', '\t', '\r', '\n']);
            before.ends_with("\"format")
        };
        text.match_indices(FORMAT).any(follows_format_key)
    }
    /// The header is read first by itself, since the rest may have any form in another version.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        // A file of another kind or version should be called that, and not malformed.
        let (header, file) = rayon::join(|| json::parse::<Header>(text), || json::parse(text));
        header?.check()?;
        file
    }
}

impl Header {
    fn check(&self) -> Result<()> {
        if self.format != FORMAT {
            let fix = phrase![
                "make one with export ",
                Setting::Target.to("json"),
                ", or name a Tiled .tsx"
            ];
            return Err(Error::invalid("this is no hitbox file").with_fix(fix));
        }
        let Some(version) = self.version.as_f64() else {
            let fix = format!("set it to {VERSION}, or export the hitboxes again");
            return Err(Error::invalid("its \"version\" is no number").with_fix(fix));
        };
        if version != f64::from(VERSION) {
            let cause =
                format!("its version is {version}, and this release reads version {VERSION}");
            return Err(Error::invalid(cause).with_fix("install a newer spritebounds"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_back_as_it_was_written() {
        let text = include_str!("../../tests/golden/export-json/animated/hitboxes.json");
        assert_eq!(json::to_string(&HitboxFile::parse(text).unwrap()), text);
    }

    #[test]
    fn named_hitboxes_and_timed_steps_are_kept() {
        let frame = concat!(
            r#"{"key": "a.png", "file": "a.png", "name": "a", "index": 0, "size": [8, 8], "#,
            r#""origin": [0, 0], "#,
            r#""fingerprint": null, "error": null, "box": "body", "shape": null, "#,
            r#""boxes": {"attack": {"shape": "circle", "circle": {"x": 1, "y": 2, "r": 3}}}}"#,
        );
        let animation = concat!(
            r#"{"file": "a.png", "name": "hit", "frames": [0], "#,
            r#""steps": [{"frame": 0, "duration": 40}], "repeat": 2}"#,
        );
        assert_eq!(
            json::to_line(&json::parse::<FrameEntry>(frame).unwrap()),
            frame
        );
        assert_eq!(
            json::to_line(&json::parse::<AnimationEntry>(animation).unwrap()),
            animation
        );
    }
}
