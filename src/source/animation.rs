//! Frames that play in turn.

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
    pub(super) fn is_ping_pong(self) -> bool {
        matches!(self, Self::PingPong | Self::PingPongReverse)
    }
}

/// Frames that play in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Animation {
    /// Unique within its [`Source`](super::Source).
    pub name: String,
    /// Indices into its source's frames.
    pub frames: Vec<usize>,
    pub(crate) direction: Direction,
}

impl Animation {
    /// One that plays forward.
    pub(super) fn new(name: impl Into<String>, frames: impl IntoIterator<Item = usize>) -> Self {
        Self {
            name: name.into(),
            frames: frames.into_iter().collect(),
            direction: Direction::Forward,
        }
    }

    /// The frames of one loop, in the order in which they show.
    pub(crate) fn playback(&self) -> Vec<usize> {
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
        order
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ping_pong_shows_each_end_once() {
        let played = |direction| {
            Animation {
                direction,
                ..Animation::new("a", 0..4)
            }
            .playback()
        };
        assert_eq!(played(Direction::PingPong), [0, 1, 2, 3, 2, 1]);
        assert_eq!(played(Direction::PingPongReverse), [3, 2, 1, 0, 1, 2]);
    }
}
