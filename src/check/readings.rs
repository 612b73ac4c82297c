//! A stored hitbox as outlines to audit, whatever state it is in.

use crate::geometry::{Compound, Point, Shape};

/// Chords to a full turn when a curve is audited: within 0.002 px at a radius of 100.
const CURVE_STEPS: usize = 512;

/// An outline and its holes.
pub(crate) type Part = Vec<Vec<Point>>;

/// The area as parts to unite. A polygon is stored twice, as outlines and as pieces, and either
/// copy may have been edited. So it has two readings.
pub(super) fn readings(hitbox: &Compound) -> Vec<Vec<Part>> {
    let mut by_outlines = Vec::new();
    let mut by_pieces = Vec::new();
    for shape in hitbox.shapes() {
        let (outlines, pieces): (Vec<Part>, Vec<Part>) = match shape {
            Shape::Polygon(polygon) => (
                polygon
                    .outlines
                    .iter()
                    .map(|outline| outline.rings().cloned().collect())
                    .collect(),
                polygon
                    .pieces
                    .iter()
                    .map(|piece| vec![piece.clone()])
                    .collect(),
            ),
            _ => (vec![shape.rings(CURVE_STEPS)], Vec::new()),
        };
        by_outlines.extend_from_slice(if outlines.is_empty() {
            &pieces
        } else {
            &outlines
        });
        by_pieces.extend_from_slice(if pieces.is_empty() {
            &outlines
        } else {
            &pieces
        });
    }
    let mut readings = vec![by_outlines, by_pieces];
    readings.dedup();
    readings
}
