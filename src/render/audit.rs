//! The picture of a check.

use super::Picture;
use super::card::{Card, Gallery};
use super::legend::Mark;
use super::theme::{self, Pen};
use crate::check::{Check, Finding};
use crate::words;

impl Picture {
    /// Each frame with its stored hitbox and its two worst distances, worst first.
    pub fn of_check(check: &Check) -> Self {
        let cards: Vec<Card> = check.worst_first().into_iter().filter_map(card).collect();
        let key = [
            (theme::SKY, "hitbox"),
            (theme::YELLOW, "overhang: hitbox past the art"),
            (theme::PINK, "exposed: art past the hitbox"),
        ];
        let key = key.map(|(color, meaning)| (Mark::Line(Pen::solid(color, 2.0)), meaning.into()));
        let title = format!("{}, worst first", words::count(cards.len(), "frame"));
        Gallery {
            cards,
            ..Gallery::default()
        }
        .pages(&title, &key)
    }
}

fn card(finding: &Finding) -> Option<Card<'_>> {
    let (frame, parts, audit) = finding.evidence.as_ref()?;
    let iou = finding
        .iou
        .map(|iou| format!(", IoU {iou:.3}"))
        .unwrap_or_default();
    let mut card = Card {
        rings: parts.concat(),
        ..Card::new(
            frame,
            Vec::new(),
            vec![format!("{}{iou}", finding.status.name())],
        )
    };
    if let Some(audit) = audit {
        card.notes.push(format!(
            "overhang {}, exposed {} px",
            words::number(audit.overhang, 1),
            words::number(audit.exposed, 1)
        ));
        let spans = [
            (audit.overhang, audit.overhang_span, theme::YELLOW),
            (audit.exposed, audit.exposed_span, theme::PINK),
        ];
        card.spans = spans
            .into_iter()
            .filter(|&(length, ..)| length >= 0.25)
            .map(|(_, ends, color)| (ends, color))
            .collect();
    }
    Some(card)
}
