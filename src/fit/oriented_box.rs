//! A box at an angle: the form in which balanced rotated boxes and capsules are searched for.

use super::Silhouette;
use super::search::search_from_each;
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Capsule, Point, Rect};

/// In px. No box is thinner than a pixel.
const MIN_SIDE: f64 = 1.0 - ROUNDING;

/// `extent`, turned about `pivot` by the angle of the unit vector `turn`.
#[derive(Clone, Copy)]
pub(super) struct OrientedBox {
    pub(super) pivot: Point,
    pub(super) turn: Point,
    /// Measured from the pivot, before the turn.
    pub(super) extent: Rect,
}

impl OrientedBox {
    pub(super) fn upright(extent: Rect) -> Self {
        Self {
            pivot: Point::default(),
            turn: Point::X_AXIS,
            extent,
        }
    }

    fn place(&self, point: Point) -> Point {
        self.pivot + point.turned(self.turn)
    }

    pub(super) fn corners(&self) -> Vec<Point> {
        self.extent
            .corners()
            .map(|corner| self.place(corner))
            .to_vec()
    }

    /// The capsule that just fits inside.
    pub(super) fn capsule(&self) -> Capsule {
        let Rect { w, h, .. } = self.extent;
        let r = w.min(h) / 2.0;
        let middle = self.extent.center();
        let half_axis = Point::new(w / 2.0 - r, h / 2.0 - r);
        Capsule {
            a: self.place(middle - half_axis),
            b: self.place(middle + half_axis),
            r,
        }
    }

    /// The numbers that the search varies: the four edges, measured from `pivot`, and the angle.
    fn to_numbers(self, pivot: Point) -> [f64; 5] {
        let extent = self
            .extent
            .moved((self.pivot - pivot).turned_back(self.turn));
        [
            extent.x,
            extent.y,
            extent.right(),
            extent.bottom(),
            self.turn.angle(),
        ]
    }

    fn from_numbers(pivot: Point, [left, top, right, bottom, angle]: [f64; 5]) -> Self {
        Self {
            pivot,
            turn: Point::heading(angle),
            extent: Rect::from_edges(left, top, right, bottom),
        }
    }

    /// The box with the highest `iou`. The search starts from the best upright rect. Given
    /// `enclosing`, the box may tilt, and it also starts from that and from the art's own axis.
    pub(super) fn search(
        art: &Silhouette,
        enclosing: Option<Self>,
        iou: impl Fn(Self) -> f64,
    ) -> Self {
        let principal = principal_box(art);
        let upright = Self::upright(art.core());
        // Turning about the art's centre of mass keeps the box on the art.
        let pivot = principal.pivot;
        let starts = match enclosing {
            Some(enclosing) => vec![upright, principal, enclosing],
            None => vec![upright],
        };
        let starts: Vec<[f64; 5]> = starts
            .into_iter()
            .map(|start| start.to_numbers(pivot))
            .collect();

        // A step in angle moves the box's ends as far as any other step moves an edge.
        let stride = art.stride;
        let angle_step = enclosing.map_or(0.0, |_| 2.0 * stride / principal.extent.longer_side());
        let steps = [stride, stride, stride, stride, angle_step];
        let best = search_from_each(&starts, steps, art.halvings(), |numbers| {
            let candidate = Self::from_numbers(pivot, numbers);
            if candidate.extent.w.min(candidate.extent.h) < MIN_SIDE {
                0.0
            } else {
                iou(candidate)
            }
        });
        Self::from_numbers(pivot, best)
    }
}

/// The box with the same centre and second moments as the solid pixels.
fn principal_box(art: &Silhouette) -> OrientedBox {
    // Each run is a bar with a middle and a length.
    let bars = || {
        art.runs().iter().map(|(y, run)| {
            let middle = Point::new(f64::from(run.start + run.end) / 2.0, f64::from(y) + 0.5);
            (middle, f64::from(run.len()))
        })
    };
    let moment = bars().fold(Point::default(), |sum, (middle, length)| {
        sum + middle * length
    });
    let center = moment * (1.0 / art.solid);

    // The covariance of the solid area. A bar's own variance is a twelfth of its length squared.
    let mut xx = 0.0;
    let mut yy = 0.0;
    let mut xy = 0.0;
    for (middle, length) in bars() {
        let Point { x, y } = middle - center;
        let weight = length / art.solid;
        xx += weight * (x * x + length * length / 12.0);
        yy += weight * (y * y + 1.0 / 12.0);
        xy += weight * x * y;
    }
    // The eigenvalues are the mean variance plus and minus this vector's length, and the main axis
    // lies at half its angle.
    let elongation = Point::new((xx - yy) / 2.0, xy);
    let side = |excess: f64| (12.0 * ((xx + yy) / 2.0 + excess)).max(1.0).sqrt();
    let w = side(elongation.length());
    let h = side(-elongation.length());
    OrientedBox {
        pivot: center,
        turn: Point::heading(elongation.angle() / 2.0),
        extent: Rect::new(-w / 2.0, -h / 2.0, w, h),
    }
}
