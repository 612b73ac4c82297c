//! A scatter plot of two shares.

use image::imageops;

use crate::geometry::{Point, Rect};
use crate::render::canvas::Canvas;
use crate::render::text::Style;
use crate::render::theme;
use crate::render::theme::{Color, Pen};

/// The room round the plot, in px. The labels and titles are on the left and below.
const LEFT: f64 = 84.0;
const TOP: f64 = 12.0;
const RIGHT: f64 = 20.0;
const BOTTOM: f64 = 64.0;
const LABEL_GAP: f64 = 8.0;

pub(super) struct Axis {
    pub(super) title: String,
    /// What it means for a point to be lower on this axis than on the other.
    pub(super) wins: String,
    /// The colour of such points.
    pub(super) color: Color,
}

struct Plot {
    canvas: Canvas,
    area: Rect,
    /// Both axes run from 0 to this many tenths.
    tenths: f64,
}

/// Points that are lower in x are discs, and those lower in y are triangles.
pub(super) fn plot(points: &[Point], [across, up]: [Axis; 2], side: f64) -> Canvas {
    let highest = points
        .iter()
        .fold(0.1, |highest, point| point.x.max(point.y).max(highest));
    let mut plot = Plot {
        canvas: Canvas::new(side, side),
        area: Rect::from_edges(LEFT, TOP, side - RIGHT, side - BOTTOM),
        tenths: (highest * 10.0).ceil(),
    };
    plot.draw_grid();
    for point in points {
        let center = plot.place(point.x, point.y);
        if point.x <= point.y {
            plot.canvas.dot(center, 4, theme::PANEL);
            plot.canvas.dot(center, 3, across.color);
        } else {
            plot.canvas
                .arrowhead(center - Point::new(0.0, 5.0), -Point::Y_AXIS, 8.0, up.color);
        }
    }
    plot.draw_words(&across, &up);
    plot.canvas
}

impl Plot {
    fn place(&self, x: f64, y: f64) -> Point {
        let across = x * 10.0 / self.tenths * self.area.w;
        let up = y * 10.0 / self.tenths * self.area.h;
        Point::new(
            (self.area.x + across).round(),
            (self.area.bottom() - up).round(),
        )
    }

    /// A labelled line at each tenth, and the diagonal where the two shares are equal.
    fn draw_grid(&mut self) {
        let end = self.tenths / 10.0;
        self.canvas.fill(self.area, theme::PANEL);
        for tick in 0..=self.tenths as u32 {
            let share = f64::from(tick) / 10.0;
            let on_x_axis = self.place(share, 0.0);
            let on_y_axis = self.place(0.0, share);
            let pen = Pen::solid(
                if tick == 0 {
                    theme::MUTED
                } else {
                    theme::CHECKS[1]
                },
                1.0,
            );
            self.canvas.line(on_x_axis, self.place(share, end), pen);
            self.canvas.line(on_y_axis, self.place(end, share), pen);

            let label = format!("{}%", tick * 10);
            let width = Style::NOTE.width(&label);
            self.canvas.text(
                on_x_axis.x - width / 2.0,
                self.area.bottom() + LABEL_GAP,
                Style::NOTE,
                &label,
            );
            self.canvas.text(
                self.area.x - LABEL_GAP - width,
                on_y_axis.y - Style::NOTE.size / 2.0,
                Style::NOTE,
                &label,
            );
        }
        let dashed = Pen {
            dashes: &[6.0, 5.0],
            ..Pen::solid(theme::MUTED, 1.0)
        };
        self.canvas
            .line(self.place(0.0, 0.0), self.place(end, end), dashed);
    }

    fn draw_words(&mut self, across: &Axis, up: &Axis) {
        let Self { canvas, area, .. } = self;
        let style = Style::BODY;
        // Each side of the diagonal says in its far corner who wins there.
        canvas.text(
            area.x + 12.0,
            area.y + 10.0,
            style.colored(across.color),
            &across.wins,
        );
        canvas.text(
            area.right() - 12.0 - style.width(&up.wins),
            area.bottom() - 28.0,
            style.colored(up.color),
            &up.wins,
        );

        canvas.text(
            area.center().x - style.width(&across.title) / 2.0,
            area.bottom() + 30.0,
            style,
            &across.title,
        );
        let mut level = Canvas::new(style.width(&up.title) + 2.0, 20.0);
        level.text(0.0, 0.0, style, &up.title);
        let turned = Canvas(imageops::rotate270(&level.0));
        canvas.paste(&turned, 18.0, area.center().y - level.bounds().w / 2.0);
    }
}
