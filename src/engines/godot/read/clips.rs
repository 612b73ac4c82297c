//! The animations of a scene's `AnimationPlayer`s, and what they set at each moment.

use std::collections::HashMap;
use std::sync::Arc;

use super::library::Library;
use super::pictures::FrameList;
use super::tree::{Node, NodeId, Tree};
use super::value::{Resource, Value};
use crate::engines::godot::read::parser;
use crate::error::{Error, Result};
use crate::sorting::Sorting;

/// The properties that choose what a sprite shows.
const PICTURE_PROPERTIES: [&str; 7] = [
    "frame",
    "frame_coords",
    "texture",
    "region_rect",
    "animation",
    "hframes",
    "vframes",
];
/// The others that bear on where a shape lies on it.
const PLACE_PROPERTIES: [&str; 11] = [
    "position",
    "rotation",
    "rotation_degrees",
    "scale",
    "skew",
    "offset",
    "flip_h",
    "flip_v",
    "shape",
    "polygon",
    "disabled",
];
/// In seconds. Keys this near to each other are meant to be at one moment.
const SAME_TIME: f64 = 1e-3;
/// A track that counts through more frames than this between two keys is sampled only at the keys.
const MAX_COUNTED_FRAMES: f64 = 1000.0;

#[derive(Clone)]
pub(crate) struct Track {
    pub(crate) node: NodeId,
    /// Such as `frame`, `position:x` or `shape:size`.
    property: String,
    /// Each with its time in seconds, in that order. There is at least one.
    keys: Arc<[(f64, Value)]>,
    /// Whether numbers move evenly from key to key, and do not jump.
    glides: bool,
}

#[derive(Clone)]
pub(crate) struct Clip {
    pub(crate) name: String,
    /// In seconds.
    pub(crate) length: f64,
    pub(crate) loops: bool,
    pub(crate) tracks: Vec<Track>,
}

/// What some tracks have set, by node and property.
pub(crate) type Keyed = HashMap<NodeId, HashMap<String, Value>>;

impl Track {
    pub(crate) fn picks_picture(&self) -> bool {
        PICTURE_PROPERTIES.contains(&self.property.as_str())
    }

    fn value_at(&self, time: f64) -> Option<Value> {
        let reached = self
            .keys
            .partition_point(|(start, _)| *start <= time + SAME_TIME);
        let Some((start, value)) = self.keys[..reached].last() else {
            // Until its first key a property is as the scene has it, but no other picture is meant.
            return (self.glides || self.picks_picture()).then(|| self.keys[0].1.clone());
        };
        let between = |(end, next): &(f64, Value)| {
            let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
            let pairs = parser::numbers(&value.text)?
                .into_iter()
                .zip(parser::numbers(&next.text)?);
            let numbers: Vec<String> = pairs
                .map(|(from, to)| (from + (to - from) * share).to_string())
                .collect();
            Some(value.beside(&numbers.join(",")))
        };
        let is_reference = value.text.contains("Resource");
        let next = self
            .keys
            .get(reached)
            .filter(|_| self.glides && !is_reference);
        Some(next.and_then(between).unwrap_or_else(|| value.clone()))
    }

    /// The times of its keys, and of each frame that it counts through between them.
    fn times(&self) -> Vec<f64> {
        let mut times: Vec<f64> = self.keys.iter().map(|(time, _)| *time).collect();
        for pair in self
            .keys
            .windows(2)
            .filter(|_| self.glides && self.property == "frame")
        {
            let [(start, from), (end, to)] = pair else {
                continue;
            };
            let count = from
                .number()
                .zip(to.number())
                .map_or(0.0, |(from, to)| (to - from).abs());
            let steps = if count <= MAX_COUNTED_FRAMES {
                count as u32
            } else {
                0
            };
            times.extend((1..steps).map(|step| start + (end - start) * f64::from(step) / count));
        }
        times
    }
}

