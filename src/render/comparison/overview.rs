//! The errors of many frames: a plot of each contest, above the worst hitboxes.

use itertools::Itertools;

use super::scatter::{self, Axis};
use super::strips::{self, Strip};
use crate::compare::{
    Comparison, Contest, Measured, Rivals, Standing, baseline_error, contests, hitbox_kinds,
};
use crate::format::{count, number, percent};
use crate::geometry::{Point, ShapeKind};
use crate::render::PictureOptions;
use crate::render::canvas::Canvas;
use crate::render::card::Card;
use crate::render::gallery::Gallery;
use crate::render::legend::{self, MARGIN, NEXT_LINE};
use crate::render::text::Style;
use crate::render::theme::Pen;
use crate::sorting::Sorting;

const PLOT_SIDE: f64 = 640.0;
/// Two rows of cards.
const WORST_SHOWN: usize = 12;
const HEADING_HEIGHT: f64 = 36.0;

/// Neither the contest's kinds nor `all` may be empty.
pub(super) fn draw(contest: &Contest, all: &[Comparison], options: &PictureOptions) -> Canvas {
    let mut plots = Vec::new();
    for (name, rivals) in contests(all) {
        if all.iter().any(|each| !rivals(each).is_empty()) {
            plots.push(legend::stack(&[
                heading(&verdict(name, &contest.kinds, all, rivals)),
                plot(&contest.kinds, all, rivals),
            ]));
        }
    }
    let width = 2.0 * PLOT_SIDE;
    let mut body = Canvas::new(width, plots[0].bounds().h);
    for (column, plot) in plots.iter().enumerate() {
        body.paste(plot, column as f64 * PLOT_SIDE, 0.0);
    }
    let worst = Comparison::worst_first(all).into_iter().take(WORST_SHOWN);
    let gallery = Gallery::of(worst.map(card).collect(), options).strip(width);
    legend::stack(&[
        legend::header(width, &title(contest, all), &[]),
        body,
        heading("The hitboxes that are off by the most, for their size"),
        gallery,
    ])
}

fn heading(text: &str) -> Canvas {
    let mut canvas = Canvas::new(PLOT_SIDE, HEADING_HEIGHT);
    canvas.text(MARGIN, 10.0, Style::BOLD, text);
    canvas
}

fn title(contest: &Contest, all: &[Comparison]) -> String {
    let frames = count(
        all.iter().filter(|each| !each.shapes.is_empty()).count(),
        "frame",
    );
    let opponent = contest.opponent(&all[0].frame);
    let mut title = match std::ptr::eq(opponent, &all[0].frame) {
        true => format!("{frames}, each against itself"),
        false => format!("{frames} against {}", opponent.name),
    };
    if let Some(median) = Standing::of_stored(all).and_then(|standing| standing.median_error) {
        title += &format!(
            "{NEXT_LINE}Hitboxes: {}. Their median error is {}",
            hitbox_kinds(all),
            percent(median)
        );
        title.extend(
            baseline_error(all)
                .map(|median| format!(", and the whole image's is {}", percent(median))),
        );
    }
    title
}

/// The medians of a few kinds. More have theirs in their plot.
fn verdict(contest: &str, kinds: &[ShapeKind], all: &[Comparison], rivals: Rivals) -> String {
    let median = |&kind: &ShapeKind| {
        Some(format!(
            "{kind} {}",
            percent(Standing::among(kind, all, rivals).median_error?)
        ))
    };
    match kinds.len() {
        2 => format!(
            "Median error of the {contest} shapes: {}",
            kinds.iter().filter_map(median).join(", ")
        ),
        _ => format!("The {contest} shapes"),
    }
}

fn plot(kinds: &[ShapeKind], all: &[Comparison], rivals: Rivals) -> Canvas {
    let errors = |place: usize| {
        all.iter()
            .filter_map(move |each| Some(rivals(each).get(place)?.play.error))
    };
    if let [first, second] = *kinds {
        let axis = |kind: ShapeKind| Axis {
            title: format!("{kind} error (share of wrong hits)"),
            wins: format!(
                "{kind} is better: {}",
                Standing::among(kind, all, rivals).wins
            ),
            color: Pen::for_shape(kind).color,
        };
        let points: Vec<Point> = errors(0)
            .zip(errors(1))
            .map(|(x, y)| Point::new(x, y))
            .collect();
        return scatter::plot(&points, [axis(first), axis(second)], PLOT_SIDE);
    }
    let mut strips = Vec::new();
    for (place, &kind) in kinds.iter().enumerate() {
        let standing = Standing::among(kind, all, rivals);
        strips.push(Strip {
            name: kind.name(),
            remark: if kinds.len() > 1 {
                format!(", lowest on {}", standing.wins)
            } else {
                String::new()
            },
            color: Pen::for_shape(kind).color,
            errors: errors(place).collect(),
            median: standing.median_error.unwrap_or(0.0),
        });
    }
    strips.order_by(|a, b| a.median.total_cmp(&b.median));
    strips::plot(&strips, PLOT_SIDE)
}

fn card(comparison: &Comparison) -> Card<'_> {
    let mut card = Card::new(&comparison.frame, Vec::new(), Vec::new());
    if let Some(Measured { shape, play, .. }) = comparison.in_use() {
        card.notes.push(format!(
            "{}: {}, off by {} px",
            shape.kind(),
            percent(play.error),
            number(play.worst_distance(), 0)
        ));
        card.stored.push((shape.clone(), Pen::STORED));
    }
    card
}
