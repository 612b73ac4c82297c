//! What `collide` prints.

use std::io;

use anstyle::Style;
use serde::Serialize;
use spritebounds::{Contact, Pair, Rect, Scene, ShapeCounts, Summary, Test, Verdict};

use crate::console::{BAD, BOLD, Console, DIM, DOUBTFUL, GOOD};
use crate::table::{self, Cell, Streamed};
use crate::words::{count, number, percent};

pub const TESTS: [Test; 3] = [Test::Rect, Test::Circle, Test::Pixel];
const MOST_TEXT_ROWS: usize = 1000;

pub struct Found {
    pub scene: Scene,
    pub tests: Vec<Test>,
    pub pairs: Vec<Pair>,
    pub summary: Summary,
}

#[derive(Serialize)]
struct SpriteRecord<'a> {
    name: &'a str,
    file: Option<std::borrow::Cow<'a, str>>,
    x: Option<f64>,
    y: Option<f64>,
    rect: Option<Rect>,
    circle: Option<spritebounds::Circle>,
}

#[derive(Serialize)]
struct PairRecord {
    a: usize,
    b: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    rect: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    circle: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pixel: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overlap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gap: Option<f64>,
    touching: Vec<&'static str>,
}

fn touching(pair: &Pair) -> Vec<&'static str> {
    TESTS
        .into_iter()
        .filter(|&test| pair.touches(test))
        .map(Test::name)
        .collect()
}

fn of_test(counts: Option<ShapeCounts>, test: Test) -> Option<u64> {
    counts.and_then(|counts| {
        [(Test::Rect, counts.rect), (Test::Circle, counts.circle)]
            .into_iter()
            .find(|each| each.0 == test)?
            .1
    })
}

