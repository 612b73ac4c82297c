//! Cuts a still image into frames.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;

use super::contents::SourceKind;
use super::decoded::Decoded;
use super::detect::{Candidate, MAX_SEARCHED_SIDE, Verdict};
use super::lints::ArtLints;
use super::{Frame, Grid, Layout, Source, color_key, detect};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::paths;
use crate::limits;
use crate::mask::islands::Islands;
use crate::mask::{Mask, Region, Solid, Threshold};
use crate::options::{ReadOptions, Slicing};
use crate::sorting::Sorting;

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
    let stem = paths::stem(path);
    let Survey {
        layout,
        verdict,
        whole,
    } = survey(&stem, image, options, suspected_key)?;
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
    let mut lints = ArtLints::default();
    let grid = layout.as_ref().and_then(|layout| layout.grid);
    let pieces = match whole.filter(|_| !is_sheet) {
        Some(mask) => vec![Piece {
            region: Region::whole(image.size()),
            mask,
        }],
        None => pieces(image, grid, options)?,
    };
    for (index, Piece { region, mask }) in pieces.into_iter().enumerate() {
        let name = if is_sheet {
            format!("{stem}_{index}")
        } else {
            stem.clone()
        };
        let mut frame = Frame::new(&file, name, mask, region);
        frame.stored_plainly = decoded.common_format && !solid.has_color_key();
        if let Some(colors) = image.colors() {
            frame.keep_colors(colors, region, solid, options.kept_colors());
            if options.has_hitboxes {
                frame.hash_colors(colors, region);
            }
        }
        let alpha = |x: u32, y: u32| image.alpha(region.x + x, region.y + y);
        frame.note_soft_edges(alpha, options);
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
    source
        .warnings
        .extend(whole_warning(path, verdict).filter(|_| !is_sheet));
    source.layout = layout;
    source.is_scattered = verdict == Verdict::Scattered;
    source.suspected_key = suspected_key;
    Ok(source)
}

/// What a look at the whole image has shown.
struct Survey {
    /// `None` if the image is one frame.
    layout: Option<Layout>,
    verdict: Verdict,
    /// The mask that was looked at, if the frame can use it too.
    whole: Option<Mask>,
}

fn survey(
    name: &str,
    image: &impl Pixels,
    options: &ReadOptions,
    suspected_key: Option<color_key::Suspect>,
) -> Result<Survey> {
    let size = image.size();
    let mut survey = Survey {
        layout: None,
        verdict: Verdict::Sprite,
        whole: None,
    };
    match options.slicing {
        Slicing::Whole if options.given.has("grid") => return Ok(survey),
        Slicing::Whole | Slicing::IfSheet if options.is_one_sprite => return Ok(survey),
        Slicing::Slices => return Ok(survey),
        Slicing::Whole | Slicing::IfSheet | Slicing::Auto => {}
        _ => {
            survey.layout = Some(Layout::declared(size, Grid::declared(size, options)?));
            return Ok(survey);
        }
    }
    // A threshold must not change the cut, and gaps in a colour that is probably a key are gaps.
    let mut solid = options
        .solid
        .clone()
        .with_threshold(Threshold::default())
        .with_min_island(0);
    if !solid.has_color_key() && image.colors().is_some() {
        solid.color_keys.extend(suspected_key.map(|key| key.color));
    }
    let mask = image.mask(Region::whole(size), &solid);
    let colors = image.colors();
    let candidate = Candidate {
        name,
        mask: &mask,
        colors,
        solid: &solid,
    };
    if let (Slicing::Auto, Some(colors)) = (options.slicing, colors) {
        survey.layout = Some(match options.known_cells {
            Some(known) => detect::search(colors, &solid, name, Some(known)),
            None => candidate.likeliest(colors),
        });
    } else {
        survey.verdict = candidate.judge();
    }
    if let (Slicing::IfSheet, Verdict::Sheet(grid)) = (options.slicing, survey.verdict) {
        survey.layout = Some(Layout::declared(size, Some(grid)));
    }
    survey.whole = (solid == options.solid).then_some(mask);
    Ok(survey)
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

/// For an image that is read as one sprite.
fn whole_warning(path: &Path, verdict: Verdict) -> Option<Warning> {
    let fix = match verdict {
        Verdict::Sprite => return None,
        Verdict::Sheet(grid) | Verdict::Doubt(grid) => format!("if it is, add {}", grid.flags()),
        Verdict::Scattered => "if it is, add --islands or --grid auto".into(),
    };
    Some(
        Warning::new(
            WarningKind::Layout,
            path,
            "it may be a sheet, but is read as one sprite",
        )
        .with_fix(fix),
    )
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
