//! What `compare` prints for people.

use std::io;

use super::output::{Results, STORED};
use crate::cli::console::{BOLD, Console, DIM, GOOD, PLAIN};
use crate::cli::table::{Cell, ShortPaths};
use crate::compare::Standing;
use crate::format::{count, number, percent};
use crate::{Comparison, Measured};

/// Up to this many frames are told in sentences; more make a table.
const MAX_FRAMES_IN_SENTENCES: usize = 4;
/// With more kinds than this, the table has no room for their gaps.
const MAX_KINDS_WITH_GAPS: usize = 3;
const MAX_SHAPES_WITH_COMMANDS: usize = 2;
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
        let ranked = Comparison::most_noticeable_first(&self.all);
        if self.all.len() > 1 && !ranked.is_empty() {
            self.print_standings(ranked.len(), console)?;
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
        for measured in comparison.all() {
            let Measured { play, area, .. } = measured;
            let line = format!(
                "  {}: {}; IoU {:.3}",
                label(measured),
                play.as_seen(),
                area.iou
            );
            console.line(PLAIN, &line)?;
        }
        if let Some(advice) = &comparison.frame.advice {
            console.line(
                GOOD,
                &format!("  Recommended: {}. {}", advice.kind, advice.reason),
            )?;
        }
        // Six shapes' commands would bury the rest. The JSON has them all.
        let has_few_shapes = comparison.all().count() <= MAX_SHAPES_WITH_COMMANDS;
        let in_use = comparison.in_use().map(Measured::name);
        for measured in comparison
            .all()
            .filter(|each| has_few_shapes || Some(each.name()) == in_use)
        {
            self.print_commands(comparison, measured, console)?;
        }
        Ok(())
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
                    &format!("  To see the {}'s worst {fault} hit:", measured.name()),
                )?;
                console.line(PLAIN, &format!("    {command}"))?;
            }
        }
        Ok(())
    }

    fn print_table(&self, console: &mut Console) -> io::Result<()> {
        let kinds = self.contest.kinds.iter().map(|kind| kind.name());
        let names: Vec<&str> = self
            .has_stored
            .then_some(STORED)
            .into_iter()
            .chain(kinds)
            .collect();
        let paths = ShortPaths::of(self.all.iter().map(|each| &*each.frame.file));
        let mut headings = vec![paths.heading("frame")];
        for name in &names {
            headings.extend([format!(">{name} off by"), format!(">{name} error")]);
        }
        headings.push("recommended".into());
        console.table(
            &headings,
            self.all.iter().map(|each| table_row(each, &names, &paths)),
        )?;
        let off_by = "\"Off by\" is the widest gap at a hit, or the deepest overlap at a miss. ";
        let off_by = if names.len() > MAX_KINDS_WITH_GAPS {
            ""
        } else {
            off_by
        };
        console.line(
            DIM,
            &format!("{off_by}\"Error\" is the share of hits that are wrong."),
        )
    }

    fn print_standings(&self, frames: usize, console: &mut Console) -> io::Result<()> {
        console.blank_line()?;
        console.line(BOLD, &format!("Over {}:", count(frames, "frame")))?;
        let stored = Standing::of_stored(&self.all).map(|standing| (STORED, standing));
        let kinds = self.contest.kinds.iter();
        let fitted = kinds.map(|&kind| (kind.name(), Standing::of(kind, &self.all)));
        for (name, standing) in stored.into_iter().chain(fitted) {
            let median = number(100.0 * standing.median_error.unwrap_or(0.0), 1);
            let wins = if name == STORED {
                "as good as any on"
            } else {
                "lowest error on"
            };
            console.line(
                PLAIN,
                &format!("  {name}: median error {median}%, {wins} {}", standing.wins),
            )?;
        }
        let counts: Vec<String> = self
            .recommendations()
            .map(|(kind, frames)| format!("{kind} for {frames}"))
            .collect();
        if counts.is_empty() {
            return Ok(());
        }
        console.line(
            GOOD,
            &format!(
                "  Recommended, with each kind at its best: {}",
                counts.join(", ")
            ),
        )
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
        let with = if self.has_stored {
            ""
        } else {
            ", even with the best shape"
        };
        console.line(BOLD, &format!("What a player would notice most{with}:"))?;
        for (comparison, used) in worst {
            console.line(
                PLAIN,
                &format!(
                    "  {}, {}: {}",
                    title(comparison),
                    label(used),
                    used.play.as_seen()
                ),
            )?;
        }
        self.print_commands(very_worst, its_shape, console)
    }
}

fn table_row(comparison: &Comparison, names: &[&str], paths: &ShortPaths) -> Vec<Cell> {
    let mut row = vec![Cell::from(paths.show(title(comparison).as_ref()))];
    for &name in names {
        let Some(Measured { play, .. }) = comparison.all().find(|each| each.name() == name) else {
            row.extend(["".into(), "".into()]);
            continue;
        };
        let distance = format!("{} px", number(play.worst_distance(), 0));
        row.push(Cell::unless(names.len() > MAX_KINDS_WITH_GAPS, distance));
        row.push(percent(play.error).into());
    }
    row.push(match &comparison.frame.advice {
        Some(advice) => Cell::styled(advice.kind, GOOD),
        None if comparison.shapes.is_empty() => Cell::styled("empty", DIM),
        None => "".into(),
    });
    row
}

fn label(measured: &Measured) -> String {
    let kind = measured.shape.kind();
    if measured.is_stored {
        format!("{STORED} ({kind})")
    } else {
        kind.to_string()
    }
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
