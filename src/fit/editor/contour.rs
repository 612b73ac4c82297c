//! One ring of a polygon that is being edited, with its areas kept up to date.

use std::ops::{AddAssign, SubAssign};

use crate::fit::edge_integrator::EdgeIntegrator;
use crate::geometry::{Point, ring};

/// The two areas that an IoU comes from, or a change in them. A hole's are negative.
#[derive(Clone, Copy, Default)]
pub(super) struct Areas {
    /// The solid area inside the polygon.
    pub(super) solid: f64,
    /// The polygon's own area.
    pub(super) total: f64,
}

impl AddAssign for Areas {
    fn add_assign(&mut self, other: Self) {
        self.solid += other.solid;
        self.total += other.total;
    }
}

impl SubAssign for Areas {
    fn sub_assign(&mut self, other: Self) {
        self.solid -= other.solid;
        self.total -= other.total;
    }
}

/// An outline or a hole. Corners are named by index, and an index past the last wraps round.
#[derive(Clone)]
pub(super) struct Contour {
    pub(super) points: Vec<Point>,
    /// The solid area left of the edge that leaves each point.
    solid_left: Vec<f64>,
    pub(super) areas: Areas,
}

impl Contour {
    pub(super) fn new(points: Vec<Point>, art: &EdgeIntegrator) -> Self {
        let solid_left: Vec<f64> = ring::edges(&points)
            .map(|(a, b)| art.area_left_of(a, b))
            .collect();
        let areas = Areas {
            solid: solid_left.iter().sum(),
            total: ring::area(&points),
        };
        Self {
            points,
            solid_left,
            areas,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.points.len()
    }

    pub(super) fn wrap(&self, index: usize) -> usize {
        // Most indices are in range, and the test is much quicker than a division.
        if index < self.len() {
            index
        } else {
            index % self.len()
        }
    }

    pub(super) fn at(&self, index: usize) -> Point {
        self.points[self.wrap(index)]
    }

    /// `N` corners in a row, from `first`.
    pub(super) fn window<const N: usize>(&self, first: usize) -> [Point; N] {
        std::array::from_fn(|step| self.at(first + step))
    }

    /// What the edge that leaves a corner adds to the areas.
    pub(super) fn edge_areas(&self, index: usize) -> Areas {
        Areas {
            solid: self.solid_left[self.wrap(index)],
            total: ring::area_left_of(self.at(index), self.at(index + 1)),
        }
    }

    /// Replaces the `removed` corners after `anchor` by `added`, leaving `areas` to the caller. If
    /// the number of corners changes, the ring is also turned so that `anchor` becomes corner 0.
    pub(super) fn replace(
        &mut self,
        mut anchor: usize,
        removed: usize,
        added: &[Point],
        art: &EdgeIntegrator,
    ) {
        if added.len() != removed {
            self.points.rotate_left(anchor);
            self.solid_left.rotate_left(anchor);
            self.points.splice(1..=removed, added.iter().copied());
            self.solid_left
                .splice(1..=removed, std::iter::repeat_n(0.0, added.len()));
            anchor = 0;
        }
        for (step, &point) in added.iter().enumerate() {
            let index = self.wrap(anchor + 1 + step);
            self.points[index] = point;
        }
        for index in anchor..=anchor + added.len() {
            let index = self.wrap(index);
            self.solid_left[index] = art.area_left_of(self.at(index), self.at(index + 1));
        }
    }
}
