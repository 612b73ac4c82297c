//! What `collide` prints for people.

use super::output::Collisions;
use crate::Contact;
use crate::Pair;
use crate::Test;
use crate::Verdict;
use crate::cli::console::{BAD, BOLD, Console, DIM, DOUBTFUL, GOOD, PLAIN};
use crate::cli::table::{self, Cell};
use crate::format::{count, number, percent};

/// Nobody reads more in a terminal.
const MAX_ROWS: usize = 1000;

impl Collisions {
    pub fn print_text(&self, console: &mut Console) {
        let label = self.scene.labels();
        let row = |(pair, contact): (&Pair, Option<Contact>)| {
            let (a, b) = pair.sprites();
            let mut row = vec![Cell::from(format!("{} + {}", label(a), label(b)))];
            row.extend(self.tests.iter().map(|&test| verdict_cell(pair, test)));
            row.push(table::value(contact.map(describe_contact)).into());
            if self.scene.is_level() {
                let position = self.scene.position_of(pair);
                row.push(format!("{},{}", number(position.x, 0), number(position.y, 0)).into());
                let places = [a, b].map(|sprite| self.scene.place(sprite));
                let places = places.map(|place| place.map_or("none".into(), |own| own.to_string()));
                row.push(places.join(" + ").into());
            }
            row
        };
        let mut headings = vec!["pair"];
        headings.extend(self.tests.iter().map(|test| test.name()));
        headings.extend(["", "at", "layers"]);
        let is_among_tiles = |pair: &&Pair| self.scene.is_among_tiles(pair);
        let (mut among_tiles, mut listed): (Vec<Pair>, Vec<Pair>) =
            self.pairs.iter().partition(is_among_tiles);
        // A few cannot bury the rest.
        if self.pairs.len() <= table::MAX_ROWS {
            listed.append(&mut among_tiles);
        }
        let (shown, hidden) = listed.split_at(listed.len().min(MAX_ROWS));
        console.table(&headings, self.with_contacts(shown).map(row));
        if !hidden.is_empty() {
            let more = count(hidden.len(), "more pair");
            console.line(DIM, format!("and {more}; --csv and --json list them all"));
        }
        if !among_tiles.is_empty() {
            let pairs = count(among_tiles.len(), "pair");
            console.line(DIM, format!("Not listed: {pairs} of tiles within one layer. To test one layer against another, use --between A,B."));
        }
        if !self.pairs.is_empty() {
            console.blank_line();
        }
        self.print_summary_text(console)
    }

    pub fn print_summary_text(&self, console: &mut Console) {
        let sprites = count(self.summary.sprites, "sprite");
        let finds_none = |&test: &Test| self.summary.hits(test) == Some(0);
        if self.tests.iter().all(finds_none) {
            return console.line(GOOD, format!("No collisions among {sprites}."));
        }
        console.line(BOLD, format!("Among {sprites}:"));
        for &test in &self.tests {
            let counts = self.describe_counts(test);
            console.line(PLAIN, format!("  {:<7}{counts}", test.name()));
        }
        if self.tests.contains(&Test::Hitbox) && !self.has_pixel_test() {
            console.line(
                DIM,
                "Add pixel to --tests to see the false hits and the missed ones.",
            );
        }
    }

    fn describe_counts(&self, test: Test) -> String {
        let counts = self.counts(test);
        let hits = counts.hits.unwrap_or(0);
        let mut text = count(hits as usize, "hit");
        match counts.false_hits.filter(|_| hits > 0) {
            None => {}
            Some(0) => text += ", none false",
            Some(wrong) => {
                text += &format!(", {wrong} false ({})", percent(wrong as f64 / hits as f64))
            }
        }
        if let Some(missed @ 1..) = counts.missed_hits {
            let share = missed as f64 / self.summary.pixel.unwrap_or(missed) as f64;
            let hits = count(missed as usize, "real hit");
            text += &format!("; misses {hits} ({})", percent(share));
        }
        if let Some(touching @ 1..) = counts.touching {
            text += &format!("; {} only touching", count(touching as usize, "pair"));
        }
        text
    }
}

fn verdict_cell(pair: &Pair, test: Test) -> Cell {
    let verdict = pair.verdict(test).unwrap_or(Verdict::Miss);
    match verdict {
        Verdict::Touching if pair.hit(test) == Some(true) => Cell::styled("touching (hit)", GOOD),
        Verdict::Touching => Cell::styled("touching (no hit)", GOOD),
        Verdict::FalseHit | Verdict::MissedHit => Cell::styled(verdict, DOUBTFUL),
        Verdict::Hit => Cell::styled(verdict, BAD),
        _ => Cell::styled(verdict, DIM),
    }
}

/// Amounts below 1 get enough decimals to show the least that positions in 256ths of a pixel can
/// give.
fn describe_contact(Contact { overlap, gap, .. }: Contact) -> String {
    if overlap > 0.0 {
        let decimals = if overlap < 1.0 { 5 } else { 2 };
        format!("{} px² shared", number(overlap, decimals))
    } else if gap.is_infinite() {
        "no pixels".into()
    } else if gap > 0.0 {
        let decimals = if gap < 1.0 { 3 } else { 1 };
        format!("{} px apart", number(gap, decimals))
    } else {
        "pixels touch".into()
    }
}
