//! Decides whether an image is a sheet, and finds its grid.
//!
//! There are three kinds of evidence. The file's `name` and the `gaps` between frames cost almost
//! nothing, and are looked at in every image. The `search` of colours also finds tiles that touch,
//! but is slow, so it runs only if the name or the user says that this is a sheet.

mod axis;
mod cuts;
mod division;
mod gaps;
mod name;
mod overview;
mod periodicity;
mod profile;
mod search;

use image::RgbaImage;
use name::{Name, Subject};
use overview::Overview;
pub(crate) use search::search;

use super::grid::{Grid, Layout};
use crate::mask::{Mask, Region, Solid};

/// In px. The work grows with a side's length times the cells that are tried.
pub(crate) const MAX_SEARCHED_SIDE: u32 = 65536;
/// The scores from which the gaps prove a grid, and from which it is worth a mention.
const SURE_SCORE: f32 = 5.0;
const LIKELY_SCORE: f32 = 3.0;
const SURE_LEAD: f32 = 1.0;
/// What the gaps may lack if the name has a word such as "sheet".
const SHEET_NAME_BONUS: f32 = 2.5;
/// The gaps in a tileset mostly part groups of tiles.
const TILES_NAME_COST: f32 = 3.0;
/// With this many pieces it is no single sprite, however they are laid out.
const MANY_PIECES: usize = 20;
/// With fewer solid pixels than this, the pieces are sparks or debris.
const MIN_SCATTERED_PIXELS: u64 = 2000;
/// Up to this many copies of one picture, wherever they lie, are a volley of shots or the like.
const MAX_VOLLEY: usize = 5;

/// What an image seems to be.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Verdict {
    Sprite,
    Sheet(Grid),
    /// It may be a sheet with this grid.
    Doubt(Grid),
    /// It holds many sprites, on no grid that was found.
    Scattered,
}

/// An image to judge. A very large one comes without its colours.
pub(crate) struct Candidate<'a> {
    /// The file's, without its extension.
    pub(crate) name: &'a str,
    pub(crate) mask: &'a Mask,
    pub(crate) colors: Option<&'a RgbaImage>,
    pub(crate) solid: &'a Solid,
}

