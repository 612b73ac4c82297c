//! The picture of a check.

use super::card::{Card, Span};
use super::gallery::Gallery;
use super::legend::{KeyEntry, Mark, NEXT_LINE, soft_key};
use super::theme::{Color, Pen};
use super::{Picture, PictureOptions, theme};
use crate::accuracy::Stray;
use crate::check::Check;
use crate::error::list_names;
use crate::format::{count, number};
use crate::hitboxes::{Finding, Status};

/// If all is well, so many frames are enough to see how well.
const MAX_OK_SHOWN: usize = 20;

const OVERHANG: Color = theme::YELLOW;
const EXPOSED: Color = theme::PINK;
/// In px of the art. A shorter distance is not worth a line.
const MIN_DRAWN_DISTANCE: f64 = 0.25;

impl Picture {
    /// The frames that are not ok, or if all are those that fit worst. Each has its stored hitbox and
    /// its two worst distances.
    pub fn of_check(check: &Check, options: &PictureOptions) -> Self {
        if !check.nodes.is_empty() {
            return super::nodes::draw(check, options);
        }
        let mut shown = check.worst_first();
        let faulty = shown
            .iter()
            .filter(|finding| finding.status != Status::Ok)
            .count();
        shown.truncate(if faulty > 0 { faulty } else { MAX_OK_SHOWN });
        let has_one_file = check
            .findings
            .windows(2)
            .all(|pair| pair[0].file == pair[1].file);
        let cards: Vec<Card> = shown
            .iter()
            .filter_map(|finding| card(finding, !has_one_file))
            .collect();
        let line = |color: Color, meaning: &str| {
            KeyEntry::new(Mark::Line(Pen::solid(color, 2.0)), meaning)
        };
        let mut key = vec![
            line(theme::SKY, "hitbox"),
            line(OVERHANG, "overhang: hitbox past the art"),
            line(EXPOSED, "exposed: art past the hitbox"),
        ];
        key.extend(soft_key(cards.iter().map(|card| card.frame)));
        Gallery::of(cards, options).pages(&title(check, &shown), &key)
    }
}

fn title(check: &Check, shown: &[&Finding]) -> String {
    let frames = count(check.findings.len(), "frame");
    let mut lines = vec![match (check.tally(), shown.len() < check.findings.len()) {
        (Some(tally), _) => format!("Of {frames}: {tally}"),
        (None, true) => format!("All {frames} ok; these {} fit worst", shown.len()),
        (None, false) => format!("All {frames} ok, worst first"),
    }];
    let without_art: Vec<&&Finding> = shown
        .iter()
        .filter(|finding| finding.evidence.is_none() && finding.status != Status::Ok)
        .collect();
    if !without_art.is_empty() {
        lines.push(format!(
            "No art to show for {}",
            list_names(without_art.iter().map(|finding| finding.name.as_str()))
        ));
    }
    if !check.stale_exports.is_empty() {
        lines.push(format!(
            "Out of date: {} of exports",
            count(check.stale_exports.len(), "file")
        ));
    }
    lines.join(NEXT_LINE)
}

/// `None` for a frame whose art is gone.
fn card(finding: &Finding, names_file: bool) -> Option<Card<'_>> {
    let evidence = finding.evidence.as_ref()?;
    let mut verdict = finding.status.name().to_string();
    if let Some(iou) = finding.iou {
        verdict += &format!(", IoU {iou:.3}");
    }
    if let Some(name) = &finding.hitbox {
        verdict = format!("{name} {verdict}");
    }
    let mut card = Card::new(&evidence.frame, Vec::new(), vec![verdict]);
    card.alert = match finding.status {
        Status::Ok => None,
        Status::Changed => Some(theme::YELLOW),
        Status::New => Some(theme::GREEN),
        Status::Gone | Status::Failed => Some(theme::RED),
    };
    card.rings = evidence.parts.concat();
    if let Some(audit) = evidence.audit {
        let overhang = number(audit.overhang.distance, 1);
        let exposed = number(audit.exposed.distance, 1);
        card.notes
            .push(format!("overhang {overhang}, exposed {exposed} px"));
        card.spans.extend(span(audit.overhang, OVERHANG));
        card.spans.extend(span(audit.exposed, EXPOSED));
    }
    card.notes
        .extend(names_file.then(|| finding.file.display().to_string()));
    Some(card)
}

fn span(stray: Stray, color: Color) -> Option<Span> {
    (stray.distance >= MIN_DRAWN_DISTANCE).then_some(Span {
        ends: [stray.point, stray.nearest],
        color,
    })
}
