//! The title, the key and the table of verdicts.

use super::drawing::{Drawing, is_false, rank};
use crate::collide::{Pair, Test, Verdict};
use crate::render::canvas::{Canvas, Style};
use crate::render::legend::{LINE, MARGIN, Mark, SAMPLE_WIDTH};
use crate::render::theme::{self, Pen};
use crate::words;

const MOST_ROWS: usize = 10;

impl Drawing<'_> {
    pub(super) fn title(&self) -> String {
        let tally = |test: Test| {
            let hits = self
                .pairs
                .iter()
                .filter(|pair| pair.hit(test) == Some(true))
                .count();
            match self
                .pairs
                .iter()
                .filter(|pair| pair.verdict(test) == Some(Verdict::FalseHit))
                .count()
            {
                0 => format!("{hits} by {}", test.name()),
                wrong => format!("{hits} by {} ({wrong} false)", test.name()),
            }
        };
        let tallies: Vec<String> = Test::ALL
            .into_iter()
            .filter(|&test| self.query.runs(test))
            .map(tally)
            .collect();
        let sprites = words::count(self.sprites.len(), "sprite");
        if self.pairs.is_empty() {
            format!("{sprites}, no collisions")
        } else {
            format!("{sprites}. Hits: {}", tallies.join(", "))
        }
    }

    pub(super) fn key(&self) -> Vec<(Mark, String)> {
        let checked = self.query.runs(Test::Pixel);
        let occurs = |verdict: Verdict| {
            self.ranks
                .iter()
                .flatten()
                .any(|&other| other == rank(verdict))
        };
        let lines = [
            (Verdict::Hit, if checked { "true hit" } else { "hit" }, true),
            (Verdict::FalseHit, "false hit", checked),
            (Verdict::Touching, "touching", occurs(Verdict::Touching)),
            (Verdict::MissedHit, "missed hit", occurs(Verdict::MissedHit)),
            (Verdict::Miss, "no hit", true),
        ];
        let lines = lines.map(|(verdict, meaning, shown)| {
            (Mark::Line(Pen::for_verdict(verdict)), meaning, shown)
        });
        let marks = [
            (
                Mark::Area(theme::TEXT, theme::RED),
                "shared pixels",
                checked,
            ),
            (Mark::Extreme, "extreme pixel", self.sprites.len() <= 100),
        ];
        lines
            .into_iter()
            .chain(marks)
            .filter(|entry| entry.2)
            .map(|(mark, meaning, _)| (mark, meaning.into()))
            .collect()
    }

    /// The verdicts of the most telling pairs.
    pub(super) fn table(&self, width: f64) -> Canvas {
        let mut rows = self.pairs.clone();
        if rows.len() > MOST_ROWS {
            rows.sort_by_key(|pair| {
                std::cmp::Reverse(
                    Test::ALL
                        .iter()
                        .filter_map(|&test| pair.verdict(test))
                        .map(rank)
                        .max(),
                )
            });
            // Half the rows are kept for false hits, which true ones would otherwise crowd out.
            let (wrong, others): (Vec<Pair>, Vec<Pair>) = rows.into_iter().partition(is_false);
            let room = (MOST_ROWS / 2).max(MOST_ROWS.saturating_sub(wrong.len()));
            rows = others
                .into_iter()
                .take(room)
                .chain(wrong)
                .take(MOST_ROWS)
                .collect();
        }
        let hidden = self.pairs.len() - rows.len();
        let lines = if rows.is_empty() {
            0
        } else {
            rows.len() + 1 + usize::from(hidden > 0)
        };
        let mut canvas = Canvas::new(
            width,
            if lines == 0 {
                0.0
            } else {
                lines as f64 * LINE + MARGIN + 4.0
            },
        );
        let room = (width - 2.0 * MARGIN - 500.0).min(420.0);
        let name =
            |sprite: usize| Style::BODY.shortened(&(self.label)(sprite), (room - 44.0) / 2.0);
        let names: Vec<String> = rows
            .iter()
            .map(|pair| format!("{} + {}", name(pair.sprites().0), name(pair.sprites().1)))
            .collect();
        let first_column = MARGIN
            + names
                .iter()
                .map(|pair| Style::BODY.width(pair))
                .fold(0.0, f64::max)
            + 24.0;
        let contacts = self.scene.world().contacts(&rows);
        for (test, x) in Test::ALL
            .into_iter()
            .filter(|&test| self.query.runs(test) && lines > 0)
            .zip((0..).map(|column| first_column + f64::from(column) * 150.0))
        {
            canvas.text(x, 14.0, Style::NOTE, test.name());
            for ((pair, contact), y) in rows
                .iter()
                .zip(&contacts)
                .zip((1..).map(|row| 12.0 + f64::from(row) * LINE))
            {
                let verdict = pair.verdict(test).unwrap_or(Verdict::Miss);
                Mark::Line(Pen::for_verdict(verdict)).draw(&mut canvas, x, y);
                let detail = match (test, verdict) {
                    (Test::Pixel, Verdict::Hit) => {
                        format!(", {} px² shared", words::number(contact.overlap, 2))
                    }
                    (Test::Pixel, _) => format!(", {} px apart", words::number(contact.gap, 1)),
                    _ => String::new(),
                };
                canvas.text(
                    x + SAMPLE_WIDTH,
                    y,
                    Style::BODY,
                    &format!("{verdict}{detail}"),
                );
            }
        }
        for (pair, row) in names.iter().zip(1..) {
            canvas.text(MARGIN, 12.0 + f64::from(row) * LINE, Style::BODY, pair);
        }
        if hidden > 0 {
            canvas.text(
                MARGIN,
                14.0 + (lines - 1) as f64 * LINE,
                Style::NOTE,
                &format!("and {}", words::count(hidden, "more pair")),
            );
        }
        canvas
    }
}
