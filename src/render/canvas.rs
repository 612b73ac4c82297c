//! Drawing in picture pixels.

use image::{RgbaImage, imageops};
use imageproc::drawing::{
    draw_filled_circle_mut, draw_filled_rect_mut, draw_polygon_mut, draw_text_mut,
};
use imageproc::pixelops::interpolate;

use super::backdrop::{Backdrop, Background};
use super::text::Style;
use super::theme;
use super::theme::Color;
use crate::geometry::{Point, Rect};

/// The side of a square in the checkerboard that shows where art is clear.
const CHECK_SIDE: u32 = 12;
/// Keeps a filled rect's size within what `imageproc` can add up. Any canvas is smaller.
const MAX_FILL_SIDE: f64 = 1e5;
/// No dot or arrowhead reaches farther than this from its point.
const MAX_MARK_SIZE: f64 = 32.0;

/// An opaque picture. Whatever falls outside it is clipped.
pub(super) struct Canvas(pub(super) RgbaImage);

impl Canvas {
    pub(super) fn new(width: f64, height: f64) -> Self {
        Self(RgbaImage::from_pixel(
            (width.ceil() as u32).max(1),
            (height.ceil() as u32).max(1),
            theme::PAGE,
        ))
    }

    pub(super) fn checkered(width: f64, height: f64, backdrop: Backdrop) -> Self {
        let mut canvas = Self::new(width, height);
        canvas.checker(canvas.bounds(), backdrop);
        canvas
    }

    /// The finished page.
    pub(super) fn into_image(mut self, background: Background) -> RgbaImage {
        if background.is_light() {
            self.0
                .pixels_mut()
                .for_each(|pixel| *pixel = theme::on_light_page(*pixel));
        }
        self.0
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::new(0.0, 0.0, self.0.width().into(), self.0.height().into())
    }

    pub(super) fn checker(&mut self, area: Rect, Backdrop { checks, .. }: Backdrop) {
        let left = area.x as u32;
        let top = area.y as u32;
        self.shade(area, |x, y| {
            let column = x.wrapping_sub(left) / CHECK_SIDE;
            let row = y.wrapping_sub(top) / CHECK_SIDE;
            checks[((column + row) % 2) as usize]
        });
    }

    /// Lays `color(x, y)` over each pixel of `area`, by that colour's alpha.
    pub(super) fn shade(&mut self, area: Rect, mut color: impl FnMut(u32, u32) -> Color) {
        let span =
            |from: f64, to: f64, side: u32| from.round() as u32..(to.round() as u32).min(side);
        for y in span(area.y, area.bottom(), self.0.height()) {
            for x in span(area.x, area.right(), self.0.width()) {
                let over = color(x, y);
                let under = self.0.get_pixel_mut(x, y);
                match over[3] {
                    0 => {}
                    255 => *under = over,
                    alpha => {
                        let mixed = interpolate(over, *under, f32::from(alpha) / 255.0);
                        *under = theme::faded(mixed, 255);
                    }
                }
            }
        }
    }

    /// Fills at least one pixel, however small `area` is.
    pub(super) fn fill(&mut self, area: Rect, color: Color) {
        if !area.overlaps(&self.bounds()) {
            return;
        }
        let left = area.x.round().max(0.0);
        let top = area.y.round().max(0.0);
        let width = (area.right().round() - left).clamp(1.0, MAX_FILL_SIDE);
        let height = (area.bottom().round() - top).clamp(1.0, MAX_FILL_SIDE);
        let pixels =
            imageproc::rect::Rect::at(left as i32, top as i32).of_size(width as u32, height as u32);
        draw_filled_rect_mut(&mut self.0, pixels, color);
    }

    pub(super) fn paste(&mut self, other: &Self, x: f64, y: f64) {
        imageops::replace(&mut self.0, &other.0, x as i64, y as i64);
    }

    /// `x`, `y` is the top-left of the line. Returns the text's width.
    pub(super) fn text(&mut self, x: f64, y: f64, style: Style, text: &str) -> f64 {
        if let Some(font) = style.font() {
            let [x, y] = [x, y].map(|px| px.round() as i32);
            let size = style.size as f32;
            draw_text_mut(&mut self.0, style.color, x, y, size, font, text);
        }
        style.width(text)
    }

    /// The same for text that is shortened to fit `room`.
    pub(super) fn text_within(&mut self, x: f64, y: f64, style: Style, text: &str, room: f64) {
        self.text(x, y, style, &style.shortened(text, room));
    }

    pub(super) fn dot(&mut self, center: Point, radius: i32, color: Color) {
        if self.is_near(center) {
            let center = (center.x.round() as i32, center.y.round() as i32);
            draw_filled_circle_mut(&mut self.0, center, radius, color);
        }
    }

    /// A triangle whose tip is at `tip` and which points along `direction`.
    pub(super) fn arrowhead(&mut self, tip: Point, direction: Point, length: f64, color: Color) {
        let base = tip - direction * length;
        let side = direction.outward() * (length * 0.6);
        let corners = [tip, base + side, base - side].map(|corner| {
            imageproc::point::Point::new(corner.x.floor() as i32, corner.y.floor() as i32)
        });
        // `imageproc` panics if a polygon ends where it starts.
        if self.is_near(tip) && corners[0] != corners[2] {
            draw_polygon_mut(&mut self.0, &corners, color);
        }
    }

    /// Whether a mark at `point` could show. A far one's coordinates might not fit an `i32`.
    fn is_near(&self, point: Point) -> bool {
        self.bounds()
            .grown(MAX_MARK_SIZE)
            .overlaps(&Rect::at_point(point))
    }
}
