//! Checks shapes that somebody typed, and puts right what has only one meaning.
//!
//! A ring may run either way, a hull may have been dented, a rotated box pulled out of square, and
//! a polygon's pieces left behind by its outline. Each becomes the sound shape of the same area.
//! Rings are checked edge against edge, in time that grows with the square of their corners.

use crate::error::{Error, Result};
use crate::geometry::overlay::union;
use crate::geometry::tolerance::{ROUNDING, TOUCH};
use crate::geometry::{Capsule, Circle, Outline, Point, Polygon, Rect, Shape, pieces, ring};
use crate::limits::{MAX_COORDINATE, MAX_CORNERS};

/// In px. Corners that agree this closely were meant to be the same.
const SAME_PLACE: f64 = 1e-4;

impl Polygon {
    /// Whether its two copies differ, so that one of them was edited alone.
    pub(crate) fn has_stale_pieces(&self) -> bool {
        !self.outlines.is_empty() && !self.pieces.is_empty() && !pieces_fill_outlines(self)
    }
}

/// The lengths that must be above 0, with what a message calls them.
fn dimensions(shape: &Shape) -> Vec<(&'static str, f64)> {
    match *shape {
        Shape::Rect(Rect { w, h, .. }) => vec![("rect's width", w), ("rect's height", h)],
        Shape::Circle(Circle { r, .. }) => vec![("circle's radius", r)],
        Shape::Capsule(Capsule { r, .. }) => vec![("capsule's radius", r)],
        _ => Vec::new(),
    }
}

fn not_positive(name: &str, value: f64) -> Error {
    Error::invalid(format!("its {name} is {value}")).with_fix("make it more than 0")
}

pub(in crate::geometry) fn validated(shape: &Shape) -> Result<Shape> {
    check_coordinates(shape)?;
    if let Some((name, value)) = dimensions(shape)
        .into_iter()
        .find(|&(_, value)| value <= 0.0)
    {
        return Err(not_positive(name, value));
    }
    match shape {
        Shape::Rect(_) | Shape::Circle(_) | Shape::Capsule(_) => Ok(shape.clone()),
        Shape::Obb(convex) | Shape::Hull(convex) => {
            let points = clockwise(&convex.points)?;
            check_apart(std::slice::from_ref(&points))?;
            Ok(if matches!(shape, Shape::Obb(_)) && is_rectangle(&points) {
                Shape::turned_box(points)
            } else if is_convex(&points) {
                Shape::ring(points)
            } else {
                Shape::Polygon(Polygon::from_rings(vec![points], pieces::MIN_THICKNESS))
            })
        }
        Shape::Polygon(polygon) => validated_polygon(polygon).map(Shape::Polygon),
    }
}

pub(crate) fn check_coordinates(shape: &Shape) -> Result<()> {
    let mut points: Vec<Point> = Vec::new();
    if let Shape::Polygon(polygon) = shape {
        points.extend(polygon.rings().flatten());
    }
    for part in shape.parts() {
        points.push(Point::new(part.radius, 0.0));
        points.extend(part.core);
    }
    check_reach(&points)
}

pub(in crate::geometry) fn check_reach(points: &[Point]) -> Result<()> {
    // NaN fails this test too.
    let is_near =
        |point: &Point| point.x.abs() <= MAX_COORDINATE && point.y.abs() <= MAX_COORDINATE;
    if points.iter().all(is_near) {
        return Ok(());
    }
    let cause = format!("its hitbox reaches past the limit of ±{MAX_COORDINATE} px");
    Err(Error::limit(cause).with_fix("correct its numbers"))
}

fn validated_polygon(polygon: &Polygon) -> Result<Polygon> {
    // Without outlines, each piece is an island of its own.
    let as_outline = |piece: &Vec<Point>| Outline {
        points: piece.clone(),
        holes: Vec::new(),
    };
    let outlines = match &polygon.outlines[..] {
        [] => polygon.pieces.iter().map(as_outline).collect(),
        outlines => outlines.to_vec(),
    };
    if outlines.is_empty() {
        return Err(too_few_corners());
    }
    check_corner_count(outlines.iter().flat_map(Outline::rings).map(Vec::len).sum())?;
    let islands: Vec<Vec<Vec<Point>>> = outlines.iter().map(island).collect::<Result<_>>()?;

    let has_sound_pieces = pieces_fill_outlines(polygon)
        && polygon
            .pieces
            .iter()
            .all(|piece| piece.len() <= pieces::MAX_CORNERS && is_convex(piece));
    let pieces = if has_sound_pieces {
        polygon.pieces.clone()
    } else {
        let split = |rings: &Vec<Vec<Point>>| pieces::split(rings, pieces::MIN_THICKNESS);
        islands.iter().flat_map(split).collect()
    };
    let rings = if are_separate(&islands) {
        islands.concat()
    } else {
        union(&islands)
    };
    Ok(Polygon::with_pieces(rings, pieces))
}

/// A clockwise outer ring, and its holes anticlockwise.
fn island(outline: &Outline) -> Result<Vec<Vec<Point>>> {
    let mut rings = vec![clockwise(&outline.points)?];
    for hole in &outline.holes {
        let mut hole = clockwise(hole)?;
        hole.reverse();
        rings.push(hole);
    }
    check_apart(&rings)?;
    for (index, hole) in rings.iter().enumerate().skip(1) {
        let is_around = |other: usize| other != index && ring::contains(&rings[other], hole[0]);
        if !is_around(0) || (1..rings.len()).any(is_around) {
            return Err(Error::invalid("a hole lies outside its outline's area")
                .with_fix("move the hole inside, or remove it"));
        }
    }
    Ok(rings)
}

