//! One frame's errors in full: for each shape, its waste, its map of offsets and its worst
//! mistake.

use imageproc::pixelops::interpolate;
use itertools::Itertools;

use crate::accuracy::{Duel, PlayError};
use crate::compare::{Comparison, Measured, contests};
use crate::format::{number, percent};
use crate::geometry::{Point, Rect, Shape, ring};
use crate::mask::Runs;
use crate::render::backdrop::{Backdrop, Background};
use crate::render::canvas::Canvas;
use crate::render::labels::Labels;
use crate::render::legend::{self, KeyEntry, MARGIN, Mark, NEXT_LINE, soft_key};
use crate::render::text::Style;
use crate::render::theme::{self, Color, Pen};
use crate::render::view::View;
use crate::source::Frame;

/// A panel's side, the room round its drawing, and the room between panels.
const PANEL: f64 = 360.0;
const INSET: f64 = 8.0;
const GUTTER: f64 = 14.0;
pub(super) const WIDTH: f64 = 3.0 * PANEL + 2.0 * GUTTER + 2.0 * MARGIN;
/// Above and below a row of panels.
const HEADING_HEIGHT: f64 = 30.0;
const CAPTION_HEIGHT: f64 = 38.0;
const TEXT_PADDING: f64 = 6.0;

/// False hits fade from this colour to yellow as their gap grows.
const NEAR_MISS: Color = image::Rgba([122, 92, 20, 255]);
const WASTE_STRIPES: [Color; 2] = [
    theme::faded(theme::YELLOW, 110),
    theme::faded(theme::YELLOW, 40),
];

const MISSED_STRIPES: [Color; 2] = [theme::PINK, theme::faded(theme::PAGE, 120)];
/// Chords to a full turn, for the edge of a tinted area.
const CURVE_STEPS: usize = 96;

/// A header, then a row of three panels for each shape.
pub(super) fn draw(
    comparison: &Comparison,
    opponent: &Frame,
    background: Background,
) -> Vec<Canvas> {
    let frame = &comparison.frame;
    let against = if std::ptr::eq(frame, opponent) {
        "itself"
    } else {
        &opponent.name
    };
    let mut title = format!("{} against {against}", frame.name);
    if let Some(hitbox) = &comparison.hitbox {
        title += &format!(
            ": the hitbox ({}) is wrong on {} of hits",
            hitbox.shape.kind(),
            percent(hitbox.play.error)
        );
    }
    for (contest, rivals) in contests(std::slice::from_ref(comparison)) {
        let mut errors = rivals(comparison)
            .iter()
            .map(|each| format!("{} {}", each.name(), percent(each.play.error)));
        if errors.len() > 0 {
            title += &format!(
                "{NEXT_LINE}Wrong hits of the {contest} shapes: {}",
                errors.join(", ")
            );
        }
    }
    let key = Vec::from_iter(key().into_iter().chain(soft_key([frame, opponent])));
    let backdrop = Backdrop::for_art([frame, opponent], background);
    let mut parts = vec![legend::header(WIDTH, &title, &key)];
    for measured in comparison.all() {
        let sprites = [frame, opponent].map(|frame| {
            if measured.is_without_glow {
                frame.without_glow()
            } else {
                frame.clone()
            }
        });
        if let Ok(duel) = Duel::new(&sprites[0].mask, &sprites[1].mask) {
            parts.push(row(sprites.each_ref(), &duel, measured, backdrop));
        }
    }
    parts
}

fn key() -> [KeyEntry; 5] {
    let plain = |color: Color, meaning: &str| KeyEntry::new(Mark::Area([color; 2]), meaning);
    [
        KeyEntry::new(Mark::Area(WASTE_STRIPES), "wasted area"),
        plain(theme::BLUE, "true hit"),
        plain(NEAR_MISS, "false hit, near"),
        plain(theme::YELLOW, "false hit, far"),
        KeyEntry::new(Mark::Area([theme::PINK, theme::PAGE]), "missed"),
    ]
}

