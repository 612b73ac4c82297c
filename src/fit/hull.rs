//! Convex polygons within a budget of corners.

use std::f64::consts::TAU;

use super::sketch::{Rules, Sketch};
use super::{Art, obb};
use crate::geometry::pieces::LEAST_BULGE;
use crate::geometry::{Point, ring};

/// A line that touches the hull at `point`, with the hull on its right.
#[derive(Clone, Copy)]
struct Side {
    point: Point,
    way: Point,
}

impl Side {
    fn touching(hull: &[Point], way: Point) -> Self {
        let outermost = |best: Point, &other: &Point| {
            if (other - best).dot(way.outward()) > 0.0 {
                other
            } else {
                best
            }
        };
        Self {
            point: hull.iter().fold(hull[0], outermost),
            way,
        }
    }

    /// `None` unless `next` turns clockwise by less than half a turn.
    fn corner(&self, next: &Self) -> Option<Point> {
        ring::lines_meet(self.point, self.way, next.point, next.way)
            .filter(|_| self.way.cross(next.way) > 0.0)
    }

    /// The polygon's area is the sum of this over its corners.
    fn area_to(&self, next: &Self) -> f64 {
        self.corner(next).map_or(f64::INFINITY, |at| {
            ring::area_left_of(self.point, at) + ring::area_left_of(at, next.point)
        })
    }
}

/// The smallest polygon found with at most `budget` corners around a convex ring.
pub(super) fn enclosing(hull: &[Point], budget: usize) -> Vec<Point> {
    let mut sides: Vec<Side> = ring::edges(hull)
        .map(|(a, b)| Side {
            point: a,
            way: (b - a).unit(),
        })
        .collect();
    if sides.len() > budget {
        sides = choose(&candidates(sides, budget), budget);
        turn_sides(hull, &mut sides);
    }
    // Engines weld corners that are close together and drop those that are nearly flat.
    loop {
        let count = sides.len();
        let points: Vec<Point> = (0..count)
            .filter_map(|i| sides[(i + count - 1) % count].corner(&sides[i]))
            .collect();
        let needless = (0..points.len()).find(|&i| {
            let [before, from, to, after] =
                [count - 1, 0, 1, 2].map(|step| points[(i + step) % points.len()]);
            let flat =
                ring::bulge(before, from, to).min(ring::bulge(from, to, after)) < LEAST_BULGE;
            let moved = sides[(i + count - 1) % count].corner(&sides[(i + 1) % count]);
            (flat || (to - from).length() < 0.3)
                && moved.is_some_and(|corner| corner.distance_to_segment(from, to) < 0.5)
        });
        match needless {
            Some(i) if count > 3 => drop(sides.remove(i)),
            _ => {
                return points
                    .into_iter()
                    .map(|point| Point::new(tidy(point.x), tidy(point.y)))
                    .collect();
            }
        }
    }
}

/// Takes rounding error off a value that should be a round one.
fn tidy(value: f64) -> f64 {
    let round = (value * 1024.0).round() / 1024.0 + 0.0;
    if (value - round).abs() < 1e-10 {
        round
    } else {
        value
    }
}

/// The hull's own sides, thinned if there are very many, with more added at its sharp corners.
fn candidates(mut edges: Vec<Side>, budget: usize) -> Vec<Side> {
    let keep = (2 * budget).max(128);
    while edges.len() > keep {
        let count = edges.len();
        let growth = |i: usize| {
            let [before, side, after] = [count - 1, 0, 1].map(|step| edges[(i + step) % count]);
            before.area_to(&after) - before.area_to(&side) - side.area_to(&after)
        };
        let cheapest = (0..count)
            .map(|i| (growth(i), i))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        edges.remove(cheapest.map_or(0, |(_, i)| i));
    }
    let mut sides = Vec::new();
    for (side, next) in edges.iter().zip(edges.iter().cycle().skip(1)) {
        let sweep = (next.way.angle() - side.way.angle()).rem_euclid(TAU);
        let (steps, point) = (
            (sweep / 0.3).ceil().max(1.0),
            side.corner(next).unwrap_or(next.point),
        );
        sides.push(*side);
        sides.extend((1..steps as u32).map(|step| {
            Side {
                point,
                way: side
                    .way
                    .turned(Point::heading(sweep * f64::from(step) / steps)),
            }
        }));
    }
    sides
}

