//! A scatter plot of two shares.

use image::imageops;

use super::canvas::{Canvas, Style};
use super::theme::{self, Color, Pen};
use crate::geometry::{Point, Rect};

pub(super) struct Axis {
    pub(super) title: String,
    /// What it means for a point to be lower on this axis than on the other, and the colour of such points.
    pub(super) wins: String,
    pub(super) color: Color,
}

/// Points that are lower in x are discs, and those lower in y are triangles.
pub(super) fn plot(points: &[Point], [across, up]: [Axis; 2], side: f64) -> Canvas {
    let mut canvas = Canvas::new(side, side);
    let area = Rect {
        x: 84.0,
        y: 12.0,
        w: side - 104.0,
        h: side - 76.0,
    };
    let tenths = (points
        .iter()
        .fold(0.1, |most, point| point.x.max(point.y).max(most))
        * 10.0)
        .ceil();
    let at = |x: f64, y: f64| {
        Point::new(
            (area.x + x * 10.0 / tenths * area.w).round(),
            (area.bottom() - y * 10.0 / tenths * area.h).round(),
        )
    };
    canvas.fill(area, theme::PANEL);
    for tick in (0..=tenths as u32).map(f64::from) {
        let (share, label) = (tick / 10.0, format!("{}%", tick * 10.0));
        let pen = Pen::solid(
            if tick == 0.0 {
                theme::MUTED
            } else {
                theme::CHECKS[1]
            },
            1.0,
        );
        canvas.line(at(share, 0.0), at(share, tenths / 10.0), pen);
        canvas.line(at(0.0, share), at(tenths / 10.0, share), pen);
        canvas.text(
            at(share, 0.0).x - Style::NOTE.width(&label) / 2.0,
            area.bottom() + 8.0,
            Style::NOTE,
            &label,
        );
        canvas.text(
            area.x - 8.0 - Style::NOTE.width(&label),
            at(0.0, share).y - 7.0,
            Style::NOTE,
            &label,
        );
    }
    canvas.line(
        at(0.0, 0.0),
        at(tenths / 10.0, tenths / 10.0),
        Pen {
            color: theme::MUTED,
            width: 1.0,
            dashes: &[6.0, 5.0],
        },
    );
    for point in points {
        let center = at(point.x, point.y);
        if point.x <= point.y {
            canvas.dot(center, 4, theme::PANEL);
            canvas.dot(center, 3, across.color);
        } else {
            canvas.arrowhead(
                center - Point::new(0.0, 5.0),
                Point::new(0.0, -1.0),
                8.0,
                up.color,
            );
        }
    }
    canvas.text(
        area.x + 12.0,
        area.y + 10.0,
        Style::BODY.colored(across.color),
        &across.wins,
    );
    canvas.text(
        area.right() - 12.0 - Style::BODY.width(&up.wins),
        area.bottom() - 28.0,
        Style::BODY.colored(up.color),
        &up.wins,
    );
    canvas.text(
        area.center().x - Style::BODY.width(&across.title) / 2.0,
        area.bottom() + 30.0,
        Style::BODY,
        &across.title,
    );
    let mut upright = Canvas::new(Style::BODY.width(&up.title) + 2.0, 20.0);
    upright.text(0.0, 0.0, Style::BODY, &up.title);
    canvas.paste(
        &Canvas(imageops::rotate270(&upright.0)),
        18.0,
        area.center().y - upright.bounds().w / 2.0,
    );
    canvas
}
