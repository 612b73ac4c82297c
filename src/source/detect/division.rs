//! The ways to divide one axis into cells, and how common each is among artists.

use std::ops::RangeInclusive;

use crate::mask::Mask;
use crate::source::grid::Grid;

/// In px. Smaller cells are not looked for.
const MIN_CELL: usize = 6;
const MAX_CELL: usize = 8192;
/// In px: the margins and spacings that are tried.
const GUTTERS: [usize; 14] = [0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32];
/// A margin and a spacing that have nothing to do with each other are tried only up to this size.
const MAX_UNRELATED_GUTTER: usize = 8;

/// What each oddity costs a division.
const THIN_GUTTER_COST: f32 = 1.5;
const MEDIUM_GUTTER_COST: f32 = 2.5;
const WIDE_GUTTER_COST: f32 = 3.5;
const UNRELATED_GUTTERS_COST: f32 = 1.5;
/// The last cell is followed by a spacing or by nothing, in place of a margin.
const UNEVEN_END_COST: f32 = 0.7;
/// Some other length is left over. That is common where a sheet was padded to a power of two, or
/// cropped up to [`MAX_SLIP`] px too wide.
const PADDED_COST: f32 = 2.5;
const LEFTOVER_COST: f32 = 5.0;
pub(super) const MAX_SLIP: usize = 2;

/// Equal cells along one axis. Lengths are in px.
#[derive(Clone, Copy)]
pub(crate) struct Division {
    pub(crate) count: usize,
    pub(crate) cell: usize,
    pub(crate) margin: usize,
    pub(crate) spacing: usize,
    /// How rare such a margin, spacing or leftover is.
    pub(crate) oddness: f32,
}

impl Division {
    /// The whole length as one cell.
    pub(crate) fn whole(length: usize) -> Self {
        Self {
            count: 1,
            cell: length,
            margin: 0,
            spacing: 0,
            oddness: 0.0,
        }
    }

    /// Every other division of `length` that is worth weighing.
    pub(crate) fn candidates(length: usize) -> impl Iterator<Item = Self> {
        let gutters = GUTTERS
            .into_iter()
            .flat_map(|margin| GUTTERS.map(|spacing| (margin, spacing)));
        gutters.flat_map(move |(margin, spacing)| {
            Self::cell_sizes(length, margin)
                .filter_map(move |cell| Self::new(length, cell, margin, spacing))
        })
    }

    pub(crate) fn cell_sizes(length: usize, margin: usize) -> RangeInclusive<usize> {
        MIN_CELL..=length.saturating_sub(margin).min(MAX_CELL)
    }

    /// The grid of a division of x and one of y.
    pub(crate) fn grid(x: Self, y: Self) -> Grid {
        // Along an axis of one cell any spacing will do, so the flags may as well be short.
        let spacing_x = if x.count == 1 { y.spacing } else { x.spacing };
        let spacing_y = if y.count == 1 { x.spacing } else { y.spacing };
        Grid {
            columns: x.count as u32,
            rows: y.count as u32,
            cell: [x.cell as u32, y.cell as u32],
            margin: [x.margin as u32, y.margin as u32],
            spacing: [spacing_x as u32, spacing_y as u32],
        }
    }

    /// `None` if the cells fill the length too oddly to be worth weighing.
    pub(crate) fn new(length: usize, cell: usize, margin: usize, spacing: usize) -> Option<Self> {
        let gutter_oddness = gutter_oddness(margin, spacing)?;
        let count = (length - margin + spacing) / (cell + spacing);
        // A single cell has no spacing, and without a margin it is the whole length.
        if count == 1 && (spacing > 0 || margin == 0) {
            return None;
        }
        let leftover = length + spacing - margin - count * (cell + spacing);
        let end_oddness = if leftover == margin {
            0.0
        } else if leftover == spacing || leftover == 0 {
            UNEVEN_END_COST
        } else if count == 1 || gutter_oddness > THIN_GUTTER_COST {
            return None;
        } else if length.is_power_of_two() || leftover <= MAX_SLIP {
            PADDED_COST
        } else {
            LEFTOVER_COST
        };
        Some(Self {
            count,
            cell,
            margin,
            spacing,
            oddness: gutter_oddness + end_oddness,
        })
    }

    /// From one cell's start to the next one's.
    pub(crate) fn pitch(&self) -> usize {
        self.cell + self.spacing
    }

    pub(crate) fn start_of(&self, index: usize) -> usize {
        self.margin + index * self.pitch()
    }

    /// Where the last cell ends.
    pub(crate) fn end(&self) -> usize {
        self.start_of(self.count) - self.spacing
    }

    /// Whether art that ends at `art_end` reaches only just into its last cell.
    pub(crate) fn ends_in_sliver(&self, art_end: u32) -> bool {
        let reach = (art_end as usize).saturating_sub(self.margin + 1);
        reach >= self.pitch() && 5 * (reach % self.pitch()) < 2 * self.cell
    }

    /// For a division of x: whether the art in each column of cells is its own mirror image. A
    /// plain bar is that too, and proves nothing, so the art must vary along x.
    pub(crate) fn has_mirrored_cells(&self, mask: &Mask) -> bool {
        let same = |a: usize, b: usize| {
            (0..mask.size().1).all(|y| mask.get(a as u32, y) == mask.get(b as u32, y))
        };
        let is_mirrored = |start: usize| {
            (0..self.cell / 2).all(|step| same(start + step, start + self.cell - 1 - step))
        };
        let varies = |start: usize| (start + 1..start + self.cell).any(|x| !same(start, x));
        let starts = || (0..self.count).map(|index| self.start_of(index));
        starts().all(is_mirrored) && starts().all(varies)
    }

    /// The leaning towards the sizes that artists like.
    pub(crate) fn size_prior(&self) -> f32 {
        match self.cell {
            ..8 => -2.0,
            8 => 0.0,
            cell if cell.is_power_of_two() => 1.2,
            cell if cell.is_multiple_of(8) => 0.6,
            _ => 0.0,
        }
    }
}

/// `None` for a margin and a spacing that are too rare to try.
fn gutter_oddness(margin: usize, spacing: usize) -> Option<f32> {
    let widest = margin.max(spacing);
    let for_width = match widest {
        0 => 0.0,
        1..=2 => THIN_GUTTER_COST,
        3..=4 => MEDIUM_GUTTER_COST,
        _ => WIDE_GUTTER_COST,
    };
    // A border round each cell makes a spacing of twice the margin.
    if margin == 0 || margin == spacing || 2 * margin == spacing {
        return Some(for_width);
    }
    (spacing == 0 || widest <= MAX_UNRELATED_GUTTER).then_some(for_width + UNRELATED_GUTTERS_COST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_division_is_the_least_odd() {
        let oddness = |length| Division::new(length, 16, 0, 0).unwrap().oddness;
        assert_eq!(oddness(48), 0.0);
        assert_eq!(oddness(53), LEFTOVER_COST);
        assert_eq!(Division::new(53, 16, 1, 2).unwrap().end(), 53);
    }
}
