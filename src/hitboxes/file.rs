//! The hitbox file.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{AnimationEntry, FrameEntry, Sprite};
use crate::error::{Error, Result, Setting, phrase};
use crate::files::json::{self, or_default};
use crate::files::stamp;
use crate::fit::FitOptions;
use crate::geometry::{Point, ShapeKind};
use crate::source::{Per, ReadOptions, RoleOptions};

const FORMAT: &str = "spritebounds-hitboxes";
/// It stays 1 while every change is an added field.
const VERSION: u32 = 1;

/// Sprites with their hitboxes, and how to make those again. Paths in it are relative to the file.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct HitboxFile {
    #[serde(flatten)]
    header: Header,
    #[serde(default, deserialize_with = "or_default")]
    checksum: String,
    /// The paths that were exported.
    pub(crate) inputs: Vec<String>,
    #[serde(default)]
    pub(crate) options: Recipe,
    /// Those of each sprite in turn.
    pub(crate) frames: Vec<FrameEntry>,
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) animations: Vec<AnimationEntry>,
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

/// These are as in [`ExportOptions`](crate::ExportOptions).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShapeChoice {
    #[serde(flatten)]
    pub(crate) fit: FitOptions,
    pub(crate) shape: Option<ShapeKind>,
    pub(crate) max_error: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) by_max_error: bool,
    pub(crate) per: Per,
    pub(crate) origin: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) by_role: Option<RoleOptions>,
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
            inputs,
            options,
            frames: Vec::new(),
            animations: Vec::new(),
        }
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
        json::parse::<Header>(text)?.check()?;
        json::parse(text)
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
