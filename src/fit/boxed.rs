//! A turned box: the form in which rotated boxes and capsules are searched.

use super::climb::climb_from_best;
use super::{Art, rect};
use crate::geometry::{Capsule, Point, Rect};

/// `extent`, turned about `pivot` by the angle of the unit vector `turn`.
#[derive(Clone, Copy)]
pub(super) struct Boxed {
    pub(super) pivot: Point,
    pub(super) turn: Point,
    pub(super) extent: Rect,
}

impl Boxed {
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
        let (r, middle) = (w.min(h) / 2.0, self.extent.center());
        let half = Point::new(w / 2.0 - r, h / 2.0 - r);
        Capsule {
            a: self.place(middle - half),
            b: self.place(middle + half),
            r,
        }
    }

    /// The box with the highest `iou`, sought from `enclosing`, from the best upright rect and from the art's axis.
    pub(super) fn search(art: &Art, enclosing: Self, iou: impl Fn(Self) -> f64) -> Self {
        let principal = principal_box(art);
        let pivot = principal.pivot;
        let upright = Self {
            pivot: Point::default(),
            turn: Point::new(1.0, 0.0),
            extent: rect::balanced(art),
        };
        let starts = [upright, principal, enclosing].map(
            |Self {
                 pivot: own,
                 turn,
                 extent,
             }| {
                let extent = extent.moved((own - pivot).turned(Point::new(turn.x, -turn.y)));
                [
                    extent.x,
                    extent.y,
                    extent.right(),
                    extent.bottom(),
                    turn.angle(),
                ]
            },
        );
        let boxed = |[x, y, right, bottom, angle]: [f64; 5]| Self {
            pivot,
            turn: Point::heading(angle),
            extent: Rect {
                x,
                y,
                w: right - x,
                h: bottom - y,
            },
        };
        let stride = art.stride();
        let turn = 2.0 * stride / principal.extent.w.max(principal.extent.h);
        boxed(climb_from_best(
            &starts,
            [stride, stride, stride, stride, turn],
            5,
            |numbers| {
                let candidate = boxed(numbers);
                if candidate.extent.w.min(candidate.extent.h) < 1.0 - 1e-9 {
                    0.0
                } else {
                    iou(candidate)
                }
            },
        ))
    }
}

/// The box with the same centre and second moments as the solid pixels.
fn principal_box(art: &Art) -> Boxed {
    let middle =
        |y: i32, start: i32, end: i32| Point::new(f64::from(start + end) / 2.0, f64::from(y) + 0.5);
    let bars = || {
        art.runs.iter().map(|(y, run)| {
            (
                middle(y, run.start, run.end),
                f64::from(run.end - run.start),
            )
        })
    };
    let pivot = bars().fold(Point::default(), |sum, (middle, length)| {
        sum + middle * length
    }) * (1.0 / art.solid);
    let (mut xx, mut yy, mut xy) = (0.0, 0.0, 0.0);
    for (middle, length) in bars() {
        let (Point { x, y }, share) = (middle - pivot, length / art.solid);
        xx += share * (x * x + length * length / 12.0);
        yy += share * (y * y + 1.0 / 12.0);
        xy += share * x * y;
    }
    let spread = Point::new((xx - yy) / 2.0, xy);
    let [w, h] = [spread.length(), -spread.length()]
        .map(|lean| (12.0 * ((xx + yy) / 2.0 + lean)).max(1.0).sqrt());
    Boxed {
        pivot,
        turn: Point::heading(spread.angle() / 2.0),
        extent: Rect {
            x: -w / 2.0,
            y: -h / 2.0,
            w,
            h,
        },
    }
}
