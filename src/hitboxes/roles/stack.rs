//! Frames laid over each other, with their origins together.

use crate::geometry::{Point, Shape};
use crate::mask::Mask;
use crate::sorting::Sorting;
use crate::source::Frame;

/// In px. Origins that lie farther apart than this are a mistake, and would need a huge canvas.
const MAX_SHIFT: f64 = 4096.0;
/// If the frames share less than this part of a frame's pixels, they show no one pose.
const MIN_SHARED: f64 = 0.35;

pub(crate) struct Stack {
    /// On one canvas, each moved by whole px, and so perhaps a fraction short.
    pub(crate) masks: Vec<Mask>,
    /// How far each frame should have moved, exactly.
    shifts: Vec<Point>,
}

impl Stack {
    /// `origin_of` is in fractions of a frame's canvas.
    pub(crate) fn new<'a>(
        frames: impl IntoIterator<Item = &'a Frame>,
        origin_of: impl Fn(&Frame) -> Point,
    ) -> Self {
        let frames: Vec<&Frame> = frames.into_iter().collect();
        let origins: Vec<Point> = frames
            .iter()
            .map(|frame| origin_of(frame).scaled(Point::of_size(frame.mask.size())))
            .collect();
        let farthest = |a: Point, b: Point| Point::new(a.x.max(b.x), a.y.max(b.y));
        let common = origins.iter().copied().reduce(farthest).unwrap_or_default();
        let shift = |&origin: &Point| {
            Some(common - origin)
                .filter(|shift| shift.length() <= MAX_SHIFT)
                .unwrap_or_default()
        };
        let shifts: Vec<Point> = origins.iter().map(shift).collect();

        // A px to spare lets a mask be nudged right and down.
        let ends = frames
            .iter()
            .zip(&shifts)
            .map(|(frame, &shift)| Point::of_size(frame.mask.size()) + shift);
        let end = ends.reduce(farthest).unwrap_or_default();
        let size = (end.x as u32 + 2, end.y as u32 + 2);
        let place = |(frame, shift): (&&Frame, &Point)| {
            frame
                .mask
                .clone()
                .on_canvas(size, shift.x as u32, shift.y as u32)
        };
        Self {
            masks: frames.iter().zip(&shifts).map(place).collect(),
            shifts,
        }
    }

    /// With every frame left where it is.
    pub(crate) fn apart<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> Self {
        let masks: Vec<Mask> = frames.into_iter().map(|frame| frame.mask.clone()).collect();
        Self {
            shifts: vec![Point::default(); masks.len()],
            masks,
        }
    }

    /// A shape that was fitted on the common canvas, for the frame at `index`.
    pub(crate) fn on_own_canvas(&self, shape: Shape, index: usize) -> Shape {
        shape.moved(-self.shifts[index])
    }

    /// The x of a frame's pivot, or else of the middle of its canvas.
    pub(crate) fn middle_of(&self, frame: &Frame) -> f64 {
        let share = frame.pivot.map_or(0.5, |pivot| pivot.x);
        self.shifts[frame.index].x + share * f64::from(frame.mask.size().0)
    }

    /// Every pixel that any of `masks` covers, even in part, where they truly lie.
    pub(crate) fn union_of(&self, masks: &[Mask]) -> Mask {
        let union = Mask::union(masks);
        let dx = u32::from(self.shifts.iter().any(|shift| shift.x.fract() != 0.0));
        let dy = u32::from(self.shifts.iter().any(|shift| shift.y.fract() != 0.0));
        if dx + dy == 0 {
            return union;
        }
        let nudges = [[0, 0], [dx, 0], [0, dy], [dx, dy]];
        Mask::union(&nudges.map(|[x, y]| union.clone().on_canvas(union.size(), x, y)))
    }
}

/// The pose that `masks` mostly show: the pixels that are solid in at least half of them. Where
/// they share too little for that, it is the one of middling size.
pub(crate) fn typical(masks: &[Mask]) -> Mask {
    let mut solid: Vec<Mask> = masks
        .iter()
        .filter(|mask| !mask.is_empty())
        .cloned()
        .collect();
    solid.order_by_key(Mask::count);
    let shared = Mask::shared_by(&solid, solid.len().div_ceil(2));
    match solid.get(solid.len() / 2) {
        Some(middling) if (shared.count() as f64) < MIN_SHARED * middling.count() as f64 => {
            middling.clone()
        }
        _ => shared,
    }
}

/// The pixels that are solid in all of `masks`, with their holes filled. If the sprite moves too
/// much for that to leave most of it, it is the typical pose.
pub(crate) fn steadiest(masks: &[Mask]) -> Mask {
    /// The share of the typical pose that must be left.
    const MIN_LEFT: f64 = 0.6;

    let solid: Vec<Mask> = masks
        .iter()
        .filter(|mask| !mask.is_empty())
        .map(Mask::with_holes_filled)
        .collect();
    let typical = typical(&solid);
    let in_all = Mask::shared_by(&solid, solid.len());
    if in_all.count() as f64 >= MIN_LEFT * typical.count() as f64 {
        in_all
    } else {
        typical
    }
}
