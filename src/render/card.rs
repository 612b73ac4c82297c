//! One frame with what is drawn over it, and its caption.

use super::canvas::Canvas;
use super::theme::{self, Color, Pen};
use super::view::View;
use crate::geometry::{Point, Rect, Shape};
use crate::mask::Region;
use crate::source::Frame;

/// Art that is drawn smaller than this many px gets thin lines.
const MIN_SIDE_FOR_FULL_LINES: f64 = 140.0;

/// A measuring line between two points of the art.
pub(super) struct Span {
    pub(super) ends: [Point; 2],
    pub(super) color: Color,
}

pub(super) struct Card<'a> {
    pub(super) frame: &'a Frame,
    pub(super) shapes: Vec<Shape>,
    /// The frame's stored hitboxes, and the pen for each.
    pub(super) stored: Vec<(Shape, Pen)>,
    /// Outlines that are no shape of ours.
    pub(super) rings: Vec<Vec<Point>>,
    pub(super) spans: Vec<Span>,
    /// Lines of text below the frame's name.
    pub(super) notes: Vec<String>,
}

impl<'a> Card<'a> {
    pub(super) fn new(frame: &'a Frame, shapes: Vec<Shape>, notes: Vec<String>) -> Self {
        Self {
            frame,
            shapes,
            stored: Vec::new(),
            rings: Vec::new(),
            spans: Vec::new(),
            notes,
        }
    }

    /// The frame's whole canvas.
    pub(super) fn cell(&self) -> Rect {
        Region::whole(self.frame.mask.size()).into()
    }

    /// The canvas and everything drawn on it.
    pub(super) fn subject(&self) -> Rect {
        let stored = self.stored.iter().map(|(shape, _)| shape);
        let of_shapes = self.shapes.iter().chain(stored).map(Shape::bounds);
        let rings = self.rings.iter().filter(|points| !points.is_empty());
        let of_rings = rings.map(|points| Rect::around(points));
        of_shapes.chain(of_rings).fold(self.cell(), Rect::union)
    }

    /// Draws all but the caption.
    pub(super) fn draw(&self, canvas: &mut Canvas, view: View) {
        let drawn_side = view.rect(self.frame.mask.bounds().into()).longer_side();
        let to_scale = |pen: Pen| {
            if drawn_side < MIN_SIDE_FOR_FULL_LINES {
                pen.thin()
            } else {
                pen
            }
        };
        view.frame(canvas, self.frame);
        for shape in &self.shapes {
            view.shape(canvas, shape, to_scale(Pen::for_shape(shape.kind())));
        }
        // These lie on the art and not around it, so they need a dark edge to show against it.
        for (shape, pen) in &self.stored {
            view.shape(
                canvas,
                shape,
                Pen::solid(theme::faded(theme::PAGE, 200), pen.width + 2.0),
            );
        }
        for (shape, pen) in &self.stored {
            view.shape(canvas, shape, *pen);
        }
        for points in &self.rings {
            view.ring(canvas, points, to_scale(Pen::solid(theme::SKY, 2.0)));
        }
        for span in &self.spans {
            view.span(canvas, span.ends, span.color);
        }
    }
}
