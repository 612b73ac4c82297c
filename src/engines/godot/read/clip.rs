//! One animation, and what it sets at each moment.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::iter::{repeat, zip};

use itertools::Itertools;

use super::pictures::FrameList;
use super::track::{Key, Motion, PICTURE_PROPERTIES, SAME_TIME, Track};
use super::tree::{NodeId, Tree};
use super::value::{Resource, Value};
use crate::engines::godot::format::parser;
use crate::sorting::Sorting;

/// With [`PICTURE_PROPERTIES`], all that is followed of what bears on where a shape lies on its art.
const PLACE_PROPERTIES: [&str; 18] = [
    "position",
    "rotation",
    "rotation_degrees",
    "scale",
    "skew",
    "offset",
    "centered",
    "flip_h",
    "flip_v",
    "visible",
    "shape",
    "polygon",
    "disabled",
    "shape:size",
    "shape:extents",
    "shape:radius",
    "shape:height",
    "shape:points",
];
/// Those of them whose `x` or `y` a track may set alone.
const PAIRS: [&str; 5] = ["position", "scale", "offset", "frame_coords", "shape:size"];
/// Other properties that start with one of these bear on it too.
const UNFOLLOWED_PROPERTIES: [&str; 10] = [
    "global_",
    "transform",
    "top_level",
    "sprite_frames",
    "frames",
    "texture:",
    "region_rect:",
    "shape:",
    "position:",
    "polygon:",
];
/// So may a method that starts with one of these.
const MOVING_METHODS: [&str; 10] = [
    "set",
    "call",
    "play",
    "translate",
    "rotate",
    "move_local",
    "apply_scale",
    "global_",
    "look_at",
    "reparent",
];

#[derive(Clone, Default)]
pub(crate) struct Clip {
    pub(crate) name: String,
    /// In seconds.
    pub(crate) length: f64,
    pub(crate) loops: bool,
    pub(crate) tracks: Vec<Track>,
    pub(super) player: NodeId,
    /// What else it does to which node, in words.
    pub(super) unfollowed: Vec<(NodeId, String)>,
    /// The players that it starts.
    pub(super) drives: Vec<NodeId>,
}

/// What some tracks have set, by node and property.
pub(crate) type Keyed = HashMap<NodeId, HashMap<String, Value>>;

impl Clip {
    /// One that sets nothing.
    pub(crate) fn still() -> Self {
        Self {
            loops: true,
            ..Self::default()
        }
    }

    /// What an `AnimatedSprite2D` does by itself. `any` is some value of its file.
    pub(crate) fn of_frames(list: &FrameList, sprite: NodeId, any: &Value) -> Self {
        let mut length = 0.0;
        let mut keys = Vec::new();
        for (index, (_, seconds)) in list.frames.iter().enumerate() {
            keys.push(Key::new(length, any.beside(&index.to_string())));
            length += seconds;
        }
        let name = Key::new(
            0.0,
            any.beside(&serde_json::Value::from(list.name.as_str()).to_string()),
        );
        let track = |(property, keys)| Track::new(sprite, property, keys, Motion::Jumps, None);
        Self {
            name: list.name.clone(),
            length,
            loops: list.loops,
            tracks: [("animation", vec![name]), ("frame", keys)]
                .into_iter()
                .filter_map(track)
                .collect(),
            ..Self::default()
        }
    }

    /// The names of the lists that it has an `AnimatedSprite2D` play.
    pub(super) fn lists_of(&self, sprite: NodeId) -> BTreeSet<String> {
        let values = self.tracks_of(sprite, "animation").flat_map(Track::values);
        values.map(Value::string).collect()
    }

    pub(super) fn tracks_of(&self, node: NodeId, property: &str) -> impl Iterator<Item = &Track> {
        let tracks = self.tracks.iter();
        tracks.filter(move |track| track.node == node && track.property == property)
    }

    /// Takes on those of `other`'s tracks that set something that it does not.
    pub(crate) fn fill_from(&mut self, other: Self) {
        for track in other.tracks {
            if self.tracks_of(track.node, &track.property).count() == 0 {
                self.length = self.length.max(other.length);
                self.tracks.push(track);
            }
        }
    }

    /// Each time at which something changes, with the seconds until the next.
    pub(crate) fn keyframes(&self) -> Vec<(f64, f64)> {
        let end = self.length + if self.loops { -SAME_TIME } else { SAME_TIME };
        let mut times = vec![0.0];
        for track in &self.tracks {
            // A shape that is switched off as the animation ends makes no step of its own.
            let is_step =
                |&time: &f64| track.property != "disabled" || time < self.length - SAME_TIME;
            times.extend(track.times().into_iter().filter(is_step));
        }
        times.retain(|&time| time == 0.0 || (0.0..=end).contains(&time));
        times.order_by(f64::total_cmp);
        times.dedup_by(|later, earlier| *later - *earlier < SAME_TIME);
        let ends = times.iter().skip(1).copied().chain([self.length]);
        times
            .iter()
            .zip(ends)
            .map(|(&time, end)| (time, (end - time).max(0.0)))
            .collect()
    }

