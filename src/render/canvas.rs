//! Drawing in picture pixels.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use image::{RgbaImage, imageops};
use imageproc::drawing::{
    draw_filled_circle_mut, draw_filled_rect_mut, draw_polygon_mut, draw_text_mut,
};
use imageproc::pixelops::interpolate;

use super::theme::{self, Color, Pen};
use crate::geometry::{Point, Rect, ring};

static FONTS: LazyLock<[Option<FontRef<'static>>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()].map(|bytes| FontRef::try_from_slice(bytes).ok())
});

/// How text looks. `size` is the height of a line, in px.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) size: f64,
    pub(super) color: Color,
    pub(super) bold: bool,
}

impl Style {
    pub(super) const TITLE: Self = Self {
        size: 20.0,
        color: theme::TEXT,
        bold: true,
    };
    pub(super) const BODY: Self = Self {
        size: 16.0,
        color: theme::TEXT,
        bold: false,
    };
    pub(super) const NOTE: Self = Self {
        size: 14.0,
        color: theme::MUTED,
        bold: false,
    };

    pub(super) fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    fn font(&self) -> Option<&'static FontRef<'static>> {
        FONTS[usize::from(self.bold)].as_ref()
    }

    pub(super) fn width(&self, text: &str) -> f64 {
        let Some(font) = self.font().map(|font| font.as_scaled(self.size as f32)) else {
            return 0.0;
        };
        text.chars()
            .map(|letter| f64::from(font.h_advance(font.glyph_id(letter))))
            .sum::<f64>()
            .ceil()
    }

    /// `text` within `room`. It loses its middle, since names tend to differ at their ends.
    pub(super) fn shortened(&self, text: &str, room: f64) -> String {
        let letters: Vec<char> = text
            .chars()
            .map(|letter| if letter.is_control() { ' ' } else { letter })
            .collect();
        let keeping = |kept: usize| -> String {
            let head = if kept < 8 { 0 } else { kept * 2 / 5 };
            letters[..head]
                .iter()
                .chain((kept < letters.len()).then_some(&'…'))
                .chain(&letters[letters.len() - (kept - head)..])
                .collect()
        };
        (0..=letters.len().min(200))
            .rev()
            .map(keeping)
            .find(|short| self.width(short) <= room)
            .unwrap_or_default()
    }
}

pub(super) struct Canvas(pub(super) RgbaImage);

impl Canvas {
    pub(super) fn new(width: f64, height: f64) -> Self {
        Self(RgbaImage::from_pixel(
            (width.ceil() as u32).max(1),
            (height.ceil() as u32).max(1),
            theme::PAGE,
        ))
    }

    pub(super) fn checkered(width: f64, height: f64) -> Self {
        let mut canvas = Self::new(width, height);
        canvas.checker(canvas.bounds());
        canvas
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect {
            x: 0.0,
            y: 0.0,
            w: self.0.width().into(),
            h: self.0.height().into(),
        }
    }

    pub(super) fn checker(&mut self, area: Rect) {
        let (left, top) = (area.x as u32, area.y as u32);
        self.shade(area, |x, y| {
            theme::CHECKS[((x.wrapping_sub(left) / 12 + y.wrapping_sub(top) / 12) % 2) as usize]
        });
    }

    /// Lays `color(x, y)` over each pixel of `area`, by that colour's alpha.
    pub(super) fn shade(&mut self, area: Rect, mut color: impl FnMut(u32, u32) -> Color) {
        let span =
            |from: f64, to: f64, side: u32| from.round() as u32..(to.round() as u32).min(side);
        for y in span(area.y, area.bottom(), self.0.height()) {
            for x in span(area.x, area.right(), self.0.width()) {
                let (over, under) = (color(x, y), self.0.get_pixel_mut(x, y));
                match over[3] {
                    0 => {}
                    255 => *under = over,
                    alpha => {
                        *under =
                            theme::faded(interpolate(over, *under, f32::from(alpha) / 255.0), 255)
                    }
                }
            }
        }
    }

