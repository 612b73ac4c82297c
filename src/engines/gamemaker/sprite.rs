//! Reads a sprite's `.yy` file. Before version 2.3 some of its fields had other names and places.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use crate::engines::survey::{
    Collider, Cutter, Keyframe, NodeSource, PlaceFields, Placed, Purpose, SpriteNode, Survey,
    Texture,
};
use crate::error::{Error, Result};
use crate::files::{json, paths};
use crate::geometry::{Affine, Point, Rect};
use crate::mask::Region;
use crate::source::decode;

/// Values of `collisionKind`. The two that are left follow the pixels.
pub(super) const RECTANGLE: u8 = 1;
pub(super) const ELLIPSE: u8 = 2;
pub(super) const DIAMOND: u8 = 3;
pub(super) const TURNING_RECTANGLE: u8 = 5;
/// The `bboxMode` in which GameMaker leaves the numbers alone.
pub(super) const MANUAL: u8 = 2;
/// What a new game runs at, for a speed that is given in frames for each of the game's.
const GAME_FRAMES_PER_SECOND: f64 = 60.0;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Sprite {
    frames: Vec<FrameRecord>,
    /// 0 for images, and otherwise vector art or a Spine skeleton.
    #[serde(rename = "type")]
    kind: u8,
    #[serde(alias = "bboxmode")]
    bbox_mode: u8,
    #[serde(alias = "colkind")]
    pub(super) collision_kind: Option<u8>,
    #[serde(rename = "bbox_left")]
    left: Option<f64>,
    #[serde(rename = "bbox_top")]
    top: Option<f64>,
    #[serde(rename = "bbox_right")]
    right: Option<f64>,
    #[serde(rename = "bbox_bottom")]
    bottom: Option<f64>,
    sequence: Option<Sequence>,
    #[serde(flatten)]
    old_sequence: Sequence,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FrameRecord {
    name: Option<String>,
    id: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Sequence {
    #[serde(alias = "xorig")]
    xorigin: f64,
    #[serde(alias = "yorig")]
    yorigin: f64,
    playback_speed: f64,
    /// 0 for frames a second.
    playback_speed_type: u8,
    tracks: Value,
}

/// GameMaker's text as JSON. Its trailing commas become spaces, so every byte keeps its place.
pub(super) fn as_json(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (at, letter) in text.char_indices() {
        let is_trailing =
            letter == ',' && !is_in_string && text[at + 1..].trim_start().starts_with([']', '}']);
        match letter {
            '\u{feff}' if at == 0 => json += "   ",
            _ if is_trailing => json.push(' '),
            _ => json.push(letter),
        }
        is_in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
    }
    json
}

impl Sprite {
    /// `None` for any other resource, such as a room.
    pub(super) fn parse(text: &str) -> Result<Option<Self>> {
        if text.trim().is_empty() {
            return Err(
                Error::invalid("the file is empty").with_fix("restore it, or save it again")
            );
        }
        let is_sprite = text.contains("GMSprite\"") || text.contains("\"bbox_left\"");
        is_sprite.then(|| json::parse(&as_json(text))).transpose()
    }

    pub(super) fn has_images(&self) -> bool {
        self.kind == 0 && !self.frames.is_empty()
    }

    /// `path` is its own.
    pub(super) fn images(&self, path: &Path) -> Vec<PathBuf> {
        let image = |frame: &FrameRecord| {
            let id = frame.name.as_ref().or(frame.id.as_ref());
            paths::beside(path, &format!("{}.png", id.map_or("", String::as_str)))
        };
        self.frames.iter().map(image).collect()
    }

    pub(super) fn survey(&self, file: &Arc<Path>, cutter: &mut Cutter) -> Result<Survey> {
        let name = paths::stem(file);
        let mask = format!("{name}/mask");
        let mut survey = Survey::default();
        if !self.has_images() {
            survey.unjudged(file, &mask, "its sprite has no frames that are images");
            return Ok(survey);
        }
        let animation = (self.frames.len() > 1).then(|| name.clone());
        let mut node = SpriteNode::new(file, &name, animation, self.keyframes(file, cutter)?);
        node.sources.push(NodeSource {
            scene: file.clone(),
            place: 0,
        });
        node.is_automatic = self.bbox_mode != MANUAL;
        match self.mask() {
            Ok(placed) => _ = node.add_shape(&mask, ("mask", Purpose::Own), &placed),
            Err(reason) => survey.unjudged(file, &mask, reason),
        }
        survey.sprite_nodes.push(node);
        Ok(survey)
    }

    fn keyframes(&self, file: &Path, cutter: &mut Cutter) -> Result<Vec<Keyframe>> {
        let sequence = self.sequence.as_ref().unwrap_or(&self.old_sequence);
        let mut rate = sequence.playback_speed;
        if sequence.playback_speed_type != 0 {
            rate *= GAME_FRAMES_PER_SECOND;
        }
        let mut keyframes = Vec::new();
        for (index, image) in self.images(file).into_iter().enumerate() {
            let size =
                decode::dimensions(&image).map_err(|error| error.at(format!("frame {index}")))?;
            let mut texture = Texture::new(image, Region::whole(size).into());
            let mut name = paths::stem(file);
            if self.frames.len() > 1 {
                name += &format!("_{index}");
            }
            texture.name = Some(name);
            let origin = Point::new(sequence.xorigin, sequence.yorigin);
            texture.pivot = Some(origin.unscaled(texture.canvas));
            // A frame may be held for several steps.
            let steps = sequence.tracks[0]["keyframes"]["Keyframes"][index]["Length"].as_f64();
            let seconds = if rate > 0.0 {
                steps.unwrap_or(1.0) / rate
            } else {
                0.0
            };
            keyframes.push(Keyframe::new(texture, seconds, cutter)?);
        }
        Ok(keyframes)
    }

    fn mask(&self) -> Result<Placed, &'static str> {
        let (Some(left), Some(top), Some(right), Some(bottom)) =
            (self.left, self.top, self.right, self.bottom)
        else {
            return Err("the sprite states no mask");
        };
        // The right column and the bottom row belong to it.
        let bounds = Rect::new(left, top, right - left + 1.0, bottom - top + 1.0);
        let size = bounds.size();
        let mut to_pixels = Affine::shift(bounds.center());
        let collider = match self.collision_kind.unwrap_or(RECTANGLE) {
            _ if size.x.min(size.y) <= 0.0 => return Err("its mask has no area"),
            RECTANGLE | TURNING_RECTANGLE => Collider::Rectangle { size },
            ELLIPSE => {
                to_pixels = Affine::scaling(Point::new(1.0, size.y / size.x), bounds.center());
                Collider::Circle {
                    radius: size.x / 2.0,
                }
            }
            DIAMOND => {
                let tips = [[0.0, -0.5], [0.5, 0.0], [0.0, 0.5], [-0.5, 0.0]];
                Collider::Polygon(tips.map(|tip| Point::from(tip).scaled(size)).into())
            }
            _ => return Err("its mask is precise, so it follows the pixels"),
        };
        let placed = Placed::new(collider, [to_pixels; 2], PlaceFields::Edges);
        placed.ok_or("its mask lies too far away")
    }
}