impl Clip {
    /// One that sets nothing.
    pub(crate) fn still() -> Self {
        Self {
            name: String::new(),
            length: 0.0,
            loops: true,
            tracks: Vec::new(),
        }
    }

    /// What an `AnimatedSprite2D` does by itself. `any` is some value of its file.
    pub(crate) fn of_frames(list: &FrameList, sprite: NodeId, any: &Value) -> Self {
        let mut length = 0.0;
        let mut keys = Vec::new();
        for (index, (_, seconds)) in list.frames.iter().enumerate() {
            keys.push((length, any.beside(&index.to_string())));
            length += seconds;
        }
        let name = vec![(
            0.0,
            any.beside(&serde_json::Value::from(list.name.as_str()).to_string()),
        )];
        let track = |property: &str, keys: Vec<(f64, Value)>| Track {
            node: sprite,
            property: property.into(),
            keys: keys.into(),
            glides: false,
        };
        Self {
            name: list.name.clone(),
            length,
            loops: list.loops,
            tracks: vec![track("animation", name), track("frame", keys)],
        }
    }

    /// Takes on those of `other`'s tracks that set something that it does not.
    pub(crate) fn fill_from(&mut self, other: Self) {
        for track in other.tracks {
            if !self
                .tracks
                .iter()
                .any(|own| own.node == track.node && own.property == track.property)
            {
                self.length = self.length.max(other.length);
                self.tracks.push(track);
            }
        }
    }

    /// Each time at which something changes, with the seconds until the next.
    pub(crate) fn keyframes(&self) -> Vec<(f64, f64)> {
        // A shape that is switched off as the animation ends makes no step of its own.
        let is_step = |track: &Track, time: f64| {
            track.property != "disabled" || time < self.length - SAME_TIME
        };
        let all = self.tracks.iter().flat_map(|track| {
            track
                .times()
                .into_iter()
                .filter(move |&time| is_step(track, time))
        });
        let mut times: Vec<f64> = all
            .filter(|&time| time <= self.length + SAME_TIME)
            .chain([0.0])
            .collect();
        times.order_by(f64::total_cmp);
        times.dedup_by(|later, earlier| *later - *earlier < SAME_TIME);
        let ends = times.iter().skip(1).copied().chain([self.length]);
        times
            .iter()
            .zip(ends)
            .map(|(&time, end)| (time, (end - time).max(0.0)))
            .collect()
    }

    pub(crate) fn keyed_at(&self, time: f64) -> Keyed {
        let mut keyed = Keyed::new();
        for track in &self.tracks {
            let value = track
                .value_at(time)
                .map(|value| (track.property.clone(), value));
            keyed.entry(track.node).or_default().extend(value);
        }
        keyed
    }
}

/// All the clips of a scene.
#[derive(Default)]
pub(crate) struct Clips {
    pub(crate) all: Vec<Clip>,
    /// The indices of those that have a track for a node.
    pub(crate) by_node: HashMap<NodeId, Vec<usize>>,
    /// For animations that could not be read.
    pub(crate) errors: Vec<Error>,
}

impl Clips {
    /// Whether some animation moves a node or changes its shape.
    pub(crate) fn moves(&self, node: NodeId) -> bool {
        let clips = self
            .by_node
            .get(&node)
            .into_iter()
            .flatten()
            .map(|&index| &self.all[index]);
        clips
            .flat_map(|clip| &clip.tracks)
            .any(|track| track.node == node && track.property != "disabled")
    }

