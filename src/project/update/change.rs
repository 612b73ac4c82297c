//! What an update does to one entry, and what it asks the user to decide.

use std::path::PathBuf;

use serde::Serialize;

use crate::command::{quote, review_advice};
use crate::error::{Warning, list_names};
use crate::files::paths;

/// What happens to a frame's entry in the hitbox file.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// The frame is new.
    Added,
    /// It has other fitted hitboxes than it had.
    Refitted,
    /// Its art, its animations or its rules have changed, and its hitboxes have not.
    Noted,
    /// Its art has another name or place, and the entry has followed.
    Moved,
    /// Its art is gone, and the entry held nothing hand-made or was given up.
    Removed,
    /// Somebody has edited it, and what they changed is hand-made from now on.
    Edited,
    /// Its art has changed, and a hand-made hitbox was kept.
    Kept,
    /// A hand-made hitbox is taken to be right for the art as it is now.
    Accepted,
    /// Its art is gone, and the entry is kept among the orphans.
    Orphaned,
}

impl ChangeKind {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Refitted => "refitted",
            Self::Noted => "noted",
            Self::Moved => "moved",
            Self::Removed => "removed",
            Self::Edited => "edited",
            Self::Kept => "kept",
            Self::Accepted => "accepted",
            Self::Orphaned => "orphaned",
        }
    }
}

/// One thing that happens to one entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// The frame.
    #[serde(flatten)]
    pub frame: FrameName,
    /// What happens.
    #[serde(rename = "change")]
    pub kind: ChangeKind,
    /// What the frame was, if it has moved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<FrameName>,
}

/// Which frame of the art.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct FrameName {
    /// Its file.
    #[serde(serialize_with = "paths::lossy")]
    pub file: PathBuf,
    /// Its name.
    pub name: String,
}

/// `is_games` is for the game's own shapes.
pub(super) fn review_reminder(file: PathBuf, is_games: bool, frames: &[&str]) -> Warning {
    let names = list_names(frames);
    let cause =
        format!("the art has changed under the hand-made hitboxes of {names}, which were kept");
    Warning::input(&file, cause).with_fix(review_advice(&file, is_games))
}

pub(super) fn orphan_reminder(file: PathBuf, frames: &[&str]) -> Warning {
    let names = list_names(frames);
    let cause = format!(
        "the art of {names} is gone, and its edits are kept under \"orphans\" in the hitbox file"
    );
    let mut art = file.display().to_string();
    if file.exists() {
        art += &format!("#{}", frames[0]);
    }
    let art = quote(&art);
    let fix = format!("bring the art back, or drop them with update --refit {art}");
    Warning::input(file, cause).with_fix(fix)
}
