//! The area that several shapes have in common.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};

use super::{Point, Shape, convex, pieces, ring};

/// In px. An intersection can pinch to a point, and shrinking it by this much parts it there.
const INSET: f64 = 1.0 / 64.0;
/// In radians. A sharper corner is cut off when the outline is shrunk.
const MIN_MITER_ANGLE: f64 = 0.1;
/// Splitting takes time in the cube of the corners, so a more ragged island is left out.
const MAX_CORNERS: usize = 512;
/// Chords to a full turn, for a shape that is round.
const CURVE_STEPS: usize = 32;

/// Convex pieces that lie within every one of `shapes`, and fill all but a hair of that area.
pub(crate) fn common_pieces(shapes: &[&Shape]) -> Vec<Vec<Point>> {
    let contours = |shape: &Shape| -> Vec<Vec<[f64; 2]>> {
        let convert = |ring: Vec<Point>| ring.into_iter().map(Into::into).collect();
        shape.rings(CURVE_STEPS).into_iter().map(convert).collect()
    };
    let Some(first) = shapes.first() else {
        return Vec::new();
    };
    let mut islands = vec![contours(first)];
    for shape in shapes {
        islands = islands.overlay(&contours(shape), OverlayRule::Intersect, FillRule::EvenOdd);
    }
    if islands.is_empty() {
        return Vec::new();
    }

    let style = OutlineStyle::new(-INSET).line_join(LineJoin::Miter(MIN_MITER_ANGLE));
    let mut all = Vec::new();
    for island in islands.outline(&style) {
        let convert = |contour: Vec<[f64; 2]>| {
            ring::corners(&contour.into_iter().map(Point::from).collect::<Vec<_>>())
        };
        let rings: Vec<Vec<Point>> = island.into_iter().map(convert).collect();
        let has_area = rings.iter().all(|ring| ring.len() >= 3);
        if has_area && rings.concat().len() <= MAX_CORNERS {
            all.extend(pieces::split(&rings, pieces::MIN_THICKNESS));
        }
    }
    all.retain(|piece| convex::thickness(piece) > INSET / 4.0);
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FitOptions, Mask, ShapeKind};

    #[test]
    fn the_pieces_hold_what_all_the_shapes_hold_and_no_more() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..40 {
            let mut random_polygon = || {
                let blocks: Vec<bool> = (0..16).map(|_| rng.u8(..5) > 0).collect();
                let mask = Mask::from_fn(20, 20, |x, y| blocks[(y / 5 * 4 + x / 5) as usize]);
                mask.fit(ShapeKind::Polygon, &FitOptions::default())
                    .unwrap()
            };
            let shapes = [random_polygon(), random_polygon(), random_polygon()];
            let pieces = common_pieces(&shapes.each_ref());
            let rings = shapes.map(|shape| shape.rings(CURVE_STEPS));
            for _ in 0..500 {
                let point = Point::new(20.0 * rng.f64(), 20.0 * rng.f64());
                let mut edges = rings
                    .iter()
                    .flatten()
                    .flat_map(|points| ring::edges(points));
                if edges.any(|(a, b)| point.distance_to_segment(a, b) < 0.05) {
                    continue;
                }
                let holds = |rings: &Vec<Vec<Point>>| ring::enclose(rings, point);
                assert_eq!(
                    holds(&pieces),
                    rings.iter().all(holds),
                    "{point:?} {rings:?}"
                );
            }
        }
    }
}