    pub(crate) fn of(tree: &Tree, library: &Library) -> Self {
        let mut clips = Self::default();
        for (player, node) in tree
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.class == "AnimationPlayer" && !only_turns_round(node))
        {
            let root_path = node
                .properties
                .get("root_node")
                .map_or("..".into(), Value::string);
            let Some(root) = tree.find(player, &root_path) else {
                continue;
            };
            let mut properties: Vec<_> = node.properties.iter().collect();
            properties.order_by_key(|&(name, _)| name);
            for (property, value) in properties {
                if let Err(error) = clips.add_property(property, value, (tree, root), library) {
                    clips.errors.push(error.at(format!(
                        "animations of \"{}\" were skipped",
                        tree.path_of(player)
                    )));
                }
            }
        }
        clips
    }

    /// `root` is the node from which tracks' paths start.
    fn add_property(
        &mut self,
        property: &str,
        value: &Value,
        (tree, root): (&Tree, NodeId),
        library: &Library,
    ) -> Result<()> {
        let mut animations = Vec::new();
        let collections = match property.split_once('/') {
            None if property == "libraries" => value.members(),
            Some(("libraries", name)) => vec![(name.into(), value.clone())],
            // Godot 3 has no libraries.
            Some(("anims", name)) => {
                animations.push((name.into(), value.clone()));
                Vec::new()
            }
            _ => Vec::new(),
        };
        for (prefix, collection) in collections {
            let members = library
                .resource(&collection)?
                .and_then(|found| Some(found.get("_data")?.members()));
            let full_name = |name: String| {
                if prefix.is_empty() {
                    name
                } else {
                    format!("{prefix}/{name}")
                }
            };
            animations.extend(
                members
                    .into_iter()
                    .flatten()
                    .map(|(name, animation)| (full_name(name), animation)),
            );
        }
        // `RESET` only holds the scene's own values.
        for (name, animation) in animations
            .into_iter()
            .filter(|(name, _)| !name.ends_with("RESET"))
        {
            let Some(animation) = library.resource(&animation)? else {
                continue;
            };
            let indices =
                (0..).take_while(|index| animation.get(&format!("tracks/{index}/path")).is_some());
            let tracks: Vec<Track> = indices
                .filter_map(|index| track(&animation, index, tree, root))
                .collect();
            for track in &tracks {
                self.by_node
                    .entry(track.node)
                    .or_default()
                    .push(self.all.len());
            }
            let loops = animation
                .get("loop_mode")
                .or(animation.get("loop"))
                .is_some_and(Value::is_true);
            self.all.push(Clip {
                name,
                length: animation
                    .get("length")
                    .and_then(Value::number)
                    .unwrap_or(1.0),
                loops,
                tracks,
            });
        }
        Ok(())
    }
}

/// Whether it is the `Facing` player of an export, which mirrors the sprite and its shapes together.
fn only_turns_round(player: &Node) -> bool {
    let marks = ["metadata/spritebounds", "__meta__"].map(|name| player.properties.get(name));
    marks
        .into_iter()
        .flatten()
        .any(|mark| mark.text.contains("\"facing\""))
}

/// `None` for a track that has no bearing on sprites or shapes.
fn track(animation: &Resource, index: usize, tree: &Tree, root: NodeId) -> Option<Track> {
    let field = |name: &str| animation.get(&format!("tracks/{index}/{name}"));
    let path = field("path")?.string();
    let (node, property) = path.split_once(':')?;
    let main_property = property.split(':').next()?;
    let matters =
        PICTURE_PROPERTIES.contains(&main_property) || PLACE_PROPERTIES.contains(&main_property);
    if !matters
        || field("type")?.string() != "value"
        || !field("enabled").is_none_or(Value::is_true)
    {
        return None;
    }
    let keys = field("keys")?;
    let times = parser::numbers(&keys.member("times")?.text)?;
    let mut timed: Vec<(f64, Value)> = times
        .into_iter()
        .zip(keys.member("values")?.items()?)
        .collect();
    timed.order_by(|(a, _), (b, _)| a.total_cmp(b));
    let is_continuous = !keys.member("update").is_some_and(|update| update.is_true());
    let track = Track {
        node: tree.find(root, node)?,
        property: property.into(),
        glides: is_continuous && field("interp").is_none_or(Value::is_true),
        keys: timed.into(),
    };
    (!track.keys.is_empty()).then_some(track)
}
