//! A symmetric shape for symmetric art.
//!
//! A search for the best overlap may end a little to one side, and a player notices a ship that is
//! easier to hit from the left. So each half of the shape is tried with its mirror image, and the
//! whole that overlaps the art best is kept.

use super::{FitOptions, Silhouette};
use crate::geometry::{Affine, Capsule, Circle, Compound, Point, Rect, Shape, convex, ring};
use crate::mask::Mask;

/// In IoU. If symmetry costs more, the art is in two parts and the shape has chosen one.
const MAX_LOSS: f64 = 0.08;
/// In px. A corner this near to the axis is taken to lie on it.
const NEAR_AXIS: f64 = 0.5;
/// In px. Corners this near to each other are the same.
const SLACK: f64 = 1e-3;

/// An upright or a level line about which some art is symmetric.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub(crate) through: Point,
    pub(crate) normal: Point,
}

impl Axis {
    /// The upright one comes first.
    pub(crate) fn all_of(mask: &Mask) -> Vec<Self> {
        let bounds = mask.bounds();
        let [last_x, last_y] = [bounds.x + bounds.right(), bounds.y + bounds.bottom()];
        let holds = |mirrored: &dyn Fn(u32, u32) -> bool| {
            bounds
                .pixels()
                .all(|(x, y)| mask.get(x, y) == mirrored(x, y))
        };
        let axis = |normal: Point| Self {
            through: Rect::from(bounds).center(),
            normal,
        };
        let upright =
            holds(&|x, y| mask.get(last_x - 1 - x, y)).then(|| axis(Point::new(1.0, 0.0)));
        let level = holds(&|x, y| mask.get(x, last_y - 1 - y)).then(|| axis(Point::new(0.0, 1.0)));
        upright.into_iter().chain(level).collect()
    }

    /// How far `point` lies on the side of the normal.
    fn offset_of(self, point: Point) -> f64 {
        (point - self.through).dot(self.normal)
    }

    fn nearest_to(self, point: Point) -> Point {
        point - self.normal * self.offset_of(point)
    }

    fn mirror(self) -> Affine {
        let factors = Point::ONE - self.normal.scaled(self.normal) * 2.0;
        Affine::scaling(factors, self.normal * (2.0 * self.through.dot(self.normal)))
    }

    fn halves(self, shape: &Shape) -> bool {
        let mirrored = Compound::of([self.mirror().apply_to_shape(shape)]);
        Compound::of([shape.clone()]).is_near(&mirrored, SLACK)
    }
}

/// `shape` is a balanced fit to `mask`, without its inset.
pub(crate) fn symmetric(mask: &Mask, mut shape: Shape, options: &FitOptions) -> Shape {
    let axes = Axis::all_of(mask);
    if axes.iter().all(|axis| axis.halves(&shape)) {
        return shape;
    }
    let art = Silhouette::new(mask);
    let least = art.shape_iou(&shape) - MAX_LOSS;
    for (index, &axis) in axes.iter().enumerate() {
        let is_symmetric = |shape: &Shape| axes[..=index].iter().all(|axis| axis.halves(shape));
        if axis.halves(&shape) {
            continue;
        }
        let all = candidates(&shape, axis, &art, options.budget(shape.kind())).into_iter();
        let scored = all
            .filter(is_symmetric)
            .map(|shape| (art.shape_iou(&shape), shape));
        let best = scored.max_by(|(a, _), (b, _)| a.total_cmp(b));
        shape = best
            .filter(|&(iou, _)| iou >= least)
            .map_or(shape, |(_, best)| best);
    }
    shape
}

fn candidates(shape: &Shape, axis: Axis, art: &Silhouette, budget: usize) -> Vec<Shape> {
    let mirror = axis.mirror();
    let rects = |rect: Rect| {
        let rings = mirrored_halves(&rect.corners(), axis).into_iter();
        rings.map(|ring| Rect::around(&ring))
    };
    match shape {
        Shape::Rect(rect) => rects(*rect).map(Shape::Rect).collect(),
        Shape::Circle(circle) => vec![Shape::Circle(Circle::at(
            axis.nearest_to(circle.center()),
            circle.r,
        ))],
        &Shape::Capsule(Capsule { a, b, r }) => {
            let along = [axis.nearest_to(a), axis.nearest_to(b)];
            let across =
                axis.nearest_to(a.midpoint(b)) + axis.normal * ((b - a).dot(axis.normal) / 2.0);
            let ends = [along, [mirror.apply(across), across]];
            ends.map(|[a, b]| Shape::Capsule(Capsule { a, b, r }))
                .into()
        }
        Shape::Obb(_) => rects(art.core())
            .map(|rect| Shape::turned_box(rect.corners()))
            .collect(),
        Shape::Hull(hull) => {
            let hulls = mirrored_halves(&hull.points, axis)
                .into_iter()
                .map(convex::hull);
            let fitting = hulls.filter(|points| (3..=budget).contains(&points.len()));
            fitting.map(Shape::ring).collect()
        }
        Shape::Polygon(polygon) => {
            let [only] = Vec::from_iter(polygon.rings())[..] else {
                return Vec::new();
            };
            let sound = |ring: Vec<Point>| Shape::if_sound(vec![ring]);
            let rings = mirrored_halves(only, axis).into_iter();
            rings
                .filter(|ring| ring.len() <= budget)
                .filter_map(sound)
                .collect()
        }
    }
}

/// Rings made of the corners on one side of the axis and their mirror images, with and without the
/// points at which `ring` crosses it.
fn mirrored_halves(ring: &[Point], axis: Axis) -> Vec<Vec<Point>> {
    let mut rings = Vec::new();
    for side in [1.0, -1.0] {
        let corner = |index: usize| ring[index % ring.len()];
        let is_on_side = |index: usize| side * axis.offset_of(corner(index)) > NEAR_AXIS;
        let starts = (0..ring.len()).filter(|&index| !is_on_side(index) && is_on_side(index + 1));
        let [before] = Vec::from_iter(starts)[..] else {
            continue;
        };
        let after = (before + 1..)
            .find(|&index| !is_on_side(index))
            .unwrap_or(before);
        let crossing = |inside: Point, outside: Point| {
            let [from, to] = [inside, outside].map(|point| axis.offset_of(point));
            axis.nearest_to(inside + (outside - inside) * (from / (from - to)).min(1.0))
        };
        let first = crossing(corner(before + 1), corner(before));
        let last = crossing(corner(after - 1), corner(after));
        let half = Vec::from_iter((before + 1..after).map(corner));
        let other = Vec::from_iter(half.iter().rev().map(|&point| axis.mirror().apply(point)));
        for (first, last) in [
            (&[first][..], &[last][..]),
            (&[first], &[]),
            (&[], &[last]),
            (&[], &[]),
        ] {
            rings.push(ring::corners(&[first, &half, last, &other].concat()));
        }
    }
    rings.retain(|points| points.len() >= 3);
    rings
}
