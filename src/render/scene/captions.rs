//! The title, the key and the table of verdicts. Lengths here are in picture px.

use std::cmp::Reverse;

use super::drawing::{Drawing, rank};
use crate::collide::{Contact, Pair, Query, Test, Verdict};
use crate::format::{count, number};
use crate::geometry::Point;
use crate::render::canvas::Canvas;
use crate::render::legend::{
    KeyEntry, LINE_HEIGHT, MARGIN, MIN_WIDTH, Mark, NEXT_LINE, SAMPLE_WIDTH, soft_key,
};
use crate::render::text::Style;
use crate::render::theme;
use crate::scene::Scene;
use crate::sorting::Sorting;

const MAX_ROWS: usize = 10;
/// The worst mistakes are sought among so many, which takes about a second.
const MAX_MEASURED_MISTAKES: usize = 100_000;
/// No more are looked at for the marks that they need.
const MAX_SPRITES_IN_KEY: usize = 2000;
/// From one test's column to the next, and the room that three need with their details.
const COLUMN_WIDTH: f64 = 150.0;
const VERDICTS_WIDTH: f64 = 500.0;
/// The column of names, and what of it the plus sign and the gap after them take.
const MAX_NAMES_WIDTH: f64 = 420.0;
const NAMES_PADDING: f64 = 44.0;
/// What a numbered row needs for its number and its position.
const NUMBERING_WIDTH: f64 = 160.0;

/// The room that a fourth test needs, if there is one.
fn extra_width(query: &Query) -> f64 {
    if Test::ALL.iter().all(|&test| query.runs(test)) {
        COLUMN_WIDTH
    } else {
        0.0
    }
}

pub(super) fn least_width(query: &Query) -> f64 {
    MIN_WIDTH + extra_width(query)
}
impl Drawing<'_> {
    /// `found` is all the pairs in view, marked or not, so that it counts as the summary does.
    pub(super) fn title(&self, found: &[Pair], is_cropped: bool) -> String {
        let mut sprites = count(self.scene.world().len(), "sprite");
        if is_cropped {
            sprites = format!("{} of {sprites}", self.sprites.len());
        }
        if found.is_empty() {
            return format!("{sprites}, no collisions");
        }
        let tallies: Vec<String> = self.tests().map(|test| tally(found, test)).collect();
        let mut title = format!("{sprites}. Hits: {}", tallies.join(", "));
        if found.len() > self.pairs.len() {
            let quiet = count(found.len() - self.pairs.len(), "pair");
            title += &format!(
                "{NEXT_LINE}Not marked: {quiet} of tiles within one layer. To test one layer against another, use --between A,B."
            );
        }
        title
    }

    /// Only the marks that this picture can have.
    pub(super) fn key(&self) -> Vec<KeyEntry> {
        let line = |verdict: Verdict, meaning: &str| {
            KeyEntry::new(Mark::Line(self.pen_for(verdict)), meaning)
        };
        let has_pixel_test = self.query.runs(Test::Pixel);
        let mut key = if has_pixel_test {
            vec![
                line(Verdict::Hit, "true hit"),
                line(Verdict::FalseHit, "false hit"),
            ]
        } else {
            vec![line(Verdict::Hit, "hit")]
        };
        for (rare, meaning) in [
            (Verdict::Touching, "touching"),
            (Verdict::MissedHit, "missed hit"),
        ] {
            if self
                .verdicts
                .values()
                .flatten()
                .any(|&verdict| verdict == rare)
            {
                key.push(line(rare, meaning));
            }
        }
        key.push(line(Verdict::Miss, "no hit"));
        if has_pixel_test {
            key.push(KeyEntry::new(
                Mark::Area(theme::SHARED_STRIPES),
                "shared pixels",
            ));
        }
        let frames = self.sprites.iter().filter(|&&sprite| !self.recedes(sprite));
        key.extend(soft_key(
            frames
                .take(MAX_SPRITES_IN_KEY)
                .filter_map(|&sprite| self.scene.frame(sprite)),
        ));
        if self.marks_extremes() {
            key.push(KeyEntry::new(Mark::Extreme, "extreme pixel"));
        }
        key
    }

    /// The verdicts of the most telling pairs.
    pub(super) fn table(&self, width: f64) -> Canvas {
        let pairs = match self.numbered.len() {
            0 if self.pairs.len() <= MAX_ROWS => self.pairs.clone(),
            0 => most_telling_pairs(self.scene, &self.pairs),
            _ => self.numbered.clone(),
        };
        if pairs.is_empty() {
            return Canvas::new(width, 0.0);
        }
        let hidden = self.pairs.len() - pairs.len();
        let lines = 1 + pairs.len() + usize::from(hidden > 0);
        let mut canvas = Canvas::new(width, lines as f64 * LINE_HEIGHT + MARGIN + 4.0);
        let line_top = |line: usize| 12.0 + line as f64 * LINE_HEIGHT;
        // Smaller text sits lower, to share the baseline.
        let note_top = |line: usize| line_top(line) + Style::BODY.size - Style::NOTE.size;

        let mut names_width: f64 = 0.0;
        for (pair, line) in pairs.iter().zip(1..) {
            let mut names = self.pair_names(pair, width);
            if !self.numbered.is_empty() {
                let Point { x, y } = self.scene.position_of(pair);
                names = format!("{line}. {names}, at {},{}", number(x, 0), number(y, 0));
            }
            names_width = names_width.max(canvas.text(MARGIN, line_top(line), Style::BODY, &names));
        }
        let contacts = self.scene.world().contacts(&pairs);
        for (column, test) in self.tests().enumerate() {
            let x = MARGIN + names_width + 24.0 + column as f64 * COLUMN_WIDTH;
            canvas.text(x, note_top(0), Style::NOTE, test.name());
            for ((pair, contact), line) in pairs.iter().zip(&contacts).zip(1..) {
                let verdict = pair.verdict(test).unwrap_or(Verdict::Miss);
                Mark::Line(self.pen_for(verdict)).draw(&mut canvas, x, line_top(line));
                canvas.text(
                    x + SAMPLE_WIDTH,
                    line_top(line),
                    Style::BODY,
                    &describe(test, verdict, contact),
                );
            }
        }
        if hidden > 0 {
            canvas.text(
                MARGIN,
                note_top(lines - 1),
                Style::NOTE,
                &format!("and {}", count(hidden, "more pair")),
            );
        }
        canvas
    }

    fn pair_names(&self, pair: &Pair, table_width: f64) -> String {
        let numbering = if self.numbered.is_empty() {
            0.0
        } else {
            NUMBERING_WIDTH
        };
        let column =
            (table_width - 2.0 * MARGIN - VERDICTS_WIDTH - extra_width(self.query) - numbering)
                .min(MAX_NAMES_WIDTH);
        let name = |sprite: usize| self.name(sprite, Style::BODY, (column - NAMES_PADDING) / 2.0);
        let (a, b) = pair.sprites();
        format!("{} + {}", name(a), name(b))
    }
}

