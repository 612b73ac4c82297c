//! A plot of several shapes' errors, with a row of dots for each. Lengths here are in picture px.

use crate::format::percent;
use crate::geometry::{Point, Rect};
use crate::render::canvas::Canvas;
use crate::render::text::Style;
use crate::render::theme;
use crate::render::theme::{Color, Pen};

/// The room round the plot.
const LEFT: f64 = 30.0;
const TOP: f64 = 12.0;
const RIGHT: f64 = 30.0;
const BOTTOM: f64 = 64.0;
const MAX_ROW_HEIGHT: f64 = 112.0;
/// At the top of each row.
const WORDS_HEIGHT: f64 = 30.0;

pub(super) struct Strip {
    pub(super) name: &'static str,
    /// What follows its name and its median.
    pub(super) remark: String,
    pub(super) color: Color,
    pub(super) errors: Vec<f64>,
    pub(super) median: f64,
}

pub(super) fn plot(strips: &[Strip], side: f64) -> Canvas {
    let row_height = ((side - TOP - BOTTOM) / strips.len() as f64)
        .min(MAX_ROW_HEIGHT)
        .floor();
    let area = Rect::new(
        LEFT,
        TOP,
        side - LEFT - RIGHT,
        row_height * strips.len() as f64,
    );
    let mut canvas = Canvas::new(side, area.bottom() + BOTTOM);
    let highest = strips
        .iter()
        .flat_map(|strip| &strip.errors)
        .fold(0.1, |highest, error| error.max(highest));
    let tenths = (highest * 10.0).ceil();
    let x_of = |error: f64| (area.x + error * 10.0 / tenths * area.w).round();

    for (row, strip) in strips.iter().enumerate() {
        let top = area.y + row as f64 * row_height;
        let band = Rect::new(
            area.x,
            top + WORDS_HEIGHT,
            area.w,
            row_height - WORDS_HEIGHT - 6.0,
        );
        canvas.fill(band, theme::PANEL);
        let upright = |x: f64| [Point::new(x, band.y), Point::new(x, band.bottom())];
        for tick in 0..=tenths as u32 {
            let [from, to] = upright(x_of(f64::from(tick) / 10.0));
            canvas.line(from, to, Pen::solid(theme::CHECKS[1], 1.0));
        }
        // Steps of the golden ratio spread any number of dots evenly over the band's height.
        for (index, &error) in strip.errors.iter().enumerate() {
            let height = (0.5 + index as f64 * (5f64.sqrt() - 1.0) / 2.0).fract();
            canvas.dot(
                Point::new(x_of(error), band.y + 6.0 + height * (band.h - 12.0)),
                3,
                strip.color,
            );
        }
        let [from, to] = upright(x_of(strip.median));
        let median_pen = Pen::solid(theme::TEXT, 3.0);
        canvas.line(from, to, median_pen.edge());
        canvas.line(from, to, median_pen);

        let name_style = Style::BOLD.colored(strip.color);
        let width = canvas.text(area.x, top + 8.0, name_style, strip.name);
        let words = format!(": median {}{}", percent(strip.median), strip.remark);
        canvas.text(area.x + width, top + 8.0, Style::BODY, &words);
    }
    for tick in 0..=tenths as u32 {
        let label = format!("{}%", tick * 10);
        let x = x_of(f64::from(tick) / 10.0) - Style::NOTE.width(&label) / 2.0;
        canvas.text(x, area.bottom() + 2.0, Style::NOTE, &label);
    }
    let title = "error (share of wrong hits), with a dot for each frame";
    canvas.text(
        area.center().x - Style::BODY.width(title) / 2.0,
        area.bottom() + 26.0,
        Style::BODY,
        title,
    );
    canvas
}
