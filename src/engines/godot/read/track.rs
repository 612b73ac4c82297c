//! One track of an animation, and the value that it gives its property at a time.

use std::sync::Arc;

use itertools::Itertools;

use super::tree::NodeId;
use super::value::Value;
use crate::engines::godot::format::parser;
use crate::sorting::Sorting;

/// In seconds. Keys this near to each other are meant to be at one moment.
pub(super) const SAME_TIME: f64 = 1e-3;
/// A track that counts through more frames than this between two keys is sampled only at the keys.
const MAX_COUNTED_FRAMES: f64 = 1000.0;
/// The properties that choose what a sprite shows.
pub(super) const PICTURE_PROPERTIES: [&str; 8] = [
    "frame",
    "frame_coords",
    "texture",
    "region_rect",
    "region_enabled",
    "animation",
    "hframes",
    "vframes",
];

/// How a value gets from one key to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    /// It is set at each key, and only then.
    Jumps,
    /// It always has the last key's value.
    Holds,
    Linear,
    Bezier,
    /// Only its values at the keys are known.
    Unknown,
}

#[derive(Clone)]
pub(super) struct Key {
    /// In seconds.
    pub(super) time: f64,
    pub(super) value: Value,
    /// Godot's easing of the way to the next key. 1 is even.
    pub(super) easing: f64,
    /// Of a bezier key: the time and the value of each handle, from the key.
    pub(super) handles: [f64; 4],
}

impl Key {
    pub(super) fn new(time: f64, value: Value) -> Self {
        Self {
            time,
            value,
            easing: 1.0,
            handles: [0.0; 4],
        }
    }
}

#[derive(Clone)]
pub(crate) struct Track {
    pub(crate) node: NodeId,
    /// Such as `frame`, `position:x` or `shape:size`.
    pub(super) property: String,
    /// In the order of their times. There is at least one.
    keys: Arc<[Key]>,
    motion: Motion,
}

impl Track {
    /// `None` if it has no keys. `period` is the length of an animation whose last key leads to its first.
    pub(super) fn new(
        node: NodeId,
        property: &str,
        mut keys: Vec<Key>,
        motion: Motion,
        period: Option<f64>,
    ) -> Option<Self> {
        keys.order_by(|a, b| a.time.total_cmp(&b.time));
        let (mut first, mut last) = (keys.first()?.clone(), keys.last()?.clone());
        if let Some(period) = period.filter(|_| !matches!(motion, Motion::Jumps | Motion::Bezier)) {
            last.time -= period;
            first.time += period;
            keys = [vec![last], keys, vec![first]].concat();
        }
        Some(Self {
            node,
            property: property.into(),
            keys: keys.into(),
            motion,
        })
    }

    /// The property without its parts.
    pub(super) fn main_property(&self) -> &str {
        self.property.split(':').next().unwrap_or_default()
    }

    /// Whether `other` sets the same thing, or a part of it, under another name.
    pub(super) fn is_alias_of(&self, other: &Self) -> bool {
        let rest = other
            .property
            .strip_prefix(&self.property)
            .unwrap_or_default();
        let is_alias = rest.starts_with(':') || rest.starts_with("_coords") || rest == "_degrees";
        self.node == other.node && is_alias
    }

    pub(crate) fn picks_picture(&self) -> bool {
        PICTURE_PROPERTIES.contains(&self.main_property())
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &Value> {
        self.keys.iter().map(|key| &key.value)
    }

    /// `None` while the property is as the scene has it. Fails where the way between two keys is not known.
    pub(super) fn value_at(&self, time: f64) -> Result<Option<Value>, String> {
        let reached = self
            .keys
            .partition_point(|key| key.time <= time + SAME_TIME);
        let Some(from) = self.keys[..reached].last() else {
            // Until its first key a property is as the scene has it, but no other picture is meant.
            return Ok((self.motion != Motion::Jumps || self.picks_picture())
                .then(|| self.keys[0].value.clone()));
        };
        let is_moving = |to: &&Key| match self.motion {
            _ if time - from.time < SAME_TIME => false,
            Motion::Jumps | Motion::Holds => false,
            Motion::Linear => from.value.text != to.value.text,
            Motion::Bezier | Motion::Unknown => {
                self.values().any(|value| value.text != from.value.text)
                    || from.handles[3] != 0.0
                    || to.handles[1] != 0.0
            }
        };
        let Some(to) = self.keys.get(reached).filter(is_moving) else {
            return Ok(Some(from.value.clone()));
        };
        let numbers = |key: &Key| {
            parser::numbers(&key.value.text)
                .filter(|_| !key.value.text.contains("Resource") && !key.value.text.contains('"'))
        };
        let pairs = numbers(from)
            .zip(numbers(to))
            .filter(|(a, b)| a.len() == b.len() && self.motion != Motion::Unknown);
        let (starts, ends) = pairs
            .ok_or_else(|| format!("blends its {} in a way that is not followed", self.property))?;
        let span = to.time - from.time;
        let share = ((time - from.time) / span).clamp(0.0, 1.0);
        let between = |(start, end): (f64, f64)| match self.motion {
            Motion::Bezier => {
                let times = [0.0, from.handles[2], span + to.handles[0], span];
                on_bezier(
                    times,
                    [start, start + from.handles[3], end + to.handles[1], end],
                    share * span,
                )
            }
            _ => start + (end - start) * eased(share, from.easing),
        };
        let numbers = starts.into_iter().zip(ends).map(between).join(",");
        Ok(Some(from.value.beside(&numbers)))
    }

    /// The times of its keys, and of each frame that it counts through between them.
    pub(super) fn times(&self) -> Vec<f64> {
        let mut times = Vec::from_iter(self.keys.iter().map(|key| key.time));
        let counts = self.motion == Motion::Linear && self.main_property().starts_with("frame");
        for (from, to) in self.keys.iter().tuple_windows().filter(|_| counts) {
            let [starts, ends] =
                [from, to].map(|key| parser::numbers(&key.value.text).unwrap_or_default());
            let spans = starts
                .iter()
                .zip(ends)
                .map(|(start, end)| (end - start).abs());
            let count = spans.fold(0.0, f64::max);
            if count <= MAX_COUNTED_FRAMES {
                let time_of =
                    |step: u32| from.time + (to.time - from.time) * f64::from(step) / count;
                times.extend((1..count as u32).map(time_of));
            }
        }
        times
    }
}

/// A positive easing slows the start or the end, a negative one both, and 0 holds the value.
fn eased(share: f64, easing: f64) -> f64 {
    match easing {
        0.0 => 0.0,
        1.0.. => share.powf(easing),
        0.0.. => 1.0 - (1.0 - share).powf(1.0 / easing),
        _ if share < 0.5 => (2.0 * share).powf(-easing) / 2.0,
        _ => 1.0 - (2.0 - 2.0 * share).powf(-easing) / 2.0,
    }
}

/// The value at `time` of the cubic curve that has these control points.
fn on_bezier(times: [f64; 4], values: [f64; 4], time: f64) -> f64 {
    const HALVINGS: usize = 30;
    let at = |[a, b, c, d]: [f64; 4], t: f64| {
        let rest = 1.0 - t;
        a * rest.powi(3) + 3.0 * b * rest * rest * t + 3.0 * c * rest * t * t + d * t.powi(3)
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(low, high);
        if at(times, middle) < time {
            low = middle;
        } else {
            high = middle;
        }
    }
    at(values, low)
}
