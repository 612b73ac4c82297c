//! Judges a hitbox made elsewhere, by area and by distance.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::AreaError;
use crate::geometry::{Point, Rect, ring};
use crate::mask::{Mask, Runs};

/// Rows and points are tried this many px apart, and the farthest one found is then followed uphill.
const PITCH: f64 = 0.25;

/// How well a hitbox fits its art.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Audit {
    pub(crate) iou: f64,
    /// The distance to the art from the hitbox's remotest point, in px, and between which points.
    pub(crate) overhang: f64,
    pub(crate) overhang_span: [Point; 2],
    /// The distance to the hitbox from the art's remotest point.
    pub(crate) exposed: f64,
    pub(crate) exposed_span: [Point; 2],
}

impl Audit {
    /// For the union of `parts`, each an outline and its holes. `None` if the art or the hitbox has no area.
    pub(crate) fn measure(mask: &Mask, parts: &[Vec<Vec<Point>>]) -> Option<Self> {
        let art_bounds = Rect::from(mask.rect()?);
        let (runs, rings) = (Runs::of(mask), union(parts));
        let area: f64 = rings.iter().map(|points| ring::area(points)).sum();
        if area <= 0.0 {
            return None;
        }
        let inside = rings
            .iter()
            .map(|points| runs.area_inside_ring(points))
            .sum();
        let (art, hitbox) = (Area::Pixels(&runs, art_bounds), Area::Rings(&rings));
        let ((overhang, overhang_at), (exposed, exposed_at)) =
            (hitbox.farthest_from(&art), art.farthest_from(&hitbox));
        // The union is worked out on a fine lattice, whose error is no finding.
        let tidy = |value: f64, steps: f64| (value * steps).round() / steps;
        let iou = tidy(
            AreaError::from_areas(inside, area, mask.count() as f64).iou,
            1e6,
        );
        Some(Self {
            iou,
            overhang: tidy(overhang, 1e3),
            exposed: tidy(exposed, 1e3),
            overhang_span: [overhang_at, art.nearest(overhang_at)],
            exposed_span: [exposed_at, hitbox.nearest(exposed_at)],
        })
    }
}

/// Clockwise outlines and anticlockwise holes, from rings that may overlap, twist or run either way.
fn union(parts: &[Vec<Vec<Point>>]) -> Vec<Vec<Point>> {
    let pairs = |rings: &Vec<Vec<Point>>| -> Vec<Vec<[f64; 2]>> {
        rings
            .iter()
            .map(|points| points.iter().map(|&point| point.into()).collect())
            .collect()
    };
    let wound: Vec<_> = parts
        .iter()
        .flat_map(|rings| pairs(rings).simplify_shape(FillRule::EvenOdd))
        .collect();
    let rings = wound
        .simplify_shape(FillRule::NonZero)
        .into_iter()
        .flatten();
    rings
        .map(|pairs| pairs.into_iter().map(Point::from).collect())
        .collect()
}

enum Area<'a> {
    Pixels(&'a Runs, Rect),
    Rings(&'a [Vec<Point>]),
}

impl Area<'_> {
    /// The stretches of the line at `y` that lie in the area.
    fn spans(&self, y: f64) -> Vec<(f64, f64)> {
        match self {
            Self::Pixels(runs, _) => {
                let mut rows = vec![y.ceil() as i32 - 1, y.floor() as i32];
                rows.dedup();
                rows.into_iter()
                    .flat_map(|row| runs.row(row))
                    .map(|run| (run.start.into(), run.end.into()))
                    .collect()
            }
            Self::Rings(rings) => {
                let mut ends: Vec<f64> = rings
                    .iter()
                    .flat_map(|points| ring::crossings(points, y))
                    .collect();
                ends.sort_by(f64::total_cmp);
                ends.as_chunks::<2>()
                    .0
                    .iter()
                    .map(|&[from, to]| (from, to))
                    .collect()
            }
        }
    }

    fn holds(&self, point: Point) -> bool {
        self.spans(point.y)
            .iter()
            .any(|&(from, to)| from <= point.x && point.x <= to)
    }

    /// For a point outside the area.
    fn nearest(&self, point: Point) -> Point {
        match self {
            Self::Pixels(runs, _) => runs.nearest_to(point),
            Self::Rings(rings) => {
                let feet = rings
                    .iter()
                    .flat_map(|points| ring::edges(points))
                    .map(|(a, b)| point.nearest_on(a, b) - point);
                point
                    + feet
                        .min_by(|a, b| a.dot(*a).total_cmp(&b.dot(*b)))
                        .unwrap_or_default()
            }
        }
    }

    fn farthest_from(&self, other: &Self) -> (f64, Point) {
        let distance = |point: Point| {
            if other.holds(point) {
                0.0
            } else {
                (other.nearest(point) - point).length()
            }
        };
        let mut best = (0.0, Point::default());
        let bounds = match self {
            Self::Pixels(_, bounds) => *bounds,
            Self::Rings(rings) => Rect::around(&rings.concat()),
        };
        let pitch = PITCH.max(bounds.w.max(bounds.h) / 65536.0);
        // Distance changes no faster than position, so a near point rules out a stretch after it.
        let mut walk = |from: Point, to: Point, covered: &[(f64, f64)]| {
            let (length, way, mut along) = ((to - from).length(), (to - from).unit(), 0.0);
            loop {
                let point = from + way * along;
                let step = match covered
                    .iter()
                    .find(|&&(from, to)| from <= point.x && point.x <= to)
                {
                    Some(&(_, to)) => to - point.x + best.0,
                    None => {
                        let found = distance(point);
                        best = if found > best.0 { (found, point) } else { best };
                        best.0 - found
                    }
                };
                if along >= length {
                    break;
                }
                along = length.min(along + step.max(pitch));
            }
        };
        if let Self::Rings(rings) = self {
            rings
                .iter()
                .flat_map(|points| ring::edges(points))
                .for_each(|(a, b)| walk(a, b, &[]));
        }
        for y in (0..=(bounds.h / pitch) as u32).map(|row| bounds.y + f64::from(row) * pitch) {
            let covered = other.spans(y);
            self.spans(y)
                .into_iter()
                .for_each(|(from, to)| walk(Point::new(from, y), Point::new(to, y), &covered));
        }
        for step in (0..40).map(|round| pitch * 0.85_f64.powi(round)) {
            for point in (0..16)
                .map(|way| Point::heading(f64::from(way) * std::f64::consts::PI / 8.0) * step)
            {
                let point = best.1 + point;
                if self.holds(point) && distance(point) > best.0 {
                    best = (distance(point), point);
                }
            }
        }
        best
    }
}
