//! What a file's name says of its grid: `run_32x48`, `tiles_16px`, `walk_8x4`, `jump_strip4`.

use super::Candidate;
use crate::source::Grid;

/// In px. Two numbers below this are counts of cells.
const MIN_NAMED_CELL: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Clue {
    Cell([u32; 2]),
    /// Columns and rows.
    Counts([u32; 2]),
    /// So many frames, in one line.
    Frames(u32),
}

/// The readings of the name, likeliest first.
fn clues(name: &str) -> Vec<Clue> {
    let name = name.to_lowercase();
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

impl Clue {
    /// `enlargement` is the factor by which `grid` is too small.
    fn agrees_with(self, grid: Grid, enlargement: u32) -> bool {
        match self {
            // The name may be older than the enlargement.
            Self::Cell(cell) => grid.cell == cell || grid.cell.map(|px| px * enlargement) == cell,
            Self::Counts(counts) => [grid.columns, grid.rows] == counts,
            Self::Frames(count) => grid.columns * grid.rows == count,
        }
    }

    /// The grid without gutters that it means for a picture of this size, if that divides evenly.
    fn plain_grid(self, (width, height): (u32, u32)) -> Option<Grid> {
        let [columns, rows] = match self {
            Self::Cell([across, down]) if width % across == 0 && height % down == 0 => {
                [width / across, height / down]
            }
            Self::Cell(_) => return None,
            Self::Counts(counts) => counts,
            Self::Frames(count) if height >= width * count.min(3) && height % count == 0 => {
                [1, count]
            }
            Self::Frames(count) => [count, 1],
        };
        let divides = columns > 0 && rows > 0 && width % columns == 0 && height % rows == 0;
        let cell = [width.checked_div(columns)?, height.checked_div(rows)?];
        // `wall_64x64` on a picture of that size does not mean cells of one pixel.
        (divides && cell[0].min(cell[1]) > 2).then_some(Grid {
            columns,
            rows,
            cell,
            margin: [0; 2],
            spacing: [0; 2],
        })
    }
}

/// What the name makes of a search.
pub(crate) enum Reading {
    /// It agrees with the candidate at this place in the ranking.
    Candidate(usize),
    /// It means a grid that the search did not rank near the top.
    Own(Grid),
}

/// `size` is the picture's own. `ranked` are the candidates in it once `enlargement` is undone.
pub(crate) fn read(
    name: &str,
    size: (u32, u32),
    ranked: &[Candidate],
    enlargement: u32,
) -> Option<Reading> {
    /// Any grid is somewhere in the ranking, so only so many count as found in the pixels.
    const FRONT_RUNNERS: usize = 8;

    let clues = clues(name);
    let agreeing = |clue: &Clue, among: usize| {
        let mut candidates = ranked.iter().take(among);
        candidates
            .position(|candidate| clue.agrees_with(candidate.to_grid(), enlargement))
            .map(Reading::Candidate)
    };
    let plain = |clue: &Clue| clue.plain_grid(size).map(Reading::Own);
    let of_best = clues.iter().find_map(|clue| agreeing(clue, 1));
    of_best.or_else(|| {
        clues
            .iter()
            .find_map(|clue| plain(clue).or_else(|| agreeing(clue, FRONT_RUNNERS)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_counts_are_found_among_other_numbers() {
        assert_eq!(clues("Hero2 Run (32 x 48)")[0], Clue::Cell([32, 48]));
        assert_eq!(clues("walk_8x4"), [Clue::Counts([8, 4])]);
        assert_eq!(clues("16x16_jump_strip4")[0], Clue::Frames(4));
        assert_eq!(clues("box2_level10@2x"), []);
    }
}
