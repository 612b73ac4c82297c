//! Pictures of shapes' errors.

use imageproc::pixelops::interpolate;

use super::Picture;
use super::canvas::{Canvas, Style};
use super::card::{Card, Gallery};
use super::frames::shape_key;
use super::labels::Labels;
use super::legend::{self, MARGIN, Mark};
use super::scatter::{self, Axis};
use super::theme::{self, Color, Pen};
use super::view::View;
use crate::accuracy::{Duel, Gaps};
use crate::compare::{Comparison, Contest, Measured, Standing};
use crate::geometry::{Point, Rect, Shape, ShapeKind, ring};
use crate::mask::Runs;
use crate::source::Frame;
use crate::words;

const PANEL: f64 = 360.0;
const GUTTER: f64 = 14.0;
const WIDTH: f64 = 3.0 * PANEL + 2.0 * GUTTER + 2.0 * MARGIN;
/// More frames than this are a batch.
const FEW: usize = 4;
const NEAR_MISS: Color = image::Rgba([122, 92, 20, 255]);

impl Picture {
    /// For a few frames, each shape's waste, its map of offsets and its worst false hit. For a batch, a plot of two
    /// shapes' errors and a gallery of the worst frames.
    pub fn of_comparisons(contest: &Contest, comparisons: &[Comparison]) -> Self {
        let measured: Vec<&Comparison> = comparisons
            .iter()
            .filter(|each| !each.shapes.is_empty())
            .collect();
        if measured.len() > FEW && !contest.kinds().is_empty() {
            return Self::from_page(&batch(contest.kinds(), comparisons), None);
        }
        let key = [
            (
                Mark::Area(
                    theme::faded(theme::YELLOW, 110),
                    theme::faded(theme::YELLOW, 40),
                ),
                "wasted area",
            ),
            (Mark::Area(theme::BLUE, theme::BLUE), "true hit"),
            (Mark::Area(NEAR_MISS, NEAR_MISS), "false hit, near"),
            (Mark::Area(theme::YELLOW, theme::YELLOW), "false hit, far"),
            (Mark::Area(theme::PINK, theme::PAGE), "missed"),
        ];
        let key = key.map(|(mark, meaning)| (mark, meaning.to_string()));
        let mut picture = Self::default();
        let per_page = (12 / contest.kinds().len().max(1)).max(1);
        for page in measured.chunks(per_page) {
            let parts: Vec<Canvas> = page
                .iter()
                .flat_map(|each| detail(each, contest.opponent(&each.frame), &key))
                .collect();
            picture.add_page(&legend::stack(&parts.iter().collect::<Vec<_>>()));
        }
        picture.notice = (measured.len() > per_page)
            .then(|| "the frames need several pages; the others are numbered from -2".into());
        if measured.is_empty() {
            picture.add_page(&legend::header(WIDTH, "Every frame is empty", &[]));
        }
        picture
    }
}

fn batch(kinds: &[ShapeKind], all: &[Comparison]) -> Canvas {
    let (first, second) = (kinds[0], kinds.get(1).copied());
    let point = |each: &Comparison| {
        let own = each.of(first)?;
        Some(Point::new(
            own.play.error,
            second
                .and_then(|kind| each.of(kind))
                .map_or(own.area.waste, |other| other.play.error),
        ))
    };
    let points: Vec<Point> = all.iter().filter_map(point).collect();
    let axis = |kind: ShapeKind, wins: usize| Axis {
        title: format!("{kind} error (share of wrong hits)"),
        wins: if second.is_some() {
            format!("{kind} is better: {wins}")
        } else {
            String::new()
        },
        color: Pen::for_shape(kind).color,
    };
    let first_wins = points.iter().filter(|point| point.x <= point.y).count();
    let waste = || Axis {
        title: format!("{first} waste (share of its area)"),
        ..axis(first, 0)
    };
    let plot = scatter::plot(
        &points,
        [
            axis(first, first_wins),
            second.map_or_else(waste, |kind| axis(kind, points.len() - first_wins)),
        ],
        760.0,
    );

    let cards = Comparison::worst_first(all)
        .into_iter()
        .take(9)
        .map(|each| {
            let mut shown: Vec<&Measured> = each
                .shapes
                .iter()
                .take(1)
                .chain(if kinds.len() > 2 {
                    each.best()
                } else {
                    each.shapes.get(1)
                })
                .collect();
            shown.dedup_by_key(|measured| measured.shape.kind());
            let errors: Vec<String> = shown
                .iter()
                .map(|each| format!("{} {}", each.shape.kind(), words::percent(each.play.error)))
                .collect();
            Card::new(
                &each.frame,
                shown.iter().map(|each| each.shape.clone()).collect(),
                vec![errors.join(", ")],
            )
        });
    let gallery = Gallery {
        cards: cards.collect(),
        ..Gallery::default()
    }
    .strip(660.0);
    let mut body = Canvas::new(
        plot.bounds().w + gallery.bounds().w,
        plot.bounds().h.max(gallery.bounds().h + 36.0),
    );
    body.paste(&plot, 0.0, 0.0);
    body.text(
        plot.bounds().w + MARGIN,
        10.0,
        Style::BODY,
        "The worst, even with their best shape",
    );
    body.paste(&gallery, plot.bounds().w, 36.0);
    let mut key = shape_key(kinds);
    for ((_, meaning), &kind) in key.iter_mut().zip(kinds) {
        *meaning = format!(
            "{kind}: median error {}",
            words::percent(Standing::of(kind, all).median_error.unwrap_or(0.0))
        );
    }
    legend::stack(&[
        &legend::header(
            body.bounds().w,
            &format!("Hitbox error on {}", words::count(points.len(), "frame")),
            &key,
        ),
        &body,
    ])
}

