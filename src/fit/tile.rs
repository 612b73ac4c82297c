//! Shapes for terrain: within the cell, flush with its edges, and level with their neighbours.
//!
//! A tile is taken to be the simplest of four things that explains its pixels: the whole cell, a
//! rect, the cell cut by one straight line, or a polygon. Pixels only hint at where a slope ends,
//! so each end is then moved to a level that other tiles have: the cell's corner, its middle, the
//! top of a flat tile, or the end of an earlier slope.

use super::search::pattern_search;
use super::{Fit, FitOptions, Silhouette};
use crate::geometry::{Point, Polygon, Rect, Shape, ShapeKind, convex, ring};
use crate::mask::{Mask, Region};

/// What each kind must save in wrong area, as a share of the cell. A rounded corner or a tuft of
/// grass saves less than the first.
const RECT_COST: f64 = 0.025;
const SLOPE_COST: f64 = 0.027;
const POLYGON_COST: f64 = 0.09;
const POLYGON_CORNERS: u32 = 8;

/// A line is first tried between any two of so many places on each side of the cell.
const PLACES_PER_SIDE: u32 = 6;
const HALVINGS: u32 = 7;
/// An end moves to a level that is within a px of it, or this share of a large cell.
const SNAP_SHARE: f64 = 1.0 / 32.0;

/// A height at which tiles meet, or along x a width.
#[derive(Clone, Copy)]
struct Level {
    /// Where the art has it, and where shapes put it.
    seen: f64,
    placed: f64,
}

/// Fits the tiles of one set that have one size.
pub(crate) struct TileFitter {
    cell: Rect,
    /// For x and for y, the likeliest first.
    levels: [Vec<Level>; 2],
}

/// A tile before its edges are moved to levels.
pub(crate) enum Draft {
    Rect(Rect),
    /// The cell on the right of the line from one point of its boundary to another.
    Slope([Point; 2]),
    Polygon(Polygon),
}

impl TileFitter {
    /// `drafts` are those of all the tiles.
    pub(crate) fn new<'a>(size: (u32, u32), drafts: impl Iterator<Item = &'a Draft>) -> Self {
        let cell = Rect::from(Region::whole(size));
        let at = |shares: &[f64], side: f64| {
            let places = shares.iter().map(|share| share * side);
            Vec::from_iter(places.map(|seen| Level { seen, placed: seen }))
        };
        let mut fitter = Self {
            cell,
            levels: [cell.w, cell.h].map(|side| at(&[0.0, 1.0, 0.5], side)),
        };
        for draft in drafts {
            // Only a tile that spans its cell is ground that a slope could lead to.
            if let Draft::Rect(rect) = *draft
                && rect.w >= cell.w - 2.0 * fitter.tolerance()
            {
                let placed = fitter.snapped_rect(rect);
                let edges = [(rect.y, placed.y), (rect.bottom(), placed.bottom())];
                fitter.levels[1].extend(edges.map(|(seen, placed)| Level { seen, placed }));
            }
        }
        for (levels, side) in fitter.levels.iter_mut().zip([cell.w, cell.h]) {
            levels.extend(at(&[0.25, 0.75], side));
        }
        fitter
    }

    /// `mask` must not be empty. With `only_rects`, a slope is a rect too.
    pub(crate) fn draft(mask: &Mask, only_rects: bool) -> Draft {
        let cell = Rect::from(Region::whole(mask.size()));
        let filled = mask.with_holes_filled();
        let art = Silhouette::new(&filled);
        let wrong_share = |points: &[Point]| {
            (ring::area(points) + art.solid - 2.0 * art.runs().area_inside_ring(points))
                / (cell.w * cell.h)
        };
        let mut best = Draft::Rect(cell);
        let mut least = wrong_share(&cell.corners());
        if least > RECT_COST {
            let core = art.core();
            if wrong_share(&core.corners()) + RECT_COST < least {
                least = wrong_share(&core.corners()) + RECT_COST;
                best = Draft::Rect(core);
            }
        }
        if least > SLOPE_COST && !only_rects {
            let ends = best_cut(cell, |ends| wrong_share(&cut(cell, ends)));
            if wrong_share(&cut(cell, ends)) + SLOPE_COST < least {
                least = wrong_share(&cut(cell, ends)) + SLOPE_COST;
                best = Draft::Slope(ends);
            }
        }
        if least > POLYGON_COST && !only_rects {
            let balanced = FitOptions::default().with_fit(Fit::Balanced);
            let options = balanced.with_max_vertices(POLYGON_CORNERS);
            if let Some(Shape::Polygon(polygon)) = filled.fit(ShapeKind::Polygon, &options) {
                let shape = Shape::Polygon(polygon.clone());
                let wrong = shape.area() + art.solid - 2.0 * art.runs().area_inside(&shape);
                if wrong / (cell.w * cell.h) + POLYGON_COST < least {
                    best = Draft::Polygon(polygon);
                }
            }
        }
        best
    }

    /// The shape with its edges at the set's levels. It may add levels, so tiles must come in a
    /// fixed order.
    pub(crate) fn finish(&mut self, draft: &Draft, mask: &Mask) -> Shape {
        let snapped = match draft {
            Draft::Rect(rect) => Some(Shape::Rect(self.snapped_rect(*rect))),
            Draft::Slope([from, to]) => {
                let direction = (*to - *from).unit();
                let ends = [*from, *to].map(|end| self.snapped_end(end, direction));
                convex_shape(cut(self.cell, ends))
            }
            Draft::Polygon(polygon) => self.snapped_polygon(polygon),
        };
        snapped.unwrap_or(Shape::Rect(self.snapped_rect(mask.bounds().into())))
    }

    /// In px.
    fn tolerance(&self) -> f64 {
        (self.cell.longer_side() * SNAP_SHARE).max(1.0)
    }

    /// The first level along `axis` that is within `reach` of `value`.
    fn level_near(&self, axis: usize, value: f64, reach: f64) -> Option<f64> {
        let mut levels = self.levels[axis].iter();
        let near = levels.find(|level| (level.seen - value).abs() <= reach)?;
        Some(near.placed)
    }

    /// Its edges go to the cell's own if they are near. Any other is known exactly already.
    fn snapped_rect(&self, rect: Rect) -> Rect {
        let snap = |value: f64, edge: f64| {
            if (value - edge).abs() <= self.tolerance() {
                edge
            } else {
                value
            }
        };
        Rect::from_edges(
            snap(rect.x, 0.0),
            snap(rect.y, 0.0),
            snap(rect.right(), self.cell.w),
            snap(rect.bottom(), self.cell.h),
        )
    }

    /// `end` is on the cell's boundary, where a line of this `direction` meets it.
    fn snapped_end(&mut self, end: Point, direction: Point) -> Point {
        let mut place = <[f64; 2]>::from(end);
        let is_on_a_side = end.x == 0.0 || end.x == self.cell.w;
        let axis = usize::from(is_on_a_side);
        // A line that meets the boundary at a shallow angle ends far along for a small error.
        let steepness = if is_on_a_side {
            direction.x
        } else {
            direction.y
        };
        let reach = 0.8 * self.tolerance() / steepness.abs().max(0.2);
        place[axis] = self
            .level_near(axis, place[axis], reach)
            .unwrap_or_else(|| {
                let level = Level {
                    seen: place[axis],
                    placed: place[axis].round(),
                };
                self.levels[axis].push(level);
                level.placed
            });
        place.into()
    }

    /// `None` if moving its corners tangles it.
    fn snapped_polygon(&self, polygon: &Polygon) -> Option<Shape> {
        let snap = |point: Point| {
            let to_edge = |value: f64, side: f64| match value {
                _ if value <= self.tolerance() => 0.0,
                _ if value >= side - self.tolerance() => side,
                _ => value,
            };
            let x = to_edge(point.x, self.cell.w).round();
            let y = to_edge(point.y, self.cell.h);
            let is_on_a_side = x == 0.0 || x == self.cell.w;
            let level = self
                .level_near(1, y, self.tolerance())
                .filter(|_| is_on_a_side);
            Point::new(x, level.unwrap_or(y.round()))
        };
        let rings = polygon
            .rings()
            .map(|points| ring::corners(&Vec::from_iter(points.iter().copied().map(snap))));
        Shape::if_sound(rings.collect())
    }
}

