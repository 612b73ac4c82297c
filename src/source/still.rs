//! Cuts a still image into frames.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::contents::SourceKind;
use super::decoded::Decoded;
use super::lints::ArtLints;
use super::{Frame, Grid, Layout, Source, color_key, detect};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::paths;
use crate::limits;
use crate::mask::islands::Islands;
use crate::mask::{Mask, Region, Solid};
use crate::options::{ReadOptions, Slicing};
use crate::sorting::Sorting;

/// In px. The search for a grid takes time in step with a side's length times the cells that it
/// tries.
const MAX_SEARCHED_SIDE: u32 = 65536;

/// A still image, as far as it was kept.
pub(crate) trait Pixels {
    fn size(&self) -> (u32, u32);
    fn mask(&self, region: Region, solid: &Solid) -> Mask;
    fn alpha(&self, x: u32, y: u32) -> u8;
    fn suspected_key(&self, has_alpha: bool, solid: &Solid) -> Option<color_key::Suspect>;
    /// `None` only if the options have no use for them.
    fn colors(&self) -> Option<&RgbaImage>;
}

impl Pixels for RgbaImage {
    fn size(&self) -> (u32, u32) {
        self.dimensions()
    }

    fn mask(&self, region: Region, solid: &Solid) -> Mask {
        Mask::from_region(self, region, solid)
    }

    fn alpha(&self, x: u32, y: u32) -> u8 {
        self.get_pixel(x, y)[3]
    }

    fn suspected_key(&self, has_alpha: bool, solid: &Solid) -> Option<color_key::Suspect> {
        color_key::suspect(self, has_alpha, solid)
    }

    fn colors(&self) -> Option<&RgbaImage> {
        Some(self)
    }
}

/// A part of the image that becomes a frame.
struct Piece {
    region: Region,
    mask: Mask,
}

/// Refuses a grid that does not suit an image of this size, before the image is decoded.
pub(crate) fn check_size((width, height): (u32, u32), options: &ReadOptions) -> Result<()> {
    if options.slicing == Slicing::Auto && width.max(height) > MAX_SEARCHED_SIDE {
        let cause =
            format!("it is past the limit of {MAX_SEARCHED_SIDE} px a side for --grid auto");
        return Err(Error::limit(cause).with_fix("give the cell's size"));
    }
    Grid::declared((width, height), options)?;
    Ok(())
}

pub(crate) fn slice(
    path: &Path,
    decoded: &Decoded<impl Pixels>,
    options: &ReadOptions,
) -> Result<Source> {
    let image = &decoded.image;
    let solid = &options.solid;
    let suspected_key = image.suspected_key(decoded.has_alpha, solid);
    let layout = find_layout(path, image, options, suspected_key)?;
    let is_sheet = layout.is_some();
    let mut source = Source::new(
        path,
        if is_sheet {
            SourceKind::Sheet
        } else {
            SourceKind::Still
        },
    );

    let file: Arc<Path> = path.into();
    let stem = paths::stem(path);
    let mut lints = ArtLints::default();
    let grid = layout.as_ref().and_then(|layout| layout.grid);
    for (index, Piece { region, mask }) in pieces(image, grid, options)?.into_iter().enumerate() {
        let name = if is_sheet {
            format!("{stem}_{index}")
        } else {
            stem.clone()
        };
        let mut frame = Frame::new(&file, name, mask, region);
        frame.stored_plainly = decoded.common_format && !solid.has_color_key();
        if let Some(colors) = image.colors() {
            frame.keep_colors(colors, region, solid, options.colors);
        }
        let alpha = |x: u32, y: u32| image.alpha(region.x + x, region.y + y);
        frame.note_soft_edges(alpha);
        lints.inspect(&frame, alpha, solid);
        source.frames.push(frame);
    }

    lints.report(&mut source, solid);
    source
        .warnings
        .extend(suspected_key.map(|key| color_key::warning(path, key)));
    let shortfall = |colors| color_key::shortfall_warning(path, colors, solid);
    source.warnings.extend(image.colors().and_then(shortfall));
    if let Some(layout) = &layout {
        source.warnings.extend(doubt_warning(path, layout));
        source
            .warnings
            .extend(leftover_warning(path, layout, image, solid));
    }
    source.layout = layout;
    source.suspected_key = suspected_key;
    Ok(source)
}

