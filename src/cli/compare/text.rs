//! What `compare` prints for people.

use std::io;

use super::output::{HITBOX, Results};
use crate::cli::console::{BOLD, Console, DIM, GOOD, PLAIN};
use crate::cli::table;
use crate::cli::table::{Cell, ShortPaths};
use crate::compare::{Rivals, contests, hitbox_kinds};
use crate::format::{count, number, percent};
use crate::{Comparison, Measured};

/// Up to this many frames are told in sentences; more make a table.
const MAX_FRAMES_IN_SENTENCES: usize = 4;
/// With more kinds than this, the table has no room for their best fits.
const MAX_KINDS_WITH_BEST_FITS: usize = 2;
const WORST_SHOWN: usize = 5;

impl Results {
    pub fn print_text(&self, console: &mut Console) -> io::Result<()> {
        let is_table = self.all.len() > MAX_FRAMES_IN_SENTENCES;
        if is_table {
            self.print_table(console)?;
        } else {
            for (index, comparison) in self.all.iter().enumerate() {
                if index > 0 {
                    console.blank_line()?;
                }
                self.print_sentences(comparison, console)?;
            }
        }
        let ranked = Comparison::worst_first(&self.all);
        if self.all.len() > 1 && !ranked.is_empty() {
            console.blank_line()?;
            self.print_summary(console)?;
        }
        if is_table {
            self.print_worst(&ranked, console)?;
        }
        Ok(())
    }

    fn print_sentences(&self, comparison: &Comparison, console: &mut Console) -> io::Result<()> {
        let title = title(comparison);
        if comparison.shapes.is_empty() {
            return console.line(BOLD, &format!("{title}: empty"));
        }
        let opponent = self.contest.opponent(&comparison.frame);
        let against = if std::ptr::eq(opponent, &comparison.frame) {
            "itself"
        } else {
            &opponent.name
        };
        console.line(BOLD, &format!("{title} against {against}"))?;
        let mut named = Vec::from_iter(
            comparison
                .baseline
                .iter()
                .map(|each| ("whole image".to_string(), each)),
        );
        for (contest, rivals) in contests(&self.all) {
            named.extend(
                rivals(comparison)
                    .iter()
                    .map(|each| (format!("{contest} {}", each.name()), each)),
            );
        }
        named.extend(
            comparison
                .hitbox
                .iter()
                .map(|each| (format!("{HITBOX} ({})", each.shape.kind()), each)),
        );
        let row = |(name, measured): (String, &Measured)| {
            vec![
                Cell::styled(name, if measured.is_stored { GOOD } else { PLAIN }),
                format!("{:.3}", measured.area.iou).into(),
                percent(measured.play.error).into(),
                measured.play.as_seen().into(),
            ]
        };
        console.table(
            &["shape", ">IoU", ">error", "what a player sees"],
            named.into_iter().map(row),
        )?;
        if let Some(hitbox) = &comparison.hitbox {
            if let Some(advice) = &comparison.frame.advice {
                let verdict = match comparison.frame.is_fitted() && comparison.hitbox_name.is_none()
                {
                    true => format!(
                        "The hitbox that export writes: {}. {}",
                        advice.kind, advice.reason
                    ),
                    false => format!(
                        "The hitbox is a stored one. A new one would be of the kind {}.",
                        advice.kind
                    ),
                };
                console.line(GOOD, &verdict)?;
            }
            if hitbox.is_without_glow {
                console.line(DIM, "The hitbox is measured without the glow or shadow, which the other shapes count as solid.")?;
            }
        }
        // Every shape's commands would bury the rest. The JSON has them all.
        match comparison.all().find(|each| each.play.error > 0.0) {
            Some(measured) => self.print_commands(comparison, measured, console),
            None => Ok(()),
        }
    }

    pub fn print_summary(&self, console: &mut Console) -> io::Result<()> {
        let frames = self
            .all
            .iter()
            .filter(|each| !each.shapes.is_empty())
            .count();
        let row = |(name, median, wins): (String, Option<f64>, Option<usize>)| {
            let style = if name == HITBOX { GOOD } else { PLAIN };
            let median = median.map(|median| format!("{:.1}%", 100.0 * median));
            vec![
                Cell::styled(name, style),
                table::value(median).into(),
                table::value(wins).into(),
            ]
        };
        let heading = format!("over {}", count(frames, "frame"));
        console.table(
            &[&heading, ">median error", ">lowest error on"],
            self.summary_rows().into_iter().map(row),
        )?;
        let full = self.all.iter().filter(|each| each.frame.is_full()).count();
        if 4 * full > frames {
            console.line(
                DIM,
                &format!(
                    "{full} of them are solid all over, as tiles are, and a rect is exact on those."
                ),
            )?;
        }
        let kinds = hitbox_kinds(&self.all);
        if kinds.is_empty() {
            return Ok(());
        }
        console.line(
            GOOD,
            &format!("Hitboxes: {kinds}. A fitted one is chosen by its IoU."),
        )
    }