/// The `budget` sides that enclose the least area, by dynamic programming round the ring.
fn choose(sides: &[Side], budget: usize) -> Vec<Side> {
    let count = sides.len();
    let longest = if budget > 32 {
        16 * count / budget
    } else {
        count
    };
    let links: Vec<Vec<f64>> = (0..count)
        .map(|i| {
            (1..longest)
                .map(|step| sides[i].area_to(&sides[(i + step) % count]))
                .take_while(|area| area.is_finite())
                .collect()
        })
        .collect();
    let best_from = |first: usize| {
        let mut table = vec![vec![(f64::INFINITY, 0); count + 1]; budget + 1];
        table[0][0].0 = 0.0;
        for used in 0..budget {
            let (done, rest) = table.split_at_mut(used + 1);
            for (from, &(so_far, _)) in done[used]
                .iter()
                .enumerate()
                .filter(|(_, cell)| cell.0.is_finite())
            {
                for (cell, area) in rest[0][from + 1..]
                    .iter_mut()
                    .zip(&links[(first + from) % count])
                {
                    if so_far + area < cell.0 {
                        *cell = (so_far + area, from);
                    }
                }
            }
        }
        let mut chosen = vec![count; budget + 1];
        (1..=budget)
            .rev()
            .for_each(|used| chosen[used - 1] = table[used][chosen[used]].1);
        (
            table[budget][count].0,
            chosen
                .into_iter()
                .map(|step| first + step)
                .collect::<Vec<_>>(),
        )
    };
    // The best polygon has a side between any two neighbouring sides of the best one through a given side.
    let rooted = best_from(0);
    let narrowest = rooted
        .1
        .windows(2)
        .map(|pair| pair[0]..=pair[1])
        .min_by_key(|gap| gap.end() - gap.start());
    let best = narrowest
        .into_iter()
        .flatten()
        .map(best_from)
        .fold(
            rooted,
            |best, other| if other.0 < best.0 - 1e-9 { other } else { best },
        );
    best.1[..budget]
        .iter()
        .map(|&side| sides[side % count])
        .collect()
}

/// Rolls each side round the hull while that shrinks the polygon.
fn turn_sides(hull: &[Point], sides: &mut [Side]) {
    let count = sides.len();
    for angle in (0..24).map(|round| 0.15 * 0.75_f64.powi(round)) {
        let turns = [angle, -angle, 0.0].map(Point::heading);
        for i in 0..count {
            let (before, after) = (sides[(i + count - 1) % count], sides[(i + 1) % count]);
            let area = |side: &Side| before.area_to(side) + side.area_to(&after);
            let turned = turns.map(|turn| Side::touching(hull, sides[i].way.turned(turn)));
            sides[i] = turned.into_iter().fold(sides[i], |best, other| {
                if area(&other) < area(&best) - 1e-9 {
                    other
                } else {
                    best
                }
            });
        }
    }
}

pub(super) fn balanced(art: &Art, budget: usize) -> Vec<Point> {
    let refined = |start: Vec<Point>| {
        let mut sketch = Sketch::new(
            art,
            vec![start],
            Rules {
                enclose: false,
                convex: true,
            },
        );
        sketch.refine(budget, 2);
        sketch
    };
    let mut best = refined(enclosing(&art.mask.hull(), budget));
    // Art with far-flung parts is better served from a start that already leaves them out.
    if budget >= 4 && best.iou() < 0.85 {
        best = best.or_better(refined(obb::balanced(art).corners()));
    }
    best.rings().concat()
}
