//! Frames laid over each other, with their origins together.

use std::collections::HashMap;

use crate::geometry::{Point, Shape};
use crate::mask::Mask;
use crate::sorting::{Sorting, middle};
use crate::source::Frame;

/// In px. Origins that lie farther apart than this are a mistake, and would need a huge canvas.
const MAX_SHIFT: f64 = 4096.0;
/// If the frames share less than this part of a frame's pixels, they show no one pose.
const MIN_SHARED: f64 = 0.35;

/// Painted art has many shades, so colours are compared by these bits alone.
const COLOR_BITS: u8 = 0xf0;

pub(crate) type Color = [u8; 3];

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

    /// The rough colour of `frame`, which has this `index`, at a pixel of the common canvas that it covers.
    pub(crate) fn color_at(&self, frame: &Frame, index: usize, x: u32, y: u32) -> Color {
        let shift = self.shifts[index];
        let [red, green, blue, _] = frame.color_at(
            x.saturating_sub(shift.x as u32),
            y.saturating_sub(shift.y as u32),
        );
        [red, green, blue].map(|channel| channel & COLOR_BITS)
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

/// An origin for each frame, as fractions of its canvas, by which frames of different sizes meet. It is
/// the centre, unless there is a frame at `rest`: then that has its centre, and the others stand on its ground.
pub(crate) fn pivots_by_feet(frames: &[Frame], rest: Option<&Frame>) -> Vec<Point> {
    let feet_of = |frame: &Frame| frame.visible().rect().map(|art| f64::from(art.bottom()));
    let Some((rest, ground)) = rest.and_then(|rest| Some((rest, feet_of(rest)?))) else {
        return vec![Point::new(0.5, 0.5); frames.len()];
    };
    let mut feet_by_height: HashMap<u32, Vec<f64>> = HashMap::new();
    for frame in frames {
        feet_by_height
            .entry(frame.mask.size().1)
            .or_default()
            .extend(feet_of(frame));
    }
    let rest_height = f64::from(rest.mask.size().1);
    let pivot_y = |(height, feet): (u32, Vec<f64>)| {
        // A canvas has mostly grown upwards, or evenly. Some of its frames may be in the air.
        let growth = f64::from(height) - rest_height;
        let standing = |drop: &f64| {
            feet.iter()
                .filter(|&y| (y - drop - ground).abs() <= 1.0)
                .count()
        };
        let usual = [growth / 2.0, growth].into_iter().max_by_key(standing);
        let usual = usual.filter(|drop| growth == 0.0 || standing(drop) > 0);
        let drop = usual.or(middle(feet).map(|y| y - ground)).unwrap_or(growth);
        let share = (rest_height / 2.0 + drop) / f64::from(height.max(1));
        (height, share)
    };
    let by_height: HashMap<u32, f64> = feet_by_height.into_iter().map(pivot_y).collect();
    frames
        .iter()
        .map(|frame| Point::new(0.5, by_height[&frame.mask.size().1]))
        .collect()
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
