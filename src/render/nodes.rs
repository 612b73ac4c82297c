//! The picture of an audit: a row for each shape that looks wrong, and then the others.

use super::card::Card;
use super::gallery::Gallery;
use super::legend::{KeyEntry, Mark, NEXT_LINE};
use super::theme::Pen;
use super::view::scale_to_fit;
use super::{Picture, PictureOptions, theme};
use crate::check::Check;
use crate::engines::survey::audit::NodeAudit;
use crate::format::{count, number};
use crate::geometry::{Point, Shape, ShapeKind};
use crate::hitboxes::Status;
use crate::sorting::Sorting;

/// More would not be looked at.
const MAX_ROWS: usize = 12;
const MAX_ANIMATIONS: usize = 8;
const MAX_OTHERS: usize = 24;
/// In picture px.
const CARD_SIDE: f64 = 300.0;
const OTHERS_SIDE: f64 = 200.0;

pub(super) fn draw(check: &Check, options: &PictureOptions) -> Picture {
    let shapes = check.by_node();
    let (wrong, others) = shapes.split_at(
        shapes
            .iter()
            .take_while(|audits| audits.iter().any(stands_out))
            .count(),
    );
    let rows: Vec<_> = wrong
        .chunk_by(|a, b| NodeAudit::share_advice(a, b))
        .collect();
    let mut galleries: Vec<Gallery> = rows
        .iter()
        .take(MAX_ROWS)
        .map(|alike| row(alike, options))
        .collect();
    // Each of a body's shapes would have the same card.
    let bodies: Vec<_> = others
        .chunk_by(|a, b| a[0].shares_body_with(&b[0]))
        .collect();
    let shown = bodies.iter().take(MAX_OTHERS);
    let cards: Vec<Card> = shown.filter_map(|shapes| overview_card(shapes)).collect();
    let heading = match bodies.len() - cards.len() {
        0 => "These look as meant".into(),
        1 => "These look as meant, and so does 1 more".into(),
        more => format!("These look as meant, and so do {more} more"),
    };
    galleries.push(Gallery {
        heading: Some(heading),
        max_card_side: Some(OTHERS_SIDE),
        ..Gallery::of(cards, options)
    });

    let all = count(shapes.len(), "collision shape");
    let title = match wrong.len() {
        0 => format!("{all}: none looks like an accident"),
        found if rows.len() > MAX_ROWS => {
            format!("{found} of {all} to look at; the text lists them all")
        }
        found => format!("{found} of {all} to look at"),
    };
    let mut key = vec![KeyEntry::new(Mark::Line(shape_pen()), "the game's shape")];
    if check.nodes.iter().any(|audit| audit.better_box.is_some()) {
        key.push(KeyEntry::new(
            Mark::Line(advice_pen()),
            "the box that it would better fill",
        ));
    }
    Gallery::pages_of(&galleries, &title, &key)
}

fn shape_pen() -> Pen {
    Pen::solid(theme::SKY, 2.0)
}

fn advice_pen() -> Pen {
    Pen::stable(ShapeKind::Capsule)
}

fn stands_out(audit: &NodeAudit) -> bool {
    audit.suspicion.is_some() || audit.measures.status != Status::Ok
}

/// For the first of some shapes that are wrong alike: the animations in which it is so, and then
/// the others, at one scale.
fn row<'a>(alike: &[&'a [NodeAudit]], options: &PictureOptions) -> Gallery<'a> {
    let mut ranked: Vec<&NodeAudit> = alike[0].iter().collect();
    ranked.order_by_key(|audit| (audit.suspicion.is_none(), !stands_out(audit)));
    let first = ranked[0];
    let cards: Vec<Card> = ranked
        .into_iter()
        .filter_map(card)
        .take(MAX_ANIMATIONS)
        .collect();
    let more = match alike.len() - 1 {
        0 => String::new(),
        more => format!(", and {more} more like it"),
    };
    let advice = first.advice.as_deref().unwrap_or("It fails a gate.");
    Gallery {
        heading: Some(format!(
            "{}: {}{more}{NEXT_LINE}{advice}",
            first.scene.display(),
            first.node
        )),
        scale: Some(scale_to_fit(Card::subject(&cards), CARD_SIDE, CARD_SIDE)),
        ..Gallery::of(cards, options)
    }
}

fn card(audit: &NodeAudit) -> Option<Card<'_>> {
    let evidence = audit.measures.evidence.as_ref()?;
    let (verdict, alert) = match (audit.suspicion, audit.measures.status) {
        (Some(suspicion), _) => (suspicion.name(), Some(theme::YELLOW)),
        (None, Status::Ok) => ("as meant", None),
        (None, _) => ("failed", Some(theme::RED)),
    };
    let [overhang, exposed] =
        [audit.measures.overhang, audit.measures.exposed].map(|px| number(px.unwrap_or(0.0), 1));
    let notes = vec![
        verdict.into(),
        format!("sticks out {overhang} px"),
        format!("leaves {exposed} px bare"),
    ];
    let mut card = Card {
        alert,
        rings: evidence.parts.concat(),
        ..Card::new(&evidence.frame, Vec::new(), notes)
    };
    card.stored.extend(
        audit
            .better_box
            .map(|better| (Shape::Rect(better), advice_pen())),
    );
    // Frames of different sizes meet at the shape.
    let middle = audit.bounds.center();
    card.offset = -Point::new(middle.x.round(), middle.y.round());
    Some(card)
}

/// `shapes` are those of one body.
fn overview_card<'a>(shapes: &[&'a [NodeAudit]]) -> Option<Card<'a>> {
    let audits = shapes[0];
    let is_idle = |audit: &&NodeAudit| {
        audit
            .animation
            .as_ref()
            .is_some_and(|name| name.to_lowercase().contains("idle"))
    };
    let audit = audits.iter().find(is_idle).or(audits.first())?;
    let node = match audit.node.rsplit_once('/') {
        Some((body, _)) if shapes.len() > 1 => format!("{body}, {} shapes", shapes.len()),
        _ => audit.node.clone(),
    };
    let notes = vec![audit.scene.display().to_string(), node];
    Some(Card {
        notes,
        offset: Point::default(),
        ..card(audit)?
    })
}