impl Found {
    /// Contacts come with the pixel test, and are worked out a batch at a time.
    fn with_contacts<'a>(
        &'a self,
        pairs: &'a [Pair],
    ) -> impl Iterator<Item = (&'a Pair, Option<Contact>)> {
        pairs.chunks(1 << 16).flat_map(|pairs| {
            let mut contacts = self
                .scene
                .world()
                .contacts(if self.tests.contains(&Test::Pixel) {
                    pairs
                } else {
                    &[]
                })
                .into_iter();
            pairs.iter().map(move |pair| (pair, contacts.next()))
        })
    }

    pub fn json(&self, console: &mut Console) -> io::Result<()> {
        #[derive(Serialize)]
        struct Fields<S, P> {
            sprites: S,
            pairs: P,
            summary: Summary,
        }
        let world = self.scene.world();
        let sprite = |index: usize| SpriteRecord {
            name: self.scene.name(index),
            file: self
                .scene
                .frame(index)
                .map(|frame| frame.file.to_string_lossy()),
            x: world.position(index).map(|position| position.x),
            y: world.position(index).map(|position| position.y),
            rect: world.rect(index),
            circle: world.circle(index),
        };
        let pair = |(pair, contact): (&Pair, Option<Contact>)| {
            let ((a, b), [rect, circle, pixel]) =
                (pair.sprites(), TESTS.map(|test| pair.hit(test)));
            PairRecord {
                a,
                b,
                rect,
                circle,
                pixel,
                overlap: contact.map(|each| each.overlap),
                gap: contact.map(|each| each.gap),
                touching: touching(pair),
            }
        };
        let (sprites, pairs) = (
            Streamed(|| (0..world.len()).map(sprite)),
            Streamed(|| self.with_contacts(&self.pairs).map(pair)),
        );
        console.json(&Fields {
            sprites,
            pairs,
            summary: self.summary,
        })
    }

    pub fn csv(&self, console: &mut Console) -> io::Result<()> {
        let mut headings = vec!["a", "b", "a_name", "b_name"];
        headings.extend(self.tests.iter().map(|test| test.name()));
        headings.extend(
            ["overlap", "gap"]
                .into_iter()
                .filter(|_| self.tests.contains(&Test::Pixel))
                .chain(["touching"]),
        );
        let row = |(pair, contact): (&Pair, Option<Contact>)| {
            let (a, b) = pair.sprites();
            let mut row = vec![
                a.to_string(),
                b.to_string(),
                table::text(self.scene.name(a)),
                table::text(self.scene.name(b)),
            ];
            row.extend(self.tests.iter().map(|&test| table::value(pair.hit(test))));
            row.extend(
                contact
                    .iter()
                    .flat_map(|contact| [contact.overlap.to_string(), contact.gap.to_string()]),
            );
            row.push(touching(pair).join(" "));
            row
        };
        console.csv(&headings, self.with_contacts(&self.pairs).map(row))
    }

    fn counts(&self, test: Test) -> [Option<u64>; 3] {
        [
            self.summary.hits(test),
            of_test(self.summary.false_hits, test),
            of_test(Some(self.summary.touching), test),
        ]
    }

    pub fn summary_csv(&self, console: &mut Console) -> io::Result<()> {
        let row = |&test: &Test| {
            [test.name().into(), self.summary.sprites.to_string()]
                .into_iter()
                .chain(self.counts(test).map(table::value))
                .collect()
        };
        console.csv(
            &["test", "sprites", "hits", "false_hits", "touching"],
            self.tests.iter().map(row),
        )
    }

    pub fn text(&self, console: &mut Console) -> io::Result<()> {
        let (label, shown) = (
            self.scene.labels(),
            &self.pairs[..self.pairs.len().min(MOST_TEXT_ROWS)],
        );
        let row = |(pair, contact): (&Pair, Option<Contact>)| {
            let mut row: Vec<Cell> =
                vec![format!("{} + {}", label(pair.sprites().0), label(pair.sprites().1)).into()];
            row.extend(self.tests.iter().map(|&test| verdict(pair, test)));
            row.extend(contact.map(|contact| {
                match contact {
                    Contact { overlap, .. } if overlap > 0.0 => format!(
                        "{} px² shared",
                        number(overlap, if overlap < 1.0 { 5 } else { 2 })
                    )
                    .into(),
                    Contact { gap, .. } if gap > 0.0 => {
                        format!("{} px apart", number(gap, if gap < 1.0 { 3 } else { 1 })).into()
                    }
                    _ => "pixels touch".into(),
                }
            }));
            row
        };
        let headings: Vec<&str> = ["pair"]
            .into_iter()
            .chain(self.tests.iter().map(|test| test.name()))
            .chain([""])
            .collect();
        console.table(&headings, self.with_contacts(shown).map(row))?;
        if shown.len() < self.pairs.len() {
            console.line(
                DIM,
                &format!(
                    "and {}; --csv and --json list them all",
                    count(self.pairs.len() - shown.len(), "more pair")
                ),
            )?;
        }
        if !shown.is_empty() {
            console.line(DIM, "")?;
        }
        self.summary_text(console)
    }

    pub fn summary_text(&self, console: &mut Console) -> io::Result<()> {
        let sprites = count(self.summary.sprites, "sprite");
        if self
            .tests
            .iter()
            .all(|&test| self.summary.hits(test) == Some(0))
        {
            return console.line(GOOD, &format!("No collisions among {sprites}."));
        }
        console.line(BOLD, &format!("Among {sprites}:"))?;
        for &test in &self.tests {
            let [hits, wrong, touching] = self.counts(test);
            let hits = hits.unwrap_or(0);
            let mut line = format!("  {:<7}{}", test.name(), count(hits as usize, "hit"));
            if let Some(wrong) = wrong.filter(|_| hits > 0) {
                line += &if wrong == 0 {
                    ", none false".into()
                } else {
                    format!(", {wrong} false ({})", percent(wrong as f64 / hits as f64))
                };
            }
            if let Some(touching @ 1..) = touching {
                line += &format!("; {} only touching", count(touching as usize, "pair"));
            }
            console.line(Style::new(), &line)?;
        }
        Ok(())
    }
}

fn verdict(pair: &Pair, test: Test) -> Cell {
    match pair.verdict(test) {
        Some(Verdict::Touching) => Cell(
            format!(
                "touching ({})",
                if pair.hit(test) == Some(true) {
                    "hit"
                } else {
                    "no hit"
                }
            ),
            GOOD,
        ),
        Some(wrong @ (Verdict::FalseHit | Verdict::MissedHit)) => Cell(wrong.to_string(), DOUBTFUL),
        Some(Verdict::Hit) => Cell(Verdict::Hit.to_string(), BAD),
        _ => Cell(Verdict::Miss.to_string(), DIM),
    }
}
