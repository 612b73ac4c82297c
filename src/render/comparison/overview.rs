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

/// One kind of shape, or the stored hitboxes.
#[derive(Clone, Copy)]
struct Series {
    name: &'static str,
    pen: Pen,
    standing: Standing,
}
/// `kinds` must not be empty.
pub(super) fn draw(kinds: &[ShapeKind], all: &[Comparison]) -> Canvas {
    let stored = Standing::of_stored(all).map(|standing| Series {
        name: "hitbox",
        pen: Pen::STORED,
        standing,
    });
    let fitted = kinds.iter().map(|&kind| Series {
        name: kind.name(),
        pen: Pen::for_shape(kind),
        standing: Standing::of(kind, all),
    });
    let series: Vec<Series> = stored.into_iter().chain(fitted).collect();
    let first = series[0];
    let second = series.get(1).copied();
    let points: Vec<Point> = all
        .iter()
        .filter_map(|each| plot_point(each, first, second))
        .collect();
    let plot = scatter::plot(&points, axes(&points, first, second), PLOT_SIDE);
    let worst = Comparison::most_noticeable_first(all)
        .into_iter()
        .take(WORST_SHOWN);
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
        "What a player would notice most",
    );
    body.paste(&gallery, PLOT_SIDE, HEADING_HEIGHT);

    let key_entry = |series: &Series| {
        let median = percent(series.standing.median_error.unwrap_or(0.0));
        KeyEntry::new(
            Mark::Line(series.pen),
            format!("{}: median error {median}", series.name),
        )
    };
    let key: Vec<KeyEntry> = series.iter().map(key_entry).collect();
    let title = format!("Hitbox error on {}", count(points.len(), "frame"));
    legend::stack(&[legend::header(body.bounds().w, &title, &key), body])
}

/// The first kind's error against the second's, or against its own waste if there is no second.
fn plot_point(comparison: &Comparison, first: Series, second: Option<Series>) -> Option<Point> {
    let of = |series: Series| comparison.all().find(|each| each.name() == series.name);
    let own = of(first)?;
    let other = second.and_then(of);
    Some(Point::new(
        own.play.error,
        other.map_or(own.area.waste, |other| other.play.error),
    ))
}

fn axes(points: &[Point], first: Series, second: Option<Series>) -> [Axis; 2] {
    let error_axis = |series: Series| Axis {
        title: format!("{} error (share of wrong hits)", series.name),
        wins: String::new(),
        color: series.pen.color,
    };
    let Some(second) = second else {
        let title = format!("{} waste (share of its area)", first.name);
        return [
            error_axis(first),
            Axis {
                title,
                ..error_axis(first)
            },
        ];
    };
    let with_wins = |series: Series, wins: usize| Axis {
        wins: format!("{} is better: {wins}", series.name),
        ..error_axis(series)
    };
    let first_wins = points.iter().filter(|point| point.x <= point.y).count();
    [
        with_wins(first, first_wins),
        with_wins(second, points.len() - first_wins),
    ]
}

/// The frame with two of its shapes: both if it has two, and otherwise the first and the best.
fn card(comparison: &Comparison) -> Card<'_> {
    let mut shown: Vec<&Measured> = comparison.all().collect();
    if shown.len() > 2 {
        shown.truncate(1);
        shown.extend(comparison.best());
        shown.dedup_by_key(|measured| measured.name());
    }
    let errors: Vec<String> = shown
        .iter()
        .map(|each| format!("{} {}", each.name(), percent(each.play.error)))
        .collect();
    let fitted = shown.iter().filter(|each| !each.is_stored);
    let mut card = Card::new(
        &comparison.frame,
        fitted.map(|each| each.shape.clone()).collect(),
        vec![errors.join(", ")],
    );
    card.stored.extend(
        comparison
            .hitbox
            .iter()
            .map(|stored| (stored.shape.clone(), Pen::STORED)),
    );
    card
}
