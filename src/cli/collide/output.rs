//! What `collide` found, and how it prints that as JSON and as CSV.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::json;

use crate::Circle;
use crate::Compound;
use crate::Contact;
use crate::Pair;
use crate::Point;
use crate::Rect;
use crate::Scene;
use crate::ShapeCounts;
use crate::Summary;
use crate::Test;
use crate::cli::console::Console;
use crate::cli::table::Streamed;

pub const TESTS: [Test; 4] = [Test::Rect, Test::Circle, Test::Hitbox, Test::Pixel];
/// Contacts are worked out for this many pairs at a time, so that they are never all in memory.
const CONTACT_BATCH: usize = 1 << 16;

pub struct Collisions {
    pub scene: Scene,
    /// The tests that were run.
    pub tests: Vec<Test>,
    pub pairs: Vec<Pair>,
    pub summary: Summary,
}

/// What one test found. The pixel test has only hits.
#[derive(Serialize)]
pub struct TestCounts {
    test: &'static str,
    sprites: usize,
    pub hits: Option<u64>,
    pub false_hits: Option<u64>,
    pub missed_hits: Option<u64>,
    pub touching: Option<u64>,
}

#[derive(Serialize)]
struct Fields<S, P> {
    sprites: S,
    pairs: P,
    summary: Summary,
}

#[derive(Serialize)]
struct SpriteRecord<'a> {
    name: &'a str,
    file: Option<Cow<'a, str>>,
    x: Option<f64>,
    y: Option<f64>,
    rect: Option<Rect>,
    circle: Option<Circle>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hitbox: Option<Compound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    object: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<[i32; 2]>,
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
    hitbox: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pixel: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overlap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gap: Option<f64>,
    touching: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Point>,
}

impl Collisions {
    pub fn has_pixel_test(&self) -> bool {
        self.tests.contains(&Test::Pixel)
    }

    /// Each pair, with its contact if the pixel test was run.
    pub fn with_contacts<'a>(
        &'a self,
        pairs: &'a [Pair],
    ) -> impl Iterator<Item = (&'a Pair, Option<Contact>)> {
        pairs.chunks(CONTACT_BATCH).flat_map(|batch| {
            let wanted = if self.has_pixel_test() { batch } else { &[] };
            let mut contacts = self.scene.world().contacts(wanted).into_iter();
            batch.iter().map(move |pair| (pair, contacts.next()))
        })
    }

    pub fn counts(&self, test: Test) -> TestCounts {
        let for_test = |counts: ShapeCounts| match test {
            Test::Rect => counts.rect,
            Test::Circle => counts.circle,
            Test::Hitbox => counts.hitbox,
            Test::Pixel => None,
        };
        let missed = self.summary.missed_hits.filter(|_| test == Test::Hitbox);
        TestCounts {
            test: test.name(),
            sprites: self.summary.sprites,
            hits: self.summary.hits(test),
            false_hits: self.summary.false_hits.and_then(for_test),
            missed_hits: missed.map(|missed| missed.hitbox),
            touching: for_test(self.summary.touching),
        }
    }

    pub fn print_json(&self, console: &mut Console) {
        let sprites = 0..self.scene.world().len();
        console.json(&Fields {
            sprites: Streamed(|| sprites.clone().map(|sprite| self.sprite_record(sprite))),
            pairs: Streamed(|| {
                self.with_contacts(&self.pairs)
                    .map(|pair| pair_record(pair, &self.scene))
            }),
            summary: self.summary,
        })
    }

    fn sprite_record(&self, sprite: usize) -> SpriteRecord<'_> {
        let world = self.scene.world();
        let position = world.position(sprite);
        let place = self.scene.place(sprite);
        SpriteRecord {
            name: self.scene.name(sprite),
            file: self
                .scene
                .frame(sprite)
                .map(|frame| frame.file.to_string_lossy()),
            x: position.map(|position| position.x),
            y: position.map(|position| position.y),
            rect: world.rect(sprite),
            circle: world.circle(sprite),
            hitbox: world.hitbox(sprite),
            layer: place.map(|place| place.layer),
            object: place.and_then(|place| place.object),
            cell: place.and_then(|place| place.cell),
        }
    }

    pub fn print_csv(&self, console: &mut Console) {
        let mut headings = vec!["a", "b", "a_name", "b_name"];
        headings.extend(self.tests.iter().map(|test| test.name()));
        if self.has_pixel_test() {
            headings.extend(["overlap", "gap"]);
        }
        headings.push("touching");
        if self.scene.is_level() {
            headings.extend(["x", "y", "a_layer", "a_object", "b_layer", "b_object"]);
        }
        let row = |(pair, contact): (&Pair, Option<Contact>)| {
            let (a, b) = pair.sprites();
            let mut row = vec![json!(a), json!(b)];
            row.extend([a, b].map(|sprite| json!(self.scene.name(sprite))));
            row.extend(self.tests.iter().map(|&test| json!(pair.hit(test))));
            if let Some(Contact { overlap, gap }) = contact {
                let gap = if gap.is_finite() {
                    json!(gap)
                } else {
                    json!("inf")
                };
                row.extend([json!(overlap), gap]);
            }
            row.push(json!(touching(pair).join(" ")));
            if self.scene.is_level() {
                let position = self.scene.position_of(pair);
                row.extend([json!(position.x), json!(position.y)]);
                for place in [a, b].map(|sprite| self.scene.place(sprite)) {
                    row.push(json!(place.map(|place| place.layer)));
                    row.push(json!(place.and_then(|place| place.object)));
                }
            }
            row
        };
        console.csv_rows(&headings, self.with_contacts(&self.pairs).map(row))
    }

    pub fn print_summary_csv(&self, console: &mut Console) {
        let mut headings = vec!["test", "sprites", "hits", "false_hits", "touching"];
        headings.extend(self.summary.missed_hits.map(|_| "missed_hits"));
        console.csv(&headings, self.tests.iter().map(|&test| self.counts(test)))
    }
}

fn pair_record((pair, contact): (&Pair, Option<Contact>), scene: &Scene) -> PairRecord {
    let (a, b) = pair.sprites();
    PairRecord {
        a,
        b,
        rect: pair.hit(Test::Rect),
        circle: pair.hit(Test::Circle),
        hitbox: pair.hit(Test::Hitbox),
        pixel: pair.hit(Test::Pixel),
        overlap: contact.map(|contact| contact.overlap),
        gap: contact.map(|contact| contact.gap),
        touching: touching(pair),
        at: scene.is_level().then(|| scene.position_of(pair)),
    }
}

/// The names of the tests by which the pair only touches.
fn touching(pair: &Pair) -> Vec<&'static str> {
    TESTS
        .into_iter()
        .filter(|&test| pair.touches(test))
        .map(Test::name)
        .collect()
}