fn row(
    [frame, opponent]: [&Frame; 2],
    duel: &Duel,
    measured: &Measured,
    backdrop: Backdrop,
) -> Canvas {
    let Measured { area, play, .. } = measured;
    let mut row = Canvas::new(WIDTH, HEADING_HEIGHT + PANEL + CAPTION_HEIGHT);
    let name_style = Style::BOLD.colored(pen_for(measured).color);
    let name = format!("{}: ", measured.name());
    let name_width = row.text(MARGIN, TEXT_PADDING, name_style, &name);
    let left = MARGIN + name_width;
    let room = WIDTH - MARGIN - left;
    row.text_within(left, TEXT_PADDING, Style::BODY, &play.as_seen(), room);

    let panels = [
        waste_panel(frame, measured, backdrop),
        offsets_panel(duel, measured),
        worst_hit_panel(frame, opponent, measured, backdrop),
    ];
    let captions = [
        format!(
            "{} of the shape is empty; IoU {:.3}",
            percent(area.waste),
            area.iou
        ),
        match play.missed_hits {
            0 => format!(
                "Every offset: {} hits, {} false",
                play.hits, play.false_hits
            ),
            missed => format!(
                "{} hits, {} false, and {missed} missed",
                play.hits, play.false_hits
            ),
        },
        match Mistake::worst_of(play) {
            Some(Mistake {
                offset: [x, y],
                is_missed_hit,
            }) => {
                let fault = if is_missed_hit { "missed" } else { "false" };
                format!("The worst {fault} hit, at offset {x},{y}")
            }
            None => "No false hit".into(),
        },
    ];
    for (column, (panel, caption)) in panels.iter().zip(&captions).enumerate() {
        let x = MARGIN + column as f64 * (PANEL + GUTTER);
        row.paste(panel, x, HEADING_HEIGHT);
        row.text(
            x,
            HEADING_HEIGHT + PANEL + TEXT_PADDING,
            Style::NOTE,
            caption,
        );
    }
    row
}

fn pen_for(measured: &Measured) -> Pen {
    if measured.is_stored {
        Pen::STORED
    } else {
        Pen::for_shape(measured.shape.kind())
    }
}

struct Mistake {
    offset: [i32; 2],
    is_missed_hit: bool,
}

impl Mistake {
    /// The one that a player would notice most.
    fn worst_of(play: &PlayError) -> Option<Self> {
        let is_missed_hit = play.worst_depth > play.worst_gap;
        let offset = if is_missed_hit {
            play.worst_missed_offset
        } else {
            play.worst_offset
        };
        Some(Self {
            offset: offset?,
            is_missed_hit,
        })
    }
}

fn panel_for(subject: Rect, backdrop: Backdrop) -> (Canvas, View) {
    let canvas = Canvas::checkered(PANEL, PANEL, backdrop);
    let view = View::fitting(subject, canvas.bounds().grown(-INSET));
    (canvas, view.on(backdrop))
}

/// The rect around a frame's art and its shape.
fn extent(frame: &Frame, shape: Option<&Shape>) -> Rect {
    let art = Rect::from(frame.mask.bounds());
    shape.map_or(art, |shape| art.union(shape.bounds()))
}

fn waste_panel(frame: &Frame, measured: &Measured, backdrop: Backdrop) -> Canvas {
    let shape = &measured.shape;
    let (mut canvas, view) = panel_for(extent(frame, Some(shape)), backdrop);
    view.frame(&mut canvas, frame);
    let rings = shape.rings(CURVE_STEPS);
    canvas.shade(canvas.bounds(), |x, y| {
        let point = view.source(x, y);
        match (ring::enclose(&rings, point), frame.mask.covers(point)) {
            (true, false) => theme::stripes(x, y, WASTE_STRIPES),
            (false, true) => theme::stripes(x, y, MISSED_STRIPES),
            _ => theme::CLEAR,
        }
    });
    view.shape(&mut canvas, shape, pen_for(measured));
    canvas
}