impl Candidate<'_> {
    /// A wrong cut is worse than none, so this says [`Verdict::Sheet`] only when it is sure.
    pub(crate) fn judge(&self) -> Verdict {
        let size = self.mask.size();
        if self.mask.is_empty() || size.0.max(size.1) > MAX_SEARCHED_SIDE {
            return Verdict::Sprite;
        }
        let name = Name::read(self.name);
        let projections = gaps::project(self.mask);
        let by_gaps = gaps::find(self.mask, &projections)
            .map_or(Verdict::Sprite, |found| self.weigh(found, &name));
        let named = name.stated_grid(size);
        // `hero_16x16` may be one enlarged sprite, or a large one of a pack with such tiles.
        let is_strip = named.is_none_or(|grid| grid.columns.min(grid.rows) == 1);
        if !is_strip
            && name.subject == Subject::Unknown
            && Overview::of(self.mask).is_like_one_sprite
        {
            return by_gaps;
        }
        match (by_gaps, named) {
            // The size in a name may be that of the figure, within a larger cell.
            (Verdict::Sheet(grid), Some(named))
                if grid.count() < named.count() && name.subject != Subject::Tiles =>
            {
                return by_gaps;
            }
            (Verdict::Sheet(grid), _) if name.agrees_with(grid) => return by_gaps,
            (_, Some(named)) => return Verdict::Sheet(named),
            (Verdict::Sheet(_), None) if name.subject != Subject::Tiles => return by_gaps,
            _ => {}
        }
        let by_search = self
            .colors
            .filter(|_| name.promises_cells(size))
            .map(|colors| search(colors, self.solid, self.name, None));
        match (by_search.and_then(Verdict::of_layout), by_gaps) {
            // Frames have gaps, so colours that say otherwise have found a finer pattern.
            (Some(Verdict::Sheet(fine)), Verdict::Doubt(grid))
                if name.subject != Subject::Tiles && fine.count() > grid.count() =>
            {
                by_gaps
            }
            (Some(sure @ Verdict::Sheet(_)), _) | (_, sure @ Verdict::Sheet(_)) => sure,
            (Some(doubt), _) => doubt,
            (None, Verdict::Sprite)
                if projections[0].bands * projections[1].bands >= MANY_PIECES
                    && self.mask.count() >= MIN_SCATTERED_PIXELS =>
            {
                Verdict::Scattered
            }
            (None, _) => by_gaps,
        }
    }

    /// The likeliest grid, for an image that the user says is a sheet.
    pub(crate) fn likeliest(&self, colors: &RgbaImage) -> Layout {
        if let Verdict::Sheet(grid) = self.judge() {
            return Layout::declared(self.mask.size(), Some(grid));
        }
        let mut layout = search(colors, self.solid, self.name, None);
        let found = gaps::find(self.mask, &gaps::project(self.mask));
        // The blocks of enlarged pixel art pass for tiny tiles, but they have no gaps.
        if let (Some(found), Some(grid)) = (found, layout.grid)
            && found.score > 0.0
            && grid.cell[0].max(grid.cell[1]) <= 8
            && grid.count() > found.grid.count()
        {
            layout.confident = false;
            layout.runners_up = vec![grid];
            layout.grid = Some(found.grid);
        }
        layout
    }

    fn weigh(&self, found: gaps::Found, name: &Name) -> Verdict {
        let score = match name.subject {
            _ if name.agrees_with(found.grid) => found.score + SURE_SCORE,
            Subject::Frames => found.score + SHEET_NAME_BONUS,
            Subject::Tiles if found.grid.cell[0] != found.grid.cell[1] => return Verdict::Sprite,
            Subject::Tiles => found.score - TILES_NAME_COST,
            Subject::Unknown
                if found.score >= LIKELY_SCORE && self.repeats_one_picture(found.grid) =>
            {
                return Verdict::Sprite;
            }
            Subject::Unknown => found.score,
        };
        if score >= SURE_SCORE && found.lead >= SURE_LEAD {
            Verdict::Sheet(found.grid)
        } else if score >= LIKELY_SCORE {
            Verdict::Doubt(found.grid)
        } else {
            Verdict::Sprite
        }
    }

    /// Frames differ. Exact copies make one object, such as a row of spikes or a triple shot.
    fn repeats_one_picture(&self, grid: Grid) -> bool {
        let Some(colors) = self.colors else {
            return false;
        };
        let art_in = |cell: Region| {
            let art = Mask::from_region(colors, cell, self.solid).rect()?;
            Some((
                cell,
                Region::new(cell.x + art.x, cell.y + art.y, art.w, art.h),
            ))
        };
        let pixels = |art: Region| {
            art.pixels()
                .map(|(x, y)| self.mask.get(x, y).then(|| colors.get_pixel(x, y)))
        };
        let place = |cell: Region, art: Region| (art.x - cell.x, art.y - cell.y);
        let may_move = grid.count() <= MAX_VOLLEY as u64;
        let mut drawn = grid.regions().filter_map(art_in);
        let Some((first_cell, first)) = drawn.next() else {
            return false;
        };
        drawn.all(|(cell, art)| {
            let is_in_place = may_move || place(cell, art) == place(first_cell, first);
            is_in_place && art.w == first.w && pixels(art).eq(pixels(first))
        })
    }
}

impl Verdict {
    /// `None` if the layout is one cell.
    fn of_layout(layout: Layout) -> Option<Self> {
        let grid = layout.grid.filter(|grid| grid.count() > 1)?;
        Some(if layout.confident {
            Self::Sheet(grid)
        } else {
            Self::Doubt(grid)
        })
    }
}