    pub(super) fn fill(&mut self, area: Rect, color: Color) {
        if area.overlaps(&self.bounds()) {
            let (left, top) = (area.x.round().max(0.0), area.y.round().max(0.0));
            let size = [area.right().round() - left, area.bottom().round() - top]
                .map(|side| side.clamp(1.0, 1e5) as u32);
            draw_filled_rect_mut(
                &mut self.0,
                imageproc::rect::Rect::at(left as i32, top as i32).of_size(size[0], size[1]),
                color,
            );
        }
    }

    pub(super) fn paste(&mut self, other: &Self, x: f64, y: f64) {
        imageops::replace(&mut self.0, &other.0, x as i64, y as i64);
    }

    /// `x`, `y` is the top-left of the line. Returns the text's width.
    pub(super) fn text(&mut self, x: f64, y: f64, style: Style, text: &str) -> f64 {
        if let Some(font) = style.font() {
            draw_text_mut(
                &mut self.0,
                style.color,
                x.round() as i32,
                y.round() as i32,
                style.size as f32,
                font,
                text,
            );
        }
        style.width(text)
    }

    pub(super) fn dot(&mut self, center: Point, radius: i32, color: Color) {
        if self.is_near(center) {
            draw_filled_circle_mut(
                &mut self.0,
                (center.x.round() as i32, center.y.round() as i32),
                radius,
                color,
            );
        }
    }

    /// A triangle whose tip is at `tip` and which points along `way`.
    pub(super) fn arrowhead(&mut self, tip: Point, way: Point, length: f64, color: Color) {
        let (base, side) = (tip - way * length, way.outward() * (length * 0.6));
        let corners = [tip, base + side, base - side].map(|corner| {
            imageproc::point::Point::new(corner.x.floor() as i32, corner.y.floor() as i32)
        });
        if self.is_near(tip) && corners[0] != corners[2] {
            draw_polygon_mut(&mut self.0, &corners, color);
        }
    }

    fn is_near(&self, point: Point) -> bool {
        self.bounds().grown(32.0).overlaps(&Rect {
            x: point.x,
            y: point.y,
            w: 0.0,
            h: 0.0,
        })
    }

    pub(super) fn line(&mut self, from: Point, to: Point, pen: Pen) {
        self.stroke(std::iter::once((from, to)), pen);
    }

    pub(super) fn ring(&mut self, points: &[Point], pen: Pen) {
        self.stroke(ring::edges(points), pen);
    }

    /// imageproc's lines are one pixel wide and unbroken, so each pixel here is shaded by its distance from the line.
    fn stroke(&mut self, edges: impl Iterator<Item = (Point, Point)>, pen: Pen) {
        const PIECE: f64 = 12.0;
        let (period, reach) = (pen.dashes.iter().sum::<f64>(), pen.width / 2.0 + 0.5);
        let is_drawn = |along: f64| {
            let ends = pen.dashes.iter().scan(0.0, |end, dash| {
                Some(std::mem::replace(end, *end + dash) + dash)
            });
            period == 0.0
                || ends
                    .take_while(|&end| end <= along.rem_euclid(period))
                    .count()
                    % 2
                    == 0
        };
        // An odd width is sharp only on pixel centres.
        let shift = Point::new(0.5, 0.5) * (pen.width % 2.0);
        let mut travelled = 0.0;
        for (from, to) in edges.map(|(from, to)| (from + shift, to + shift)) {
            let (length, way) = ((to - from).length(), (to - from).unit());
            let (near, far) =
                crate::geometry::convex::extent(&self.bounds().moved(-from).corners(), way);
            let mut start = (near - PIECE).max(0.0);
            while start < length.min(far + PIECE) {
                let end = length.min(start + PIECE);
                let own = if start == 0.0 { -reach } else { start }..if end == length {
                    end + reach
                } else {
                    end
                };
                self.shade(
                    Rect::around(&[from + way * start, from + way * end]).grown(reach + 1.0),
                    |x, y| {
                        let center = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
                        let along = (center - from).dot(way);
                        let cover = if own.contains(&along) && is_drawn(travelled + along) {
                            reach - center.distance_to_segment(from, to)
                        } else {
                            0.0
                        };
                        theme::faded(
                            pen.color,
                            (cover.clamp(0.0, 1.0) * f64::from(pen.color[3])) as u8,
                        )
                    },
                );
                start = end;
            }
            travelled += length;
        }
    }
}
