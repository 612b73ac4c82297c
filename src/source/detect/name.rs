//! What a file's name says of its grid: `run_32x48`, `tiles_16px`, `walk_8x4`, `jump_strip4`.

use super::division::MAX_SLIP;
use crate::source::grid::Grid;

/// In px. Two numbers below this are counts of cells.
const MIN_NAMED_CELL: u32 = 8;
/// Parts of a name. "Tile" by itself mostly names one tile.
const TILES_WORDS: [&str; 5] = ["tiles", "terrain", "tilemap", "tile_set", "tile set"];
const FRAMES_WORDS: [&str; 3] = ["sheet", "strip", "frames"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Clue {
    Cell([u32; 2]),
    /// Columns and rows. It may also be a size in tiles, as in `wall_1x2`, so it settles nothing
    /// by itself.
    Counts([u32; 2]),
    /// So many frames, in one line.
    Frames(u32),
}

/// What a name says that the image holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Frames,
    Tiles,
    Unknown,
}

pub(super) struct Name {
    pub(super) subject: Subject,
    /// The likeliest first.
    clues: Vec<Clue>,
}

impl Name {
    pub(super) fn read(name: &str) -> Self {
        // "Stripe" is no strip.
        let name = name.to_lowercase().replace("stripe", "");
        let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let subject = if has_any(&TILES_WORDS) {
            Subject::Tiles
        } else if has_any(&FRAMES_WORDS) {
            Subject::Frames
        } else {
            Subject::Unknown
        };
        Self {
            subject,
            clues: clues(&name),
        }
    }

    pub(super) fn agrees_with(&self, grid: Grid) -> bool {
        self.clues.iter().any(|clue| match *clue {
            Clue::Cell(cell) => grid.cell == cell,
            Clue::Counts(counts) => [grid.columns, grid.rows] == counts,
            Clue::Frames(count) => grid.count() == u64::from(count),
        })
    }

    /// Whether it says that an image of this size has several cells.
    pub(super) fn promises_cells(&self, (width, height): (u32, u32)) -> bool {
        let is_of_several = |clue: &Clue| match *clue {
            Clue::Cell([across, down]) => u64::from(width / across) * u64::from(height / down) > 1,
            Clue::Counts(_) => false,
            Clue::Frames(_) => true,
        };
        self.subject != Subject::Unknown || self.clues.iter().any(is_of_several)
    }

    /// The grid of several cells without gutters that it gives an image of this size, if that fits.
    pub(super) fn stated_grid(&self, (width, height): (u32, u32)) -> Option<Grid> {
        self.clues.iter().find_map(|clue| {
            let cell = match *clue {
                Clue::Cell(cell) => cell,
                Clue::Counts(_) => return None,
                Clue::Frames(count) if height / count.min(3) >= width && height % count == 0 => {
                    [width, height / count]
                }
                Clue::Frames(count) if width % count == 0 => [width / count, height],
                Clue::Frames(_) => return None,
            };
            let grid = Grid::of_cells((width, height), cell, [0; 2], [0; 2], u64::MAX).ok()?;
            let left_over = (width % cell[0]).max(height % cell[1]) as usize;
            // Between two or three cells, a spare pixel is as likely to be a gap.
            let fits = left_over == 0 || (left_over <= MAX_SLIP && grid.columns.max(grid.rows) > 3);
            (fits && grid.count() > 1 && cell[0].min(cell[1]) > 2).then_some(grid)
        })
    }
}

/// `name` is in lower case.
fn clues(name: &str) -> Vec<Clue> {
    let is_digit = |byte: &u8| byte.is_ascii_digit();
    let runs = name.as_bytes().chunk_by(|a, b| is_digit(a) == is_digit(b));
    let words: Vec<&str> = runs
        .filter_map(|run| std::str::from_utf8(run).ok())
        .collect();
    let word = |index: usize| {
        words
            .get(index)
            .map_or("", |word| word.trim_matches([' ', '_', '-', '(', ')']))
    };
    let number = |index: usize| word(index).parse::<u32>().ok().filter(|&number| number > 0);

    let mut clues = Vec::new();
    for index in 0..words.len() {
        let Some(first) = number(index) else { continue };
        let before = word(index.wrapping_sub(1));
        let after = word(index + 1);
        if let Some(second) = number(index + 2).filter(|_| matches!(after, "x" | "×")) {
            if first.min(second) >= MIN_NAMED_CELL {
                clues.push(Clue::Cell([first, second]));
            }
            clues.push(Clue::Counts([first, second]));
        } else if before.ends_with("strip") || after.starts_with("frames") {
            clues.insert(0, Clue::Frames(first));
        } else if after.starts_with("px") && first >= MIN_NAMED_CELL {
            clues.push(Clue::Cell([first; 2]));
        }
    }
    clues
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_counts_are_found_among_other_numbers() {
        assert_eq!(clues("hero2 run (32 x 48)")[0], Clue::Cell([32, 48]));
        assert_eq!(clues("walk_8x4"), [Clue::Counts([8, 4])]);
        assert_eq!(clues("16x16_jump_strip4")[0], Clue::Frames(4));
        assert_eq!(clues("box2_level10@2x"), []);
    }
}