/// The point that is so many sides clockwise round the cell from its top-left corner.
fn on_boundary(cell: Rect, sides: f64) -> Point {
    let sides = sides.rem_euclid(4.0);
    let [_, from, to] = ring::around(&cell.corners(), sides as usize % 4);
    from + (to - from) * sides.fract()
}

/// The part of the cell on the right of a line. It has no area if the line has no length.
fn cut(cell: Rect, [from, to]: [Point; 2]) -> Vec<Point> {
    if from == to {
        Vec::new()
    } else {
        convex::clipped(&cell.corners(), from, to - from)
    }
}

/// The two ends of the line with the least `error`.
fn best_cut(cell: Rect, error: impl Fn([Point; 2]) -> f64) -> [Point; 2] {
    let ends = |places: [f64; 2]| places.map(|sides| on_boundary(cell, sides));
    let step = 1.0 / f64::from(PLACES_PER_SIDE);
    let places = || (0..4 * PLACES_PER_SIDE).map(|place| f64::from(place) * step);
    let starts = places().flat_map(|from| places().map(move |to| [from, to]));
    let scored = starts.map(|start| (error(ends(start)), start));
    let (_, start) = scored
        .min_by(|(a, _), (b, _)| a.total_cmp(b))
        .unwrap_or_default();
    let score = |places: [f64; 2]| -error(ends(places));
    ends(pattern_search(start, [step / 2.0; 2], HALVINGS, score).value)
}

/// A rect if it is one, and `None` if it has no area.
fn convex_shape(points: Vec<Point>) -> Option<Shape> {
    // Cutting leaves rounding error on numbers that should be whole.
    let tidy = |point: Point| {
        <[f64; 2]>::from(point)
            .map(|value| crate::format::round_to(value, 1024.0) + 0.0)
            .into()
    };
    let points = ring::corners(&Vec::from_iter(points.into_iter().map(tidy)));
    if points.len() < 3 {
        return None;
    }
    let bounds = Rect::around(&points);
    Some(if ring::area(&points) == bounds.w * bounds.h {
        Shape::Rect(bounds)
    } else {
        Shape::ring(points)
    })
}
