//! The picture of a check.

use super::Picture;
use super::card::{Card, Span};
use super::gallery::Gallery;
use super::legend::{KeyEntry, Mark};
use super::theme::{self, Color, Pen};
use crate::accuracy::Stray;
use crate::check::{Check, Finding};
use crate::format::{count, number};

const OVERHANG: Color = theme::YELLOW;
const EXPOSED: Color = theme::PINK;
/// In px of the art. A shorter distance is not worth a line.
const MIN_DRAWN_DISTANCE: f64 = 0.25;

impl Picture {
    /// Each frame with its stored hitbox and its two worst distances, worst first.
    pub fn of_check(check: &Check) -> Self {
        let cards: Vec<Card> = check.worst_first().into_iter().filter_map(card).collect();
        let line = |color: Color, meaning: &str| {
            KeyEntry::new(Mark::Line(Pen::solid(color, 2.0)), meaning)
        };
        let key = [
            line(theme::SKY, "hitbox"),
            line(OVERHANG, "overhang: hitbox past the art"),
            line(EXPOSED, "exposed: art past the hitbox"),
        ];
        let title = format!("{}, worst first", count(cards.len(), "frame"));
        Gallery::of(cards).pages(&title, &key)
    }
}

/// `None` for a frame whose art is gone.
fn card(finding: &Finding) -> Option<Card<'_>> {
    let evidence = finding.evidence.as_ref()?;
    let mut verdict = finding.status.name().to_string();
    if let Some(iou) = finding.iou {
        verdict += &format!(", IoU {iou:.3}");
    }
    let mut card = Card::new(&evidence.frame, Vec::new(), vec![verdict]);
    card.rings = evidence.parts.concat();
    if let Some(audit) = evidence.audit {
        let overhang = number(audit.overhang.distance, 1);
        let exposed = number(audit.exposed.distance, 1);
        card.notes
            .push(format!("overhang {overhang}, exposed {exposed} px"));
        card.spans.extend(span(audit.overhang, OVERHANG));
        card.spans.extend(span(audit.exposed, EXPOSED));
    }
    Some(card)
}

fn span(stray: Stray, color: Color) -> Option<Span> {
    (stray.distance >= MIN_DRAWN_DISTANCE).then_some(Span {
        ends: [stray.point, stray.nearest],
        color,
    })
}
