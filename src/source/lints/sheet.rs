//! Notices a sheet that is read as one sprite.
//!
//! Finding a grid is too slow to do for every image. Clear columns and rows are quick to find, and
//! they give away most sheets: these part the art into bands that each keep to a cell.

use std::ops::Range;

use crate::mask::{Bitmap, Mask};

/// In px. Narrower bands are sparks or stripes.
const MIN_BAND: usize = 5;
/// Two bands may be a pair of anything.
const MIN_PIECES: usize = 3;
/// With this many pieces it is a sheet, however they are laid out.
const MANY_PIECES: usize = 20;
/// The widest band may be this many times the narrowest.
const MAX_BAND_RATIO: usize = 3;

pub(crate) fn looks_like_a_sheet(mask: &Mask) -> bool {
    let bits = mask.bits();

    let mut columns = Bitmap::new(bits.width(), 1);
    let mut rows = Bitmap::new(bits.height(), 1);
    for y in 0..bits.height() {
        for (all, &word) in columns.row_mut(0).iter_mut().zip(bits.row(y)) {
            *all |= word;
        }
        if bits.row(y).iter().any(|&word| word != 0) {
            rows.set(y, 0);
        }
    }
    let (width, height) = mask.size();
    let across = bands(&columns, mask.bounds().x);
    let down = bands(&rows, mask.bounds().y);
    let pieces = across.len() * down.len();
    let is_regular =
        keep_to_cells(&across, width as usize) && keep_to_cells(&down, height as usize);
    let are_wide = across
        .iter()
        .chain(&down)
        .all(|band| band.len() >= MIN_BAND);
    are_wide && (pieces >= MANY_PIECES || (pieces >= MIN_PIECES && is_regular))
}

/// On the canvas.
fn bands(profile: &Bitmap, offset: u32) -> Vec<Range<usize>> {
    let offset = offset as usize;
    profile
        .runs(0)
        .map(|run| run.start + offset..run.end + offset)
        .collect()
}

/// Whether the bands are alike, and some even division of `side` gives each a cell of its own. The
/// last cells may be spare.
fn keep_to_cells(bands: &[Range<usize>], side: usize) -> bool {
    let lengths = || bands.iter().map(Range::len);
    let are_alike = lengths().max().unwrap_or(0) <= MAX_BAND_RATIO * lengths().min().unwrap_or(0);
    let divides = |cells: usize| {
        let cell = side / cells;
        let is_in_own_cell = |(index, band): (usize, &Range<usize>)| {
            band.start / cell == index && (band.end - 1) / cell == index
        };
        bands.iter().enumerate().all(is_in_own_cell)
    };
    let mut counts =
        (bands.len()..=2 * bands.len()).filter(|&cells| cells > 0 && side.is_multiple_of(cells));
    are_alike && counts.any(divides)
}
