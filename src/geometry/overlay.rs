//! The union of outlines that may overlap.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::Point;

/// Clockwise outlines and anticlockwise holes, from `parts` that are each an outline and its holes.
/// Their rings may overlap, twist or run either way.
pub(crate) fn union(parts: &[Vec<Vec<Point>>]) -> Vec<Vec<Point>> {
    // Within one part, a ring inside another is a hole whichever way it runs. Between parts,
    // overlaps must add up. So each part is first wound properly by itself.
    let mut wound = Vec::new();
    for rings in parts {
        let contours: Vec<Vec<[f64; 2]>> = rings.iter().map(|points| convert(points)).collect();
        wound.extend(contours.simplify_shape(FillRule::EvenOdd));
    }
    let merged = wound.simplify_shape(FillRule::NonZero);
    merged
        .iter()
        .flatten()
        .map(|contour| convert(contour))
        .collect()
}

fn convert<A: Copy, B: From<A>>(points: &[A]) -> Vec<B> {
    points.iter().copied().map(B::from).collect()
}