/// The ring's true corners, running clockwise.
fn clockwise(points: &[Point]) -> Result<Vec<Point>> {
    check_corner_count(points.len())?;
    let mut corners = ring::corners(points);
    if corners.len() < 3 {
        return Err(too_few_corners());
    }
    if ring::area(&corners) < 0.0 {
        corners.reverse();
    }
    Ok(corners)
}

fn too_few_corners() -> Error {
    Error::invalid("a ring has no area")
        .with_fix("give it 3 or more corners that are not in a line")
}

fn check_corner_count(corners: usize) -> Result<()> {
    if corners <= MAX_CORNERS as usize {
        return Ok(());
    }
    let cause = format!("a shape has {corners} corners, past the limit of {MAX_CORNERS}");
    Err(Error::limit(cause).with_fix("remove some"))
}

fn check_apart(rings: &[Vec<Point>]) -> Result<()> {
    let Some(Point { x, y }) = first_meeting(rings) else {
        return Ok(());
    };
    let place = [x, y]
        .map(|value| crate::format::number(value, 2))
        .join(",");
    Err(
        Error::invalid(format!("its outline crosses itself at {place}"))
            .with_fix("list the corners in order round the shape, so that no two edges meet"),
    )
}

/// Where two edges cross or touch, other than at the corner that joins them.
fn first_meeting(rings: &[Vec<Point>]) -> Option<Point> {
    let edges = || {
        rings.iter().enumerate().flat_map(|(ring_index, points)| {
            let numbered = ring::edges(points).enumerate();
            numbered.map(move |(index, edge)| (ring_index, index, edge))
        })
    };
    for (our_ring, our_index, (a, b)) in edges() {
        let next_index = (our_index + 1) % rings[our_ring].len();
        for (their_ring, their_index, (c, d)) in edges() {
            if ring::segments_cross(a, b, c, d)
                && let Some(crossing) = ring::lines_meet(a, b - a, c, d - c)
            {
                return Some(crossing);
            }
            let is_own_corner =
                our_ring == their_ring && [our_index, next_index].contains(&their_index);
            if !is_own_corner && c.distance_to_segment(a, b) < ROUNDING {
                return Some(c);
            }
        }
    }
    None
}

/// Whether no island touches another or lies on one.
fn are_separate(islands: &[Vec<Vec<Point>>]) -> bool {
    let lies_on_another = |(index, rings): (usize, &Vec<Vec<Point>>)| {
        (0..islands.len())
            .any(|other| other != index && ring::enclose(&islands[other], rings[0][0]))
    };
    first_meeting(&islands.concat()).is_none() && !islands.iter().enumerate().any(lies_on_another)
}

fn is_convex(points: &[Point]) -> bool {
    let turns_clockwise = |index: usize| {
        let [before, at, after] = ring::around(points, index);
        ring::bulge(before, at, after) > -TOUCH
    };
    ring::area(points) > 0.0 && (0..points.len()).all(turns_clockwise)
}

/// A rectangle's diagonals are equally long, and halve each other.
fn is_rectangle(points: &[Point]) -> bool {
    let &[a, b, c, d] = points else { return false };
    let is_parallelogram = (a.midpoint(c) - b.midpoint(d)).length() < SAME_PLACE;
    is_parallelogram && ((c - a).length() - (d - b).length()).abs() < SAME_PLACE
}

/// Pieces are cut from corner to corner, so those that belong to some outlines have the same area
/// and no corners of their own.
fn pieces_fill_outlines(polygon: &Polygon) -> bool {
    let size = |points: &Vec<Point>| ring::area(points).abs();
    let net_area =
        |outline: &Outline| size(&outline.points) - outline.holes.iter().map(size).sum::<f64>();
    let of_outlines: f64 = polygon.outlines.iter().map(net_area).sum();
    let of_pieces: f64 = polygon.pieces.iter().map(size).sum();

    let corners: Vec<&Point> = polygon
        .rings()
        .flatten()
        .take(MAX_CORNERS as usize)
        .collect();
    let is_corner = |point: &Point| {
        corners
            .iter()
            .any(|&&corner| (corner - *point).length() < SAME_PLACE)
    };
    (of_outlines - of_pieces).abs() < SAME_PLACE && polygon.pieces.iter().flatten().all(is_corner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FitOptions, Mask, ShapeKind};

    fn hull(corners: &[[i32; 2]]) -> Shape {
        let points = corners.iter().map(|corner| corner.map(f64::from).into());
        Shape::ring(points.collect())
    }

    #[test]
    fn fitted_shapes_come_through_unchanged() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..30 {
            let cells: Vec<bool> = (0..36).map(|cell| cell == 14 || rng.bool()).collect();
            let mask = Mask::from_fn(24, 24, |x, y| cells[(y / 4 * 6 + x / 4) as usize]);
            for &kind in ShapeKind::ALL {
                let fitted = mask.fit(kind, &FitOptions::default()).unwrap();
                assert_eq!(validated(&fitted).unwrap(), fitted);
            }
        }
    }

    #[test]
    fn a_dented_hull_that_runs_backwards_is_a_polygon() {
        let dart = validated(&hull(&[[0, 0], [0, 8], [8, 8], [2, 6]])).unwrap();
        assert_eq!((dart.kind(), dart.area()), (ShapeKind::Polygon, 16.0));
        assert_eq!(dart.parts().len(), 2);
    }

    #[test]
    fn a_bow_tie_and_a_star_are_refused() {
        let error = validated(&hull(&[[0, 0], [8, 8], [8, 0], [0, 8]])).unwrap_err();
        assert!(
            error
                .message()
                .starts_with("its outline crosses itself at 4,4")
        );
        assert!(validated(&hull(&[[5, 0], [8, 9], [0, 3], [10, 3], [2, 9]])).is_err());
    }
}
