//! One game object: its frames with their hitboxes, and its animations.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::files::json::or_default;
use crate::files::stamp;
use crate::geometry::{Compound, Point};
use crate::mask::{Mask, Runs};
use crate::source::{Animation, Frame, Source, Step};

/// Starts the provenance of a hand-made hitbox. The fingerprint of the art that it is for follows.
pub(crate) const HAND_MADE: &str = "hand:";
/// Its frames are in the order of its art's, and its animations refer to them by that index.
#[derive(Clone, Debug)]
pub(crate) struct Sprite {
    pub(crate) frames: Vec<FrameEntry>,
    pub(crate) animations: Vec<AnimationEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FrameEntry {
    /// Unique in its file, and the same whatever other art comes and goes.
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) key: String,
    /// This and the name say which frame of the art it is.
    pub(crate) file: String,
    pub(crate) name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) index: usize,
    /// The canvas's width and height.
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) size: (u32, u32),
    /// In px on the canvas, as the hitboxes are.
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) origin: Point,
    /// The [`fingerprint`] of the art that the hitboxes were made for.
    pub(crate) fingerprint: Option<String>,
    /// For `update`: what it last wrote in each hitbox, or [`HAND_MADE`].
    #[serde(default, deserialize_with = "or_default")]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) provenance: BTreeMap<String, String>,
    /// The first hitbox's error by play.
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) error: Option<f64>,
    /// The first hitbox's name, if it has one.
    #[serde(rename = "box", default, deserialize_with = "or_default")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hitbox_name: Option<String>,
    /// The first hitbox.
    #[serde(flatten)]
    pub(crate) hitbox: Compound,
    /// Any further ones, by name.
    #[serde(default, deserialize_with = "named_hitboxes")]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) boxes: BTreeMap<String, Compound>,
}

/// A file from before there were named hitboxes may use `boxes` for something else, and must still
/// open. So one that is malformed keeps only its kind, and fails when it is used.
fn named_hitboxes<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Compound>, D::Error> {
    let read = |(name, value): (String, Value)| {
        let malformed = |_| Compound::malformed(Deserialize::deserialize(&value["shape"]).ok());
        let hitbox = Compound::deserialize(&value).unwrap_or_else(malformed);
        (name, hitbox)
    };
    let members: BTreeMap<String, Value> = or_default(deserializer)?;
    Ok(members.into_iter().map(read).collect())
}
impl FrameEntry {
    /// Its key, or what stands for one in a file that has none.
    pub(crate) fn key_or_default(&self) -> String {
        if self.key.is_empty() {
            format!("{}#{}", self.file, self.name)
        } else {
            self.key.clone()
        }
    }

    /// Whether the art is other than what some hitbox was made for.
    pub(crate) fn is_outdated_by(&self, mask: &Mask) -> bool {
        self.awaits_review() || !self.was_updated_for(mask)
    }

    /// Whether this is the art that the entry was last written for, as far as it says.
    pub(crate) fn was_updated_for(&self, mask: &Mask) -> bool {
        let known = self.fingerprint.as_ref();
        known.is_none_or(|old| *old == fingerprint(mask))
    }

    /// Whether a hand-made hitbox was kept when the art changed, and has not been accepted since.
    pub(crate) fn awaits_review(&self) -> bool {
        let mut made_for = self
            .provenance
            .values()
            .filter_map(|mark| mark.strip_prefix(HAND_MADE));
        let known = self.fingerprint.as_ref();
        known.is_some_and(|now| made_for.any(|then| !then.is_empty() && then != now))
    }

    /// Swaps its first hitbox for the one called `name`, if it has that and the first has a name to
    /// go by.
    pub(crate) fn lead_with(&mut self, name: &str) {
        if let Some(old_name) = &mut self.hitbox_name
            && let Some(new_first) = self.boxes.remove(name)
        {
            let old_first = std::mem::replace(&mut self.hitbox, new_first);
            self.boxes
                .insert(std::mem::replace(old_name, name.into()), old_first);
        }
    }
    pub(crate) fn has_any_hitbox(&self) -> bool {
        !self.hitbox.is_empty() || self.boxes.values().any(|hitbox| !hitbox.is_empty())
    }
    /// The names of its hitboxes, the first one's included if it has one.
    pub(crate) fn hitbox_names(&self) -> impl Iterator<Item = &String> {
        self.hitbox_name.iter().chain(self.boxes.keys())
    }

    /// The hitbox with this name, or with `None` the first.
    pub(crate) fn hitbox_named(&self, name: Option<&str>) -> Option<&Compound> {
        match name {
            Some(name) if self.hitbox_name.as_deref() != Some(name) => self.boxes.get(name),
            _ => Some(&self.hitbox),
        }
    }
    /// `origin` is in fractions of the canvas.
    pub(crate) fn new(frame: &Frame, origin: Point, hitbox: Compound, error: Option<f64>) -> Self {
        let size = frame.mask.size();
        Self {
            key: String::new(),
            file: frame.file.to_string_lossy().into(),
            name: frame.name.clone(),
            index: frame.index,
            size,
            origin: origin.scaled(Point::of_size(size)),
            fingerprint: Some(fingerprint(&frame.mask)),
            provenance: BTreeMap::new(),
            error,
            hitbox_name: None,
            hitbox,
            boxes: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AnimationEntry {
    pub(crate) file: String,
    pub(crate) name: String,
    /// The frames that belong to it, whatever order they play in.
    pub(crate) frames: Vec<usize>,
    /// One pass, in the order in which it plays.
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) steps: Vec<Step>,
    /// How many passes it makes, or `None` if it loops for ever.
    #[serde(default, deserialize_with = "or_default")]
    pub(crate) repeat: Option<NonZeroU32>,
}

impl AnimationEntry {
    pub(crate) fn new(source: &Source, animation: &Animation) -> Self {
        Self {
            file: source.file.to_string_lossy().into(),
            name: animation.name.clone(),
            frames: animation.frames.clone(),
            steps: source.steps_of(animation),
            repeat: animation.repeat,
        }
    }
}

/// A hash of the canvas's size and of each run of solid pixels. Stored files depend on it, so it
/// must never change.
pub(crate) fn fingerprint(mask: &Mask) -> String {
    let (width, height) = mask.size();
    let runs = Runs::of(mask);
    let of_runs = runs
        .iter()
        .flat_map(|(y, run)| [y, run.start, run.end].map(|number| number as u32));
    let numbers = [width, height].into_iter().chain(of_runs);
    stamp::hash(numbers.flat_map(u32::to_le_bytes))
}
