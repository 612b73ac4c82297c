//! One frame with what is drawn over it, and its caption.

use super::backdrop::Backdrop;
use super::canvas::Canvas;
use super::theme;
use super::theme::{Color, Pen};
use super::view::View;
use crate::geometry::{Point, Rect, Shape};
use crate::mask::Region;
use crate::source::Frame;

/// Art that is drawn smaller than this many px gets thin lines.
const MIN_SIDE_FOR_FULL_LINES: f64 = 140.0;
/// A canvas of which less than this share is used is cropped, to that part and a margin of the
/// second share of its side.
const MIN_USED_SHARE: f64 = 0.7;
const CROP_MARGIN: f64 = 0.04;

/// A measuring line between two points of the art.
#[derive(Clone)]
pub(super) struct Span {
    pub(super) ends: [Point; 2],
    pub(super) color: Color,
}

#[derive(Clone)]
pub(super) struct Card<'a> {
    pub(super) frame: &'a Frame,
    pub(super) shapes: Vec<Shape>,
    /// Shapes with pens of their own: the frame's stored hitboxes, and its animation's stable shapes.
    pub(super) stored: Vec<(Shape, Pen)>,
    /// Outlines that are no shape of ours.
    pub(super) rings: Vec<Vec<Point>>,
    pub(super) spans: Vec<Span>,
    /// Lines of text below the frame's name.
    pub(super) notes: Vec<String>,
    /// The colour of its border and of its first note, if it is to stand out.
    pub(super) alert: Option<Color>,
    /// Where its canvas lies among those of the cards that share its view.
    pub(super) offset: Point,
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
            alert: None,
            offset: Point::default(),
        }
    }

    /// The frame's whole canvas.
    pub(super) fn cell(&self) -> Rect {
        Region::whole(self.frame.mask.size()).into()
    }

    /// The art and everything drawn on it, or `None` if that is nothing.
    fn extent(&self) -> Option<Rect> {
        let stored = self.stored.iter().map(|(shape, _)| shape);
        let of_shapes = self.shapes.iter().chain(stored).map(Shape::bounds);
        let rings = self.rings.iter().filter(|points| !points.is_empty());
        let of_rings = rings.map(|points| Rect::around(points));
        let art = self.frame.mask.rect().map(Rect::from);
        let all = of_shapes.chain(of_rings).chain(art).reduce(Rect::union);
        all.map(|extent| extent.moved(self.offset))
    }

    /// What a view of all of `cards` must show: their canvases, unless those are mostly empty.
    pub(super) fn subject(cards: &[Self]) -> Rect {
        let cells = cards.iter().map(|card| card.cell().moved(card.offset));
        let canvas = cells.reduce(Rect::union).unwrap_or_default();
        let Some(used) = cards.iter().filter_map(Self::extent).reduce(Rect::union) else {
            return canvas;
        };
        let whole = canvas.union(used);
        if used.w * used.h >= MIN_USED_SHARE * whole.w * whole.h {
            return whole;
        }
        used.grown((CROP_MARGIN * used.longer_side()).ceil())
    }

    /// Draws its canvas within `panel`, and all on it. `view` is that of the cards that share one.
    pub(super) fn draw_panel(
        &self,
        canvas: &mut Canvas,
        panel: Rect,
        view: View,
        backdrop: Backdrop,
    ) -> View {
        let view = view.moved(self.offset).on(backdrop);
        canvas.fill(panel, theme::PANEL);
        canvas.checker(view.rect(self.cell()).within(panel), backdrop);
        self.draw(canvas, view);
        if let Some(color) = self.alert {
            canvas.ring(&panel.grown(-2.0).corners(), Pen::solid(color, 4.0));
        }
        view
    }

    /// Draws the art and what lies over it.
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
            view.shape(canvas, shape, pen.edge());
        }
        let ring_pen = to_scale(Pen::solid(theme::SKY, 2.0));
        for points in &self.rings {
            view.ring(canvas, points, ring_pen.edge());
        }
        for (shape, pen) in &self.stored {
            view.shape(canvas, shape, *pen);
        }
        for points in &self.rings {
            view.ring(canvas, points, ring_pen);
        }
        for span in &self.spans {
            view.span(canvas, span.ends, span.color);
        }
    }
}
