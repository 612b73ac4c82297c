//! What `compare` prints for people.

use super::output::{HITBOX, Results};
use crate::Comparison;
use crate::Measured;
use crate::cli::console::{BOLD, Console, DIM, GOOD, PLAIN};
use crate::cli::table::{self, Cell, ShortPaths};
use crate::compare::{Rivals, contests, hitbox_kinds};
use crate::files::paths;
use crate::fit::advice::Advice;
use crate::format::{count, number, percent};

/// Up to this many frames are told in sentences; more make a table.
const MAX_FRAMES_IN_SENTENCES: usize = 4;
/// With more kinds than this, the table has no room for their best fits.
const MAX_KINDS_WITH_BEST_FITS: usize = 2;
const WORST_SHOWN: usize = 5;

impl Results {
    pub fn print_text(&self, console: &mut Console) {
        let is_table = self.all.len() > MAX_FRAMES_IN_SENTENCES;
        if is_table {
            self.print_table(console);
        } else {
            for (index, comparison) in self.all.iter().enumerate() {
                if index > 0 {
                    console.blank_line();
                }
                self.print_sentences(comparison, console);
            }
        }
        let ranked = Comparison::worst_first(&self.all);
        if self.all.len() > 1 && !ranked.is_empty() {
            console.blank_line();
            self.print_summary(console);
        }
        if is_table {
            self.print_worst(&ranked, console);
        }
    }

    fn print_sentences(&self, comparison: &Comparison, console: &mut Console) {
        let title = title(comparison);
        if comparison.shapes.is_empty() {
            return console.line(BOLD, format!("{title}: empty"));
        }
        let against = self.contest.opponent_name();
        console.line(BOLD, format!("{title} against {against}"));
        let mut named: Vec<(String, &Measured)> = Vec::new();
        if let Some(baseline) = &comparison.baseline {
            named.push(("whole image".into(), baseline));
        }
        for (contest, rivals) in contests(&self.all) {
            for each in rivals(comparison) {
                named.push((format!("{contest} {}", each.name()), each));
            }
        }
        if let Some(hitbox) = &comparison.hitbox {
            named.push((format!("{HITBOX} ({})", hitbox.shape.kind()), hitbox));
        }
        let row = |(name, measured): (String, &Measured)| {
            vec![
                Cell::styled(name, if measured.is_stored { GOOD } else { PLAIN }),
                format!("{:.3}", measured.area.iou).into(),
                percent(measured.play.error).into(),
                measured.play.as_seen().into(),
            ]
        };
        let headings = ["shape", ">IoU", ">error", "what a player sees"];
        console.table(&headings, named.into_iter().map(row));
        if let Some(hitbox) = &comparison.hitbox {
            if let Some(Advice { kind, reason, .. }) = comparison.frame.advice.as_deref() {
                let verdict = match comparison.frame.is_fitted() && comparison.hitbox_name.is_none()
                {
                    true => format!("The hitbox that export writes: {kind}. {reason}"),
                    false => format!(
                        "The hitbox is a stored one. A new one would be of the kind {kind}."
                    ),
                };
                console.line(GOOD, verdict);
            }
            if hitbox.is_without_glow {
                console.line(DIM, "The hitbox is measured without the glow or shadow, which the other shapes count as solid.");
            }
        }
        // Every shape's commands would bury the rest. The JSON has them all.
        if let Some(measured) = comparison.all().find(|each| each.play.error > 0.0) {
            self.print_commands(comparison, measured, console);
        }
    }

    pub fn print_summary(&self, console: &mut Console) {
        let frames = Comparison::worst_first(&self.all).len();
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
        let headings = [&heading, ">median error", ">lowest error on"];
        console.table(&headings, self.summary_rows().into_iter().map(row));
        let full = self.all.iter().filter(|each| each.frame.is_full()).count();
        if 4 * full > frames {
            console.line(
                DIM,
                format!(
                    "{full} of them are solid all over, as tiles are, and a rect is exact on those."
                ),
            );
        }
        let kinds = hitbox_kinds(&self.all);
        if !kinds.is_empty() {
            console.line(
                GOOD,
                format!("Hitboxes: {kinds}. A fitted one is chosen by its IoU."),
            );
        }
    }

    /// The commands that show a shape's worst false hit and worst missed hit, if it has them.
    fn print_commands(&self, comparison: &Comparison, measured: &Measured, console: &mut Console) {
        let offsets = [
            ("false", measured.play.worst_offset),
            ("missed", measured.play.worst_missed_offset),
        ];
        for (fault, offset) in offsets {
            if let Some(command) = self.command(comparison, measured, offset) {
                let name = measured.name();
                console.line(DIM, format!("To see the {name}'s worst {fault} hit:"));
                console.line(PLAIN, format!("  {command}"));
            }
        }
    }

    fn print_table(&self, console: &mut Console) {
        let kinds = &self.contest.kinds;
        let shown = 1 + usize::from(kinds.len() <= MAX_KINDS_WITH_BEST_FITS);
        let contests = &contests(&self.all)[..shown];
        let paths = ShortPaths::of(self.all.iter().map(|each| &*each.frame.file));
        let mut headings = vec![paths.heading("frame")];
        for (contest, _) in contests {
            let lead = table::value((shown > 1).then(|| format!("{contest} ")));
            headings.extend(kinds.iter().map(|kind| format!(">{lead}{kind}")));
        }
        headings.extend([HITBOX, ">IoU", ">error", ">off by"].map(String::from));
        let row = |each: &Comparison| table_row(each, contests, &paths);
        console.table(&headings, self.all.iter().map(row));
        console.line(DIM, "Each share is of the hits that are wrong. \"Off by\" is the widest gap at a hit, or the deepest overlap at a miss.")
    }

    fn print_worst(&self, ranked: &[&Comparison], console: &mut Console) {
        let with_shape = ranked
            .iter()
            .filter_map(|&each| Some((each, each.in_use()?)));
        let noticeable = with_shape.filter(|(_, used)| used.play.worst_distance() > 0.0);
        let worst: Vec<(&Comparison, &Measured)> = noticeable.take(WORST_SHOWN).collect();
        let Some(&(very_worst, its_shape)) = worst.first() else {
            return;
        };
        console.blank_line();

        console.line(
            BOLD,
            "The hitboxes that are off by the most, for their size:",
        );
        for (comparison, used) in worst {
            let (kind, fault) = (used.shape.kind(), used.play.as_seen());
            console.line(PLAIN, format!("  {}, {kind}: {fault}", title(comparison)));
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
        for each in rivals(comparison) {
            row.push(percent(each.play.error).into());
        }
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
    if paths::stem(&frame.file) == frame.name {
        file.to_string()
    } else {
        format!("{file}#{}", frame.name)
    }
}
