//! Frames that play in turn.

use std::num::NonZeroU32;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A ping-pong that plays a set number of times is spelt out step by step, up to this many steps.
/// One that is longer is as good as endless.
const MAX_SPELT_OUT_STEPS: usize = 10_000;

/// One showing of a frame. A frame may show several times in a pass, each for its own time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// An index into its source's frames.
    pub frame: usize,
    /// In milliseconds.
    pub duration: f64,
}

impl Step {
    /// Each with its frame's new index. A frame without one is left out.
    pub(crate) fn renumbered(
        steps: &[Self],
        new_index: &dyn Fn(usize) -> Option<usize>,
    ) -> Vec<Self> {
        let renumbered = |step: &Self| new_index(step.frame).map(|frame| Self { frame, ..*step });
        steps.iter().filter_map(renumbered).collect()
    }
}

/// The order in which an animation's frames play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Direction {
    #[default]
    Forward,
    Reverse,
    /// Forward and then back, without showing either end twice.
    PingPong,
    /// Back and then forward.
    PingPongReverse,
}

impl Direction {
    /// From the name that Aseprite's JSON gives it.
    pub(crate) fn named(name: &str) -> Self {
        match (name.starts_with("pingpong"), name.ends_with("reverse")) {
            (false, false) => Self::Forward,
            (false, true) => Self::Reverse,
            (true, false) => Self::PingPong,
            (true, true) => Self::PingPongReverse,
        }
    }

    pub(crate) fn is_ping_pong(self) -> bool {
        matches!(self, Self::PingPong | Self::PingPongReverse)
    }
}

/// Frames that play in turn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// Unique within its [`Source`](super::Source).
    pub name: String,
    /// Indices into its source's frames. [`Source::steps_of`](super::Source::steps_of) gives the
    /// order in which they play.
    pub frames: Vec<usize>,
    /// How many passes it makes, or `None` if it loops for ever.
    pub repeat: Option<NonZeroU32>,
    pub(crate) direction: Direction,
    /// How many steps a ping-pong makes before it stops, if it does.
    step_count: Option<usize>,
    /// Each step's own time in milliseconds. Empty if the steps take their frames' durations.
    pub(crate) durations: Vec<f64>,
    /// The frame of each step, if a file spells them out. Otherwise it is empty.
    order: Vec<usize>,
}

impl Animation {
    /// One that plays forward.
    pub(crate) fn new(name: impl Into<String>, frames: impl IntoIterator<Item = usize>) -> Self {
        Self {
            name: name.into(),
            frames: frames.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Sets how it plays. `plays` is 0 for ever. As in Aseprite, each leg of a ping-pong is a play.
    pub(crate) fn playing(mut self, direction: Direction, plays: u32) -> Self {
        self.direction = direction;
        self.repeat = NonZeroU32::new(plays);
        if direction.is_ping_pong() && plays > 0 && self.frames.len() > 1 {
            let steps_after_first = (self.frames.len() - 1).saturating_mul(plays as usize);
            let ends = steps_after_first < MAX_SPELT_OUT_STEPS;
            self.step_count = ends.then(|| steps_after_first + 1);
            self.repeat = ends.then_some(NonZeroU32::MIN);
        }
        self
    }

    /// One whose frames are those of its `steps`, each once.
    pub(crate) fn of_steps(name: String, steps: &[Step], repeat: Option<NonZeroU32>) -> Self {
        let frames = steps.iter().map(|step| step.frame).unique();
        Self::new(name, frames).with_steps(steps, repeat)
    }

    /// One that plays `steps`, with each frame at the place that `place` gives it. A frame without
    /// a place is left out, and so is an animation without any.
    pub(crate) fn placed(
        name: &str,
        frames: &[usize],
        steps: &[Step],
        repeat: Option<NonZeroU32>,
        place: &dyn Fn(usize) -> Option<usize>,
    ) -> Option<Self> {
        let steps = Step::renumbered(steps, place);
        let animation = Self::new(name, frames.iter().copied().filter_map(place));
        let has_frames = !steps.is_empty() && !animation.frames.is_empty();
        has_frames.then(|| animation.with_steps(&steps, repeat))
    }

    /// Makes it play just these `steps` in each pass.
    pub(crate) fn with_steps(self, steps: &[Step], repeat: Option<NonZeroU32>) -> Self {
        Self {
            order: steps.iter().map(|step| step.frame).collect(),
            durations: steps.iter().map(|step| step.duration).collect(),
            repeat,
            ..self
        }
    }

    /// The frames of one pass, in the order in which they show.
    pub(crate) fn playback(&self) -> Vec<usize> {
        if !self.order.is_empty() {
            return self.order.clone();
        }
        let mut order = self.frames.clone();
        if matches!(
            self.direction,
            Direction::Reverse | Direction::PingPongReverse
        ) {
            order.reverse();
        }
        if self.direction.is_ping_pong()
            && let [_, between_the_ends @ .., _] = &order[..]
        {
            let way_back: Vec<usize> = between_the_ends.iter().rev().copied().collect();
            order.extend(way_back);
        }
        match self.step_count {
            Some(count) => order.into_iter().cycle().take(count).collect(),
            None => order,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ping_pong_shows_each_end_once() {
        let played = |direction| Animation::new("a", 0..4).playing(direction, 0).playback();
        assert_eq!(played(Direction::PingPong), [0, 1, 2, 3, 2, 1]);
        assert_eq!(played(Direction::PingPongReverse), [3, 2, 1, 0, 1, 2]);
    }
}
