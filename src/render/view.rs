//! Drawing in art coordinates, enlarged by whole steps or shrunk.

use image::Rgba;

use super::canvas::Canvas;
use super::theme::{self, Color, Pen};
use crate::geometry::{Point, Rect, Shape};
use crate::mask::Extremes;
use crate::source::Frame;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) scale: f64,
    /// Where the art's 0,0 falls in the picture.
    pub(super) origin: Point,
}

/// The largest scale at which `subject` fits in `width` by `height`: a whole number, unless it must shrink.
pub(super) fn scale_to_fit(subject: Rect, width: f64, height: f64) -> f64 {
    let scale = (width / subject.w.max(1.0)).min(height / subject.h.max(1.0));
    if scale >= 1.0 {
        scale.floor().min(48.0)
    } else {
        scale
    }
}

impl View {
    /// With the middle of `subject` at the middle of `panel`, and art pixels on picture pixels.
    pub(super) fn centered(subject: Rect, panel: Rect, scale: f64) -> Self {
        let origin = panel.center() - subject.center() * scale;
        Self {
            scale,
            origin: Point::new(origin.x.round(), origin.y.round()),
        }
    }

    pub(super) fn fitting(subject: Rect, panel: Rect) -> Self {
        Self::centered(subject, panel, scale_to_fit(subject, panel.w, panel.h))
    }

    /// For art whose own 0,0 lies at `place`.
    pub(super) fn moved(self, place: Point) -> Self {
        Self {
            origin: self.point(place),
            ..self
        }
    }

    pub(super) fn point(&self, point: Point) -> Point {
        self.origin + point * self.scale
    }

    pub(super) fn rect(&self, rect: Rect) -> Rect {
        let Point { x, y } = self.point(Point::new(rect.x, rect.y));
        Rect {
            x,
            y,
            w: rect.w * self.scale,
            h: rect.h * self.scale,
        }
    }

    /// The art position at the centre of a picture pixel.
    pub(super) fn source(&self, x: u32, y: u32) -> Point {
        (Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5) - self.origin) * (1.0 / self.scale)
    }

    /// Draws the pixels of `area`; `color` may be asked about any pixel. Shrunk art is averaged.
    pub(super) fn pixels(
        &self,
        canvas: &mut Canvas,
        area: Rect,
        color: impl Fn(u32, u32) -> [u8; 4],
    ) {
        let taps = (1.0 / self.scale).ceil().min(3.0) as u32;
        let at = |point: Point| {
            if point.x < 0.0 || point.y < 0.0 {
                [0; 4]
            } else {
                color(point.x as u32, point.y as u32)
            }
        };
        canvas.shade(self.rect(area).grown(0.5), |x, y| {
            if taps == 1 {
                return at(self.source(x, y)).into();
            }
            let mut sums = [0; 4];
            for tap in 0..taps * taps {
                let within =
                    |step: u32| ((f64::from(step) + 0.5) / f64::from(taps) - 0.5) / self.scale;
                let [red, green, blue, alpha] =
                    at(self.source(x, y) + Point::new(within(tap % taps), within(tap / taps)))
                        .map(u32::from);
                sums = [
                    sums[0] + red * alpha,
                    sums[1] + green * alpha,
                    sums[2] + blue * alpha,
                    sums[3] + alpha,
                ];
            }
            Rgba(
                [
                    sums[0] / sums[3].max(1),
                    sums[1] / sums[3].max(1),
                    sums[2] / sums[3].max(1),
                    sums[3] / (taps * taps),
                ]
                .map(|level| level as u8),
            )
        });
    }

    pub(super) fn frame(&self, canvas: &mut Canvas, frame: &Frame) {
        self.pixels(canvas, frame.content.into(), |x, y| frame.color_at(x, y));
    }

    pub(super) fn ring(&self, canvas: &mut Canvas, points: &[Point], pen: Pen) {
        canvas.ring(
            &points
                .iter()
                .map(|&point| self.point(point))
                .collect::<Vec<_>>(),
            pen,
        );
    }

    /// A polygon's pieces show as faint lines within its outline.
    pub(super) fn shape(&self, canvas: &mut Canvas, shape: &Shape, pen: Pen) {
        if let Shape::Polygon(polygon) = shape {
            polygon.pieces.iter().for_each(|piece| {
                self.ring(canvas, piece, Pen::solid(theme::faded(pen.color, 90), 1.0))
            });
        }
        let steps = (4.0 * (shape.bounds().w * self.scale).sqrt()).clamp(12.0, 1024.0);
        shape
            .rings(steps as usize)
            .iter()
            .for_each(|points| self.ring(canvas, points, pen));
    }

    /// Points at each extreme pixel from outside the rect, and frames it where it is large enough.
    pub(super) fn extremes(&self, canvas: &mut Canvas, extremes: Extremes, length: f64) {
        let sides = [
            (extremes.top, [0.0, 1.0]),
            (extremes.bottom, [0.0, -1.0]),
            (extremes.left, [1.0, 0.0]),
            (extremes.right, [-1.0, 0.0]),
        ];
        for ([x, y], inwards) in sides {
            let (pixel, inwards) = (
                self.rect(Rect {
                    x: x.into(),
                    y: y.into(),
                    w: 1.0,
                    h: 1.0,
                }),
                Point::from(inwards),
            );
            canvas.arrowhead(
                pixel.center() - inwards * (self.scale / 2.0 + 2.0),
                inwards,
                length,
                theme::TEXT,
            );
            if self.scale >= 6.0 {
                canvas.ring(&pixel.grown(-1.0).corners(), Pen::solid(theme::TEXT, 2.0));
            } else {
                canvas.fill(pixel, theme::TEXT);
            }
        }
    }

    /// A measuring line between two points of the art.
    pub(super) fn span(&self, canvas: &mut Canvas, [from, to]: [Point; 2], color: Color) {
        let (from, to) = (self.point(from), self.point(to));
        canvas.line(from, to, Pen::solid(theme::PAGE, 4.0));
        canvas.line(from, to, Pen::solid(color, 2.0));
        [from, to]
            .into_iter()
            .for_each(|end| canvas.dot(end, 3, color));
    }
}