fn tally(pairs: &[Pair], test: Test) -> String {
    let hits = pairs
        .iter()
        .filter(|pair| pair.hit(test) == Some(true))
        .count();
    let mut mistakes = Vec::new();
    for (verdict, word) in [(Verdict::FalseHit, "false"), (Verdict::MissedHit, "missed")] {
        let found = pairs
            .iter()
            .filter(|pair| pair.verdict(test) == Some(verdict))
            .count();
        mistakes.extend((found > 0).then(|| format!("{found} {word}")));
    }
    match mistakes.join(", ").as_str() {
        "" => format!("{hits} by {}", test.name()),
        mistakes => format!("{hits} by {} ({mistakes})", test.name()),
    }
}

/// Up to a table's worth. The mistakes that a player would see most come first, and then true hits.
pub(super) fn most_telling_pairs(scene: &Scene, all: &[Pair]) -> Vec<Pair> {
    let is_mistake = |pair: &Pair| {
        Test::ALL.iter().any(|&test| {
            matches!(
                pair.verdict(test),
                Some(Verdict::FalseHit | Verdict::MissedHit)
            )
        })
    };
    let (mut mistakes, mut others): (Vec<Pair>, Vec<Pair>) =
        all.iter().partition(|pair| is_mistake(pair));
    mistakes.truncate(MAX_MEASURED_MISTAKES);
    // A missed hit's shared area counts as a square.
    let distance = |contact: &Contact| contact.gap.max(contact.overlap.sqrt());
    let mut measured: Vec<(Contact, Pair)> = scene
        .world()
        .contacts(&mistakes)
        .into_iter()
        .zip(mistakes)
        .collect();
    measured.order_by(|(a, _), (b, _)| distance(b).total_cmp(&distance(a)));
    others.order_by_key(|pair| {
        Reverse(
            Test::ALL
                .iter()
                .filter_map(|&test| pair.verdict(test))
                .map(rank)
                .max(),
        )
    });
    let mut groups = [measured.into_iter().map(|(_, pair)| pair).collect(), others];
    // Whoever asks whether coins touch walls is looking for the ones that do.
    if scene.smaller_group().is_some() {
        groups.reverse();
    }
    // A few rows are kept for the second kind, which the first would otherwise crowd out.
    let [mut shown, rest] = groups;
    shown.truncate(MAX_ROWS - rest.len().min(MAX_ROWS / 3));
    shown.extend(rest.into_iter().take(MAX_ROWS - shown.len()));
    shown
}
pub(super) fn describe(test: Test, verdict: Verdict, contact: &Contact) -> String {
    match (test, verdict) {
        (Test::Pixel, Verdict::Hit) => {
            format!("{verdict}, {} px² shared", number(contact.overlap, 2))
        }
        (Test::Pixel, _) if contact.gap.is_finite() => {
            format!("{verdict}, {} px apart", number(contact.gap, 1))
        }
        _ => verdict.to_string(),
    }
}