/// `None` if the image is one frame.
fn find_layout(
    path: &Path,
    image: &impl Pixels,
    options: &ReadOptions,
    suspected_key: Option<color_key::Suspect>,
) -> Result<Option<Layout>> {
    let size = image.size();
    Ok(match (options.slicing, image.colors()) {
        (Slicing::Whole, _) => None,
        (Slicing::Auto, Some(image)) => {
            // Gaps in a colour that is probably a key are gaps all the same.
            let mut solid = options.solid.clone();
            if !solid.has_color_key() {
                solid.color_keys.extend(suspected_key.map(|key| key.color));
            }
            Some(detect::layout(
                image,
                &solid,
                &paths::stem(path),
                options.known_cells,
            ))
        }
        _ => Some(Layout::declared(size, Grid::declared(size, options)?)),
    })
}

fn pieces(image: &impl Pixels, grid: Option<Grid>, options: &ReadOptions) -> Result<Vec<Piece>> {
    let scan = |region: Region| Piece {
        region,
        mask: image.mask(region, &options.solid),
    };
    let whole = Region::whole(image.size());
    match (options.slicing, grid) {
        (Slicing::Islands, _) => islands(&scan(whole).mask, options.merge, options.pixel_limit()),
        (_, Some(grid)) => Ok(grid
            .checked(options.pixel_limit())?
            .regions()
            .map(scan)
            .collect()),
        (_, None) => Ok(vec![scan(whole)]),
    }
}

/// Each island, in reading order.
fn islands(mask: &Mask, merge: u32, max_pixels: u64) -> Result<Vec<Piece>> {
    let islands = Islands::find(mask, merge);
    let pixels = islands.list.iter().map(|island| island.bounds.area()).sum();
    limits::check_frames(islands.list.len() as u64, pixels, max_pixels)?;
    let with_masks = islands.list.iter().zip(islands.masks());
    let mut pieces: Vec<Piece> = with_masks
        .map(|(island, mask)| Piece {
            region: island.bounds,
            mask,
        })
        .collect();

    // The islands come sorted by their tops, so each row is a stretch of them.
    let mut rest = &mut pieces[..];
    while !rest.is_empty() {
        let (row, below) = rest.split_at_mut(first_row_length(rest));
        row.order_by_key(|piece| piece.region.x);
        rest = below;
    }
    Ok(pieces)
}

/// An island is in the row so far if they share half the height of the shorter of the two.
fn first_row_length(pieces: &[Piece]) -> usize {
    let mut row = pieces[0].region;
    for (index, Piece { region, .. }) in pieces.iter().enumerate() {
        let shared_height = row.bottom().min(region.bottom()).saturating_sub(region.y);
        if 2 * shared_height < row.h.min(region.h) {
            return index;
        }
        row = row.union(*region);
    }
    pieces.len()
}

fn doubt_warning(path: &Path, layout: &Layout) -> Option<Warning> {
    let grid = layout.grid.filter(|_| !layout.confident)?;
    let describe = |grid: &Grid| format!("{} ({}x{} cells)", grid.flags(), grid.columns, grid.rows);
    let others: String = layout
        .runners_up
        .iter()
        .map(|other| describe(other) + ", ")
        .collect();
    let cause = format!("the layout is in doubt: took {}", describe(&grid));
    let fix = format!("if that is wrong, try {others}or --islands");
    Some(Warning::new(WarningKind::Layout, path, cause).with_fix(fix))
}

fn leftover_warning(
    path: &Path,
    layout: &Layout,
    image: &impl Pixels,
    solid: &Solid,
) -> Option<Warning> {
    let (width, height) = layout.size;
    let [right, bottom] = layout.grid?.end();
    let right = right.min(width);
    let bottom = bottom.min(height);
    let beside = Region::new(right, 0, width - right, height);
    let below = Region::new(0, bottom, right, height - bottom);
    let count = image.mask(beside, solid).count() + image.mask(below, solid).count();
    if count == 0 {
        return None;
    }
    let cause = format!("{count} solid px lie past the last cell and are in no frame");
    let fix = "check --grid, --margin and --spacing";
    Some(Warning::new(WarningKind::Layout, path, cause).with_fix(fix))
}