/// A header, then a row of three panels for each shape.
fn detail(comparison: &Comparison, opponent: &Frame, key: &[(Mark, String)]) -> Vec<Canvas> {
    let frame = &comparison.frame;
    let against = if std::ptr::eq(frame, opponent) {
        "itself"
    } else {
        &opponent.name
    };
    let best = comparison
        .best()
        .filter(|_| comparison.shapes.len() > 1)
        .map(|best| format!(": use the {}", best.shape.kind()));
    let mut parts = vec![legend::header(
        WIDTH,
        &format!(
            "{} against {against}{}",
            frame.name,
            best.unwrap_or_default()
        ),
        key,
    )];
    let Ok(duel) = Duel::new(&frame.mask, &opponent.mask) else {
        return parts;
    };
    for measured in &comparison.shapes {
        let (kind, play) = (measured.shape.kind(), measured.play);
        let mut row = Canvas::new(WIDTH, PANEL + 68.0);
        let lead = row.text(
            MARGIN,
            6.0,
            Style {
                bold: true,
                ..Style::BODY.colored(Pen::for_shape(kind).color)
            },
            &format!("{kind}: "),
        );
        row.text(MARGIN + lead, 6.0, Style::BODY, &play.to_string());
        let worst = play.worst_offset.map_or("No false hit".into(), |[x, y]| {
            format!("The worst false hit, at offset {x},{y}")
        });
        let panels = [
            (
                waste(frame, &measured.shape),
                format!(
                    "{} of the shape is empty; IoU {:.3}",
                    words::percent(measured.area.waste),
                    measured.area.iou
                ),
            ),
            (
                offsets(&duel, measured),
                format!(
                    "Every offset: {} hits, {} false",
                    play.hits, play.false_hits
                ),
            ),
            (worst_hit(frame, opponent, measured), worst),
        ];
        for ((panel, caption), x) in panels
            .iter()
            .zip((0..).map(|column| MARGIN + f64::from(column) * (PANEL + GUTTER)))
        {
            row.paste(panel, x, 30.0);
            row.text(x, PANEL + 36.0, Style::NOTE, caption);
        }
        parts.push(row);
    }
    parts
}

fn panel_for(subject: Rect) -> (Canvas, View) {
    let canvas = Canvas::checkered(PANEL, PANEL);
    let view = View::fitting(subject, canvas.bounds().grown(-8.0));
    (canvas, view)
}

fn reach(frame: &Frame, shape: Option<&Shape>) -> Rect {
    shape
        .iter()
        .map(|shape| shape.bounds())
        .fold(frame.mask.bounds().into(), Rect::union)
}