/// Each offset of the opponent as a dot, coloured by what shapes and pixels say there.
fn offsets_panel(duel: &Duel, measured: &Measured) -> Canvas {
    let mut canvas = Canvas::new(PANEL, PANEL);
    canvas.fill(canvas.bounds(), theme::PANEL);
    let Ok(claimed) = duel.shape_hits(&measured.shape, measured.opposing.as_ref()) else {
        return canvas;
    };
    let window = claimed.window();
    // Unlike pixel art, this map need not be scaled by a whole number, so it fills the panel.
    let view = View::centered(
        window,
        canvas.bounds(),
        (PANEL - 2.0 * INSET) / window.longer_side(),
    );

    canvas.shade(view.rect(window), |x, y| {
        let offset = view.source(x, y);
        let dx = offset.x.floor() as i32;
        let dy = offset.y.floor() as i32;
        match (claimed.contains(dx, dy), duel.pixel_hits().contains(dx, dy)) {
            (true, true) => theme::BLUE,
            (true, false) => {
                let gap = duel.gaps().at([dx, dy]);
                let share_of_worst = gap / measured.play.worst_gap.max(1.0);
                theme::faded(
                    interpolate(theme::YELLOW, NEAR_MISS, share_of_worst as f32),
                    255,
                )
            }
            (false, true) => theme::stripes(x, y, [theme::PINK, theme::PAGE]),
            (false, false) => theme::CLEAR,
        }
    });

    if let Some(Mistake { offset: [x, y], .. }) = Mistake::worst_of(&measured.play) {
        let worst = view.point(Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5));
        canvas.dot(worst, 6, theme::PAGE);
        canvas.dot(worst, 4, theme::TEXT);
        Labels::avoiding(Vec::new()).place(
            &mut canvas,
            Rect::at_point(worst),
            Style::NOTE.colored(theme::TEXT),
            "worst",
        );
    }
    canvas
}

fn worst_hit_panel(
    frame: &Frame,
    opponent: &Frame,
    measured: &Measured,
    backdrop: Backdrop,
) -> Canvas {
    let Some(Mistake {
        offset: [x, y],
        is_missed_hit,
    }) = Mistake::worst_of(&measured.play)
    else {
        return Canvas::checkered(PANEL, PANEL, backdrop);
    };
    let offset = Point::new(x.into(), y.into());
    let opposing = measured.opposing.as_ref();
    let subject =
        extent(frame, Some(&measured.shape)).union(extent(opponent, opposing).moved(offset));
    let (mut canvas, view) = panel_for(subject, backdrop);
    let opponent_view = view.moved(offset);

    view.frame(&mut canvas, frame);
    opponent_view.frame(&mut canvas, opponent);
    view.shape(&mut canvas, &measured.shape, pen_for(measured));
    if let Some(shape) = opposing {
        let pen = if measured.is_stored {
            Pen::STORED
        } else {
            Pen::for_shape(shape.kind())
        };
        opponent_view.shape(&mut canvas, shape, pen);
    }
    if is_missed_hit {
        canvas.shade(canvas.bounds(), |x, y| {
            let point = view.source(x, y);
            if frame.mask.covers(point) && opponent.mask.covers(point - offset) {
                theme::stripes(x, y, MISSED_STRIPES)
            } else {
                theme::CLEAR
            }
        });
        let label = format!("{} px deep", number(measured.play.worst_depth, 1));
        canvas.text(INSET, INSET, Style::BODY.colored(theme::PINK), &label);
    } else if let Some([from, to]) =
        Runs::of(&frame.mask).nearest(&Runs::of(&opponent.mask), offset)
    {
        view.span(&mut canvas, [from, to], theme::YELLOW);
        let art = vec![
            view.rect(extent(frame, None)),
            opponent_view.rect(extent(opponent, None)),
        ];
        let middle = Rect::at_point(view.point(from.midpoint(to)));
        let label = format!("{} px apart", number(measured.play.worst_gap, 1));
        Labels::avoiding(art).place(
            &mut canvas,
            middle,
            Style::BODY.colored(theme::YELLOW),
            &label,
        );
    }
    canvas
}
