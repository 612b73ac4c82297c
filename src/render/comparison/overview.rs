//! The errors of many frames: a scatter plot, beside the worst of them.

use super::scatter::{self, Axis};
use crate::compare::{Comparison, Measured, Standing};
use crate::format::{count, percent};
use crate::geometry::{Point, ShapeKind};
use crate::render::canvas::Canvas;
use crate::render::card::Card;
use crate::render::gallery::Gallery;
use crate::render::legend::{self, KeyEntry, MARGIN, Mark};
use crate::render::text::Style;
use crate::render::theme::Pen;

const PLOT_SIDE: f64 = 760.0;
/// The gallery holds three rows of three, below a heading.
const WORST_SHOWN: usize = 9;
const GALLERY_WIDTH: f64 = 660.0;
const HEADING_HEIGHT: f64 = 36.0;

/// `kinds` must not be empty.
pub(super) fn draw(kinds: &[ShapeKind], all: &[Comparison]) -> Canvas {
    let first = kinds[0];
    let second = kinds.get(1).copied();
    let points: Vec<Point> = all
        .iter()
        .filter_map(|each| plot_point(each, first, second))
        .collect();
    let plot = scatter::plot(&points, axes(&points, first, second), PLOT_SIDE);
    let worst = Comparison::worst_first(all).into_iter().take(WORST_SHOWN);
    let gallery = Gallery::of(worst.map(card).collect()).strip(GALLERY_WIDTH);

    let mut body = Canvas::new(
        PLOT_SIDE + gallery.bounds().w,
        PLOT_SIDE.max(gallery.bounds().h + HEADING_HEIGHT),
    );
    body.paste(&plot, 0.0, 0.0);
    body.text(
        PLOT_SIDE + MARGIN,
        10.0,
        Style::BODY,
        "The worst, even with their best shape",
    );
    body.paste(&gallery, PLOT_SIDE, HEADING_HEIGHT);

    let key_entry = |&kind: &ShapeKind| {
        let median = Standing::of(kind, all).median_error.unwrap_or(0.0);
        KeyEntry::new(
            Mark::Line(Pen::for_shape(kind)),
            format!("{kind}: median error {}", percent(median)),
        )
    };
    let key: Vec<KeyEntry> = kinds.iter().map(key_entry).collect();
    let title = format!("Hitbox error on {}", count(points.len(), "frame"));
    legend::stack(&[legend::header(body.bounds().w, &title, &key), body])
}

/// The first kind's error against the second's, or against its own waste if there is no second.
fn plot_point(
    comparison: &Comparison,
    first: ShapeKind,
    second: Option<ShapeKind>,
) -> Option<Point> {
    let own = comparison.of(first)?;
    let other = second.and_then(|kind| comparison.of(kind));
    Some(Point::new(
        own.play.error,
        other.map_or(own.area.waste, |other| other.play.error),
    ))
}

fn axes(points: &[Point], first: ShapeKind, second: Option<ShapeKind>) -> [Axis; 2] {
    let error_axis = |kind: ShapeKind| Axis {
        title: format!("{kind} error (share of wrong hits)"),
        wins: String::new(),
        color: Pen::for_shape(kind).color,
    };
    let Some(second) = second else {
        let title = format!("{first} waste (share of its area)");
        return [
            error_axis(first),
            Axis {
                title,
                ..error_axis(first)
            },
        ];
    };
    let with_wins = |kind: ShapeKind, wins: usize| Axis {
        wins: format!("{kind} is better: {wins}"),
        ..error_axis(kind)
    };
    let first_wins = points.iter().filter(|point| point.x <= point.y).count();
    [
        with_wins(first, first_wins),
        with_wins(second, points.len() - first_wins),
    ]
}

/// The frame with two of its shapes: both if it has two, and otherwise the cheapest and the best.
fn card(comparison: &Comparison) -> Card<'_> {
    let mut shown: Vec<&Measured> = comparison.shapes.iter().collect();
    if shown.len() > 2 {
        shown.truncate(1);
        shown.extend(comparison.best());
        shown.dedup_by_key(|measured| measured.shape.kind());
    }
    let errors: Vec<String> = shown
        .iter()
        .map(|each| format!("{} {}", each.shape.kind(), percent(each.play.error)))
        .collect();
    let shapes = shown.iter().map(|each| each.shape.clone()).collect();
    Card::new(&comparison.frame, shapes, vec![errors.join(", ")])
}