fn waste(frame: &Frame, shape: &Shape) -> Canvas {
    let (mut canvas, view) = panel_for(reach(frame, Some(shape)));
    view.frame(&mut canvas, frame);
    let rings = shape.rings(96);
    canvas.shade(canvas.bounds(), |x, y| {
        let point = view.source(x, y);
        let inside = rings
            .iter()
            .filter(|points| ring::contains(points, point))
            .count()
            % 2
            == 1;
        match (
            inside,
            point.x >= 0.0 && point.y >= 0.0 && frame.mask.get(point.x as u32, point.y as u32),
        ) {
            (true, false) => theme::stripes(
                x,
                y,
                theme::faded(theme::YELLOW, 110),
                theme::faded(theme::YELLOW, 40),
            ),
            (false, true) => theme::stripes(x, y, theme::PINK, theme::faded(theme::PAGE, 120)),
            _ => [0; 4].into(),
        }
    });
    view.shape(&mut canvas, shape, Pen::for_shape(shape.kind()));
    canvas
}

/// Offsets are no art, so the map fills its panel at whatever scale that takes.
fn offsets(duel: &Duel, measured: &Measured) -> Canvas {
    let mut canvas = Canvas::new(PANEL, PANEL);
    canvas.fill(canvas.bounds(), theme::PANEL);
    let Ok(claimed) = duel.shape_hits(&measured.shape, measured.opposing.as_ref()) else {
        return canvas;
    };
    let window = claimed.window();
    let view = View::centered(
        window,
        canvas.bounds(),
        (PANEL - 16.0) / window.w.max(window.h),
    );
    let (mut gaps, mut squared, mut rows_read) = (
        Gaps::new(duel.pixel_hits(), window),
        vec![0; claimed.bits.width()],
        0,
    );
    canvas.shade(view.rect(window), |x, y| {
        let Point { x: dx, y: dy } = view.source(x, y);
        let (dx, dy) = (dx.floor() as i32, dy.floor() as i32);
        while rows_read <= (dy - claimed.top).min(window.h as i32 - 1) {
            gaps.next_row(&mut squared);
            rows_read += 1;
        }
        match (claimed.contains(dx, dy), duel.pixel_hits().contains(dx, dy)) {
            (true, true) => theme::BLUE,
            (true, false) => {
                let gap = (squared[(dx - claimed.left) as usize] as f64).sqrt();
                theme::faded(
                    interpolate(
                        theme::YELLOW,
                        NEAR_MISS,
                        (gap / measured.play.worst_gap.max(1.0)) as f32,
                    ),
                    255,
                )
            }
            (false, true) => theme::stripes(x, y, theme::PINK, theme::PAGE),
            (false, false) => [0; 4].into(),
        }
    });
    if let Some([x, y]) = measured.play.worst_offset {
        let worst = view.point(Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5));
        canvas.dot(worst, 6, theme::PAGE);
        canvas.dot(worst, 4, theme::TEXT);
        Labels::default().place(
            &mut canvas,
            Rect {
                x: worst.x,
                y: worst.y,
                w: 0.0,
                h: 0.0,
            },
            Style::NOTE.colored(theme::TEXT),
            "worst",
        );
    }
    canvas
}

fn worst_hit(frame: &Frame, opponent: &Frame, measured: &Measured) -> Canvas {
    let Some([x, y]) = measured.play.worst_offset else {
        return Canvas::checkered(PANEL, PANEL);
    };
    let offset = Point::new(x.into(), y.into());
    let (mut canvas, view) = panel_for(
        reach(frame, Some(&measured.shape))
            .union(reach(opponent, measured.opposing.as_ref()).moved(offset)),
    );
    let both = [
        (view, frame, Some(&measured.shape)),
        (view.moved(offset), opponent, measured.opposing.as_ref()),
    ];
    both.iter()
        .for_each(|(view, frame, _)| view.frame(&mut canvas, frame));
    for (view, _, shape) in both {
        shape
            .into_iter()
            .for_each(|shape| view.shape(&mut canvas, shape, Pen::for_shape(shape.kind())));
    }
    if let Some(ends) = Runs::of(&frame.mask).nearest(&Runs::of(&opponent.mask), offset) {
        view.span(&mut canvas, ends, theme::YELLOW);
        let middle = view.point(ends[0].midpoint(ends[1]));
        let label = format!("{} px apart", words::number(measured.play.worst_gap, 1));
        let mut labels = Labels::default();
        labels.art = both
            .map(|(view, frame, _)| view.rect(frame.mask.bounds().into()))
            .into();
        labels.place(
            &mut canvas,
            Rect {
                x: middle.x,
                y: middle.y,
                w: 0.0,
                h: 0.0,
            },
            Style::BODY.colored(theme::YELLOW),
            &label,
        );
    }
    canvas
}
