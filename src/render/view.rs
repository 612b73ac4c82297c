//! Drawing in art coordinates, enlarged by whole steps or shrunk.

use image::Rgba;

use super::backdrop::{Backdrop, is_soft, shown_color};
use super::canvas::Canvas;
use super::theme;
use super::theme::{Color, Pen};
use crate::geometry::{Point, Rect, Shape};
use crate::mask::Extremes;
use crate::source::Frame;

/// A tiny sprite is enlarged no more than this, unless the user asks.
const MAX_SCALE: f64 = 48.0;
/// A picture pixel of shrunk art is the mean of up to this many samples each way.
const MAX_SAMPLES: f64 = 3.0;
/// At a smaller scale, a pixel is too small to draw a frame round.
const MIN_SCALE_TO_FRAME_PIXELS: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) scale: f64,
    /// Where the art's 0,0 falls in the picture.
    pub(super) origin: Point,
    /// Whether lines get a dark edge.
    has_edged_lines: bool,
    inverts_art: bool,
}

/// The largest scale at which `subject` fits in `width` by `height`: a whole number, unless it must
/// shrink.
pub(super) fn scale_to_fit(subject: Rect, width: f64, height: f64) -> f64 {
    let scale = (width / subject.w.max(1.0)).min(height / subject.h.max(1.0));
    if scale >= 1.0 {
        scale.floor().min(MAX_SCALE)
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
            has_edged_lines: false,
            inverts_art: false,
        }
    }

    /// For drawing on `backdrop`.
    pub(super) fn on(self, backdrop: Backdrop) -> Self {
        Self {
            has_edged_lines: backdrop.needs_edged_lines(),
            inverts_art: backdrop.inverts_art,
            ..self
        }
    }

    /// With `subject` as large as `panel` has room for.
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
        let samples = (1.0 / self.scale).ceil().min(MAX_SAMPLES) as u32;
        let color_at = |point: Point| {
            if point.x < 0.0 || point.y < 0.0 {
                [0; 4]
            } else {
                let own = color(point.x as u32, point.y as u32);
                if self.inverts_art {
                    theme::inverted(own.into()).0
                } else {
                    own
                }
            }
        };
        // In art px, from the centre of a picture pixel.
        let sample_offset =
            |step: u32| ((f64::from(step) + 0.5) / f64::from(samples) - 0.5) / self.scale;
        canvas.shade(self.rect(area).grown(0.5), |x, y| {
            let center = self.source(x, y);
            if samples == 1 {
                return color_at(center).into();
            }
            let offsets = (0..samples * samples).map(|index| {
                Point::new(
                    sample_offset(index % samples),
                    sample_offset(index / samples),
                )
            });
            mean_color(offsets.map(|offset| color_at(center + offset)))
        });
    }

    pub(super) fn frame(&self, canvas: &mut Canvas, frame: &Frame) {
        let is_soft = is_soft(frame);
        self.pixels(canvas, frame.content.into(), |x, y| {
            shown_color(frame, is_soft, x, y)
        });
    }

    pub(super) fn ring(&self, canvas: &mut Canvas, points: &[Point], pen: Pen) {
        let points: Vec<Point> = points.iter().map(|&point| self.point(point)).collect();
        if self.has_edged_lines && pen.color[3] == 255 {
            canvas.ring(&points, pen.edge());
        }
        canvas.ring(&points, pen);
    }

    /// A polygon's pieces show as faint lines within its outline.
    pub(super) fn shape(&self, canvas: &mut Canvas, shape: &Shape, pen: Pen) {
        if let Shape::Polygon(polygon) = shape {
            for piece in polygon.pieces.iter() {
                self.ring(canvas, piece, Pen::solid(theme::faded(pen.color, 90), 1.0));
            }
        }
        // A chord strays from its arc by the square of its length, so this many keep within a
        // pixel.
        let steps = (4.0 * (shape.bounds().w * self.scale).sqrt()).clamp(12.0, 1024.0);
        for points in shape.rings(steps as usize).iter() {
            self.ring(canvas, points, pen);
        }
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
            let pixel = self.rect(Rect::new(x.into(), y.into(), 1.0, 1.0));
            let inwards = Point::from(inwards);
            canvas.arrowhead(
                pixel.center() - inwards * (self.scale / 2.0 + 2.0),
                inwards,
                length,
                theme::TEXT,
            );
            if self.scale >= MIN_SCALE_TO_FRAME_PIXELS {
                canvas.ring(&pixel.grown(-1.0).corners(), Pen::solid(theme::TEXT, 2.0));
            } else {
                canvas.fill(pixel, theme::TEXT);
            }
        }
    }

    /// A measuring line between two points of the art.
    pub(super) fn span(&self, canvas: &mut Canvas, [from, to]: [Point; 2], color: Color) {
        let from = self.point(from);
        let to = self.point(to);
        canvas.line(from, to, Pen::solid(theme::PAGE, 4.0));
        canvas.line(from, to, Pen::solid(color, 2.0));
        for end in [from, to] {
            canvas.dot(end, 3, color);
        }
    }
}

/// Each colour weighs as much as it is opaque, so that clear pixels do not darken an edge.
fn mean_color(colors: impl Iterator<Item = [u8; 4]>) -> Color {
    let mut sums = [0; 3];
    let mut total_alpha = 0;
    let mut count = 0;
    for color in colors {
        let alpha = u32::from(color[3]);
        for (sum, level) in sums.iter_mut().zip(color) {
            *sum += u32::from(level) * alpha;
        }
        total_alpha += alpha;
        count += 1;
    }
    let [red, green, blue] = sums.map(|sum| (sum / total_alpha.max(1)) as u8);
    Rgba([red, green, blue, (total_alpha / count) as u8])
}