    /// The commands that show a shape's worst false hit and worst missed hit, if it has them.
    fn print_commands(
        &self,
        comparison: &Comparison,
        measured: &Measured,
        console: &mut Console,
    ) -> io::Result<()> {
        let offsets = [
            ("false", measured.play.worst_offset),
            ("missed", measured.play.worst_missed_offset),
        ];
        for (fault, offset) in offsets {
            if let Some(command) = self.command(comparison, measured, offset) {
                console.line(
                    DIM,
                    &format!("To see the {}'s worst {fault} hit:", measured.name()),
                )?;
                console.line(PLAIN, &format!("  {command}"))?;
            }
        }
        Ok(())
    }

    fn print_table(&self, console: &mut Console) -> io::Result<()> {
        let kinds = &self.contest.kinds;
        let shown = if kinds.len() > MAX_KINDS_WITH_BEST_FITS {
            1
        } else {
            2
        };
        let contests = &contests(&self.all)[..shown];
        let paths = ShortPaths::of(self.all.iter().map(|each| &*each.frame.file));
        let mut headings = vec![paths.heading("frame")];
        for (contest, _) in contests {
            let lead = if shown > 1 {
                format!("{contest} ")
            } else {
                String::new()
            };
            headings.extend(kinds.iter().map(|kind| format!(">{lead}{kind}")));
        }
        headings.extend([HITBOX, ">IoU", ">error", ">off by"].map(String::from));
        console.table(
            &headings,
            self.all
                .iter()
                .map(|each| table_row(each, contests, &paths)),
        )?;
        console.line(DIM, "Each share is of the hits that are wrong. \"Off by\" is the widest gap at a hit, or the deepest overlap at a miss.")
    }

    fn print_worst(&self, ranked: &[&Comparison], console: &mut Console) -> io::Result<()> {
        let with_shape = ranked
            .iter()
            .filter_map(|&each| Some((each, each.in_use()?)));
        let noticeable = with_shape.filter(|(_, used)| used.play.worst_distance() > 0.0);
        let worst: Vec<(&Comparison, &Measured)> = noticeable.take(WORST_SHOWN).collect();
        let Some(&(very_worst, its_shape)) = worst.first() else {
            return Ok(());
        };
        console.blank_line()?;

        console.line(
            BOLD,
            "The hitboxes that are off by the most, for their size:",
        )?;
        for (comparison, used) in worst {
            console.line(
                PLAIN,
                &format!(
                    "  {}, {}: {}",
                    title(comparison),
                    used.shape.kind(),
                    used.play.as_seen()
                ),
            )?;
        }
        self.print_commands(very_worst, its_shape, console)
    }
}

fn table_row(
    comparison: &Comparison,
    contests: &[(&str, Rivals)],
    paths: &ShortPaths,
) -> Vec<Cell> {
    let mut row = vec![Cell::from(paths.show(title(comparison).as_ref()))];
    if comparison.shapes.is_empty() {
        row.push(Cell::styled("empty", DIM));
    }
    for (_, rivals) in contests {
        row.extend(
            rivals(comparison)
                .iter()
                .map(|each| percent(each.play.error).into()),
        );
    }
    if let Some(Measured {
        shape, play, area, ..
    }) = &comparison.hitbox
    {
        row.push(Cell::styled(shape.kind(), GOOD));
        row.push(format!("{:.2}", area.iou).into());
        row.push(percent(play.error).into());
        row.push(format!("{} px", number(play.worst_distance(), 0)).into());
    }
    row
}

/// `FILE#FRAME`, or the file alone where that says it all.
fn title(comparison: &Comparison) -> String {
    let frame = &comparison.frame;
    let file = frame.file.display();
    let is_named_after_file = frame
        .file
        .file_stem()
        .is_some_and(|stem| stem.to_string_lossy() == frame.name);
    if is_named_after_file {
        file.to_string()
    } else {
        format!("{file}#{}", frame.name)
    }
}
