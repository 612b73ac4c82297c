//! What `compare` prints for people.

use std::io;

use spritebounds::format::{count, number, percent};
use spritebounds::{Comparison, Measured, Standing};

use super::output::Results;
use crate::console::{BOLD, Console, DIM, GOOD, PLAIN};
use crate::table::Cell;

/// Up to this many frames are told in sentences; more make a table.
const MAX_FRAMES_IN_SENTENCES: usize = 4;
/// With more kinds than this, the table has no room for their gaps.
const MAX_KINDS_WITH_GAPS: usize = 3;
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
            self.print_standings(ranked.len(), console)?;
        }
        if is_table {
            self.print_worst(&ranked, console)?;
        }
        Ok(())
    }

    fn print_sentences(&self, comparison: &Comparison, console: &mut Console) -> io::Result<()> {
        let title = title(comparison);
        let Some(best) = comparison.best() else {
            return console.line(BOLD, &format!("{title}: empty"));
        };
        let opponent = self.contest.opponent(&comparison.frame);
        let against = if std::ptr::eq(opponent, &comparison.frame) {
            "itself"
        } else {
            &opponent.name
        };
        console.line(BOLD, &format!("{title} against {against}"))?;
        for Measured {
            shape, play, area, ..
        } in &comparison.shapes
        {
            console.line(
                PLAIN,
                &format!("  {}: {play} (IoU {:.3})", shape.kind(), area.iou),
            )?;
        }
        if comparison.shapes.len() > 1 {
            console.line(GOOD, &format!("  Best: {}", best.shape.kind()))?;
        }
        for measured in &comparison.shapes {
            self.print_command(comparison, measured, console)?;
        }
        Ok(())
    }

    /// The command that shows a shape's worst false hit, if there is one.
    fn print_command(
        &self,
        comparison: &Comparison,
        measured: &Measured,
        console: &mut Console,
    ) -> io::Result<()> {
        let Some(command) = self.reproduce(comparison, measured) else {
            return Ok(());
        };
        console.line(
            DIM,
            &format!("  To see the {}'s worst false hit:", measured.shape.kind()),
        )?;
        console.line(PLAIN, &format!("    {command}"))
    }

    fn print_table(&self, console: &mut Console) -> io::Result<()> {
        let mut headings = vec!["frame".to_string()];
        for kind in self.contest.kinds() {
            headings.extend([format!(">{kind} error"), ">from".into()]);
        }
        headings.push("best".into());
        console.table(&headings, self.all.iter().map(|each| self.table_row(each)))
    }

    fn table_row(&self, comparison: &Comparison) -> Vec<Cell> {
        let kinds = self.contest.kinds();
        let mut row = vec![Cell::from(title(comparison))];
        for &kind in kinds {
            let Some(Measured { play, .. }) = comparison.of(kind) else {
                row.extend(["".into(), "".into()]);
                continue;
            };
            let gap = format!("{} px", number(play.worst_gap, 0));
            row.push(percent(play.error).into());
            row.push(Cell::unless(kinds.len() > MAX_KINDS_WITH_GAPS, gap));
        }
        row.push(match comparison.best() {
            Some(best) => Cell::styled(best.shape.kind(), GOOD),
            None => Cell::styled("empty", DIM),
        });
        row
    }

    fn print_standings(&self, frames: usize, console: &mut Console) -> io::Result<()> {
        console.blank_line()?;
        console.line(BOLD, &format!("Over {}:", count(frames, "frame")))?;
        for &kind in self.contest.kinds() {
            let standing = Standing::of(kind, &self.all);
            let median = number(100.0 * standing.median_error.unwrap_or(0.0), 1);
            console.line(
                PLAIN,
                &format!(
                    "  {kind}: median error {median}%, best on {}",
                    standing.wins
                ),
            )?;
        }
        Ok(())
    }

    fn print_worst(&self, ranked: &[&Comparison], console: &mut Console) -> io::Result<()> {
        let with_best = ranked.iter().filter_map(|&each| Some((each, each.best()?)));
        let flawed = with_best.filter(|(_, best)| best.play.error > 0.0);
        let worst: Vec<(&Comparison, &Measured)> = flawed.take(WORST_SHOWN).collect();
        let Some(&(very_worst, its_best)) = worst.first() else {
            return Ok(());
        };
        console.blank_line()?;
        console.line(BOLD, "The worst, even with their best shape:")?;
        for (comparison, best) in worst {
            console.line(
                PLAIN,
                &format!(
                    "  {}, {}: {}",
                    title(comparison),
                    best.shape.kind(),
                    best.play
                ),
            )?;
        }
        self.print_command(very_worst, its_best, console)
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