    /// A value that is not known is left out. [`Clip::doubt`] tells of those.
    pub(crate) fn keyed_at(&self, time: f64) -> Keyed {
        let mut keyed = Keyed::new();
        for track in &self.tracks {
            let of_node = keyed.entry(track.node).or_default();
            if let Ok(Some(value)) = track.value_at(time) {
                of_node.insert(track.property.clone(), value);
            }
        }
        keyed
    }

    /// Why the values that it gives these nodes are not known at some step, if so.
    pub(super) fn doubt(&self, nodes: &HashSet<NodeId>) -> Option<String> {
        let mut tracks = self.tracks.iter().collect_vec();
        tracks.retain(|track| nodes.contains(&track.node));
        for (a, b) in tracks.iter().tuple_combinations() {
            // Which of them wins depends on the order in which Godot applies them.
            if a.is_alias_of(b) || b.is_alias_of(a) {
                return Some(format!("sets {} in two ways", b.main_property()));
            }
        }
        for (time, _) in self.keyframes() {
            if let Some(reason) = tracks.iter().find_map(|track| track.value_at(time).err()) {
                return Some(reason);
            }
            for (node, keyed) in self.keyed_at(time) {
                let number = |name: &str| keyed.get(name)?.number();
                if let Some((radius, height)) = number("shape:radius").zip(number("shape:height"))
                    && nodes.contains(&node)
                    && 2.0 * radius > height + SAME_TIME
                {
                    return Some("makes a capsule wider than it is high".into());
                }
            }
        }
        None
    }

    /// Adds the track at `index`, unless it has no bearing on sprites or shapes. Its path starts at `root`.
    pub(super) fn add_track(
        &mut self,
        animation: &Resource,
        index: usize,
        tree: &Tree,
        root: NodeId,
    ) -> Option<()> {
        const LINEAR_LOOP: f64 = 1.0;
        let field = |name: &str| animation.get(&format!("tracks/{index}/{name}"));
        let path = field("path")
            .filter(|_| field("enabled").is_none_or(Value::is_true))?
            .string();
        let (node, property) = path.split_once(':').unwrap_or((&path, ""));
        let node = tree.find(root, node)?;
        let (kind, keys) = (field("type")?.string(), field("keys")?);
        let whole = property
            .strip_suffix(":x")
            .or(property.strip_suffix(":y"))
            .filter(|whole| PAIRS.contains(whole));
        let whole = whole.unwrap_or(property);
        let is_followed = PICTURE_PROPERTIES.contains(&whole) || PLACE_PROPERTIES.contains(&whole);
        let values = || {
            keys.member("values")
                .map_or(Vec::new(), |list| list.items())
        };
        let numbers = |name: &str| {
            keys.member(name)
                .and_then(|list| parser::numbers(&list.text))
                .unwrap_or_default()
        };
        if tree[node].is_player() {
            self.drives
                .extend((kind != "value" || property.ends_with("_animation")).then_some(node));
            return None;
        }
        let starts_with_any =
            |name: &str, starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        if kind == "method" {
            for method in values().iter().filter_map(|call| call.member("method")) {
                let method = method.string();
                if starts_with_any(&method, &MOVING_METHODS) {
                    self.unfollowed.push((node, format!("calls {method}")));
                }
            }
            return None;
        }
        if !is_followed {
            if starts_with_any(property, &UNFOLLOWED_PROPERTIES) {
                self.unfollowed.push((node, format!("sets {property}")));
            }
            return None;
        }
        let is_trees = tree[self.player].class == "AnimationTree";
        let mut timed = Vec::new();
        let motion = if kind == "bezier" {
            let points = numbers("points");
            for (time, &[value, handles @ ..]) in zip(numbers("times"), points.as_chunks::<5>().0) {
                let key = Key::new(time, keys.beside(&value.to_string()));
                timed.push(Key { handles, ..key });
            }
            Motion::Bezier
        } else {
            let easings = numbers("transitions").into_iter().chain(repeat(1.0));
            for ((time, value), easing) in zip(numbers("times"), values()).zip(easings) {
                let key = Key::new(time, value);
                timed.push(Key { easing, ..key });
            }
            let update = numbers("update").pop().unwrap_or(0.0);
            // Godot 3 numbers a trigger 2, and a capture 3.
            let jumps = update == 1.0 || (update == 2.0 && animation.is_godot_3);
            match field("interp").and_then(Value::number).unwrap_or(1.0) {
                // A tree sets every property all the time.
                _ if jumps && is_trees => Motion::Holds,
                _ if jumps => Motion::Jumps,
                0.0 => Motion::Holds,
                1.0 => Motion::Linear,
                _ => Motion::Unknown,
            }
        };
        if is_trees
            && timed
                .first()
                .is_some_and(|key| key.time > SAME_TIME && key.value.text.contains("Resource"))
        {
            self.unfollowed
                .push((node, format!("starts without the {property}")));
        }
        timed.retain(|key| key.time <= self.length + SAME_TIME);
        let wraps = self.loops
            && animation
                .number("loop_mode")
                .is_none_or(|mode| mode == LINEAR_LOOP)
            && field("loop_wrap").is_none_or(Value::is_true);
        let period = wraps.then_some(self.length);
        self.tracks
            .push(Track::new(node, property, timed, motion, period)?);
        Some(())
    }
}
