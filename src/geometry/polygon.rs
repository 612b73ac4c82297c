//! Convex and concave polygons.

use serde::Serialize;

use super::{Point, pieces, ring};

/// A convex polygon.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Convex {
    /// Its corners, clockwise on screen.
    pub points: Vec<Point>,
}

impl Convex {
    /// The same area as pieces of at most 8 corners.
    pub(crate) fn pieces(&self) -> Vec<Vec<Point>> {
        if self.points.len() <= pieces::MAX_CORNERS {
            vec![self.points.clone()]
        } else {
            pieces::split(std::slice::from_ref(&self.points), pieces::MIN_THICKNESS)
        }
    }
}

/// One island of a [`Polygon`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outline {
    /// The outer ring, clockwise on screen.
    pub points: Vec<Point>,
    /// The holes, anticlockwise on screen.
    pub holes: Vec<Vec<Point>>,
}

impl Outline {
    /// The outer ring, then the holes.
    pub(crate) fn rings(&self) -> impl Iterator<Item = &Vec<Point>> {
        std::iter::once(&self.points).chain(&self.holes)
    }
}

/// A polygon that may be concave and have holes and islands. Its rings are simple and never meet.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Polygon {
    /// The islands.
    pub outlines: Vec<Outline>,
    /// Convex pieces of at most 8 corners that cover the polygon exactly, clockwise on screen.
    pub pieces: Vec<Vec<Point>>,
}

impl Polygon {
    /// From rings that are simple and apart, outlines clockwise and holes anticlockwise.
    pub(crate) fn from_rings(rings: Vec<Vec<Point>>, min_thickness: f64) -> Self {
        let pieces = pieces::split(&rings, min_thickness);
        Self::with_pieces(rings, pieces)
    }

    /// As [`Polygon::from_rings`], for rings whose pieces are known.
    pub(crate) fn with_pieces(rings: Vec<Vec<Point>>, pieces: Vec<Vec<Point>>) -> Self {
        let (mut outer, holes): (Vec<_>, Vec<_>) = rings
            .into_iter()
            .partition(|points| ring::area(points) > 0.0);
        outer.sort_by(|a, b| ring::area(b).total_cmp(&ring::area(a)));
        let mut outlines: Vec<Outline> = outer
            .into_iter()
            .map(|points| Outline {
                points,
                holes: Vec::new(),
            })
            .collect();
        for hole in holes {
            // Islands may lie within holes, so a hole belongs to the smallest outline around it.
            let is_around = |outline: &&mut Outline| ring::contains(&outline.points, hole[0]);
            if let Some(smallest) = outlines.iter_mut().rfind(is_around) {
                smallest.holes.push(hole);
            }
        }
        Self { outlines, pieces }
    }

    pub(crate) fn rings(&self) -> impl Iterator<Item = &Vec<Point>> {
        self.outlines.iter().flat_map(Outline::rings)
    }

    /// How many pieces are under 1 px thick. Physics engines may weld such a piece away.
    pub fn slivers(&self) -> usize {
        self.pieces
            .iter()
            .filter(|piece| pieces::is_sliver(piece, pieces::MIN_THICKNESS))
            .count()
    }
}
