//! The errors of many frames: a plot, beside the worst of them.

use super::scatter::Axis;
use super::strips::Strip;
use super::{scatter, strips};
use crate::compare::{Comparison, Contest, Measured, Standing};
use crate::format::{count, percent};
use crate::geometry::{Point, ShapeKind};
use crate::render::canvas::Canvas;
use crate::render::card::Card;
use crate::render::gallery::Gallery;
use crate::render::legend::{KeyEntry, MARGIN, Mark, NEXT_LINE};
use crate::render::text::Style;
use crate::render::theme::Pen;
use crate::render::{PictureOptions, legend};
use crate::sorting::Sorting;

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
/// Neither the contest's kinds nor `all` may be empty.
pub(super) fn draw(contest: &Contest, all: &[Comparison], options: &PictureOptions) -> Canvas {
    let kinds = &contest.kinds;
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
    let plot = match series[..] {
        [first, second] => {
            let points: Vec<Point> = all
                .iter()
                .filter_map(|each| plot_point(each, first, second))
                .collect();
            scatter::plot(&points, axes(&points, first, second), PLOT_SIDE)
        }
        _ => strips::plot(&strips_of(&series, all), PLOT_SIDE),
    };
    let worst = Comparison::most_noticeable_first(all)
        .into_iter()
        .take(WORST_SHOWN);
    let gallery = Gallery::of(worst.map(card).collect(), options).strip(GALLERY_WIDTH);

    let mut body = Canvas::new(
        PLOT_SIDE + gallery.bounds().w,
        plot.bounds().h.max(gallery.bounds().h + HEADING_HEIGHT),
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
    let title = title(contest, &series, all);
    legend::stack(&[legend::header(body.bounds().w, &title, &key), body])
}

/// Who wins against whom, and what to use.
fn title(contest: &Contest, series: &[Series], all: &[Comparison]) -> String {
    let frames = count(
        all.iter().filter(|each| !each.shapes.is_empty()).count(),
        "frame",
    );
    let opponent = contest.opponent(&all[0].frame);
    let against = if std::ptr::eq(opponent, &all[0].frame) {
        "Each against itself".into()
    } else {
        format!("Against {}", opponent.name)
    };
    // Reversed, so that a tie goes to the cheaper.
    let winner = series
        .iter()
        .rev()
        .max_by_key(|series| series.standing.wins)
        .unwrap_or(&series[0]);
    let mut title = match series {
        [only] => format!("{against}: the error of the {} on {frames}", only.name),
        _ => format!(
            "{against}: the {} has the lowest error on {} of {frames}",
            winner.name, winner.standing.wins
        ),
    };
    let advised = ShapeKind::ALL
        .iter()
        .map(|&kind| (kind, Standing::of(kind, all).recommended));
    let advised: Vec<String> = advised
        .filter(|&(_, frames)| frames > 0)
        .map(|(kind, frames)| format!("{kind} for {frames}"))
        .collect();
    if !advised.is_empty() {
        title += &format!(
            "{NEXT_LINE}Recommended, with each kind at its best and its cost counted: {}",
            advised.join(", ")
        );
    }
    title
}

fn error_of(comparison: &Comparison, series: Series) -> Option<f64> {
    Some(
        comparison
            .all()
            .find(|each| each.name() == series.name)?
            .play
            .error,
    )
}

/// The lowest median first.
fn strips_of(series: &[Series], all: &[Comparison]) -> Vec<Strip> {
    let strip = |&each: &Series| Strip {
        name: each.name,
        remark: if series.len() > 1 {
            format!(", lowest on {}", each.standing.wins)
        } else {
            String::new()
        },
        color: each.pen.color,
        errors: all
            .iter()
            .filter_map(|comparison| error_of(comparison, each))
            .collect(),
        median: each.standing.median_error.unwrap_or(0.0),
    };
    let mut strips: Vec<Strip> = series.iter().map(strip).collect();
    strips.order_by(|a, b| a.median.total_cmp(&b.median));
    strips
}

fn plot_point(comparison: &Comparison, first: Series, second: Series) -> Option<Point> {
    Some(Point::new(
        error_of(comparison, first)?,
        error_of(comparison, second)?,
    ))
}

fn axes(points: &[Point], first: Series, second: Series) -> [Axis; 2] {
    let axis = |series: Series, wins: usize| Axis {
        title: format!("{} error (share of wrong hits)", series.name),
        wins: format!("{} is better: {wins}", series.name),
        color: series.pen.color,
    };
    let first_wins = points.iter().filter(|point| point.x <= point.y).count();
    [
        axis(first, first_wins),
        axis(second, points.len() - first_wins),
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
